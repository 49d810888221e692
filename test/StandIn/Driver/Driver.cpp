//===- Driver.cpp - The stand-in's driver API -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <cstring>
#include <cupti.h>

using namespace standin;

// These are NVIDIA's signatures, with our parameter names.
#define API EXPORT CUresult

static thread_local bool HasFailed;
static std::atomic<bool> HasAsserted;

static int sharedLimit() { return currentDevice() ? 101376 : 232448; }
static unsigned long long contextId() {
  unsigned long long Id;
  cuCtxGetId(nullptr, &Id);
  return Id;
}

Function standin::resourcesOf(CUfunction F) {
  std::lock_guard Guard(machine().Mutex);
  Function Now = F->Resources;
  Now.Allowance =
      F->Allowances.try_emplace(contextId(), Now.Allowance).first->second;
  return Now;
}

static CUresult launch(CUfunction F, const CUlaunchConfig &C) {
  CUcontext Context;
  cuStreamGetCtx(C.hStream, &Context);
  cuCtxPushCurrent(Context);
  Function Resources = resourcesOf(F);
  cuCtxPopCurrent(&Context);
  static const char *const Failure = std::getenv("STANDIN_FAIL"),
                           *const Trace = std::getenv("STANDIN_TRACE");
  CUresult Result = Failure ? CUresult(std::strtol(Failure, nullptr, 10))
                            : verdict(Resources, C);
  if (HasAsserted || (!Result && std::getenv("STANDIN_ASSERT"))) {
    HasAsserted = true;
    Result = CUDA_ERROR_ASSERT;
  }
  HasFailed |= Result != CUDA_SUCCESS;
  HasRefusedInCapture |= Result != CUDA_SUCCESS;
  if (!Result && Trace)
    std::fprintf(stderr, "ran %s <<<(%u, %u, %u), (%u, %u, %u), %u, %p>>>\n",
                 F->Name.c_str(), C.gridDimX, C.gridDimY, C.gridDimZ,
                 C.blockDimX, C.blockDimY, C.blockDimZ, C.sharedMemBytes,
                 static_cast<void *>(C.hStream));
  return Result;
}

API cuLaunchKernelEx(const CUlaunchConfig *Config, CUfunction F,
                     void **Arguments, void **Extra) {
  static const bool ShowsArgument = std::getenv("STANDIN_ARGUMENT");
  if (ShowsArgument)
    std::fprintf(stderr, "argument %p\n", *static_cast<void **>(Arguments[0]));
  return traced(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
                cuLaunchKernelEx_params{Config, F, Arguments, Extra},
                [&] { return launch(F, *Config); });
}

API cuLaunchKernel(CUfunction F, unsigned GridX, unsigned GridY, unsigned GridZ,
                   unsigned X, unsigned Y, unsigned Z, unsigned Bytes,
                   CUstream Stream, void **Arguments, void **Extra) {
  return traced(
      CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
      cuLaunchKernel_params{F, GridX, GridY, GridZ, X, Y, Z, Bytes, Stream,
                            Arguments, Extra},
      [&] { return launch(F, {GridX, GridY, GridZ, X, Y, Z, Bytes, Stream}); });
}

API cuFuncSetBlockShape(CUfunction F, int X, int Y, int Z) {
  F->Preset = {1, 1, 1, unsigned(X), unsigned(Y), unsigned(Z)};
  return CUDA_SUCCESS;
}

API cuLaunchGrid(CUfunction F, int Width, int Height) {
  CUlaunchConfig Config = F->Preset;
  Config.gridDimX = Width;
  Config.gridDimY = Height;
  return launch(F, Config);
}

API cuLaunchCooperativeKernelMultiDevice(CUDA_LAUNCH_PARAMS *All,
                                         unsigned Count, unsigned) {
  for (const CUDA_LAUNCH_PARAMS *P = All; P != All + Count; ++P)
    if (CUresult Result = launch(
            P->function, {P->gridDimX, P->gridDimY, P->gridDimZ, P->blockDimX,
                          P->blockDimY, P->blockDimZ, 0, P->hStream}))
      return Result;
  return CUDA_SUCCESS;
}

