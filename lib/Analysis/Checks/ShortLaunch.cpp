//===- ShortLaunch.cpp - Too few threads for the kernel's work ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One more block, or one more thread, is imagined at the end of each axis. Work
// is lost if it would pass the kernel's own test of its index, and then touch
// an element that no real thread can reach.
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelRule.h"
#include "Checks/RestOfWork.h"
#include "Kernel/Reach.h"
#include "Source/AroundLaunch.h"
#include "Values/ForFindings.h"
#include "Verdicts/Explain.h"
#include "Verdicts/Guards.h"
#include "launchcheck/Rules/Text.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace launchcheck;

using Node = Footprint::Node;
using NodeId = Footprint::NodeId;
using Access = Footprint::Access;

/// No launch has such an index.
static constexpr uint64_t FarBeyond = uint64_t(1) << 40;

namespace {
/// The minimum of a size and a limit, where the limit is the lesser.
struct Cap {
  uint64_t Uncapped;
  /// The kernel is not told of it, and no other size makes up for it.
  bool IsUnmatched;
  /// It cuts the count from which the size is computed, and not the size.
  bool IsOnCount;
};

struct Loss {
  unsigned Axis;
  /// The size that would do.
  uint64_t Needed;
  Footprint::SourceId Source;
  std::optional<Cap> Capped;
  Rest Left;
  /// The slots in the kernel's test.
  uint64_t Tested = 0;
  /// The kernel could start elsewhere, and is told to start at 0.
  bool TakesStart = false;
};

/// Which sizes are judged. A fixed one may suit every count that comes.
enum class Sizes { FromCount, Fixed };

class LossFinder {
public:
  LossFinder(const Sampler &Launch, Sizes Wanted)
      : Launch(Launch), Kernel(Launch.Kernel), Wanted(Wanted) {
    Variables Indexing = 0, Sized = 0;
    for (const Access &A : Kernel.Accesses) {
      const Footprint::Uses &Used = Kernel.uses(A.Address);
      if (Used.Slots & Kernel.sharedSlots() &&
          !(Used.Slots & Kernel.globalSlots()))
        continue;
      // It may take its work from a queue, or leave it to other code.
      if (Used.HasLost)
        return;
      Global.push_back(&A);
      Indexing |= Used.All;
      Sized |= Used.Sizes | Kernel.uses(A.Condition).Sizes;
    }
    // A kernel that asks for the size of an axis fits its work to it.
    Axes = Indexing & AllAxes & ~Sized;
    for (unsigned Axis : positionsIn(Axes))
      if (Wanted == Sizes::Fixed && !Launch.dataIn(Launch.sizeOf(Axis)).empty())
        Axes &= ~bit(Axis);
  }

  /// A sample that loses work, with as small an input as can be found.
  std::optional<Sample> search() const {
    if (!Axes || !Launch.smallest())
      return std::nullopt;
    uint64_t Tested = 0;
    for (const Access *A : Global)
      Tested |= Kernel.uses(A->Condition).All & Axes
                    ? Kernel.uses(A->Condition).Slots
                    : 0;
    Unknowns Counts =
        Launch.dataIn(Wanted == Sizes::Fixed ? Launch.numbersFor(Tested)
                                             : Launch.sizesOf(AllAxes));
    for (const UnknownTerm *Count : Counts)
      if (Count->type() != BoolType && llvm::is_contained(Launch.Inputs, Count))
        if (std::optional<Sample> Losing = leastLosing(Count))
          return Losing;
    return find(*Launch.smallest()) ? std::optional(*Launch.smallest())
                                    : std::nullopt;
  }

