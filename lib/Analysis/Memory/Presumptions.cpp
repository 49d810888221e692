//===- Presumptions.cpp - What outside memory is taken to hold ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A proof knows nothing of memory that unseen code may reach. A finding may not
// take it to hold just anything either: after "ready = false; log();" the test
// of "ready" is no free choice. So a finding is made for the run in which
// unseen code writes only what it is handed, and these are that run's values.
//
//===----------------------------------------------------------------------===//

#include "Values/Witness.h"

using namespace launchcheck;

/// The sum of a pointer and a count that \p Pointer stands for, or null.
static const Term *asOffset(const Term *Pointer) {
  const Term *Sum = Pointer->Kind == Term::Unknown ? Pointer->Ops[0] : nullptr;
  return Sum && !Pointer->Source && !Pointer->isLost() &&
                 Sum->Kind == Term::Binary
             ? Sum
             : nullptr;
}

static const Term *baseOf(const Term *Pointer) {
  while (const Term *Sum = asOffset(Pointer))
    Pointer = Sum->Ops[0];
  return Pointer;
}

static bool isComputed(const Term *T) {
  return T->isLost() && T->origin() == Origin::Computed;
}

/// Whether a presumed address may be that of an object that was being followed.
static bool isStray(const Term *Pointer) {
  return (Pointer->isLost() && !isComputed(Pointer)) || beforeCast(Pointer) ||
         (Pointer->Kind == Term::Select && Pointer->HasAddress);
}

/// Whether unseen code or a caller chose the value, some of its fields aside.
static bool isFree(const Term *Value, bool OnEveryPath = false) {
  while (Value->Kind == Term::Update || Value->presumption())
    Value = Value->Ops[Value->Kind == Term::Update ? 0 : 1];
  if (Value->Kind == Term::Select && Value->Depth < 8)
    return isFree(Value->Ops[1], OnEveryPath) +
               isFree(Value->Ops[2], OnEveryPath) >
           OnEveryPath;
  return Value->Kind == Term::Unknown && !Value->isLost();
}

const Term *Memory::presumedAddress(const Term *Address, unsigned Depth) {
  constexpr unsigned Deepest = 16;
  Address = Address->Canonical;
  while (const Term *Presumed = Address->presumption())
    Address = Presumed->Canonical;
  // A container's address stands for that of its field.
  if (Address->Kind == Term::Unknown && !Address->Source && Address->Ops[0] &&
      Address->Ops[0]->Kind == Term::Member && !Address->isLost())
    return Terms.opaqueFunctionOf(presumedAddress(Address->Ops[0], Depth + 1));
  const Term *Sum = asOffset(Address);
  const Term *Inner = Sum                             ? Sum->Ops[0]
                      : Address->Kind == Term::Member ? Address->Ops[0]
                                                      : beforeCast(Address);
  if (!Inner || (Inner->HasAddress && !Sum))
    return Address;
  Inner = Depth < Deepest ? presumedAddress(Inner, Depth + 1) : LostPointer;
  if (Address->Kind == Term::Member)
    return Terms.member(Inner, Address->Ops[1]);
  if (Inner->HasAddress)
    return LostPointer;
  return Sum && !Inner->isLost() ? Terms.opaqueFunctionOf(Terms.binary(
                                       Sum->opcode(), Inner, Sum->Ops[1]))
                                 : Inner;
}

bool Memory::isFreePointer(const Term *Pointer) {
  return isFree(presumedAddress(Pointer));
}

bool Memory::holdsInput(const State &S, const Term *Address) {
  Address = presumedAddress(Address);
  if (Address->Kind == Term::Member)
    return isFree(presumed(S, Address, AggregateType)) ||
           holdsInput(S, Address->Ops[0]);
  if (Address->Kind == Term::Object || Address->isLost() || isStray(Address) ||
      Address->constant()) {
    const Term *const *Value = S.Presumed.lookup(Address);
    return Value && Address->Kind == Term::Object && isFree(*Value);
  }
  const Term *const *Value = S.Presumed.lookup(baseOf(Address));
  const Term *Content = Value ? *Value : FirstSeen.lookup(Address);
  return !Content || isFree(Content);
}

const Term *Memory::distance(const Term *To, const Term *From,
                             const Term *Unknown) {
  To = presumedAddress(To);
  From = presumedAddress(From);
  for (const Term *End : {To, From})
    if (!isFree(End) || isStray(End))
      return Terms.presuming(
          Unknown,
          Terms.unknown(Unknown->Type, isComputed(End) ? Origin::Computed
                                                       : Origin::Imprecise));
  return Terms.presuming(Unknown,
                         Terms.project(Terms.key(nullptr),
                                       Terms.binary(clang::BO_Sub, To, From),
                                       Unknown->Type, Unknown->Source));
}

const Term *Memory::presumeIfComputed(const Term *Condition, bool Truth) {
  // A status is zero for findings, and may be either for a proof.
  return llvm::any_of(presumedUnknownsOf(Condition), isComputed)
             ? Terms.select(Terms.unknown(BoolType, Origin::Status), Condition,
                            Terms.boolean(Truth))
             : Condition;
}

