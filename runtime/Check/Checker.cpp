//===- Checker.cpp - One checker for every source of launches -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Checker.h"
#include "Check/OtherTargets.h"
#include "Check/Profiling.h"
#include "Check/Reports.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Repair/LaunchedTwins.h"
#include "Repair/Repair.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"
#include <utility>

using namespace launchcheck;

namespace {
/// A launch that is expected to be refused.
struct Foreseen {
  const void *Handle;
  /// Unset if no correction was asked for.
  std::optional<Refusal> NotCorrected;
};
} // namespace

// A thread's destructors run before static ones, which may still launch.
static_assert(std::is_trivially_destructible_v<Foreseen>);
static thread_local std::optional<Foreseen> InHand;

/// Whether the launch must not go on to the driver. After a twin that failed it
/// does, and so gets that error as the kernel's own launch would have.
static bool replacesLaunch(const Correction &C) {
  const auto *Twin = std::get_if<TwinLaunch>(&C);
  return Twin ? !Twin->HasFailed : std::holds_alternative<SkipLaunch>(C);
}

static bool handleValid(const Request &R, const Facts &F) {
  Session &S = Session::get();
  // These options have work to do for a valid launch too.
  if (S.options().Forced == ForcedTwin::None &&
      S.options().OtherTargets.empty())
    rememberLimits(R, F, S.mode(R.Site) == Mode::Repair);
  checkOtherTargets(R, F);
  if (S.options().Forced == ForcedTwin::None || R.NoTwinBecause)
    return false;
  Correction C = forceTwin(R, F, S.options().Forced);
  bool Launched = std::holds_alternative<TwinLaunch>(C);
  S.countForcedTwin(Launched ? "through a twin"
                             : "as they were: " + describeCorrection(C, R, F));
  return replacesLaunch(C);
}

static bool handleFaulty(const Request &R, const Facts &F,
                         const std::vector<Fault> &Faults) {
  Session &S = Session::get();
  // The driver accepts this size, cut to 32 bits, so no refusal may follow.
  if (R.Shape.DynamicShared > UINT32_MAX) {
    reportFaults(R, F, Faults, std::nullopt);
    InHand = {R.Handle, std::nullopt};
    return false;
  }
  std::optional<Correction> C;
  if (S.options().SkipEmpty && isSkippable(R, Faults))
    C = SkipLaunch();
  else if (S.mode(R.Site) == Mode::Repair)
    C = correct(R, F, Faults);

  if (!C || std::holds_alternative<Refusal>(*C)) {
    // The driver has the last word, so the report waits for its refusal.
    InHand = {R.Handle,
              C ? std::optional(std::get<Refusal>(*C)) : std::nullopt};
    return false;
  }
  // The profile has no other way to see a launch that is never made.
  if (!std::holds_alternative<RaiseAllowance>(*C) && Session::isProfiling())
    recordRefused(F.profile(), R);
  reportFaults(R, F, Faults, C);
  return replacesLaunch(*C);
}

bool launchcheck::judgeLaunch(const Request &R) {
  ContextScope Scope(R);
  std::optional<Facts> F = queryFacts(R);
  if (!F)
    return false;
  std::vector<Fault> Faults = F->check(R.Shape);
  return Faults.empty() ? handleValid(R, *F) : handleFaulty(R, *F, Faults);
}

bool launchcheck::breaksRule(const Request &R) {
  ContextScope Scope(R);
  std::optional<Facts> F = queryFacts(R);
  return F && !F->check(R.Shape).empty();
}

/// The runtime API's codes for a machine that cannot run any launch.
static bool isNoDevice(int Result) {
  constexpr int InsufficientDriver = 35;
  return Result == CUDA_ERROR_NO_DEVICE || Result == CUDA_ERROR_STUB_LIBRARY ||
         Result == InsufficientDriver;
}

/// The driver gives one limit for registers and launch bounds. Where both
/// could be its cause, the error tells: only registers are "out of resources".
static void settleLaunchBound(const Request &R, int Result, Facts &F) {
  std::vector<Fault> Faults = F.check(R.Shape);
  if (Faults.size() == 1 && Faults[0].Id == Rule::Registers &&
      Result == CUDA_ERROR_INVALID_VALUE)
    F.Resources.LaunchBound = F.MaxThreads;
}

