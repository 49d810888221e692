//===- Loops.cpp - Interprets loops ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A short loop is unrolled, which is exact. Any other runs once more, from a
// state in which all that it changes is unknown within an invariant range.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;
using llvm::ConstantRange;

static constexpr unsigned RangeFuel = 256;

struct Interpreter::LoopEffects {
  struct Change {
    TermType Type;
    std::optional<ConstantRange> Range;
  };
  /// Younger objects are the loop's own.
  uint64_t Age;
  const Path *Head = nullptr;
  llvm::MapVector<const Term *, Change> Changed;
  llvm::SetVector<const Term *> Escaped;
  /// The outside addresses that it writes.
  llvm::SetVector<const Term *> Doubted;
  bool ChangesOutside = false;
};

/// Leaves the state at the end of one iteration. Returns the loop's condition.
const Term *Interpreter::iterate(const Loop &L, States &Exits, bool IsFirst) {
  const Term *Condition = Terms.boolean(true);
  auto Test = [&] {
    execute(L.Declaration);
    if (L.Condition)
      Condition = condition(L.Condition);
    if (IsFirst)
      Condition = Store.presumeIfComputed(Condition, true);
    if (State Exit = Store.assume(S, Condition, false))
      Exits.push_back(Exit);
    S = Store.assume(S, Condition, true);
  };
  if (!isa<DoStmt>(L.Whole))
    Test();
  States Continues;
  {
    llvm::SaveAndRestore Breaking(Current->Breaks, &Exits),
        Continuing(Current->Continues, &Continues);
    execute(L.Element);
    execute(L.Body);
  }
  rejoin(Continues, nullptr, /*DeparturesAtEntry=*/SIZE_MAX);
  execute(L.Increment);
  if (isa<DoStmt>(L.Whole))
    Test();
  return Condition;
}

bool Interpreter::unroll(const Loop &L) {
  const Path *Entry = S.Reached;
  size_t Departures = departures(), Visits = Out.Visits.size();
  uint64_t Start = Steps;
  States Exits;
  for (unsigned Count = 0; S; ++Count) {
    // Only a loop that launches is worth many steps.
    uint64_t Allowed = Out.Visits.size() > Visits ? budget::StepsPerRun / 4
                                                  : budget::StepsPerHelper / 3;
    if (Count > budget::Iterations ||
        Exits.size() > budget::UncertainIterations ||
        Steps - Start > (Exits.size() > 1 ? Allowed / 4 : Allowed))
      return false;
    iterate(L, Exits, !Count && !isa<DoStmt>(L.Whole));
  }
  rejoin(Exits, Entry, Departures);
  return true;
}

void Interpreter::executeLoop(const Loop &L) {
  if (!S)
    return;
  bool RunsOnce = false;
  if (const auto *Literal =
          L.Condition ? dyn_cast<IntegerLiteral>(L.Condition->IgnoreImpCasts())
                      : nullptr)
    RunsOnce = Literal->getValue().isZero();
  llvm::SaveAndRestore InLoop(LoopDepth, LoopDepth + !RunsOnce);
  State Entry = S;
  size_t Returns = Current->Returns.size(), Gotos = Current->Gotos.size();
  size_t Visits = Out.Visits.size();
  if (!LongLoops.contains(L.Whole)) {
    if (unroll(L))
      return;
    LongLoops[L.Whole] = Out.Visits.size() > Visits;
  } else if (States Ignored; LongLoops[L.Whole] && LoopDepth == 1) {
    iterate(L, Ignored, !isa<DoStmt>(L.Whole));
  }
  // The launches seen so far stay, since those iterations do happen.
  Current->Returns.truncate(Returns);
  Current->Gotos.truncate(Gotos);
  S = Entry;
  summarize(L);
}

