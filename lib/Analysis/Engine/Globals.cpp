//===- Globals.cpp - Globals and constants --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Globals.h"
#include "Engine/Machine.h"
#include "Source/Attributes.h"

using namespace clang;
using namespace launchcheck;

const Term *launchcheck::initialValue(Machine &M, const VarDecl *Variable) {
  const VarDecl *Definition = nullptr;
  const Expr *Init = isa<ParmVarDecl>(Variable)
                         ? nullptr
                         : Variable->getAnyInitializer(Definition);
  QualType Type = Variable->getType();
  const CXXRecordDecl *Record =
      M.AST.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Init || Init->isValueDependent() || Type.isVolatileQualified() ||
      effectOfAttributes(Definition) == AttributeEffect::Unknown ||
      (Record && Record->hasDefinition() && Record->hasMutableFields()) ||
      M.variesByTarget(Definition))
    return nullptr;
  const APValue *Value = Definition->evaluateValue();
  return Value ? M.named(fromConstant(M, *Value, Type), Variable, Init)
               : nullptr;
}

const Term *launchcheck::defaultValue(Machine &M, const VarDecl *Variable) {
  const Term *Value = M.File.Calls.alwaysOverwrites(Variable)
                          ? nullptr
                          : initialValue(M, Variable);
  // Anything below 2 may stand for "not set yet", and be replaced by its user.
  return Value && Value->type().isInteger() &&
                 int64_t(Value->constant().value_or(0)) > 1
             ? Value
             : nullptr;
}

/// What a finding may take a mutable global to hold before the run writes it.
/// Null if it may hold anything.
static const Term *presumedValue(Machine &M, const VarDecl *Variable,
                                 const Expr *Use) {
  GlobalWrites Writes =
      M.File.Calls.Writes.lookup(Variable->getCanonicalDecl());
  QualType Type = Variable->getType();
  if (Writes.FromDevice)
    return M.Terms.unknown(M.typeOf(Type), Origin::Device);
  if (!Variable->hasGlobalStorage() || Type->isReferenceType() ||
      Type.isVolatileQualified() || !Variable->hasDefinition() ||
      (Writes.FromOutside && !defaultValue(M, Variable)))
    return nullptr;
  const Term *Value = initialValue(M, Variable);
  if (!Value && !Variable->getAnyInitializer() &&
      !Variable->isExternallyVisible())
    Value = M.Terms.constant(0, M.typeOf(Type));
  if (effectOfAttributes(Variable) == AttributeEffect::Unknown ||
      (Writes.Computed && (!Value || !Value->type().isInteger())))
    return M.Terms.lost(M.typeOf(Type));
  if (!Value)
    return nullptr;
  auto MayBe = [&](const Term *Written) {
    // The writes of two globals may exclude each other, so none gives a size.
    if (Written->constant() && Writes.AreOptional)
      Written = M.Terms.presuming(
          M.Terms.unknown(Written->type(), Origin::Opaque), Presumed(Written));
    Value = M.Terms.select(M.Terms.unknown(BoolType, Origin::Input), Written,
                           Value);
  };
  for (uint64_t Constant : Writes.Constants)
    MayBe(M.Terms.constant(Constant, Value->type()));
  if (Writes.FromOutside)
    MayBe(M.Terms.unknown(Value->type(), Origin::Opaque, Use));
  else if (Writes.Computed)
    MayBe(M.Terms.lost(Value->type()));
  return Value;
}

/// Whether the global gets no value that a run from main does not see, and some
/// run keeps its first.
static bool keepsValue(Machine &M, const VarDecl *Variable) {
  // Code with errors is not indexed, nor is host code that this side skips.
  return !Variable->isExternallyVisible() && !M.File.Calls.NamesSymbols &&
         (!M.File.Calls.Writes.contains(Variable->getCanonicalDecl()) ||
          defaultValue(M, Variable)) &&
         !M.AST.getDiagnostics().hasUncompilableErrorOccurred() &&
         !(M.AST.getLangOpts().CUDAIsDevice &&
           M.File.Arch.ofUserCode() != Varies::Never);
}

const Term *GlobalTable::addressOf(const VarDecl *Variable, const Expr *Use) {
  Global Known = Globals.lookup(Variable->getCanonicalDecl());
  if (!Known.Constant && !Known.Address) {
    bool IsConstant = Variable->getType().isConstant(M.AST);
    const Term *Value = IsConstant  ? initialValue(M, Variable)
                        : M.trace() ? nullptr
                                    : presumedValue(M, Variable, Use);
    if (const Term *Given =
            Value && IsConstant
                ? nullptr
                : M.File.Models.ask(&Model::valueOfGlobal, M, Variable, Use)) {
      Value = Given;
      IsConstant = true;
    }
    if (Value && IsConstant) {
      Known.Constant = Value;
    } else {
      Known.Address = M.Terms.unknown(AddressType, Origin::Opaque, nullptr,
                                      nullptr, Variable);
      if (Value)
        M.Presume.setInitial(Known.Address, Value, keepsValue(M, Variable));
    }
    Globals[Variable->getCanonicalDecl()] = Known;
  }
  // A constant gets a new object at each use, which nothing can have changed.
  return Known.Constant ? M.newObject(Known.Constant) : Known.Address;
}

const Term *launchcheck::fromConstant(Machine &M, const APValue &Value,
                                      QualType Type) {
  TermType Kind = M.typeOf(Type);
  if (Value.isInt() && Kind.isInteger())
    return M.Terms.constant(Value.getInt().extOrTrunc(64).getZExtValue(), Kind);
  if (Value.isFloat() && Kind.isFloat())
    return M.Terms.constant(
        llvm::bit_cast<uint64_t>(Value.getFloat().convertToDouble()), Kind);
  if (Value.isLValue() && Value.isNullPointer())
    return M.Terms.constant(0, Kind);
  if (Value.isLValue())
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(
            Value.getLValueBase().dyn_cast<const ValueDecl *>()))
      return M.Terms.function(Function->getCanonicalDecl());

  const Term *Result = M.Terms.lost(Kind);
  if (Value.isArray() && Value.getArraySize() <= budget::ArrayElements &&
      M.step()) {
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      Result = M.Terms.update(
          Result, M.Terms.index(I),
          fromConstant(M,
                       I < Value.getArrayInitializedElts()
                           ? Value.getArrayInitializedElt(I)
                           : Value.getArrayFiller(),
                       M.AST.getAsArrayType(Type)->getElementType()));
  } else if (Value.isStruct() &&
             Value.getStructNumFields() <= budget::ArrayElements && M.step()) {
    for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
      Result = M.Terms.update(
          Result, M.Terms.key(Field),
          fromConstant(M, Value.getStructField(Field->getFieldIndex()),
                       Field->getType()));
  }
  return Result;
}
