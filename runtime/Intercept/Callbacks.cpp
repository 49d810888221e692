//===- Callbacks.cpp - Launches as CUPTI sees them ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Callbacks.h"
#include "Check/Checker.h"
#include "Check/Reports.h"
#include "Driver/Facts.h"
#include "Driver/Libraries.h"
#include "Intercept/FoundFunctions.h"
#include "Intercept/LaunchCalls.h"
#include "Intercept/ThreadState.h"
#include "Report/Session.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include <cupti.h>
#include <mutex>
#include <utility>

using namespace launchcheck;

#define CALLBACK(Name) CUPTI_DRIVER_TRACE_CBID_##Name

namespace {
/// Fixed before the first callback.
struct {
  bool Check;
  /// Whether a launch needs any work before the driver has refused it.
  bool WatchValid;
  CUpti_SubscriberHandle Subscriber;
} Duties;
} // namespace

/// Whether the driver has refused the runtime launch that this thread is
/// making.
static thread_local bool DriverRefused;

/// Calls that tell which function a runtime launch is for.
static constexpr CUpti_CallbackId Lookups[] = {CALLBACK(cuModuleGetFunction),
                                               CALLBACK(cuModuleUnload),
                                               CALLBACK(cuLibraryUnload)};

/// Calls that matter only when they fail.
static constexpr CUpti_CallbackId Preparations[] = {
    CALLBACK(cuFuncSetAttribute), CALLBACK(cuKernelSetAttribute),
    CALLBACK(cuLibraryGetKernel)};

static void afterFailedPreparation(CUpti_CallbackId Id, const void *Parameters,
                                   CUresult Result) {
  if (Id == CALLBACK(cuFuncSetAttribute)) {
    if (const auto *P =
            static_cast<const cuFuncSetAttribute_params *>(Parameters);
        P->attrib == AllowanceAttribute)
      afterRefusedOptIn(P->hfunc, P->value);
  } else if (Id == CALLBACK(cuKernelSetAttribute)) {
    if (const auto *P =
            static_cast<const cuKernelSetAttribute_params *>(Parameters);
        P->attrib == AllowanceAttribute)
      afterRefusedOptIn(P->kernel, P->val);
  } else if (Id == CALLBACK(cuLibraryGetKernel) &&
             Result == CUDA_ERROR_NO_BINARY_FOR_GPU) {
    // Such a launch never reaches the driver, and the runtime library asks only
    // once. Its own calls are watched from now on, which until now cost
    // nothing.
    cupti()->cuptiEnableDomain(1, Duties.Subscriber,
                               CUPTI_CB_DOMAIN_RUNTIME_API);
    if (!nativeStack("").WithinLaunch)
      return;
    reportMissingImage(
        nullptr,
        static_cast<const cuLibraryGetKernel_params *>(Parameters)->name);
    threadState().Explained = DriverRefused = true;
  }
}

static void recordInProfile(const Request &R, bool Refused) {
  std::optional<Facts> F = queryFacts(R);
  // A corrected launch is recorded as it was asked for.
  if (F && !isTwinSymbol(F->Symbol))
    Session::get().recordLaunch(*F, R.Shape, Refused);
}

static std::optional<Request> readRequest(const LaunchCall &Call,
                                          const CUpti_CallbackData &Data) {
  std::optional<Request> R = Call.Read(Data.functionParams);
  if (!R)
    return R;
  R->Shape.Cooperative |= Call.Cooperative;
  if (!R->NoTwinBecause)
    R->NoTwinBecause = "that takes a twin; build the program with "
                       "launchcheck-clang++ --launchcheck=repair";
  return R;
}

static bool mustCheck() { return Duties.Check && !threadState().Claimed; }

static void onDriverCall(CUpti_CallbackId Id, const CUpti_CallbackData &Data,
                         CUresult Result) {
  const LaunchCall *Call = findLaunchCall(CUPTI_CB_DOMAIN_DRIVER_API, Id);
  if (!Call) {
    if (Result && mustCheck())
      afterFailedPreparation(Id, Data.functionParams, Result);
    return;
  }
  std::optional<Request> R = readRequest(*Call, Data);
  if (!R)
    return;
  if (Data.callbackSite == CUPTI_API_ENTER) {
    if (mustCheck())
      beforeLaunch(*R);
    return;
  }
  DriverRefused = Result;
  // The log is read before our own calls add to it, and the profile is up to
  // date before a report, which the program may not survive.
  bool Explain = Result && mustCheck();
  std::string DriverSays = Explain ? lastDriverMessage() : "";
  if (Session::get().isProfiling())
    recordInProfile(*R, Result);
  if (Explain) {
    afterRefusal(*R, Result, DriverSays);
    threadState().Explained = true;
  }
}

