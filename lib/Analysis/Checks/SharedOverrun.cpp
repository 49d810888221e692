//===- SharedOverrun.cpp - Threads index past their shared memory ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelRule.h"
#include "Values/ForFindings.h"
#include "launchcheck/Rules/Text.h"
#include <map>

using namespace launchcheck;

namespace {
struct Overrun {
  const Footprint::Access *Made;
  Target At;
  uint64_t Room;
  Extent ByThread;

  /// How many bytes lie between the object and the far end of the access.
  uint64_t excess() const {
    return At.Offset < 0 ? -At.Offset : At.Offset + Made->Bytes - Room;
  }
};
} // namespace

static bool isShared(const Footprint &Kernel, const Footprint::Access &A) {
  // A library may lay out its own storage differently on the device.
  return A.Kind != AccessKind::Unseen && A.Bytes && A.Source &&
         Kernel.uses(A.Address).Slots & Kernel.sharedSlots();
}

static std::optional<Overrun> overrunBy(Thread &T, const Footprint &Kernel,
                                        const LaunchValues &Launch) {
  std::optional<Target> At = T.target();
  if (!At || !(Kernel.sharedSlots() & bit(At->Slot)))
    return std::nullopt;
  const Footprint::Slot &Object = Kernel.Slots[At->Slot];
  std::optional<uint64_t> Room = Object.Kind == Footprint::Slot::DynamicShared
                                     ? Launch.Shared
                                     : Object.Bytes;
  // An address in shared memory has 32 bits.
  At->Offset = int32_t(At->Offset);
  if (!Room || Room == UINT64_MAX ||
      (At->Offset >= 0 && At->Offset + T.access().Bytes <= *Room))
    return std::nullopt;
  Extent Index;
  for (auto [Axis, Position] : llvm::enumerate(Index))
    Position = T.position(FirstThreadAxis + Axis);
  return Overrun{&T.access(), *At, *Room, Index};
}

/// The worst that some thread is certain to make.
static std::optional<Overrun> findOverrun(const Footprint &Kernel,
                                          const LaunchValues &Launch) {
  std::optional<Overrun> Worst;
  for (const Footprint::Access &A : Kernel.Accesses) {
    if (!isShared(Kernel, A))
      continue;
    Thread T(Kernel, Launch, A);
    auto Consider = [&] {
      if (std::optional<Overrun> Found = overrunBy(T, Kernel, Launch);
          Found && (!Worst || Found->excess() > Worst->excess()))
        Worst = Found;
    };
    if (!T.findFirst())
      continue;
    Consider();
    T.findLast();
    Consider();
  }
  return Worst;
}

/// Each input by itself, and all together, at sizes from none to large.
static std::vector<Sample> spreadOf(const Sampler &Launch,
                                    const Unknowns &Varied) {
  std::vector<Sample> All{*Launch.smallest()};
  if (Varied.empty())
    return All;
  auto Add = [&](std::optional<Sample> S) {
    if (S)
      All.push_back(std::move(*S));
  };
  for (uint64_t Value : {2, 16, 33, 64, 256, 1024, 1 << 14})
    Add(Launch.allAt(Value));
  for (const UnknownTerm *Input : Varied)
    for (uint64_t Value : {0, 32, 33, 256, 1024, 1 << 12, 48 << 10, 1 << 20})
      Add(Launch.at(Binding(Input, Value), *Launch.smallest()));
  return All;
}

/// The room may catch up with the index only just below the hardware's limits.
static bool largestFail(const Sampler &Launch, const Unknowns &Varied,
                        llvm::function_ref<bool(const Sample &)> Fails) {
  auto FailsAtLargest = [&](auto At) {
    uint64_t Beyond = *llvm::partition_point(
        llvm::seq<uint64_t>(1, 1 << 20),
        [&](uint64_t Value) { return At(Value).has_value(); });
    std::optional<Sample> Largest = At(Beyond - 1);
    return !Largest || Fails(*Largest);
  };
  return Varied.empty() ||
         (FailsAtLargest([&](uint64_t Value) { return Launch.allAt(Value); }) &&
          llvm::all_of(Varied, [&](const UnknownTerm *Input) {
            return FailsAtLargest([&](uint64_t Value) {
              return Launch.at(Binding(Input, Value), *Launch.smallest());
            });
          }));
}

/// A caller may give none.
static LaunchValues withNullPointers(const Sampler &Launch,
                                     LaunchValues Values) {
  for (unsigned Slot :
       positionsIn(Launch.Kernel.slotsOf({Footprint::Slot::Pointer})))
    if (const Term *Given = Launch.Arguments[Slot];
        !Given ||
        llvm::any_of(ForFindings::unknownsOf(Given), [](const UnknownTerm *U) {
          return U->isLost() || isFromParameter(U);
        }))
      Values.Slots[Slot] = 0;
  return Values;
}

