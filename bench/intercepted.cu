//===- intercepted.cu - The cost of launchcheck-run for a valid launch ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whole processes differ by more than we measure, so one process calls both the
// hooked function and the real one. Run with no argument and without
// launchcheck-run, it prints where the real one is. Give that to the other run.
//
//===----------------------------------------------------------------------===//

#include "Timing.h"
#include <cuda.h>
#include <dlfcn.h>

__global__ void nothing() {}

int main(int Argc, char **Argv) {
  CUfunction Function;
  void *Found;
  Dl_info Driver;
  if (cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(nothing)) ||
      cuGetProcAddress("cuLaunchKernel", &Found, CUDA_VERSION, 0, nullptr) ||
      !dladdr(reinterpret_cast<void *>(cuCtxSynchronize), &Driver))
    return 1;
  char *Base = static_cast<char *>(Driver.dli_fbase);
  if (Argc == 1)
    return std::printf("%td\n", static_cast<char *>(Found) - Base) < 0;
  auto Through = [&](void *Launcher, unsigned Bytes) {
    return [=] {
      for (int I = 0; I < 500; ++I)
        reinterpret_cast<decltype(&cuLaunchKernel)>(Launcher)(
            Function, 1, 1, 1, 32, 1, 1, Bytes, nullptr, nullptr, nullptr);
    };
  };
  void *Real = Base + std::strtol(Argv[1], nullptr, 10);
  constexpr int Rounds = 201;
  compare("  valid launch", Rounds, Through(Real, 0), Through(Found, 0));
  compare("  with dynamic shared memory", Rounds, Through(Real, 1024),
          Through(Found, 1024));
}
