//===- Presumptions.cpp - What findings presume of memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/Presumptions.h"
#include "Values/ForFindings.h"
#include "clang/Basic/LLVM.h"

using namespace clang;
using namespace launchcheck;

/// What an unknown that the engine made up, and has not lost, stands for.
template <typename Kind> static const Kind *standsFor(const Term *T) {
  const auto *U = dyn_cast<UnknownTerm>(T);
  return U && !U->source() && !U->isLost()
             ? dyn_cast_or_null<Kind>(U->arguments())
             : nullptr;
}

/// \p Pointer, less the counts that were added to it.
static const Term *baseOf(const Term *Pointer) {
  while (const auto *Sum = standsFor<BinaryTerm>(Pointer))
    Pointer = Sum->left();
  return Pointer;
}

static bool isComputedValue(const Term *T) {
  return T->isLost() && T->is(Origin::Computed);
}

/// Whether a presumed address may be that of an object that was being followed.
static bool isStray(const Term *Pointer) {
  return (Pointer->isLost() && !isComputedValue(Pointer)) ||
         beforeCast(Pointer) ||
         (isa<SelectTerm>(Pointer) && Pointer->hasAddress());
}

/// Whether unseen code or a caller chose the value, some of its fields aside.
static bool isFree(const Term *Value, bool OnEveryPath = false) {
  if (const auto *Changed = dyn_cast<UpdateTerm>(Value))
    return isFree(Changed->base(), OnEveryPath);
  if (const Term *Taken = ForFindings::presumptionOf(Value))
    return isFree(Taken, OnEveryPath);
  if (const auto *Choice = dyn_cast<SelectTerm>(Value);
      Choice && Value->depth() < 8)
    return isFree(Choice->arm(true), OnEveryPath) +
               isFree(Choice->arm(false), OnEveryPath) >
           OnEveryPath;
  return isa<UnknownTerm>(Value) && !Value->isLost();
}

const Term *Presumptions::addressOf(const Term *Pointer, unsigned Depth) {
  constexpr unsigned Deepest = 16;
  Pointer = Pointer->canonical();
  while (const Term *Taken = ForFindings::presumptionOf(Pointer))
    Pointer = Taken->canonical();
  // A container's address stands for that of its field.
  if (const auto *Field = standsFor<MemberTerm>(Pointer))
    return Terms.opaqueFunctionOf(addressOf(Field, Depth + 1));
  const auto *Sum = standsFor<BinaryTerm>(Pointer);
  const auto *Part = dyn_cast<MemberTerm>(Pointer);
  const Term *Inner = Sum    ? Sum->left()
                      : Part ? Part->base()
                             : beforeCast(Pointer);
  if (!Inner || (Inner->hasAddress() && !Sum))
    return Pointer;
  Inner = Depth < Deepest ? addressOf(Inner, Depth + 1) : LostPointer;
  if (Part)
    return Terms.member(Inner, Part->key());
  if (Inner->hasAddress())
    return LostPointer;
  return Sum && !Inner->isLost() ? Terms.opaqueFunctionOf(Terms.binary(
                                       Sum->opcode(), Inner, Sum->right()))
                                 : Inner;
}

const Term *Presumptions::rootOf(const Term *Pointer) {
  const Term *Root = addressOf(Pointer);
  while (const auto *Part = dyn_cast<MemberTerm>(Root))
    Root = addressOf(Part->base());
  return Root;
}

bool Presumptions::isFreePointer(const Term *Pointer) {
  return isFree(addressOf(Pointer));
}

bool Presumptions::holdsInput(const State &S, const Term *Address) {
  Address = addressOf(Address);
  if (const auto *Part = dyn_cast<MemberTerm>(Address))
    return isFree(read(S, Address, AggregateType)) ||
           holdsInput(S, Part->base());
  if (isa<ObjectTerm>(Address)) {
    const Term *Content = S.Presumed.lookup(Address);
    return Content && isFree(Content);
  }
  if (Address->isLost() || isStray(Address) || Address->constant())
    return false;
  const Term *Content = S.Presumed.lookup(baseOf(Address));
  if (!Content)
    Content = FirstSeen.lookup(Address);
  return !Content || isFree(Content);
}

const Term *Presumptions::distance(const Term *To, const Term *From,
                                   const Term *Unknown) {
  To = addressOf(To);
  From = addressOf(From);
  for (const Term *End : {To, From})
    if (!isFree(End) || isStray(End))
      return Terms.presuming(
          Unknown,
          Presumed(Terms.unknown(Unknown->type(), isComputedValue(End)
                                                      ? Origin::Computed
                                                      : Origin::Imprecise)));
  return Terms.presuming(
      Unknown, Presumed(Terms.project(
                   Terms.key(nullptr), Terms.binary(BO_Sub, To, From),
                   Unknown->type(), cast<UnknownTerm>(Unknown)->source())));
}

