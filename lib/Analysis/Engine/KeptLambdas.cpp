//===- KeptLambdas.cpp - Lambdas that unseen code may run -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/KeptLambdas.h"
#include "Engine/Calls.h"
#include "Engine/Machine.h"
#include "Source/Libraries.h"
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
  size_t Before = All.size();
  for (const FunctionDecl *Operator : operatorsOf(Class))
    if (llvm::none_of(
            llvm::drop_begin(M.Out.Frames, Given.Frames),
            [&](const CallFrame &Each) { return Each.Function == Operator; }))
      add({Operator, Address, Given.Call, M.Current->Trace, Given.Before,
           M.Store.targets().size()});
  if (Given.This && All.size() > Before)
    addHolder(Given.This, Address);
}

void KeptLambdas::addHolder(const Term *Address, const Term *Closure) {
  Address = Address->canonical();
  for (Holder &Each : Holders)
    if (Each.Address == Address)
      Each.Address = nullptr;
  if (Holders.size() == budget::KeptLambdas) {
    for (Holder &Each : Holders)
      Each.IsPassedOn |= Each.Closure == Closure;
    return;
  }
  // Any code may call a global, or a member of the caller's object.
  Holders.push_back({Address, Closure});
  Holders.back().IsPassedOn = !isa<ObjectTerm>(M.Presume.rootOf(Address));
}

void KeptLambdas::addCall(Kept Lambda, Arguments Given) {
  Lambda.FollowsHandover = forkOf(Lambda.Before.Reached, M.S.Reached,
                                  [](const Path *) {}) == Lambda.Before.Reached;
  Lambda.Before.Reached = M.S.Reached;
  Lambda.EndOfStores = M.Store.targets().size();
  Lambda.EndOfChanges = M.Out.Changes.size();
  Lambda.Given = std::move(Given);
  Lambda.MayRepeat =
      M.Loops.isInLoop() || llvm::any_of(All, [&](const Kept &Each) {
        return Each.Given && Each.Closure == Lambda.Closure;
      });
  add(std::move(Lambda));
}

bool KeptLambdas::noteCall(const FunctionDecl *Operator, const Frame &New) {
  if (!New.This || New.This->hasAddress())
    return false;
  auto Last = llvm::find_if(llvm::reverse(All), [&](const Kept &Each) {
    return Each.Operator == Operator;
  });
  if (Last == All.rend())
    return false;
  Arguments Given;
  for (const ParmVarDecl *Parameter : Operator->parameters())
    Given.push_back(
        M.load(New.Variables.lookup(Parameter),
               M.typeOf(Parameter->getType().getNonReferenceType())));
  addCall(*Last, std::move(Given));
  return true;
}

/// The library has lost track of the lambda, which gets the call's arguments.
void KeptLambdas::callHolder(const Term *Closure, const UnseenCall &Call) {
  ArrayRef<const Expr *> Sources =
      argumentsOf(Call.Call).take_back(Call.Values.size());
  for (size_t I = 0, End = All.size(); I != End; ++I) {
    if (All[I].Closure != Closure || All[I].Given)
      continue;
    Arguments Given(All[I].Operator->getNumParams());
    for (auto [Held, Parameter, Source, Value] :
         llvm::zip(Given, All[I].Operator->parameters(), Sources, Call.Values))
      if (QualType Type = Parameter->getType().getNonReferenceType();
          ASTContext::hasSameUnqualifiedType(Type, Source->getType()))
        Held = Source->isGLValue() || isPassedByAddress(Source)
                   ? M.load(Value, M.typeOf(Type))
                   : Value;
      else if (Source->isPRValue() && Value->type().isInteger() &&
               M.typeOf(Type).isInteger() && !Type->isBooleanType())
        Held = M.Terms.convert(Value, M.typeOf(Type));
    addCall(All[I], std::move(Given));
  }
}