  std::optional<Loss> find(const Sample &S) const {
    if (llvm::is_contained(S.Values.Sizes, std::nullopt))
      return std::nullopt;
    for (unsigned Axis : positionsIn(Axes)) {
      std::optional<Cap> Capped = capOf(Axis, S);
      // This costs far less than to show that no real thread does the work.
      auto MayBeMissing = [&](const Access *A) {
        if (!(Kernel.uses(A->Address).All & bit(Axis)) ||
            (!Capped && !(Kernel.uses(A->Condition).All & bit(Axis))))
          return false;
        Thread T(Kernel, S.Values, *A);
        T.moveTo(Axis, S.Values.extent(Axis));
        return T.findFirst(bit(Axis)) && judge(T, Axis, S, Capped);
      };
      if (llvm::any_of(Global, MayBeMissing) && wouldWrite(Axis, S.Values))
        for (Thread &Missing : missingThreads(Axis, S.Values))
          if (std::optional<Loss> Found = judge(Missing, Axis, S, Capped))
            return Found;
    }
    return std::nullopt;
  }

private:
  std::optional<Sample> leastLosing(const UnknownTerm *Count) const {
    // A division that rounds down shows at any odd size, a cap at a large one,
    // and the path may take only round ones.
    constexpr uint64_t Probes[] = {33,      1024,           1151,   65599,
                                   1 << 21, (1 << 26) + 63, 1 << 30};
    auto LosesAt = [&](uint64_t Value) {
      std::optional<Sample> S =
          Launch.at(Binding(Count, Value), *Launch.smallest());
      return S && find(*S) ? S : std::nullopt;
    };
    const uint64_t *Probe = llvm::find_if(Probes, LosesAt);
    if (Probe == std::end(Probes))
      return std::nullopt;
    uint64_t Works = 0, Loses = 1;
    // Each power of two, the size after it, and one with a longer remainder.
    auto After = [](uint64_t Size) {
      uint64_t Power = llvm::bit_floor(Size), Uneven = Power + Power / 4 + 1;
      return Size == Power ? Size + 1 : Size < Uneven ? Uneven : 2 * Power;
    };
    while (!LosesAt(Loses))
      Works = std::exchange(Loses, std::min(*Probe, After(Loses)));
    return LosesAt(*llvm::partition_point(
        llvm::seq(Works + 1, Loses),
        [&](uint64_t Value) { return !LosesAt(Value); }));
  }

  /// What a thread reads is no work unless something comes of it.
  bool wouldWrite(unsigned Axis, const LaunchValues &Values) const {
    return llvm::any_of(Global, [&](const Access *A) {
      Thread T(Kernel, Values, *A);
      T.moveTo(Axis, Values.extent(Axis));
      return A->Kind == AccessKind::Write &&
             (T.value(A->Condition) != 0 || T.findFirst(bit(Axis)));
    });
  }

  /// The loops that count on from an index of the axis, as a stride loop does.
  Variables loopsFrom(unsigned Axis) const {
    Variables Loops = 0;
    for (const Node &N : Kernel.Nodes)
      if (N.Kind == Node::Counter && Kernel.uses(N.Operands[0]).All & bit(Axis))
        Loops |= bit(N.Detail);
    return Loops;
  }