bool Presumptions::isComputed(const Term *Condition) {
  return llvm::any_of(ForFindings::unknownsOf(Condition), isComputedValue);
}

const Term *Presumptions::presumeIfComputed(const Term *Condition, bool Truth) {
  return isComputed(Condition) ? Terms.twoFaced(Condition, Terms.boolean(Truth))
                               : Condition;
}

const Term *Presumptions::read(const State &S, const Term *Address,
                               TermType Type, const Expr *Source) {
  Address = addressOf(Address);
  if (const auto *Part = dyn_cast<MemberTerm>(Address))
    return Terms.project(read(S, Part->base(), AggregateType), Part->key(),
                         Type, Source);
  if (isComputedValue(Address))
    return Terms.readAs(Computed, Type);
  const Term *Value = S.Presumed.lookup(Address);
  if (!Value)
    Value = S.Certain.valueOf(Address);
  if (Value)
    return Terms.readAs(Value, Type, Source);
  // The start of an array stands for the elements that have no entry.
  const Term *Start = S.Presumed.lookup(baseOf(Address));
  if (isa<ObjectTerm>(Address) || isStray(Address) ||
      (Start && !isFree(Start, /*OnEveryPath=*/true)))
    return Terms.readAs(Lost, Type);
  const Term *&First = FirstSeen[Address];
  if (!First)
    First = Terms.project(S.Certain.outside(), Address, Type, Source);
  return Terms.readAs(First, Type, Source);
}

/// Keeps a record's presumptions from nesting deeper with each store.
static const Term *flatten(TermBuilder &Terms, const Term *Value) {
  if (const Term *Taken = ForFindings::presumptionOf(Value))
    return Taken;
  const auto *Changed = dyn_cast<UpdateTerm>(Value);
  return Changed ? Terms.update(flatten(Terms, Changed->base()), Changed->key(),
                                flatten(Terms, Changed->value()))
                 : Value;
}

void Presumptions::adopt(State &S, const Term *Object, const Term *Content) {
  S.Presumed.Values.set(Object, Content, Arena);
}

void Presumptions::store(State &S, const Term *Address, const Term *Value) {
  Address = addressOf(Address);
  if (const auto *Part = dyn_cast<MemberTerm>(Address))
    return store(
        S, Part->base(),
        Terms.update(read(S, Part->base(), AggregateType), Part->key(), Value));
  if (isStray(Address))
    return invalidateAll(S);
  if (isComputedValue(Address) ||
      (isa<ObjectTerm>(Address) && !S.Certain.hasEscaped(Address)))
    return;
  if (const Term *Base = baseOf(Address); Base != Address && !isFree(Value))
    invalidate(S, Base);
  adopt(S, Address, flatten(Terms, Value));
  Log.record(S, Address, nullptr);
}

bool Presumptions::hasChanged(const State &Earlier, const State &Later,
                              const Term *Address) {
  const Term *Now = Later.Presumed.lookup(Address);
  return Now &&
         Now->canonical() != read(Earlier, Address, Now->type())->canonical();
}

void Presumptions::invalidate(State &S, const Term *Address) {
  if (S)
    store(S, Address, Lost);
}

void Presumptions::invalidateAll(State &S) {
  auto Forget = [&](const Term *Address) {
    adopt(S, Address, Lost);
    Log.record(S, Address, nullptr);
  };
  S.Presumed.Values.forEach([&](const Term *Address, const Term *Value) {
    ++Sweeps;
    // Nothing is lost where nothing was known.
    if (isa<UnknownTerm>(Value))
      return;
    // A store would invalidate the base too, and a stray base start another
    // sweep.
    Forget(Address);
    if (baseOf(Address) != Address)
      Forget(baseOf(Address));
  });
}

void Presumptions::invalidatePointees(State &S, const Term *Address) {
  if (!S || !Address->hasAddress())
    return;
  SmallVector<const Term *> Work{read(S, Address, AggregateType)};
  while (!Work.empty())
    forEachAddress(Work.pop_back_val(), [&](const Term *T) {
      if (const Term *Content =
              isa<ObjectTerm>(T) ? S.Presumed.lookup(T) : nullptr) {
        Work.push_back(Content);
        invalidate(S, T);
        dropNotes(S, T);
      }
    });
}

