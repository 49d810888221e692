//===- Unjudged.h - The frameworks' loops that were not judged ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_UNJUDGED_H
#define LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_UNJUDGED_H

#include "Engine/Run.h"
#include "launchcheck/Analysis/Analysis.h"

namespace launchcheck {

/// A launch in a framework is no site of the user's, so without this a file
/// whose loops were all passed over would look clean.
class UnjudgedCalls {
public:
  explicit UnjudgedCalls(const FileContext &File) : File(File) {}

  /// \p R is a run whose faults are reported.
  void note(const Run &R);

  /// Each call of the user's that leads to a framework's launch, and whose
  /// sizes no visit had, with the reason.
  std::vector<Diagnosis::Remark> list() const;

private:
  const FileContext &File;
  /// Empty for a call that was judged.
  llvm::DenseMap<const clang::Expr *, llvm::StringRef> Reasons;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_UNJUDGED_H
