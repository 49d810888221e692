//===- Globals.cpp - Interprets variables of static storage ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"

using namespace clang;
using namespace launchcheck;

/// The constant that \p Variable starts with, or null.
const Term *Interpreter::initialValue(const VarDecl *Variable) {
  const VarDecl *Definition = nullptr;
  const Expr *Init = isa<ParmVarDecl>(Variable)
                         ? nullptr
                         : Variable->getAnyInitializer(Definition);
  QualType Type = Variable->getType();
  const CXXRecordDecl *Record =
      AST.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Init || Init->isValueDependent() || Type.isVolatileQualified() ||
      effectOfAttributes(Definition) == AttributeEffect::Unknown ||
      (Record && Record->hasDefinition() && Record->hasMutableFields()) ||
      (AST.getLangOpts().CUDAIsDevice &&
       File.Arch.ofValue(Definition) != Varies::Never))
    return nullptr;
  const APValue *Value = Definition->evaluateValue();
  return Value ? named(fromConstant(*Value, Type), Variable, Init) : nullptr;
}

/// What a finding may take a mutable global to hold before the run writes it.
/// Null if it may hold anything.
const Term *Interpreter::presumedValue(const VarDecl *Variable) {
  GlobalWrites Writes = File.Calls.Writes.lookup(Variable->getCanonicalDecl());
  QualType Type = Variable->getType();
  if (!Variable->hasGlobalStorage() || Type->isReferenceType() ||
      Type.isVolatileQualified() || !Variable->hasDefinition() ||
      Writes.FromOutside)
    return nullptr;
  if (Writes.Computed ||
      effectOfAttributes(Variable) == AttributeEffect::Unknown)
    return Terms.lost(typeOf(Type));
  const Term *Value = initialValue(Variable);
  if (!Value && !Variable->getAnyInitializer() &&
      !Variable->isExternallyVisible())
    Value = Terms.constant(0, typeOf(Type));
  for (uint64_t Constant : Writes.Constants)
    if (Value)
      Value = Terms.select(Terms.unknown(BoolType, Origin::Opaque),
                           Terms.constant(Constant, typeOf(Type)), Value);
  return Value;
}

/// Also serves for a local of an enclosing function that a lambda need not
/// capture.
const Term *Interpreter::globalAddress(const VarDecl *Variable) {
  Global Known = Globals.lookup(Variable->getCanonicalDecl());
  if (!Known.Constant && !Known.Address) {
    bool IsConstant = Variable->getType().isConstant(AST);
    const Term *Value =
        IsConstant ? initialValue(Variable) : presumedValue(Variable);
    if (Value && IsConstant) {
      Known.Constant = Value;
    } else {
      Known.Address = Terms.unknown(PointerType, Origin::Opaque, nullptr,
                                    nullptr, Variable);
      if (Value)
        Presume.setInitial(Known.Address, Value);
    }
    Globals[Variable->getCanonicalDecl()] = Known;
  }
  // A constant gets a new object at each use, which nothing can have changed.
  return Known.Constant ? newObject(Known.Constant) : Known.Address;
}

const Term *Interpreter::fromConstant(const APValue &Value, QualType Type) {
  TermType Kind = typeOf(Type);
  if (Value.isInt() && Kind.isInteger())
    return Terms.constant(Value.getInt().extOrTrunc(64).getZExtValue(), Kind);
  if (Value.isFloat() && Kind.isFloat())
    return Terms.constant(
        llvm::bit_cast<uint64_t>(Value.getFloat().convertToDouble()), Kind);
  if (Value.isLValue() && Value.isNullPointer())
    return Terms.constant(0, Kind);
  if (Value.isLValue())
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(
            Value.getLValueBase().dyn_cast<const ValueDecl *>()))
      return Terms.function(Function->getCanonicalDecl());

  const Term *Result = Terms.lost(Kind);
  if (Value.isArray() && Value.getArraySize() <= budget::ArrayElements &&
      step()) {
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      Result = Terms.update(
          Result, Terms.index(I),
          fromConstant(I < Value.getArrayInitializedElts()
                           ? Value.getArrayInitializedElt(I)
                           : Value.getArrayFiller(),
                       AST.getAsArrayType(Type)->getElementType()));
  } else if (Value.isStruct() &&
             Value.getStructNumFields() <= budget::ArrayElements && step()) {
    for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
      Result = Terms.update(
          Result, Terms.key(Field),
          fromConstant(Value.getStructField(Field->getFieldIndex()),
                       Field->getType()));
  }
  return Result;
}
