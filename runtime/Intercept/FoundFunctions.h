//===- FoundFunctions.h - The functions that cudart looked up -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA 12's runtime library refuses a bad grid or block by itself, and such a
// launch names its kernel by a host stub that only that library can resolve.
// It has asked the driver for the function before, so we note the answers.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_INTERCEPT_FOUNDFUNCTIONS_H
#define LAUNCHCHECK_RUNTIME_INTERCEPT_FOUNDFUNCTIONS_H

#include <cuda.h>

namespace launchcheck {

/// A runtime launch begins on this thread.
void beginRuntimeLaunch();
void noteFoundFunction(uint32_t Context, const char *Symbol,
                       CUfunction Function);
/// Any function that was found so far may be gone.
void noteUnload();

/// The function of this thread's runtime launch, or null if that is in doubt.
/// CUPTI gives no \p Symbol for a module's first launch.
CUfunction functionOfRuntimeLaunch(uint32_t Context, const char *Symbol);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_INTERCEPT_FOUNDFUNCTIONS_H
