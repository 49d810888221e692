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

#include "Intercept/Hooks/Hook.h"

using namespace launchcheck;

/// Calls a function of the library that holds \p InCudart, and returns whether
/// it succeeded.
template <typename... Ts>
static bool callCudart(void *InCudart, const char *Name, Ts... Arguments) {
  void *Library = dlopen(fileAt(InCudart)->Path, RTLD_LAZY | RTLD_NOLOAD);
  int (*Function)(Ts...);
  return resolve(Library, Name, Function) && !Function(Arguments...);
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

template <typename... Ts>
[[gnu::cold, gnu::noinline]] static cudaError_t
passMisshapen(Request R, cudaError_t (*Real)(Ts...), Ts... Arguments) {
  if (InHand)
    return Real(Arguments...);
  slowPath([&] {
    stepAside([&] {
      R.Handle = driverHandle(reinterpret_cast<void *>(Real), R.Handle);
    });
  });
  return cudaError_t(checkedLaunch(R, [&] { return Real(Arguments...); }));
}

/// \p Read gives the Request, of which a valid launch needs only the sizes.
template <typename Reader, typename... Ts>
static cudaError_t passThroughCudart(Reader Read, cudaError_t (*Real)(Ts...),
                                     Ts... Arguments) {
  if (!fitsAnyDevice(Read().Shape))
    return passMisshapen(Read(), Real, Arguments...);
  uint64_t Before = Hot.Refusals;
  cudaError_t Result = Real(Arguments...);
  if (Result) {
    Request R{nullptr, nullptr, Read().Shape};
    R.IsRefusedByCudart = true;
    afterRefusal(R, Result, Before);
  }
  return Result;
}

template <bool PerThread, bool Cooperative>
[[gnu::hot]] static cudaError_t
launchKernel(cudaError_t (*Real)(const void *, dim3, dim3, void **, size_t,
                                 cudaStream_t),
             const void *Kernel, dim3 Grid, dim3 Block, void **Arguments,
             size_t Bytes, cudaStream_t Stream) {
  auto Read = [&]() __attribute__((always_inline)) {
    Request R = makeRequest(Kernel, Grid, Block, Bytes,
                            streamFor<PerThread>(Stream), Arguments);
    R.Shape.Cooperative = Cooperative;
    return R;
  };
  return passThroughCudart(Read, Real, Kernel, Grid, Block, Arguments, Bytes,
                           Stream);
}

template <bool PerThread>
static cudaError_t launchKernelEx(
    cudaError_t (*Real)(const cudaLaunchConfig_t *, const void *, void **),
    const cudaLaunchConfig_t *Config, const void *Kernel, void **Arguments) {
  Request R = makeRequest(Config, Kernel, Arguments);
  R.Stream = streamFor<PerThread>(R.Stream);
  return passThroughCudart([&] { return R; }, Real, Config, Kernel, Arguments);
}

static cudaError_t
launchOnDevices(cudaError_t (*Real)(DeviceLaunch *, unsigned, unsigned),
                DeviceLaunch *Launches, unsigned Count, unsigned Flags) {
  Request R = likelyRefused(Launches, Count);
  return passThroughCudart([&] { return R; }, Real, Launches, Count, Flags);
}

std::vector<Hook> launchcheck::cudartHooks() {
  return {
#define CUDART_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
