//===- Modelled.cpp - Findings on a launch that a model has described -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdicts/Modelled.h"
#include "launchcheck/Rules/Wording.h"

using namespace clang;
using namespace launchcheck;

bool launchcheck::isStoppedByFramework(Candidate &S, Rule Broken) {
  const LoopFacts *Loop = S.V.Modelled.get();
  if (!Loop)
    return false;
  if (Loop->Excluded.contains(Broken))
    return true;
  if (!Loop->TilePoints)
    return false;
  std::optional<uint64_t> Points = S.exactValueOf(Loop->TilePoints);
  return !Points ||
         llvm::all_of(S.Context.Options.Targets, [&](const Device &Target) {
           return *Points > Target.ThreadsPerMultiprocessor;
         });
}

void launchcheck::addLoopNote(Diagnosis &D, Candidate &S) {
  if (!S.V.Modelled || !S.kernel())
    return;
  const LoopFacts &Loop = *S.V.Modelled;
  std::vector<uint64_t> Tile;
  for (const Term *Extent : Loop.Tile)
    Tile.push_back(S.C.valueOf(Extent).value_or(0));
  if (Loop.SkipsPoints) {
    D.Message += ": Kokkos cuts it, and skips the points beyond";
    if (Loop.MayBeShort) {
      D.IsRemark = true;
      D.Notes.push_back(
          {D.Loc, "no point is skipped if the range is that short"});
    }
  }
  if (std::string Text = describeLoop(D.Kernel, Loop.Label, Tile);
      !Text.empty())
    D.Notes.insert(
        D.Notes.begin(),
        {D.Loc, printable(Text) + (Loop.IsReversed ? ", in reverse" : "")});
}
