//===- State.cpp - What holds at one point of a run -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/State.h"
#include "llvm/ADT/SetVector.h"

using namespace launchcheck;

static constexpr unsigned FuelPerCondition = 128;

State Memory::start() {
  State S;
  S.Outside = Terms.unknown(AggregateType, Origin::Input);
  S.Reached = &Paths.emplace_back();
  return S;
}

void Memory::set(State &S, const Term *Object, const Term *Value) {
  S.Values = Maps.add(S.Values, Object, Value);
  record(S, Object, Value);
}

void Memory::record(State &S, const Term *Address, const Term *Value) {
  S.Writes = &Trails.emplace_back(
      Trail{S.Writes, S.Writes ? S.Writes->Length + 1 : 1, Address});
  Log.emplace_back(Address, Value);
}

bool Memory::hasEscaped(const State &S, const Term *Object) const {
  const Term *const *Value = S.Values.lookup(Object);
  return Value && !*Value;
}

/// Whether the model cannot say what \p Address leads to.
bool Memory::isUntracked(const State &S, const Term *Address) const {
  // Addresses with many possible targets would take exponential time.
  if (Address->Kind == Term::Select)
    return Address->Depth > 12;
  if (Address->Kind != Term::Member || Address->Ops[1]->Type != IndexType ||
      Address->Ops[0]->Kind != Term::Member)
    return false;
  // Programs walk a whole matrix from its first row, and a whole record from
  // its first array.
  const Term *Index = Address->Ops[1], *Outer = Address->Ops[0];
  auto Length = Lengths.find(Outer);
  while (Outer->Kind == Term::Member && Outer->Ops[1]->Type != IndexType)
    Outer = Outer->Ops[0];
  return Length != Lengths.end() &&
         (Index->constant() || Outer->Kind == Term::Member) &&
         Ranges(S.Reached->Facts, FuelPerCondition)
             .of(Index)
             .getUnsignedMax()
             .uge(Length->second);
}

const Term *Memory::load(State &S, const Term *Address, TermType Type,
                         const clang::Expr *Source) {
  Address = Address->Canonical;
  if (!S || isUntracked(S, Address)) {
    escape(S, Address);
    return Terms.unknown(Type, Origin::Imprecise);
  }
  if (Address->Kind == Term::Select && Address->HasAddress) {
    const Term *First = load(S, Address->Ops[1], Type, Source);
    return Terms.select(Address->Ops[0], First,
                        load(S, Address->Ops[2], Type, Source));
  }
  if (Address->Kind == Term::Member)
    return Terms.project(load(S, Address->Ops[0], AggregateType),
                         Address->Ops[1], Type, Source);
  if (Address->Kind != Term::Object || hasEscaped(S, Address)) {
    const Term *Value = Terms.project(S.Outside, Address, Type, Source);
    bool WasJustStored =
        S.Outside->Kind == Term::Update && S.Outside->Ops[1] == Address;
    return WasJustStored
               ? Value
               : Terms.presuming(Value, presumed(S, Address, Type, Source));
  }
  const Term *const *Value = S.Values.lookup(Address);
  return Value && (*Value)->Type == Type
             ? *Value
             : Terms.unknown(Type, Origin::Imprecise);
}

