//===- Context.cpp - The stand-in's contexts and streams ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include <dlfcn.h>
#include <unistd.h>

using namespace standin;

#define API EXPORT CUresult

static thread_local int Pushed[4], PushCount;

static int deviceOf(CUcontext Context) { return Context == contextOf(1); }

static std::atomic<bool> IsCapturing, IsCaptureHarmed;
static thread_local CUstreamCaptureMode ThreadMode;

static CUresult harmCapture() {
  if (!IsCapturing)
    return CUDA_SUCCESS;
  IsCaptureHarmed = true;
  return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

API cuInit(unsigned) {
  static std::atomic<bool> HasStarted;
  if (const char *Tool = std::getenv("CUDA_INJECTION64_PATH");
      !HasStarted.exchange(true) && Tool)
    if (void *Library = dlopen(Tool, RTLD_LAZY))
      return reinterpret_cast<int (*)()>(
                 dlsym(Library, "InitializeInjection"))()
                 ? CUDA_SUCCESS
                 : CUDA_ERROR_UNKNOWN;
  return CUDA_SUCCESS;
}
API cuGetExportTable(const void **, const CUuuid *) { return CUDA_SUCCESS; }
API cuDriverGetVersion(int *Out) {
  const char *Version = std::getenv("STANDIN_DRIVER");
  return give(Out, Version ? std::strtol(Version, nullptr, 10) : 13000);
}

/// From CUDA 14 on, it has another cuLaunchKernel.
API cuGetProcAddress(const char *Name, void **Out, int Version, cuuint64_t,
                     CUdriverProcAddressQueryResult *) {
  static void *const Self = [] {
    Dl_info Own;
    dladdr(&IsCapturing, &Own);
    return dlopen(Own.dli_fname, RTLD_NOW);
  }();
  std::string Symbol = Name;
  if (Symbol == "cuLaunchKernel" && Version >= 14000)
    Symbol = "cuLaunchKernelEx";
  *Out = Version >= 12000 ? dlsym(Self, (Symbol + "_v2").c_str()) : nullptr;
  return give(Out, *Out ? *Out : dlsym(Self, Symbol.c_str()));
}

API cuCtxGetCurrent(CUcontext *Out) {
  return give(Out, contextOf(currentDevice()));
}
API cuCtxPushCurrent(CUcontext Context) {
  Pushed[PushCount++] = currentDevice();
  return give(&currentDevice(), deviceOf(Context));
}
API cuCtxPopCurrent(CUcontext *) {
  return give(&currentDevice(), Pushed[--PushCount]);
}
API cuCtxGetDevice(CUdevice *Out) { return give(Out, currentDevice()); }
API cuCtxGetId(CUcontext Context, unsigned long long *Out) {
  return give(Out, 1 + machine().Resets * 2 +
                       (Context ? deviceOf(Context) : currentDevice()));
}
API cuCtxGetLimit(size_t *Out, CUlimit) { return give(Out, 1024); }
API cuCtxGetDevResource(CUcontext, CUdevResource *Out, CUdevResourceType) {
  return give(&Out->sm.smCount, std::getenv("STANDIN_GREEN") ? 16 : 132);
}
API cuDevicePrimaryCtxRetain(CUcontext *Out, CUdevice Device) {
  return give(Out, contextOf(Device));
}
API cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
API cuCtxRecordEvent(CUcontext, CUevent) { return harmCapture(); }
API cuCtxSynchronize() {
  if (CUresult Result = harmCapture())
    return Result;
  while (std::getenv("STANDIN_RUNNING"))
    pause();
  return CUDA_SUCCESS;
}

API cuEventCreate(CUevent *Out, unsigned) { return give(Out, nullptr); }
API cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
API cuEventQuery(CUevent) {
  if (ThreadMode == CU_STREAM_CAPTURE_MODE_GLOBAL)
    if (CUresult Result = harmCapture())
      return Result;
  return std::getenv("STANDIN_RUNNING") ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

API cuStreamGetCtx(CUstream Stream, CUcontext *Out) {
  auto Number = reinterpret_cast<uintptr_t>(Stream);
  return give(Out,
              contextOf(Number / 2 == 0x80 ? Number % 2 : currentDevice()));
}
API cuStreamGetGreenCtx(CUstream Stream, CUgreenCtx *Out) {
  if (CUresult Result = Stream ? CUDA_SUCCESS : harmCapture())
    return Result;
  return give(Out, reinterpret_cast<CUgreenCtx>(std::getenv("STANDIN_GREEN")));
}
API cuStreamIsCapturing(CUstream, CUstreamCaptureStatus *Out) {
  return give(Out, CU_STREAM_CAPTURE_STATUS_NONE);
}
API cuStreamBeginCapture(CUstream, CUstreamCaptureMode) {
  IsCaptureHarmed = false;
  IsCapturing = true;
  return give(&HasRefusedInCapture, false);
}
API cuStreamEndCapture(CUstream, CUgraph *) {
  IsCapturing = false;
  return HasRefusedInCapture || IsCaptureHarmed
             ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
             : CUDA_SUCCESS;
}
API cuStreamCreate(CUstream *Out, unsigned) { return give(Out, nullptr); }
API cuStreamDestroy(CUstream) { return CUDA_SUCCESS; }
API cuStreamQuery(CUstream) { return CUDA_SUCCESS; }
API cuStreamSynchronize(CUstream) { return CUDA_SUCCESS; }
API cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *Mode) {
  std::swap(*Mode, ThreadMode);
  return CUDA_SUCCESS;
}