void Interpreter::applyEffects(const LoopEffects &Effects) {
  for (const Term *Address : Effects.Escaped)
    Store.escape(S, Address);
  for (const auto &[Address, Change] : Effects.Changed) {
    const Term *Value = lose(Store.load(S, Address, Change.Type), Change.Type);
    Store.store(S, Address, Value);
    if (Change.Range)
      bound(Value, *Change.Range);
  }
  if (Effects.ChangesOutside)
    Store.forgetOutside(S);
  for (const Term *Address : Effects.Doubted)
    Store.doubt(S, Address);
}

/// Collects the fields that a record's updates set, and what they start from.
static void collectFields(const Term *Record,
                          llvm::MapVector<const Term *, TermType> &Fields,
                          llvm::SmallPtrSetImpl<const Term *> &Bases) {
  llvm::SmallVector<const Term *> Work{Record};
  llvm::SmallPtrSet<const Term *, 16> Seen;
  while (!Work.empty()) {
    const Term *T = Work.pop_back_val();
    if (!Seen.insert(T).second)
      continue;
    if (T->Kind == Term::Select) {
      Work.append({T->Ops[1], T->Ops[2]});
    } else if (T->Kind == Term::Update && T->Ops[1]->Kind == Term::Key &&
               !T->Ops[1]->Op) {
      Fields.insert({T->Ops[1], T->Ops[2]->Type});
      Work.push_back(T->Ops[0]);
    } else {
      Bases.insert(T);
    }
  }
}

/// Opens each end of \p Range that \p Wanted is beyond.
static ConstantRange widenRange(const ConstantRange &Range,
                                const ConstantRange &Wanted, bool Signed) {
  unsigned Bits = Range.getBitWidth();
  llvm::APInt Lowest = Signed ? llvm::APInt::getSignedMinValue(Bits)
                              : llvm::APInt::getZero(Bits);
  auto Low = [&](const ConstantRange &R) {
    return llvm::APSInt(Signed ? R.getSignedMin() : R.getUnsignedMin(),
                        !Signed);
  };
  auto High = [&](const ConstantRange &R) {
    return llvm::APSInt(Signed ? R.getSignedMax() : R.getUnsignedMax(),
                        !Signed);
  };
  return ConstantRange::getNonEmpty(
      Low(Wanted) < Low(Range) ? Lowest : Low(Range),
      High(Wanted) > High(Range) ? Lowest : llvm::APInt(High(Range)) + 1);
}

/// Makes the effects cover the change of one value. Returns true if they grew.
bool Interpreter::widen(LoopEffects &Effects, const Term *Address,
                        const Term *AtHead, const Term *AtEnd) {
  if (AtHead->Canonical == AtEnd->Canonical)
    return false;
  bool Grew = false;
  if (AtEnd->Type == AggregateType && !Effects.Changed.contains(Address)) {
    llvm::MapVector<const Term *, TermType> Fields;
    llvm::SmallPtrSet<const Term *, 4> Bases;
    collectFields(AtHead, Fields, Bases);
    collectFields(AtEnd, Fields, Bases);
    if (Bases.size() == 1) {
      for (const auto &[Key, Type] : Fields)
        Grew |= widen(Effects, Terms.member(Address, Key),
                      Terms.project(AtHead, Key, Type),
                      Terms.project(AtEnd, Key, Type));
      return Grew;
    }
  }
  walkTerms(AtEnd, [&](const Term *T) {
    if (T->Kind == Term::Function ||
        (T->Kind == Term::Object && T->Bits < Effects.Age))
      Grew |= Effects.Escaped.insert(T);
    return T->HasAddress;
  });
  auto [It, IsNew] =
      Effects.Changed.insert({Address, {AtEnd->Type, std::nullopt}});
  std::optional<ConstantRange> &Range = It->second.Range;
  if (IsNew && AtEnd->Type.isInteger() && AtEnd->Type != BoolType &&
      !AtEnd->HasAddress && !AtHead->HasAddress)
    Range = Ranges(Effects.Head->Facts, RangeFuel).of(AtHead);
  if (!Range)
    return Grew || IsNew;
  ConstantRange Wanted = Ranges(S.Reached->Facts, RangeFuel).of(AtEnd);
  if (Range->contains(Wanted) && !Range->isEmptySet())
    return Grew || IsNew;
  Range =
      Range->isEmptySet()
          ? ConstantRange::getFull(AtEnd->Type.Bits)
          : widenRange(*Range, Wanted, AtEnd->Type.Kind == TermType::Signed);
  return true;
}

