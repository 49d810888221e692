//===- Range.cpp - Sets of integers that wrap round -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Range.h"

using namespace launchcheck::ptx;

Range Range::of(Type T) {
  Integer Low = T.Kind == 's' ? -powerOfTwo(T.Bits - 1) : 0;
  return {Low, Low + powerOfTwo(T.Bits) - 1};
}

/// Moves \p R by whole periods, to start within the first period of \p T.
static Range lowest(const Range &R, Type T) {
  Integer Period = powerOfTwo(std::min(R.Zeros, T.Bits));
  Integer Start = Range::of(T).Low;
  Integer Low = Start + ((R.Low - Start) & (Period - 1));
  return {Low, Low + (R.High - R.Low), R.Zeros};
}

/// Where the last of its periods within \p T ends.
static Integer highest(const Range &R, Type T) {
  return lowest(R, T).High + powerOfTwo(T.Bits) -
         powerOfTwo(std::min(R.Zeros, T.Bits));
}

bool Range::wraps(Type T) const {
  return !Zeros || highest(*this, T) > of(T).High;
}

Range Range::as(Type T) const {
  return wraps(T) ? of(T) : Range{lowest(*this, T).Low, highest(*this, T)};
}

/// Keeps the numbers small. A range that goes all the way round is left with
/// the \p Zeros that all its numbers end in.
static Range reduce(const Range &R, unsigned Bits, unsigned Zeros = 0) {
  if (R.High - R.Low >= powerOfTwo(Bits))
    return {0, 0, std::min(Zeros, R.Zeros)};
  Range Near = lowest({R.Low, R.High}, {'s', Bits});
  return {Near.Low, Near.High, R.Zeros < Bits ? R.Zeros : 64};
}

Range launchcheck::ptx::add(const Range &A, const Range &B, unsigned Bits) {
  return reduce({A.Low + B.Low, A.High + B.High, std::min(A.Zeros, B.Zeros)},
                Bits);
}

Range launchcheck::ptx::hull(const Range &A, const Range &B, unsigned Bits) {
  return reduce({std::min(A.Low, B.Low), std::max(A.High, B.High),
                 std::min(A.Zeros, B.Zeros)},
                Bits);
}

/// How many low bits are zero in all its numbers, as far as it shows.
static unsigned trailingZeros(const Range &R) {
  if (R.Low != R.High)
    return 0;
  return std::min(R.Zeros,
                  uint64_t(R.Low) ? unsigned(__builtin_ctzll(R.Low)) : 64);
}

Range launchcheck::ptx::multiply(const Range &A, const Range &B,
                                 unsigned Bits) {
  unsigned Zeros = std::min(trailingZeros(A) + trailingZeros(B), 64U);
  Integer Corners[4];
  for (unsigned I = 0; I < 4; ++I)
    if (__builtin_mul_overflow(I & 1 ? A.High : A.Low, I & 2 ? B.High : B.Low,
                               &Corners[I]) ||
        std::max(Corners[I], ~Corners[I]) >= powerOfTwo(125))
      return {0, 0, Zeros};
  auto [Low, High] = std::minmax_element(Corners, Corners + 4);
  return reduce(
      {*Low, *High,
       std::min({A.Zeros + trailingZeros(B), B.Zeros + trailingZeros(A), 64U})},
      Bits, Zeros);
}
