//===- TwinShape.h - The shape that a twin is launched in -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A twin is a clone of a kernel that computes blockIdx, gridDim, threadIdx and
// blockDim from one extra parameter. This is the contract between the pass
// that makes twins and the runtime that launches them. A change to it needs
// a new generation, so that the twins of an earlier release are never found.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RULES_TWINSHAPE_H
#define LAUNCHCHECK_RULES_TWINSHAPE_H

#include "launchcheck/Rules/Device.h"

namespace launchcheck {

/// A twin's symbol is its kernel's, then a generation, then its kind.
namespace suffix {
inline constexpr std::string_view Generation = "__lc3";
/// A twin whose threads never meet, so that its blocks may be split.
inline constexpr std::string_view Splittable = "_split";
/// A twin whose blocks must stay whole.
inline constexpr std::string_view Whole = "_whole";
/// A twin compiled for the largest block, and so for few registers.
inline constexpr std::string_view Capped = "_capped";
/// A twin compiled for a smaller block, which is likely to be launched.
inline constexpr std::string_view Fitted = "_capped_to_fit";
/// A twin of any kind that the runtime made from its kernel's PTX.
inline constexpr std::string_view FromPtx = "_from_ptx";
/// After a twin's symbol, one of these names a pointer to it. The second says
/// that no thread waits for another block.
inline constexpr std::string_view Waiting = "_waiting";
inline constexpr std::string_view Independent = "_independent";
/// This one is there too unless the twin has an assert. The driver is slow to
/// say that a name is missing.
inline constexpr std::string_view NoAssert = "_no_assert";
/// Directly after a kernel's symbol: a string that says why there is no
/// splittable twin.
inline constexpr std::string_view Reason = "__lc3_reason";
/// The same, of a fixed size, for a kernel that several files may define.
inline constexpr std::string_view MergedReason = "__lc3_merged_reason";
} // namespace suffix

bool isTwinSymbol(std::string_view Symbol);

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

/// The indices of most launches, in a few instructions that depend little on
/// each other, since a short kernel waits for them before its first load.
struct QuickIndices {
  /// Zero if these formulas do not hold for the launch.
  uint32_t Apply;
  /// With T the physical thread, threadIdx is (T & MaskX, (T >> ShiftY) &
  /// MaskY, T >> ShiftZ).
  uint32_t MaskX, ShiftY, MaskY, ShiftZ;
  /// Physical block B is in row mulhi(B + 1, ToRow) of the whole grid, and in
  /// plane mulhi(B + 1, ToPlane).
  uint32_t ToRow, ToPlane;
  /// Negated, so that a remainder is one multiply-add.
  uint32_t MinusGridX, MinusGridY;
};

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
  QuickIndices Quick;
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

/// What the block and the thread of a twin stand for, as a phrase.
std::string describePhysicalIndices(const Launch &L, const TwinShape &Shape);

} // namespace launchcheck

#endif // LAUNCHCHECK_RULES_TWINSHAPE_H
