//===- Wrapping.h - Where 32-bit arithmetic may wrap ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_FIXES_WRAPPING_H
#define LAUNCHCHECK_LIB_ANALYSIS_FIXES_WRAPPING_H

#include "Fixes/Syntax.h"

namespace launchcheck {

/// A sum, a difference, a product or a shift to the left, of integers. Its low
/// bits are the same in any width.
const clang::BinaryOperator *asRingOperation(const clang::Stmt *S);

bool has32Bits(clang::QualType Type, const clang::ASTContext &AST);

/// Each looks through variables, and answers for one of them only once.
class Wrapping {
public:
  /// With \p CountFits, the count that the threads run to has 32 bits.
  Wrapping(const Syntax &Tree, const clang::ASTContext &AST, bool CountFits)
      : Tree(Tree), AST(AST), CountFits(CountFits) {}

  /// Whether the value may be negative, or stand for such a number in an
  /// unsigned type.
  bool mayBeNegative(const clang::Expr *E);
  /// Whether it may have overflowed. A thread's own index fits if the count
  /// does.
  bool mayOverflow(const clang::Expr *E);

private:
  using Answers = llvm::DenseMap<const clang::VarDecl *, bool>;
  /// Asks \p Test of each value that \p V gets. \p Operator counts as a yes.
  bool holdsForValueOf(const clang::VarDecl *V, Answers &Known,
                       clang::BinaryOperatorKind Operator,
                       bool (Wrapping::*Test)(const clang::Expr *));

  const Syntax &Tree;
  const clang::ASTContext &AST;
  bool CountFits;
  Answers Negative, Overflows;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_FIXES_WRAPPING_H
