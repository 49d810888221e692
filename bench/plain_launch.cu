//===- plain_launch.cu - A launch by chevrons, against the real driver ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RealDriver.h"
#include "Timing.h"

int main(int Argc, char **Argv) {
  DriverLaunches Driver(Argc, Argv);
  Comparison Result = measure(101, Driver.through(Driver.Real, 0), [] {
    for (int I = 0; I < LaunchesInRound; ++I)
      nothing<<<1, 32>>>();
  });
  std::printf("%f %f\n", Result.Ratio, Result.Baseline / LaunchesInRound * 1e6);
}
