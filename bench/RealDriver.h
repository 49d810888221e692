//===- RealDriver.h - Launching past the hooks of launchcheck-run ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whole processes differ by more than we measure, so each has a yardstick that
// no hook slows. Run with no argument and without launchcheck-run, a benchmark
// prints where the driver's real function is. The other runs are given that.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_BENCH_REALDRIVER_H
#define LAUNCHCHECK_BENCH_REALDRIVER_H

#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <dlfcn.h>

static __global__ void nothing() {}

constexpr int LaunchesInRound = 500;

struct DriverLaunches {
  CUfunction Function;
  /// cuLaunchKernel, as the program gets it and as the driver has it.
  void *Found, *Real;

  DriverLaunches(int Argc, char **Argv) {
    Dl_info Driver;
    if (cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(nothing)) ||
        cuGetProcAddress("cuLaunchKernel", &Found, CUDA_VERSION, 0, nullptr) ||
        !dladdr(reinterpret_cast<void *>(cuCtxSynchronize), &Driver))
      std::exit(1);
    char *Base = static_cast<char *>(Driver.dli_fbase);
    if (Argc == 1)
      std::exit(std::printf("%td\n", static_cast<char *>(Found) - Base) < 0);
    Real = Base + std::strtol(Argv[1], nullptr, 10);
  }

  auto through(void *Launcher, unsigned Bytes) const {
    return [=, Kernel = Function] {
      for (int I = 0; I < LaunchesInRound; ++I)
        reinterpret_cast<decltype(&cuLaunchKernel)>(Launcher)(
            Kernel, 1, 1, 1, 32, 1, 1, Bytes, nullptr, nullptr, nullptr);
    };
  }
};

#endif // LAUNCHCHECK_BENCH_REALDRIVER_H
