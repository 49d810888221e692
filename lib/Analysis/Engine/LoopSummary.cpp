//===- LoopSummary.cpp - Loops that are too long to unroll ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Engine/Expressions.h"
#include "Engine/Machine.h"
#include "Engine/Outside.h"

using namespace clang;
using namespace launchcheck;
using llvm::ConstantRange;

static constexpr unsigned RangeFuel = 256;

namespace {
/// Runs the body again and again, until it has found all the effects.
class Summarizer {
public:
  Summarizer(Machine &M, const Loop &L) : M(M), L(L) {}
  void run();

private:
  State skip();
  void noteRecurrences(Trace::Loop &Traced);
  void applyEffects();
  bool coverRound(const State &Head, size_t LogStart);
  bool isFoundOutside(const Term *Value) const;
  bool widen(const Term *Address, const Term *AtHead, const Term *AtEnd);
  const Term *survival(const State &Head, const Term *Test, size_t Exits);
  void tryLaterIterations(const State &Entry, State Head, State End,
                          const Term *Test, size_t FirstVisit);

  Machine &M;
  const Loop &L;
  /// Younger objects are the loop's own.
  uint64_t Age = 0;
  const Path *HeadPath = nullptr;

  struct Change {
    TermType Type;
    std::optional<ConstantRange> Range;
    Origin From = Origin::Imprecise;
    /// Its values before the loop, and at the head of the last round.
    const Term *Initial = nullptr, *AtHead = nullptr;
  };
  llvm::MapVector<const Term *, Change> Changed;
  llvm::SetVector<const Term *> Escaped;
  /// The outside addresses that it writes.
  llvm::SetVector<const Term *> Invalidated;
  bool ChangesOutside = false;
};
} // namespace

