//===- Passage.cpp - A launch on its way to CUDA --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Loader/Passage.h"
#include "Check/Checker.h"
#include "Check/OtherTargets.h"
#include "Check/Profiling.h"
#include "Repair/Jit/Images.h"
#include "Repair/Jit/PtxTwins.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"

using namespace launchcheck;

static thread_local struct {
  /// A launch that passes the runtime library's hook passes the driver's too.
  unsigned Depth;
  uint64_t LastRefusal;
} Current;

void launchcheck::preparePassage() {
  const Options &O = Session::get().options();
  passage::JudgesValid =
      !O.OtherTargets.empty() || O.Forced != ForcedTwin::None;
  passage::Corrects = O.ChosenMode == Mode::Repair || O.SkipEmpty;
  Session::setProfiling(!O.ProfilePath.empty());
  FindTwins = builtOrCompiledTwinsOf;
  FindRegisters = registersOn;
}

void passage::noteRefusal() { Current.LastRefusal = ++Refusals; }

bool passage::sawRefusalSince(uint64_t Count) {
  return Current.LastRefusal > Count;
}
bool passage::isUnderWay() { return Current.Depth; }
bool passage::isOurs() { return !threadState().Claimed; }

bool passage::enter(const Request &R) {
  // The driver would cut such a size and go on, so no refusal may follow.
  bool Judges = JudgesValid || Corrects || R.Shape.DynamicShared > UINT32_MAX;
  if (Current.Depth++ || !Judges || !isOurs() || !beforeLaunch(R))
    return false;
  --Current.Depth;
  return true;
}

void passage::leave(const Request &R, int Result) {
  --Current.Depth;
  finish(R, Result);
}

[[gnu::hot]] void passage::finish(const Request &R, int Result) {
  if (Result)
    refused(R, Result);
  else if (Session::isProfiling() && !Current.Depth)
    recordInProfile(R, /*Refused=*/false);
}

void passage::refused(const Request &R, int Result) {
  noteRefusal();
  if (Current.Depth)
    return;
  // The log is read before our own calls add to it, and the profile is up to
  // date before a report, which the program may not survive.
  std::string DriverSays = isOurs() ? lastDriverMessage() : "";
  if (Session::isProfiling())
    recordInProfile(R, /*Refused=*/true);
  threadState().Recorded = true;
  if (isOurs()) {
    afterRefusal(R, Result, DriverSays);
    threadState().Explained = true;
  }
}
