//===- FixIts.h - Edits that keep a launch's meaning ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H

#include "Verdicts/Sites.h"

namespace launchcheck {

/// Whether the name means one function even with no arguments to choose by.
bool namesOneFunction(const clang::Expr *Callee);
/// A whole statement.
std::string optInCall(llvm::StringRef Kernel, llvm::StringRef Bytes);
/// The text goes before the token at that place.
/// \{
clang::SourceLocation placeForLaunchBounds(const clang::FunctionDecl *Kernel);
std::string launchBoundsText(uint64_t Threads);
/// \}

/// Each returns no edit where it cannot be sure of one.
/// \{
std::vector<clang::FixItHint> optInFix(const LaunchSite &Site,
                                       const clang::ASTContext &Context);
std::vector<clang::FixItHint> launchBoundsFix(const clang::FunctionDecl *Kernel,
                                              uint64_t Threads);
/// \}

/// Drops the edits that could break another launch: a bound below its block, or
/// an opt-in that lowers its allowance.
void reconcileFixes(std::vector<Diagnosis> &Findings, const SiteTable &Sites);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_FIXITS_H
