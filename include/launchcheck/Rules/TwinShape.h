//===- TwinShape.h - The shape that a twin is launched in -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin is a clone of a kernel that computes blockIdx, gridDim, threadIdx and
// blockDim from one extra parameter. This is the contract between the pass
// that makes twins and the runtime that launches them. A change to it needs
// new name suffixes, since objects outlive the release that built them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_TWINSHAPE_H
#define LAUNCHCHECK_RULES_TWINSHAPE_H

#include "launchcheck/Rules/Device.h"

namespace launchcheck {

/// Appended to a kernel's symbol.
namespace suffix {
/// A twin whose threads never meet, so that its blocks may be split.
inline constexpr std::string_view Splittable = "__lc1_split";
/// A twin whose blocks must stay whole.
inline constexpr std::string_view Whole = "__lc1_whole";
/// A twin compiled for the largest block, and so for few registers.
inline constexpr std::string_view Capped = "__lc1_capped";
/// A twin compiled for the largest block that its file launches it with.
inline constexpr std::string_view Fitted = "__lc1_capped_to_fit";
/// A string that says why there is no splittable twin.
inline constexpr std::string_view Reason = "__lc1_reason";
} // namespace suffix

/// Divides by multiplying: N / Value is mulhi(2 * N, Multiplier) >> Shift for
/// N below 2^63. Below 2^31 the same holds in 32 bits with NarrowMultiplier.
struct Divisor {
  uint64_t Multiplier;
  uint32_t NarrowMultiplier;
  uint32_t Shift;
  uint32_t Value;
};

/// \p Value is from 1 to 2^31.
Divisor makeDivisor(uint32_t Value);

/// The twin's extra parameter. Physical blocks are one-dimensional. In linear
/// order, each run of \c Parts of them is one requested block.
struct TwinParameter {
  /// Physical blocks from this linear index on are padding.
  uint64_t UsedBlocks;
  /// Threads of a requested block from this linear index on are padding.
  uint32_t Threads;
  uint32_t GridZ, BlockZ;
  /// Nonzero if blocks are split, or the physical grid has more than one axis.
  /// Other launches have no padding, and take a shorter prologue.
  uint32_t Wide;
  Divisor Parts, GridX, GridY, BlockX, BlockY;
};

struct TwinShape {
  Extent Grid;
  Extent Block;
  TwinParameter Parameter;
};

/// Lays out \p L, which has no empty or overflowed axis, in blocks of at most
/// \p MaxThreads. Larger blocks are split on warp boundaries. Returns nothing
/// if no legal grid is large enough.
std::optional<TwinShape> planTwinShape(const Launch &L, uint32_t MaxThreads,
                                       const Device &D);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_TWINSHAPE_H
