//===- Memory.cpp - What is certain of memory -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/Memory.h"
#include "clang/Basic/LLVM.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned FuelPerIndex = 128;

State Memory::start() {
  State S;
  S.Certain.Outside = Terms.unknown(AggregateType, Origin::Input);
  S.Reached = Paths.start();
  return S;
}

State Memory::assume(State S, const Term *Condition, bool Truth) {
  S.Reached = Paths.assume(S.Reached, Condition, Truth);
  return S ? S : State();
}

void Memory::set(State &S, const Term *Object, const Term *Value) {
  assert(isa<ObjectTerm>(Object));
  S.Certain.Values.set(Object, Value, Arena);
  Log.record(S, Object, Value);
}

/// Whether the model cannot say what \p Address leads to.
bool Memory::isUntracked(const State &S, const Term *Address) const {
  if (isa<SelectTerm>(Address))
    return hasManyArms(Address);
  const MemberTerm *Element = asElement(Address);
  if (!Element || !isa<MemberTerm>(Element->base()))
    return false;
  // Programs walk a whole matrix from its first row, and a whole record from
  // its first array.
  const Term *Index = Element->key(), *Outer = Element->base();
  auto Length = Lengths.find(Outer);
  while (isa<MemberTerm>(Outer) && !asElement(Outer))
    Outer = cast<MemberTerm>(Outer)->base();
  return Length != Lengths.end() && (Index->constant() || asElement(Outer)) &&
         S.Reached->ranges(FuelPerIndex)
             .of(Index)
             .getUnsignedMax()
             .uge(Length->second);
}

/// \p Address as a choice between objects, or null.
static const SelectTerm *asChoice(const Term *Address) {
  return Address->hasAddress() ? dyn_cast<SelectTerm>(Address) : nullptr;
}

static bool isFollowed(const State &S, const Term *Address) {
  return isa<ObjectTerm>(Address) && !S.Certain.hasEscaped(Address);
}

const Term *Memory::load(State &S, const Term *Address, TermType Type,
                         const Expr *Source) {
  Address = Address->canonical();
  if (!S || isUntracked(S, Address)) {
    escape(S, Address);
    return Terms.lost(Type);
  }
  if (const SelectTerm *Choice = asChoice(Address)) {
    const Term *First = load(S, Choice->arm(true), Type, Source);
    return Terms.select(Choice->condition(), First,
                        load(S, Choice->arm(false), Type, Source));
  }
  if (const auto *Part = dyn_cast<MemberTerm>(Address))
    return Terms.project(load(S, Part->base(), AggregateType), Part->key(),
                         Type, Source);
  if (isFollowed(S, Address)) {
    const Term *Value = S.Certain.valueOf(Address);
    return Value && Value->type() == Type ? Value : Terms.lost(Type);
  }
  const Term *Value = Terms.project(S.Certain.Outside, Address, Type, Source);
  const auto *LastStore = dyn_cast<UpdateTerm>(S.Certain.Outside);
  return LastStore && LastStore->key() == Address
             ? Value
             : Terms.presuming(Value, Presuming.load(S, Address, Type, Source));
}

void Memory::store(State &S, const Term *Address, const Term *Value) {
  Address = Address->canonical();
  if (!S)
    return;
  if (isUntracked(S, Address)) {
    escape(S, Address);
    escape(S, Value);
    forgetOutside(S);
    Presuming.invalidateAll(S);
  } else if (const SelectTerm *Choice = asChoice(Address)) {
    const Term *First = Choice->arm(true), *Second = Choice->arm(false);
    store(S, First,
          Terms.select(Choice->condition(), Value,
                       load(S, First, Value->type())));
    store(S, Second,
          Terms.select(Choice->condition(), load(S, Second, Value->type()),
                       Value));
  } else if (const auto *Part = dyn_cast<MemberTerm>(Address)) {
    // Another member of a union could read the address unseen.
    if (isUnionKey(Part->key()))
      escape(S, Value);
    store(
        S, Part->base(),
        Terms.update(load(S, Part->base(), AggregateType), Part->key(), Value));
  } else if (isFollowed(S, Address)) {
    Targets.push_back(Address);
    set(S, Address, Value);
    if (auto It = Exposed.find(Address); It != Exposed.end())
      expose(S, Value, It->second);
  } else {
    // Any other outside address may be an alias of this one.
    escape(S, Value);
    forgetOutside(S);
    S.Certain.Outside = Terms.update(S.Certain.Outside, Address, Value);
    Targets.push_back(Presuming.rootOf(Address));
    Presuming.store(S, Address, Value);
  }
}

