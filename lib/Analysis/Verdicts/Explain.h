//===- Explain.h - Where a finding goes, and its notes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXPLAIN_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXPLAIN_H

#include "Engine/Run.h"
#include "Values/Cases.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// The code as it is written, or empty if it is long or comes from a macro.
llvm::StringRef shortText(const clang::Expr *E,
                          const clang::ASTContext &Context);

/// How the user's launch spells its dynamic shared size, or empty.
llvm::StringRef sharedSizeText(const Visit &V,
                               const clang::ASTContext &Context);

/// What the source calls an unknown that \p Roots use. Empty if it has no name.
/// \p File is null for the terms of summaries.
std::string inputName(const UnknownTerm *Unknown,
                      llvm::ArrayRef<const Term *> Roots,
                      const FileContext *File);

/// Where that unknown enters the file's code, or else \p Otherwise.
clang::SourceLocation inputLocation(const UnknownTerm *Unknown,
                                    clang::SourceLocation Otherwise);

/// \p T as an expression in its inputs' names, such as "B * NH". Empty if it
/// has none that is short.
std::string formulaOf(const Term *T, const FileContext *File);

/// The same for a condition that has the value \p Truth.
std::string describeCondition(const Term *T, bool Truth,
                              const FileContext *File);

/// Whether \p T is \p Unknown, but for casts, presumptions and a default.
bool isCopyOf(const Term *T, const Term *Unknown);

/// Adds a note for each variable that the values came through, nearest first.
void addValueNotes(Diagnosis &D, llvm::ArrayRef<const Term *> Roots, Case &C,
                   const clang::ASTContext &Context);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_EXPLAIN_H
