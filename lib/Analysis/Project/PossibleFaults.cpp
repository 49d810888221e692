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

static bool mayFail(const Instance &Here, Case &C, const Ascent &Way) {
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
  Kernel K{Way.V->Registers};
  if (Way.V->LaunchBound)
    K.LaunchBound = Way.V->LaunchBound;
  uint64_t Shared = Least(Here.V.Shared, 0);
  bool IsLarge = Shared > Device().DefaultSharedPerBlock;
  if (Here.isInformed() &&
      (Overflows || IsLarge || !checkLaunch(L, K, Device()).empty()))
    return true;
  std::optional<uint64_t> Allowed =
      IsLarge ? Way.Others.largestOptIn(Way.V->Kernel) : std::nullopt;
  return Allowed && Shared > *Allowed && Way.Others.hasReadAllFiles();
}

static bool mayFail(const Instance &Here, const Ascent &Way) {
  bool Fails = false;
  if (Here.V.Reached)
    Case::forEach(Here.V.Reached, Here.V.Kernel, Here.V.sizes(),
                  [&](Case &C) { Fails |= mayFail(Here, C, Way); });
  return Fails;
}

static void search(Ascent &Way, std::vector<PossibleFault> &Out) {
  Instance Here(Way.V, Way.chain(), Way.Others, /*TrustsPresumptions=*/true);
  bool Fails = mayFail(Here, Way);
  if (Fails || llvm::any_of(Way.chain(), [](InFile<summary::Call> Call) {
        return Call->HasLowerBound;
      })) {
    Here.assumeConditions();
    Fails = mayFail(Here, Way);
  }
  if (Fails && Way.outermost()->IsEntry)
    Out.push_back({Way.V.File->Functions[Way.V->Root].Symbol,
                   Way.crossesFiles() ? Way.chain() : CallChain()});
  // The faults of an internal function are those of its calls.
  else if (Fails || (Here.V.Reached && Here.dependsOnCallers(Here.V.sizes())))
    Way.allCallers(
        [&] {
          search(Way, Out);
          return true;
        },
        /*WithRepeats=*/true);
}

std::vector<PossibleFault>
launchcheck::findPossibleFaults(const summary::File &File, Links &Others) {
  std::vector<PossibleFault> Found;
  for (const summary::Visit &V : File.Visits) {
    Ascent Way({&File, &V}, Others);
    search(Way, Found);
  }
  return Found;
}