void Memory::handOver(State &S, const Term *Address, Origin From,
                      const Expr *Call) {
  Targets.push_back(Presuming.rootOf(Address));
  Presuming.handOver(S, Address, From, Call);
}

void Memory::loseContent(State &S, const Term *Address) {
  if (const Term *Content = S.Certain.valueOf(Address)) {
    set(S, Address, Terms.lost(Content->type()));
  } else if (S.Certain.hasEscaped(Address) ||
             (isa<UnknownTerm>(Address) && !Address->isLost())) {
    forgetOutside(S);
    Presuming.invalidate(S, Address);
  }
}

void Memory::exposeContents(State &S, const Term *Address, bool IsOwner) {
  Address = Address->canonical();
  if (!isa<ObjectTerm>(Address))
    return escape(S, Address);
  Exposed.try_emplace(Address, IsOwner).first->second &= IsOwner;
  expose(S, load(S, Address, AggregateType), IsOwner);
}

void Memory::expose(State &S, const Term *Content, bool IsOwner) {
  if (!IsOwner)
    return escape(S, Content);
  forEachAddress(Content, [&](const Term *Owned) {
    Exposed[Owned] = false;
    escapeCopy(S, Owned, /*Levels=*/1);
  });
}

void Memory::escape(State &S, const Term *Value, bool IsReadOnly) {
  SmallVector<const Term *> Work{Value};
  for (; S && !Work.empty(); IsReadOnly = false)
    forEachAddress(Work.pop_back_val(), [&](const Term *T) {
      Presuming.noteEscape(T, IsReadOnly);
      if (const auto *Function = dyn_cast<FunctionTerm>(T))
        EscapedFunctions.insert(Function->decl());
      if (!isFollowed(S, T))
        return;
      if (const Term *Content = S.Certain.valueOf(T)) {
        Work.push_back(Content);
        Presuming.adopt(S, T, Content);
      }
      set(S, T, nullptr);
    });
}

void Memory::escapeCopy(State &S, const Term *Value, unsigned Levels) {
  if (!Levels)
    return escape(S, Value);
  forEachAddress(Value, [&](const Term *T) {
    if (const Term *Content = S.Certain.valueOf(T))
      escapeCopy(S, Content, Levels - 1);
    else
      escape(S, T);
  });
}

State Memory::forgetWrites(State Entry, size_t LogStart) {
  for (size_t I = LogStart, End = Log.size(); I != End && Entry; ++I) {
    auto [Address, Value] = Log[I];
    if (Value)
      escape(Entry, Value);
    if (isa<ObjectTerm>(Address) && !Entry.Certain.contains(Address))
      continue;
    escape(Entry, Address);
    Presuming.invalidate(Entry, Address);
  }
  forgetOutside(Entry);
  return Entry;
}

State Memory::merge(const State &A, const State &B, const Term **InFirst) {
  const Term *Choice = Terms.boolean(bool(A));
  State Result = A ? A : B;
  if (A && B)
    Result.Reached = Paths.join(A.Reached, B.Reached, Choice);
  if (InFirst)
    *InFirst = Choice;
  if (!A || !B || !Result)
    return Result;
  if (A.Certain.Outside != B.Certain.Outside)
    forgetOutside(Result);

  llvm::SmallSetVector<const Term *, 16> Written;
  Result.Writes = forkOf(A.Writes, B.Writes,
                         [&](const Trail *T) { Written.insert(T->Address); });
  SmallVector<const Term *> Escaping;
  for (const Term *Address : Written) {
    const Term *InA = A.Certain.valueOf(Address),
               *InB = B.Certain.valueOf(Address);
    if (!isa<ObjectTerm>(Address)) {
      Presuming.merge(A, B, Choice, Address, Result);
    } else if (InA && InB) {
      set(Result, Address, Terms.select(Choice, InA, InB));
    } else if (!A.Certain.contains(Address) || !B.Certain.contains(Address)) {
      // Only the value being joined can point to a local made since the fork.
      if (InFirst || Allocated.contains(Address))
        set(Result, Address, InA ? InA : InB);
    } else {
      set(Result, Address, nullptr);
      Presuming.merge(A, B, Choice, Address, Result);
      if (InA || InB)
        Escaping.push_back(InA ? InA : InB);
    }
  }
  for (const Term *Value : Escaping)
    escape(Result, Value);
  return Result;
}
