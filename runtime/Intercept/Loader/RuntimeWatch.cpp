//===- RuntimeWatch.cpp - What a static cudart refuses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Loader/RuntimeWatch.h"
#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Check/Reports.h"
#include "Driver/Libraries.h"
#include "Driver/Lock.h"
#include "Driver/Subscription.h"
#include "Intercept/LaunchCalls.h"
#include "Intercept/Loader/Cudart.h"
#include "Intercept/Loader/Passage.h"
#include "Report/Session.h"
#include "Report/ThreadState.h"
#include "launchcheck/Rules/Text.h"
#include <cupti.h>

using namespace launchcheck;

namespace {
struct Found {
  /// It has no function, and its symbol is the profile's.
  Facts Kernel;
  KernelProfile Profile;
  /// Two modules have different functions of this name.
  bool IsAmbiguous = false;
};

struct Watch {
  /// Guards the subscription and the holder. CUPTI's callbacks take the Lock.
  std::mutex Subscribing;
  Subscription Calls;
  /// Empty unless a static CUDA 12 runtime is watched.
  std::string Holder;
  std::atomic<const Device *> LastDevice = nullptr;
  /// By symbol and capability. The Lock guards it, and no entry is removed.
  std::map<std::pair<std::string, unsigned>, Found> Functions;
};
} // namespace

static Watch &watch() {
  static auto &Instance = *new Watch;
  return Instance;
}

/// What the runtime launch that this thread is making has looked up.
static thread_local struct {
  unsigned Count;
  const Found *Last;
} InLaunch;

void launchcheck::noteFoundFunction(CUfunction Function) {
  std::optional<Facts> F = queryFacts(Function);
  if (!F)
    return;
  Found New{*F, F->profile()};
  New.Kernel.Function = nullptr;
  // The program can change these at any time.
  New.Kernel.Resources.SharedAllowance.reset();
  New.Kernel.Resources.AllowsNonPortableCluster = true;
  watch().LastDevice = F->Target;
  Lock Guard;
  auto [It, IsNew] =
      watch().Functions.try_emplace({F->Symbol, F->Target->Capability}, New);
  Found &Known = It->second;
  if (IsNew)
    Known.Kernel.Symbol = Known.Profile.Symbol.c_str();
  Known.IsAmbiguous |= Known.Kernel.MaxThreads != F->MaxThreads ||
                       Known.Profile.Registers != F->Resources.Registers ||
                       Known.Profile.StaticShared != F->Resources.StaticShared;
  InLaunch = {InLaunch.Count + 1, &Known};
}

/// CUPTI gives no \p Symbol for a module's first launch.
static const Found *functionOfLaunch(const char *Symbol) {
  Lock Guard;
  const Found *Known = InLaunch.Count == 1 ? InLaunch.Last : nullptr;
  if (const Device *D = watch().LastDevice; !Known && Symbol && D)
    if (auto It = watch().Functions.find({Symbol, D->Capability});
        It != watch().Functions.end())
      Known = &It->second;
  return Known && !Known->IsAmbiguous ? Known : nullptr;
}

static void explain(Request R, const char *Symbol, int Result) {
  if (!R.NoTwinBecause)
    R.NoTwinBecause =
        "CUDA 12's runtime library refuses it before the driver sees it, and "
        "is linked statically; link with -cudart=shared (in CMake, "
        "CMAKE_CUDA_RUNTIME_LIBRARY=Shared)";
  const Found *Known = functionOfLaunch(Symbol);
  if (Known && Session::isProfiling())
    recordRefused(Known->Profile, R);
  explainRuntimeRefusal(
      R,
      Known ? Known->Kernel
            : Facts{nullptr, Symbol ? Symbol : "", {}, watch().LastDevice},
      Result);
}

static constexpr CUpti_CallbackId LaunchOnDevices =
    CUPTI_RUNTIME_TRACE_CBID_cudaLaunchCooperativeKernelMultiDevice_v9000;

static std::optional<Request> readLaunch(CUpti_CallbackId Id,
                                         const void *Parameters) {
  if (const LaunchCall *Call = findLaunchCall(CUPTI_CB_DOMAIN_RUNTIME_API, Id))
    return Call->read(Parameters);
  if (Id != LaunchOnDevices)
    return std::nullopt;
  struct OnDevices {
    const DeviceLaunch *Launches;
    unsigned Count;
  };
  auto [Launches, Count] = *static_cast<const OnDevices *>(Parameters);
  return likelyRefused(Launches, Count);
}

static void CUPTIAPI callback(void *, CUpti_CallbackDomain, CUpti_CallbackId Id,
                              const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  static thread_local uint64_t RefusalsOnEntry;
  if (Data.callbackSite == CUPTI_API_ENTER) {
    RefusalsOnEntry = passage::Refusals;
    InLaunch = {};
    return;
  }
  // Not every function of the domain returns an error.
  if (!Data.functionReturnValue || !contains(Data.functionName, "Launch"))
    return;
  int Result = *static_cast<const int *>(Data.functionReturnValue);
  if (!Result || passage::sawRefusalSince(RefusalsOnEntry) ||
      !passage::isOurs() || passage::isUnderWay())
    return;
  if (Result == cudaErrorNoKernelImageForDevice)
    reportMissingImage(nullptr, "", watch().LastDevice);
  else if (std::optional<Request> R = readLaunch(Id, Data.functionParams))
    explain(*R, Data.symbolName, Result);
  else
    return;
  threadState().Explained = threadState().Recorded = true;
  passage::noteRefusal();
}

static void warnOfStaticCudart(const std::string &Cause) {
  Session::get().warnUnchecked(
      concat(Cause, ", so a bad grid or block is not seen in '", watch().Holder,
             "', whose static CUDA 12 runtime library refuses those by itself; "
             "-cudart=shared needs no CUPTI"));
}

/// A library's constructor may come here too, so CUPTI is loaded beforehand.
static std::unique_lock<std::mutex> lockToSubscribe() {
  cupti();
  return std::unique_lock(watch().Subscribing);
}

void launchcheck::watchStaticCudart(const char *Holder) {
  Watch &W = watch();
  std::unique_lock Guard = lockToSubscribe();
  if (!W.Holder.empty())
    return;
  W.Holder = Holder;
  if (Failure F = W.Calls.isActive() ? Failure() : W.Calls.begin(callback))
    return warnOfStaticCudart(*F);
  NeedsFunctions = true;
  for (const LaunchCall &Call : launchCalls())
    if (Call.Domain == CUPTI_CB_DOMAIN_RUNTIME_API)
      W.Calls.enable(Call.Domain, Call.Id);
  W.Calls.enable(CUPTI_CB_DOMAIN_RUNTIME_API, LaunchOnDevices);
}

void launchcheck::watchForMissingImages() {
  Watch &W = watch();
  if (const Device *D = currentDevice())
    W.LastDevice = D;
  std::unique_lock Guard = lockToSubscribe();
  if (Failure F = W.Calls.isActive() ? Failure() : W.Calls.begin(callback))
    Session::get().warnOnce(*F + ", so later launches of a kernel that has no "
                                 "code for this device may go unreported");
  else
    W.Calls.enableAll(CUPTI_CB_DOMAIN_RUNTIME_API);
}

void launchcheck::yieldCupti() {
  Watch &W = watch();
  std::lock_guard Guard(W.Subscribing);
  if (!W.Calls.isActive())
    return;
  W.Calls.end();
  NeedsFunctions = false;
  if (!W.Holder.empty())
    warnOfStaticCudart("another tool has asked for CUPTI");
}
