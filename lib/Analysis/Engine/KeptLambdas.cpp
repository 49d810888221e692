//===- KeptLambdas.cpp - Lambdas that unseen code may run -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/KeptLambdas.h"
#include "Engine/Calls.h"
#include "Engine/Machine.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace launchcheck;

static SmallVector<const FunctionDecl *, 2>
operatorsOf(const CXXRecordDecl *Closure) {
  if (const FunctionTemplateDecl *Generic =
          Closure->getDependentLambdaCallOperator())
    return SmallVector<const FunctionDecl *, 2>(Generic->specializations());
  return {Closure->getLambdaCallOperator()};
}

void KeptLambdas::add(Kept Lambda) {
  if (All.size() < budget::KeptLambdas)
    All.push_back(std::move(Lambda));
  else
    M.Out.KeptLambdas[Lambda.Operator] = false;
}

void KeptLambdas::keep(const Handover &Given, const Term *Address,
                       const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return;
  // A visitor may be made of several lambdas.
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
        Part && Part->isLambda())
      keep(Given, M.baseOf(Address, Base.getType().getTypePtr()), Part);
  if (!Class->isLambda() ||
      !M.File.Calls.Users.holds(Given.Call->getBeginLoc()))
    return;
  for (const FunctionDecl *Operator : operatorsOf(Class))
    if (llvm::none_of(
            llvm::drop_begin(M.Out.Frames, Given.Frames),
            [&](const CallFrame &Each) { return Each.Function == Operator; }))
      add({Operator, Address, Given.Call, M.Current->Trace, Given.Before,
           M.Store.targets().size()});
}

bool KeptLambdas::noteCall(const FunctionDecl *Operator, const Frame &New) {
  if (!New.This || New.This->hasAddress())
    return false;
  auto Last = llvm::find_if(llvm::reverse(All), [&](const Kept &Each) {
    return Each.Operator == Operator;
  });
  if (Last == All.rend())
    return false;
  Kept Seen = *Last;
  Seen.Before.Reached = M.S.Reached;
  Seen.EndOfStores = M.Store.targets().size();
  Seen.Given.emplace();
  for (const ParmVarDecl *Parameter : Operator->parameters())
    Seen.Given->push_back(
        M.load(New.Variables.lookup(Parameter),
               M.typeOf(Parameter->getType().getNonReferenceType())));
  add(std::move(Seen));
  return true;
}

void KeptLambdas::run(const Kept &Lambda, size_t EndOfStores) {
  Frame Outer;
  Outer.Trace = Lambda.Caller;
  llvm::SaveAndRestore InCaller(M.Current, &Outer);
  M.Spent.Exhausted = false;
  M.S = Lambda.Before;
  if (!canFollow(M, factsOf(M, Lambda.Operator)))
    M.giveUp();
  for (size_t I = Lambda.FirstStore;
       I < std::min(Lambda.EndOfStores, EndOfStores); ++I)
    M.Store.loseContent(M.S, M.Store.targets()[I]);

  auto Argument = [&](Environment &,
                      const ParmVarDecl *Parameter) -> const Term * {
    if (!Parameter || !Lambda.Given)
      return Parameter ? nullptr : Lambda.Closure;
    const Term *Value = (*Lambda.Given)[Parameter->getFunctionScopeIndex()];
    return Parameter->getType()->isReferenceType() ? M.newObject(Value) : Value;
  };
  size_t Start = M.Store.targets().size();
  if (M.S)
    runOnInputs(M, Lambda.Operator, Lambda.Call, Argument);
  // A second call finds what the first has left in the captures.
  if (M.S && llvm::any_of(M.Store.targets().drop_front(Start),
                          [&](const Term *Target) {
                            return Lambda.Before.Certain.contains(Target);
                          }))
    runOnInputs(M, Lambda.Operator, Lambda.Call, Argument);
  M.Out.KeptLambdas.try_emplace(Lambda.Operator, true).first->second &=
      !M.Spent.Exhausted;
}

void KeptLambdas::run() {
  auto IsWanted = [&](const Kept &Each) {
    return M.File.Calls.info(Each.Operator).Relevant ||
           M.File.Wanted.contains(Each.Operator);
  };
  M.Out.CertainCalls = M.Out.DirectCalls.size();
  if (llvm::none_of(All, IsWanted))
    return;
  M.Spent = {0, budget::StepsForKeptLambdas};
  // These tell which functions need runs of their own, for proofs.
  llvm::SaveAndRestore Followed(M.Out.FollowedCalls);
  llvm::SaveAndRestore Skipped(M.Out.Skipped);
  size_t Visits = M.Out.Visits.size();
  // One may hand others over, which join the list.
  for (size_t Done = 0; Done < All.size();) {
    SmallVector<Kept, 0> Round(
        llvm::drop_begin(All, std::exchange(Done, All.size())));
    // Calls that were seen say more than the handover does.
    llvm::erase_if(Round, [&](const Kept &Each) {
      return !Each.Given && llvm::any_of(All, [&](const Kept &Other) {
        return Other.Given && Other.Closure == Each.Closure;
      });
    });
    // The others may change what the wanted ones capture.
    for (const Kept &Each : Round)
      if (!IsWanted(Each))
        run(Each, /*EndOfStores=*/0);
    size_t EndOfStores = M.Store.targets().size();
    for (const Kept &Each : llvm::make_filter_range(Round, IsWanted))
      run(Each, EndOfStores);
  }
  for (Visit &V : llvm::drop_begin(M.Out.Visits, Visits))
    V.IsInKeptLambda = true;
}
