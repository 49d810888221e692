//===- UserCode.h - Where a finding may go --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_USERCODE_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_USERCODE_H

#include "launchcheck/Rules/Frameworks.h"
#include "clang/Basic/SourceManager.h"

namespace launchcheck {

/// All code but that of system headers and frameworks.
class UserCode {
public:
  UserCode(const clang::SourceManager &SM, Frameworks Others)
      : SM(SM), Others(std::move(Others)) {}

  bool holds(clang::SourceLocation Loc) const;

private:
  const clang::SourceManager &SM;
  Frameworks Others;
  mutable llvm::DenseMap<clang::FileID, bool> Known;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_USERCODE_H
