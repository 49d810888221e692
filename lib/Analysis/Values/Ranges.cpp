//===- Ranges.cpp - The values that a term can take -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values/Ranges.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

using namespace clang;
using namespace launchcheck;
using llvm::APInt;
using llvm::bit_cast;
using llvm::CmpInst;
using llvm::ConstantRange;

static bool isSigned(const Term *T) { return T->Type.Kind == TermType::Signed; }

static ConstantRange::PreferredRangeType preference(const Term *T) {
  return isSigned(T) ? ConstantRange::Signed : ConstantRange::Unsigned;
}

static ConstantRange full(const Term *T) {
  return ConstantRange::getFull(T->Type.Bits);
}

static APInt integer(uint64_t Bits, const Term *Like) {
  return APInt(64, Bits).trunc(Like->Type.Bits);
}

static CmpInst::Predicate predicate(const Term *Comparison) {
  bool Signed = isSigned(Comparison->Ops[0]);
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
  const ConstantRange *const *Range = Known.lookup(T);
  return Range ? **Range : full(T);
}

ConstantRange Ranges::of(const Term *T) {
  T = T->Canonical;
  if (T->Kind == Term::Constant)
    return integer(T->Bits, T);
  ConstantRange Recorded = recorded(T);
  if (!Fuel || Recorded.isSingleElement())
    return Recorded;
  --Fuel;
  return Recorded.intersectWith(compute(T), preference(T));
}

ConstantRange Ranges::compute(const Term *T) {
  switch (T->Kind) {
  case Term::Binary:
    return computeBinary(T);
  case Term::Cast:
    if (!T->Ops[0]->Type.isInteger())
      return computeFromFloat(T);
    return isSigned(T->Ops[0]) ? of(T->Ops[0]).sextOrTrunc(T->Type.Bits)
                               : of(T->Ops[0]).zextOrTrunc(T->Type.Bits);
  case Term::Select: {
    ConstantRange Result = ConstantRange::getEmpty(T->Type.Bits);
    size_t Before = Assumed.size();
    for (bool Truth : {true, false}) {
      if (assume(T->Ops[0], Truth))
        Result = Result.unionWith(of(T->Ops[Truth ? 1 : 2]), preference(T));
      retract(Before);
    }
    return Result;
  }
  default:
    return full(T);
  }
}

