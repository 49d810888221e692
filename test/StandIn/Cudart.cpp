//===- Cudart.cpp - The stand-in's runtime API ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <cuda_runtime_api.h>
#include <cupti.h>
#include <utility>

using namespace standin;

#define EXPORT extern "C" __attribute__((visibility("default")))
#define API EXPORT cudaError_t

static thread_local cudaError_t LastError;
static thread_local std::vector<cudaLaunchConfig_t> *Pushed;

Machine &standin::machine() {
  static Machine &Instance = *new Machine;
  return Instance;
}

int &standin::currentDevice() {
  static thread_local int Device;
  return Device;
}

/// Calls \p Work with the kernel's function. The two APIs' codes agree.
template <typename Body>
static cudaError_t withFunction(const void *Stub, Body Work) {
  start();
  std::unique_lock Guard(machine().Mutex);
  CUfunction F = machine().Stubs[Stub];
  Guard.unlock();
  auto Result = cudaError_t(F ? Work(F) : CUDA_ERROR_NO_BINARY_FOR_GPU);
  return Result ? LastError = Result : Result;
}

/// These are the callbacks that cudart 12.9 causes.
template <typename Body>
static CUresult launchAsCuda12(CUfunction F, cudaLaunchKernel_v7000_params P,
                               Body Launch) {
  constexpr CUpti_CallbackId Id =
      CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000;
  bool IsFirst = !std::exchange(F->WasLaunched, true);
  const char *Symbol = IsFirst ? nullptr : F->Name.c_str();
  notify(CUPTI_CB_DOMAIN_RUNTIME_API, Id, &P, nullptr, Symbol);
  CUresult Result = CUDA_SUCCESS;
  if (cuModuleGetFunction_params Lookup{&F, F->Module, F->Name.c_str()};
      IsFirst)
    notify(CUPTI_CB_DOMAIN_DRIVER_API,
           CUPTI_DRIVER_TRACE_CBID_cuModuleGetFunction, &Lookup, &Result);
  Result = verdict({}, {P.gridDim.x, P.gridDim.y, P.gridDim.z, P.blockDim.x,
                        P.blockDim.y, P.blockDim.z})
               ? CUresult(cudaErrorInvalidConfiguration)
               : Launch();
  notify(CUPTI_CB_DOMAIN_RUNTIME_API, Id, &P, &Result, Symbol);
  return Result;
}

EXPORT CUmodule __cudaRegisterFatBinary(const char *const *Wrapper) {
  const char *Binary = Wrapper[1];
  std::string Whole(Binary, 16 + reinterpret_cast<const uint64_t *>(Binary)[1]);
  size_t Ptx = Whole.rfind(".version ");
  return loadModule(Ptx == std::string::npos ? "" : Whole.c_str() + Ptx);
}

EXPORT void __cudaRegisterFatBinaryEnd(CUmodule) {}
EXPORT void __cudaUnregisterFatBinary(CUmodule Module) {
  std::lock_guard Guard(machine().Mutex);
  for (auto &[Stub, Function] : machine().Stubs)
    if (Function && Function->Module == Module)
      Function = nullptr;
  delete Module;
}

EXPORT void __cudaRegisterFunction(CUmodule Module, const void *Stub,
                                   const char *Name) {
  std::lock_guard Guard(machine().Mutex);
  cuModuleGetFunction(&machine().Stubs[Stub], Module, Name);
}

EXPORT unsigned __cudaPushCallConfiguration(dim3 Grid, dim3 Block, size_t Bytes,
                                            cudaStream_t Stream) {
  // It is on the heap, since a thread's destructors run before static ones.
  if (!Pushed)
    Pushed = new std::vector<cudaLaunchConfig_t>;
  Pushed->push_back({Grid, Block, Bytes, Stream});
  return 0;
}

API __cudaPopCallConfiguration(dim3 *Grid, dim3 *Block, size_t *Bytes,
                               cudaStream_t *Stream) {
  cudaLaunchConfig_t Top = Pushed->back();
  Pushed->pop_back();
  if (Pushed->empty())
    delete std::exchange(Pushed, nullptr);
  std::tie(*Grid, *Block, *Bytes, *Stream) =
      std::tie(Top.gridDim, Top.blockDim, Top.dynamicSmemBytes, Top.stream);
  return cudaSuccess;
}

API cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block, void **Arguments,
                     size_t Bytes, cudaStream_t Stream) {
  static const bool IsCuda12 = std::getenv("STANDIN_CUDA12");
  return withFunction(Stub, [&](CUfunction F) {
    auto Launch = [&] {
      return cuLaunchKernel(F, Grid.x, Grid.y, Grid.z, Block.x, Block.y,
                            Block.z, Bytes, Stream, Arguments, nullptr);
    };
    return IsCuda12
               ? launchAsCuda12(
                     F, {Stub, Grid, Block, Arguments, Bytes, Stream}, Launch)
               : Launch();
  });
}

API cudaLaunchKernel_ptsz(const void *Stub, dim3 Grid, dim3 Block,
                          void **Arguments, size_t Bytes, cudaStream_t Stream) {
  return cudaLaunchKernel(Stub, Grid, Block, Arguments, Bytes,
                          Stream ? Stream : cudaStreamPerThread);
}

API cudaLaunchKernelExC(const cudaLaunchConfig_t *C, const void *Stub,
                        void **Arguments) {
  CUlaunchConfig Config{C->gridDim.x,
                        C->gridDim.y,
                        C->gridDim.z,
                        C->blockDim.x,
                        C->blockDim.y,
                        C->blockDim.z,
                        unsigned(C->dynamicSmemBytes),
                        C->stream,
                        reinterpret_cast<CUlaunchAttribute *>(C->attrs),
                        C->numAttrs};
  return withFunction(Stub, [&](CUfunction F) {
    return cuLaunchKernelEx(&Config, F, Arguments, nullptr);
  });
}

API cudaLaunchCooperativeKernel(const void *Stub, dim3 Grid, dim3 Block,
                                void **Arguments, size_t Bytes,
                                cudaStream_t Stream) {
  cudaLaunchAttribute Cooperative{cudaLaunchAttributeCooperative};
  Cooperative.val.cooperative = 1;
  cudaLaunchConfig_t Config{Grid, Block, Bytes, Stream, &Cooperative, 1};
  return cudaLaunchKernelExC(&Config, Stub, Arguments);
}

API cudaLaunchCooperativeKernel_ptsz(const void *Stub, dim3 Grid, dim3 Block,
                                     void **Arguments, size_t Bytes,
                                     cudaStream_t Stream) {
  return cudaLaunchCooperativeKernel(Stub, Grid, Block, Arguments, Bytes,
                                     Stream ? Stream : cudaStreamPerThread);
}

API cudaGraphAddKernelNode(cudaGraphNode_t *Node, cudaGraph_t Graph,
                           const cudaGraphNode_t *After, size_t Count,
                           const cudaKernelNodeParams *P) {
  return withFunction(P->func, [&](CUfunction F) {
    CUDA_KERNEL_NODE_PARAMS Own{F,
                                P->gridDim.x,
                                P->gridDim.y,
                                P->gridDim.z,
                                P->blockDim.x,
                                P->blockDim.y,
                                P->blockDim.z,
                                P->sharedMemBytes};
    return cuGraphAddKernelNode(Node, Graph, After, Count, &Own);
  });
}

API cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Attribute,
                         int Value) {
  return withFunction(Stub, [&](CUfunction F) {
    return cuFuncSetAttribute(F, CUfunction_attribute(Attribute), Value);
  });
}

API cudaGetFuncBySymbol(cudaFunction_t *Out, const void *Stub) {
  return withFunction(Stub, [&](CUfunction F) {
    *Out = F;
    return CUDA_SUCCESS;
  });
}

API cudaGetKernel(cudaKernel_t *, const void *) {
  return cudaErrorNotSupported;
}

API cudaRuntimeGetVersion(int *Version) {
  *Version = CUDART_VERSION;
  return cudaSuccess;
}

API cudaSetDevice(int Device) {
  currentDevice() = Device;
  return cudaSuccess;
}

API cudaDeviceReset() {
  ++machine().Resets;
  return cudaSuccess;
}

API cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }
API cudaPeekAtLastError() { return LastError; }
