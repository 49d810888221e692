//===- Waits.h - Loops in source that may wait ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_WAITS_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_WAITS_H

#include "clang/AST/Decl.h"

namespace launchcheck {

/// Whether \p S is a loop, or a jump back, that may be waiting for a thread of
/// another block.
bool mayWait(const clang::Stmt *S, const clang::FunctionDecl *Within);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_WAITS_H
