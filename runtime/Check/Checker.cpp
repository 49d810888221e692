//===- Checker.cpp - From a request to a verdict --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Checker.h"
#include "Check/OtherTargets.h"
#include "Check/Profiling.h"
#include "Check/Reports.h"
#include "Check/ValidCache.h"
#include "Driver/Context.h"
#include "Repair/Repair.h"
#include "launchcheck/Rules/Text.h"

using namespace launchcheck;

namespace {
/// What came of judging a launch before it is made.
struct Foresight {
  /// It was corrected or skipped, and must not be made.
  bool IsDone = false;
  bool IsFaulty = false;
  bool IsReported = false;
  /// Unset if no correction was asked for.
  std::optional<Correction> NotCorrected;
};
} // namespace

/// Whether the launch must not go on to the driver. After a twin that failed it
/// does, and so gets that error as the kernel's own launch would have.
static bool replacesLaunch(const Correction &C) {
  const auto *Twin = std::get_if<TwinLaunch>(&C);
  return Twin ? !Twin->HasFailed : std::holds_alternative<SkipLaunch>(C);
}

static void handleValid(const Request &R, const Facts &F, Foresight &Out) {
  Session &S = Session::get();
  if (!Hot.JudgesValid)
    return rememberLimits(R, F, S.mode(R.Site) == Mode::Repair);
  checkOtherTargets(R, F);
  if (S.options().Forced == ForcedTwin::None || R.NoTwinBecause)
    return;
  Correction C = correct(R, F, {}, S.options().Forced);
  Out.IsDone = replacesLaunch(C);
  S.countForcedTwin(std::holds_alternative<TwinLaunch>(C)
                        ? "through a twin"
                        : "as they were: " + describeCorrection(C, R, F));
}

static void handleFaulty(const Request &R, const Facts &F,
                         const std::vector<Fault> &Faults, Foresight &Out) {
  Session &S = Session::get();
  Out.IsFaulty = true;
  // The driver accepts this size, cut to 32 bits, so no refusal may follow.
  if (R.Shape.DynamicShared > UINT32_MAX) {
    Out.IsReported = true;
    return reportFaults(R, F, Faults, std::nullopt);
  }
  std::optional<Correction> C;
  if (S.options().SkipEmpty && isSkippable(R, Faults))
    C = SkipLaunch();
  else if (S.mode(R.Site) == Mode::Repair)
    C = correct(R, F, Faults);
  // The driver has the last word, so the report waits for its refusal.
  if (!C || std::holds_alternative<Refusal>(*C)) {
    Out.NotCorrected = C;
    return;
  }
  Out.IsDone = replacesLaunch(*C);
  if (!std::holds_alternative<RaiseAllowance>(*C))
    recordUnmadeLaunch(R);
  reportFaults(R, F, Faults, C);
}

void launchcheck::judgeSharedSize(const Request &R) {
  std::optional<Facts> F = queryFacts(R);
  std::vector<Fault> Faults = F ? F->check(R.Shape) : std::vector<Fault>();
  Foresight Unused;
  if (Faults.size() == 1 && Faults[0].Id == Rule::SharedOptIn)
    handleFaulty(R, *F, Faults, Unused);
  else if (F && Faults.empty() && !Hot.JudgesValid)
    handleValid(R, *F, Unused);
}

bool launchcheck::breaksRule(const Request &R) {
  ContextScope Scope(R);
  std::optional<Facts> F = queryFacts(R);
  return F && !F->check(R.Shape).empty();
}

/// Empty if the launch itself may be the cause of \p Result.
static std::string describeCircumstance(int Result) {
  if (!driver())
    return concat(NoDriver, ", so launches are not checked");
  if (Result == CUDA_ERROR_NO_DEVICE || Result == CUDA_ERROR_STUB_LIBRARY ||
      Result == cudaErrorInsufficientDriver)
    return "there is no usable CUDA device, so launches are not checked";
  return isSticky(Result)
             ? concat("an earlier kernel failed with ", errorName(Result),
                      ", so the driver refuses every launch")
             : "";
}

/// Reports the rules that a refused launch broke. Returns false if none. The
/// error cannot tell which: CUDA 13 has one for most, and CUDA 12 has another.
static bool reportBrokenRules(const Request &R, Facts F, int Result,
                              std::optional<Correction> Outcome) {
  std::vector<Fault> Faults = F.check(R.Shape);
  if (Faults.empty())
    return false;
  // The driver gives one limit for registers and launch bounds. Where both
  // could be its cause, the error tells: only registers are "out of resources".
  if (Faults.size() == 1 && Faults[0].Id == Rule::Registers &&
      Result == CUDA_ERROR_INVALID_VALUE) {
    F.Resources.LaunchBound = F.MaxThreads;
    Faults = F.check(R.Shape);
  }
  // A launch that was not seen beforehand had no chance of a correction.
  Session &S = Session::get();
  if (!Outcome && R.NoTwinBecause && Faults[0].Id != Rule::SharedOptIn &&
      (S.mode(R.Site) == Mode::Repair ||
       (S.options().SkipEmpty && Faults[0].Id == Rule::EmptyLaunch)))
    Outcome = planCorrection(R, F, Faults, *builtTwinsOf(R, F));
  reportFaults(R, F, Faults, Outcome);
  return true;
}

