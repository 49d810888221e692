//===- Witness.cpp - Values that take a path ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Witness.h"
#include "Values/ForFindings.h"
#include "clang/Basic/LLVM.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned MostRequirements = 256;
static constexpr unsigned MostRelated = 8;
static constexpr unsigned MostLostTests = 3;
static constexpr unsigned MostCandidates = 64;
static constexpr int64_t FuelPerWitness = 100000;
static constexpr int64_t FuelForAdvice = 20000;
static constexpr unsigned RangeFuel = 64;

std::optional<std::vector<Requirement>>
launchcheck::requirementsOf(const Path *Reached) {
  std::vector<Requirement> Required;
  for (const Path *P = Reached->significant(); P; P = P->SignificantBefore) {
    if (Required.size() == MostRequirements)
      return std::nullopt;
    Required.emplace_back(P->Ordinarily, true);
  }
  std::reverse(Required.begin(), Required.end());
  return Required;
}

Witness::Witness(const Path *Reached, llvm::ArrayRef<Requirement> Required)
    : Reached(Reached), Required(Required), Fuel(FuelPerWitness) {}

void Witness::trustUnknowable() {
  TrustsUnknowable = true;
  Fuel = FuelForAdvice;
}

llvm::ConstantRange Witness::rangeOf(const Term *T) const {
  return Reached->ranges(RangeFuel).of(T);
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
  if (!IsNew || Unknown->is(Origin::Status) || Unknown->type() == AggregateType)
    return It->second;
  It->second = fromInteger(1, Unknown->type());
  if (Unknown->type().isInteger())
    if (llvm::ConstantRange Range = rangeOf(Unknown);
        !Range.contains(toInteger(1, Unknown->type())))
      It->second = wrap(Range.getUnsignedMin().getZExtValue(), Unknown->type());
  return It->second;
}

void Witness::set(const Term *T, uint64_t Bits) {
  Values[T->canonical()] = Bits;
  Cache.clear();
}

std::optional<uint64_t> Witness::compute(const Term *T) {
  if (auto It = Values.find(T); It != Values.end())
    return It->second;
  if (const Term *Value = ForFindings::presumptionOf(T))
    return evaluate(Value);
  // An object's address is no free choice, whatever type it is given.
  if (const Term *Original = beforeCast(T); Original && Original->hasAddress())
    return evaluate(Original);
  if (isa<UnknownTerm>(T))
    return T->isLost() ? std::nullopt : std::optional(valueOf(T));
  // Any number serves for an address, so long as no other has it.
  if (isa<FunctionTerm, MemberTerm, ObjectTerm>(T))
    return reinterpret_cast<uintptr_t>(T);
  const auto *Choice = dyn_cast<SelectTerm>(T);
  if (!Choice)
    return applyOperation(T, [&](const Term *Part) { return evaluate(Part); });
  if (std::optional<uint64_t> Truth = evaluate(Choice->condition()))
    return evaluate(Choice->arm(*Truth));
  std::optional<uint64_t> Arm = evaluate(Choice->arm(true));
  return Arm && Arm == evaluate(Choice->arm(false)) ? Arm : std::nullopt;
}

std::optional<uint64_t> Witness::evaluate(const Term *T) {
  T = T->canonical();
  if (T->constant())
    return T->constant();
  if (--Fuel < 0)
    return std::nullopt;
  if (auto It = Cache.find(T); It != Cache.end())
    return It->second;
  std::optional<uint64_t> Value = compute(T);
  return Cache[T] = Value;
}

/// Whether \p R only asks if a lost value equals a result of unseen code that
/// nothing else looks at. Some result then gives each answer.
bool Witness::isFreeTest(const Requirement &R) const {
  const auto *Test = dyn_cast<BinaryTerm>(R.first->canonical());
  if (Test && Test->left()->type() == BoolType && Test->right()->constant())
    Test = dyn_cast<BinaryTerm>(Test->left());
  if (!Test || !clang::BinaryOperator::isEqualityOp(Test->opcode()))
    return false;
  const Term *Free = Test->left(), *Lost = Test->right();
  if (Free->isLost())
    std::swap(Free, Lost);
  while (const Term *Taken = ForFindings::presumptionOf(Free))
    Free = Taken->canonical();
  // A loop may have added a parameter to the lost value.
  if (!Lost->isLost() || !Free->type().isInteger() ||
      !(Free->is(Origin::Opaque) ||
        (Free->is(Origin::Input) && !cast<UnknownTerm>(Free)->variable())))
    return false;
  bool IsTied = llvm::any_of(Required, [&](const Requirement &Other) {
    return &Other != &R &&
           llvm::is_contained(ForFindings::unknownsOf(Other.first), Free);
  });
  walkTerms(Lost, [&](const Term *T) {
    IsTied |= llvm::is_contained(ForFindings::unknownsOf(T), Free);
    return !IsTied;
  });
  return !IsTied;
}

