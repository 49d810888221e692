//===- Callbacks.cpp - Launches as CUPTI sees them ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callbacks.h"
#include "Checker.h"
#include "Facts.h"
#include "Libraries.h"
#include "Services.h"
#include "Session.h"
#include "launchcheck/Rules/Text.h"
#include "launchcheck/Rules/TwinShape.h"
#include "launchcheck/Rules/Wording.h"
#include <cupti.h>
#include <mutex>
#include <utility>

using namespace launchcheck;

#define CALLBACK(Name) CUPTI_DRIVER_TRACE_CBID_##Name

namespace {
/// How to read the launch out of one driver function's arguments.
struct Source {
  CUpti_CallbackId Id;
  std::optional<Request> (*Read)(const void *Parameters);
};

/// Fixed before the first callback.
struct {
  bool Check;
  /// Whether a launch needs any work before the driver has refused it.
  bool WatchValid;
  CUpti_SubscriberHandle Subscriber;
} Duties;
} // namespace

template <typename T, bool Cooperative = false>
static std::optional<Request> readLaunch(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  Request R = makeRequest(P.f, P);
  R.Shape.Cooperative = Cooperative;
  return R;
}

template <typename T>
static std::optional<Request> readLaunchEx(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  return P.config ? std::optional(makeRequest(*P.config, P.f)) : std::nullopt;
}

template <typename T>
static std::optional<Request> readKernelNode(const void *Parameters) {
  const auto *Node = static_cast<const T *>(Parameters)->nodeParams;
  return Node ? std::optional(makeNodeRequest(*Node)) : std::nullopt;
}

template <typename T>
static std::optional<Request> readAnyNode(const void *Parameters) {
  const CUgraphNodeParams *Node =
      static_cast<const T *>(Parameters)->nodeParams;
  return Node && Node->type == CU_GRAPH_NODE_TYPE_KERNEL
             ? std::optional(makeNodeRequest(Node->kernel))
             : std::nullopt;
}

static constexpr Source Sources[] = {
    {CALLBACK(cuLaunchKernel), readLaunch<cuLaunchKernel_params>},
    {CALLBACK(cuLaunchKernel_ptsz), readLaunch<cuLaunchKernel_ptsz_params>},
    {CALLBACK(cuLaunchKernelEx), readLaunchEx<cuLaunchKernelEx_params>},
    {CALLBACK(cuLaunchKernelEx_ptsz),
     readLaunchEx<cuLaunchKernelEx_ptsz_params>},
    {CALLBACK(cuLaunchCooperativeKernel),
     readLaunch<cuLaunchCooperativeKernel_params, true>},
    {CALLBACK(cuLaunchCooperativeKernel_ptsz),
     readLaunch<cuLaunchCooperativeKernel_ptsz_params, true>},
    {CALLBACK(cuGraphAddKernelNode_v2),
     readKernelNode<cuGraphAddKernelNode_v2_params>},
    {CALLBACK(cuGraphKernelNodeSetParams_v2),
     readKernelNode<cuGraphKernelNodeSetParams_v2_params>},
    {CALLBACK(cuGraphExecKernelNodeSetParams_v2),
     readKernelNode<cuGraphExecKernelNodeSetParams_v2_params>},
    {CALLBACK(cuGraphAddNode), readAnyNode<cuGraphAddNode_params>},
    {CALLBACK(cuGraphAddNode_v2), readAnyNode<cuGraphAddNode_v2_params>},
    {CALLBACK(cuGraphNodeSetParams), readAnyNode<cuGraphNodeSetParams_params>},
    {CALLBACK(cuGraphExecNodeSetParams),
     readAnyNode<cuGraphExecNodeSetParams_params>}};

/// Calls that matter only when they fail.
static constexpr CUpti_CallbackId Preparations[] = {
    CALLBACK(cuFuncSetAttribute), CALLBACK(cuKernelSetAttribute),
    CALLBACK(cuLibraryGetKernel)};

static void afterFailedPreparation(CUpti_CallbackId Id, const void *Parameters,
                                   CUresult Result) {
  constexpr CUfunction_attribute Allowance =
      CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (Id == CALLBACK(cuFuncSetAttribute)) {
    if (const auto *P =
            static_cast<const cuFuncSetAttribute_params *>(Parameters);
        P->attrib == Allowance)
      afterRefusedOptIn(P->hfunc, P->value);
  } else if (Id == CALLBACK(cuKernelSetAttribute)) {
    if (const auto *P =
            static_cast<const cuKernelSetAttribute_params *>(Parameters);
        P->attrib == Allowance)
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
    threadState().Explained = true;
  }
}

static void recordInProfile(const Request &R, bool Refused) {
  std::optional<Facts> F = queryFacts(R);
  if (!F)
    return;
  // A corrected launch is recorded as it was asked for.
  for (std::string_view Generation : suffix::Generations)
    if (contains(F->Symbol, concat(Generation, '_')))
      return;
  Session::get().recordLaunch(*F, R.Shape, Refused);
}

static void handle(CUpti_CallbackId Id, const CUpti_CallbackData &Data,
                   CUresult Result) {
  bool Check = Duties.Check && !threadState().Claimed;
  const Source *From =
      std::find_if(std::begin(Sources), std::end(Sources),
                   [&](const Source &S) { return S.Id == Id; });
  if (From == std::end(Sources)) {
    if (Check && Result)
      afterFailedPreparation(Id, Data.functionParams, Result);
    return;
  }
  std::optional<Request> R = From->Read(Data.functionParams);
  if (!R)
    return;
  if (!R->NoTwinBecause)
    R->NoTwinBecause = "that takes a twin; build the program with "
                       "launchcheck-clang++ --launchcheck=repair";
  if (Data.callbackSite == CUPTI_API_ENTER) {
    if (Check)
      beforeLaunch(*R);
    return;
  }
  // The log is read before our own calls add to it, and the profile is up to
  // date before a report, which the program may not survive.
  std::string DriverSays = Check && Result ? lastDriverMessage() : "";
  if (Session::get().isProfiling())
    recordInProfile(*R, Result);
  if (Check && Result) {
    afterRefusal(*R, Result, DriverSays);
    threadState().Explained = true;
  }
}

static void CUPTIAPI callback(void *, CUpti_CallbackDomain Domain,
                              CUpti_CallbackId Id, const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  CUresult Result =
      Data.callbackSite == CUPTI_API_EXIT
          ? *static_cast<const CUresult *>(Data.functionReturnValue)
          : CUDA_SUCCESS;
  if (!Result && !Duties.WatchValid)
    return;
  // Our own calls to the driver come back here.
  static thread_local bool Inside;
  if (std::exchange(Inside, true))
    return;
  if (Domain == CUPTI_CB_DOMAIN_DRIVER_API)
    handle(Id, Data, Result);
  else if (Result == CUDA_ERROR_NO_BINARY_FOR_GPU &&
           contains(Data.functionName, "Launch") && !threadState().Claimed)
    reportMissingImage(nullptr, "");
  Inside = false;
}

static Failure enableCallbacks() {
  if (!driver())
    return NoDriver;
  if (!cupti())
    return NoCupti;
  CUptiResult Result =
      cupti()->cuptiSubscribe(&Duties.Subscriber, callback, nullptr);
  auto Enable = [&](CUpti_CallbackId Id) {
    if (!Result)
      Result = cupti()->cuptiEnableCallback(1, Duties.Subscriber,
                                            CUPTI_CB_DOMAIN_DRIVER_API, Id);
  };
  for (const Source &S : Sources)
    Enable(S.Id);
  for (CUpti_CallbackId Id : Preparations)
    Enable(Id);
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
