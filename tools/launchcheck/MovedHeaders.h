//===- MovedHeaders.h - Code that a header was moved above ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TOOLS_LAUNCHCHECK_MOVEDHEADERS_H
#define LAUNCHCHECK_TOOLS_LAUNCHCHECK_MOVEDHEADERS_H

#include "clang/AST/ASTContext.h"

namespace launchcheck {

struct MovedHeaders {
  /// The token of the user's before which each would have been read.
  llvm::DenseMap<clang::FileID, clang::SourceLocation> Places;
  llvm::DenseSet<clang::FileID> UserFiles;
};

/// Whether the user's code before those places uses what the headers declare,
/// or declares what they could have used in a constant.
bool noticesMove(clang::ASTContext &AST, const MovedHeaders &Moved);

} // namespace launchcheck

#endif // LAUNCHCHECK_TOOLS_LAUNCHCHECK_MOVEDHEADERS_H