/// The innermost condition that keeps \p T from being evaluated, or null.
const Term *Witness::lostTestIn(const Term *T) {
  const Term *Part = ForFindings::presumptionOf(T);
  if (const auto *Choice = dyn_cast<SelectTerm>(T)) {
    std::optional<uint64_t> Truth = evaluate(Choice->condition());
    Part = Truth ? Choice->arm(*Truth) : Choice->condition();
  } else if (!isa<UnknownTerm>(T)) {
    for (const Term *Operand : T->operands())
      if (!Part && !evaluate(Operand))
        Part = Operand;
  }
  const Term *Inner = Part ? lostTestIn(Part->canonical()) : nullptr;
  return Inner || T->type() != BoolType ? Inner : T;
}

/// Whether \p R holds however up to \p Tests lost conditions turn out.
bool Witness::holdsEitherWay(const Requirement &R, unsigned Tests) {
  if (std::optional<uint64_t> Truth = evaluate(R.first))
    return bool(*Truth) == R.second;
  const Term *Test =
      Tests && Fuel > 0 ? lostTestIn(R.first->canonical()) : nullptr;
  if (!Test)
    return false;
  bool Holds = llvm::all_of(std::array{false, true}, [&](bool Truth) {
    set(Test, Truth);
    return holdsEitherWay(R, Tests - 1);
  });
  Values.erase(Test);
  Cache.clear();
  return Holds;
}

bool Witness::holds(const Requirement &R) {
  if (std::optional<uint64_t> Truth = evaluate(R.first))
    return bool(*Truth) == R.second;
  return Fuel > 0 && (TrustsUnknowable || isFreeTest(R) ||
                      holdsEitherWay(R, MostLostTests));
}

bool Witness::holdsUpTo(size_t Last) {
  return llvm::all_of(llvm::reverse(Required.take_front(Last + 1)),
                      [&](const Requirement &R) { return holds(R); });
}

/// A comparison changes its result next to the values that it compares.
llvm::SmallVector<uint64_t, 32> Witness::candidates(const Term *Unknown,
                                                    const Term *Condition) {
  TermType Type = Unknown->type();
  llvm::SmallVector<uint64_t, 32> List;
  std::optional<llvm::ConstantRange> Range =
      Type.isInteger() ? std::optional(rangeOf(Unknown)) : std::nullopt;
  auto Add = [&](uint64_t Value) {
    if (uint64_t Bits = fromInteger(Value, Type);
        !llvm::is_contained(List, Bits) &&
        (!Range || Range->contains(toInteger(Bits, Type))))
      List.push_back(Bits);
  };
  auto AddAround = [&](uint64_t Value) {
    for (uint64_t Near : {Value, Value + 1, Value ? Value - 1 : 0})
      if (List.size() < MostCandidates)
        Add(Near);
  };
  AddAround(1);
  llvm::SmallSetVector<const Term *, 4> Parts;
  Parts.insert(Condition->canonical());
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    walkTerms(Parts[Next], [&](const Term *T) {
      if (std::optional<uint64_t> Value =
              T->type().isInteger() ? evaluate(T) : std::nullopt)
        AddAround(*Value);
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Parts.insert(Taken);
      return !isa<UnknownTerm>(T) && List.size() < MostCandidates;
    });
  for (unsigned Shift : {4, 8, 12, 16, 24})
    AddAround(uint64_t(1) << Shift);
  // It makes the least plausible example of a size.
  Add(-1);
  return List;
}

bool Witness::adjust(size_t Last, llvm::ArrayRef<const Term *> Free,
                     unsigned Changes) {
  if (!Changes)
    return holdsUpTo(Last);
  while (!Free.empty() && Fuel > 0) {
    const Term *Unknown = Free.consume_front();
    uint64_t Old = valueOf(Unknown);
    for (uint64_t Candidate : candidates(Unknown, Required[Last].first)) {
      set(Unknown, Candidate);
      if (adjust(Last, Free, Changes - 1))
        return true;
    }
    set(Unknown, Old);
  }
  return false;
}

