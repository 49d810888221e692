//===- IndexOverflow.cpp - An offset does not fit 32 bits -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelRule.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

using Node = Footprint::Node;
using NodeId = Footprint::NodeId;

static constexpr uint64_t GiB = uint64_t(1) << 30, LargestGpu = 128 * GiB;

/// The operands whose size an address passes on. A hash shifts, masks or takes
/// a remainder.
static ArrayRef<NodeId> magnitudesOf(const Footprint &Kernel, const Node &N) {
  ArrayRef<NodeId> All = N.Operands;
  if (N.Kind == Node::Select)
    return All.drop_front();
  if (N.Kind == Node::Cast && Kernel.Nodes[All[0]].Type.isInteger())
    return All.take_front();
  if (N.Kind != Node::Binary && N.Kind != Node::Counter)
    return {};
  if (N.opcode() == BO_Div || N.opcode() == BO_Shl)
    return All.take_front();
  return BinaryOperator::isAdditiveOp(N.opcode()) || N.opcode() == BO_Mul
             ? All.take_front(2)
             : ArrayRef<NodeId>();
}

/// Whether it multiplies by a constant that is no array's width.
static bool scrambles(const Footprint &Kernel, const Node &N) {
  constexpr uint64_t WidestRow = 1 << 24;
  return N.Kind == Node::Binary && N.opcode() == BO_Mul &&
         llvm::any_of(N.Operands, [&](NodeId Id) {
           const Node &Factor = Kernel.Nodes[Id];
           return Factor.Kind == Node::Constant && Factor.Detail > WidestRow &&
                  !llvm::isPowerOf2_64(Factor.Detail);
         });
}

/// The 32-bit steps of an address, each after those that it is computed from.
static void collectSteps(const Footprint &Kernel, NodeId Id,
                         llvm::SmallDenseSet<NodeId> &Seen,
                         SmallVectorImpl<NodeId> &Steps) {
  const Node &N = Kernel.Nodes[Id];
  if (!Seen.insert(Id).second || scrambles(Kernel, N))
    return;
  for (NodeId Operand : magnitudesOf(Kernel, N))
    collectSteps(Kernel, Operand, Seen, Steps);
  if (N.Source && N.Type.isInteger() && N.Type.Bits == 32 &&
      !magnitudesOf(Kernel, N).empty())
    Steps.push_back(Id);
}

namespace {
struct Overflow {
  NodeId Step;
  /// As a multiple of the least value that does not fit.
  uint64_t Times;
  /// Of the array, up to the end of the access.
  uint64_t Bytes;
};

/// An access to global memory through 32-bit arithmetic.
struct NarrowAccess {
  const Footprint &Kernel;
  const Footprint::Access &Made;
  SmallVector<NodeId> Steps{};

  std::optional<Overflow> overflowIn(const LaunchValues &Launch) const {
    Thread T(Kernel, Launch, Made, Thread::Arithmetic::Intended);
    if (Kernel.uses(Made.Condition).HasData)
      T.trustData();
    if (!T.findFirst())
      return std::nullopt;
    T.findLast();
    std::optional<Target> Meant = T.target();
    if (!Meant || Meant->Offset + Made.Bytes < 2 * GiB || Meant->Offset < 0)
      return std::nullopt;
    std::optional<Overflow> Found;
    for (NodeId Step : Steps) {
      int64_t Value = T.value(Step).value_or(0);
      uint64_t Times = std::max<int64_t>(Value, 0) >>
                       (32 - Kernel.Nodes[Step].Type.isSigned());
      if (Times && !Found)
        Found = {Step, Times, Meant->Offset + Made.Bytes};
      if (Found)
        Found->Times = std::max(Found->Times, Times);
    }
    T.setArithmetic(Thread::Arithmetic::Actual);
    std::optional<Target> Got = T.target();
    return Got && Got->Offset == Meant->Offset ? std::nullopt : Found;
  }
};
} // namespace

/// Samples in which the inputs grow side by side, for as long as each can.
static std::vector<Sample> growthOf(const Sampler &Launch, Unknowns Growing) {
  std::vector<Sample> Rounds{*Launch.smallest()};
  // To meet the path, a search may lower one input as it raises another.
  constexpr size_t MostRounds = 16;
  while (!Growing.empty() && Rounds.size() < MostRounds) {
    Sample Now = Rounds.back();
    llvm::erase_if(Growing, [&](const UnknownTerm *Input) {
      uint64_t Old = Launch.valueOf(Input, Now);
      for (uint64_t Factor : {8, 2})
        if (std::optional<Sample> Next = Launch.at(
                Binding(Input, std::max<uint64_t>(Old, 1) * Factor), Now);
            Next && Launch.valueOf(Input, *Next) > Old) {
          Now = std::move(*Next);
          return false;
        }
      return true;
    });
    Rounds.push_back(std::move(Now));
  }
  return Rounds;
}