/// Splits off the runs in which the body never starts. Their values are exact,
/// so a finding after the loop can rest on them.
State Interpreter::skip(const Loop &L) {
  if (isa<DoStmt>(L.Whole) || !L.Condition || L.Declaration)
    return {};
  State Entry = S;
  const Term *Test = condition(L.Condition);
  State Skipped = Store.assume(S, Test, false);
  S = Skipped ? Store.assume(Entry, Test, true) : Entry;
  return Skipped;
}

/// What a finding needs of a loop whose body may throw or abort: that an
/// iteration gets through. Null if every iteration does.
const Term *Interpreter::survival(const State &Head, const Term *Test,
                                  size_t Exits) {
  if (!S)
    return Terms.unknown(BoolType, Origin::Imprecise);
  const Term *All = Terms.boolean(true);
  unsigned Conditions = 0;
  for (const Path *P = S.Reached->significant();
       P && P->Length > Head.Reached->Length; P = P->SignificantBefore) {
    if (P->Condition->Canonical == Test->Canonical)
      continue;
    ++Conditions;
    All = Terms.select(P->Condition, All, Terms.boolean(false));
  }
  return Conditions >= Exits ? All : nullptr;
}

/// Whether every round of a loop has the same term for \p Address.
static bool outlivesRound(const Term *Address, uint64_t Age) {
  return Address->Kind == Term::Object
             ? Address->Bits < Age
             : Address->Kind == Term::Unknown && !Address->Source &&
                   (Address->Decl || !Address->Ops[0]) && !Address->isLost();
}

void Interpreter::summarize(const Loop &L) {
  State Skipped = skip(L), Entry = S;
  if (!S) {
    S = Skipped;
    return;
  }
  size_t Visits = Out.Visits.size(), Returns = Current->Returns.size(),
         Gotos = Current->Gotos.size();
  LoopEffects Effects{Terms.nextAge()};
  for (unsigned Round = 0; Round < budget::WideningRounds && !Exhausted;
       ++Round) {
    applyEffects(Effects);
    State Head = S;
    Effects.Head = Head.Reached;
    size_t LogStart = Store.Log.size();
    States Exits;
    const Term *Test = iterate(L, Exits);

    bool Grew = S && S.Outside != Head.Outside &&
                !std::exchange(Effects.ChangesOutside, true);
    llvm::SetVector<const Term *> Written;
    for (const Term *Address :
         llvm::make_first_range(llvm::drop_begin(Store.Log, LogStart))) {
      if (!S)
        break;
      if (Head.Values.contains(Address) && !Store.hasEscaped(Head, Address))
        Written.insert(Address);
      if (const Term *const *Now = S.Presumed.lookup(Address);
          Now &&
          (Address->Kind != Term::Object || Head.Values.contains(Address)) &&
          (*Now)->Canonical !=
              Store.presumed(Head, Address, (*Now)->Type)->Canonical)
        Grew |= Effects.Doubted.insert(Address) &&
                outlivesRound(Address, Effects.Age);
    }
    for (const Term *Object : Written)
      Grew |= Store.hasEscaped(S, Object)
                  ? Effects.Escaped.insert(Object)
                  : widen(Effects, Object, *Head.Values.lookup(Object),
                          *S.Values.lookup(Object));

    if (!Grew && !Exhausted) {
      bool OnlyEnds =
          Current->Returns.size() == Returns && Current->Gotos.size() == Gotos;
      const Term *Survives = survival(Head, Test, Exits.size());
      if (OnlyEnds && S && Exits.size() == 1 && Out.Visits.size() > Visits)
        tryLaterIterations(L, Effects, Entry, Head, S, Test, Visits);
      kill();
      rejoin(Exits, nullptr, /*DeparturesAtEntry=*/SIZE_MAX);
      if (OnlyEnds)
        Store.markIncidental(S, Entry.Reached);
      // A status holds for findings, and tells a proof nothing.
      if (Survives || !OnlyEnds)
        S = Store.assume(
            S,
            Terms.select(Terms.unknown(BoolType, Origin::Status),
                         Terms.boolean(true),
                         OnlyEnds ? Survives
                                  : Terms.unknown(BoolType, Origin::Imprecise)),
            true);
      S = Store.merge(Skipped, S);
      return;
    }
    // That round may have started from a state that no run is in.
    Out.Visits.resize(Visits);
    Current->Returns.truncate(Returns);
    Current->Gotos.truncate(Gotos);
    S = Entry;
  }
  giveUp();
}