void Memory::passComputedChecks(State &S, const Path *Since) {
  if (!S || S.Reached->Before != Since || S.Reached->Incidental)
    return;
  Path Passed = *S.Reached;
  Passed.Condition = presumeIfComputed(Passed.Condition, true);
  if (Passed.Condition != S.Reached->Condition)
    S.Reached = &Paths.emplace_back(Passed);
}

const Term *Memory::presumed(const State &S, const Term *Address, TermType Type,
                             const clang::Expr *Source) {
  Address = presumedAddress(Address);
  if (Address->Kind == Term::Member)
    return Terms.project(presumed(S, Address->Ops[0], AggregateType),
                         Address->Ops[1], Type, Source);
  if (isComputed(Address))
    return Terms.readAs(Computed, Type);
  const Term *const *Value = S.Presumed.lookup(Address);
  if (!Value)
    Value = S.Values.lookup(Address);
  if (Value && *Value)
    return Terms.readAs(*Value, Type, Source);
  // The start of an array stands for the elements that have no entry.
  const Term *const *Start = S.Presumed.lookup(baseOf(Address));
  if (Address->Kind == Term::Object || isStray(Address) ||
      (Start && !isFree(*Start, /*OnEveryPath=*/true)))
    return Terms.readAs(Lost, Type);
  const Term *&First = FirstSeen[Address];
  if (!First)
    First = Terms.project(S.Outside, Address, Type, Source);
  return Terms.readAs(First, Type, Source);
}

/// Keeps a record's presumptions from nesting deeper with each store.
static const Term *flatten(TermBuilder &Terms, const Term *Value) {
  if (const Term *Presumed = Value->presumption())
    return Presumed;
  return Value->Kind == Term::Update
             ? Terms.update(flatten(Terms, Value->Ops[0]), Value->Ops[1],
                            flatten(Terms, Value->Ops[2]))
             : Value;
}

void Memory::presume(State &S, const Term *Address, const Term *Value) {
  Address = presumedAddress(Address);
  if (Address->Kind == Term::Member)
    return presume(S, Address->Ops[0],
                   Terms.update(presumed(S, Address->Ops[0], AggregateType),
                                Address->Ops[1], Value));
  if (isStray(Address))
    return doubtAll(S);
  if (isComputed(Address) ||
      (Address->Kind == Term::Object && !hasEscaped(S, Address)))
    return;
  if (const Term *Base = baseOf(Address); Base != Address && !isFree(Value))
    doubt(S, Base);
  S.Presumed = Maps.add(S.Presumed, Address, flatten(Terms, Value));
  record(S, Address, nullptr);
}

void Memory::doubt(State &S, const Term *Address) {
  if (S)
    presume(S, Address, Lost);
}

void Memory::doubtAll(State &S) {
  const State Before = S;
  for (const auto &[Address, Value] : Before.Presumed) {
    ++Sweeps;
    // Nothing is lost where nothing was known.
    if (Value->Kind != Term::Unknown)
      doubt(S, Address);
  }
}

void Memory::doubtPointees(State &S, const Term *Address) {
  if (!S || !Address->HasAddress)
    return;
  llvm::SmallVector<const Term *> Work{presumed(S, Address, AggregateType)};
  while (!Work.empty())
    walkTerms(Work.pop_back_val(), [&](const Term *T) {
      if (const Term *const *Content =
              T->Kind == Term::Object ? S.Presumed.lookup(T) : nullptr) {
        Work.push_back(*Content);
        doubt(S, T);
      }
      return T->HasAddress;
    });
}

void Memory::handOver(State &S, const Term *Address, Origin From) {
  Address = presumedAddress(Address);
  if (const Term *Original = beforeCast(Address))
    Address = Original->Canonical;
  const Term *Root = Address;
  while (Root->Kind == Term::Member)
    Root = presumedAddress(Root->Ops[0]);
  bool IsGlobal = Root->Kind == Term::Unknown && Root->Decl &&
                  Root->origin() == Origin::Opaque;
  // The checks that were made of a caller's memory are taken to hold still.
  if (S && (IsGlobal || From == Origin::Computed || S.Presumed.contains(Root) ||
            (Root->HasAddress && isStray(Root))))
    presume(S, Address, Terms.unknown(AggregateType, From));
}

void Memory::mergePresumed(const State &A, const State &B, const Term *Choice,
                           const Term *Address, State &Result) {
  const Term *const *InA = A.Presumed.lookup(Address);
  const Term *const *InB = B.Presumed.lookup(Address);
  if (!InA && !InB)
    return;
  // What was handed over has no type yet, and the other side may have one.
  TermType Type = AggregateType;
  for (const Term *const *Value :
       {InA, InB, A.Values.lookup(Address), B.Values.lookup(Address)})
    if (Value && *Value && (*Value)->Type != AggregateType)
      Type = (*Value)->Type;
  if (const Term *First = FirstSeen.lookup(Address))
    Type = First->Type;
  presume(Result, Address,
          Terms.select(Choice, presumed(A, Address, Type),
                       presumed(B, Address, Type)));
}