void KeptLambdas::updateHolders(const UnseenCall &Call,
                                std::optional<size_t> SizeBefore) {
  if (!M.S)
    return;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  const Term *This = Call.This ? Call.This->canonical() : nullptr;
  if (Method && This && Method->getOverloadedOperator() == OO_Call)
    for (Holder &Each : Holders)
      if (Each.Address == This) {
        ++Each.Calls;
        if (SizeBefore && All.size() > *SizeBefore)
          return;
        if (Each.Calls > budget::CallsPerHolder)
          Each.IsPassedOn = true;
        else
          callHolder(Each.Closure, Call);
        return;
      }
  // A library's own calls are a part of the one that the program made.
  if (!M.File.Calls.Users.holds(Call.Call->getExprLoc()))
    return;
  bool InLibrary = Call.Callee && isInLibrary(Call.Callee);
  bool Copies = InLibrary && Method && This &&
                (isa<CXXConstructorDecl>(Method) ||
                 Method->getOverloadedOperator() == OO_Equal);
  if (SizeBefore && !(InLibrary && This))
    return;
  for (size_t I = 0, End = Holders.size(); I != End; ++I) {
    Holder &Each = Holders[I];
    auto Reaches = [&](const Term *Value) {
      return Value && Value->hasAddress() &&
             M.Presume.rootOf(Value) == M.Presume.rootOf(Each.Address);
    };
    if (!Each.Address ||
        (llvm::none_of(Call.Values, Reaches) && (InLibrary || !Reaches(This))))
      continue;
    if (Copies) {
      Each.IsCopied = true;
      addHolder(This, Each.Closure);
    } else {
      Each.IsPassedOn = true;
    }
  }
}

/// A holder that the run neither calls nor copies was made for other code.
bool KeptLambdas::areAllCallsSeen(const Term *Closure) const {
  return llvm::any_of(All,
                      [&](const Kept &Each) {
                        return Each.Given && Each.Closure == Closure;
                      }) &&
         llvm::none_of(Holders, [&](const Holder &Each) {
           return Each.Closure == Closure &&
                  (Each.IsPassedOn || (!Each.Calls && !Each.IsCopied));
         });
}

bool KeptLambdas::isWanted(const Kept &Lambda) const {
  return M.File.Calls.info(Lambda.Operator).Relevant ||
         M.File.Wanted.contains(Lambda.Operator);
}

/// \p Outer is the current frame.
void KeptLambdas::enter(const Kept &Lambda, Frame &Outer) {
  Outer.Trace = Lambda.Caller;
  M.Spent.Exhausted = false;
  M.S = Lambda.Before;
  if (!canFollow(M, factsOf(M, Lambda.Operator)))
    M.giveUp();
}

/// \p Lambda is one of \p Round.
void KeptLambdas::run(Kept &Lambda, ArrayRef<Kept> Round, Start From) {
  Frame Outer;
  llvm::SaveAndRestore InCaller(M.Current, &Outer);
  enter(Lambda, Outer);
  if (isWanted(Lambda)) {
    for (size_t I = Lambda.FirstStore;
         I < std::min(Lambda.EndOfStores, From.Stores); ++I)
      M.Store.loseContent(M.S, M.Store.targets()[I]);
    // A handover may be run at any time, and a call comes after those before
    // it.
    for (const Kept &Other : Round)
      if (Other.Operator != Lambda.Operator &&
          Other.Closure != Lambda.Closure &&
          (!Lambda.Given || &Other < &Lambda))
        for (const Term *Target : Other.Stores)
          M.Store.loseContent(M.S, Target);
  }

  auto Argument = [&](Environment &,
                      const ParmVarDecl *Parameter) -> const Term * {
    if (!Parameter || !Lambda.Given)
      return Parameter ? nullptr : Lambda.Closure;
    const Term *Value = (*Lambda.Given)[Parameter->getFunctionScopeIndex()];
    return Value && Parameter->getType()->isReferenceType() ? M.newObject(Value)
                                                            : Value;
  };
  size_t Stores = M.Store.targets().size(), Visits = M.Out.Visits.size();
  if (M.S)
    runOnInputs(M, Lambda.Operator, Lambda.Call, Argument);
  // A second call finds what the first has left in the captures.
  if (M.S && Lambda.MayRepeat &&
      llvm::any_of(M.Store.targets().drop_front(Stores),
                   [&](const Term *Target) {
                     return Lambda.Before.Certain.contains(Target);
                   }))
    runOnInputs(M, Lambda.Operator, Lambda.Call, Argument);
  M.Out.KeptLambdas.try_emplace(Lambda.Operator, true).first->second &=
      !M.Spent.Exhausted;

  llvm::SmallSetVector<const Term *, 8> Written;
  for (const Term *Target : M.Store.targets().drop_front(Stores))
    if (isa<ObjectTerm>(Target) ? Lambda.Before.Certain.contains(Target)
                                : isa<UnknownTerm>(Target) && !Target->isLost())
      Written.insert(Target);
  Lambda.Stores.assign(Written.begin(), Written.end());
  for (Visit &V : llvm::drop_begin(M.Out.Visits, Visits)) {
    V.IsInKeptLambda = true;
    V.FirstLaterChange = Lambda.EndOfChanges;
    V.EndOfLaterChanges = From.Changes;
  }
}

