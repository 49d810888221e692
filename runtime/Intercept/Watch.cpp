//===- Watch.cpp - Looks on through CUPTI ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Watch.h"
#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Driver/Context.h"
#include "Driver/Facts.h"
#include "launchcheck/Rules/LaunchApi.h"
#include "launchcheck/Rules/Text.h"
#include <cupti.h>

using namespace launchcheck;

/// The bits of Watched.
static std::atomic<int> Watching;
static CUpti_SubscriberHandle Subscriber;
static pid_t Subscribing;

static bool watches(Watched What) {
  return (Watching & int(What)) == int(What);
}

template <LaunchForm Form, typename T>
static std::optional<Request> read(const void *Parameters) {
  const T &P = *static_cast<const T *>(Parameters);
  if constexpr (Form == LaunchForm::Driver) {
    return requestOfSizes(P.f, P);
  } else if constexpr (Form == LaunchForm::Runtime) {
    return makeRequest(nullptr, P.gridDim, P.blockDim, P.sharedMem, P.stream);
  } else if constexpr (Form == LaunchForm::DriverConfig) {
    return makeRequest(P.config, P.f);
  } else if constexpr (Form == LaunchForm::RuntimeConfig) {
    return makeRequest(P.config, nullptr);
  } else if constexpr (Form == LaunchForm::Node) {
    if (P.nodeParams)
      return makeNodeRequest(*P.nodeParams);
  } else if (P.nodeParams && P.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    return makeNodeRequest(P.nodeParams->kernel);
  }
  return std::nullopt;
}

static std::optional<Request> readOnDevices(const void *Parameters) {
  struct OnDevices {
    const DeviceLaunch *Launches;
    unsigned Count;
  };
  auto [Launches, Count] = *static_cast<const OnDevices *>(Parameters);
  return likelyRefused(Launches, Count);
}

static constexpr CUpti_CallbackDomain OfDriver = CUPTI_CB_DOMAIN_DRIVER_API,
                                      OfCudart = CUPTI_CB_DOMAIN_RUNTIME_API;

