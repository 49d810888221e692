//===- AroundLaunch.h - What a run does not show of a function ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_AROUNDLAUNCH_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_AROUNDLAUNCH_H

#include "Source/LaunchSite.h"

namespace launchcheck {

/// Whether \p F, or a function that it is a lambda in, has an assert that this
/// build leaves out.
bool hasDisabledAssert(const clang::FunctionDecl *F);

/// Whether its function names one of \p Variables after the launch, or has a
/// constant among \p Values there, outside the sizes of other launches.
bool isUsedAfter(const LaunchSite &Site,
                 llvm::ArrayRef<const clang::NamedDecl *> Variables,
                 llvm::ArrayRef<uint64_t> Values);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_AROUNDLAUNCH_H
