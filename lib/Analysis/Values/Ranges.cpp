//===- Ranges.cpp - The values that a term can take -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Ranges.h"
#include "clang/Basic/LLVM.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;
using llvm::APInt;
using llvm::bit_cast;
using llvm::CmpInst;
using llvm::ConstantRange;

static bool isSigned(const Term *T) { return T->type().isSigned(); }

static ConstantRange::PreferredRangeType preference(const Term *T) {
  return isSigned(T) ? ConstantRange::Signed : ConstantRange::Unsigned;
}

static ConstantRange full(const Term *T) {
  return ConstantRange::getFull(T->type().Bits);
}

static APInt integer(uint64_t Bits, const Term *Like) {
  return APInt(64, Bits).trunc(Like->type().Bits);
}

static CmpInst::Predicate predicate(const BinaryTerm *Comparison) {
  bool Signed = isSigned(Comparison->left());
  switch (Comparison->opcode()) {
  case BO_LT:
    return Signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  case BO_GT:
    return Signed ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  case BO_LE:
    return Signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  case BO_GE:
    return Signed ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE;
  case BO_EQ:
    return CmpInst::ICMP_EQ;
  default:
    return CmpInst::ICMP_NE;
  }
}

ConstantRange Ranges::recorded(const Term *T) const {
  for (const Fact &F : llvm::reverse(Assumed))
    if (F.first == T)
      return F.second;
  const ConstantRange *Range = Known.lookup(T);
  return Range ? *Range : full(T);
}

ConstantRange Ranges::of(const Term *T) {
  assert(T->type().isInteger());
  T = T->canonical();
  if (std::optional<uint64_t> Bits = T->constant())
    return integer(*Bits, T);
  ConstantRange Recorded = recorded(T);
  if (!Fuel || Recorded.isSingleElement())
    return Recorded;
  --Fuel;
  return Recorded.intersectWith(compute(T), preference(T));
}

ConstantRange Ranges::compute(const Term *T) {
  if (const auto *Both = dyn_cast<BinaryTerm>(T))
    return computeBinary(Both);
  if (const auto *Cast = dyn_cast<CastTerm>(T)) {
    const Term *From = Cast->operand();
    if (!From->type().isInteger())
      return computeFromFloat(Cast);
    return isSigned(From) ? of(From).sextOrTrunc(T->type().Bits)
                          : of(From).zextOrTrunc(T->type().Bits);
  }
  const auto *Choice = dyn_cast<SelectTerm>(T);
  if (!Choice)
    return full(T);
  ConstantRange Result = ConstantRange::getEmpty(T->type().Bits);
  size_t Before = Assumed.size();
  for (bool Truth : {true, false}) {
    if (assume(Choice->condition(), Truth))
      Result = Result.unionWith(of(Choice->arm(Truth)), preference(T));
    retract(Before);
  }
  return Result;
}

ConstantRange Ranges::computeBinary(const BinaryTerm *T) {
  if (!T->left()->type().isInteger())
    return full(T);
  ConstantRange A = of(T->left()), B = of(T->right());
  if (isComparison(T->opcode())) {
    if (A.icmp(predicate(T), B))
      return APInt(1, 1);
    return A.icmp(CmpInst::getInversePredicate(predicate(T)), B) ? APInt(1, 0)
                                                                 : full(T);
  }
  // LLVM ignores undefined operations, and the machine does not.
  if (T->opcode() == BO_Shl || T->opcode() == BO_Shr) {
    if (B.getUnsignedMax().uge(T->type().Bits))
      return full(T);
    B = B.zextOrTrunc(T->type().Bits);
  }
  switch (T->opcode()) {
  case BO_Add:
    return A.add(B);
  case BO_Sub:
    return A.sub(B);
  case BO_Mul:
    return A.multiply(B);
  case BO_Div:
    return isSigned(T) ? A.sdiv(B) : A.udiv(B);
  case BO_Rem:
    return isSigned(T) ? A.srem(B) : A.urem(B);
  case BO_Shl:
    return A.shl(B);
  case BO_Shr:
    return isSigned(T) ? A.ashr(B) : A.lshr(B);
  case BO_And:
    return A.binaryAnd(B);
  case BO_Or:
    return A.binaryOr(B);
  case BO_Xor:
    return A.binaryXor(B);
  default:
    return full(T);
  }
}

ConstantRange Ranges::computeFromFloat(const CastTerm *T) {
  std::optional<Interval> From = ofFloat(T->operand());
  if (!From)
    return full(T);
  auto Convert = [&](double Value) {
    return applyCast(T->operand()->type(), T->type(),
                     bit_cast<uint64_t>(Value));
  };
  std::optional<uint64_t> Low = Convert(From->Low), High = Convert(From->High);
  return Low && High ? ConstantRange::getNonEmpty(integer(*Low, T),
                                                  integer(*High + 1, T))
                     : full(T);
}