  /// The accesses of a thread just beyond the launch that go further into an
  /// array than any real thread can. None if the real ones cover for it in any
  /// array that the axis walks through.
  std::vector<Thread> missingThreads(unsigned Axis,
                                     const LaunchValues &Values) const {
    std::map<unsigned, std::vector<Thread>> ByArray;
    for (const Access *A : Global) {
      if (!(Kernel.uses(A->Address).All & bit(Axis)))
        continue;
      Thread T(Kernel, Values, *A);
      T.moveTo(Axis, Values.extent(Axis));
      bool IsMade = T.findFirst(bit(Axis));
      if (IsMade)
        T.findLast(bit(Axis));
      if (std::optional<Target> At = IsMade ? T.target() : std::nullopt)
        ByArray[At->Slot].push_back(std::move(T));
      else if (T.value(A->Condition) != 0 && !Kernel.uses(A->Address).HasData &&
               Kernel.uses(A->Address).All & loopsFrom(Axis))
        return {};
    }
    std::vector<Thread> Missing;
    if (ByArray.empty())
      return Missing;
    Reach Real(Kernel, Values);
    for (auto &[Slot, Threads] : ByArray) {
      uint64_t Highest = 0;
      bool Walks = false;
      for (Thread &T : Threads) {
        const Footprint::Uses &Used = Kernel.uses(T.access().Address);
        uint64_t Address = *T.value(T.access().Address);
        Highest = std::max(Highest, Address);
        // An argument may choose another index, as in "a[flip ? j : i]".
        Thread First = T;
        First.moveTo(Axis, 0);
        Walks |= (!((Used.Erratic | Used.Coarse) & bit(Axis)) &&
                  First.value(T.access().Address) != Address) ||
                 Used.All & loopsFrom(Axis);
      }
      bool IsCovered = false;
      for (const Access *A : Global)
        if (Kernel.uses(A->Address).Slots & bit(Slot) &&
            Real.mayGetTo(*A, Highest)) {
          // A gather may read any element, and so may a loop over all of them.
          const Footprint::Uses &Used = Kernel.uses(A->Address);
          if (Walks && !(A->Kind == AccessKind::Read &&
                         (Used.HasData || !(Used.All & bit(Axis)))))
            return {};
          IsCovered = true;
        }
      for (Thread &T : Threads)
        if (!IsCovered)
          Missing.push_back(std::move(T));
    }
    return Missing;
  }

  /// The comparisons that let \p Missing through, and stop a thread far beyond.
  SmallVector<NodeId> boundsOf(Thread Missing, unsigned Axis) const {
    Missing.setArithmetic(Thread::Arithmetic::Intended);
    Thread Far = Missing;
    Far.moveTo(Axis, FarBeyond);
    SmallVector<NodeId> Bounds;
    llvm::SmallSetVector<NodeId, 16> Parts;
    if (Far.value(Missing.access().Condition) != 1)
      Parts.insert(Missing.access().Condition);
    for (size_t Next = 0; Next < Parts.size(); ++Next) {
      NodeId Id = Parts[Next];
      const Node &N = Kernel.Nodes[Id];
      if (N.Type != BoolType || !(N.Used.All & bit(Axis)))
        continue;
      if (N.Kind != Node::Binary || !BinaryOperator::isRelationalOp(N.opcode()))
        Parts.insert_range(N.Operands);
      else if (Missing.value(Id) != Far.value(Id))
        Bounds.push_back(Id);
    }
    return Bounds;
  }

  std::optional<Cap> capOf(unsigned Axis, const Sample &S) const {
    Witness Host = S.Host;
    const Term *Size = Launch.sizeOf(Axis);
    llvm::SmallSetVector<const Term *, 16> Parts;
    Parts.insert(Size->canonical());
    for (size_t Next = 0; Next < Parts.size(); ++Next) {
      const Term *T = Parts[Next];
      const auto *Choice = dyn_cast<SelectTerm>(T);
      bool IsDecided = Choice && Host.evaluate(Choice->condition());
      bool Truth = IsDecided && Host.evaluate(Choice->condition()) != 0;
      if (const Term *Taken = ForFindings::presumptionOf(T))
        Parts.insert(Taken->canonical());
      else if (IsDecided)
        Parts.insert(Choice->arm(Truth));
      else if (!isa<UnknownTerm>(T))
        Parts.insert_range(T->operands());
      if (!IsDecided)
        continue;
      const Term *Limit = Choice->arm(Truth);
      Unknowns Counts = Launch.dataIn(Choice->arm(!Truth));
      auto IsInLimit = [&](const UnknownTerm *U) {
        return flowsInto(U, Limit);
      };
      if (Counts.empty() || llvm::any_of(Launch.dataIn(Limit), IsInLimit) ||
          !areAmong(Counts, Launch.dataIn(Choice->condition())))
        continue;
      Witness Lifted = Host;
      Lifted.set(Choice->condition(), !Truth);
      LaunchValues Other = Launch.valuesWith(Lifted);
      std::optional<uint64_t> Uncapped =
          std::exchange(Other.Sizes[Axis], S.Values.Sizes[Axis]);
      bool IsAlone = llvm::all_of(llvm::seq(FirstLoop), [&](unsigned Each) {
        return Each == Axis ||
               !areAmong(Counts, Launch.dataIn(Launch.sizeOf(Each)));
      });
      if (Uncapped > S.Values.Sizes[Axis])
        return Cap{*Uncapped, IsAlone && Other.Slots == S.Values.Slots,
                   Host.evaluate(T) != S.Values.Sizes[Axis]};
    }
    return std::nullopt;
  }

