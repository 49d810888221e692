//===- Check.cpp - The limit rules ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Check.h"
#include <algorithm>
#include <cuda_occupancy.h>

using namespace launchcheck;

/// Registers are handed out to four warps at a time, 256 at a time to each.
static constexpr uint64_t WarpsPerAllocation = 4;
static constexpr uint64_t RegistersPerAllocation = 256;
static constexpr uint64_t PortableClusterBlocks = 8;
static constexpr uint64_t NonPortableClusterBlocks = 16;
/// More than any device of a known architecture has.
static constexpr uint32_t MostMultiprocessors = 256;

static uint64_t roundUp(uint64_t Value, uint64_t Step) {
  return (Value + Step - 1) / Step * Step;
}

uint64_t launchcheck::registersForBlock(uint64_t Threads,
                                        uint32_t RegistersPerThread) {
  // The plain product is too low: the driver rounds both factors up.
  uint64_t Warps = roundUp(Threads, WarpSize) / WarpSize;
  return roundUp(Warps, WarpsPerAllocation) *
         roundUp(WarpSize * RegistersPerThread, RegistersPerAllocation);
}

uint32_t launchcheck::threadsFittingRegisters(uint32_t RegistersPerThread,
                                              const Device &D) {
  if (!RegistersPerThread)
    return D.MaxThreadsPerBlock;
  uint64_t Allocations =
      D.RegistersPerBlock / registersForBlock(1, RegistersPerThread);
  return std::min<uint64_t>(Allocations * WarpsPerAllocation * WarpSize,
                            D.MaxThreadsPerBlock);
}

uint32_t launchcheck::largestBlock(const Kernel &K, const Device &D) {
  return std::min(threadsFittingRegisters(K.Registers, D),
                  K.LaunchBound.value_or(UINT32_MAX));
}

std::optional<uint32_t>
launchcheck::residentBlocks(const Launch &L, const Kernel &K, const Device &D) {
  cudaOccDeviceProp Properties;
  Properties.computeMajor = D.Capability / 10;
  Properties.computeMinor = D.Capability % 10;
  Properties.maxThreadsPerBlock = D.MaxThreadsPerBlock;
  Properties.maxThreadsPerMultiprocessor = D.ThreadsPerMultiprocessor;
  Properties.regsPerBlock = D.RegistersPerBlock;
  Properties.regsPerMultiprocessor = D.RegistersPerMultiprocessor;
  Properties.warpSize = WarpSize;
  Properties.sharedMemPerBlock = D.DefaultSharedPerBlock;
  Properties.sharedMemPerMultiprocessor = D.SharedPerMultiprocessor;
  Properties.numSms = 1;
  Properties.sharedMemPerBlockOptin = D.MaxSharedPerBlock;
  Properties.reservedSharedMemPerBlock = D.ReservedSharedPerBlock;

  cudaOccFuncAttributes Attributes;
  Attributes.maxThreadsPerBlock = D.MaxThreadsPerBlock;
  Attributes.numRegs = K.Registers;
  Attributes.sharedSizeBytes = K.StaticShared;
  Attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  Attributes.maxDynamicSharedSizeBytes = L.DynamicShared;
  Attributes.numBlockBarriers = 1;

  cudaOccDeviceState State;
  cudaOccResult Result;
  if (volume(L.Block) > D.MaxThreadsPerBlock ||
      cudaOccMaxActiveBlocksPerMultiprocessor(
          &Result, &Properties, &Attributes, &State, volume(L.Block),
          L.DynamicShared) != CUDA_OCC_SUCCESS)
    return std::nullopt;
  return Result.activeBlocksPerMultiprocessor;
}

namespace {
class Checker {
public:
  Checker(const Launch &L, const Kernel &K, const Device &D)
      : L(L), K(K), D(D) {}

  std::vector<Fault> run() {
    checkAxes(Operand::Grid, L.Grid, D.MaxGrid, Rule::GridDim);
    checkAxes(Operand::Block, L.Block, D.MaxBlock, Rule::BlockDim);
    checkThreads();
    checkShared();
    checkCluster();
    checkCooperative();
    if (Faults.size() > 1)
      std::sort(Faults.begin(), Faults.end(),
                [](const Fault &A, const Fault &B) { return A.Id < B.Id; });
    return std::move(Faults);
  }

private:
  bool has(Rule R) const {
    return std::any_of(Faults.begin(), Faults.end(),
                       [R](const Fault &F) { return F.Id == R; });
  }

  void add(const Fault &F) {
    if (!has(F.Id))
      Faults.push_back(F);
  }

  void checkAxes(Operand Part, const Extent &Size, const Extent &Max,
                 Rule TooLarge) {
    for (int Axis = 0; Axis < 3; ++Axis) {
      if (Size[Axis] == 0)
        add({Rule::EmptyLaunch, Part, Axis});
      else if (Size[Axis] > INT32_MAX)
        add({Rule::SizeOverflow, Part, Axis, Size[Axis], INT32_MAX});
      else if (Size[Axis] > Max[Axis])
        add({TooLarge, Part, Axis, Size[Axis], Max[Axis]});
    }
  }

