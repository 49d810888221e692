//===- Interpreter.cpp - Runs host code on symbolic values ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace launchcheck;

std::unique_ptr<Run> launchcheck::interpretFunction(FileContext &File,
                                                    const FunctionDecl *Root) {
  auto Result = std::make_unique<Run>();
  Interpreter(File, *Result).runFunction(Root);
  return Result;
}

std::unique_ptr<Run> launchcheck::interpretSite(FileContext &File,
                                                const LaunchSite &Site) {
  auto Result = std::make_unique<Run>();
  Interpreter(File, *Result).runSite(Site);
  return Result;
}

void Interpreter::runFunction(const FunctionDecl *Root) {
  StepLimit += budget::StepsPerNode * File.Calls.info(Root).Size;
  S = Store.start();
  if (!Root->hasBody(Root) || variesByTarget(Root)) {
    Out.Complete = false;
    return;
  }
  Frame First;
  First.This = Terms.unknown(PointerType, Origin::Input);
  for (const ParmVarDecl *Parameter : Root->parameters()) {
    const Term *Value =
        Terms.unknown(typeOf(Parameter->getType()), Origin::Input, nullptr,
                      nullptr, Parameter);
    First.Variables[Parameter] =
        Parameter->getType()->isReferenceType() ? Value : newObject(Value);
    if (Root->isMain() && Parameter == Root->getParamDecl(0))
      bound(Value, {llvm::APInt(32, 1), llvm::APInt::getSignedMinValue(32)});
  }
  Store.escape(S, runBody(Root, nullptr, First));
  Out.Complete = !Exhausted && !Terms.lostAddress();
}

void Interpreter::runSite(const LaunchSite &Site) {
  S = Store.start();
  Store.forgetOutside(S);
  Frame Only;
  Only.Trace =
      &Out.Frames.emplace_back(CallFrame{nullptr, nullptr, nullptr, 0});
  Only.This = Terms.lost(PointerType);
  Current = &Only;
  if (!AST.getLangOpts().CUDAIsDevice ||
      File.Arch.of(Site.Call->getSourceRange()) == Varies::Never)
    evaluate(Site.Call);
  Current = nullptr;
  Out.Complete = !Exhausted && !Terms.lostAddress();
}

/// On the device side, host code that tests __CUDA_ARCH__ is not what will run.
bool Interpreter::variesByTarget(const FunctionDecl *F) const {
  return AST.getLangOpts().CUDAIsDevice &&
         File.Arch.of(F->getSourceRange()) != Varies::Never;
}

bool Interpreter::step() {
  Steps += 1 + Presume.takeSweeps() / budget::SweepsPerStep;
  if (Steps > StepLimit || Nesting > budget::Nesting || Terms.lostAddress())
    giveUp();
  if (Exhausted)
    S = {};
  return bool(S);
}

void Interpreter::giveUp() {
  Exhausted = true;
  S = {};
}

void Interpreter::kill() {
  ++Kills;
  S = {};
}

void Interpreter::doubtPath() {
  ++Kills;
  S = Store.assume(S, Terms.lost(BoolType), true);
}

TermType Interpreter::typeOf(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() || Type->isIncompleteType())
    return AggregateType;
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return PointerType;
  if (Type->isIntegralOrEnumerationType() && AST.getIntWidth(Type) <= 64)
    return {Type->isSignedIntegerOrEnumerationType() ? TermType::Signed
                                                     : TermType::Unsigned,
            uint8_t(AST.getIntWidth(Type))};
  if (Type->isSpecificBuiltinType(BuiltinType::Float) ||
      Type->isSpecificBuiltinType(BuiltinType::Double))
    return {TermType::Float, uint8_t(AST.getTypeSize(Type))};
  return AggregateType;
}

const Term *Interpreter::newObject(const Term *Value) {
  const Term *Address = Terms.object();
  Store.store(S, Address, Value);
  return Address;
}

const Term *Interpreter::fieldOf(const Term *Address, const FieldDecl *Field) {
  const Term *Part =
      Terms.member(Address, Terms.key(Field, Field->getParent()->isUnion()));
  // A standard container never looks beyond itself, so it is kept as outside
  // memory, and using it leaves the fields beside it known.
  const CXXRecordDecl *Record = Field->getType()->getAsCXXRecordDecl();
  if (Record && Record->isInStdNamespace() && Record->getIdentifier() &&
      !Field->getParent()->isUnion() &&
      llvm::is_contained({"vector", "basic_string", "unique_ptr", "shared_ptr",
                          "map", "unordered_map"},
                         Record->getName()))
    return Terms.opaqueFunctionOf(Part);
  return Part;
}

const Term *Interpreter::named(const Term *Value, const NamedDecl *Variable,
                               const Expr *Source) {
  if (!Variable || !Variable->getIdentifier() ||
      Value->type() == AggregateType ||
      isInLibrary(Source->getExprLoc(), AST.getSourceManager()))
    return Value;
  return Terms.named(Value, Variable, Source);
}

const Term *Interpreter::lose(const Term *Value, TermType Type) {
  Store.escape(S, Value);
  return Terms.unknown(Type, Origin::Imprecise, nullptr, Value);
}

void Interpreter::bound(const Term *Value, const llvm::ConstantRange &Range) {
  // The conditions here now say more than those on entry did.
  ++Kills;
  S.Reached = Out.Paths.bound(S.Reached, Value, Range);
}

size_t Interpreter::departures() const {
  return Kills + Current->Returns.size() + Current->Gotos.size() +
         (Current->Continues ? Current->Continues->size() : 0);
}

size_t Interpreter::jumps() const {
  return departures() - Kills + (Current->Breaks ? Current->Breaks->size() : 0);
}

void Interpreter::joinArms(const State &First, const Path *Entry,
                           size_t JumpsAtEntry, const Term **InFirst) {
  bool OneAborts = bool(First) != bool(S) && jumps() == JumpsAtEntry;
  S = Store.merge(First, S, InFirst);
  // A check of what a library computed is taken to pass, if failing is fatal.
  if (OneAborts && S && S.Reached->Before == Entry && !S.Reached->Incidental)
    S.Reached = Out.Paths.weaken(
        S.Reached, Presume.presumeIfComputed(S.Reached->Condition, true));
}

void Interpreter::rejoin(States &Others, const Path *Entry,
                         size_t DeparturesAtEntry) {
  // Latest first, so that the arms of each branch meet each other.
  for (const State &Other : llvm::reverse(Others))
    S = Store.merge(Other, S);
  if (S && departures() == DeparturesAtEntry)
    S.Reached = Entry;
}
