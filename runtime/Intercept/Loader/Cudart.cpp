//===- Cudart.cpp - Launches through a shared cudart ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CUDA 12's runtime library refuses a bad grid or block by itself. Those
// launches are dealt with here, and all others at the driver.
//
//===----------------------------------------------------------------------===//

#include "Intercept/Loader/Cudart.h"
#include "Check/Checker.h"
#include "Driver/Context.h"
#include "Driver/Libraries.h"
#include "Driver/LoadedFiles.h"
#include "Intercept/Loader/Hook.h"
#include "Intercept/Loader/Passage.h"
#include "Report/ThreadState.h"
#include <dlfcn.h>

using namespace launchcheck;

/// These limits are the same on every device. Constants keep a valid launch
/// from touching more memory.
static bool fitsAnyDevice(dim3 Grid, dim3 Block, uint64_t Shared) {
  // An axis of 0 wraps around, and fails too.
  auto Fits = [](dim3 Size, Extent Most) {
    return Size.x - 1 < Most[0] && Size.y - 1 < Most[1] && Size.z - 1 < Most[2];
  };
  return Fits(Grid, MaxGridOfAll) && Fits(Block, MaxBlockOfAll) &&
         Block.x * Block.y * Block.z <= MaxThreadsOfAll && Shared <= UINT32_MAX;
}

static bool fitsAnyDevice(const Launch &L) {
  return fitsAnyDevice({L.Grid[0], L.Grid[1], L.Grid[2]},
                       {L.Block[0], L.Block[1], L.Block[2]}, L.DynamicShared);
}

/// Calls a function of the library that holds \p InCudart, and returns whether
/// it succeeded.
template <typename... Ts>
static bool callCudart(void *InCudart, const char *Name, Ts... Arguments) {
  std::optional<LoadedFile> File = fileAt(InCudart);
  void *Library = File ? dlopen(File->Path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!Library)
    return false;
  auto Function = reinterpret_cast<int (*)(Ts...)>(dlsym(Library, Name));
  bool Succeeded = Function && !Function(Arguments...);
  dlclose(Library);
  return Succeeded;
}

/// The driver's handle for a kernel. Null if it has none, and then the launch
/// sets the error that this has set.
static const void *driverHandle(void *InCudart, const void *Kernel) {
  // A thread's first launch would give it a context, which judging it needs.
  if (int Ordinal; currentContextId() == NoContext &&
                   callCudart(InCudart, "cudaGetDevice", &Ordinal))
    callCudart(InCudart, "cudaSetDevice", Ordinal);
  if (!fileAt(Kernel))
    return Kernel;
  CUfunction Function;
  return callCudart(InCudart, "cudaGetFuncBySymbol", &Function, Kernel)
             ? Function
             : nullptr;
}

/// For a launch that the library failed, since \c Refusals was \p Count.
[[gnu::cold]] static void afterFailure(const Request &R, cudaError_t Result,
                                       uint64_t Count) {
  if (passage::sawRefusalSince(Count))
    return;
  passage::noteRefusal();
  if (passage::isOurs()) {
    afterRuntimeRefusal(R, Result);
    threadState().Explained = true;
  }
}

template <typename... Ts>
[[gnu::cold, gnu::noinline]] static cudaError_t
passMisshapen(Request R, cudaError_t (*Real)(Ts...), Ts... Arguments) {
  if (!passage::isOurs())
    return Real(Arguments...);
  R.Handle = driverHandle(reinterpret_cast<void *>(Real), R.Handle);
  if (passage::enter(R))
    return cudaSuccess;
  cudaError_t Result = Real(Arguments...);
  passage::leave(R, Result);
  return Result;
}

/// \p Read gives the Request, and is not called for a valid launch.
template <typename Reader, typename... Ts>
static cudaError_t passThroughCudart(bool Fits, Reader Read,
                                     cudaError_t (*Real)(Ts...),
                                     Ts... Arguments) {
  if (!Fits)
    return passMisshapen(Read(), Real, Arguments...);
  uint64_t Count = passage::Refusals;
  cudaError_t Result = Real(Arguments...);
  if (Result)
    afterFailure(Read(), Result, Count);
  return Result;
}