  void checkThreads() {
    // An overflowed axis is no request for that many threads.
    if (*std::max_element(L.Block.begin(), L.Block.end()) > INT32_MAX)
      return;
    uint64_t Threads = volume(L.Block);
    if (Threads > D.MaxThreadsPerBlock && !has(Rule::BlockDim))
      add({Rule::BlockThreads, Operand::Block, -1, Threads,
           D.MaxThreadsPerBlock});
    if (K.LaunchBound && Threads > *K.LaunchBound)
      add({Rule::LaunchBounds, Operand::Block, -1, Threads, *K.LaunchBound});
    if (K.RequiredBlock && Threads && L.Block != *K.RequiredBlock)
      add({Rule::LaunchBounds, Operand::Block, -1, Threads,
           volume(*K.RequiredBlock)});
    // For an oversized block, registers are a fault of their own only if they
    // would still be short once the block had a legal size.
    uint64_t Legal = std::min<uint64_t>(Threads, D.MaxThreadsPerBlock);
    if (registersForBlock(Legal, K.Registers) > D.RegistersPerBlock)
      add({Rule::Registers, Operand::Block, -1,
           registersForBlock(std::min<uint64_t>(Threads, UINT32_MAX),
                             K.Registers),
           D.RegistersPerBlock});
  }

  void checkShared() {
    // The driver cuts this size to 32 bits, and so accepts 2^32 + 16.
    if (L.DynamicShared > UINT32_MAX)
      return add({Rule::SizeOverflow, Operand::Shared, -1, L.DynamicShared,
                  UINT32_MAX});
    uint64_t Total = K.StaticShared + L.DynamicShared;
    Permission Mode = L.Modes.SharedMemory;
    std::optional<uint64_t> Allowance;
    if (Mode == Permission::Denied)
      Allowance = D.DefaultSharedPerBlock;
    else if (Mode == Permission::OfKernel)
      Allowance = K.SharedAllowance;
    if (D.Known && Mode != Permission::Unknown && Total > D.MaxSharedPerBlock)
      add({Rule::SharedMemory, Operand::Shared, -1, Total,
           D.MaxSharedPerBlock});
    else if (Allowance && L.DynamicShared > *Allowance)
      add({Rule::SharedOptIn, Operand::Shared, -1, L.DynamicShared,
           *Allowance});
  }

  void checkCluster() {
    const std::optional<Extent> &Cluster =
        L.Cluster ? L.Cluster : K.RequiredCluster;
    if (!Cluster)
      return;
    uint64_t Blocks = volume(*Cluster);
    Permission Mode = L.Modes.ClusterSize;
    bool IsPortable = Mode == Permission::OfKernel ? !K.AllowsNonPortableCluster
                                                   : Mode == Permission::Denied;
    uint64_t Max =
        IsPortable ? PortableClusterBlocks : NonPortableClusterBlocks;
    Fault F{Rule::Cluster, Operand::Cluster, -1, Blocks, Max};
    if (D.Known && !D.supportsClusters() && Blocks > 1)
      F.Problem = ClusterProblem::Unsupported;
    else if (K.RequiredCluster && *K.RequiredCluster != *Cluster)
      F.Problem = ClusterProblem::Mismatch;
    else if (D.Known && Mode != Permission::Unknown && Blocks > Max)
      F.Problem = ClusterProblem::TooLarge;
    else if (K.ClusterBound && Blocks > *K.ClusterBound)
      F = {F.Id,   F.Part,          -1,
           Blocks, *K.ClusterBound, ClusterProblem::AboveBound};
    if (F.Problem != ClusterProblem::None)
      return add(F);
    for (int Axis = 0; Axis < 3 && !K.RequiredBlock; ++Axis)
      if (uint32_t Size = (*Cluster)[Axis]; !Size || L.Grid[Axis] % Size)
        add({Rule::Cluster, Operand::Grid, Axis, L.Grid[Axis], Size,
             ClusterProblem::Indivisible});
  }

  void checkCooperative() {
    if (!L.Cooperative || !D.Known)
      return;
    // With no resident block at all, another rule has named the cause.
    uint64_t Resident =
        uint64_t(residentBlocks(L, K, D).value_or(0)) *
        (D.Multiprocessors ? D.Multiprocessors : MostMultiprocessors);
    if (Resident && volume(L.Grid) > Resident)
      add({Rule::Cooperative, Operand::Grid, -1, volume(L.Grid), Resident});
  }

  const Launch &L;
  const Kernel &K;
  const Device &D;
  std::vector<Fault> Faults;
};
} // namespace

std::vector<Fault> launchcheck::checkLaunch(const Launch &L, const Kernel &K,
                                            const Device &D) {
  return Checker(L, K, D).run();
}
