//===- Estimate.h - What a register may hold in a launch ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_PTX_ESTIMATE_H
#define LAUNCHCHECK_LIB_PTX_ESTIMATE_H

#include "Range.h"

namespace launchcheck::ptx {

/// How much a constant can add to a widened number, or take from it, before the
/// 32-bit sum would wrap. Negative if the number itself wraps.
struct Room {
  static constexpr Integer Unlimited = Integer(1) << 96;
  Integer Up = Unlimited, Down = Unlimited;
};

/// How a register depends on what a loop carries from round to round.
struct Dependence {
  /// If set, the ranges are of the difference from this register.
  std::string_view Base;
  /// It depends on that in any way.
  bool Varies = false;
};

struct Estimate {
  /// At least all that it holds in the launch that was asked for.
  Range Asked;
  /// At most what it may hold within the hardware's limits, for all that a
  /// compiler can tell.
  Range Legal;
  /// It depends on an index that is beyond those limits.
  bool IsBeyond = false;
  /// It depends on what is not known here, such as an argument.
  bool IsLoose = false;
  /// Nothing bounds that part of it.
  bool IsFree = false;
  /// It may fall as an index beyond the limits grows.
  bool Falls = false;
  /// For a 64-bit sum: the least room of its terms, and its constants.
  Room Spare;
  Integer Added = 0, Taken = 0;
  Dependence OnLoop;

  static Estimate constant(Integer Value) {
    return {Range::only(Value), Range::only(Value)};
  }
  /// A compiler knows no more of it than we do.
  static Estimate opaque(Type T);
  /// A compiler may know anything of it.
  static Estimate unknown();

  /// Whether, as an address with this offset, it may hide a sum that wraps.
  bool hidesWrap(Integer Offset) const;
};

/// Makes \p Result depend on all that the inputs depend on.
Estimate inherit(Estimate Result, const std::vector<Estimate> &In);

/// It is one of the two.
Estimate either(const Estimate &A, const Estimate &B, unsigned Bits);

/// The result of \p S, given its inputs.
Estimate evaluate(const Statement &S, const std::vector<Estimate> &In);

} // namespace launchcheck::ptx

#endif // LAUNCHCHECK_LIB_PTX_ESTIMATE_H