/// Lowers each input as far as the overflow stays. Returns those that it needs.
static Unknowns shrink(const Sampler &Launch, const NarrowAccess &A,
                       const Unknowns &Inputs, Sample &Failing) {
  auto Try = [&](const UnknownTerm *Input, uint64_t Value) {
    std::optional<Sample> Next = Launch.at(Binding(Input, Value), Failing);
    if (!Next || !A.overflowIn(Next->Values))
      return false;
    Failing = std::move(*Next);
    return true;
  };
  Unknowns Needed;
  for (const UnknownTerm *Input : Inputs)
    if (!Try(Input, Launch.valueOf(Input, *Launch.smallest())))
      Needed.push_back(Input);
  // Halving them in turn keeps them alike.
  for (Unknowns Left = Needed; !Left.empty();)
    llvm::erase_if(Left, [&](const UnknownTerm *Input) {
      uint64_t Old = Launch.valueOf(Input, Failing);
      return Old < 2 || !Try(Input, Old / 2) ||
             Launch.valueOf(Input, Failing) >= Old;
    });
  for (const UnknownTerm *Input : Needed)
    for (uint64_t High = Launch.valueOf(Input, Failing), Low = High / 2;
         High - Low > 1;) {
      uint64_t Middle = Low + (High - Low) / 2;
      (Try(Input, Middle) ? High : Low) = Middle;
    }
  return Needed;
}

std::vector<KernelFault> launchcheck::findIndexOverflow(const Sampler &Launch,
                                                        PlaceFilter IsNew) {
  const Footprint &Kernel = Launch.Kernel;
  std::vector<NarrowAccess> Accesses;
  for (const Footprint::Access &Made : Kernel.Accesses) {
    const Footprint::Uses &Used = Kernel.uses(Made.Address);
    NarrowAccess A{Kernel, Made};
    llvm::SmallDenseSet<NodeId> Seen;
    if (Used.Slots & Kernel.slotsOf({Footprint::Slot::Pointer}) &&
        !Used.HasData)
      collectSteps(Kernel, Made.Address, Seen, A.Steps);
    if (!A.Steps.empty())
      Accesses.push_back(std::move(A));
  }
  if (Accesses.empty() || !Launch.smallest())
    return {};

  Unknowns Inputs = Launch.Inputs;
  llvm::erase_if(Inputs, [&](const UnknownTerm *U) {
    InputKind Kind = kindOf(U, Launch.Search.File);
    return (!isData(Kind) && Kind != InputKind::Unseen) ||
           Launch.Search.nameOf(U).empty() || Launch.Search.isJudgedUnseen(U);
  });
  std::vector<Sample> Rounds = growthOf(Launch, Inputs);
  std::vector<KernelFault> Faults;
  llvm::SmallDenseSet<NodeId> Judged;
  for (const NarrowAccess &A : Accesses) {
    if (llvm::any_of(A.Steps, [&](NodeId Step) {
          return Judged.contains(Step) || !IsNew(Kernel.Nodes[Step].Source);
        }))
      continue;
    // The sum of two ints, or of an int and a block, stays below twice the
    // limit.
    auto Round = llvm::find_if(Rounds, [&](const Sample &S) {
      std::optional<Overflow> Found = A.overflowIn(S.Values);
      return Found && Found->Times > 1;
    });
    if (Round == Rounds.end())
      continue;
    Sample Failing = *Round;
    Unknowns Needed = shrink(Launch, A, Inputs, Failing);
    Overflow Found = *A.overflowIn(Failing.Values);
    if (Found.Bytes > LargestGpu)
      continue;
    Judged.insert(Found.Step);
    KernelFault &F = Faults.emplace_back();
    F.Message =
        concat("this 32-bit offset overflows", Launch.describe(Needed, Failing),
               ", with ", (Found.Bytes + GiB / 2) / GiB, " GiB of data");
    F.Where = Kernel.Nodes[Found.Step].Source;
    F.Cure = Kernel.Nodes[Found.Step].Kind == Node::Counter
                 ? "give the loop a 64-bit counter"
                 : "compute it in 64 bits from its first operand on, and keep "
                   "it in a 64-bit variable";
    F.Why = Launch.gather(Needed);
    F.Why.Items = Found.Bytes;
    F.Why.set(Evidence::IsWide, llvm::any_of(Needed, [](const UnknownTerm *U) {
                return U->type().Bits == 64;
              }));
  }
  return Faults;
}
