//===- Object.cpp - A library's object in memory --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Models/Object.h"
#include "Source/FrameworkDecls.h"

using namespace clang;
using namespace launchcheck;

/// The launches of a C file have structures too.
static const FieldDecl *findField(QualType Type, StringRef Name) {
  return Type.isNull()
             ? nullptr
             : findMember<FieldDecl>(
                   Type.getNonReferenceType()->getAsRecordDecl(), Name);
}

Object Object::operator[](StringRef Name) const {
  const FieldDecl *Field = findField(Type, Name);
  return Field ? Object(Env, Env.fieldOf(Address, Field), Field->getType())
               : Object(Env, nullptr, {});
}

Object Object::either(StringRef Field, StringRef Otherwise) const {
  return (*this)[findField(Type, Field) ? Field : Otherwise];
}

Object Object::pointee(uint64_t Position) const {
  if (Type.isNull() || !Type->isPointerType())
    return {Env, nullptr, {}};
  return {Env,
          Env.offset(read(AddressType), Env.Terms.index(Position),
                     Type->getPointeeType()),
          Type->getPointeeType()};
}

Object Object::unwrapped() const {
  const CXXRecordDecl *Class = classOf(Type);
  return Class && llvm::hasSingleElement(Class->fields())
             ? (*this)[Class->field_begin()->getName()]
             : *this;
}

uint64_t Object::length() const {
  QualType Inner = unwrapped().Type;
  const ConstantArrayType *Array =
      Inner.isNull() ? nullptr : Env.AST.getAsConstantArrayType(Inner);
  return Array ? Array->getZExtSize() : 0;
}

Object Object::element(uint64_t Position) const {
  if (Position >= length())
    return {Env, nullptr, {}};
  Object Array = unwrapped();
  return {Env, Env.Terms.member(Array.Address, Env.Terms.index(Position)),
          Env.AST.getAsArrayType(Array.Type)->getElementType()};
}

const Term *Object::read(TermType As) const {
  TermType Own = Env.typeOf(Type);
  if (!Own.isInteger() && Own != As)
    return Env.Terms.lost(As);
  const Term *Value = Env.load(Address, Own);
  // The name of a constructor's parameter says nothing to the user.
  if (const auto *Named = dyn_cast<NamedTerm>(Value);
      Named && isa<ParmVarDecl>(Named->variable()) &&
      !Env.File.Calls.Users.holds(Named->variable()->getLocation()))
    Value = Named->value();
  return Env.Terms.convert(Value, As);
}