ConstantRange Ranges::computeBinary(const Term *T) {
  if (!T->Ops[0]->Type.isInteger())
    return full(T);
  ConstantRange A = of(T->Ops[0]), B = of(T->Ops[1]);
  if (isComparison(T->opcode())) {
    if (A.icmp(predicate(T), B))
      return APInt(1, 1);
    return A.icmp(CmpInst::getInversePredicate(predicate(T)), B) ? APInt(1, 0)
                                                                 : full(T);
  }
  // LLVM ignores undefined operations, and the machine does not.
  if (T->opcode() == BO_Shl || T->opcode() == BO_Shr) {
    if (B.getUnsignedMax().uge(T->Type.Bits))
      return full(T);
    B = B.zextOrTrunc(T->Type.Bits);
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

ConstantRange Ranges::computeFromFloat(const Term *T) {
  std::optional<Interval> From = ofFloat(T->Ops[0]);
  if (!From)
    return full(T);
  auto Convert = [&](double Value) {
    return applyCast(T->Ops[0]->Type, T->Type, bit_cast<uint64_t>(Value));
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
    if (Operand->Type.isInteger()) {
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
  if (T->Kind == Term::Constant) {
    Add(T->Bits);
  } else if (T->Kind == Term::Cast || T->Kind == Term::Round) {
    for (uint64_t End : Ends(T->Ops[0]))
      Add(T->Kind == Term::Cast ? applyCast(T->Ops[0]->Type, T->Type, End)
                                : applyRounding(Rounding(T->Op), End));
  } else if (T->Kind == Term::Select) {
    for (const Term *Arm : {T->Ops[1], T->Ops[2]})
      llvm::for_each(Ends(Arm), Add);
  } else if (T->Kind == Term::Binary) {
    llvm::SmallVector<uint64_t, 2> Right = Ends(T->Ops[1]);
    if (T->opcode() == BO_Div && !(bit_cast<double>(Right[0]) > 0))
      return std::nullopt;
    for (uint64_t A : Ends(T->Ops[0]))
      for (uint64_t B : Right)
        Add(applyBinary(T->opcode(), T->Type, A, B));
  }
  if (Corners.empty() ||
      !llvm::all_of(Corners, [](double Value) { return std::isfinite(Value); }))
    return std::nullopt;
  return Interval{*llvm::min_element(Corners), *llvm::max_element(Corners)};
}

bool Ranges::assume(const Term *Condition, bool Truth) {
  return narrow(Condition->Canonical, APInt(1, Truth));
}

bool Ranges::narrowComparison(const Term *T, bool Truth) {
  const Term *A = T->Ops[0], *B = T->Ops[1];
  if (!A->Type.isInteger())
    return true;
  CmpInst::Predicate P =
      Truth ? predicate(T) : CmpInst::getInversePredicate(predicate(T));
  if (!narrow(A, ConstantRange::makeAllowedICmpRegion(P, of(B))))
    return false;
  return B->Kind == Term::Constant ||
         narrow(B, ConstantRange::makeAllowedICmpRegion(
                       CmpInst::getSwappedPredicate(P), of(A)));
}

/// Keeps what holds on both arms, or all of one if the other is impossible.
bool Ranges::narrowSelect(const Term *T, const ConstantRange &Allowed) {
  size_t Before = Assumed.size();
  auto Follow = [&](bool Truth) {
    const Term *Arm = T->Ops[Truth ? 1 : 2];
    if (Arm->Kind == Term::Constant && !narrow(Arm, Allowed))
      return false;
    return assume(T->Ops[0], Truth) && narrow(Arm, Allowed);
  };
  bool FirstPossible = Follow(true);
  llvm::SmallVector<Fact, 8> First(llvm::drop_begin(Assumed, Before));
  retract(Before);
  bool SecondPossible = Follow(false);
  if (!FirstPossible)
    return SecondPossible;
  llvm::SmallVector<Fact, 8> Both;
  for (const auto &[Subject, Range] : First)
    Both.emplace_back(
        Subject, SecondPossible
                     ? Range.unionWith(recorded(Subject), preference(Subject))
                     : Range);
  retract(Before);
  Assumed.append(Both);
  return true;
}

bool Ranges::narrow(const Term *T, const ConstantRange &Allowed) {
  if (T->Kind == Term::Constant)
    return Allowed.contains(integer(T->Bits, T));
  // A condition is taken apart below, so evaluating it here would be wasted.
  ConstantRange Old = T->Type == BoolType ? recorded(T) : of(T);
  ConstantRange New = Old.intersectWith(Allowed, preference(T));
  if (New.isEmptySet())
    return false;
  if (New == Old)
    return true;
  Assumed.emplace_back(T, New);
  if (!Fuel)
    return true;
  --Fuel;

  const Term *A = T->Ops[0];
  if (T->Kind == Term::Select)
    return narrowSelect(T, New);
  if (T->Kind == Term::Cast && A->Type.isInteger() &&
      A->Type.Bits <= T->Type.Bits) {
    ConstantRange Image = isSigned(A) ? full(A).sextOrTrunc(T->Type.Bits)
                                      : full(A).zextOrTrunc(T->Type.Bits);
    return narrow(A, New.intersectWith(Image).zextOrTrunc(A->Type.Bits));
  }
  if (T->Kind != Term::Binary)
    return true;
  if (isComparison(T->opcode()))
    return narrowComparison(T, New.getUnsignedMin().isOne());
  if (T->opcode() == BO_Add || T->opcode() == BO_Sub)
    return narrow(A, T->opcode() == BO_Add ? New.sub(of(T->Ops[1]))
                                           : New.add(of(T->Ops[1])));
  return true;
}
