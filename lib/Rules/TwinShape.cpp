//===- TwinShape.cpp - The shape that a twin is launched in ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/TwinShape.h"

using namespace launchcheck;

static uint64_t divideCeil(uint64_t A, uint64_t B) {
  return A / B + (A % B != 0);
}

Divisor launchcheck::makeDivisor(uint32_t Value) {
  uint32_t Shift = 0;
  while ((uint64_t(1) << Shift) < Value)
    ++Shift;
  auto Reciprocal = [&](unsigned Bits) {
    return ((__uint128_t(1) << (Bits - 1 + Shift)) + Value - 1) / Value;
  };
  return {uint64_t(Reciprocal(64)), uint32_t(Reciprocal(32)), Shift, Value};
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

  return TwinShape{{uint32_t(X), uint32_t(Y), uint32_t(Z)},
                   {uint32_t(ThreadsPerPart), 1, 1},
                   {Blocks, uint32_t(Threads), L.Grid[2], L.Block[2],
                    Rows > 1 || Parts > 1, makeDivisor(Parts),
                    makeDivisor(L.Grid[0]), makeDivisor(L.Grid[1]),
                    makeDivisor(L.Block[0]), makeDivisor(L.Block[1])}};
}