void Memory::store(State &S, const Term *Address, const Term *Value) {
  Address = Address->Canonical;
  if (!S)
    return;
  if (isUntracked(S, Address)) {
    escape(S, Address);
    escape(S, Value);
    forgetOutside(S);
    doubtAll(S);
  } else if (Address->Kind == Term::Select && Address->HasAddress) {
    const Term *Condition = Address->Ops[0];
    store(
        S, Address->Ops[1],
        Terms.select(Condition, Value, load(S, Address->Ops[1], Value->Type)));
    store(
        S, Address->Ops[2],
        Terms.select(Condition, load(S, Address->Ops[2], Value->Type), Value));
  } else if (Address->Kind == Term::Member) {
    const Term *Key = Address->Ops[1];
    // Another member of a union could read the address unseen.
    if (Key->Kind == Term::Key && Key->Op)
      escape(S, Value);
    store(S, Address->Ops[0],
          Terms.update(load(S, Address->Ops[0], AggregateType), Key, Value));
  } else if (Address->Kind == Term::Object && !hasEscaped(S, Address)) {
    set(S, Address, Value);
    if (Exposed.contains(Address))
      escape(S, Value);
  } else {
    // Any other outside address may be an alias of this one.
    escape(S, Value);
    forgetOutside(S);
    S.Outside = Terms.update(S.Outside, Address, Value);
    presume(S, Address, Value);
  }
}

void Memory::exposeContents(State &S, const Term *Address) {
  Address = Address->Canonical;
  if (Address->Kind != Term::Object)
    return escape(S, Address);
  Exposed.insert(Address);
  escape(S, load(S, Address, AggregateType));
}

void Memory::escape(State &S, const Term *Value) {
  llvm::SmallVector<const Term *> Work{Value};
  while (S && !Work.empty()) {
    const Term *Next = Work.pop_back_val();
    if (!Next->HasAddress)
      continue;
    walkTerms(Next, [&](const Term *T) {
      if (T->Kind == Term::Function)
        EscapedFunctions.insert(T->Decl);
      if (T->Kind == Term::Object && !hasEscaped(S, T)) {
        if (const Term *const *Content = S.Values.lookup(T)) {
          Work.push_back(*Content);
          S.Presumed = Maps.add(S.Presumed, T, *Content);
        }
        set(S, T, nullptr);
      }
      return T->HasAddress;
    });
  }
}

static bool concernsOnlyStatus(const Term *Condition) {
  bool Only = Condition->Canonical->Depth < 8;
  walkTerms(Condition->Canonical, [&](const Term *T) {
    Only &= T->Kind != Term::Unknown || T->origin() == Origin::Status;
    return Only && T->Kind != Term::Unknown;
  });
  return Only;
}

const Path *Memory::extend(const Path *P, const Term *Condition,
                           bool Incidental,
                           llvm::ArrayRef<Ranges::Fact> Facts) {
  Path &New = Paths.emplace_back(Path{P, P->significant(), P->Length + 1,
                                      Condition, Incidental, P->Facts});
  for (const auto &[Subject, Range] : Facts)
    New.Facts =
        FactMaps.add(New.Facts, Subject, &RangeStorage.emplace_back(Range));
  return &New;
}

State Memory::assume(State S, const Term *Condition, bool Truth) {
  if (!S || Condition->constant())
    return Condition->constant() == Truth ? S : State();
  Ranges R(S.Reached->Facts, FuelPerCondition);
  if (!R.assume(Condition, Truth))
    return {};
  S.Reached = extend(S.Reached, Truth ? Condition : Terms.negation(Condition),
                     concernsOnlyStatus(Condition), R.assumed());
  return S;
}

void Memory::bound(State &S, const Term *Value,
                   const llvm::ConstantRange &Range) {
  if (!S || Range.isFullSet())
    return;
  // As a condition, the bound survives a merge with a path that lacks it.
  const Term *Offset = Terms.binary(
      clang::BO_Sub, Value,
      Terms.constant(Range.getLower().getZExtValue(), Value->Type));
  TermType Unsigned{TermType::Unsigned, Value->Type.Bits};
  const Term *Within = Terms.binary(
      clang::BO_LT, Terms.cast(Offset, Unsigned),
      Terms.constant((Range.getUpper() - Range.getLower()).getZExtValue(),
                     Unsigned));
  S.Reached = extend(S.Reached, Within, /*Incidental=*/true,
                     Ranges::Fact(Value, Range));
}

