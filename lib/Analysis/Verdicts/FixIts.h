//===- FixIts.h - Edits that keep a launch's meaning ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H

#include "Source/Index.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// Each returns no edit where it cannot be sure of one.
/// \{
std::vector<clang::FixItHint> optInFix(const LaunchSite &Site,
                                       const clang::ASTContext &Context);
std::vector<clang::FixItHint> launchBoundsFix(const clang::FunctionDecl *Kernel,
                                              uint64_t Threads);
/// \}

/// Leaves each kernel one __launch_bounds__ edit, for its largest block. Drops
/// the opt-ins that would go at \p NoOptInAt.
void reconcileFixes(std::vector<Diagnosis> &Findings,
                    const llvm::DenseSet<clang::SourceLocation> &NoOptInAt);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H
