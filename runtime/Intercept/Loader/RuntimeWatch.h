//===- RuntimeWatch.h - What a static cudart refuses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It has no symbols to bind, so only CUPTI sees a launch that it refuses by
// itself. A callback may not ask the driver, so the facts are gathered when the
// library looks a function up.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_RUNTIMEWATCH_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_RUNTIMEWATCH_H

#include <atomic>
#include <cuda.h>

namespace launchcheck {

/// \p Holder is the file with a static CUDA 12 runtime library in it.
void watchStaticCudart(const char *Holder);
/// Some kernel has no code for the device.
void watchForMissingImages();

/// CUDA's runtime library looks up its function at each launch, so the hook
/// tests this before it makes the call below.
inline std::atomic<bool> NeedsFunctions;
void noteFoundFunction(CUfunction Function);

/// Another tool is about to subscribe to CUPTI.
void yieldCupti();

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_LOADER_RUNTIMEWATCH_H