std::optional<Ranges::Interval> Ranges::ofFloat(const Term *T) {
  if (!Fuel)
    return std::nullopt;
  --Fuel;
  // Each operation is monotonic in each operand, so the corners bound it.
  llvm::SmallVector<double, 4> Corners;
  auto Add = [&](std::optional<uint64_t> Bits) {
    Corners.push_back(Bits ? bit_cast<double>(*Bits) : NAN);
  };
  auto Ends = [&](const Term *Operand) -> llvm::SmallVector<uint64_t, 2> {
    if (Operand->type().isInteger()) {
      ConstantRange R = of(Operand);
      if (isSigned(Operand))
        return {uint64_t(R.getSignedMin().getSExtValue()),
                uint64_t(R.getSignedMax().getSExtValue())};
      return {R.getUnsignedMin().getZExtValue(),
              R.getUnsignedMax().getZExtValue()};
    }
    Interval I = ofFloat(Operand).value_or(Interval{NAN, NAN});
    return {bit_cast<uint64_t>(I.Low), bit_cast<uint64_t>(I.High)};
  };
  if (T->constant()) {
    Add(T->constant());
  } else if (isa<CastTerm, MathTerm>(T)) {
    for (uint64_t End : Ends(T->operands().front()))
      Add(applyOperation(T, [&](const Term *) { return End; }));
  } else if (const auto *Choice = dyn_cast<SelectTerm>(T)) {
    for (bool Truth : {true, false})
      llvm::for_each(Ends(Choice->arm(Truth)), Add);
  } else if (const auto *Both = dyn_cast<BinaryTerm>(T)) {
    llvm::SmallVector<uint64_t, 2> Right = Ends(Both->right());
    if (Both->opcode() == BO_Div && !(bit_cast<double>(Right[0]) > 0))
      return std::nullopt;
    for (uint64_t A : Ends(Both->left()))
      for (uint64_t B : Right)
        Add(applyBinary(Both->opcode(), T->type(), A, B));
  }
  if (Corners.empty() ||
      !llvm::all_of(Corners, [](double Value) { return std::isfinite(Value); }))
    return std::nullopt;
  return Interval{*llvm::min_element(Corners), *llvm::max_element(Corners)};
}

bool Ranges::assume(const Term *Condition, bool Truth) {
  assert(Condition->type() == BoolType);
  return narrow(Condition->canonical(), APInt(1, Truth));
}

bool Ranges::narrowComparison(const BinaryTerm *T, bool Truth) {
  const Term *A = T->left(), *B = T->right();
  if (!A->type().isInteger())
    return true;
  CmpInst::Predicate P =
      Truth ? predicate(T) : CmpInst::getInversePredicate(predicate(T));
  if (!narrow(A, ConstantRange::makeAllowedICmpRegion(P, of(B))))
    return false;
  return B->constant() ||
         narrow(B, ConstantRange::makeAllowedICmpRegion(
                       CmpInst::getSwappedPredicate(P), of(A)));
}

/// Keeps what holds on both arms, or all of one if the other is impossible.
bool Ranges::narrowSelect(const SelectTerm *T, const ConstantRange &Allowed) {
  size_t Before = Assumed.size();
  auto Follow = [&](bool Truth) {
    const Term *Arm = T->arm(Truth);
    if (Arm->constant() && !narrow(Arm, Allowed))
      return false;
    return assume(T->condition(), Truth) && narrow(Arm, Allowed);
  };
  bool FirstPossible = Follow(true);
  llvm::SmallVector<Fact, 8> First(llvm::drop_begin(Assumed, Before));
  retract(Before);
  bool SecondPossible = Follow(false);
  if (!FirstPossible)
    return SecondPossible;
  if (SecondPossible)
    for (auto &[Subject, Range] : First)
      Range = Range.unionWith(recorded(Subject), preference(Subject));
  retract(Before);
  // Each fact slows every later question, and most unions say nothing new.
  for (const Fact &Each : First)
    if (Each.second != recorded(Each.first))
      Assumed.push_back(Each);
  return true;
}

bool Ranges::narrow(const Term *T, const ConstantRange &Allowed) {
  if (std::optional<uint64_t> Bits = T->constant())
    return Allowed.contains(integer(*Bits, T));
  // A condition is taken apart below, so evaluating it here would be wasted.
  ConstantRange Old = T->type() == BoolType ? recorded(T) : of(T);
  ConstantRange New = Old.intersectWith(Allowed, preference(T));
  if (New.isEmptySet())
    return false;
  if (New == Old)
    return true;
  Assumed.emplace_back(T, New);
  if (!Fuel)
    return true;
  --Fuel;

  if (const auto *Choice = dyn_cast<SelectTerm>(T))
    return narrowSelect(Choice, New);
  if (const auto *Cast = dyn_cast<CastTerm>(T)) {
    const Term *A = Cast->operand();
    if (!A->type().isInteger() || A->type().Bits > T->type().Bits)
      return true;
    ConstantRange Image = isSigned(A) ? full(A).sextOrTrunc(T->type().Bits)
                                      : full(A).zextOrTrunc(T->type().Bits);
    return narrow(A, New.intersectWith(Image).zextOrTrunc(A->type().Bits));
  }
  const auto *Both = dyn_cast<BinaryTerm>(T);
  if (!Both)
    return true;
  if (isComparison(Both->opcode()))
    return narrowComparison(Both, New.getUnsignedMin().isOne());
  if (Both->opcode() == BO_Add || Both->opcode() == BO_Sub)
    return narrow(Both->left(), Both->opcode() == BO_Add
                                    ? New.sub(of(Both->right()))
                                    : New.add(of(Both->right())));
  return true;
}
