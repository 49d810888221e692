//===- KernelUses.h - What else a change to a kernel meets ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_KERNELUSES_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_KERNELUSES_H

#include "Fixes/Launches.h"

namespace launchcheck {

/// Launches of one kernel as it is written, which one fix mends.
struct KernelGroup {
  llvm::SmallVector<const WrittenLaunch *, 1> Launches;
  /// Its instantiations that they launch.
  llvm::SmallSetVector<const clang::FunctionDecl *, 1> Kernels;

  const clang::FunctionDecl *pattern() const {
    return patternOf(Kernels.front());
  }
};

/// Refuses \p Fix if the kernel may be used other than by the launches of \p
/// Group, by calls that set or read its attributes, and with \p AllowsLaunches
/// by other launches that name it. Returns whether there may be any of those.
bool checkOtherUses(FixBuilder &Fix, const KernelGroup &Group,
                    bool AllowsLaunches);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_KERNELUSES_H