API cuFuncSetAttribute(CUfunction F, CUfunction_attribute Attribute,
                       int Value) {
  return traced(
      CUPTI_DRIVER_TRACE_CBID_cuFuncSetAttribute,
      cuFuncSetAttribute_params{F, Attribute, Value}, [&] {
        std::lock_guard Guard(machine().Mutex);
        if (Attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
          return give(&F->Resources.NonPortableCluster, Value != 0);
        if (Attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
            Value + int(F->Resources.StaticShared) > sharedLimit())
          return CUDA_ERROR_INVALID_VALUE;
        return give(&F->Allowances[contextId()], Value);
      });
}

API cuFuncGetAttribute(int *Out, CUfunction_attribute Attribute, CUfunction F) {
  if (HasAsserted)
    return CUDA_ERROR_ASSERT;
  Function Now = resourcesOf(F);
  switch (Attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return give(Out, Now.maxThreads());
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return give(Out, Now.Registers);
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    return give(Out, Now.StaticShared);
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return give(Out, Now.Allowance);
  case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
    return give(Out, Now.NonPortableCluster);
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return give(Out, F->StackBytes);
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    return give(Out, F->Module->Target);
  default:
    return give(Out, 0);
  }
}

API cuDeviceGetAttribute(int *Out, CUdevice_attribute Attribute,
                         CUdevice Device) {
  switch (Attribute) {
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
    return give(Out, Device ? 8 : 9);
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    return give(Out, Device ? 9 : 0);
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    return give(Out, 2147483647);
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
    return give(Out, 65535);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
    return give(Out, 64);
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
  case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK:
    return give(Out, 1024);
  case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
  case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
    return give(Out, 65536);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    return give(Out, 49152);
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
    return give(Out, sharedLimit());
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
    return give(Out, sharedLimit() + 1024);
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    return give(Out, 132);
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
    return give(Out, 2048);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

API cuDeviceGetName(char *Name, int Size, CUdevice Device) {
  std::snprintf(Name, Size, "Stand-in %d", Device);
  return CUDA_SUCCESS;
}

API cuMemcpyDtoHAsync(void *To, CUdeviceptr From, size_t Size, CUstream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::memcpy(To, reinterpret_cast<const void *>(From), Size);
  return CUDA_SUCCESS;
}

API cuLogsDumpToMemory(unsigned *, char *Out, size_t *Size, unsigned) {
  return give(Size, HasFailed
                        ? std::snprintf(Out, *Size,
                                        "[0][%lu][CUDA][E] told to "
                                        "fail\n[0][%lu][CUDA][E] Returning 1\n",
                                        pthread_self(), pthread_self())
                        : 0);
}

API cuGetErrorName(CUresult Result, const char **Name) {
  return Result == CUDA_ERROR_NOT_PERMITTED
             ? give(Name, "CUDA_ERROR_NOT_PERMITTED")
             : CUDA_ERROR_INVALID_VALUE;
}

API cuOccupancyMaxActiveBlocksPerMultiprocessor(int *Out, CUfunction F,
                                                int Threads, size_t Bytes) {
  return give(Out, blocksPerMultiprocessor(resourcesOf(F), Threads, Bytes));
}
API cuDeviceGetCount(int *Out) { return give(Out, 2); }
API cuFuncGetModule(CUmodule *Out, CUfunction F) {
  return give(Out, F->Module);
}
API cuFuncGetName(const char **Out, CUfunction F) {
  return give(Out, F->Name.c_str());
}
API cuFuncGetParamInfo(CUfunction F, size_t Index, size_t *Offset,
                       size_t *Size) {
  *Size = sizeof(void *);
  return Index < F->Parameters ? give(Offset, Index * *Size)
                               : CUDA_ERROR_INVALID_VALUE;
}
API cuKernelGetFunction(CUfunction *, CUkernel) {
  return CUDA_ERROR_INVALID_HANDLE;
}
API cuKernelGetAttribute(int *, CUfunction_attribute, CUkernel, CUdevice) {
  return CUDA_ERROR_INVALID_HANDLE;
}
API cuKernelSetAttribute(CUfunction_attribute, int, CUkernel, CUdevice) {
  return CUDA_ERROR_INVALID_HANDLE;
}
