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
#include "Intercept/ThreadState.h"
#include "Report/Session.h"
#include <cupti.h>
#include <mutex>
#include <thread>

using namespace launchcheck;

/// CUPTI is not ready for a callback's own thread to enter the driver again.
static std::optional<KernelProfile> askFromAnotherThread(Request R,
                                                         CUcontext Context) {
  std::optional<KernelProfile> Answer;
  if (!R.Context)
    R.Context = Context;
  std::thread([&] { Answer = queryProfile(R); }).join();
  return Answer;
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
  std::optional<Request> R = Call->read(Data.functionParams);
  if (!R)
    return;
  bool Refused = *static_cast<const CUresult *>(Data.functionReturnValue);
  threadState().Recorded = Refused;
  // CUPTI's numbers for contexts are not the driver's.
  recordInProfile(*R, ~uint64_t(Data.contextUid), Refused,
                  [&] { return askFromAnotherThread(*R, Data.context); });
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
    Session::get().startProfile();
  });
}
