//===- Callees.h - What a call may do, by its syntax ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_SOURCE_CALLEES_H
#define LAUNCHCHECK_LIB_ANALYSIS_SOURCE_CALLEES_H

#include "clang/AST/ExprCXX.h"

namespace launchcheck {

/// Of a call or a construction.
llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::Expr *Call);

/// Whether the call picks its function by the dynamic type.
bool isDispatched(const clang::Expr *E, const clang::FunctionDecl *Callee);

/// Whether \p F or its callees throw or end the program: on any path, or with
/// \p Always on the straight one.
bool mayNotReturn(const clang::FunctionDecl *F, bool Always,
                  unsigned Depth = 0);

/// Whether the call operator of this instance of a template is written for it
/// alone.
bool hasSpecializedCall(const clang::CXXRecordDecl *Instance);

/// The function that \p F is a lambda in. Null if it is in none, or is null.
const clang::FunctionDecl *ownerOfLambda(const clang::FunctionDecl *F);
/// That function, the one that it is a lambda in, and so on.
llvm::SmallVector<const clang::FunctionDecl *, 2>
ownersOfLambda(const clang::FunctionDecl *F);
/// \p F, or the last of those.
const clang::FunctionDecl *outsideLambdas(const clang::FunctionDecl *F);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_SOURCE_CALLEES_H
