//===- Launches.cpp - The driver's ways to launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Checker.h"
#include "Check/Profiling.h"
#include "Driver/Lock.h"
#include "Intercept/Loader/Cudart.h"
#include "Intercept/Loader/Hook.h"
#include "Intercept/Loader/Passage.h"
#include "Report/Session.h"
#include <algorithm>
#include <cudaTypedefs.h>
#include <map>

using namespace launchcheck;

template <bool PerThread>
[[gnu::hot]] static CUresult
launchKernel(PFN_cuLaunchKernel_v4000 Real, CUfunction F, unsigned GridX,
             unsigned GridY, unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
             unsigned Shared, CUstream Stream, void **Arguments, void **Extra) {
  return pass(
      F,
      [&] {
        Request R = makeRequest(F, {GridX, GridY, GridZ}, {X, Y, Z}, Shared,
                                streamFor<PerThread>(Stream));
        R.Arguments = Arguments;
        R.Extra = Extra;
        return R;
      },
      [&] {
        return Real(F, GridX, GridY, GridZ, X, Y, Z, Shared, Stream, Arguments,
                    Extra);
      });
}

template <bool PerThread>
static CUresult launchKernelEx(PFN_cuLaunchKernelEx_v11060 Real,
                               const CUlaunchConfig *Config, CUfunction F,
                               void **Arguments, void **Extra) {
  return pass(
      F,
      [&] {
        Request R = Config ? makeRequest(*Config, F) : Request();
        R.Stream = streamFor<PerThread>(R.Stream);
        R.Arguments = Arguments;
        R.Extra = Extra;
        return R;
      },
      [&] { return Real(Config, F, Arguments, Extra); });
}

template <bool PerThread>
static CUresult launchCooperative(PFN_cuLaunchCooperativeKernel_v9000 Real,
                                  CUfunction F, unsigned GridX, unsigned GridY,
                                  unsigned GridZ, unsigned X, unsigned Y,
                                  unsigned Z, unsigned Shared, CUstream Stream,
                                  void **Arguments) {
  return pass(
      F,
      [&] {
        Request R = makeRequest(F, {GridX, GridY, GridZ}, {X, Y, Z}, Shared,
                                streamFor<PerThread>(Stream));
        R.Shape.Cooperative = true;
        return R;
      },
      [&] {
        return Real(F, GridX, GridY, GridZ, X, Y, Z, Shared, Stream, Arguments);
      });
}

static CUresult
launchOnDevices(PFN_cuLaunchCooperativeKernelMultiDevice_v9000 Real,
                CUDA_LAUNCH_PARAMS *Launches, unsigned Count, unsigned Flags) {
  CUresult Result = Real(Launches, Count, Flags);
  std::vector<Request> All;
  for (unsigned I = 0; Launches && I < Count; ++I) {
    Request &R =
        All.emplace_back(makeRequest(Launches[I].function, Launches[I]));
    R.Stream = Launches[I].hStream;
    R.Shape.Cooperative = true;
    R.NoTwinBecause = OneOfSeveral;
  }
  if (!Result) {
    if (Session::isProfiling())
      for (const Request &R : All)
        recordInProfile(R, /*Refused=*/false);
    return Result;
  }
  auto Faulty = std::find_if(All.begin(), All.end(), breaksRule);
  passage::refused(Faulty != All.end() ? *Faulty
                   : All.empty()       ? Request()
                                       : All[0],
                   Result);
  return Result;
}

/// The oldest calls launch with what was last set on the function. The Lock
/// guards this.
static Launch &presetOf(CUfunction F) {
  static auto &All = *new std::map<CUfunction, Launch>;
  return All[F];
}

static CUresult setBlockShape(PFN_cuFuncSetBlockShape_v2000 Real, CUfunction F,
                              int X, int Y, int Z) {
  CUresult Result = Real(F, X, Y, Z);
  Request R = makeRequest(F, 1, dim3(X, Y, Z), 0, nullptr);
  if (Result) {
    passage::refused(R, Result);
  } else {
    Lock Guard;
    presetOf(F).Block = R.Shape.Block;
  }
  return Result;
}