template <bool PerThread, bool Cooperative>
[[gnu::hot]] static cudaError_t
launchKernel(cudaError_t (*Real)(const void *, dim3, dim3, void **, size_t,
                                 cudaStream_t),
             const void *Kernel, dim3 Grid, dim3 Block, void **Arguments,
             size_t Shared, cudaStream_t Stream) {
  auto Read = [&] {
    Request R =
        makeRequest(Kernel, Grid, Block, Shared, streamFor<PerThread>(Stream));
    R.Arguments = Arguments;
    R.Shape.Cooperative = Cooperative;
    return R;
  };
  return passThroughCudart(fitsAnyDevice(Grid, Block, Shared), Read, Real,
                           Kernel, Grid, Block, Arguments, Shared, Stream);
}

template <bool PerThread>
static cudaError_t launchKernelEx(
    cudaError_t (*Real)(const cudaLaunchConfig_t *, const void *, void **),
    const cudaLaunchConfig_t *Config, const void *Kernel, void **Arguments) {
  auto Read = [&] {
    Request R = Config ? makeRequest(*Config, Kernel) : Request();
    R.Stream = streamFor<PerThread>(R.Stream);
    R.Arguments = Arguments;
    return R;
  };
  return passThroughCudart(!Config ||
                               fitsAnyDevice(Config->gridDim, Config->blockDim,
                                             Config->dynamicSmemBytes),
                           Read, Real, Config, Kernel, Arguments);
}

Request launchcheck::likelyRefused(const DeviceLaunch *Launches,
                                   unsigned Count) {
  Request Chosen;
  for (unsigned I = 0; Launches && I < Count; ++I) {
    const DeviceLaunch &L = Launches[I];
    Request R = makeRequest(L.Kernel, L.Grid, L.Block, L.Shared, L.Stream);
    if (!I || (fitsAnyDevice(Chosen.Shape) && !fitsAnyDevice(R.Shape)))
      Chosen = R;
  }
  Chosen.NoTwinBecause = OneOfSeveral;
  return Chosen;
}

/// None of these is corrected, so they can wait for the refusal.
static cudaError_t
launchOnDevices(cudaError_t (*Real)(DeviceLaunch *, unsigned, unsigned),
                DeviceLaunch *Launches, unsigned Count, unsigned Flags) {
  uint64_t Refusals = passage::Refusals;
  cudaError_t Result = Real(Launches, Count, Flags);
  if (!Result || passage::sawRefusalSince(Refusals))
    return Result;
  Request R = likelyRefused(Launches, Count);
  if (fitsAnyDevice(R.Shape)) {
    afterRuntimeRefusal(R, Result);
  } else {
    R.Handle = driverHandle(reinterpret_cast<void *>(Real), R.Handle);
    passage::refused(R, Result);
  }
  return Result;
}

std::vector<Hook> launchcheck::cudartHooks() {
  return {
      {"cudaLaunchKernel", "", 0, Wrap<launchKernel<false, false>>},
      {"cudaLaunchKernel", "_ptsz", 0, Wrap<launchKernel<true, false>>},
      // nvcc's stubs call this with a cudaKernel_t.
      {"__cudaLaunchKernel", "", 0, Wrap<launchKernel<false, false>>},
      {"__cudaLaunchKernel", "_ptsz", 0, Wrap<launchKernel<true, false>>},
      {"cudaLaunchCooperativeKernel", "", 0, Wrap<launchKernel<false, true>>},
      {"cudaLaunchCooperativeKernel", "_ptsz", 0,
       Wrap<launchKernel<true, true>>},
      {"cudaLaunchCooperativeKernelMultiDevice", "", 0, Wrap<launchOnDevices>},
      {"cudaLaunchKernelExC", "", 0, Wrap<launchKernelEx<false>>},
      {"cudaLaunchKernelExC", "_ptsz", 0, Wrap<launchKernelEx<true>>}};
}
