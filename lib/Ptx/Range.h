//===- Range.h - Sets of integers that wrap round -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_RANGE_H
#define LAUNCHCHECK_LIB_PTX_RANGE_H

#include "Function.h"
#include <algorithm>

namespace launchcheck::ptx {

using Integer = __int128_t;

inline Integer powerOfTwo(unsigned Exponent) { return Integer(1) << Exponent; }

/// The numbers from Low to High, each plus any multiple of a period. Like a
/// register it has no sign, until it is read as some type.
struct Range {
  Integer Low = 0, High = 0;
  /// The period is 2 to this power. With 64 there is none.
  unsigned Zeros = 64;

  static Range only(Integer Value) { return {Value, Value}; }
  static Range of(Type T);

  std::optional<Integer> constant() const {
    return Low == High && Zeros == 64 ? std::optional(Low) : std::nullopt;
  }
  /// Whether the largest number of \p T and its successor are both in it.
  bool wraps(Type T) const;
  /// Its numbers as \p T, with no period.
  Range as(Type T) const;
};

/// Each keeps only the low \p Bits.
/// \{
Range add(const Range &A, const Range &B, unsigned Bits);
Range multiply(const Range &A, const Range &B, unsigned Bits);
Range hull(const Range &A, const Range &B, unsigned Bits);
/// \}

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_RANGE_H
