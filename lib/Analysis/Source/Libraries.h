//===- Libraries.h - The user's code, and the rest ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LIBRARIES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LIBRARIES_H

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace launchcheck {

/// Whether code is in a system header, and so not the user's to change.
inline bool isInLibrary(clang::SourceLocation Loc,
                        const clang::SourceManager &SM) {
  return SM.isInSystemHeader(Loc);
}

inline bool isInLibrary(const clang::Stmt *S, const clang::ASTContext &AST) {
  return isInLibrary(S->getBeginLoc(), AST.getSourceManager());
}

inline bool isInLibrary(const clang::Decl *D) {
  return isInLibrary(D->getLocation(), D->getASTContext().getSourceManager());
}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_LIBRARIES_H
