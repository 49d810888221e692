//===- intercepted.cu - The cost of launchcheck-run for a valid launch ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RealDriver.h"
#include "Timing.h"

int main(int Argc, char **Argv) {
  DriverLaunches Driver(Argc, Argv);
  constexpr int Rounds = 201;
  compare("  valid launch", Rounds, Driver.through(Driver.Real, 0),
          Driver.through(Driver.Found, 0));
  compare("  with dynamic shared memory", Rounds,
          Driver.through(Driver.Real, 1024),
          Driver.through(Driver.Found, 1024));
}