static constexpr struct {
  CUpti_CallbackDomain Domain;
  CUpti_CallbackId Id;
  std::optional<Request> (*Read)(const void *Parameters);
  const char *Name;
} LaunchCalls[] = {
#define TRACE(Api, Form, Name)                                                 \
  {CUPTI_CB_DOMAIN_##Api##_API, CUPTI_##Api##_TRACE_CBID_##Name,               \
   read<LaunchForm::Form, Name##_params>, #Name},
#define RUNTIME_LAUNCH(Name, Form, Entry, Version)                             \
  TRACE(RUNTIME, Form, Name##_##Version)                                       \
  TRACE(RUNTIME, Form, Name##_ptsz_##Version)
#define DRIVER_LAUNCH(Name, Form, Entry)                                       \
  TRACE(DRIVER, Form, Name) TRACE(DRIVER, Form, Name##_ptsz)
#define DRIVER_NODE(Name, Form, Entry, Suffix) TRACE(DRIVER, Form, Name##Suffix)
#include "launchcheck/Rules/LaunchApis.def"
    {OfCudart,
     CUPTI_RUNTIME_TRACE_CBID_cudaLaunchCooperativeKernelMultiDevice_v9000,
     readOnDevices, ""}};

/// What CUDA 12's runtime library has looked up, by context and symbol. Its own
/// handles mean nothing to the driver.
static std::map<std::pair<uint32_t, std::string>, CUfunction> &functions() {
  static auto &All =
      *new std::map<std::pair<uint32_t, std::string>, CUfunction>;
  return All;
}

/// CUPTI gives no symbol for a module's first launch, which looks it up.
static thread_local CUfunction LastFound;

static void noteFunction(const CUpti_CallbackData &Data) {
  const auto &P =
      *static_cast<const cuModuleGetFunction_params *>(Data.functionParams);
  LastFound = *P.hfunc;
  // Of two kernels with one name, neither is taken for the other.
  CUfunction &Known = functions()
                          .try_emplace({Data.contextUid, P.name}, LastFound)
                          .first->second;
  if (Known != LastFound)
    Known = nullptr;
}

static Request inCallback(Request R, const CUpti_CallbackData &Data) {
  R.IsInCallback = true;
  R.NoTwinBecause = R.NoTwinBecause ? R.NoTwinBecause : WhyOnlyWatched.load();
  R.Context = R.Context ? R.Context : Data.context;
  return R;
}

static void afterOtherDriverCall(CUpti_CallbackId Id,
                                 const CUpti_CallbackData &Data,
                                 CUresult Result) {
  const void *Parameters = Data.functionParams;
  if (Id == CUPTI_DRIVER_TRACE_CBID_cuFuncSetAttribute) {
    const auto &P = *static_cast<const cuFuncSetAttribute_params *>(Parameters);
    afterSetAttribute(inCallback({nullptr, P.hfunc}, Data), P.attrib, P.value,
                      Result);
  } else if (Id == CUPTI_DRIVER_TRACE_CBID_cuKernelSetAttribute) {
    const auto &P =
        *static_cast<const cuKernelSetAttribute_params *>(Parameters);
    afterSetAttribute(inCallback({nullptr, P.kernel}, Data), P.attrib, P.val,
                      Result);
  } else if (Id != CUPTI_DRIVER_TRACE_CBID_cuModuleGetFunction) {
    ++Unloads;
    slowPath([] { functions().clear(); });
  } else if (!Result) {
    slowPath([&] { noteFunction(Data); });
  }
}

/// CUDA 12's runtime library refuses a bad grid or block by itself, and any
/// version cuts a shared size to 32 bits.
static void afterCudartLaunch(Request R, const CUpti_CallbackData &Data,
                              int Result) {
  CUfunction JustFound = std::exchange(LastFound, nullptr);
  if (!Result && R.Shape.DynamicShared <= UINT32_MAX)
    return;
  R.IsRefusedByCudart = true;
  R.Symbol = Data.symbolName;
  slowPath([&] {
    auto It = functions().find({Data.contextUid, R.Symbol ? R.Symbol : ""});
    R.Handle = !R.Symbol                 ? JustFound
               : It == functions().end() ? nullptr
                                         : It->second;
  });
  afterRefusal(R, Result, *Data.correlationData);
}

[[gnu::noinline]] static void afterCall(CUpti_CallbackDomain Domain,
                                        CUpti_CallbackId Id,
                                        const CUpti_CallbackData &Data) {
  // Not every function of the runtime library returns an error.
  if (Domain == OfCudart && !contains(Data.functionName, "Launch"))
    return;
  int Result = *static_cast<const int *>(Data.functionReturnValue);
  const auto *Call = std::find_if(
      std::begin(LaunchCalls), std::end(LaunchCalls),
      [&](const auto &Each) { return Each.Domain == Domain && Each.Id == Id; });
  std::optional<Request> Read;
  if (Call != std::end(LaunchCalls)) {
    Read = Call->Read(Data.functionParams);
    if (Read)
      Read->Shape.Cooperative |= LaunchApi{Call->Name}.isCooperative();
  } else if (Domain == OfDriver) {
    afterOtherDriverCall(Id, Data, CUresult(Result));
  } else if (Result == cudaErrorNoKernelImageForDevice) {
    Read = Request();
  }
  if (!Read)
    return;
  if (Data.context && !SawCuda)
    SawCuda = true;
  Request R = inCallback(*Read, Data);
  if (Domain == OfCudart)
    return afterCudartLaunch(R, Data, Result);
  // CUPTI's numbers for contexts are not the driver's.
  if (Hot.Profiles)
    recordLaunch(R, ~uint64_t(Data.contextUid), Result);
  if (Result && watches(Watched::All))
    afterRefusal(R, Result);
}

/// Whether it is one of the calls that make most launches, and needs nothing.
static bool isUsualLaunch(CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                          const CUpti_CallbackData &Data) {
  bool IsUsual =
      Domain == OfDriver
          ? !Hot.Profiles && (Id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel ||
                              Id == CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx)
          : Id == CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000 &&
                static_cast<const cudaLaunchKernel_v7000_params *>(
                    Data.functionParams)
                        ->sharedMem <= UINT32_MAX &&
                Data.symbolName;
  return IsUsual && SawCuda &&
         !*static_cast<const int *>(Data.functionReturnValue);
}

[[gnu::hot]] static void CUPTIAPI callback(void *, CUpti_CallbackDomain Domain,
                                           CUpti_CallbackId Id,
                                           const void *Pointer) {
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Pointer);
  if (Data.callbackSite == CUPTI_API_ENTER)
    *Data.correlationData = Hot.Refusals;
  else if (!isUsualLaunch(Domain, Id, Data))
    afterCall(Domain, Id, Data);
}

static Failure subscribe() {
  CUptiResult Result = cupti()->cuptiSubscribe(&Subscriber, callback, nullptr);
  if (Result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another tool holds CUPTI";
  const char *Name = "an unknown error";
  if (Result)
    cupti()->cuptiGetResultString(Result, &Name);
  return Result ? concat("CUPTI failed with ", Name) : Failure();
}

/// An older CUPTI refuses the ids of calls that its programs cannot make.
static void enableCallbacks() {
  auto Enable = [](bool IsWanted, CUpti_CallbackDomain Domain,
                   CUpti_CallbackId Id) {
    if (IsWanted)
      cupti()->cuptiEnableCallback(1, Subscriber, Domain, Id);
  };
  for (const auto &Call : LaunchCalls)
    Enable(
        watches(Call.Domain == OfDriver ? Watched::Profile : Watched::Cudart),
        Call.Domain, Call.Id);
  Enable(true, OfDriver, CUPTI_DRIVER_TRACE_CBID_cuLibraryUnload);
  Enable(true, OfDriver, CUPTI_DRIVER_TRACE_CBID_cuModuleUnload);
  Enable(watches(Watched::Cudart), OfDriver,
         CUPTI_DRIVER_TRACE_CBID_cuModuleGetFunction);
  Enable(watches(Watched::All), OfDriver,
         CUPTI_DRIVER_TRACE_CBID_cuFuncSetAttribute);
  Enable(watches(Watched::All), OfDriver,
         CUPTI_DRIVER_TRACE_CBID_cuKernelSetAttribute);
  if (watches(Watched::MissingImages))
    cupti()->cuptiEnableDomain(1, Subscriber, OfCudart);
}

Failure launchcheck::startWatch(Watched What) {
  if (!driver() || !cupti())
    return driver() ? NoCupti : NoDriver;
  Turn Own(Subscribing);
  Failure Result;
  if (watches(What))
    return Result;
  // Nothing has told of the modules that went in the meantime.
  ++Unloads;
  functions().clear();
  stepAside([&] {
    Result = Watching ? Failure() : subscribe();
    if (Result)
      return;
    Watching |= int(What);
    enableCallbacks();
  });
  return Result;
}

bool launchcheck::stopWatch() {
  Turn Own(Subscribing);
  if (!Watching.exchange(0))
    return false;
  stepAside([] { cupti()->cuptiUnsubscribe(Subscriber); });
  return true;
}
