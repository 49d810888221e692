//===- Machine.cpp - Control flow within one run --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Machine.h"
#include "Engine/Calls.h"
#include "Engine/Expressions.h"
#include "Engine/Initializers.h"
#include "Source/Libraries.h"

using namespace clang;
using namespace launchcheck;

bool Machine::step() {
  Spent.Steps += 1 + Presume.takeSweeps() / budget::SweepsPerStep;
  if (Spent.Steps > Spent.StepLimit || Spent.Nesting > budget::Nesting ||
      Terms.lostAddress())
    giveUp();
  if (Spent.Exhausted)
    S = {};
  return bool(S);
}

void Machine::giveUp() {
  Spent.Exhausted = true;
  S = {};
}

void Machine::dropPath() {
  ++Kills;
  S = {};
}

void Machine::kill() {
  ++Aborts;
  dropPath();
}

void Machine::assumeUnknownCondition() {
  ++Kills;
  ++Aborts;
  assume(Terms.lost(BoolType), true);
}

void Machine::assumeCheckPasses(const Term *Condition) {
  ++Kills;
  ++Aborts;
  assume(Terms.takenToPass(Condition), true);
}

size_t Machine::departures() const {
  return Kills + Current->Returns.size() + Current->Gotos.size() +
         (Current->Continues ? Current->Continues->size() : 0);
}

size_t Machine::jumps() const {
  return departures() - Kills + (Current->Breaks ? Current->Breaks->size() : 0);
}

bool Machine::variesByTarget(SourceRange Code) const {
  return AST.getLangOpts().CUDAIsDevice && File.Arch.of(Code) != Varies::Never;
}

bool Machine::variesByTarget(const FunctionDecl *Definition) const {
  return trace() ? File.Arch.ofWritten(Definition) != Varies::Never
                 : variesByTarget(Definition->getSourceRange());
}

bool Machine::variesByTarget(const ValueDecl *Constant) const {
  // A kernel's function is not run if it names such a one.
  return AST.getLangOpts().CUDAIsDevice && !trace() &&
         File.Arch.ofValue(Constant) != Varies::Never;
}

void Machine::takeBack(Sightings Kept) {
  Out.Visits.resize(Kept.Visits);
  if (Out.Traced)
    Out.Traced->Accesses.resize(Kept.Accesses);
}

/// Whether the arm that has left a branch ended the program, given the counts
/// before it. Main may do so by a return, if it has not found its device.
bool Machine::isLikelyFatal(const Term *Condition, size_t Jumps,
                            size_t Returns) const {
  if (jumps() == Jumps)
    return true;
  const FunctionDecl *Function = Current->Trace->Function;
  return Function && Function->isMain() &&
         jumps() - Jumps == Current->Returns.size() - Returns &&
         llvm::any_of(unknownsOf(Condition), [&](const UnknownTerm *U) {
           const auto *Call = dyn_cast_or_null<CallExpr>(U->source());
           const FunctionDecl *Callee =
               Call ? Call->getDirectCallee() : nullptr;
           return U->is(Origin::Computed) && Callee && !isInLibrary(Callee);
         });
}

void Machine::branch(const Term *Condition, llvm::function_ref<void()> IfTrue,
                     llvm::function_ref<void()> IfFalse, const Term **InFirst) {
  const Path *Entry = S.Reached;
  size_t Jumps = jumps(), Returns = Current->Returns.size();
  State Otherwise = Store.assume(S, Condition, false);
  assume(Condition, true);
  IfTrue();
  State First = std::exchange(S, Otherwise);
  IfFalse();
  bool OneAborts =
      bool(First) != bool(S) && isLikelyFatal(Condition, Jumps, Returns);
  S = Store.merge(First, S, InFirst);
  if (OneAborts && S && S.Reached->Incidental && !Out.Changes.empty())
    Out.FatalChecks.push_back(Condition);
  // A check of what a library computed is taken to pass, if failing is fatal.
  if (OneAborts && S && S.Reached->Before == Entry && !S.Reached->Incidental &&
      Presumptions::isComputed(S.Reached->Condition))
    S.Reached =
        Out.Paths.weaken(S.Reached, Terms.takenToPass(S.Reached->Condition));
}

const Term *Machine::choose(const Term *Condition,
                            llvm::function_ref<const Term *()> IfTrue,
                            llvm::function_ref<const Term *()> IfFalse) {
  const Term *First = nullptr, *Second = nullptr, *InFirst = nullptr;
  branch(
      Condition, [&] { First = IfTrue(); }, [&] { Second = IfFalse(); },
      &InFirst);
  return Terms.select(InFirst, First, Second);
}

void Machine::rejoin(const States &Others) {
  // Latest first, so that the arms of each branch meet each other.
  for (const State &Other : llvm::reverse(Others))
    S = Store.merge(Other, S);
}

void Machine::rejoin(const States &Others, const Path *Entry,
                     size_t DeparturesAtEntry) {
  rejoin(Others);
  if (S && departures() == DeparturesAtEntry)
    S.Reached = Entry;
}

void Machine::noteCall(size_t Number, bool IsIndirect) {
  // Only a run of its owner knows which of a lambda's captures are aliases.
  if (!Current->Trace->Caller || IsIndirect ||
      llvm::is_contained(ownersOfLambda(Current->Trace->Function),
                         Out.Frames.front().Function))
    Out.DirectCalls.push_back(Number);
}

void Machine::visit(Visit V) {
  V.InLoop = Loops.isInLoop();
  V.Reached = S.Reached;
  V.Stack = Current->Trace;
  // A program may declare a launch function with other types.
  auto IsAxis = [](const Term *T) { return T->type() == AxisType; };
  if (!llvm::all_of(V.Grid, IsAxis) || !llvm::all_of(V.Block, IsAxis))
    giveUp();
  if (S)
    Out.Visits.push_back(V);
}

const Term *Machine::makeCall(const CallExpr *Call, const Term *This,
                              ArrayRef<const Term *> Values) {
  return call(*this, Call, Call->getDirectCallee(), This,
              argumentsOf(Call).take_back(Values.size()), Values);
}

const Term *Machine::evaluate(const Expr *E) {
  return launchcheck::evaluate(*this, E);
}

const Term *Machine::allocate(const CXXNewExpr *E, const FunctionDecl *Within,
                              ArrayRef<const Term *> Values) {
  for (auto [Parameter, Value] :
       llvm::zip(llvm::reverse(Within->parameters()), llvm::reverse(Values)))
    Current->Variables[Parameter] = Value;
  return allocateObject(*this, E);
}

Arguments Machine::evaluateArguments(const CallExpr *Call) {
  return launchcheck::evaluateArguments(*this, argumentsOf(Call));
}
