//===- Cases.cpp - The constants that can reach a launch ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Cases.h"
#include "Values/ForFindings.h"
#include "clang/Basic/LLVM.h"

using namespace clang;
using namespace launchcheck;
using llvm::APInt;

static constexpr unsigned MostCases = 64;
static constexpr unsigned FuelPerCase = 1024;
/// Holds the product of two values that are themselves out of range.
static constexpr unsigned WideBits = 256;

Case::Case(const Path *Reached)
    : Reached(Reached), Known(Reached->ranges(FuelPerCase)) {}

const Term *Case::resolve(const Term *T) {
  while (isa<SelectTerm>(T) || ForFindings::isStrong(T)) {
    const auto *Choice = dyn_cast<SelectTerm>(T);
    if (!Choice) {
      T = ForFindings::presumptionOf(T);
      continue;
    }
    const Term *Condition = Choice->condition()->canonical();
    llvm::ConstantRange Truth = Known.of(Condition);
    std::optional<uint64_t> Value;
    if (Truth.isSingleElement()) {
      Value = Truth.getLower().isOne();
    } else if (Unknowns Deciding =
                   ForFindings::unknownsOf(Condition, /*OnlyStrong=*/true);
               Deciding.empty()) {
      Value = Witness(Reached, {}).evaluate(Condition);
    } else if (!Open && llvm::all_of(Deciding, [](const Term *U) {
                 return U->is(Origin::Input);
               })) {
      Open = Choice->condition();
    }
    if (!Value)
      return nullptr;
    T = Choice->arm(*Value);
  }
  return T;
}

std::optional<uint64_t> Case::compute(const Term *T) {
  if (!isa<SelectTerm>(T) && !ForFindings::isStrong(T))
    return applyOperation(T, [&](const Term *Part) { return valueOf(Part); });
  const Term *Arm = resolve(T);
  return Arm ? valueOf(Arm) : std::nullopt;
}

std::optional<uint64_t> Case::valueOf(const Term *T) {
  if (T->constant())
    return T->constant();
  if (auto It = Values.find(T); It != Values.end())
    return It->second;
  std::optional<uint64_t> Value = compute(T);
  return Values[T] = Value;
}

APInt Case::computeIntended(const Term *T) {
  APInt Actual(WideBits, valueOf(T).value_or(0), T->type().isSigned());
  if (const auto *Variable = dyn_cast<NamedTerm>(T))
    return intendedValueOf(Variable->value());
  if (const Term *Arm = resolve(T); Arm != T)
    return Arm ? intendedValueOf(Arm) : Actual;
  const Term *First =
      isa<BinaryTerm, CastTerm>(T) ? T->operands().front() : nullptr;
  if (!First || !First->type().isInteger() || !valueOf(First))
    return Actual;
  APInt A = intendedValueOf(First);
  bool IsUnsigned = T->type().Kind == TermType::Unsigned;
  // A cast to a small type is a mask, and -1 is how a maximum is spelled.
  if (const auto *Cast = dyn_cast<CastTerm>(T))
    return (Cast->isExplicit() && T->type().Bits < 32) ||
                   (A.isAllOnes() && IsUnsigned)
               ? Actual
               : A;
  const auto *Both = cast<BinaryTerm>(T);
  APInt B = intendedValueOf(Both->right());
  // Unsigned arithmetic wraps by definition, as hashes and counters rely on.
  if (IsUnsigned && !Overflowed.contains(First) &&
      !Overflowed.contains(Both->right()))
    return Actual;
  if (std::max(A.getSignificantBits(), B.getSignificantBits()) > WideBits / 2)
    return Actual;
  switch (Both->opcode()) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return B.isZero() ? Actual : A.sdiv(B);
  case BO_Shl:
    return B.ult(64) ? A.shl(B) : Actual;
  // Code that works on bits means its values to wrap.
  default:
    return Actual;
  }
}

APInt Case::intendedValueOf(const Term *T) {
  if (auto It = Intended.find(T); It != Intended.end())
    return It->second;
  APInt Value = computeIntended(T);
  bool IsSigned = T->type().isSigned();
  if (Value != APInt(WideBits, valueOf(T).value_or(0), IsSigned) &&
      (IsSigned || llvm::any_of(T->operands(), [&](const Term *Operand) {
         return Overflowed.contains(Operand);
       })))
    Overflowed.insert(T);
  return Intended[T] = Value;
}

void Case::forEach(const Path *Reached, const Term *Address,
                   ArrayRef<const Term *> Sizes,
                   llvm::function_ref<void(Case &)> Examine) {
  SmallVector<SmallVector<Requirement, 2>, 2> Work(1);
  for (unsigned Count = 0; !Work.empty() && Count < 2 * MostCases; ++Count) {
    Case C(Reached);
    C.Choices = Work.pop_back_val();
    if (!llvm::all_of(C.Choices, [&](const Requirement &R) {
          return C.Known.assume(R.first, R.second);
        }))
      continue;
    C.resolve(Address);
    for (const Term *T : Sizes)
      C.valueOf(T);
    // The sizes that need no choice come first, and keep their findings plain.
    if (!C.Open || C.Choices.empty())
      Examine(C);
    if (const Term *Condition = C.Open)
      for (bool Truth : {false, true})
        Work.emplace_back(C.Choices).emplace_back(Condition, Truth);
  }
}
