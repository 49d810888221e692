//===- Watch.cpp - Launches, as CUPTI shows them --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Python/Watch.h"
#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Lock.h"
#include "Driver/Subscription.h"
#include "Intercept/Callbacks.h"
#include "Intercept/LaunchCalls.h"
#include "Intercept/Python/Profilers.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include <cupti.h>
#include <pthread.h>

using namespace launchcheck;

namespace {
struct Watch {
  /// Guards the subscription. CUPTI's callbacks take the Lock.
  std::mutex Subscribing;
  Subscription Calls;
  /// The driver's handles, by symbol. The Lock guards it.
  std::map<std::string, const void *> Kernels;
};
} // namespace

static Watch &watch() {
  static auto &Instance = *new Watch;
  return Instance;
}

/// Counts the driver's refusals and lookups. A valid launch reads this, which
/// costs less than to clear what its thread has seen.
static std::atomic<uint64_t> Events;

/// This thread's last of each, by that count.
static thread_local struct {
  uint64_t Refusal, Lookup;
  const void *LookedUp;
} Last;

/// Whether a valid launch needs nothing of us.
static bool ignoresValid() { return SawCuda && !Session::isProfiling(); }

static void afterDriverLaunch(const LaunchCall &Call,
                              const CUpti_CallbackData &Data, int Result) {
  std::optional<Request> R = Call.read(Data.functionParams);
  if (!R)
    return;
  if (Result)
    Last.Refusal = ++Events;
  Answers Said;
  bool Explains = Result && !threadState().Claimed;
  // The log is read before our own calls add to it, and the profile is up to
  // date before a report, which the program may not survive.
  if (Explains)
    askOutsideCallback(*R, Data, [&, Caller = pthread_self()] {
      std::string Log = lastDriverMessage(Caller);
      Said = askAboutRefusal(*R, Result);
      Said.Log = Log;
    });
  if (Session::isProfiling())
    recordFromCallback(*R, Data);
  if (Explains)
    explainRefusal(*R, Result, Said);
}

/// The runtime library's own handle means nothing to the driver, and CUPTI
/// gives no symbol for a module's first launch.
static const void *kernelOfLaunch(const CUpti_CallbackData &Data) {
  if (Last.Lookup > *Data.correlationData)
    return Last.LookedUp;
  Lock Guard;
  auto It = watch().Kernels.find(Data.symbolName ? Data.symbolName : "");
  return It == watch().Kernels.end() ? nullptr : It->second;
}

/// CUDA 12's runtime library refuses a bad grid or block by itself, and any
/// version cuts a shared size to 32 bits.
static void afterRuntimeLaunch(const LaunchCall &Call,
                               const CUpti_CallbackData &Data, int Result) {
  std::optional<Request> R = Call.read(Data.functionParams);
  if (!R || Last.Refusal > *Data.correlationData || threadState().Claimed ||
      (!Result && R->Shape.DynamicShared <= UINT32_MAX))
    return;
  R->Handle = kernelOfLaunch(Data);
  Answers Said;
  std::optional<KernelProfile> Resources;
  askOutsideCallback(*R, Data, [&] {
    Said = askAboutRefusal(*R, Result);
    if (Said.Kernel)
      Resources = Said.Kernel->profile();
  });
  if (Result && Resources && Session::isProfiling())
    recordRefused(*Resources, *R);
  if (!reportCircumstance(*R, Result, Said))
    explainRuntimeRefusal(
        *R,
        Said.Kernel.value_or(Facts{
            nullptr, Data.symbolName ? Data.symbolName : "", {}, Said.Target}),
        Result);
}

static void afterSetAttribute(const void *Handle,
                              CUfunction_attribute Attribute, int Bytes,
                              const CUpti_CallbackData &Data) {
  if (Attribute != AllowanceAttribute || threadState().Claimed)
    return;
  Request R = optInRequest(Handle, Bytes);
  std::optional<Facts> F;
  askOutsideCallback(R, Data, [&] { F = queryFacts(R); });
  if (F)
    explainRefusedOptIn(R, *F);
}

static void afterLookup(const char *Symbol, const void *Handle) {
  Last.Lookup = ++Events;
  Last.LookedUp = Handle;
  Lock Guard;
  // Of two kernels with one name, neither is taken for the other.
  auto [It, IsNew] = watch().Kernels.try_emplace(Symbol, Handle);
  if (It->second != Handle)
    It->second = nullptr;
}

