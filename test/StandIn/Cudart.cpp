//===- Cudart.cpp - The stand-in's runtime API ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <cuda_runtime_api.h>
#include <cupti.h>
#include <dlfcn.h>
#include <utility>

using namespace standin;

#define API EXPORT cudaError_t

static thread_local cudaError_t LastError;
static thread_local std::vector<cudaLaunchConfig_t> *Pushed;

static bool isCuda12() {
  static const bool Answer = std::getenv("STANDIN_CUDA12");
  return Answer;
}

/// A real one starts in this way, and gets the driver's functions so.
static void *fromDriver(const char *Name, int Version) {
  static const auto Get = [] {
    auto *Get = reinterpret_cast<decltype(&cuGetProcAddress)>(
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
    if (!Get)
      return Get;
    void *Start, *Table, *Other;
    Get("cuInit", &Start, 2000, 0, nullptr);
    Get("cuLaunchKernel", &Other, 4000, 0, nullptr);
    Get("cuCtxGetDevice", &Other, isCuda12() ? 2000 : 13000, 0, nullptr);
    Get("cuGetExportTable", &Table, 3000, 0, nullptr);
    reinterpret_cast<decltype(&cuGetExportTable)>(Table)(nullptr, nullptr);
    reinterpret_cast<decltype(&cuInit)>(Start)(0);
    return Get;
  }();
  void *Function = nullptr;
  if (Get)
    Get(Name, &Function, Version, 0, nullptr);
  return Function;
}

#define DRIVER(Name)                                                           \
  [] {                                                                         \
    static void *const Function = fromDriver(#Name, 12000);                    \
    return reinterpret_cast<decltype(&(Name))>(Function);                      \
  }()

namespace {
struct Binary {
  const void *Wrapper;
  CUlibrary Library = nullptr;
};

struct Kernel {
  Binary *Owner;
  const char *Name;
  CUfunction Function = nullptr;
};

struct Registry {
  std::mutex Mutex;
  std::map<const void *, Kernel> ByStub;
};
} // namespace

static Registry &registry() {
  static Registry &Instance = *new Registry;
  return Instance;
}

/// Code is loaded when it is first used.
static CUfunction functionOf(const void *Stub) {
  std::lock_guard Guard(registry().Mutex);
  auto It = registry().ByStub.find(Stub);
  if (It == registry().ByStub.end())
    return nullptr;
  auto &[Owner, Name, Function] = It->second;
  if (!Owner->Library)
    DRIVER(cuLibraryLoadData)
  (&Owner->Library, Owner->Wrapper, nullptr, nullptr, 0, nullptr, nullptr, 0);
  if (CUmodule Module;
      !Function && !DRIVER(cuLibraryGetModule)(&Module, Owner->Library))
    DRIVER(cuModuleGetFunction)(&Function, Module, Name);
  return Function;
}

/// Calls \p Work with the kernel's function. The two APIs' codes agree.
template <typename Body>
static cudaError_t withFunction(const void *Stub, Body Work) {
  if (!DRIVER(cuInit))
    return LastError = cudaErrorInsufficientDriver;
  CUfunction F = functionOf(Stub);
  auto Result = cudaError_t(F ? Work(F) : CUDA_ERROR_NO_BINARY_FOR_GPU);
  return Result ? LastError = Result : Result;
}

/// These are the callbacks that cudart causes.
template <typename Body>
static cudaError_t launchTraced(cudaLaunchKernel_v7000_params P, Body Launch) {
  constexpr CUpti_CallbackId Id =
      CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000;
  DRIVER(cuInit);
  std::unique_lock Guard(registry().Mutex);
  auto It = registry().ByStub.find(P.func);
  const char *Symbol = It != registry().ByStub.end() && It->second.Function
                           ? It->second.Name
                           : nullptr;
  Guard.unlock();
  notify(CUPTI_CB_DOMAIN_RUNTIME_API, Id, &P, nullptr, Symbol);
  auto Result = CUresult(withFunction(P.func, [&](CUfunction F) {
    return isCuda12() && verdict({}, {P.gridDim.x, P.gridDim.y, P.gridDim.z,
                                      P.blockDim.x, P.blockDim.y, P.blockDim.z})
               ? CUresult(cudaErrorInvalidConfiguration)
               : Launch(F);
  }));
  notify(CUPTI_CB_DOMAIN_RUNTIME_API, Id, &P, &Result, Symbol);
  return cudaError_t(Result);
}

EXPORT void *__cudaRegisterFatBinary(const void *Wrapper) {
  return new Binary{Wrapper};
}

EXPORT void __cudaRegisterFatBinaryEnd(void *) {}
EXPORT void __cudaRegisterVar() {}

/// Another thread may have held it at the fork.
[[gnu::constructor]] static void unlockInChild() {
  static std::mutex &Mutex = registry().Mutex;
  pthread_atfork(nullptr, nullptr, [] { new (&Mutex) std::mutex; });
}

EXPORT void __cudaUnregisterFatBinary(void *Handle) {
  auto *Owner = static_cast<Binary *>(Handle);
  std::lock_guard Guard(registry().Mutex);
  std::map<const void *, Kernel> &All = registry().ByStub;
  for (auto It = All.begin(); It != All.end();)
    It = It->second.Owner == Owner ? All.erase(It) : std::next(It);
  if (Owner->Library)
    DRIVER(cuLibraryUnload)(Owner->Library);
  delete Owner;
}

EXPORT void __cudaRegisterFunction(void *Handle, const void *Stub,
                                   const char *Name) {
  std::lock_guard Guard(registry().Mutex);
  registry().ByStub[Stub] = {static_cast<Binary *>(Handle), Name};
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
  auto Launch = [&](CUfunction F) {
    return DRIVER(cuLaunchKernel)(F, Grid.x, Grid.y, Grid.z, Block.x, Block.y,
                                  Block.z, Bytes, Stream, Arguments, nullptr);
  };
  return launchTraced({Stub, Grid, Block, Arguments, Bytes, Stream}, Launch);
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
    return DRIVER(cuLaunchKernelEx)(&Config, F, Arguments, nullptr);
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
    return DRIVER(cuGraphAddKernelNode)(Node, Graph, After, Count, &Own);
  });
}

API cudaFuncSetAttribute(const void *Stub, cudaFuncAttribute Attribute,
                         int Value) {
  return withFunction(Stub, [&](CUfunction F) {
    return DRIVER(cuFuncSetAttribute)(F, CUfunction_attribute(Attribute),
                                      Value);
  });
}

API cudaFuncGetAttributes(cudaFuncAttributes *Out, const void *Stub) {
  return withFunction(Stub, [&](CUfunction F) {
    return DRIVER(cuFuncGetAttribute)(
        &Out->maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, F);
  });
}

API cudaGetFuncBySymbol(cudaFunction_t *Out, const void *Stub) {
  return withFunction(Stub, [&](CUfunction F) {
    *Out = F;
    return CUDA_SUCCESS;
  });
}

// From CUDA 13 on, nvcc's stubs use these. A kernel's handle is its stub.
API __cudaGetKernel(const void **Out, const void *Stub) {
  *Out = Stub;
  return cudaSuccess;
}

API __cudaLaunchKernel(const void *Stub, dim3 Grid, dim3 Block,
                       void **Arguments, size_t Bytes, cudaStream_t Stream) {
  return cudaLaunchKernel(Stub, Grid, Block, Arguments, Bytes, Stream);
}

EXPORT char __cudaInitModule(void *) { return 1; }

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
