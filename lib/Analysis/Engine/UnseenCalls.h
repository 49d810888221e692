//===- UnseenCalls.h - Calls that are not followed ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// To a proof, such a call may do anything. A finding may choose its result only
// if it comes from outside: from another file, or from the program's input.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_UNSEENCALLS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_UNSEENCALLS_H

#include "Engine/Environment.h"
#include "llvm/ADT/FoldingSet.h"
#include <map>

namespace launchcheck {

class Machine;

struct UnseenCall {
  const clang::Expr *Call;
  /// Null for a call through a pointer that is not known.
  const clang::FunctionDecl *Callee;
  const Term *This;
  llvm::ArrayRef<const Term *> Values;
  /// The function pointer, if there is no callee.
  const Term *Target = nullptr;
  /// The result, if a model gave it.
  const Term *Foreseen = nullptr;
};

class UnseenCalls {
public:
  explicit UnseenCalls(Machine &M) : M(M) {}

  /// Applies all that the call may do, and gives its result.
  const Term *call(const UnseenCall &C);
  /// The address of memory that \p E has allocated.
  const Term *allocation(const clang::Expr *E);

private:
  const Term *asAnsweredBefore(const UnseenCall &C, const Term *Answer);

  Machine &M;
  std::map<llvm::FoldingSetNodeID, const Term *> Answers;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_UNSEENCALLS_H
