//===- Proof.cpp - Proving a launch valid ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every limit is an upper bound but for the one against 0, so the rules need
// only see the least and the greatest corner of the sizes' ranges.
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Proof.h"
#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/Text.h"

using namespace clang;
using namespace launchcheck;

static constexpr unsigned FuelPerProof = 4096;
static constexpr unsigned MostSplits = 6;

static std::string describeObstacle(const Fault &F, const Launch &L) {
  switch (F.Id) {
  case Rule::Registers:
    return concat("a block of ", volume(L.Block),
                  " threads may need too many registers");
  case Rule::LaunchBounds:
    return "the block may be above the kernel's __launch_bounds__";
  case Rule::EmptyLaunch:
    return operandName(F.Part, F.Axis) + " may be 0";
  default:
    return operandName(F.Part, F.Axis) + " may be too large";
  }
}

namespace {
class Prover {
public:
  Prover(const Visit &V, KernelTable &Kernels, ArrayRef<Device> Targets)
      : V(V), Kernels(Kernels), Targets(Targets),
        R(V.Reached->ranges(FuelPerProof)) {}

  /// Sizes that one condition chooses together can be valid in each case and
  /// not at the corners of their ranges, so a failed proof is split.
  Proof prove(unsigned Splits) {
    Proof Whole = proveCorners();
    const Term *Condition =
        Whole.Obstacle.empty() || !Splits
            ? nullptr
            : openCondition(!Whole.BlockIsLegal || !kernel());
    if (!Condition)
      return Whole;
    Proof Both;
    size_t Before = R.assumed().size();
    for (bool Truth : {true, false}) {
      Proof Case = R.assume(Condition, Truth) ? prove(Splits - 1) : Proof();
      R.retract(Before);
      if (Both.Obstacle.empty())
        Both.Obstacle = Case.Obstacle;
      Both.BlockIsLegal &= Case.BlockIsLegal || Whole.BlockIsLegal;
      Both.MostThreads = std::max(
          Both.MostThreads, std::min(Case.MostThreads, Whole.MostThreads));
    }
    return Both;
  }

private:
  const Term *openCondition(bool InGridToo) {
    SmallVector<const Term *, 8> Roots{V.Kernel->canonical(),
                                       V.Shared->canonical()};
    for (const Term *Axis : V.Block)
      Roots.push_back(Axis->canonical());
    if (InGridToo)
      Roots.append({V.Grid[1]->canonical(), V.Grid[2]->canonical()});
    const Term *Found = nullptr;
    walkTerms(Roots, [&](const Term *T) {
      if (const auto *Choice = dyn_cast<SelectTerm>(T);
          !Found && Choice && !R.of(Choice->condition()).isSingleElement())
        Found = Choice->condition();
      return !Found && !isa<UnknownTerm>(T);
    });
    return Found;
  }

  const FunctionDecl *kernel() {
    const Term *T = V.Kernel->canonical();
    while (const auto *Choice = dyn_cast<SelectTerm>(T)) {
      llvm::ConstantRange Truth = R.of(Choice->condition());
      if (!Truth.isSingleElement())
        return nullptr;
      T = Choice->arm(Truth.getLower().isOne());
    }
    return asKernel(T);
  }

  Proof proveCorners() {
    Launch Least, Most;
    for (int Axis = 0; Axis < 3; ++Axis) {
      llvm::ConstantRange Grid = R.of(V.Grid[Axis]),
                          Block = R.of(V.Block[Axis]);
      Least.Grid[Axis] = !Grid.contains(llvm::APInt(32, 0));
      Least.Block[Axis] = !Block.contains(llvm::APInt(32, 0));
      Most.Grid[Axis] = Grid.getUnsignedMax().getZExtValue();
      Most.Block[Axis] = Block.getUnsignedMax().getZExtValue();
    }
    Most.DynamicShared = R.of(V.Shared).getUnsignedMax().getZExtValue();
    Launch BlockOnly;
    BlockOnly.Block = Most.Block;

    Proof Result;
    Result.BlockIsLegal =
        volume(Least.Block) && checkLaunch(BlockOnly, {}, Device()).empty();
    Result.MostThreads = volume(Most.Block);
    Result.Obstacle = findObstacle(Least, Most);
    return Result;
  }

  std::string findObstacle(const Launch &Least, const Launch &Most) {
    // Few grids come near the limit of x, so any other axis is the likely one.
    Launch ButGridX = Most;
    ButGridX.Grid[0] = 1;
    for (const Launch *Corner : {&std::as_const(ButGridX), &Most, &Least})
      if (std::vector<Fault> Faults = checkLaunch(*Corner, {}, Device());
          !Faults.empty())
        return describeObstacle(Faults.front(), *Corner);
    if (V.Site->Cooperative)
      return "whether a cooperative grid fits depends on the device";
    if (V.MayHaveAttributes)
      return "the launch may have attributes";
    const FunctionDecl *Function = kernel();
    if (!Function)
      return "the kernel is not known";
    const KernelFacts &Facts = Kernels.facts(Function, Most.DynamicShared);
    if (!Facts.IsDefined)
      return "the kernel is defined in another file";
    if (Facts.Attributes != Varies::Never)
      return "the kernel's attributes depend on __CUDA_ARCH__";
    if (Facts.Cluster || Facts.NeedsClusters)
      return "the kernel requires clusters";

    Kernel K;
    K.LaunchBound = Facts.LaunchBound;
    // The compiler fits the registers to any bound that a block can have.
    K.Registers = K.LaunchBound && *K.LaunchBound <= Device().MaxThreadsPerBlock
                      ? 0
                      : MaxRegistersPerThread;
    for (const Device &D : Targets)
      if (std::vector<Fault> Faults = checkLaunch(Most, K, D); !Faults.empty())
        return describeObstacle(Faults.front(), Most);
    if (Most.DynamicShared && !Kernels.keepsDefaultAttributes(Function))
      return "other code can change the kernel's shared-memory allowance";
    if (Most.DynamicShared && (!Facts.MostStaticShared ||
                               *Facts.MostStaticShared + Most.DynamicShared >
                                   Device().DefaultSharedPerBlock))
      return "the shared memory may be above the kernel's allowance";
    return "";
  }

  const Visit &V;
  KernelTable &Kernels;
  ArrayRef<Device> Targets;
  Ranges R;
};
} // namespace

Proof launchcheck::prove(const Visit &V, KernelTable &Kernels,
                         ArrayRef<Device> Targets) {
  return Prover(V, Kernels, Targets).prove(MostSplits);
}
