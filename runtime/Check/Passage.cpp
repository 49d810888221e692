//===- Passage.cpp - Takes a launch past the checks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Passage.h"
#include "Check/Checker.h"
#include "Check/ValidCache.h"

using namespace launchcheck;

/// What \c Hot.Refusals became when this thread last added to it.
static thread_local uint64_t LastRefusal;

void launchcheck::noteRefusal() { LastRefusal = ++Hot.Refusals; }

static void explain(const Request &R, int Result, const Foresight &Seen) {
  // Instrumented code is the outermost way in.
  if (!R.Site)
    noteRefusal();
  slowPath([&] { explainRefusal(R, Result, Seen); });
}

[[gnu::cold, gnu::noinline]] static int judgeAndMake(const Request &R,
                                                     Callback<int> Make) {
  Foresight Seen;
  slowPath([&] { judgeLaunch(R, Seen); });
  if (Seen.IsDone) {
    lastCorrected(R.Handle) = R.Handle;
    return 0;
  }
  int Result = Make();
  if (Result)
    explain(R, Result, Seen);
  return Result;
}

// What a valid launch runs is marked hot, so that it shares one page.
[[gnu::hot]] int launchcheck::checkedLaunch(const Request &R,
                                            Callback<int> Make) {
  InHandScope Scope(R);
  if (!isKnownValid(R))
    return judgeAndMake(R, Make);
  int Result = Make();
  if (Result)
    explain(R, Result, {});
  return Result;
}

void launchcheck::afterRefusal(const Request &R, int Result, uint64_t Since) {
  if (InHand || LastRefusal > Since)
    return;
  InHandScope Scope(R);
  explain(R, Result, {});
}

void launchcheck::afterUnseenRefusal(const Request &R, int Result) {
  afterRefusal(R, Result, /*Since=*/0);
  LastRefusal = 0;
}

void launchcheck::afterRefusedAttribute(const Request &R,
                                        CUfunction_attribute Attribute,
                                        int Value) {
  if (Attribute == AllowanceAttribute && !InHand)
    slowPath([&] { explainRefusedOptIn(R, Value); });
}
