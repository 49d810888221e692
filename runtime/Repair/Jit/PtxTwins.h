//===- PtxTwins.h - Twins that are made from a kernel's PTX ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_REPAIR_JIT_PTXTWINS_H
#define LAUNCHCHECK_RUNTIME_REPAIR_JIT_PTXTWINS_H

#include "Repair/TwinSource.h"

namespace launchcheck {

/// The twins that the plugin built, or else those from the kernel's PTX. It
/// lives no longer than \p R.
std::unique_ptr<TwinSource> builtOrCompiledTwinsOf(const Request &R,
                                                   const Facts &Kernel);

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_REPAIR_JIT_PTXTWINS_H
