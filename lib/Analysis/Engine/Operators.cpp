//===- Operators.cpp - Evaluating casts and operators ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Expressions.h"
#include "Engine/Machine.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace launchcheck;

static bool pointsOnlyToFunctions(const Term *Value) {
  bool Only = Value->hasAddress();
  forEachAddress(Value, [&](const Term *T) { Only &= isa<FunctionTerm>(T); });
  return Only;
}

static const Term *flatBase(Machine &M, const CastExpr *E,
                            const Term *Address) {
  if (E->getCastKind() == CK_BaseToDerived)
    return M.lose(Address, AddressType);
  const CXXRecordDecl *Class = E->getSubExpr()
                                   ->getType()
                                   ->getPointeeOrArrayElementType()
                                   ->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *Base : E->path()) {
    const CXXRecordDecl *Derived =
        std::exchange(Class, Base->getType()->getAsCXXRecordDecl());
    if (!Derived || Derived->isInvalidDecl())
      return M.lose(Address, AddressType);
    Address = M.addBytes(Address, M.AST.getASTRecordLayout(Derived)
                                      .getBaseClassOffset(Class)
                                      .getQuantity());
  }
  return Address;
}

static const Term *evaluateClassCast(Machine &M, const CastExpr *E,
                                     const Term *Address) {

  // A pointer that may be null stays null, which a Member would not.
  if (Address->type() != AddressType || Address->constant() ||
      isa<SelectTerm>(Address->canonical()) ||
      llvm::any_of(E->path(), [](const CXXBaseSpecifier *Base) {
        return Base->isVirtual();
      }))
    return M.lose(Address, M.typeOf(E));
  if (M.isFlat(Address))
    return flatBase(M, E, Address);
  if (E->getCastKind() != CK_BaseToDerived) {
    for (const CXXBaseSpecifier *Base : E->path())
      Address = M.baseOf(Address, Base->getType().getTypePtr());
    return Address;
  }
  for (const CXXBaseSpecifier *Base : llvm::reverse(E->path())) {
    const auto *Part = dyn_cast<MemberTerm>(Address);
    if (!Part || Part->key() != M.keyOf(Base->getType().getTypePtr()))
      return M.lose(Address, AddressType);
    Address = Part->base();
  }
  return Address;
}

const Term *launchcheck::evaluateCast(Machine &M, const CastExpr *E) {
  // The size in such a type is code that no child shows.
  if (isa<ExplicitCastExpr>(E) && E->getType()->isVariablyModifiedType())
    M.giveUp();
  const Term *Value = evaluate(M, E->getSubExpr());
  if (M.isFlat(Value) &&
      llvm::is_contained({CK_ArrayToPointerDecay, CK_BitCast, CK_LValueBitCast},
                         E->getCastKind()))
    return Value;
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return read(M, E->getSubExpr(), Value);
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return Value;
  case CK_ToVoid:
    return M.unknown(E);
  case CK_NullToPointer:
    return M.Terms.constant(0, AddressType);
  case CK_ArrayToPointerDecay:
    if (const auto *Array =
            M.AST.getAsConstantArrayType(E->getSubExpr()->getType()))
      M.Store.setLength(Value, Array->getZExtSize());
    return M.Terms.member(Value, M.Terms.index(0));
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean: {
    const auto *Implicit = dyn_cast<ImplicitCastExpr>(E);
    return M.noteOperation(
        M.Terms.convert(Value, M.typeOf(E),
                        !Implicit || Implicit->isPartOfExplicitCast()),
        E);
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return evaluateClassCast(M, E, Value);
  case CK_BitCast:
    if (Value->constant() == 0 || pointsOnlyToFunctions(Value))
      return Value;
    // C++ can do nothing with a void pointer before it is cast again.
    if (Value->hasAddress() && E->getType()->isVoidPointerType() &&
        M.AST.getLangOpts().CPlusPlus)
      return Value;
    [[fallthrough]];
  case CK_LValueBitCast:
    // Memory that is seen as two types is not modelled.
    if (M.typeOf(E) != AddressType || Value->type() != AddressType)
      break;
    M.escape(Value);
    return M.Terms.unknown(AddressType, Origin::Opaque, E, Value);
  case CK_Dynamic:
  case CK_PointerToIntegral:
    // A caller's pointer may lead to any type, and have any alignment.
    if (Value->hasAddress() || !M.Presume.isFreePointer(Value))
      break;
    return M.Terms.unknown(M.typeOf(E), Origin::Opaque, E, Value);
  default:
    break;
  }
  return M.lose(Value, M.typeOf(E));
}

