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

#include "State.h"
#include "clang/AST/Expr.h"

using namespace launchcheck;

/// The address that a pointer is presumed to be.
static const Term *presumedAddress(const Term *Address) {
  Address = Address->Canonical;
  while (const Term *Presumed = Address->presumption())
    Address = Presumed->Canonical;
  return Address;
}

/// What \p Pointer was before a cast made it unknown, or null.
static const Term *beforeCast(const Term *Pointer) {
  return Pointer->Kind == Term::Unknown && Pointer->Ops[0] &&
                 Pointer->Ops[0]->HasAddress &&
                 llvm::isa_and_nonnull<clang::CastExpr>(Pointer->Source)
             ? Pointer->Ops[0]
             : nullptr;
}

/// Whether an unknown pointer may be one to an object that was being followed.
static bool isStray(const Term *Pointer) {
  return Pointer->isLost() || beforeCast(Pointer) ||
         (Pointer->Kind == Term::Select && Pointer->HasAddress);
}

const Term *Memory::presumed(const State &S, const Term *Address, TermType Type,
                             const clang::Expr *Source) {
  Address = presumedAddress(Address);
  if (Address->Kind == Term::Member)
    return Terms.project(presumed(S, Address->Ops[0], AggregateType),
                         Address->Ops[1], Type, Source);
  const Term *const *Value = S.Presumed.lookup(Address);
  if (!Value)
    Value = S.Values.lookup(Address);
  if (Value && *Value)
    return Terms.readAs(*Value, Type, Source);
  if (Address->Kind == Term::Object || isStray(Address))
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
  if (Address->Kind == Term::Object && !hasEscaped(S, Address))
    return;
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
  if (S && (IsGlobal || S.Presumed.contains(Root) ||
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
