//===- Cudart.h - Launches that CUDA 12's runtime refuses -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_CUDART_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_CUDART_H

#include "Driver/Request.h"

namespace launchcheck {

/// CUDA 12's cudaLaunchParams, which CUDA 13's headers lack.
struct DeviceLaunch {
  const void *Kernel;
  dim3 Grid, Block;
  void **Arguments;
  size_t Shared;
  cudaStream_t Stream;
};

inline constexpr const char *OneOfSeveral =
    "it is one launch of several that wait for each other";

/// The first of \p Launches that no device accepts, or else the first.
Request likelyRefused(const DeviceLaunch *Launches, unsigned Count);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_CUDART_H