/// A loop that counts up to a bound, and can end in no other way, is sure to
/// reach each value below it. The last is where a growing size would be too
/// large, and any may be the one that a condition on the counter waits for.
void Interpreter::tryLaterIterations(const Loop &L, const LoopEffects &Effects,
                                     const State &Entry, State Head, State End,
                                     const Term *Test, size_t FirstVisit) {
  auto IsUnconditional = [&](const Path *P) {
    return P->significant() && P->significant()->Condition->Canonical == Test;
  };
  Test = Test->Canonical;
  if (isa<DoStmt>(L.Whole) || !IsUnconditional(End.Reached) ||
      Test->Kind != Term::Binary ||
      (Test->opcode() != BO_LT && Test->opcode() != BO_LE) ||
      !Test->Ops[0]->Type.isInteger())
    return;
  bool HasConditionalLaunch =
      llvm::any_of(llvm::drop_begin(Out.Visits, FirstVisit),
                   [&](const Visit &V) { return !IsUnconditional(V.Reached); });
  const Term *Counter = Test->Ops[0];
  for (const auto &[Address, Change] : Effects.Changed) {
    if (Store.load(Head, Address, Change.Type)->Canonical != Counter)
      continue;
    State Before = Entry;
    const Term *First = Store.load(Before, Address, Change.Type)->Canonical;
    const Term *Next = Store.load(End, Address, Change.Type)->Canonical;
    if (!First->constant() || Next->Kind != Term::Binary ||
        Next->opcode() != BO_Add || Next->Ops[0] != Counter ||
        int64_t(Next->Ops[1]->constant().value_or(0)) <= 0)
      return;
    auto IterateAt = [&, At = Address](const Term *Count) {
      size_t Returns = Current->Returns.size(), Gotos = Current->Gotos.size();
      S = Head;
      Store.store(
          S, At,
          Terms
              .binary(BO_Add, First, Terms.binary(BO_Mul, Count, Next->Ops[1]))
              ->Canonical);
      States Ignored;
      iterate(L, Ignored);
      Current->Returns.truncate(Returns);
      Current->Gotos.truncate(Gotos);
    };
    uint64_t Step = Next->Ops[1]->Bits;
    if (std::optional<uint64_t> Bound = Test->Ops[1]->constant())
      IterateAt(Terms.constant(
          (*Bound - (Test->opcode() == BO_LT) - First->Bits) / Step,
          Change.Type));
    // These limits keep the counter from wrapping.
    constexpr TermType Few{TermType::Unsigned, 16};
    if (HasConditionalLaunch && Change.Type.Bits >= 32 && Step <= 1 << 12 &&
        First->Bits <= 1 << 20)
      IterateAt(Terms.cast(Terms.unknown(Few, Origin::Input), Change.Type));
    return;
  }
}
