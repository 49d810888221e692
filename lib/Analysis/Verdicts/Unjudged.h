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

  void note(const Visit &V);

  /// Each call of the user's that leads to a framework's launch, and whose
  /// sizes no visit had, with the reason.
  std::vector<Diagnosis::Remark> list() const;

private:
  const FileContext &File;
  llvm::DenseSet<const clang::Expr *> Judged;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_VERDICTS_UNJUDGED_H
