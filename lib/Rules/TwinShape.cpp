//===- TwinShape.cpp - The shape that a twin is launched in ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/TwinShape.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

bool launchcheck::isTwinSymbol(std::string_view Symbol) {
  return contains(Symbol, concat(suffix::Generation, '_'));
}

static uint64_t divideCeil(uint64_t A, uint64_t B) {
  return A / B + (A % B != 0);
}

static uint32_t log2Ceil(uint64_t Value) {
  return Value > 1 ? 64 - __builtin_clzll(Value - 1) : 0;
}

Divisor launchcheck::makeDivisor(uint32_t Value) {
  uint32_t Shift = log2Ceil(Value);
  auto Reciprocal = [&](unsigned Bits) {
    return ((__uint128_t(1) << (Bits - 1 + Shift)) + Value - 1) / Value;
  };
  return {uint64_t(Reciprocal(64)), uint32_t(Reciprocal(32)), Shift, Value};
}

/// An M for which mulhi(N + 1, M) is N / By for every N below \p Count.
static std::optional<uint32_t> quickMultiplier(uint64_t By, uint64_t Count) {
  if (By >= Count)
    return 0;
  constexpr uint64_t Whole = uint64_t(1) << 32;
  uint64_t Multiplier = (Whole - 1) / By, Error = Whole - Multiplier * By;
  return Count * Error <= Whole ? std::optional<uint32_t>(Multiplier)
                                : std::nullopt;
}

/// For a launch that has neither padding nor split blocks.
static QuickIndices planQuickIndices(const Launch &L) {
  auto [X, Y, Z] = L.Block;
  uint32_t BitsX = log2Ceil(X), BitsY = log2Ceil(Y);
  // Only the outermost axis that is in use can leave part of its bits unused.
  if ((X != 1U << BitsX && Y * Z > 1) || (Y != 1U << BitsY && Z > 1))
    return {};
  uint64_t Blocks = volume(L.Grid);
  std::optional<uint32_t> ToRow = quickMultiplier(L.Grid[0], Blocks);
  std::optional<uint32_t> ToPlane =
      quickMultiplier(uint64_t(L.Grid[0]) * L.Grid[1], Blocks);
  if (!ToRow || !ToPlane)
    return {};
  return {/*Apply=*/1,       (1U << BitsX) - 1, BitsX,
          (1U << BitsY) - 1, BitsX + BitsY,     *ToRow,
          *ToPlane,          -L.Grid[0],        -L.Grid[1]};
}

std::optional<TwinShape> launchcheck::planTwinShape(const Launch &L,
                                                    uint32_t MaxThreads,
                                                    const Device &D) {
  uint64_t Threads = volume(L.Block);
  uint64_t Parts = 1;
  uint64_t ThreadsPerPart = Threads;
  if (Threads > MaxThreads) {
    if (Threads > INT32_MAX / 2 || MaxThreads < WarpSize)
      return std::nullopt;
    uint64_t Warps = divideCeil(Threads, WarpSize);
    Parts = divideCeil(Warps, MaxThreads / WarpSize);
    ThreadsPerPart = divideCeil(Warps, Parts) * WarpSize;
  }

  uint64_t Blocks = 0;
  if (__builtin_mul_overflow(volume(L.Grid), Parts, &Blocks) ||
      Blocks > volume(D.MaxGrid))
    return std::nullopt;
  // Even rows keep the padding below one block for each row.
  uint64_t Rows = divideCeil(Blocks, D.MaxGrid[0]);
  uint64_t Z = divideCeil(Rows, D.MaxGrid[1]);
  uint64_t Y = divideCeil(Rows, Z);
  uint64_t X = divideCeil(Blocks, Y * Z);

  bool Wide = Rows > 1 || Parts > 1;
  return TwinShape{{uint32_t(X), uint32_t(Y), uint32_t(Z)},
                   {uint32_t(ThreadsPerPart), 1, 1},
                   {Blocks, uint32_t(Threads), L.Grid[2], L.Block[2], Wide,
                    makeDivisor(Parts), makeDivisor(L.Grid[0]),
                    makeDivisor(L.Grid[1]), makeDivisor(L.Block[0]),
                    makeDivisor(L.Block[1]),
                    Wide ? QuickIndices{} : planQuickIndices(L)}};
}

/// The axes of the position that has the linear index \p Name.
static std::string formulaFor(const std::string &Name, const Extent &Size) {
  std::string Text;
  uint64_t Below = 1;
  for (uint32_t Axis : Size) {
    std::string Formula = Below > 1 ? concat(Name, " / ", Below) : Name;
    Below *= Axis;
    if (Below < volume(Size))
      Formula += concat(" % ", Axis);
    Text += concat(Text.empty() ? "(" : ", ", Axis > 1 ? Formula : "0");
  }
  return Text + ')';
}

std::string launchcheck::describePhysicalIndices(const Launch &L,
                                                 const TwinShape &Shape) {
  std::string Printed = "B,0,0", Block = "B", Thread = "T";
  if (auto [X, Y, Z] = Shape.Grid; Y > 1 || Z > 1) {
    Printed = "X,Y,Z";
    Block = concat("(X + ", X, " * (Y + ", Y, " * Z))");
  }
  if (uint32_t Parts = Shape.Parameter.Parts.Value; Parts > 1) {
    Thread = concat('(', Block, " % ", Parts, " * ", Shape.Block[0], " + T)");
    Block += concat(" / ", Parts);
  }
  return concat("block [", Printed,
                "] and thread [T,0,0], which stand for "
                "blockIdx ",
                formulaFor(Block, L.Grid), " and threadIdx ",
                formulaFor(Thread, L.Block));
}
