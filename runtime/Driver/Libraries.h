//===- Libraries.h - The driver and CUPTI, loaded on demand ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Neither is linked, so that a checked program starts without them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_LIBRARIES_H
#define LAUNCHCHECK_RUNTIME_DRIVER_LIBRARIES_H

#include <cuda.h>
#include <cupti_callbacks.h>

namespace launchcheck {

#define LAUNCHCHECK_DRIVER_FUNCTIONS(X)                                        \
  X(cuCtxGetCurrent)                                                           \
  X(cuCtxGetDevResource)                                                       \
  X(cuCtxGetDevice)                                                            \
  X(cuCtxGetId)                                                                \
  X(cuCtxGetLimit)                                                             \
  X(cuCtxPopCurrent)                                                           \
  X(cuCtxPushCurrent)                                                          \
  X(cuCtxSynchronize)                                                          \
  X(cuDeviceGetAttribute)                                                      \
  X(cuDeviceGetCount)                                                          \
  X(cuDeviceGetName)                                                           \
  X(cuDevicePrimaryCtxRelease)                                                 \
  X(cuDevicePrimaryCtxRetain)                                                  \
  X(cuDriverGetVersion)                                                        \
  X(cuEventCreate)                                                             \
  X(cuEventDestroy)                                                            \
  X(cuEventQuery)                                                              \
  X(cuFuncGetAttribute)                                                        \
  X(cuFuncGetModule)                                                           \
  X(cuFuncGetName)                                                             \
  X(cuFuncGetParamInfo)                                                        \
  X(cuFuncSetAttribute)                                                        \
  X(cuGetErrorName)                                                            \
  X(cuGraphChildGraphNodeGetGraph)                                             \
  X(cuGraphGetNodes)                                                           \
  X(cuGraphKernelNodeGetAttribute)                                             \
  X(cuGraphKernelNodeGetParams)                                                \
  X(cuGraphNodeGetType)                                                        \
  X(cuKernelGetAttribute)                                                      \
  X(cuKernelGetFunction)                                                       \
  X(cuKernelSetAttribute)                                                      \
  X(cuLaunchKernelEx)                                                          \
  X(cuLibraryGetKernel)                                                        \
  X(cuLibraryGetModule)                                                        \
  X(cuMemcpyDtoHAsync)                                                         \
  X(cuModuleGetFunction)                                                       \
  X(cuModuleGetGlobal)                                                         \
  X(cuModuleLoadDataEx)                                                        \
  X(cuModuleUnload)                                                            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                               \
  X(cuStreamCreate)                                                            \
  X(cuStreamDestroy)                                                           \
  X(cuStreamGetCtx)                                                            \
  X(cuStreamGetGreenCtx)                                                       \
  X(cuStreamIsCapturing)                                                       \
  X(cuStreamQuery)                                                             \
  X(cuStreamSynchronize)                                                       \
  X(cuThreadExchangeStreamCaptureMode)

#define LAUNCHCHECK_CUPTI_FUNCTIONS(X)                                         \
  X(cuptiSubscribe)                                                            \
  X(cuptiUnsubscribe)                                                          \
  X(cuptiEnableCallback)                                                       \
  X(cuptiEnableDomain)                                                         \
  X(cuptiGetResultString)

// The members keep the names under which NVIDIA documents the functions.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define LAUNCHCHECK_MEMBER(Name) decltype(&::Name) Name;
struct Driver {
  LAUNCHCHECK_DRIVER_FUNCTIONS(LAUNCHCHECK_MEMBER)
  int Version = 0;
  /// Null in a driver for CUDA 12.4.
  LAUNCHCHECK_MEMBER(cuCtxRecordEvent)
  /// Null in a driver that keeps no log.
  CUresult (*cuLogsDumpToMemory)(unsigned *, char *, size_t *, unsigned);
};

struct Cupti {
  LAUNCHCHECK_CUPTI_FUNCTIONS(LAUNCHCHECK_MEMBER)
};
#undef LAUNCHCHECK_MEMBER
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

inline constexpr int Cuda13 = 13000;

/// Each is null if the library is missing or too old.
const Driver *driver();
const Cupti *cupti();
/// The loader's name for it. There must be a driver.
const char *driverPath();

/// The link through which the libcuda.so.1 of launchcheck-run has the driver.
/// Tools find the driver by the start of its name.
inline constexpr const char *RealDriver = "libcuda.so.real";

inline constexpr const char *NoDriver =
    "cannot load libcuda.so.1 from a driver for CUDA 12.4 or later";
inline constexpr const char *NoCupti =
    "cannot load CUPTI (put libcupti.so on LD_LIBRARY_PATH, set CUDA_HOME, or "
    "install launchcheck[cu12] or [cu13] with pip)";

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_LIBRARIES_H
