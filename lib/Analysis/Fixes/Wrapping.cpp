//===- Wrapping.cpp - Where 32-bit arithmetic may wrap --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixes/Wrapping.h"
#include "Fixes/ShapeReads.h"

using namespace clang;
using namespace launchcheck;

const BinaryOperator *launchcheck::asRingOperation(const Stmt *S) {
  const auto *Both = dyn_cast_or_null<BinaryOperator>(S);
  return Both && Both->getType()->isIntegerType() &&
                 Both->getLHS()->getType()->isIntegerType() &&
                 (Both->isAdditiveOp() || Both->getOpcode() == BO_Mul ||
                  Both->getOpcode() == BO_Shl)
             ? Both
             : nullptr;
}

bool launchcheck::has32Bits(QualType Type, const ASTContext &AST) {
  return Type->isIntegerType() && !Type->isEnumeralType() &&
         AST.getTypeSize(Type) == 32;
}

bool Wrapping::holdsForValueOf(const VarDecl *V, Answers &Known,
                               BinaryOperatorKind Operator,
                               bool (Wrapping::*Test)(const Expr *)) {
  if (auto [It, IsNew] = Known.try_emplace(V, false); !IsNew)
    return It->second;
  bool Holds = V->getInit() && (this->*Test)(V->getInit());
  for (const Expr *Write : Tree.writesOf(V)) {
    const auto *Set = dyn_cast<BinaryOperator>(Tree.parent(Write));
    const auto *Step = dyn_cast<UnaryOperator>(Tree.parent(Write));
    Holds |= Set ? Set->getOpcode() == Operator || (this->*Test)(Set->getRHS())
                 : Operator == BO_SubAssign && !(Step && Step->isIncrementOp());
  }
  return Known[V] = Holds;
}

bool Wrapping::mayBeNegative(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (std::optional<int64_t> Value = constantOf(E, AST))
    return *Value < 0 || *Value > INT32_MAX;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return mayBeNegative(Cast->getSubExpr());
  if (const VarDecl *V = asLocal(E); Tree.declarationOf(V))
    return holdsForValueOf(V, Negative, BO_SubAssign, &Wrapping::mayBeNegative);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return mayBeNegative(Choice->getTrueExpr()) ||
           mayBeNegative(Choice->getFalseExpr());
  bool IsSigned = !E->getType()->isUnsignedIntegerType();
  if (const auto *Both = dyn_cast<BinaryOperator>(E))
    return Both->getOpcode() == BO_Sub ||
           ((IsSigned || asRingOperation(Both)) &&
            (mayBeNegative(Both->getLHS()) || mayBeNegative(Both->getRHS())));
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  return IsSigned || (Unary && Unary->getOpcode() != UO_Deref);
}

bool Wrapping::mayOverflow(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E); Cast && !CountFits)
    return mayOverflow(Cast->getSubExpr());
  if (const VarDecl *V = isa<DeclRefExpr>(E) ? asLocal(E) : nullptr;
      Tree.declarationOf(V))
    return holdsForValueOf(V, Overflows, BO_MulAssign, &Wrapping::mayOverflow);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return !CountFits && Call->getDirectCallee() &&
           Call->getDirectCallee()->hasAttr<CUDADeviceAttr>() &&
           !Call->getDirectCallee()->hasAttr<CUDAHostAttr>();
  const BinaryOperator *Both = asRingOperation(E);
  if (!Both || constantOf(Both, AST))
    return false;
  if (!has32Bits(Both->getType(), AST))
    return !CountFits &&
           (mayOverflow(Both->getLHS()) || mayOverflow(Both->getRHS()));
  auto IsTile = [&](const Expr *Factor) {
    constexpr int64_t WidestBlock = 1024;
    const Expr *Value = Tree.derive(Factor, 0).Value;
    if (std::optional<unsigned> Index = indexReadBy(Value))
      return CountFits || *Index < BlockIdx;
    return constantOf(Value, AST).value_or(INT64_MAX) <= WidestBlock;
  };
  return Both->isAdditiveOp()
             ? mayOverflow(Both->getLHS()) || mayOverflow(Both->getRHS())
             : !IsTile(Both->getLHS()) || !IsTile(Both->getRHS());
}