static void explainRefusal(const Request &R, int Result,
                           const Foresight &Seen) {
  forgetLimits(R);
  std::string Circumstance, Log, Error = concat("error ", Result);
  Facts F{nullptr, R.Symbol ? R.Symbol : ""};
  askDriver(R, [&, Caller = pthread_self()] {
    Circumstance = describeCircumstance(Result);
    if (!Circumstance.empty())
      return;
    // Our own questions can add to the log. Reading it is slow, and a refusal
    // that was foreseen needs none.
    if (!R.IsRefusedByCudart && !Seen.IsFaulty)
      Log = lastDriverMessage(Caller);
    if (!R.IsRefusedByCudart)
      Error = errorName(Result);
    F.Target = currentDevice();
    // A question to CUDA's runtime library would set its last error.
    if (F.Target && Result != CUDA_ERROR_NO_BINARY_FOR_GPU)
      F = queryFacts(R).value_or(F);
  });
  if (!Circumstance.empty())
    return Session::get().warnOnce(Circumstance);
  if (Result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    return reportMissingImage(R.Site, "", F.Target);
  // The driver has no such error, so it never saw the launch.
  if (Result == cudaErrorInvalidConfiguration ||
      (Result && R.IsRefusedByCudart))
    recordUnmadeLaunch(R);
  // The device's limits hold for a kernel that only CUPTI has named.
  bool HasFacts =
      F.Function || (F.Target && R.IsInCallback && R.IsRefusedByCudart);
  if (!Seen.IsReported &&
      !(HasFacts && reportBrokenRules(R, F, Result, Seen.NotCorrected)))
    reportUnexplained(R, F, Error, Log);
}

/// What \c Hot.Refusals became when this thread last added to it.
static thread_local uint64_t LastRefusal;

void launchcheck::noteRefusal() { LastRefusal = ++Hot.Refusals; }

/// Returns \p Result.
static int explain(const Request &R, int Result, const Foresight &Seen = {}) {
  // Instrumented code is the outermost way in.
  if (!R.Site)
    noteRefusal();
  slowPath([&] { explainRefusal(R, Result, Seen); });
  return Result;
}

/// A correction comes first, since a refusal would invalidate a stream capture.
[[gnu::cold, gnu::noinline]] static int judgeAndMake(const Request &R,
                                                     Callback<int> Make) {
  Foresight Seen;
  slowPath([&] {
    ContextScope Scope(R);
    if (std::optional<Facts> F = queryFacts(R)) {
      std::vector<Fault> Faults = F->check(R.Shape);
      Faults.empty() ? handleValid(R, *F, Seen)
                     : handleFaulty(R, *F, Faults, Seen);
    }
  });
  if (Seen.IsDone) {
    lastCorrected(R.Handle) = R.Handle;
    return 0;
  }
  int Result = Make();
  return Result ? explain(R, Result, Seen) : 0;
}

// What a valid launch runs is marked hot, so that it shares one page.
[[gnu::hot]] int launchcheck::checkedLaunch(const Request &R,
                                            Callback<int> Make) {
  InHandScope Scope(R);
  if (!isKnownValid(R))
    return judgeAndMake(R, Make);
  int Result = Make();
  return Result ? explain(R, Result) : 0;
}

void launchcheck::afterRefusal(const Request &R, int Result, uint64_t Since) {
  if (InHand || LastRefusal > Since)
    return;
  InHandScope Scope(R);
  explain(R, Result);
}

void launchcheck::afterUnseenRefusal(const Request &R, int Result) {
  afterRefusal(R, Result, /*Since=*/0);
  LastRefusal = 0;
}

CUresult launchcheck::afterSetAttribute(Request R,
                                        CUfunction_attribute Attribute,
                                        int Value, CUresult Result) {
  if (!Result || Attribute != AllowanceAttribute || InHand)
    return Result;
  R.Shape.DynamicShared = int64_t(Value);
  slowPath([&] {
    std::optional<Facts> F;
    askDriver(R, [&] { F = queryFacts(R); });
    for (const Fault &Each : F ? F->check(R.Shape) : std::vector<Fault>())
      if (Each.Part == Operand::Shared && Each.Id != Rule::SharedOptIn)
        reportFault(R, *F, Each, "the driver refused this opt-in for ", "");
  });
  return Result;
}

bool launchcheck::mayAccessNode(const abi::Site *Site, CUgraphNode Node) {
  std::optional<Rule> Cause;
  if (HasLaunchedTwin)
    slowPath([&] {
      Cause = correctedNodeRule(Node);
      if (Cause)
        reportNodeAccess(Site, *Cause);
    });
  return !Cause;
}