std::vector<Requirement> Witness::openRequirements() {
  llvm::SmallSetVector<const Term *, 16> Conditions(
      llvm::from_range, llvm::make_first_range(Required));
  std::vector<Requirement> Open;
  for (size_t Next = 0; Next < Conditions.size(); ++Next) {
    llvm::SmallSetVector<const Term *, 16> Parts;
    Parts.insert(Conditions[Next]);
    bool IsOpen = false;
    for (size_t Each = 0; Each < Parts.size() && !IsOpen; ++Each) {
      const auto *Choice = dyn_cast<SelectTerm>(Parts[Each]);
      // A condition that is only taken to hold has settled nothing.
      if (Choice && unknownsOf(Choice->condition()).empty())
        Choice = nullptr;
      if (std::optional<uint64_t> Truth =
              Choice ? evaluate(Choice->condition()) : std::nullopt) {
        Conditions.insert(Choice->condition());
        Parts.insert(Choice->arm(*Truth));
      } else if (!Parts[Each]->constant()) {
        IsOpen = isa<UnknownTerm>(Parts[Each]);
        Parts.insert_range(Parts[Each]->operands());
      }
    }
    if (IsOpen)
      Open.emplace_back(Conditions[Next], true);
  }
  return Open;
}

/// The condition that \p T only widens, as __builtin_expect and "&=" do, or
/// null.
static const Term *widenedCondition(const Term *T) {
  if (isa<CastTerm>(T))
    T = T->operands().front();
  return T->type() == BoolType ? T : nullptr;
}

static void split(Requirement R, std::vector<Requirement> &Out) {
  const Term *T = R.first->canonical();
  if (const auto *Test = dyn_cast<BinaryTerm>(T);
      Test && clang::BinaryOperator::isEqualityOp(Test->opcode()) &&
      Test->right()->constant() == 0) {
    bool Truth = R.second == (Test->opcode() == clang::BO_NE);
    if (const Term *Tested = widenedCondition(Test->left()))
      return split({Tested, Truth}, Out);
    if (const auto *Both = dyn_cast<BinaryTerm>(Test->left());
        Both && Both->opcode() == (Truth ? clang::BO_And : clang::BO_Or) &&
        Out.size() < MostRequirements &&
        llvm::all_of(Both->operands(), [](const Term *Each) {
          return widenedCondition(Each) || Each->constant() == 1;
        })) {
      for (const Term *Each : Both->operands())
        split({Each->constant() ? Each : widenedCondition(Each), Truth}, Out);
      return;
    }
  }
  if (const auto *Choice = dyn_cast<SelectTerm>(T);
      Choice && Out.size() < MostRequirements &&
      !Choice->condition()->is(Origin::Status))
    for (bool Arm : {true, false})
      if (Choice->arm(!Arm)->constant() == !R.second) {
        split({Choice->condition(), Arm}, Out);
        return split({Choice->arm(Arm), R.second}, Out);
      }
  Out.push_back(R);
}

std::vector<Requirement>
launchcheck::splitConjunctions(llvm::ArrayRef<Requirement> Required) {
  std::vector<Requirement> Parts;
  for (const Requirement &R : Required)
    split(R, Parts);
  return Parts;
}

bool Witness::solve(llvm::ArrayRef<Binding> Fixed) {
  for (auto [Unknown, Value] : Fixed)
    set(Unknown, Value);
  std::vector<Requirement> Split = splitConjunctions(Required);
  llvm::SaveAndRestore<llvm::ArrayRef<Requirement>> OneByOne(Required, Split);
  size_t Unmet = meetInOrder(Fixed);
  if (Unmet == Required.size() || !Unmet || Fuel <= 0)
    return Unmet == Required.size();
  // A late condition may decide what the earlier ones ask for.
  std::rotate(Split.begin(), Split.begin() + Unmet, Split.begin() + Unmet + 1);
  return meetInOrder(Fixed) == Required.size();
}

/// Returns how many requirements it has met.
size_t Witness::meetInOrder(llvm::ArrayRef<Binding> Fixed) {
  for (auto [Position, R] : llvm::enumerate(Required)) {
    if (holds(R))
      continue;
    llvm::SmallSetVector<const Term *, 8> Free;
    auto AddFree = [&](const Unknowns &More) {
      for (const Term *T : More)
        if (!llvm::is_contained(llvm::make_first_range(Fixed), T) &&
            T->type() != AggregateType)
          Free.insert(T);
    };
    AddFree(ForFindings::freeUnknownsOf(R.first));
    if (adjust(Position, Free.getArrayRef(), 1))
      continue;
    // A change may break an earlier condition, which a second one mends.
    for (const Requirement &Earlier :
         Required.take_front(Position).take_back(MostRelated))
      if (Unknowns Its = ForFindings::freeUnknownsOf(Earlier.first);
          llvm::any_of(Its, [&](const Term *T) { return Free.contains(T); }))
        AddFree(Its);
    if (!adjust(Position, Free.getArrayRef(), 2))
      return Position;
  }
  return Required.size();
}
