//===- Launches.cpp - The driver's ways to launch -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intercept/Hooks/Hook.h"
#include <algorithm>
#include <map>

using namespace launchcheck;

/// Whether the driver did no more than look at the launch's configuration, so
/// that the launch can be made again.
static bool isRejection(CUresult Result) {
  return Result == CUDA_ERROR_INVALID_VALUE ||
         Result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
         Result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
         Result == CUDA_ERROR_INVALID_CLUSTER_SIZE;
}

CUresult launchcheck::passSlowly(const Request &R, Callback<CUresult> Make,
                                 std::optional<CUresult> Result) {
  if (Result && (InHand || !Hot.Corrects || !isRejection(*Result)))
    return refused(R, *Result);
  auto Made = [&] { return record(R, Make()); };
  return InHand ? Made() : CUresult(checkedLaunch(R, Made));
}

/// \p Ts is the buffer of arguments, which a cooperative launch lacks.
template <bool PerThread, typename... Ts>
static Request readLaunch(CUfunction F, unsigned GridX, unsigned GridY,
                          unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                          unsigned Bytes, CUstream Stream, void **Arguments,
                          Ts... Extra) {
  Request R = makeRequest(F, {GridX, GridY, GridZ}, {X, Y, Z}, Bytes,
                          streamFor<PerThread>(Stream), Arguments, Extra...);
  R.Shape.Cooperative = !sizeof...(Ts);
  return R;
}

template <bool PerThread>
static constexpr auto ReadConfig =
    readConfig<PerThread, const CUlaunchConfig *, CUfunction, void **, void **>;

/// The handler of the function whose arguments \p Read takes.
template <auto Read, typename... Ts>
static constexpr auto checked(Request (*)(Ts...)) {
  return pass<Read, Ts...>;
}
template <auto Read> static constexpr auto Checked = checked<Read>(Read);

static CUresult
launchOnDevices(PFN_cuLaunchCooperativeKernelMultiDevice_v9000 Real,
                CUDA_LAUNCH_PARAMS *Launches, unsigned Count, unsigned Flags) {
  CUresult Result = Real(Launches, Count, Flags);
  std::vector<Request> All;
  for (unsigned I = 0; Launches && I < Count; ++I) {
    Request &R = All.emplace_back(
        requestOfSizes(Launches[I].function, Launches[I], Launches[I].hStream));
    R.Shape.Cooperative = true;
    R.NoTwinBecause = OneOfSeveral;
  }
  if (!Result) {
    for (const Request &R : All)
      record(R, Result);
    return Result;
  }
  Request Faulty = All.empty() ? Request() : All[0];
  slowPath([&] {
    if (auto It = std::find_if(All.begin(), All.end(), breaksRule);
        It != All.end())
      Faulty = *It;
  });
  return refused(Faulty, Result);
}

/// The oldest calls launch with what was last set on the function.
static Launch &presetOf(CUfunction F) {
  static auto &All = *new std::map<CUfunction, Launch>;
  return All[F];
}

static CUresult setBlockShape(PFN_cuFuncSetBlockShape_v2000 Real, CUfunction F,
                              int X, int Y, int Z) {
  Request R = makeRequest(F, 1, dim3(X, Y, Z), 0, nullptr);
  if (CUresult Result = Real(F, X, Y, Z))
    return refused(R, Result);
  slowPath([&] { presetOf(F).Block = R.Shape.Block; });
  return CUDA_SUCCESS;
}

static CUresult setSharedSize(PFN_cuFuncSetSharedSize_v2000 Real, CUfunction F,
                              unsigned Bytes) {
  if (CUresult Result = Real(F, Bytes))
    return refused(makeRequest(F, 1, 1, Bytes, nullptr), Result);
  slowPath([&] { presetOf(F).DynamicShared = Bytes; });
  return CUDA_SUCCESS;
}

/// \p Ts are the grid's width and height and the stream, or the first of those.
template <typename... Ts> static Request readPreset(CUfunction F, Ts... Given) {
  struct {
    int Width = 1, Height = 1;
    CUstream Stream = nullptr;
  } Grid{Given...};
  Request R{nullptr, F, {}, Grid.Stream};
  R.NoTwinBecause = "cuLaunchGrid does not show its arguments; use "
                    "cuLaunchKernel";
  slowPath([&] { R.Shape = presetOf(F); });
  R.Shape.Grid = {uint32_t(Grid.Width), uint32_t(Grid.Height), 1};
  return R;
}

static CUresult setFunctionAttribute(PFN_cuFuncSetAttribute_v9000 Real,
                                     CUfunction F,
                                     CUfunction_attribute Attribute,
                                     int Value) {
  return afterSetAttribute({nullptr, F}, Attribute, Value,
                           Real(F, Attribute, Value));
}

static CUresult setKernelAttribute(PFN_cuKernelSetAttribute_v12000 Real,
                                   CUfunction_attribute Attribute, int Value,
                                   CUkernel Kernel, CUdevice Ordinal) {
  return afterSetAttribute({nullptr, Kernel}, Attribute, Value,
                           Real(Attribute, Value, Kernel, Ordinal));
}

std::vector<Hook> launchcheck::launchHooks() {
  return {
#define LAUNCH_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