bool Presumptions::isWithin(const Term *Part, const Term *Whole) {
  if (Part == Whole)
    return true;
  const MemberTerm *Field = isa<MemberTerm>(Part) ? cast<MemberTerm>(Part)
                                                  : standsFor<MemberTerm>(Part);
  return Field && isWithin(addressOf(Field->base()), Whole);
}

void Presumptions::annotate(State &S, const Term *Address, const Term *Note) {
  Address = addressOf(Address);
  if (!S || Address->isLost())
    return;
  const Term *&Place = Notes[Address];
  if (!Place)
    Place = Terms.unknown(AddressType, Origin::Opaque);
  store(S, Place, Note);
}

void Presumptions::dropNotes(State &S, const Term *Whole) {
  for (auto [Object, Place] : Notes)
    if (S.Presumed.lookup(Place) && isWithin(Object, Whole))
      invalidate(S, Place);
}

static const Term *partOf(TermBuilder &Terms, const Term *Note, const Term *Key,
                          const Term *Otherwise) {
  if (const auto *Choice = dyn_cast<SelectTerm>(Note);
      Choice && !hasManyArms(Choice))
    return Terms.select(Choice->condition(),
                        partOf(Terms, Choice->arm(true), Key, Otherwise),
                        partOf(Terms, Choice->arm(false), Key, Otherwise));
  const auto *Last = dyn_cast<UpdateTerm>(Note);
  if (!Last)
    return Otherwise;
  return Last->key() == Key && Last->value()->type() == Otherwise->type()
             ? Terms.presuming(Terms.unknown(Otherwise->type(), Origin::Opaque),
                               Presumed(Last->value()))
             : partOf(Terms, Last->base(), Key, Otherwise);
}

const Term *Presumptions::recall(const State &S, const Term *Address,
                                 const Term *Key, const Term *Otherwise) {
  const Term *Place =
      Notes.empty() ? nullptr : Notes.lookup(addressOf(Address));
  const Term *Note = Place ? S.Presumed.lookup(Place) : nullptr;
  return Note ? partOf(Terms, Note, Key, Otherwise) : Otherwise;
}

void Presumptions::lend(State &S, const Term *Object, const Expr *Call) {
  if (!S || !isa<ObjectTerm>(Object))
    return;
  auto &[LastCall, Place] = Lent[Object];
  LastCall = Call;
  if (!Place) {
    Place = Terms.unknown(AddressType, Origin::Opaque);
    FirstSeen[Place] = Terms.constant(0, AggregateType);
  }
  invalidate(S, Place);
}

const Term *Presumptions::placeOfLoan(const Term *Address) {
  Address = Address->canonical();
  const auto *Part = dyn_cast<MemberTerm>(Address);
  if (!Part)
    return Lent.lookup(Address).Place;
  const Term *Whole = placeOfLoan(Part->base());
  return Whole ? Terms.member(Whole, Part->key()) : nullptr;
}

void Presumptions::noteRead(const State &S, const Term *Address) {
  auto [LastCall, Place] = Lent.lookup(Address);
  if (!Place)
    return;
  const Term *Outside = S.Certain.outside();
  if (const auto *LastStore = dyn_cast<UpdateTerm>(Outside))
    Outside = LastStore->base();
  Loans[{Outside, Address}] = {LastCall, read(S, Place, AggregateType)};
}

void Presumptions::handOver(State &S, const Term *Address, Origin From,
                            const Expr *Call) {
  Address = addressOf(Address);
  if (const Term *Original = beforeCast(Address))
    Address = Original->canonical();
  dropNotes(S, Address);
  const Term *Root = rootOf(Address);
  bool IsGlobal =
      Root->is(Origin::Opaque) && cast<UnknownTerm>(Root)->variable();
  // The checks that were made of a caller's memory are taken to hold still.
  if (S && (IsGlobal || From == Origin::Computed || S.Presumed.lookup(Root) ||
            (Root->hasAddress() && isStray(Root))))
    store(S, Address, Terms.unknown(AggregateType, From, Call));
}

void Presumptions::merge(const State &A, const State &B, const Term *InA,
                         const Term *Address, State &Result) {
  const Term *OfA = A.Presumed.lookup(Address),
             *OfB = B.Presumed.lookup(Address);
  if (!OfA && !OfB)
    return;
  // What was handed over has no type yet, and the other side may have one.
  TermType Type = AggregateType;
  for (const Term *Value :
       {OfA, OfB, A.Certain.valueOf(Address), B.Certain.valueOf(Address)})
    if (Value && Value->type() != AggregateType)
      Type = Value->type();
  if (const Term *First = FirstSeen.lookup(Address))
    Type = First->type();
  store(Result, Address,
        Terms.select(InA, read(A, Address, Type), read(B, Address, Type)));
}
