//===- Footprint.h - The memory that a kernel's threads touch -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A footprint is the trace of one run of a kernel, as formulas in the kernel's
// arguments and indices. It serves every launch of that kernel. It has no
// pointer into an AST, so another file's launch can use it too.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINT_H
#define LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINT_H

#include "Engine/Trace.h"
#include "launchcheck/Formats/Finding.h"

namespace launchcheck {

/// A set of what tells one access of a launch from another: a bit for each axis
/// of blockIdx, then of threadIdx, then for the iteration of each loop.
using Variables = uint64_t;
inline constexpr unsigned FirstThreadAxis = 3, FirstLoop = 6,
                          MostVariables = 64;
inline constexpr Variables AllAxes = (1 << FirstLoop) - 1;
inline constexpr uint64_t bit(unsigned Position) {
  return uint64_t(1) << Position;
}

/// The positions of the bits that are set, from the lowest.
inline llvm::SmallVector<unsigned, 8> positionsIn(uint64_t Set) {
  llvm::SmallVector<unsigned, 8> Positions;
  for (; Set; Set &= Set - 1)
    Positions.push_back(llvm::countr_zero(Set));
  return Positions;
}

struct Footprint {
  /// A position in Nodes. The node at 0 is a value that is lost.
  using NodeId = uint32_t;
  /// A position in Sources. 0 is none.
  using SourceId = uint32_t;

  /// What a value is computed from.
  struct Uses {
    Variables All = 0;
    /// The value may rise and fall as one of these grows.
    Variables Erratic = 0;
    /// Neighbouring values of one of these may give the same.
    Variables Coarse = 0;
    /// A bit for each of Slots.
    uint64_t Slots = 0;
    /// A bit for each axis of gridDim, then of blockDim.
    uint32_t Sizes = 0;
    /// It reads the program's data, or a value that is lost.
    uint16_t HasData = 0, HasLost = 0;

    void operator|=(const Uses &Other) {
      All |= Other.All;
      Erratic |= Other.Erratic;
      Coarse |= Other.Coarse;
      Slots |= Other.Slots;
      Sizes |= Other.Sizes;
      HasData |= Other.HasData;
      HasLost |= Other.HasLost;
    }
  };

  /// Its operands come before it.
  struct Node {
    enum KindType : uint16_t {
      Unknown,
      /// Detail is the bits, the axis, or the position in Slots.
      Constant,
      Index,
      Size,
      Slot,
      /// Detail is the variable of a loop. The value starts as the first
      /// operand, and each iteration applies Operator and the second.
      Counter,
      Binary,
      Cast,
      Select,
      /// The conditions of a path: the earlier ones, and the last.
      Both
    } Kind = Unknown;
    TermType Type = AggregateType;
    uint32_t Operator = 0;
    uint64_t Detail = 0;
    std::array<NodeId, 3> Operands = {};
    SourceId Source = 0;
    Uses Used{};

    clang::BinaryOperatorKind opcode() const {
      return clang::BinaryOperatorKind(Operator);
    }
  };

  /// What is the same for all threads, and is no size of the launch.
  struct Slot {
    enum KindType : uint8_t {
      Number,
      Pointer,
      Global,
      StaticShared,
      DynamicShared
    } Kind;
    /// For an argument, its position and that of each part on the way into it.
    /// A record's bases come before its fields.
    std::vector<uint32_t> Path{};
    TermType Type = AddressType;
    /// These are for a shared variable.
    /// \{
    std::string Name{};
    uint64_t Bytes = 0;
    /// \}

    auto fields() { return std::tie(Kind, Path, Type, Name, Bytes); }
  };

  struct Access {
    NodeId Address, Condition;
    /// The loops that it is in.
    Variables Loops;
    uint64_t Bytes;
    AccessKind Kind;
    SourceId Source;
  };

  struct Loop {
    /// Whether an iteration leads to the next.
    NodeId Continues = 0;
  };

  /// An expression of the user's.
  struct Source {
    /// The raw encodings of its range, in the kernel's own parse.
    uint32_t Begin = 0, End = 0;
    /// These stand in for them in other files.
    /// \{
    PlacedLine Shown{};
    RuleSet Silenced{};
    /// \}

    auto fields() { return std::tie(Begin, End, Shown, Silenced); }
  };

  std::vector<Node> Nodes;
  std::vector<Slot> Slots;
  std::vector<Access> Accesses;
  std::vector<Loop> Loops;
  std::vector<Source> Sources;

  const Uses &uses(NodeId Id) const { return Nodes[Id].Used; }
  /// The slots of the given kinds.
  uint64_t slotsOf(std::initializer_list<Slot::KindType> Kinds) const {
    uint64_t Set = 0;
    for (auto [Position, Each] : llvm::enumerate(Slots))
      Set |= llvm::is_contained(Kinds, Each.Kind) ? bit(Position) : 0;
    return Set;
  }
  uint64_t sharedSlots() const {
    return slotsOf({Slot::StaticShared, Slot::DynamicShared});
  }
  uint64_t globalSlots() const {
    return slotsOf({Slot::Pointer, Slot::Global});
  }

  auto fields() { return std::tie(Nodes, Slots, Accesses, Loops, Sources); }
};

// The cache's keys have their bytes.
static_assert(std::has_unique_object_representations_v<Footprint::Node> &&
              std::has_unique_object_representations_v<Footprint::Access>);

} // namespace launchcheck

#endif // LAUNCHCHECK_LIB_ANALYSIS_KERNEL_FOOTPRINT_H
