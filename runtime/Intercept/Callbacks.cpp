//===- Callbacks.cpp - A profile without launchcheck-run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Callbacks.h"
#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Driver/Subscription.h"
#include "Intercept/LaunchCalls.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include <cupti.h>
#include <mutex>
#include <thread>

using namespace launchcheck;

void launchcheck::askOutsideCallback(Request R, const CUpti_CallbackData &Data,
                                     const std::function<void()> &Ask) {
  if (!R.Context)
    R.Context = Data.context;
  std::thread([&] {
    ContextScope Scope(R);
    Ask();
  }).join();
}

void launchcheck::recordFromCallback(Request R,
                                     const CUpti_CallbackData &Data) {
  bool Refused = *static_cast<const CUresult *>(Data.functionReturnValue);
  threadState().Recorded = Refused;
  // CUPTI's numbers for contexts are not the driver's.
  recordInProfile(R, ~uint64_t(Data.contextUid), Refused, [&] {
    std::optional<KernelProfile> Answer;
    askOutsideCallback(R, Data, [&] { Answer = queryProfile(R); });
    return Answer;
  });
}

static void CUPTIAPI callback(void *, CUpti_CallbackDomain Domain,
                              CUpti_CallbackId Id, const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  if (Data.callbackSite != CUPTI_API_EXIT)
    return;
  const LaunchCall *Call = findLaunchCall(Domain, Id);
  if (!Call) {
    ++Unloads;
    return;
  }
  if (std::optional<Request> R = Call->read(Data.functionParams))
    recordFromCallback(*R, Data);
}

void launchcheck::profileThroughCupti() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    Subscription Calls;
    if (Failure F = Calls.begin(callback))
      return Session::get().warnOnce(*F + ", so no profile is recorded");
    for (const LaunchCall &Call : launchCalls())
      if (Call.Domain == CUPTI_CB_DOMAIN_DRIVER_API)
        Calls.enable(Call.Domain, Call.Id);
    for (CUpti_CallbackId Id : {CUPTI_DRIVER_TRACE_CBID_cuModuleUnload,
                                CUPTI_DRIVER_TRACE_CBID_cuLibraryUnload})
      Calls.enable(CUPTI_CB_DOMAIN_DRIVER_API, Id);
    Session::setProfiling(true);
  });
}