  /// With no test in the kernel, only a cut at the hardware's limit shows that
  /// more was wanted.
  bool isAtLimit(unsigned Axis, uint64_t Size) const {
    const Device &D = Launch.Search.Target;
    return Axis < FirstThreadAxis
               ? Size == D.MaxGrid[1] || Size == D.MaxGrid[1] + 1
               : Size == D.MaxBlock[Axis - FirstThreadAxis];
  }

  /// Whether \p Size is written with \p Value in it.
  static bool hasPart(const Term *Size, const Term *Value) {
    return mentions(Requirement(Size, true), [&](const Term *T) {
      return isCopyOf(Value, T->canonical());
    });
  }

  static bool hasConstant(const Term *Size, uint64_t Value) {
    return mentions(Requirement(Size, true),
                    [&](const Term *T) { return T->constant() == Value; });
  }

  /// Whether the launch was meant to reach this bound, as it is if both come
  /// from the same inputs. Unrelated inputs may always agree.
  bool isMeantFor(unsigned Axis, NodeId Bound, const Access &Made, uint64_t End,
                  bool IsCapped) const {
    const Footprint::Uses &Used = Kernel.uses(Bound);
    const Term *Size = Launch.sizeOf(Axis);
    auto Tested = Launch.numbersFor(Used.Slots);
    Unknowns OfBound = Launch.dataIn(Tested), OfSize = Launch.dataIn(Size);
    if (Wanted == Sizes::Fixed)
      return OfSize.empty() && !OfBound.empty() &&
             Launch.dataIn(Launch.sizesOf(Used.All)).empty();
    // A count that was padded is the room that there is, and not the work.
    if (llvm::any_of(Tested, [&](const Term *T) {
          return !T->constant() && isRounded(T) &&
                 llvm::none_of(Launch.sizesOf(AllAxes), [&](const Term *Each) {
                   return hasPart(Each, T);
                 });
        }))
      return false;
    Tested.push_back(Size);
    if (!areAmong(Launch.inputsIn(Launch.sizesOf(Used.All | Used.Sizes)),
                  Launch.inputsIn(Tested)))
      return false;
    // A type's largest value stands for no bound at all.
    if (OfBound.empty() && End >= INT32_MAX && llvm::isMask_64(End))
      return false;
    // A constant that the size is not computed from may be a capacity.
    if (OfBound.empty())
      return Launch.inputsIn(Size).empty() &&
             (hasConstant(Size, End) ||
              llvm::any_of(Launch.numbersFor(Used.Slots), [&](const Term *T) {
                return !isRounded(Size) ||
                       (T->constant() > 1 && hasConstant(Size, *T->constant()));
              }));
    auto Seen = Launch.numbersFor(Kernel.uses(Made.Condition).Slots);
    if (Axis < FirstThreadAxis)
      llvm::append_range(Seen, Launch.V.Block);
    // Whichever device it is, its limit is reached at some size.
    return !OfSize.empty() &&
           areAmong(IsCapped ? OfSize : Launch.inputsIn(Size),
                    Launch.inputsIn(Seen)) &&
           areAmong(OfBound, Launch.dataIn(Launch.sizesOf(AllAxes)));
  }

