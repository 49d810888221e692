//===- Profiling.cpp - Counts launches for the profile --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Facts.h"
#include "Frames/Origin.h"
#include "Report/Journal.h"
#include "Report/Session.h"
#include "launchcheck/Rules/TwinShape.h"

using namespace launchcheck;

namespace {
struct KnownKernel {
  KernelProfile Resources;
  Peaks Largest;
  /// The keys of as many shapes as a profile lists.
  std::set<uint64_t> Shapes;
};
} // namespace

/// By the key of the handle.
static std::map<uint64_t, KnownKernel> &knownKernels() {
  static auto &All = *new std::map<uint64_t, KnownKernel>;
  return All;
}

void launchcheck::forgetKnownLaunches() { knownKernels().clear(); }

static uint64_t mix(uint64_t Key, std::initializer_list<uint64_t> Words) {
  for (uint64_t Word : Words) {
    __uint128_t Product = __uint128_t(Key ^ Word) * 0x9E3779B97F4A7C15;
    Key = uint64_t(Product >> 64) ^ uint64_t(Product);
  }
  return Key;
}

static void recordNew(const Request &R, uint64_t OfKernel, uint64_t OfLaunch,
                      bool Refused) {
  static uint64_t UnloadsSeen;
  if (uint64_t Now = Unloads; std::exchange(UnloadsSeen, Now) != Now)
    forgetKnownLaunches();
  if (!knownKernels().count(OfKernel)) {
    std::optional<Facts> F;
    uint64_t Local = 0;
    askDriver(R, [&] {
      F = queryFacts(R);
      Local = F ? F->localBytes() : 0;
    });
    if (!F)
      return;
    const Kernel &K = F->Resources;
    KernelProfile New{F->Symbol,   F->Target->Capability,
                      K.Registers, K.StaticShared,
                      Local,       F->MaxThreads};
    knownKernels().emplace(OfKernel, KnownKernel{New});
  }
  auto &[Resources, Largest, Shapes] = knownKernels()[OfKernel];
  // A corrected launch is recorded as it was asked for.
  if (isTwinSymbol(Resources.Symbol))
    return;
  // A place is costly, so a launch gets none unless the profile would keep it.
  bool IsListed = Shapes.size() < KernelProfile::MaxConfigurations &&
                  Shapes.insert(OfLaunch).second;
  bool IsLargest = Largest.raise(Peaks::of(R.Shape));
  KernelProfile K = Resources;
  Session &S = Session::get();
  Place Where;
  if (IsListed || IsLargest)
    Where = Origin(InHand ? InHand->Site : R.Site, K.Symbol, S.userCode())
                .quickPlace();
  S.hookExit();
  if (Hot.Profiles)
    S.warnOnce(journal::add(expandPath(S.options().ProfilePath), OfLaunch, K,
                            R.Shape, Refused, Where));
}

[[gnu::hot]] void launchcheck::recordLaunch(const Request &R, uint64_t Context,
                                            bool Refused) {
  const Launch &L = R.Shape;
  auto Pair = [](uint32_t High, uint32_t Low) {
    return uint64_t(High) << 32 | Low;
  };
  Extent Cluster = L.Cluster.value_or(Extent());
  uint64_t OfKernel =
      mix(0, {reinterpret_cast<uintptr_t>(R.Handle), Context, Unloads});
  uint64_t OfLaunch =
      mix(OfKernel, {Pair(L.Grid[0], L.Grid[1]), Pair(L.Grid[2], L.Block[0]),
                     Pair(L.Block[1], L.Block[2]), L.DynamicShared,
                     Pair(Cluster[0], Cluster[1]),
                     Pair(Cluster[2], L.Cooperative * 2 + Refused)});
  if (!journal::countAgain(OfLaunch))
    slowPath([&] { recordNew(R, OfKernel, OfLaunch, Refused); });
}

void launchcheck::recordUnmadeLaunch(const Request &R) {
  uint64_t Context = NoContext;
  if (!Hot.Profiles)
    return;
  askDriver(R, [&] { Context = currentContextId(); });
  recordLaunch(R, Context, /*Refused=*/true);
}
