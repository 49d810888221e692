//===- TwinHarness.cpp - Runs a twin on the host --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The test compiles the twin's IR for the host, with the index registers as
// the functions below. Every requested thread must appear once, in order.
//
//===----------------------------------------------------------------------===//

#include "launchcheck/Rules/Check.h"
#include "launchcheck/Rules/TwinShape.h"
#include <iostream>
#include <random>

using namespace launchcheck;

static Extent PhysicalBlock, PhysicalThread;
static TwinShape Physical;
static Launch Asked;
static uint64_t Next;

static Extent position(uint64_t Linear, const Extent &Size) {
  return {uint32_t(Linear % Size[0]), uint32_t(Linear / Size[0] % Size[1]),
          uint32_t(Linear / Size[0] / Size[1])};
}

static void require(bool Holds, const char *What) {
  if (Holds)
    return;
  std::cout << What << ": thread " << Next << " of " << formatLaunch(Asked)
            << '\n';
  std::exit(1);
}

extern "C" {
void twin(TwinParameter Parameter);
uint32_t tidx() { return PhysicalThread[0]; }
uint32_t ntidx() { return Physical.Block[0]; }
uint32_t ctaidx() { return PhysicalBlock[0]; }
uint32_t ctaidy() { return PhysicalBlock[1]; }
uint32_t ctaidz() { return PhysicalBlock[2]; }
uint32_t nctaidx() { return Physical.Grid[0]; }
uint32_t nctaidy() { return Physical.Grid[1]; }

/// The kernel calls it with threadIdx, blockDim, blockIdx and gridDim.
void observe(const char *, const Extent *Seen) {
  uint64_t Threads = volume(Asked.Block);
  require(Seen[1] == Asked.Block && Seen[3] == Asked.Grid, "wrong shape");
  require(Seen[0] == position(Next % Threads, Asked.Block) &&
              Seen[2] == position(Next / Threads, Asked.Grid),
          "wrong index");
  require(Next % Threads % WarpSize == PhysicalThread[0] % WarpSize,
          "wrong lane");
  ++Next;
}
}

/// Runs the last \p Blocks requested blocks, and the padding after them.
static void run(const Launch &L, uint32_t MaxThreads, const Device &D,
                uint64_t Blocks) {
  Asked = L;
  Physical = planTwinShape(L, MaxThreads, D).value_or(TwinShape{});
  require(checkLaunch({Physical.Grid, Physical.Block}, {0, 0, MaxThreads}, D)
              .empty(),
          "illegal shape");
  uint64_t First = volume(L.Grid) - Blocks;
  Next = First * volume(L.Block);
  for (uint64_t Block = First * Physical.Parameter.Parts.Value;
       Block < volume(Physical.Grid); ++Block) {
    PhysicalBlock = position(Block, Physical.Grid);
    for (PhysicalThread[0] = 0; PhysicalThread[0] < Physical.Block[0];
         ++PhysicalThread[0])
      twin(Physical.Parameter);
  }
  require(Next == volume(L.Grid) * volume(L.Block), "wrong number of threads");
}

int main(int, char **Argv) {
  std::mt19937 Chance(std::stoi(Argv[1]));
  auto UpTo = [&](uint32_t Most) { return uint32_t(1 + Chance() % Most); };
  unsigned Quick = 0;
  for (int Round = 0; Round < 1000; ++Round) {
    Device Small;
    if (Round % 2)
      Small.MaxGrid = {UpTo(9), UpTo(9), 65535};
    Launch L{{UpTo(5), UpTo(5), UpTo(3)}, {UpTo(40), UpTo(7), UpTo(9)}};
    run(L, WarpSize * UpTo(32), Small, volume(L.Grid));
    run({{UpTo(1 << (Round % 31)), UpTo(1 << 17), UpTo(Round % 3 ? 1 : 50)},
         {UpTo(3), UpTo(20), 1}},
        WarpSize, Device(), 1);
    // The quick formulas are least exact for the last blocks.
    run({{UpTo(1 << (Round % 13)), UpTo(1 << 17), UpTo(Round % 3 ? 1 : 4)},
         {1U << (Round % 4), Round % 5 ? 2 : UpTo(5), UpTo(3)}},
        Device().MaxThreadsPerBlock, Device(), 1);
    Quick += Physical.Parameter.Quick.Apply;
  }
  require(Quick > 300 && Quick < 900, "both formulas should be tried");
  std::cout << "all threads are right\n";
}
