//===- Witness.cpp - Values that take a path ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Witness.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/bit.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostRequirements = 256;
static constexpr unsigned MostRelated = 8;
static constexpr unsigned MostCandidates = 64;
static constexpr int64_t FuelPerWitness = 100000;
static constexpr unsigned RangeFuel = 64;

std::optional<std::vector<Requirement>>
launchcheck::requirementsOf(const Path *Reached) {
  std::vector<Requirement> Required;
  for (const Path *P = Reached->significant(); P; P = P->SignificantBefore) {
    if (Required.size() == MostRequirements)
      return std::nullopt;
    Required.emplace_back(P->Condition, true);
  }
  std::reverse(Required.begin(), Required.end());
  return Required;
}

llvm::SmallVector<const Term *>
launchcheck::unknownsOf(llvm::ArrayRef<const Term *> Roots) {
  llvm::SmallVector<const Term *> Canonical, Unknowns;
  for (const Term *Root : Roots)
    Canonical.push_back(Root->Canonical);
  walkTerms(Canonical, [&](const Term *T) {
    if (T->Kind == Term::Unknown && T->origin() != Origin::Status)
      Unknowns.push_back(T);
    return T->Kind != Term::Unknown;
  });
  return Unknowns;
}

llvm::SmallVector<const Term *>
launchcheck::presumedUnknownsOf(llvm::ArrayRef<const Term *> Roots) {
  llvm::SmallSetVector<const Term *, 8> All;
  All.insert_range(unknownsOf(Roots));
  llvm::SmallVector<const Term *> Leaves;
  for (size_t Next = 0; Next < All.size(); ++Next)
    if (const Term *Presumed = All[Next]->presumption())
      All.insert_range(unknownsOf(Presumed));
    else
      Leaves.push_back(All[Next]);
  return Leaves;
}

llvm::SmallVector<const Term *>
launchcheck::freeUnknownsOf(llvm::ArrayRef<const Term *> Roots) {
  llvm::SmallVector<const Term *> Free = presumedUnknownsOf(Roots);
  llvm::erase_if(Free, [](const Term *T) { return T->isLost(); });
  return Free;
}

Witness::Witness(const Path *Reached, llvm::ArrayRef<Requirement> Required)
    : Reached(Reached), Required(Required), Fuel(FuelPerWitness) {}

llvm::ConstantRange Witness::rangeOf(const Term *T) const {
  return Ranges(Reached->Facts, RangeFuel).of(T);
}

static uint64_t fromInteger(int64_t Value, TermType Type) {
  return wrap(
      Type.isInteger() ? Value : llvm::bit_cast<uint64_t>(double(Value)), Type);
}

static llvm::APInt toInteger(uint64_t Bits, TermType Type) {
  return llvm::APInt(64, Bits).trunc(Type.Bits);
}

uint64_t Witness::valueOf(const Term *Unknown) {
  auto [It, IsNew] = Values.try_emplace(Unknown, 0);
  if (!IsNew || Unknown->origin() == Origin::Status ||
      Unknown->Type == AggregateType)
    return It->second;
  It->second = fromInteger(1, Unknown->Type);
  if (Unknown->Type.isInteger())
    if (llvm::ConstantRange Range = rangeOf(Unknown);
        !Range.contains(toInteger(1, Unknown->Type)))
      It->second = wrap(Range.getUnsignedMin().getZExtValue(), Unknown->Type);
  return It->second;
}

void Witness::set(const Term *Unknown, uint64_t Bits) {
  Values[Unknown] = Bits;
  Cache.clear();
}

