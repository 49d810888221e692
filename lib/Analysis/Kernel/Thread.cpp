//===- Thread.cpp - One thread of one launch ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel/Thread.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;
using namespace launchcheck;

using Node = Footprint::Node;

/// A loop whose conditions are erratic is walked, and only this far.
static constexpr uint64_t MostWalked = 64;
static constexpr uint64_t MostIterations = uint64_t(1) << 40;

Thread::Thread(const Footprint &Kernel, const LaunchValues &Launch,
               const Footprint::Access &Made, Arithmetic Mode)
    : Kernel(Kernel), Launch(Launch), Made(Made), Mode(Mode),
      Positions(FirstLoop + Kernel.Loops.size()), Values(Kernel.Nodes.size()) {}

void Thread::moveTo(unsigned Variable, uint64_t Position) {
  Now += std::exchange(Positions[Variable], Position) != Position;
}

void Thread::setArithmetic(Arithmetic New) {
  Mode = New;
  llvm::fill(Values, Known());
}

TermType Thread::typeFor(TermType Type) const {
  return Mode == Arithmetic::Intended && Type.isInteger() && Type.Bits == 32
             ? IndexType
             : Type;
}

std::optional<uint64_t> Thread::computeCounter(const Node &N) {
  // Which iteration was the last is not known after a loop.
  std::optional<uint64_t> Value =
      Made.Loops & bit(N.Detail) ? value(N.Operands[0]) : std::nullopt;
  uint64_t Iteration = Positions[N.Detail];
  if (!Value || !Iteration)
    return Value;
  std::optional<uint64_t> Step = value(N.Operands[1]);
  if (!Step || (N.opcode() != BO_Add && Iteration > MostWalked))
    return std::nullopt;
  TermType Type = typeFor(N.Type);
  if (N.opcode() != BO_Add) {
    for (; Value && Iteration; --Iteration)
      Value = applyBinary(N.opcode(), Type, *Value, *Step);
    return Value;
  }
  // After a wrap, the iterations before it no longer vouch for this one.
  std::optional<int64_t> Sum =
      llvm::checkedMulAdd<int64_t>(Iteration, *Step, *Value);
  return Sum && wrap(*Sum, Type) == uint64_t(*Sum) &&
                 (Type.isSigned() || *Sum >= 0)
             ? Sum
             : std::nullopt;
}

std::optional<uint64_t> Thread::computeOperation(const Node &N) {
  bool IsCast = N.Kind == Node::Cast;
  std::optional<uint64_t> Left = value(N.Operands[0]),
                          Right = IsCast || !Left ? Left : value(N.Operands[1]);
  if (!Left || !Right)
    return std::nullopt;
  auto Apply = [&](TermType From, TermType To) {
    return IsCast ? applyCast(From, To, *Left)
                  : applyBinary(N.opcode(), From, *Left, *Right);
  };
  TermType From = typeFor(Kernel.Nodes[N.Operands[0]].Type),
           To = typeFor(N.Type);
  std::optional<uint64_t> Result = Apply(From, To);
  // As for a counter, a wrap would let a loop go on that has ended.
  bool MayWrap = N.Used.All & ~(AllAxes | N.Used.Erratic) && From.isInteger() &&
                 To.isInteger();
  return !MayWrap || Result == Apply(IndexType, IndexType) ? Result
                                                           : std::nullopt;
}

std::optional<uint64_t> Thread::compute(const Node &N) {
  auto [A, B, C] = N.Operands;
  switch (N.Kind) {
  case Node::Unknown:
    return std::nullopt;
  case Node::Constant:
    // A negative constant may have been converted.
    return typeFor(N.Type) == N.Type ? N.Detail : wrap(N.Detail, IntType);
  case Node::Index:
    return Positions[N.Detail];
  case Node::Size:
    return Launch.Sizes[N.Detail];
  case Node::Slot:
    return Launch.Slots[N.Detail];
  case Node::Counter:
    return computeCounter(N);
  case Node::Both:
  case Node::Select:
    break;
  case Node::Binary:
  case Node::Cast:
    return computeOperation(N);
  }
  std::optional<uint64_t> Truth = value(A);
  if (N.Kind == Node::Both)
    return Truth == 0 || value(B) == 0 ? 0 : Truth ? value(B) : Truth;
  if (Truth)
    return value(*Truth ? B : C);
  return value(B) == value(C) ? value(B) : std::nullopt;
}

std::optional<uint64_t> Thread::value(Footprint::NodeId Id) {
  const Node &N = Kernel.Nodes[Id];
  Known &Last = Values[Id];
  if (Last.Time < Now) {
    std::optional<uint64_t> Value = compute(N);
    Last = {Value.value_or(0), N.Used.All ? Now : UINT32_MAX,
            Value.has_value()};
  }
  return Last.HasValue ? std::optional(Last.Bits) : std::nullopt;
}