static CUresult setSharedSize(PFN_cuFuncSetSharedSize_v2000 Real, CUfunction F,
                              unsigned Bytes) {
  CUresult Result = Real(F, Bytes);
  if (Result) {
    passage::refused(makeRequest(F, 1, 1, Bytes, nullptr), Result);
  } else {
    Lock Guard;
    presetOf(F).DynamicShared = Bytes;
  }
  return Result;
}

static Request presetRequest(CUfunction F, int Width = 1, int Height = 1,
                             CUstream Stream = nullptr) {
  Request R;
  R.Handle = F;
  R.Stream = Stream;
  R.NoTwinBecause = "cuLaunchGrid does not show its arguments; use "
                    "cuLaunchKernel";
  Lock Guard;
  R.Shape = presetOf(F);
  R.Shape.Grid = {uint32_t(Width), uint32_t(Height), 1};
  return R;
}

template <typename... Ts>
static CUresult launchPreset(CUresult (*Real)(CUfunction, Ts...), CUfunction F,
                             Ts... Grid) {
  return pass(
      F, [&] { return presetRequest(F, Grid...); },
      [&] { return Real(F, Grid...); });
}

static void afterSetAttribute(CUresult Result, const void *Handle,
                              CUfunction_attribute Attribute, int Value) {
  if (!Result || Attribute != AllowanceAttribute || !passage::isOurs())
    return;
  Request R = optInRequest(Handle, Value);
  if (std::optional<Facts> F = queryFacts(R))
    explainRefusedOptIn(R, *F);
}

static CUresult setFunctionAttribute(PFN_cuFuncSetAttribute_v9000 Real,
                                     CUfunction F,
                                     CUfunction_attribute Attribute,
                                     int Value) {
  CUresult Result = Real(F, Attribute, Value);
  afterSetAttribute(Result, F, Attribute, Value);
  return Result;
}

static CUresult setKernelAttribute(PFN_cuKernelSetAttribute_v12000 Real,
                                   CUfunction_attribute Attribute, int Value,
                                   CUkernel Kernel, CUdevice Ordinal) {
  CUresult Result = Real(Attribute, Value, Kernel, Ordinal);
  afterSetAttribute(Result, Kernel, Attribute, Value);
  return Result;
}

std::vector<Hook> launchcheck::launchHooks() {
  return {
      {"cuLaunchKernel", "", 4000, Wrap<launchKernel<false>>},
      {"cuLaunchKernel", "_ptsz", 7000, Wrap<launchKernel<true>>},
      {"cuLaunchKernelEx", "", 11060, Wrap<launchKernelEx<false>>},
      {"cuLaunchKernelEx", "_ptsz", 11060, Wrap<launchKernelEx<true>>},
      {"cuLaunchCooperativeKernel", "", 9000, Wrap<launchCooperative<false>>},
      {"cuLaunchCooperativeKernel", "_ptsz", 9000,
       Wrap<launchCooperative<true>>},
      {"cuLaunchCooperativeKernelMultiDevice", "", 9000, Wrap<launchOnDevices>},
      {"cuLaunch", "", 2000, Wrap<launchPreset<>>},
      {"cuLaunchGrid", "", 2000, Wrap<launchPreset<int, int>>},
      {"cuLaunchGridAsync", "", 2000, Wrap<launchPreset<int, int, CUstream>>},
      {"cuFuncSetBlockShape", "", 2000, Wrap<setBlockShape>},
      {"cuFuncSetSharedSize", "", 2000, Wrap<setSharedSize>},
      {"cuFuncSetAttribute", "", 9000, Wrap<setFunctionAttribute>},
      {"cuKernelSetAttribute", "", 12000, Wrap<setKernelAttribute>}};
}