static KernelFault describe(const Sampler &Launch, const Overrun &Found,
                            const std::string &When) {
  const Footprint::Slot &Object = Launch.Kernel.Slots[Found.At.Slot];
  bool IsDynamic = Object.Kind == Footprint::Slot::DynamicShared,
       IsBefore = Found.At.Offset < 0;
  const char *Verb = Found.Made->Kind == AccessKind::Read ? "reads" : "writes";
  KernelFault F;
  F.Message =
      IsBefore
          ? concat("'", Launch.Name, "' ", Verb, ' ', Found.excess(),
                   " bytes before the start of '", Object.Name, "'", When)
          : concat("'", Launch.Name, "' needs ", Found.Room + Found.excess(),
                   " bytes of '", Object.Name, "'", When,
                   IsDynamic ? ", and the launch gives it " : ", which has ",
                   Found.Room);
  F.Part = IsDynamic && !IsBefore ? Operand::Shared : Operand::Block;
  F.Cause = Found.Made->Source;
  auto [X, Y, Z] = Found.ByThread;
  F.OnCause = concat("thread (", X, ", ", Y, ", ", Z, ") ", Verb, " byte ",
                     Found.At.Offset, " here");
  F.Cure = IsBefore ? "test the index before the access"
           : IsDynamic
               ? "give the size in bytes, with room for every array in it"
               : "launch the block that the array is sized for, or enlarge the "
                 "array";
  return F;
}

std::vector<KernelFault> launchcheck::findSharedOverrun(const Sampler &Launch,
                                                        PlaceFilter) {
  const Footprint &Kernel = Launch.Kernel;
  Footprint::Uses Used;
  for (const Footprint::Access &A : Kernel.Accesses)
    if (isShared(Kernel, A)) {
      Used |= Kernel.uses(A.Address);
      Used |= Kernel.uses(A.Condition);
    }
  if (!Used.Slots || !Launch.smallest())
    return {};

  // Most samples differ only in what these accesses do not see.
  std::map<LaunchValues, std::optional<Overrun>> Known;
  bool SeesGrid = (Used.All | Used.Sizes) & (bit(FirstThreadAxis) - 1);
  auto OverrunIn = [&](LaunchValues Values) {
    for (auto [Position, Value] : llvm::enumerate(Values.Slots))
      if (!(Used.Slots & bit(Position)))
        Value.reset();
    if (!SeesGrid)
      std::fill_n(Values.Sizes.begin(), FirstThreadAxis, std::nullopt);
    auto [It, IsNew] = Known.try_emplace(Values);
    if (IsNew)
      It->second = findOverrun(Kernel, Values);
    return It->second;
  };
  llvm::SmallVector<const Term *, 0> Seen = Launch.numbersFor(Used.Slots);
  llvm::append_range(
      Seen, llvm::drop_begin(Launch.V.sizes(), SeesGrid ? 0 : FirstThreadAxis));
  Unknowns Varied = Launch.inputsIn(Seen);
  std::vector<Sample> Samples = spreadOf(Launch, Varied);
  auto Fails = [&](const Sample &S) { return OverrunIn(S.Values).has_value(); };
  auto First = llvm::find_if(Samples, Fails);
  if (First == Samples.end())
    return {};

  Overrun Found = *OverrunIn(First->Values);
  constexpr size_t MostNamed = 3;
  Unknowns Named = Varied;
  if (Named.size() > MostNamed)
    llvm::erase_if(Named, [&](const UnknownTerm *U) {
      return Launch.valueOf(U, *First) == Launch.valueOf(U, *Launch.smallest());
    });
  std::string When = Launch.describe(Named, *First);
  KernelFault F = describe(
      Launch, Found,
      When.empty() && !Varied.empty() ? " for the least inputs" : When);
  F.Why = Launch.gather(Varied);
  if (!llvm::all_of(Samples, Fails) ||
      !OverrunIn(withNullPointers(Launch, First->Values)) ||
      !Launch.AreAllInputs || !largestFail(Launch, Varied, Fails)) {
    F.Caveat = "other inputs do not overrun it";
    // What sets the room or the index by itself is the caller's to get right.
    Unknowns OfRoom =
        Kernel.Slots[Found.At.Slot].Kind == Footprint::Slot::DynamicShared
            ? Launch.dataIn(Launch.V.Shared)
            : Unknowns();
    Seen = Launch.numbersFor(Kernel.uses(Found.Made->Address).Slots);
    llvm::append_range(Seen, Launch.V.Block);
    Unknowns OfIndex = Launch.dataIn(Seen);
    F.Why.set(Evidence::IsSetting,
              !areAmong(OfRoom, OfIndex) || !areAmong(OfIndex, OfRoom) ||
                  (OfRoom.empty() &&
                   Found.Made->Loops & Kernel.uses(Found.Made->Address).All));
  } else if (!Launch.confirm(*First)) {
    F.Caveat = "code that is not followed may prevent this";
  } else if (Launch.Context.Root > RootKind::Indirect) {
    F.Caveat = "the calls of its function were not followed";
  }
  return {F};
}
