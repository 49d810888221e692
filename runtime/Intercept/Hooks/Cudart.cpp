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

template <auto Read, typename... Ts>
[[gnu::cold, gnu::noinline]] static cudaError_t
passMisshapen(cudaError_t (*Real)(Ts...), Ts... Arguments) {
  if (InHand)
    return Real(Arguments...);
  Request R = Read(Arguments...);
  slowPath([&] {
    stepAside([&] {
      R.Handle = driverHandle(reinterpret_cast<void *>(Real), R.Handle);
    });
  });
  return cudaError_t(checkedLaunch(R, [&] { return Real(Arguments...); }));
}

template <auto Read, typename... Ts>
[[gnu::cold, gnu::noinline]] static void
explainRefusal(cudaError_t Result, uint64_t Since, Ts... Arguments) {
  Request R{nullptr, nullptr, Read(Arguments...).Shape};
  R.IsRefusedByCudart = true;
  afterRefusal(R, Result, Since);
}

/// \p Read gives the Request, of which a valid launch needs only the sizes.
template <auto Read, typename... Ts>
[[gnu::always_inline]] static inline cudaError_t
passThroughCudart(cudaError_t (*Real)(Ts...), Ts... Arguments) {
  if (!fitsAnyDevice(Read(Arguments...).Shape))
    return passMisshapen<Read>(Real, Arguments...);
  uint64_t Before = Hot.Refusals;
  cudaError_t Result = Real(Arguments...);
  if (Result)
    explainRefusal<Read>(Result, Before, Arguments...);
  return Result;
}

template <bool PerThread, bool Cooperative>
static Request readLaunch(const void *Kernel, dim3 Grid, dim3 Block,
                          void **Arguments, size_t Bytes, cudaStream_t Stream) {
  Request R = makeRequest(Kernel, Grid, Block, Bytes,
                          streamFor<PerThread>(Stream), Arguments);
  R.Shape.Cooperative = Cooperative;
  return R;
}

template <bool PerThread>
static constexpr auto ReadConfig =
    readConfig<PerThread, const cudaLaunchConfig_t *, const void *, void **>;

static Request readOnDevices(DeviceLaunch *Launches, unsigned Count, unsigned) {
  return likelyRefused(Launches, Count);
}

/// The handler of the function whose arguments \p Read takes.
template <auto Read, typename... Ts>
static constexpr auto checked(Request (*)(Ts...)) {
  return passThroughCudart<Read, Ts...>;
}
template <auto Read> static constexpr auto Checked = checked<Read>(Read);

std::vector<Hook> launchcheck::cudartHooks() {
  return {
#define CUDART_HOOK LAUNCHCHECK_HOOK
#include "Intercept/Hooks/Hooks.def"
  };
}
