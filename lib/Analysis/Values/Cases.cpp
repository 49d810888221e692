//===- Cases.cpp - The constants that can reach a launch ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Cases.h"

using namespace clang;
using namespace launchcheck;
using llvm::APInt;

static constexpr unsigned MostCases = 64;
static constexpr unsigned FuelPerCase = 1024;
/// Holds the product of two values that are themselves out of range.
static constexpr unsigned WideBits = 256;

ArrayRef<const Term *> launchcheck::termsOf(const Visit &V, Operand Part,
                                            int Axis) {
  if (Part == Operand::Shared)
    return V.Shared;
  if (Part == Operand::Cluster)
    return V.Cluster ? ArrayRef<const Term *>(*V.Cluster)
                     : ArrayRef<const Term *>();
  ArrayRef<const Term *> All = Part == Operand::Grid ? V.Grid : V.Block;
  return Axis < 0 ? All : All.slice(Axis, 1);
}

Case::Case(const Visit &V) : V(V), Known(V.Reached->Facts, FuelPerCase) {}

const Term *Case::resolve(const Term *T) {
  while (T->Kind == Term::Select) {
    const Term *Condition = T->Ops[0]->Canonical;
    llvm::ConstantRange Truth = Known.of(Condition);
    std::optional<uint64_t> Value;
    if (Truth.isSingleElement()) {
      Value = Truth.getLower().isOne();
    } else if (SmallVector<const Term *> Unknowns = unknownsOf(Condition);
               Unknowns.empty()) {
      Value = Witness(V.Reached, {}).evaluate(Condition);
    } else if (!Open && llvm::all_of(Unknowns, [](const Term *U) {
                 return U->origin() == Origin::Input;
               })) {
      Open = T->Ops[0];
    }
    if (!Value)
      return nullptr;
    T = T->Ops[*Value ? 1 : 2];
  }
  return T;
}

std::optional<uint64_t> Case::compute(const Term *T) {
  if (T->Kind == Term::Select) {
    const Term *Arm = resolve(T);
    return Arm ? valueOf(Arm) : std::nullopt;
  }
  if (T->Kind != Term::Named && T->Kind != Term::Cast &&
      T->Kind != Term::Round && T->Kind != Term::Binary)
    return std::nullopt;
  std::optional<uint64_t> First = valueOf(T->Ops[0]);
  if (!First || T->Kind == Term::Named)
    return First;
  if (T->Kind == Term::Cast)
    return applyCast(T->Ops[0]->Type, T->Type, *First);
  if (T->Kind == Term::Round)
    return applyRounding(Rounding(T->Op), *First);
  std::optional<uint64_t> Second = valueOf(T->Ops[1]);
  return Second ? applyBinary(T->opcode(), T->Ops[0]->Type, *First, *Second)
                : std::nullopt;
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
  APInt Actual(WideBits, valueOf(T).value_or(0),
               T->Type.Kind == TermType::Signed);
  if (const Term *Inner = T->Kind == Term::Named ? T->Ops[0] : resolve(T);
      Inner != T)
    return Inner ? intendedValueOf(Inner) : Actual;
  if ((T->Kind != Term::Cast && T->Kind != Term::Binary) ||
      !T->Ops[0]->Type.isInteger() || !valueOf(T->Ops[0]))
    return Actual;
  APInt A = intendedValueOf(T->Ops[0]);
  // A cast to a small type is a mask, and -1 is how a maximum is spelled.
  if (T->Kind == Term::Cast)
    return (T->Op && T->Type.Bits < 32) ||
                   (A.isAllOnes() && T->Type.Kind == TermType::Unsigned)
               ? Actual
               : A;
  APInt B = intendedValueOf(T->Ops[1]);
  // Unsigned arithmetic wraps by definition, as hashes and counters rely on.
  if (T->Type.Kind == TermType::Unsigned && !Overflowed.contains(T->Ops[0]) &&
      !Overflowed.contains(T->Ops[1]))
    return Actual;
  if (std::max(A.getSignificantBits(), B.getSignificantBits()) > WideBits / 2)
    return Actual;
  switch (T->opcode()) {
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
  bool IsSigned = T->Type.Kind == TermType::Signed;
  if (Value != APInt(WideBits, valueOf(T).value_or(0), IsSigned) &&
      (IsSigned || llvm::any_of(T->Ops, [&](const Term *Operand) {
         return Overflowed.contains(Operand);
       })))
    Overflowed.insert(T);
  return Intended[T] = Value;
}

void Case::forEach(const Visit &V, llvm::function_ref<void(Case &)> Examine) {
  SmallVector<SmallVector<Requirement, 2>, 2> Work(1);
  for (unsigned Count = 0; !Work.empty() && Count < 2 * MostCases; ++Count) {
    Case C(V);
    C.Choices = Work.pop_back_val();
    if (!llvm::all_of(C.Choices, [&](const Requirement &R) {
          return C.Known.assume(R.first, R.second);
        }))
      continue;
    C.resolve(V.Kernel);
    for (Operand Part :
         {Operand::Block, Operand::Shared, Operand::Cluster, Operand::Grid})
      for (const Term *T : termsOf(V, Part))
        C.valueOf(T);
    // The sizes that need no choice come first, and keep their findings plain.
    if (!C.Open || C.Choices.empty())
      Examine(C);
    if (const Term *Condition = C.Open)
      for (bool Truth : {false, true})
        Work.emplace_back(C.Choices).emplace_back(Condition, Truth);
  }
}