  /// Whether an argument says where the first thread starts, as it does in a
  /// kernel that is launched in parts.
  bool startsAtArgument(NodeId Index, const Access &Made,
                        const LaunchValues &Values,
                        bool EvenAtZero = false) const {
    LaunchValues Shifted = Values;
    for (unsigned Slot : positionsIn(Kernel.uses(Index).Slots &
                                     Kernel.slotsOf({Footprint::Slot::Number})))
      if (const Term *Given = Launch.Arguments[Slot];
          EvenAtZero || !Given || Given->constant() != 0)
        Shifted.Slots[Slot] = Values.Slots[Slot].value_or(0) + 1;
    return Thread(Kernel, Values, Made).value(Index) !=
           Thread(Kernel, Shifted, Made).value(Index);
  }

  /// Whether the size is computed from that start too, as "end - start" is.
  bool isForRange(unsigned Axis, NodeId Index) const {
    Unknowns OfStart =
        Launch.dataIn(Launch.numbersFor(Kernel.uses(Index).Slots));
    return !OfStart.empty() &&
           areAmong(OfStart, Launch.dataIn(Launch.sizeOf(Axis)));
  }

  std::optional<Loss> judge(Thread &Missing, unsigned Axis, const Sample &S,
                            std::optional<Cap> Capped) const {
    const Access &Made = Missing.access();
    Rest Left{Launch.dataIn(Launch.sizeOf(Axis)), Launch.sizeOf(Axis)};
    Left.Slots =
        Kernel.uses(Made.Address).Slots | Kernel.uses(Made.Condition).Slots;
    SmallVector<NodeId> Bounds = boundsOf(Missing, Axis);
    if (Bounds.empty() && Capped && Capped->IsUnmatched &&
        isAtLimit(Axis, S.Values.extent(Axis)) &&
        !startsAtArgument(Made.Address, Made, S.Values))
      return Loss{Axis, Capped->Uncapped, Made.Source, Capped, Left};
    for (NodeId Bound : Bounds) {
      auto [Index, End, Unused] = Kernel.Nodes[Bound].Operands;
      if (!(Kernel.uses(Index).All & bit(Axis)))
        std::swap(Index, End);
      Thread First(Kernel, S.Values, Made);
      First.moveTo(Axis, S.Values.extent(Axis));
      Left.First = First.value(Index);
      Left.End = First.value(End);
      Left.Start = Thread(Kernel, S.Values, Made).value(Index).value_or(0);
      if (Kernel.uses(End).All || !Left.End ||
          !isMeantFor(Axis, Bound, Made, *Left.End, Capped.has_value()) ||
          (startsAtArgument(Index, Made, S.Values) &&
           (Capped || !isForRange(Axis, Index))))
        continue;
      // A test such as "n - i > 0" counts what remains.
      if (Left.First && int64_t(*Left.First) < Left.Start) {
        Left.First = Left.Start - *Left.First;
        Left.End = std::exchange(Left.Start, 0) - *Left.End;
      }
      if (Wanted == Sizes::Fixed)
        Left.Counts =
            Launch.dataIn(Launch.numbersFor(Kernel.uses(Bound).Slots));
      First.setArithmetic(Thread::Arithmetic::Intended);
      First.findFirst(bit(Axis));
      First.advance(Axis, FarBeyond);
      return Loss{
          Axis,
          First.position(Axis) + 1,
          Made.Source,
          Capped,
          Left,
          Kernel.uses(Bound).Slots,
          startsAtArgument(Index, Made, S.Values, /*EvenAtZero=*/true) &&
              !isForRange(Axis, Index)};
    }
    return std::nullopt;
  }

  const Sampler &Launch;
  const Footprint &Kernel;
  Sizes Wanted;
  std::vector<const Access *> Global;
  /// Those that may be too short.
  Variables Axes = 0;
};
} // namespace

/// As in "(n / 2 + 255) / 256", which means to launch for a part of the count.
static bool dividesTwice(const Term *Size) {
  unsigned Divisions = 0;
  walkTerms(Size->canonical(), [&](const Term *T) {
    const auto *Both = dyn_cast<BinaryTerm>(T);
    if (Both && (Both->opcode() == BO_Div || Both->opcode() == BO_Shr))
      walkTerms(Both->left(), [&](const Term *Inner) {
        const auto *Part = dyn_cast<BinaryTerm>(Inner);
        Divisions +=
            Part && (Part->opcode() == BO_Div || Part->opcode() == BO_Shr);
        return !isa<UnknownTerm>(Inner);
      });
    return !isa<UnknownTerm>(T);
  });
  return Divisions;
}

