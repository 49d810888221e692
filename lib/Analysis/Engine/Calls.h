//===- Calls.h - Following calls ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_CALLS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_CALLS_H

#include "Engine/Environment.h"
#include "Source/Callees.h"

namespace launchcheck {

struct Frame;
class Machine;

inline bool isPassedByAddress(const clang::Expr *Argument) {
  return Argument->isPRValue() && Argument->getType()->isRecordType();
}

/// A record that is passed by value is given by its address.
Arguments evaluateArguments(Machine &M,
                            llvm::ArrayRef<const clang::Expr *> Expressions);

/// \p Values are those of \p Sources, the arguments. \p Callee is not virtual.
const Term *call(Machine &M, const clang::Expr *Call,
                 const clang::FunctionDecl *Callee, const Term *This,
                 llvm::ArrayRef<const clang::Expr *> Sources,
                 llvm::ArrayRef<const Term *> Values);

const Term *evaluateCall(Machine &M, const clang::CallExpr *Call);
void construct(Machine &M, const Term *Address,
               const clang::CXXConstructExpr *E);
void constructInherited(Machine &M, const Term *Address,
                        const clang::CXXInheritedCtorInitExpr *E);

/// Runs \p Function in \p New, which has its parameters, and gives its result.
const Term *runBody(Machine &M, const clang::FunctionDecl *Function,
                    const clang::Expr *Call, Frame &New);

/// Runs \p Function for all the inputs that \p Given leaves open. The result is
/// what it returns or constructs.
const Term *runOnInputs(Machine &M, const clang::FunctionDecl *Function,
                        const clang::Expr *Call, ArgumentSource Given);

CalleeFacts factsOf(Machine &M, const clang::FunctionDecl *Callee);
/// Whether a call from the current point would be followed.
bool canFollow(Machine &M, const CalleeFacts &Callee);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_CALLS_H
