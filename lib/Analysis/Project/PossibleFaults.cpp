//===- PossibleFaults.cpp - Faults that other files may cause -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project/PossibleFaults.h"
#include "Project/Ascent.h"
#include "Values/Cases.h"
#include "launchcheck/Rules/Check.h"

using namespace launchcheck;

namespace {
/// What the sizes say, whichever kernel has opted in to what.
struct SizeVerdict {
  bool MayFail = false;
  uint64_t MostShared = 0;
};

/// A dispatch ladder has thousands of visits with a few sizes among them.
using KnownVerdicts = std::map<std::vector<uintptr_t>, SizeVerdict>;
} // namespace

static void judgeCase(const Instance &Here, Case &C, const summary::Visit &V,
                      SizeVerdict &Out) {
  bool Overflows = false;
  auto Least = [&](const Term *Size, uint64_t Harmless) {
    std::optional<uint64_t> Value = C.valueOf(Size);
    Overflows |= Value && C.intendedValueOf(Size) != *Value;
    return Value ? *Value
                 : std::max(C.rangeOf(Size).getUnsignedMin().getZExtValue(),
                            Harmless);
  };
  Launch L;
  for (int Axis = 0; Axis < 3; ++Axis) {
    L.Grid[Axis] = Least(Here.V.Grid[Axis], 1);
    L.Block[Axis] = Least(Here.V.Block[Axis], 1);
  }
  Kernel K{V.Registers};
  if (V.LaunchBound)
    K.LaunchBound = V.LaunchBound;
  uint64_t Shared = Least(Here.V.Shared, 0);
  Out.MostShared = std::max(Out.MostShared, Shared);
  Out.MayFail |= Here.isInformed() &&
                 (Overflows || Shared > Device().DefaultSharedPerBlock ||
                  !checkLaunch(L, K, Device()).empty());
}

static SizeVerdict judgeSizes(const Instance &Here, const Ascent &Way) {
  SizeVerdict Verdict;
  if (Here.V.Reached)
    Case::forEach(Here.V.Reached, Here.V.Kernel, Here.V.sizes(),
                  [&](Case &C) { judgeCase(Here, C, *Way.V.Item, Verdict); });
  return Verdict;
}

static bool mayFail(SizeVerdict Sizes, const Ascent &Way) {
  if (Sizes.MayFail || Sizes.MostShared <= Device().DefaultSharedPerBlock)
    return Sizes.MayFail;
  std::optional<uint64_t> Allowed = Way.Others.largestOptIn(Way.V->Kernel);
  return Allowed && Sizes.MostShared > *Allowed && Way.Others.hasReadAllFiles();
}

/// All that a verdict depends on until the conditions are assumed.
static std::vector<uintptr_t> keyOf(const Ascent &Way) {
  std::vector<uintptr_t> Key{Way.V->Shared, Way.V->Registers,
                             Way.V->LaunchBound};
  llvm::append_range(Key, Way.V->Grid);
  llvm::append_range(Key, Way.V->Block);
  for (InFile<summary::Call> Call : Way.chain())
    Key.push_back(reinterpret_cast<uintptr_t>(Call.Item));
  return Key;
}

static void search(Ascent &Way, KnownVerdicts &Known,
                   std::vector<PossibleFault> &Out) {
  Instance Here(Way.V, Way.chain(), Way.Others, /*TrustsPresumptions=*/true);
  auto [It, IsNew] = Known.try_emplace(keyOf(Way));
  if (IsNew)
    It->second = judgeSizes(Here, Way);
  bool Fails = mayFail(It->second, Way);
  if (Fails || llvm::any_of(Way.chain(), [](InFile<summary::Call> Call) {
        return Call->HasLowerBound;
      })) {
    Here.assumeConditions();
    Fails = mayFail(judgeSizes(Here, Way), Way);
  }
  if (Fails && Way.outermost()->IsEntry)
    Out.push_back({Way.V.File->Functions[Way.V->Root].Symbol,
                   Way.crossesFiles() ? Way.chain() : CallChain()});
  // The faults of an internal function are those of its calls.
  else if (Fails || (Here.V.Reached && Here.dependsOnCallers(Here.V.sizes())))
    Way.allCallers(
        [&] {
          search(Way, Known, Out);
          return true;
        },
        /*WithRepeats=*/true);
}

std::vector<PossibleFault>
launchcheck::findPossibleFaults(const summary::File &File, Links &Others) {
  std::vector<PossibleFault> Found;
  KnownVerdicts Known;
  for (const summary::Visit &V : File.Visits) {
    Ascent Way({&File, &V}, Others);
    search(Way, Known, Found);
  }
  return Found;
}