/// Why the program may never get such inputs, or may mean to do no more.
static std::string findExcuse(const Sampler &Launch, const Loss &Found) {
  const VisitContext &Context = Launch.Context;
  if (Context.Root > RootKind::Indirect ||
      !Context.File.Calls.info(Context.Whole.Frames.front().Function)
           .Calls.empty())
    return "the callers of its function may prevent this, or do the rest";
  if (Found.Left.Counts.empty())
    return "";
  if (Context.Root != RootKind::Entry ||
      llvm::any_of(Found.Left.Counts, [&](const UnknownTerm *U) {
        return !isData(kindOf(U, &Context.File));
      }))
    return "code that is not followed chooses the size";
  if (Found.Capped ? Found.Capped->IsOnCount
                   : dividesTwice(Launch.sizeOf(Found.Axis)))
    return "the launch may be meant for a part of the count";
  for (const CallFrame *Frame = Launch.V.Stack; Frame; Frame = Frame->Caller)
    if (hasDisabledAssert(Frame->Function))
      return "an assert that this build leaves out may rule it out";
  return "";
}

static std::vector<KernelFault> findAmong(const Sampler &Launch, Sizes Wanted) {
  LossFinder Finder(Launch, Wanted);
  std::optional<Sample> Losing = Finder.search();
  if (!Losing)
    return {};
  Loss Found = *Finder.find(*Losing);
  std::optional<Witness> Confirmed = Launch.confirm(*Losing);
  Elsewhere Other = findElsewhere(Found.Left, Launch, Losing->Values,
                                  Confirmed.value_or(Losing->Host));
  if (Other == Elsewhere::Likely)
    return {};

  KernelFault F;
  std::tie(F.Part, F.Axis) = operandOf(Found.Axis);
  auto Deciding = Launch.sizesOf(bit(Found.Axis));
  Deciding.append(Launch.numbersFor(Found.Tested));
  Unknowns Named = Launch.inputsIn(Deciding);
  std::string Size = operandName(F.Part, F.Axis);
  F.Message = concat("work is lost", Launch.describe(Named, *Losing), ": ",
                     Size, " is ", Losing->Values.extent(Found.Axis), ", and '",
                     Launch.Name, "' needs ", Found.Needed);
  F.Cause = Found.Source;
  F.OnCause = "no thread makes this access for the last elements";
  F.Cure = Found.Capped || Wanted == Sizes::Fixed
               ? concat("give the kernel a loop that steps by ",
                        F.Part == Operand::Grid ? "the grid" : "the block",
                        ", or launch it in parts")
               : "compute " + Size +
                     " from the count that the kernel tests and the block that "
                     "is launched, and round up";
  F.Why = Launch.gather(Named);
  F.Caveat = Wanted == Sizes::Fixed ? "its callers may never give so much work"
                                    : findExcuse(Launch, Found);
  bool MayBeDone = Other == Elsewhere::Possibly || Found.TakesStart;
  if (F.Caveat.empty() && (!Confirmed || MayBeDone))
    F.Caveat = "other code may prevent this, or do the rest";
  // A caller is likely to choose round counts, and less so to keep below a cap.
  F.Why.set(Evidence::MayBeGuarded,
            MayBeDone || !Found.Capped || Found.Capped->IsOnCount);
  return {F};
}

std::vector<KernelFault> launchcheck::findShortLaunch(const Sampler &Launch,
                                                      PlaceFilter) {
  std::vector<KernelFault> Faults = findAmong(Launch, Sizes::FromCount);
  return Faults.empty() &&
                 Launch.Context.Options.Advised.contains(Rule::ShortLaunch)
             ? findAmong(Launch, Sizes::Fixed)
             : Faults;
}