const Term *Memory::conditionSince(const Path *P, const Path *Since,
                                   bool &AllIncidental) {
  const Term *All = Terms.boolean(true);
  for (; P != Since; P = P->Before) {
    All = Terms.select(P->Condition, All, Terms.boolean(false));
    AllIncidental &= P->Incidental;
  }
  return All;
}

void Memory::markIncidental(State &S, const Path *Since) {
  if (!S || S.Reached == Since)
    return;
  bool Ignored = true;
  S.Reached =
      &Paths.emplace_back(Path{Since, Since->significant(), Since->Length + 1,
                               conditionSince(S.Reached, Since, Ignored),
                               /*Incidental=*/true, S.Reached->Facts});
}

/// The last node that two lists share. \p Visit sees those after it.
template <typename Node, typename Visitor>
static const Node *forkOf(const Node *A, const Node *B, Visitor Visit) {
  while (A != B) {
    const Node *&Longer = !B || (A && A->Length >= B->Length) ? A : B;
    Visit(Longer);
    Longer = Longer->Before;
  }
  return A;
}

/// The condition of the first step after \p Fork.
static const Term *firstCondition(const Path *P, const Path *Fork) {
  while (P != Fork && P->Before != Fork)
    P = P->Before;
  return P == Fork ? nullptr : P->Condition;
}

/// Whether the steps after the first all hold in any ordinary run.
static bool restIsIncidental(const Path *P, const Path *Fork) {
  return !P->significant() || P->significant()->Length <= Fork->Length + 1;
}

State Memory::merge(const State &A, const State &B, const Term **InFirst) {
  if (!A || !B) {
    if (InFirst)
      *InFirst = Terms.boolean(bool(A));
    return A ? A : B;
  }
  const Path *Fork = forkOf(A.Reached, B.Reached, [](const Path *) {});
  bool Incidental = true;
  const Term *OfA = conditionSince(A.Reached, Fork, Incidental),
             *OfB = conditionSince(B.Reached, Fork, Incidental);
  const Term *FirstA = firstCondition(A.Reached, Fork),
             *FirstB = firstCondition(B.Reached, Fork);
  bool AreArms = FirstA && FirstB &&
                 Terms.negation(FirstA)->Canonical == FirstB->Canonical;
  const Term *Choice = AreArms ? FirstA : OfA;
  if (InFirst)
    *InFirst = Choice;

  State Result = A;
  Result.Reached = Fork;
  if (!AreArms || A.Reached->Before != Fork || B.Reached->Before != Fork) {
    Result = assume(Result, Terms.select(OfA, Terms.boolean(true), OfB), true);
    if (Incidental || (AreArms && restIsIncidental(A.Reached, Fork) &&
                       restIsIncidental(B.Reached, Fork)))
      markIncidental(Result, Fork);
    if (!Result)
      return Result;
  }
  if (A.Outside != B.Outside)
    forgetOutside(Result);

  llvm::SmallSetVector<const Term *, 16> Written;
  Result.Writes = forkOf(A.Writes, B.Writes,
                         [&](const Trail *T) { Written.insert(T->Object); });
  llvm::SmallVector<const Term *> Escaping;
  for (const Term *Object : Written) {
    const Term *const *InA = A.Values.lookup(Object);
    const Term *const *InB = B.Values.lookup(Object);
    if (Object->Kind != Term::Object) {
      mergePresumed(A, B, Choice, Object, Result);
    } else if (!InA || !InB) {
      // Made since the fork, so only the value being joined can point to it.
      if (InFirst)
        set(Result, Object, InA ? *InA : *InB);
    } else if (*InA && *InB) {
      set(Result, Object, Terms.select(Choice, *InA, *InB));
    } else {
      set(Result, Object, nullptr);
      mergePresumed(A, B, Choice, Object, Result);
      if (*InA || *InB)
        Escaping.push_back(*InA ? *InA : *InB);
    }
  }
  for (const Term *Value : Escaping)
    escape(Result, Value);
  return Result;
}