void KeptLambdas::runRound(MutableArrayRef<Kept> Round) {
  Start From{M.Store.targets().size(), M.Out.Changes.size()};
  auto RunAll = [&](bool Wanted) {
    for (Kept &Each : Round)
      if (isWanted(Each) == Wanted)
        run(Each, Round, From);
  };
  // The others may change what the wanted ones capture.
  RunAll(/*Wanted=*/false);
  size_t Visits = M.Out.Visits.size(), Calls = M.Out.DirectCalls.size(),
         Changes = M.Out.Changes.size(), Lambdas = All.size();
  uint64_t Steps = M.Spent.Steps;
  RunAll(/*Wanted=*/true);
  // So may a wanted one, and a handover before it has been run too early.
  bool IsStale = llvm::any_of(Round, [&](const Kept &Writer) {
    return isWanted(Writer) && !Writer.Stores.empty() &&
           std::any_of(
               &std::as_const(Round.front()), &Writer, [&](const Kept &Each) {
                 return !Each.Given && Each.Operator != Writer.Operator &&
                        isWanted(Each);
               });
  });
  if (!IsStale)
    return;
  M.Out.Visits.resize(Visits);
  M.Out.DirectCalls.resize(Calls);
  M.Out.Changes.resize(Changes);
  All.truncate(Lambdas);
  M.Spent.Steps = Steps;
  RunAll(/*Wanted=*/true);
}

void KeptLambdas::run() {
  M.Out.CertainCalls = M.Out.DirectCalls.size();
  if (llvm::none_of(All, [&](const Kept &Each) { return isWanted(Each); }))
    return;
  M.Spent = {0, budget::StepsForKeptLambdas};
  // These tell which functions need runs of their own, for proofs.
  llvm::SaveAndRestore Followed(M.Out.FollowedCalls);
  llvm::SaveAndRestore Skipped(M.Out.Skipped);
  // One may hand others over, which join the list.
  for (size_t Done = 0; Done < All.size();) {
    SmallVector<Kept, 0> Round(
        llvm::drop_begin(All, std::exchange(Done, All.size())));
    // Calls that were seen say more than the handover does.
    llvm::erase_if(Round, [&](const Kept &Each) {
      return !Each.Given && areAllCallsSeen(Each.Closure);
    });
    runRound(Round);
  }
}

/// Whether \p Handover gives an object to be called later, or never.
static bool makesCallable(const Expr *Handover, ASTContext &AST) {
  const CXXRecordDecl *Class = Handover->getType()->getAsCXXRecordDecl();
  return Class && !Class->isLambda() &&
         !Class->lookup(AST.DeclarationNames.getCXXOperatorName(OO_Call))
              .empty();
}

void KeptLambdas::runWithoutCaptures() {
  M.Out.FirstRepeatedCall = M.Out.DirectCalls.size();
  if (M.Out.FirstRepeatedCall == M.Out.CertainCalls)
    return;
  M.Spent = {0, budget::StepsForKeptLambdas};
  llvm::SaveAndRestore Followed(M.Out.FollowedCalls);
  llvm::SaveAndRestore Skipped(M.Out.Skipped);
  llvm::SaveAndRestore Finished(M.Out.KeptLambdas);
  size_t Visits = M.Out.Visits.size();
  for (const Kept &Each : SmallVector<Kept, 0>(All)) {
    bool IsRun =
        Each.Given ? Each.FollowsHandover : !makesCallable(Each.Call, M.AST);
    if (!IsRun || !M.File.Wanted.contains(Each.Operator))
      continue;
    Frame Outer;
    llvm::SaveAndRestore InCaller(M.Current, &Outer);
    enter(Each, Outer);
    if (!M.S)
      continue;
    M.forgetOutside();
    M.invalidateAll();
    runOnInputs(M, Each.Operator, Each.Call,
                [&](Environment &, const ParmVarDecl *Parameter) {
                  return M.Terms.lost(Parameter ? M.typeOf(Parameter->getType())
                                                : AddressType);
                });
  }
  M.Out.Visits.resize(Visits);
}
