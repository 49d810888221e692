//===- Cause.h - The code that a size comes from --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CAUSE_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CAUSE_H

#include "Engine/Run.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// The expression of the user's that gives \p Size its value. Invalid if that
/// is within the launch.
clang::SourceRange sourceOf(const Term *Size, const Visit &V,
                            const FileContext &File);

/// A note on the innermost branch of the user's that leads to the launch.
std::optional<Diagnosis::Remark> describeBranch(const Visit &V,
                                                const FileContext &File);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_CAUSE_H