static void onRuntimeFailure(CUpti_CallbackId Id,
                             const CUpti_CallbackData &Data, int Result) {
  const LaunchCall *Call = findLaunchCall(CUPTI_CB_DOMAIN_RUNTIME_API, Id);
  if (!Call && Result == cudaErrorNoKernelImageForDevice &&
      contains(Data.functionName, "Launch") && mustCheck())
    reportMissingImage(nullptr, "");
  std::optional<Request> R =
      Call && !DriverRefused ? readRequest(*Call, Data) : std::nullopt;
  if (!R)
    return;
  R->Handle = functionOfRuntimeLaunch(Data.contextUid, Data.symbolName);
  if (Session::get().isProfiling())
    recordInProfile(*R, /*Refused=*/true);
  if (mustCheck()) {
    afterRuntimeRefusal(*R, Result, Data.symbolName ? Data.symbolName : "");
    threadState().Explained = true;
  }
}

/// Returns false unless the call is one of Lookups.
static bool onLookup(CUpti_CallbackId Id, const CUpti_CallbackData &Data,
                     CUresult Result) {
  if (std::find(std::begin(Lookups), std::end(Lookups), Id) ==
      std::end(Lookups))
    return false;
  if (Id != CALLBACK(cuModuleGetFunction)) {
    noteUnload();
  } else if (Data.callbackSite == CUPTI_API_EXIT && !Result) {
    const auto &P =
        *static_cast<const cuModuleGetFunction_params *>(Data.functionParams);
    noteFoundFunction(Data.contextUid, P.name, *P.hfunc);
  }
  return true;
}

static void CUPTIAPI callback(void *, CUpti_CallbackDomain Domain,
                              CUpti_CallbackId Id, const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  bool IsDriver = Domain == CUPTI_CB_DOMAIN_DRIVER_API;
  if (!IsDriver && Data.callbackSite == CUPTI_API_ENTER) {
    DriverRefused = false;
    return beginRuntimeLaunch();
  }
  // The codes of the two APIs agree where both have one.
  CUresult Result =
      Data.callbackSite == CUPTI_API_EXIT
          ? *static_cast<const CUresult *>(Data.functionReturnValue)
          : CUDA_SUCCESS;
  if ((IsDriver && onLookup(Id, Data, Result)) ||
      (!Result && !(IsDriver && Duties.WatchValid)))
    return;
  // Our own calls to the driver come back here.
  static thread_local bool Inside;
  if (std::exchange(Inside, true))
    return;
  if (IsDriver)
    onDriverCall(Id, Data, Result);
  else
    onRuntimeFailure(Id, Data, Result);
  Inside = false;
}

static Failure enableCallbacks() {
  if (!driver())
    return NoDriver;
  if (!cupti())
    return NoCupti;
  CUptiResult Result =
      cupti()->cuptiSubscribe(&Duties.Subscriber, callback, nullptr);
  auto Enable = [&](CUpti_CallbackDomain Domain, CUpti_CallbackId Id) {
    if (!Result)
      Result = cupti()->cuptiEnableCallback(1, Duties.Subscriber, Domain, Id);
  };
  for (const LaunchCall &Call : launchCalls())
    Enable(Call.Domain, Call.Id);
  for (CUpti_CallbackId Id : Preparations)
    Enable(CUPTI_CB_DOMAIN_DRIVER_API, Id);
  for (CUpti_CallbackId Id : Lookups)
    Enable(CUPTI_CB_DOMAIN_DRIVER_API, Id);
  if (!Result)
    return std::nullopt;
  if (Result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another tool holds CUPTI";
  const char *Name = "an unknown error";
  cupti()->cuptiGetResultString(Result, &Name);
  return concat("CUPTI failed with ", Name);
}

void launchcheck::subscribe(bool Check) {
  static std::once_flag Once;
  std::call_once(Once, [Check] {
    Session &S = Session::get();
    const Options &O = S.options();
    Duties = {Check, !O.ProfilePath.empty() || !O.OtherTargets.empty() ||
                         O.ChosenMode == Mode::Repair};
    Failure F = enableCallbacks();
    if (F && Check)
      S.warnUnchecked(*F + ", so launches are not checked");
    else if (F)
      S.warnOnce(*F + ", so no profile is recorded");
    else if (!O.ProfilePath.empty())
      S.startProfile();
  });
}
