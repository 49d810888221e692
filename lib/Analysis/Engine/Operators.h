//===- Operators.h - Evaluating casts and operators -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OPERATORS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OPERATORS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

const Term *evaluateCast(Machine &M, const clang::CastExpr *E);
const Term *evaluateUnary(Machine &M, const clang::UnaryOperator *E);
const Term *evaluateBinary(Machine &M, const clang::BinaryOperator *E);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_OPERATORS_H
