//===- Conversion.h - Findings that outlive a parse -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ANALYSIS_CONVERSION_H
#define LAUNCHCHECK_ANALYSIS_CONVERSION_H

#include "launchcheck/Analysis/Analysis.h"
#include "launchcheck/Formats/Results.h"

namespace launchcheck {

/// The text of the line that \p Loc, a file location, is on.
llvm::StringRef sourceLine(clang::SourceLocation Loc,
                           const clang::SourceManager &SM);

/// With a full path.
Place placeOf(clang::SourceLocation Loc, const clang::SourceManager &SM);

/// Where the token is spelled, with a full path.
Spot spotOf(clang::SourceLocation Loc, const clang::SourceManager &SM);

Finding toFinding(const Diagnosis &D, const clang::SourceManager &SM);

/// Moves a finding from a wrapper's launch to the call that chose the size.
void moveToCaller(Finding &F, const Place &Call);

/// Adds the findings, and the sites in the user's code, with full paths.
void addToResults(const Analysis &From, const clang::SourceManager &SM,
                  Results &To);

} // namespace launchcheck

#endif // LAUNCHCHECK_ANALYSIS_CONVERSION_H
