//===- Advice.h - Findings that may never come true -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules say what may go wrong, and note what they saw. This library, which
// knows no syntax tree, then decides what is likely and what is one cause.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_ADVICE_ADVICE_H
#define LAUNCHCHECK_ADVICE_ADVICE_H

#include "launchcheck/Formats/Finding.h"
#include "launchcheck/Rules/Launch.h"

namespace launchcheck {

/// Where a value comes from. Those from Argument on are the program's data.
enum class InputKind : uint8_t {
  /// A pointer, or a library's status.
  NoSize,
  /// A property of the device, or a thread's index.
  Device,
  /// A global, or what unseen code computes.
  Unseen,
  /// A dim3 that was passed whole, or one of its axes.
  Shape,
  /// A parameter, or a caller's memory.
  Argument,
  /// What unseen code tells of an object, as in "image.rows()".
  Accessor,
  /// An extent of a tensor other than its first.
  Dimension,
  /// The first extent of a tensor, or the number of items in a container.
  Count,
  /// The command line, the environment or a file.
  External,
  /// A result that was read back from the device.
  Computed
};

inline bool isData(InputKind Kind) { return Kind >= InputKind::Argument; }

struct InputInfo {
  InputKind Kind = InputKind::Unseen;
  /// What the source calls it, or empty.
  std::string Name;

  auto fields() { return std::tie(Kind, Name); }
};

/// What a user says that the inputs of this name are within.
struct InputRange {
  std::string Name;
  uint64_t Least, Most;
};

/// What the analysis saw that bears on whether a fault will happen.
struct Evidence {
  enum Signs : uint16_t {
    /// The grid divides by the input, and so makes up for it. Or the input is
    /// the shared size itself.
    IsSetting = 1 << 0,
    /// The kernel gets the input as an argument.
    IsToldToKernel = 1 << 1,
    /// The code bounds the input, and lets the failing value through.
    IsBoundedTooHigh = 1 << 2,
    /// The failing value is in a range that the user gave.
    IsDeclared = 1 << 3,
    /// An input that is not empty leaves no work: a quotient or a remainder is
    /// 0.
    RoundsToZero = 1 << 4,
    /// Another launch keeps an input of this name from the same fault.
    IsGuardedElsewhere = 1 << 5,
    /// The callers that were seen give no failing value.
    IsBoundedByCallers = 1 << 6,
    /// A condition on the way may be there to prevent the fault.
    MayBeGuarded = 1 << 7,
    /// Its rule is enabled, and only a name keeps it from being a warning.
    IsLowered = 1 << 8,
    /// A profile has the size near its limit, or beyond it.
    IsApproached = 1 << 9,
    /// The launch that guards it is in the same file.
    IsGuardedNearby = 1 << 10,
    /// The host has the input in 64 bits.
    IsWide = 1 << 11
  };
  uint16_t Seen = 0;
  /// The inputs of the size, the one that was varied first.
  std::vector<InputInfo> Inputs;
  /// How many of them are multiplied.
  unsigned Factors = 1;
  /// How much data the failing launch is likely to work on.
  uint64_t Items = 0;
  /// What the size may be at most, or 0 if the fault is not about a limit.
  uint64_t Limit = 0;

  bool has(Signs Sign) const { return Seen & Sign; }
  void set(Signs Sign, bool Holds = true) { Seen |= Holds ? Sign : 0; }

  auto fields() { return std::tie(Seen, Inputs, Factors, Items, Limit); }
};

/// One launch in one context, with a fault that it may have.
struct Advice {
  /// It is a warning if its rule is enabled, and otherwise a remark.
  Finding Shown;
  Operand Part = Operand::Grid;
  /// Negative if the fault is the whole part's.
  int Axis = -1;
  Evidence Why;
  /// Where the launch, or the call that stands for it, starts.
  Place Call;
  /// The expression to be fixed. It has no file if that is not the user's.
  PlacedLine Cause;
  /// The function that has the launch, unless that is a framework's or a
  /// wrapper.
  Place Function;
  /// The kernel's demangled symbol, or empty.
  std::string Symbol;
  /// The kernel and the target that it was found for.
  Kernel Resources;
  unsigned Capability = 0;
  /// The calls between the input and the launch.
  unsigned Depth = 0;
  /// The launch is a wrapper's, which gets this size from its callers.
  bool IsPassedOn = false;
  /// The positions of its visits in the file's summary.
  std::vector<uint32_t> Visits;

  auto fields() {
    return std::tie(Shown, Part, Axis, Why, Call, Cause, Function, Symbol,
                    Resources, Capability, Depth, IsPassedOn, Visits);
  }
};

/// A launch that keeps an input from causing a rule's fault.
struct Guard {
  Rule Id = Rule::UnboundedDim;
  std::string Input;
  Place Where;

  auto fields() { return std::tie(Id, Input, Where); }
};

struct AdviceList {
  std::vector<Advice> Items;
  std::vector<Guard> Guards;

  auto fields() { return std::tie(Items, Guards); }
};

} // namespace launchcheck

#endif // LAUNCHCHECK_ADVICE_ADVICE_H
