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
      Condition = Presume.presumeIfComputed(Condition, true);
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
    Presume.doubt(S, Address);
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
    const auto *Changed = dyn_cast<UpdateTerm>(T);
    if (const auto *Choice = dyn_cast<SelectTerm>(T)) {
      Work.append({Choice->arm(true), Choice->arm(false)});
    } else if (Changed && isa<KeyTerm>(Changed->key()) &&
               !isUnionKey(Changed->key())) {
      Fields.insert({Changed->key(), Changed->value()->type()});
      Work.push_back(Changed->base());
    } else {
      Bases.insert(T);
    }
  }
}

/// Whether every round of a loop has the same term for \p Address.
static bool outlivesRound(const Term *Address, uint64_t Age) {
  if (const auto *Object = dyn_cast<ObjectTerm>(Address))
    return Object->age() < Age;
  const auto *U = dyn_cast<UnknownTerm>(Address);
  return U && !U->source() && (U->variable() || !U->arguments()) &&
         !U->isLost();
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
  if (AtHead->canonical() == AtEnd->canonical())
    return false;
  bool Grew = false;
  if (AtEnd->type() == AggregateType && !Effects.Changed.contains(Address)) {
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
  forEachAddress(AtEnd, [&](const Term *T) {
    if (isa<FunctionTerm>(T) || outlivesRound(T, Effects.Age))
      Grew |= Effects.Escaped.insert(T);
  });
  auto [It, IsNew] =
      Effects.Changed.insert({Address, {AtEnd->type(), std::nullopt}});
  std::optional<ConstantRange> &Range = It->second.Range;
  if (IsNew && AtEnd->type().isInteger() && AtEnd->type() != BoolType &&
      !AtEnd->hasAddress() && !AtHead->hasAddress())
    Range = Effects.Head->ranges(RangeFuel).of(AtHead);
  if (!Range)
    return Grew || IsNew;
  ConstantRange Wanted = S.Reached->ranges(RangeFuel).of(AtEnd);
  if (Range->contains(Wanted) && !Range->isEmptySet())
    return Grew || IsNew;
  Range = Range->isEmptySet()
              ? ConstantRange::getFull(AtEnd->type().Bits)
              : widenRange(*Range, Wanted, AtEnd->type().isSigned());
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
    return Terms.lost(BoolType);
  const Term *All = Terms.boolean(true);
  unsigned Conditions = 0;
  for (const Path *P = S.Reached->significant();
       P && P->Length > Head.Reached->Length; P = P->SignificantBefore) {
    if (P->Condition->canonical() == Test->canonical())
      continue;
    ++Conditions;
    All = Terms.both(P->Condition, All);
  }
  return Conditions >= Exits ? All : nullptr;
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
    size_t LogStart = Store.log().size();
    States Exits;
    const Term *Test = iterate(L, Exits);

    bool Grew = S && S.Certain.outside() != Head.Certain.outside() &&
                !std::exchange(Effects.ChangesOutside, true);
    llvm::SetVector<const Term *> Written;
    for (size_t I = LogStart; S && I != Store.log().size(); ++I) {
      const Term *Address = Store.log()[I].Address;
      if (Head.Certain.valueOf(Address))
        Written.insert(Address);
      if ((!isa<ObjectTerm>(Address) || Head.Certain.contains(Address)) &&
          Presume.hasChanged(Head, S, Address))
        Grew |= Effects.Doubted.insert(Address) &&
                outlivesRound(Address, Effects.Age);
    }
    for (const Term *Object : Written)
      Grew |= S.Certain.hasEscaped(Object)
                  ? Effects.Escaped.insert(Object)
                  : widen(Effects, Object, Head.Certain.valueOf(Object),
                          S.Certain.valueOf(Object));

    if (!Grew && !Exhausted) {
      bool OnlyEnds =
          Current->Returns.size() == Returns && Current->Gotos.size() == Gotos;
      const Term *Survives = survival(Head, Test, Exits.size());
      if (OnlyEnds && S && Exits.size() == 1 && Out.Visits.size() > Visits)
        tryLaterIterations(L, Effects, Entry, Head, S, Test, Visits);
      kill();
      rejoin(Exits, nullptr, /*DeparturesAtEntry=*/SIZE_MAX);
      if (OnlyEnds)
        S.Reached = Out.Paths.markIncidental(S.Reached, Entry.Reached);
      // An iteration that gets through tells a proof nothing.
      if (Survives || !OnlyEnds)
        S = Store.assume(
            S,
            Terms.twoFaced(Terms.boolean(true),
                           OnlyEnds ? Survives : Terms.lost(BoolType)),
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
    return P->significant() && P->significant()->Condition->canonical() == Test;
  };
  Test = Test->canonical();
  const auto *Below = dyn_cast<BinaryTerm>(Test);
  if (isa<DoStmt>(L.Whole) || !IsUnconditional(End.Reached) || !Below ||
      (Below->opcode() != BO_LT && Below->opcode() != BO_LE) ||
      !Below->left()->type().isInteger())
    return;
  bool HasConditionalLaunch =
      llvm::any_of(llvm::drop_begin(Out.Visits, FirstVisit),
                   [&](const Visit &V) { return !IsUnconditional(V.Reached); });
  const Term *Counter = Below->left();
  for (const auto &[Address, Change] : Effects.Changed) {
    if (Store.load(Head, Address, Change.Type)->canonical() != Counter)
      continue;
    State Before = Entry;
    const Term *First = Store.load(Before, Address, Change.Type)->canonical();
    const auto *Next = dyn_cast<BinaryTerm>(
        Store.load(End, Address, Change.Type)->canonical());
    if (!First->constant() || !Next || Next->opcode() != BO_Add ||
        Next->left() != Counter ||
        int64_t(Next->right()->constant().value_or(0)) <= 0)
      return;
    auto IterateAt = [&, At = Address](const Term *Count) {
      size_t Returns = Current->Returns.size(), Gotos = Current->Gotos.size();
      S = Head;
      Store.store(
          S, At,
          Terms
              .binary(BO_Add, First, Terms.binary(BO_Mul, Count, Next->right()))
              ->canonical());
      States Ignored;
      iterate(L, Ignored);
      Current->Returns.truncate(Returns);
      Current->Gotos.truncate(Gotos);
    };
    uint64_t Start = *First->constant(), Step = *Next->right()->constant();
    if (std::optional<uint64_t> Bound = Below->right()->constant())
      IterateAt(Terms.constant(
          (*Bound - (Below->opcode() == BO_LT) - Start) / Step, Change.Type));
    // These limits keep the counter from wrapping.
    constexpr TermType Few{TermType::Unsigned, 16};
    if (HasConditionalLaunch && Change.Type.Bits >= 32 && Step <= 1 << 12 &&
        Start <= 1 << 20)
      IterateAt(Terms.convert(Terms.unknown(Few, Origin::Input), Change.Type));
    return;
  }
}
