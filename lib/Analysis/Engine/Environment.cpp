//===- Environment.cpp - Values and memory at the current point -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Environment.h"
#include "Engine/Model.h"

using namespace clang;
using namespace launchcheck;

TermType Environment::classify(QualType Type) const {
  if (Type->isDependentType() || Type->isIncompleteType())
    return AggregateType;
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return AddressType;
  if (Type->isIntegralOrEnumerationType() && AST.getIntWidth(Type) <= 64)
    return {Type->isSignedIntegerOrEnumerationType() ? TermType::Signed
                                                     : TermType::Unsigned,
            uint8_t(AST.getIntWidth(Type))};
  if (Type->isSpecificBuiltinType(BuiltinType::Float) ||
      Type->isSpecificBuiltinType(BuiltinType::Double))
    return {TermType::Float, uint8_t(AST.getTypeSize(Type))};
  return AggregateType;
}

void Environment::bound(const Term *Value, const llvm::ConstantRange &Range) {
  // The conditions here now say more than those on entry did.
  ++Kills;
  S.Reached = Out.Paths.bound(S.Reached, Value, Range);
}

const Term *Environment::lose(const Term *Value, TermType Type, Origin From) {
  escape(Value);
  return Terms.unknown(Type, From, nullptr, Value);
}

const Term *Environment::named(const Term *Value, const NamedDecl *Variable,
                               const Expr *Source) {
  if (!Variable ||
      (!Variable->getIdentifier() && !isa<FunctionDecl>(Variable)) ||
      !File.Calls.Users.holds(Source->getExprLoc()))
    return Value;
  return Terms.named(Value, Variable, Source);
}

const Term *Environment::newObject(const Term *Value) {
  const Term *Address = Terms.object();
  store(Address, Value);
  return Address;
}

const Term *Environment::fieldOf(const Term *Address, const FieldDecl *Field) {
  if (isFlat(Address) && !Field->getParent()->isInvalidDecl())
    return addBytes(Address, AST.getFieldOffset(Field) / AST.getCharWidth());
  bool InUnion = Field->getParent()->isUnion();
  const Term *Part = Terms.member(Address, Terms.key(Field, InUnion));
  return !InUnion && File.Models.traits(Field->getType()->getAsCXXRecordDecl())
                         .IsSelfContained
             ? Terms.opaqueFunctionOf(Part)
             : Part;
}

const Term *Environment::addBytes(const Term *Flat, uint64_t Bytes) {
  return Bytes ? Terms.binary(BO_Add, Flat->canonical(),
                              Terms.constant(Bytes, AddressType))
               : Flat;
}

/// 0 if it has no constant size.
static uint64_t sizeOf(QualType Type, const ASTContext &AST) {
  return Type.isNull() || Type->isDependentType() || Type->isIncompleteType() ||
                 Type->isFunctionType() || !Type->isConstantSizeType()
             ? 0
             : AST.getTypeSizeInChars(Type).getQuantity();
}

void Environment::noteAccess(AccessKind Kind, const Term *Address,
                             QualType Type, const Expr *Source) {
  if (S && isFlat(Address))
    Out.Traced->Accesses.push_back(
        {Address->canonical(),
         Source->refersToBitField() ? 1 : sizeOf(Type, AST), Kind, Source,
         S.Reached, Out.Traced->Innermost});
}

const Term *Environment::offset(const Term *Pointer, const Term *Count,
                                QualType Element, bool Backwards) {
  Pointer = Pointer->canonical();
  Count = Terms.convert(Count, IndexType)->canonical();
  BinaryOperatorKind Op = Backwards ? BO_Sub : BO_Add;
  if (Count->constant() == 0)
    return Pointer;
  if (isFlat(Pointer)) {
    uint64_t Bytes = sizeOf(Element, AST);
    return Terms.binary(Op, Pointer,
                        Bytes ? Terms.binary(BO_Mul,
                                             Terms.convert(Count, AddressType),
                                             Terms.constant(Bytes, AddressType))
                              : Terms.lost(AddressType));
  }
  Out.Offsets.push_back(Count);
  if (const MemberTerm *Item = asElement(Pointer))
    return Terms.member(Item->base(),
                        Item->key()->constant() == 0 && !Backwards
                            ? Count
                            : Terms.binary(Op, Item->key(), Count));

  return Pointer->hasAddress() || Pointer->constant()
             ? lose(Pointer, AddressType)
             : Terms.opaqueFunctionOf(Terms.binary(
                   Op, Pointer, Terms.convert(Count, AddressType)));
}

void Environment::visitBelow(const Visit &V, const Route &Way,
                             ArrayRef<const Term *> Conditions) {
  size_t Before = Out.Visits.size();
  visit(V);
  if (Out.Visits.size() == Before)
    return;
  Visit &New = Out.Visits.back();
  for (auto [Call, Callee] : Way.Steps)
    New.Stack = &Out.Frames.emplace_back(
        CallFrame{New.Stack, Callee, Call, New.Stack->Depth + 1});
  for (const Term *Condition : Conditions)
    New.Reached = Out.Paths.assume(New.Reached, Condition, true);
  if (!New.Reached)
    Out.Visits.pop_back();
}