void Summarizer::applyEffects() {
  for (const Term *Address : Escaped)
    M.escape(Address);
  for (auto &[Address, Change] : Changed) {
    Change.Initial = M.load(Address, Change.Type);
    const Term *Value = Change.AtHead =
        M.lose(Change.Initial, Change.Type, Change.From);
    M.store(Address, Value);
    if (Change.Range)
      M.bound(Value, *Change.Range);
  }
  if (ChangesOutside)
    M.forgetOutside();
  for (const Term *Address : Invalidated)
    M.Presume.invalidate(M.S, Address);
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

/// As the result of a search through the devices is.
bool Summarizer::isFoundOutside(const Term *Value) const {
  return Value->type() != AddressType && !Value->hasAddress() &&
         asksOutside(L.Body, M.File) &&
         llvm::any_of(unknownsOf(Value), [&](const UnknownTerm *U) {
           return U->is(Origin::Opaque) || U->is(Origin::Device) ||
                  U->is(Origin::Computed);
         });
}

/// Makes the effects cover the change of one value. Returns true if they grew.
bool Summarizer::widen(const Term *Address, const Term *AtHead,
                       const Term *AtEnd) {
  if (AtHead->canonical() == AtEnd->canonical())
    return false;
  bool Grew = false;
  if (AtEnd->type() == AggregateType && !Changed.contains(Address)) {
    llvm::MapVector<const Term *, TermType> Fields;
    llvm::SmallPtrSet<const Term *, 4> Bases;
    collectFields(AtHead, Fields, Bases);
    collectFields(AtEnd, Fields, Bases);
    if (Bases.size() == 1) {
      for (const auto &[Key, Type] : Fields)
        Grew |= widen(M.Terms.member(Address, Key),
                      M.Terms.project(AtHead, Key, Type),
                      M.Terms.project(AtEnd, Key, Type));
      return Grew;
    }
  }
  forEachAddress(AtEnd, [&](const Term *T) {
    if (isa<FunctionTerm>(T) || outlivesRound(T, Age))
      Grew |= Escaped.insert(T);
  });
  auto [It, IsNew] = Changed.insert({Address, {AtEnd->type(), std::nullopt}});
  if (It->second.From != Origin::Computed && isFoundOutside(AtEnd)) {
    It->second.From = Origin::Computed;
    Grew = true;
  }
  std::optional<ConstantRange> &Range = It->second.Range;
  // A call through another signature can leave a value of another type there.
  if (AtHead->type() != It->second.Type || AtEnd->type() != It->second.Type)
    Grew |= std::exchange(Range, std::nullopt).has_value();
  else if (IsNew && !M.trace() && AtEnd->type().isInteger() &&
           AtEnd->type() != BoolType && !AtEnd->hasAddress() &&
           !AtHead->hasAddress())
    Range = HeadPath->ranges(RangeFuel).of(AtHead);
  if (!Range)
    return Grew || IsNew;
  ConstantRange Wanted = M.S.Reached->ranges(RangeFuel).of(AtEnd);
  if (Range->contains(Wanted) && !Range->isEmptySet())
    return Grew || IsNew;
  Range = Range->isEmptySet()
              ? ConstantRange::getFull(AtEnd->type().Bits)
              : widenRange(*Range, Wanted, AtEnd->type().isSigned());
  return true;
}

/// Makes the effects cover all that a round has changed. Returns true if they
/// grew.
bool Summarizer::coverRound(const State &Head, size_t LogStart) {
  bool Grew = M.S.Certain.outside() != Head.Certain.outside() &&
              !std::exchange(ChangesOutside, true);
  llvm::SetVector<const Term *> Written;
  for (size_t I = LogStart; I != M.Store.log().size(); ++I) {
    const Term *Address = M.Store.log()[I].Address;
    if (Head.Certain.valueOf(Address))
      Written.insert(Address);
    if ((!isa<ObjectTerm>(Address) || Head.Certain.contains(Address)) &&
        M.Presume.hasChanged(Head, M.S, Address))
      Grew |= Invalidated.insert(Address) && outlivesRound(Address, Age);
  }
  for (const Term *Object : Written)
    Grew |= M.S.Certain.hasEscaped(Object)
                ? Escaped.insert(Object)
                : widen(Object, Head.Certain.valueOf(Object),
                        M.S.Certain.valueOf(Object));
  return Grew;
}

/// Splits off the runs in which the body never starts. Their values are exact,
/// so a finding after the loop can rest on them.
State Summarizer::skip() {
  if (!L.testsFirst() || !L.Condition || L.Declaration)
    return {};
  State Entry = M.S;
  const Term *Test = condition(M, L.Condition);
  State Skipped = M.Store.assume(M.S, Test, false);
  M.S = Skipped ? M.Store.assume(Entry, Test, true) : Entry;
  return Skipped;
}

/// What a finding needs of a loop whose body may throw or abort: that an
/// iteration gets through. Null if every iteration does.
const Term *Summarizer::survival(const State &Head, const Term *Test,
                                 size_t Exits) {
  if (!M.S)
    return M.Terms.lost(BoolType);
  const Term *All = M.Terms.boolean(true);
  unsigned Conditions = 0;
  for (const Path *P = M.S.Reached->significant();
       P && P->Length > Head.Reached->Length; P = P->SignificantBefore) {
    if (P->Condition->canonical() == Test->canonical())
      continue;
    ++Conditions;
    All = M.Terms.both(P->Ordinarily, All);
  }
  return Conditions >= Exits ? All : nullptr;
}

/// The state is that at the end of the last round.
void Summarizer::noteRecurrences(Trace::Loop &Traced) {
  Traced.Continues = M.S.Reached;
  for (const auto &[Address, Change] : Changed)
    M.trace()->Recurrences[Change.AtHead] = {
        Change.Initial, M.load(Address, Change.Type), &Traced};
}

void Summarizer::run() {
  State Skipped = skip(), Entry = M.S;
  if (!M.S) {
    M.S = Skipped;
    return;
  }
  Machine::Sightings Seen = M.sightings();
  size_t Visits = Seen.Visits, Calls = M.Out.DirectCalls.size(),
         Lambdas = M.Lambdas.size();
  const Trace::Loop *Unused = nullptr;
  Trace *T = M.trace();
  Trace::Loop *Traced =
      T ? &T->Loops.emplace_back(Trace::Loop{T->Innermost}) : nullptr;
  llvm::SaveAndRestore<const Trace::Loop *> InLoop(T ? T->Innermost : Unused,
                                                   Traced);
  Frame::JumpCount Jumps = M.Current->farJumps();
  Age = M.Terms.nextAge();
  for (unsigned Round = 0; Round < budget::WideningRounds && !M.Spent.Exhausted;
       ++Round) {
    applyEffects();
    State Head = M.S;
    HeadPath = Head.Reached;
    size_t LogStart = M.Store.log().size();
    States Exits;
    const Term *Test = iterate(M, L, Exits);

    bool Grew = M.S && coverRound(Head, LogStart);

    if (!Grew && !M.Spent.Exhausted) {
      if (Traced)
        noteRecurrences(*Traced);
      bool OnlyEnds = M.Current->farJumps() == Jumps;
      const Term *Survives = survival(Head, Test, Exits.size());
      if (OnlyEnds && M.S && Exits.size() == 1 && M.Out.Visits.size() > Visits)
        tryLaterIterations(Entry, Head, M.S, Test, Visits);
      M.dropPath();
      M.rejoin(Exits);
      if (OnlyEnds)
        M.markIncidental(Entry.Reached);
      const Term *IsSkipped = nullptr, *True = M.Terms.boolean(true);
      M.S = M.Store.merge(Skipped, M.S, &IsSkipped);
      // An iteration that gets through tells a proof nothing.
      if (Survives || !OnlyEnds)
        M.assume(M.Terms.twoFaced(
                     True, M.Terms.select(IsSkipped, True,
                                          OnlyEnds ? Survives
                                                   : M.Terms.lost(BoolType))),
                 true);
      return;
    }
    // That round may have started from a state that no run is in.
    M.takeBack(Seen);
    M.Out.DirectCalls.resize(Calls);
    M.Lambdas.truncate(Lambdas);
    M.Current->dropFarJumps(Jumps);
    M.S = Entry;
  }
  M.giveUp();
}

/// A loop that counts up to a bound, and can end in no other way, is sure to
/// reach each value below it. The last is where a growing size would be too
/// large, and any may be the one that a condition on the counter waits for.
void Summarizer::tryLaterIterations(const State &Entry, State Head, State End,
                                    const Term *Test, size_t FirstVisit) {
  auto IsUnconditional = [&](const Path *P) {
    return P->significant() && P->significant()->Condition->canonical() == Test;
  };
  Test = Test->canonical();
  const auto *Below = dyn_cast<BinaryTerm>(Test);
  if (!L.testsFirst() || !IsUnconditional(End.Reached) || !Below ||
      (Below->opcode() != BO_LT && Below->opcode() != BO_LE) ||
      !Below->left()->type().isInteger())
    return;
  bool HasConditionalLaunch =
      llvm::any_of(llvm::drop_begin(M.Out.Visits, FirstVisit),
                   [&](const Visit &V) { return !IsUnconditional(V.Reached); });
  const Term *Counter = Below->left();
  for (const auto &[Address, Change] : Changed) {
    if (M.Store.load(Head, Address, Change.Type)->canonical() != Counter)
      continue;
    State Before = Entry;
    const Term *First = M.Store.load(Before, Address, Change.Type)->canonical();
    const auto *Next = dyn_cast<BinaryTerm>(
        M.Store.load(End, Address, Change.Type)->canonical());
    if (!First->constant() || !Next || Next->opcode() != BO_Add ||
        Next->left() != Counter ||
        int64_t(Next->right()->constant().value_or(0)) <= 0)
      return;
    auto IterateAt = [&, At = Address](const Term *Count) {
      Frame::JumpCount Jumps = M.Current->farJumps();
      M.S = Head;
      M.store(At, M.Terms
                      .binary(BO_Add, First,
                              M.Terms.binary(BO_Mul, Count, Next->right()))
                      ->canonical());
      States Ignored;
      iterate(M, L, Ignored);
      M.Current->dropFarJumps(Jumps);
    };
    uint64_t Start = *First->constant(), Step = *Next->right()->constant();
    if (std::optional<uint64_t> Bound = Below->right()->constant())
      IterateAt(M.Terms.constant(
          (*Bound - (Below->opcode() == BO_LT) - Start) / Step, Change.Type));
    // These limits keep the counter from wrapping.
    constexpr TermType Few{TermType::Unsigned, 16};
    if (HasConditionalLaunch && Change.Type.Bits >= 32 && Step <= 1 << 12 &&
        Start <= 1 << 20)
      IterateAt(
          M.Terms.convert(M.Terms.unknown(Few, Origin::Input), Change.Type));
    return;
  }
}

void launchcheck::summarize(Machine &M, const Loop &L) {
  Summarizer(M, L).run();
}