static constexpr CUpti_CallbackId OtherDriverCalls[] = {
    CUPTI_DRIVER_TRACE_CBID_cuFuncSetAttribute,
    CUPTI_DRIVER_TRACE_CBID_cuKernelSetAttribute,
    CUPTI_DRIVER_TRACE_CBID_cuLibraryGetKernel,
    CUPTI_DRIVER_TRACE_CBID_cuLibraryUnload,
    CUPTI_DRIVER_TRACE_CBID_cuModuleUnload};

static void afterOtherDriverCall(CUpti_CallbackId Id,
                                 const CUpti_CallbackData &Data, int Result) {
  const void *Parameters = Data.functionParams;
  switch (Id) {
  case CUPTI_DRIVER_TRACE_CBID_cuFuncSetAttribute:
    if (const auto *P =
            static_cast<const cuFuncSetAttribute_params *>(Parameters);
        Result)
      afterSetAttribute(P->hfunc, P->attrib, P->value, Data);
    return;
  case CUPTI_DRIVER_TRACE_CBID_cuKernelSetAttribute:
    if (const auto *P =
            static_cast<const cuKernelSetAttribute_params *>(Parameters);
        Result)
      afterSetAttribute(P->kernel, P->attrib, P->val, Data);
    return;
  case CUPTI_DRIVER_TRACE_CBID_cuLibraryGetKernel:
    if (const auto *P =
            static_cast<const cuLibraryGetKernel_params *>(Parameters);
        !Result)
      afterLookup(P->name, *P->pKernel);
    return;
  default:
    ++Unloads;
    Lock Guard;
    watch().Kernels.clear();
  }
}

[[gnu::noinline]] static void afterCall(CUpti_CallbackDomain Domain,
                                        CUpti_CallbackId Id,
                                        const CUpti_CallbackData &Data,
                                        int Result) {
  const LaunchCall *Call = findLaunchCall(Domain, Id);
  if (!Call)
    return afterOtherDriverCall(Id, Data, Result);
  if (Data.context)
    SawCuda = true;
  if (Domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    afterRuntimeLaunch(*Call, Data, Result);
  else if (Result || Session::isProfiling())
    afterDriverLaunch(*Call, Data, Result);
}

/// Whether it is one of the calls that make most launches, with a size that is
/// not cut.
static bool isUsualLaunch(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                          const void *Parameters) {
  if (Domain == CUPTI_CB_DOMAIN_DRIVER_API)
    return Id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel ||
           Id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx;
  return Id == CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000 &&
         static_cast<const cudaLaunchKernel_v7000_params *>(Parameters)
                 ->sharedMem <= UINT32_MAX;
}

[[gnu::hot]] static void CUPTIAPI callback(void *, CUpti_CallbackDomain Domain,
                                           CUpti_CallbackId Id,
                                           const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  if (Data.callbackSite == CUPTI_API_ENTER) {
    *Data.correlationData = Events;
    return;
  }
  int Result = *static_cast<const int *>(Data.functionReturnValue);
  if (Result || !ignoresValid() ||
      !isUsualLaunch(Domain, Id, Data.functionParams))
    afterCall(Domain, Id, Data, Result);
}

Failure launchcheck::startWatch() {
  Watch &W = watch();
  std::lock_guard Guard(W.Subscribing);
  if (W.Calls.isActive())
    return std::nullopt;
  if (Failure F = W.Calls.begin(callback))
    return F;
  // Nothing has told of the modules that went in the meantime.
  ++Unloads;
  for (const LaunchCall &Call : launchCalls())
    W.Calls.enable(Call.Domain, Call.Id);
  for (CUpti_CallbackId Id : OtherDriverCalls)
    W.Calls.enable(CUPTI_CB_DOMAIN_DRIVER_API, Id);
  return std::nullopt;
}

void launchcheck::yieldToProfilers() {
  if (!watch().Calls.isActive())
    return;
  expectProfilers([] {
    if (watch().Calls.isActive())
      Session::get().warnOnce("a profiler has taken CUPTI, so later launches "
                              "are not checked; under "
                              "launchcheck-run both work at once");
    stopWatch();
  });
}

void launchcheck::stopWatch() {
  Watch &W = watch();
  std::lock_guard Guard(W.Subscribing);
  if (W.Calls.isActive())
    W.Calls.end();
  Lock Other;
  W.Kernels.clear();
}
