//===- NoLint.h - clang-tidy's comments, for every front ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_NOLINT_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_NOLINT_H

#include "launchcheck/Rules/Rule.h"
#include "clang/Basic/SourceManager.h"
#include <map>

namespace launchcheck {

class NoLintComments {
public:
  explicit NoLintComments(const clang::SourceManager &SM) : SM(SM) {}

  /// The rules of the comments that cover \p Loc, or a macro expansion that
  /// leads to it.
  RuleSet covered(clang::SourceLocation Loc);
  bool cover(clang::SourceLocation Loc, Rule Id) {
    return covered(Loc).contains(Id);
  }

private:
  struct Marks {
    std::map<unsigned, RuleSet> Lines;
    /// The rules that NOLINTBEGIN has turned off, from each line on.
    std::map<unsigned, RuleSet> Blocks;
  };
  const Marks &marksOf(clang::FileID File);

  const clang::SourceManager &SM;
  std::map<clang::FileID, Marks> Files;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_NOLINT_H
