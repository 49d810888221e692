//===- Reach.cpp - How far a launch's threads can get ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel/Reach.h"

using namespace clang;
using namespace launchcheck;
using llvm::APInt;
using llvm::ConstantRange;

using Node = Footprint::Node;

static constexpr unsigned RangeFuel = 1024;

Reach::Reach(const Footprint &Kernel, const LaunchValues &Launch)
    : Kernel(Kernel), Launch(Launch) {
  for (const Node &N : Kernel.Nodes)
    Converted.push_back(convert(N));
}

const Term *Reach::within(TermType Type, const ConstantRange &Range) {
  const Term *Value = Terms.lost(Type);
  Start = Paths.bound(Start, Value, Range);
  return Value;
}

/// It stays on one side of its first value. The loop's test bounds the other.
const Term *Reach::counter(const Node &N) {
  const Term *Step = Converted[N.Operands[1]],
             *Initial = Converted[N.Operands[0]];
  if (!N.Type.isInteger() || Initial->type() != N.Type ||
      !Step->type().isInteger())
    return Terms.lost(N.Type);
  Ranges Known = Start->ranges(RangeFuel);
  ConstantRange First = Known.of(Initial), Steps = Known.of(Step);
  bool IsSigned = N.Type.isSigned(), Adds = N.opcode() == BO_Add;
  if (First.isEmptySet() ||
      (Adds ? !Steps.isAllNonNegative() && !Steps.isAllNegative()
            : !Steps.isAllPositive() || !First.isAllNonNegative()))
    return Terms.lost(N.Type);
  APInt Lowest = IsSigned ? APInt::getSignedMinValue(N.Type.Bits)
                          : APInt::getZero(N.Type.Bits);
  if (Adds ? Steps.isAllNonNegative()
           : N.opcode() == BO_Mul || N.opcode() == BO_Shl)
    return within(N.Type,
                  ConstantRange::getNonEmpty(IsSigned ? First.getSignedMin()
                                                      : First.getUnsignedMin(),
                                             Lowest));
  return within(
      N.Type,
      ConstantRange::getNonEmpty(
          Adds ? Lowest : APInt::getZero(N.Type.Bits),
          (IsSigned ? First.getSignedMax() : First.getUnsignedMax()) + 1));
}

const Term *Reach::convert(const Node &N) {
  auto Operand = [&](unsigned Position) {
    return Converted[N.Operands[Position]];
  };
  auto Given = [&](std::optional<uint64_t> Bits) {
    return Bits ? Terms.constant(*Bits, N.Type) : Terms.lost(N.Type);
  };
  switch (N.Kind) {
  case Node::Constant:
    return Given(N.Detail);
  case Node::Size:
    return Given(Launch.Sizes[N.Detail]);
  case Node::Slot:
    return Given(Launch.Slots[N.Detail]);
  case Node::Index:
    return within(
        N.Type,
        {APInt(32, 0), APInt(32, Launch.Sizes[N.Detail].value_or(INT32_MAX))});
  case Node::Counter:
    return counter(N);
  case Node::Binary:
    return Terms.binary(N.opcode(), Operand(0), Operand(1));
  case Node::Cast:
    return Terms.convert(Operand(0), N.Type);
  case Node::Select:
    return Terms.select(Operand(0), Operand(1), Operand(2));
  case Node::Unknown:
  case Node::Both:
    return Terms.lost(N.Type);
  }
  llvm_unreachable("not a kind of node");
}

const Path *Reach::pathOf(Footprint::NodeId Condition) {
  const Node &N = Kernel.Nodes[Condition];
  if (N.Kind != Node::Both)
    return Start;
  if (auto It = Reached.find(Condition); It != Reached.end())
    return It->second;
  const Path *P =
      Paths.assume(pathOf(N.Operands[0]), Converted[N.Operands[1]], true);
  return Reached[Condition] = P;
}

bool Reach::mayGetTo(const Footprint::Access &A, uint64_t Address) {
  const Path *P = pathOf(A.Condition);
  const Term *Value = Converted[A.Address];
  if (!P || A.Kind == AccessKind::Unseen || Value->type() != AddressType)
    return P;
  ConstantRange Range = P->ranges(RangeFuel).of(Value);
  return !Range.isEmptySet() && Range.getUnsignedMax().uge(Address);
}