std::optional<uint64_t> Witness::compute(const Term *T) {
  if (const Term *Presumed = T->presumption())
    return evaluate(Presumed);
  // An object's address is no free choice, whatever type it is given.
  if (const Term *Original = beforeCast(T); Original && Original->HasAddress)
    return evaluate(Original->Canonical);
  if (T->Kind == Term::Unknown)
    return T->isLost() ? std::nullopt : std::optional(valueOf(T));
  // Any number serves for an address, so long as no other has it.
  if (T->Kind == Term::Object || T->Kind == Term::Function ||
      T->Kind == Term::Member)
    return reinterpret_cast<uintptr_t>(T);
  std::optional<uint64_t> First =
      T->Ops[0] ? evaluate(T->Ops[0]) : std::nullopt;
  if (!First && T->Kind == Term::Select)
    if (std::optional<uint64_t> Arm = evaluate(T->Ops[1]);
        Arm && Arm == evaluate(T->Ops[2]))
      return Arm;
  if (!First)
    return std::nullopt;
  switch (T->Kind) {
  case Term::Select:
    return evaluate(T->Ops[*First ? 1 : 2]);
  case Term::Cast:
    return applyCast(T->Ops[0]->Type, T->Type, *First);
  case Term::Round:
    return applyRounding(Rounding(T->Op), *First);
  case Term::Binary:
    if (std::optional<uint64_t> Second = evaluate(T->Ops[1]))
      return applyBinary(T->opcode(), T->Ops[0]->Type, *First, *Second);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> Witness::evaluate(const Term *T) {
  T = T->Canonical;
  if (T->Kind == Term::Constant)
    return T->Bits;
  if (--Fuel < 0)
    return std::nullopt;
  if (auto It = Cache.find(T); It != Cache.end())
    return It->second;
  std::optional<uint64_t> Value = compute(T);
  return Cache[T] = Value;
}

bool Witness::holdsUpTo(size_t Last) {
  return llvm::all_of(llvm::reverse(Required.take_front(Last + 1)),
                      [&](const Requirement &R) {
                        return evaluate(R.first) == uint64_t(R.second);
                      });
}

/// A comparison changes its result next to the values that it compares.
llvm::SmallVector<uint64_t, 32> Witness::candidates(const Term *Unknown,
                                                    const Term *Condition) {
  TermType Type = Unknown->Type;
  llvm::SmallVector<uint64_t, 32> List;
  auto AddAround = [&](uint64_t Value) {
    for (uint64_t Near : {Value, Value + 1, Value - 1})
      if (uint64_t Bits = fromInteger(Near, Type);
          List.size() < MostCandidates && !llvm::is_contained(List, Bits) &&
          (!Type.isInteger() ||
           rangeOf(Unknown).contains(toInteger(Bits, Type))))
        List.push_back(Bits);
  };
  AddAround(1);
  llvm::SmallSetVector<const Term *, 4> Parts;
  Parts.insert(Condition->Canonical);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    walkTerms(Parts[Next], [&](const Term *T) {
      if (std::optional<uint64_t> Value =
              T->Type.isInteger() ? evaluate(T) : std::nullopt)
        AddAround(*Value);
      if (const Term *Presumed = T->presumption())
        Parts.insert(Presumed);
      return T->Kind != Term::Unknown && List.size() < MostCandidates;
    });
  for (unsigned Shift : {4, 8, 12, 16, 24})
    AddAround(uint64_t(1) << Shift);
  return List;
}

bool Witness::adjust(size_t Last, llvm::ArrayRef<const Term *> Unknowns,
                     unsigned Changes) {
  if (!Changes)
    return holdsUpTo(Last);
  while (!Unknowns.empty() && Fuel > 0) {
    const Term *Unknown = Unknowns.consume_front();
    uint64_t Old = valueOf(Unknown);
    for (uint64_t Candidate : candidates(Unknown, Required[Last].first)) {
      set(Unknown, Candidate);
      if (adjust(Last, Unknowns, Changes - 1))
        return true;
    }
    set(Unknown, Old);
  }
  return false;
}

bool Witness::solve(const Term *Fixed) {
  for (auto [Position, R] : llvm::enumerate(Required)) {
    if (evaluate(R.first) == uint64_t(R.second))
      continue;
    llvm::SmallSetVector<const Term *, 8> Free;
    auto AddFree = [&](llvm::ArrayRef<const Term *> Unknowns) {
      for (const Term *T : Unknowns)
        if (T != Fixed && T->Type != AggregateType)
          Free.insert(T);
    };
    AddFree(freeUnknownsOf(R.first));
    if (adjust(Position, Free.getArrayRef(), 1))
      continue;
    // A change may break an earlier condition, which a second one mends.
    for (const Requirement &Earlier :
         Required.take_front(Position).take_back(MostRelated))
      if (llvm::SmallVector<const Term *> Its = freeUnknownsOf(Earlier.first);
          llvm::any_of(Its, [&](const Term *T) { return Free.contains(T); }))
        AddFree(Its);
    if (!adjust(Position, Free.getArrayRef(), 2))
      return false;
  }
  return true;
}