/// Whether each earlier iteration of the loop leads to the next.
bool Thread::getsThrough(unsigned Loop) {
  uint64_t Iteration = Positions[Loop];
  Footprint::NodeId Continues = Kernel.Loops[Loop - FirstLoop].Continues;
  auto ContinuesAt = [&](uint64_t Earlier) {
    moveTo(Loop, Earlier);
    return value(Continues) == 1;
  };
  bool Result =
      !Iteration || (Kernel.uses(Continues).Erratic & bit(Loop)
                         ? Iteration <= MostWalked &&
                               llvm::all_of(llvm::seq(Iteration), ContinuesAt)
                         : ContinuesAt(0) && ContinuesAt(Iteration - 1));
  moveTo(Loop, Iteration);
  return Result;
}

bool Thread::makesAccess() {
  return value(Made.Condition).value_or(TrustsData) &&
         llvm::all_of(positionsIn(Made.Loops),
                      [&](unsigned Loop) { return getsThrough(Loop); });
}

std::optional<Target> Thread::target() {
  std::optional<uint64_t> Address = value(Made.Address);
  uint64_t Slot = Address ? ((*Address + bit(OffsetBits - 1)) >> OffsetBits) - 1
                          : UINT64_MAX;
  if (Slot >= Kernel.Slots.size() ||
      !(Kernel.uses(Made.Address).Slots & bit(Slot)) ||
      Kernel.Slots[Slot].Kind == Footprint::Slot::Number)
    return std::nullopt;
  return Target{unsigned(Slot), int64_t(*Address - baseAddress(Slot))};
}

bool Thread::tryAt(unsigned Variable, uint64_t Position) {
  uint64_t Before = Positions[Variable];
  moveTo(Variable, Position);
  if (makesAccess())
    return true;
  moveTo(Variable, Before);
  return false;
}

uint64_t Thread::endOf(unsigned Variable) const {
  return Variable < FirstLoop ? Launch.extent(Variable) : MostIterations;
}

bool Thread::findFirst(Variables Fixed) {
  if (std::optional<uint64_t> Truth = value(Made.Condition); Truth != 0)
    return Truth || TrustsData;
  auto Tested = positionsIn(Kernel.uses(Made.Condition).All & AllAxes & ~Fixed);
  // A thread that is singled out is mostly the last, or the last of a warp.
  for (unsigned Axis : Tested)
    for (uint64_t Position :
         {uint64_t(1), endOf(Axis) - 1, endOf(Axis) / 2, uint64_t(31)})
      if (Position < endOf(Axis) && tryAt(Axis, Position))
        return true;
  // A stencil leaves out its rim.
  for (uint64_t Rim : {1, 4}) {
    for (unsigned Axis : Tested)
      moveTo(Axis, Axis < FirstThreadAxis &&
                           llvm::is_contained(Tested, Axis + FirstThreadAxis)
                       ? 0
                       : std::min(Rim, endOf(Axis) - 1));
    if (makesAccess())
      return true;
  }
  return false;
}

void Thread::advance(unsigned Variable, uint64_t End) {
  uint64_t Low = Positions[Variable], High = End;
  if (Low + 1 >= End)
    return;
  if (Variable < FirstLoop) {
    constexpr uint64_t Period = 32;
    uint64_t Tries =
        Kernel.uses(Made.Condition).Erratic & bit(Variable) ? Period : 1;
    for (; Tries && High > Low + 1; --Tries)
      if (tryAt(Variable, --High))
        return;
  } else {
    for (uint64_t Step = 1; High == End && Low + Step < End; Step *= 2)
      if (tryAt(Variable, Low + Step))
        Low += Step;
      else
        High = Low + Step;
  }
  while (High - Low > 1) {
    uint64_t Middle = Low + (High - Low) / 2;
    (tryAt(Variable, Middle) ? Low : High) = Middle;
  }
}

void Thread::findLast(Variables Fixed) {
  Variables Free =
      Kernel.uses(Made.Address).All & (AllAxes | Made.Loops) & ~Fixed;
  // The longest steps come first.
  auto Order = positionsIn(Free & Made.Loops);
  for (unsigned Axis : {2, 1, 0, 5, 4, 3})
    if (Free & bit(Axis))
      Order.push_back(Axis);
  for (unsigned Variable : Order) {
    uint64_t Position = Positions[Variable];
    std::optional<uint64_t> Before = value(Made.Address);
    advance(Variable, endOf(Variable));
    if (value(Made.Address) < Before)
      moveTo(Variable, Position);
  }
}
