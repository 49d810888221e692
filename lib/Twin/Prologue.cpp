//===- Prologue.cpp - The indices that a twin's code sees -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rules/TwinShape.h explains the formulas.
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Twin/Prologue.h"
#include "launchcheck/Rules/TwinShape.h"

using namespace launchcheck;

static constexpr std::string_view Names[IndexCount] = {
    "%tid.x",   "%tid.y",   "%tid.z",   "%ntid.x",   "%ntid.y",   "%ntid.z",
    "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z"};

std::string launchcheck::indexName(unsigned Index) {
  return std::string(Names[Index]);
}

std::optional<unsigned> launchcheck::indexNamed(std::string_view Name) {
  for (unsigned Index = 0; Index < IndexCount; ++Index)
    if (Names[Index] == Name)
      return Index;
  return std::nullopt;
}

namespace {
class Formulas {
public:
  using Value = PrologueBuilder::Value;
  using Values = std::vector<Value>;

  explicit Formulas(PrologueBuilder &B)
      : B(B), Thread(B.read(ThreadIdx)), Block(B.read(BlockIdx)) {}

  std::array<Value, IndexCount> write() {
    // The quick formulas come first, so that they need not wait for the branch.
    Values Quick = writeQuick();
    Values At = B.choose(
        quick(offsetof(QuickIndices, Apply)), [&] { return Quick; },
        [&] { return writeGeneral(); });
    return {At[0],
            At[1],
            At[2],
            size(offsetof(TwinParameter, BlockX)),
            size(offsetof(TwinParameter, BlockY)),
            field(offsetof(TwinParameter, BlockZ)),
            At[3],
            At[4],
            At[5],
            size(offsetof(TwinParameter, GridX)),
            size(offsetof(TwinParameter, GridY)),
            field(offsetof(TwinParameter, GridZ))};
  }

private:
  /// This and writeGeneral give the axes of threadIdx, then those of blockIdx.
  Values writeQuick() {
    Value Next = B.apply(B.Add, Block, B.constant(1));
    Value Row = withQuick(B.MultiplyHigh, Next, offsetof(QuickIndices, ToRow));
    Value Plane =
        withQuick(B.MultiplyHigh, Next, offsetof(QuickIndices, ToPlane));
    Value AboveX =
        withQuick(B.ShiftRight, Thread, offsetof(QuickIndices, ShiftY));
    return {withQuick(B.And, Thread, offsetof(QuickIndices, MaskX)),
            withQuick(B.And, AboveX, offsetof(QuickIndices, MaskY)),
            withQuick(B.ShiftRight, Thread, offsetof(QuickIndices, ShiftZ)),
            multiplyAdd(Row, quick(offsetof(QuickIndices, MinusGridX)), Block),
            multiplyAdd(Plane, quick(offsetof(QuickIndices, MinusGridY)), Row),
            Plane};
  }

  Values writeGeneral() {
    Values At = B.choose(
        field(offsetof(TwinParameter, Wide)), [&] { return writeWide(); },
        [&] { return splitBlockIndex(Block, Thread); });
    auto [Row, X] = divide(At[3], offsetof(TwinParameter, BlockX));
    auto [Z, Y] = divide(Row, offsetof(TwinParameter, BlockY));
    return {X, Y, Z, At[0], At[1], At[2]};
  }

  Values writeWide() {
    Value Plane = B.read(BlockIdx + 2), Height = B.read(GridDim + 1);
    Value Row = B.convert(multiplyAdd(Plane, Height, B.read(BlockIdx + 1)));
    Value Width = B.convert(B.read(GridDim));
    Value Linear = multiplyAdd(Row, Width, B.convert(Block));
    B.exitUnlessBelow(Linear, B.load(offsetof(TwinParameter, UsedBlocks), 64));
    auto [Requested, Part] = divide(Linear, offsetof(TwinParameter, Parts));
    Value InBlock = multiplyAdd(Part, B.read(BlockDim), Thread);
    B.exitUnlessBelow(InBlock, field(offsetof(TwinParameter, Threads)));
    return splitBlockIndex(Requested, InBlock);
  }

  /// The axes of blockIdx, then the linear index of the thread.
  Values splitBlockIndex(Value Linear, Value InBlock) {
    auto [Row, X] = divide(Linear, offsetof(TwinParameter, GridX));
    auto [Z, Y] = divide(Row, offsetof(TwinParameter, GridY));
    return {X, Y, narrow(Z), InBlock};
  }

  /// The quotient, and the remainder in 32 bits, by the Divisor at \p Offset.
  std::pair<Value, Value> divide(Value N, size_t Offset) {
    Value Multiplier =
        B.load(Offset + (N.Bits == 64 ? offsetof(Divisor, Multiplier)
                                      : offsetof(Divisor, NarrowMultiplier)),
               N.Bits);
    Value Twice = B.apply(B.ShiftLeft, N, B.constant(1));
    Value High = B.apply(B.MultiplyHigh, Twice, Multiplier);
    Value Quotient =
        B.apply(B.ShiftRight, High, field(Offset + offsetof(Divisor, Shift)));
    Value Size = size(Offset);
    Value Multiple = B.apply(B.Multiply, narrow(Quotient), Size);
    return {Quotient, B.apply(B.Subtract, narrow(N), Multiple)};
  }

  Value multiplyAdd(Value Left, Value Right, Value Addend) {
    return B.apply(B.Add, B.apply(B.Multiply, Left, Right), Addend);
  }
  Value narrow(Value N) { return N.Bits == 64 ? B.convert(N) : N; }
  Value field(size_t Offset) { return B.load(Offset, 32); }
  Value size(size_t OfDivisor) {
    return field(OfDivisor + offsetof(Divisor, Value));
  }
  Value quick(size_t Offset) {
    return field(offsetof(TwinParameter, Quick) + Offset);
  }
  Value withQuick(PrologueBuilder::Operation Kind, Value N, size_t Offset) {
    return B.apply(Kind, N, quick(Offset));
  }

  PrologueBuilder &B;
  /// The physical ones.
  Value Thread, Block;
};
} // namespace

std::array<PrologueBuilder::Value, IndexCount>
launchcheck::buildPrologue(PrologueBuilder &B) {
  return Formulas(B).write();
}