Answers launchcheck::askAboutRefusal(const Request &R, int Result) {
  Answers Said{currentDevice(), errorName(Result)};
  // A question to CUDA's runtime library would then set its last error.
  if (!Said.Target || isSticky(Result) || isNoDevice(Result) ||
      Result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    return Said;
  Said.Kernel = queryFacts(R);
  if (Said.Kernel)
    settleLaunchBound(R, Result, *Said.Kernel);
  return Said;
}

bool launchcheck::reportCircumstance(const Request &R, int Result,
                                     const Answers &Said) {
  Session &S = Session::get();
  if (!driver())
    S.warnOnce(concat(NoDriver, ", so launches are not checked"));
  else if (isNoDevice(Result))
    S.warnOnce("there is no usable CUDA device, so launches are not checked");
  else if (isSticky(Result))
    S.warnOnce(concat("an earlier kernel failed with ", Said.ErrorName,
                      ", so the driver refuses every launch"));
  else if (Result == CUDA_ERROR_NO_BINARY_FOR_GPU)
    reportMissingImage(R.Site, "", Said.Target);
  else
    return false;
  return true;
}

/// Reports the rules that a refused launch broke. Returns false if none. The
/// error cannot tell which: CUDA 13 has one for most, and CUDA 12 has another.
static bool reportBrokenRules(const Request &R, const Facts &F,
                              std::optional<Correction> Outcome) {
  std::vector<Fault> Faults = F.check(R.Shape);
  if (Faults.empty())
    return false;
  // A launch that was not seen beforehand had no chance of a correction.
  Session &S = Session::get();
  if (!Outcome && R.NoTwinBecause && Faults[0].Id != Rule::SharedOptIn &&
      (S.mode(R.Site) == Mode::Repair ||
       (S.options().SkipEmpty && Faults[0].Id == Rule::EmptyLaunch)))
    Outcome = planCorrection(R, F, Faults, *builtTwinsOf(F));
  // Instrumented code has reported a size that the driver would cut.
  if (R.Shape.DynamicShared <= UINT32_MAX || !R.Site)
    reportFaults(R, F, Faults, Outcome);
  return true;
}

static void explain(const Request &R, const Answers &Said,
                    const std::optional<Correction> &Outcome) {
  if (!Said.Kernel || !reportBrokenRules(R, *Said.Kernel, Outcome))
    reportUnexplained(R, Said.Kernel ? Said.Kernel->Symbol : "", "the driver",
                      Said.ErrorName, Said.Log);
}

void launchcheck::explainRefusal(const Request &R, int Result,
                                 const Answers &Said) {
  if (!reportCircumstance(R, Result, Said))
    explain(R, Said, std::nullopt);
}

void launchcheck::afterRefusal(const Request &R, int Result,
                               std::optional<std::string> DriverSays) {
  std::optional<Foreseen> Expected = std::exchange(InHand, std::nullopt);
  forgetLimits(R);
  if (Expected && Expected->Handle != R.Handle)
    Expected.reset();
  // Our own questions to the driver can add to its log. Reading it is slow, and
  // a refusal that was foreseen, or that an earlier kernel caused, needs none.
  if (!DriverSays)
    DriverSays = Expected || isSticky(Result) ? "" : lastDriverMessage();
  ContextScope Scope(R);
  Answers Said = askAboutRefusal(R, Result);
  Said.Log = *DriverSays;
  // A size that the driver would cut was reported when it was judged.
  if (!reportCircumstance(R, Result, Said) &&
      (!Expected || R.Shape.DynamicShared <= UINT32_MAX))
    explain(R, Said, Expected ? Expected->NotCorrected : std::nullopt);
}

void launchcheck::afterRuntimeRefusal(const Request &R, int Result) {
  if (!reportCircumstance(R, Result, {currentDevice(), errorName(Result)}))
    explainRuntimeRefusal(R, Facts(), Result);
}

void launchcheck::explainRuntimeRefusal(const Request &R, const Facts &F,
                                        int Result) {
  if (isSticky(Result))
    Session::get().warnOnce(concat("an earlier kernel failed with error ",
                                   Result, ", so CUDA refuses every launch"));
  else if (!F.Target || !reportBrokenRules(R, F, std::nullopt))
    reportUnexplained(R, F.Symbol, "CUDA's runtime library",
                      concat("error ", Result), "");
}

Request launchcheck::optInRequest(const void *Handle, int Bytes) {
  Request R;
  R.Handle = Handle;
  R.Shape.DynamicShared = int64_t(Bytes);
  return R;
}

void launchcheck::explainRefusedOptIn(const Request &R, const Facts &F) {
  for (const Fault &Each : F.check(R.Shape))
    if (Each.Part == Operand::Shared && Each.Id != Rule::SharedOptIn)
      reportRefusedOptIn(R, F, Each);
}

bool launchcheck::mayAccessNode(const abi::Site *Site, CUgraphNode Node) {
  std::optional<Rule> Cause = correctedNodeRule(Node);
  if (Cause)
    reportNodeAccess(Site, *Cause);
  return !Cause;
}
