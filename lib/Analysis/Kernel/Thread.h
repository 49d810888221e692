//===- Thread.h - One thread of one launch --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_KERNEL_THREAD_H
#define LAUNCHCHECK_LIB_ANALYSIS_KERNEL_THREAD_H

#include "Kernel/Footprint.h"

namespace launchcheck {

/// A launch as its kernel sees it. What is not known is unset.
struct LaunchValues {
  /// The axes of the grid, and then of the block.
  std::array<std::optional<uint64_t>, FirstLoop> Sizes;
  std::optional<uint64_t> Shared;
  /// One for each slot. A pointer that is not null has its baseAddress.
  llvm::SmallVector<std::optional<uint64_t>, 8> Slots;

  /// How many values of the axis are sure to be launched.
  uint64_t extent(unsigned Axis) const { return Sizes[Axis].value_or(1); }
  bool operator<(const LaunchValues &Other) const {
    return std::tie(Sizes, Shared, Slots) <
           std::tie(Other.Sizes, Other.Shared, Other.Slots);
  }
};

/// The objects lie far apart, so an address tells which one it was made from.
inline constexpr unsigned OffsetBits = 52;
inline uint64_t baseAddress(unsigned Slot) {
  return uint64_t(Slot + 1) << OffsetBits;
}

/// Where an access starts.
struct Target {
  unsigned Slot;
  int64_t Offset;
};

/// Evaluates a footprint's formulas for one access, at one value of each index
/// and of each loop that it is in.
class Thread {
public:
  enum class Arithmetic {
    Actual,
    /// No 32-bit value wraps or is cut.
    Intended
  };

  /// It starts with each variable at 0.
  Thread(const Footprint &Kernel, const LaunchValues &Launch,
         const Footprint::Access &Made, Arithmetic Mode = Arithmetic::Actual);

  const Footprint::Access &access() const { return Made; }
  uint64_t position(unsigned Variable) const { return Positions[Variable]; }
  /// An index may lie beyond the launch.
  void moveTo(unsigned Variable, uint64_t Position);
  void setArithmetic(Arithmetic New);
  /// Takes a test of the program's data to let it through. That is enough for
  /// advice.
  void trustData() { TrustsData = !Kernel.uses(Made.Condition).HasLost; }

  std::optional<uint64_t> value(Footprint::NodeId Id);
  /// Whether it is certain to make the access.
  bool makesAccess();
  std::optional<Target> target();

  /// These leave the \p Fixed variables alone.
  /// \{

  /// Moves to an early thread that makes the access, or returns false.
  bool findFirst(Variables Fixed = 0);
  /// Moves on from there, to as high an address as it can find.
  void findLast(Variables Fixed = 0);
  /// \}

  /// Moves on to the last position below \p End at which it makes the access,
  /// if it does so at all before that.
  void advance(unsigned Variable, uint64_t End);

private:
  std::optional<uint64_t> compute(const Footprint::Node &N);
  std::optional<uint64_t> computeOperation(const Footprint::Node &N);
  std::optional<uint64_t> computeCounter(const Footprint::Node &N);
  TermType typeFor(TermType Type) const;
  bool getsThrough(unsigned Loop);
  bool tryAt(unsigned Variable, uint64_t Position);
  uint64_t endOf(unsigned Variable) const;

  const Footprint &Kernel;
  const LaunchValues &Launch;
  const Footprint::Access &Made;
  Arithmetic Mode;
  bool TrustsData = false;
  llvm::SmallVector<uint64_t, 12> Positions;
  struct Known {
    uint64_t Bits;
    /// It holds until Now passes this.
    uint32_t Time;
    bool HasValue;
  };
  std::vector<Known> Values;
  uint32_t Now = 1;
};

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_KERNEL_THREAD_H
