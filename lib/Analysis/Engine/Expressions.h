//===- Expressions.h - Evaluating expressions -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_ENGINE_EXPRESSIONS_H
#define LAUNCHCHECK_LIB_ANALYSIS_ENGINE_EXPRESSIONS_H

#include "Engine/Environment.h"

namespace launchcheck {

class Machine;

/// The result has the type M.typeOf(E), so a glvalue gives its address.
const Term *evaluate(Machine &M, const clang::Expr *E);

/// The same, as a term of BoolType.
const Term *condition(Machine &M, const clang::Expr *E);

/// The same, for code that the compiler evaluates.
const Term *evaluateConstant(Machine &M, const clang::Expr *E);

/// Sound for any expression, and precise for none.
const Term *evaluateOther(Machine &M, const clang::Expr *E);

/// The value of \p LValue, which is at \p Address.
const Term *read(Machine &M, const clang::Expr *LValue, const Term *Address);

void write(Machine &M, const clang::Expr *LValue, const Term *Address,
           const Term *Value);

/// What \p LValue holds once \p Value is stored there.
const Term *fitBitField(Machine &M, const clang::Expr *LValue,
                        const Term *Value);

/// In Operators.cpp, for evaluate.
/// \{
const Term *evaluateCast(Machine &M, const clang::CastExpr *E);
const Term *evaluateUnary(Machine &M, const clang::UnaryOperator *E);
const Term *evaluateBinary(Machine &M, const clang::BinaryOperator *E);
/// \}

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_ENGINE_EXPRESSIONS_H