const Term *launchcheck::evaluateUnary(Machine &M, const UnaryOperator *E) {
  const Term *Value = evaluate(M, E->getSubExpr());
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Value;
  case UO_Minus:
    // Subtracting from +0.0 would lose the sign of a zero.
    return M.Terms.binary(BO_Sub,
                          M.Terms.constant(Value->type().isFloat()
                                               ? llvm::bit_cast<uint64_t>(-0.0)
                                               : 0,
                                           Value->type()),
                          Value);
  case UO_Not:
    return M.Terms.binary(BO_Xor, Value, M.Terms.constant(-1, Value->type()));
  case UO_LNot:
    return M.Terms.negation(M.Terms.truth(Value));
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return M.lose(Value, M.typeOf(E));
  const Term *Old = read(M, E->getSubExpr(), Value);
  const Term *One = M.Terms.index(1);
  const Term *New =
      E->getType()->isPointerType()
          ? M.offset(Old, One, E->getType()->getPointeeType(),
                     E->isDecrementOp())
          : M.Terms.binary(E->isIncrementOp() ? BO_Add : BO_Sub, Old,
                           M.Terms.convert(One, Old->type()));
  // A counter's history explains nothing, and would grow without end.
  const auto *Name = dyn_cast<DeclRefExpr>(E->getSubExpr());
  write(M, E->getSubExpr(), Value,
        M.named(New->constant() ? New->canonical() : M.noteOperation(New, E),
                Name ? Name->getDecl() : nullptr, E));
  return E->isPostfix()   ? Old
         : E->isGLValue() ? Value
                          : fitBitField(M, E->getSubExpr(), New);
}

static const Term *evaluateAssignment(Machine &M, const BinaryOperator *E) {
  const Term *Value = evaluate(M, E->getRHS());
  const Term *Address = evaluate(M, E->getLHS());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    const Term *Old = read(M, E->getLHS(), Address);
    BinaryOperatorKind Op =
        BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
    Value =
        E->getType()->isPointerType()
            ? M.offset(Old, Value, E->getType()->getPointeeType(), Op == BO_Sub)
            : M.Terms.convert(
                  M.Terms.binary(
                      Op,
                      M.Terms.convert(
                          Old, M.typeOf(Compound->getComputationLHSType())),
                      Value),
                  Old->type());
    M.noteOperation(Value, E);
  }
  const Expr *Target = E->getLHS()->IgnoreParens();
  const NamedDecl *Name =
      isa<DeclRefExpr, MemberExpr>(Target)
          ? cast<NamedDecl>(Target->getReferencedDeclOfCallee())
          : nullptr;
  write(M, E->getLHS(), Address, M.named(Value, Name, E));
  return E->isGLValue() ? Address : fitBitField(M, E->getLHS(), Value);
}

const Term *launchcheck::evaluateBinary(Machine &M, const BinaryOperator *E) {
  BinaryOperatorKind Op = E->getOpcode();
  if (E->isAssignmentOp())
    return evaluateAssignment(M, E);
  if (E->isPtrMemOp() || Op == BO_Cmp)
    return evaluateOther(M, E);
  if (E->isLogicalOp()) {
    auto Rest = [&] { return condition(M, E->getRHS()); };
    auto Decided = [&] { return M.Terms.boolean(Op == BO_LOr); };
    const Term *First = condition(M, E->getLHS());
    return Op == BO_LAnd ? M.choose(First, Rest, Decided)
                         : M.choose(First, Decided, Rest);
  }
  const Term *Left = evaluate(M, E->getLHS());
  const Term *Right = evaluate(M, E->getRHS());
  if (Op == BO_Comma)
    return Right;
  bool LeftPoints = E->getLHS()->getType()->isPointerType(),
       RightPoints = E->getRHS()->getType()->isPointerType();
  if (LeftPoints != RightPoints && E->isAdditiveOp())
    return M.offset(LeftPoints ? Left : Right, LeftPoints ? Right : Left,
                    E->getType()->getPointeeType(), Op == BO_Sub);
  if (LeftPoints && Op == BO_Sub) {
    const auto *To = dyn_cast<MemberTerm>(Left),
               *From = dyn_cast<MemberTerm>(Right);
    return To && From && To->base() == From->base()
               ? M.Terms.binary(BO_Sub, To->key(), From->key())
               : M.Presume.distance(Left, Right, M.unknown(E, Origin::Opaque));
  }
  return M.noteOperation(M.Terms.binary(Op, Left, Right), E);
}
