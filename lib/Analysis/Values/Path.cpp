//===- Path.cpp - The conditions that hold at a point ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Path.h"
#include "clang/Basic/LLVM.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned FuelPerCondition = 128;

void Path::print(raw_ostream &OS) const {
  if (!Condition)
    return;
  Before->print(OS);
  OS << (Incidental ? "ordinarily " : "if ") << *Condition << '\n';
}

void Path::dump() const { print(llvm::errs()); }

static bool concernsOnlyStatus(const Term *Condition) {
  return Condition->canonical()->depth() < 8 && unknownsOf(Condition).empty();
}

const Path *PathBuilder::extend(const Path *P, const Term *Condition,
                                bool Incidental,
                                llvm::ArrayRef<Ranges::Fact> Facts) {
  Path &New = Paths.emplace_back(Path{P, P->significant(), P->Length + 1,
                                      Condition, Incidental, P->Facts});
  for (const auto &[Subject, Range] : Facts)
    New.Facts =
        FactMaps.add(New.Facts, Subject, &RangeStorage.emplace_back(Range));
  return &New;
}

const Path *PathBuilder::assume(const Path *P, const Term *Condition,
                                bool Truth) {
  if (!P || Condition->constant())
    return Condition->constant() == Truth ? P : nullptr;
  Ranges R = P->ranges(FuelPerCondition);
  if (!R.assume(Condition, Truth))
    return nullptr;
  return extend(P, Truth ? Condition : Terms.negation(Condition),
                concernsOnlyStatus(Condition), R.assumed());
}

const Path *PathBuilder::bound(const Path *P, const Term *Value,
                               const llvm::ConstantRange &Range) {
  assert(isa<UnknownTerm>(Value) && Value->type().Bits == Range.getBitWidth());
  if (!P || Range.isFullSet())
    return P;
  // As a condition, the bound survives a join with a path that lacks it.
  const Term *Offset = Terms.binary(
      BO_Sub, Value,
      Terms.constant(Range.getLower().getZExtValue(), Value->type()));
  TermType Unsigned{TermType::Unsigned, Value->type().Bits};
  const Term *Within = Terms.binary(
      BO_LT, Terms.convert(Offset, Unsigned),
      Terms.constant((Range.getUpper() - Range.getLower()).getZExtValue(),
                     Unsigned));
  return extend(P, Within, /*Incidental=*/true, Ranges::Fact(Value, Range));
}

const Term *PathBuilder::conditionSince(const Path *P, const Path *Since,
                                        bool &AllIncidental) {
  const Term *All = Terms.boolean(true);
  for (; P != Since; P = P->Before) {
    All = Terms.both(P->Condition, All);
    AllIncidental &= P->Incidental;
  }
  return All;
}

const Path *PathBuilder::markIncidental(const Path *P, const Path *Since) {
  if (!P || P == Since)
    return P;
  bool Ignored = true;
  return &Paths.emplace_back(
      Path{Since, Since->significant(), Since->Length + 1,
           conditionSince(P, Since, Ignored), /*Incidental=*/true, P->Facts});
}

const Path *PathBuilder::weaken(const Path *P, const Term *Condition) {
  if (P->Condition == Condition)
    return P;
  Path &New = Paths.emplace_back(*P);
  New.Condition = Condition;
  return &New;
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

const Path *PathBuilder::join(const Path *A, const Path *B,
                              const Term *&InFirst) {
  const Path *Fork = forkOf(A, B, [](const Path *) {});
  assert(Fork && "the paths have different starts");
  bool Incidental = true;
  const Term *OfA = conditionSince(A, Fork, Incidental),
             *OfB = conditionSince(B, Fork, Incidental);
  const Term *FirstA = firstCondition(A, Fork),
             *FirstB = firstCondition(B, Fork);
  bool AreArms = FirstA && FirstB &&
                 Terms.negation(FirstA)->canonical() == FirstB->canonical();
  InFirst = AreArms ? FirstA : OfA;
  if (AreArms && A->Before == Fork && B->Before == Fork)
    return Fork;
  const Path *Either =
      assume(Fork, Terms.select(OfA, Terms.boolean(true), OfB), true);
  return Incidental || (AreArms && restIsIncidental(A, Fork) &&
                        restIsIncidental(B, Fork))
             ? markIncidental(Either, Fork)
             : Either;
}
