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

Path *PathBuilder::extend(const Path *P, const Term *Condition, bool Incidental,
                          llvm::ArrayRef<Ranges::Fact> Facts) {
  Path &New = Paths.emplace_back(Path{P, P->significant(), P->Length + 1,
                                      Condition, Incidental, P->Facts});
  for (const auto &[Subject, Range] : Facts)
    New.Facts.set(Subject, &RangeStorage.emplace_back(Range), Arena);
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
  Path *New =
      extend(P, Within, /*Incidental=*/true, Ranges::Fact(Value, Range));
  New->Ordinarily = Terms.boolean(true);
  return New;
}

const Term *PathBuilder::conditionSince(const Path *P, const Path *Since,
                                        const Term *Path::*Form) {
  const Term *All = Terms.boolean(true);
  for (; P != Since; P = P->Before)
    All = Terms.both(P->*Form, All);
  return All;
}

const Path *PathBuilder::markIncidental(const Path *P, const Path *Since) {
  if (!P || P == Since)
    return P;
  return &Paths.emplace_back(Path{
      Since, Since->significant(), Since->Length + 1, conditionSince(P, Since),
      /*Incidental=*/true, P->Facts, Terms.boolean(true)});
}

const Path *PathBuilder::weaken(const Path *P, const Term *Condition) {
  if (P->Condition == Condition)
    return P;
  Path &New = Paths.emplace_back(*P);
  New.Condition = New.Ordinarily = Condition;
  return &New;
}

/// The condition of the first step after \p Fork.
static const Term *firstCondition(const Path *P, const Path *Fork) {
  while (P != Fork && P->Before != Fork)
    P = P->Before;
  return P == Fork ? nullptr : P->Condition;
}

/// Whether the steps after the first \p Skipped hold in any ordinary run.
static bool isIncidental(const Path *P, const Path *Fork, unsigned Skipped) {
  return !P->significant() ||
         P->significant()->Length <= Fork->Length + Skipped;
}

const Path *PathBuilder::join(const Path *A, const Path *B,
                              const Term *&InFirst) {
  const Path *Fork = forkOf(A, B, [](const Path *) {});
  assert(Fork && "the paths have different starts");
  const Term *OfA = conditionSince(A, Fork), *OfB = conditionSince(B, Fork);
  const Term *FirstA = firstCondition(A, Fork),
             *FirstB = firstCondition(B, Fork);
  bool AreArms = FirstA && FirstB &&
                 Terms.negation(FirstA)->canonical() == FirstB->canonical();
  InFirst = AreArms ? FirstA : OfA;
  if (AreArms && A->Before == Fork && B->Before == Fork)
    return Fork;
  const Path *Either =
      assume(Fork, Terms.select(OfA, Terms.boolean(true), OfB), true);
  if (isIncidental(A, Fork, AreArms) && isIncidental(B, Fork, AreArms))
    return markIncidental(Either, Fork);
  if (!Either || Either == Fork)
    return Either;
  Path &New = Paths.emplace_back(*Either);
  New.Ordinarily = Terms.select(conditionSince(A, Fork, &Path::Ordinarily),
                                Terms.boolean(true),
                                conditionSince(B, Fork, &Path::Ordinarily));
  return &New;
}
