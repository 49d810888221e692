//===- Request.h - A launch as the program asked for it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_RUNTIME_DRIVER_REQUEST_H
#define LAUNCHCHECK_RUNTIME_DRIVER_REQUEST_H

#include "launchcheck/Rules/Device.h"
#include "launchcheck/Rules/Launch.h"
#include "launchcheck/Runtime/Interface.h"
#include <cstring>
#include <cuda.h>
#include <driver_types.h>
#include <type_traits>
#include <utility>
#include <vector_types.h>

namespace launchcheck {

/// Copies of the runtime hand these to each other, so a change needs a new
/// version in Interface.h.
struct Request {
  /// Null for a launch that is not in instrumented code.
  const abi::Site *Site = nullptr;
  /// A host stub, a CUkernel or a CUfunction.
  const void *Handle = nullptr;
  Launch Shape;
  CUstream Stream = nullptr;
  void **Arguments = nullptr;
  /// cuLaunchKernel's last argument, which may give the others as one buffer.
  void **Extra = nullptr;
  CUlaunchAttribute *Attributes = nullptr;
  unsigned NumAttributes = 0;
  /// Why no twin can be launched in its place, if none can.
  const char *NoTwinBecause = nullptr;
  /// Null unless a graph node names its context.
  CUcontext Context = nullptr;
  /// CUPTI shows it, so its thread may not call the driver.
  bool IsInCallback = false;
  bool IsRefusedByCudart = false;
  /// CUPTI's name for the kernel, or null.
  const char *Symbol = nullptr;

  bool usesRuntimeApi() const {
    return Site && !(Site->Flags & abi::DriverApi);
  }

  /// The stream, as the driver's functions without the suffix _ptsz name it.
  CUstream driverStream() const {
    return !Stream && Site && (Site->Flags & abi::PerThreadStream)
               ? CU_STREAM_PER_THREAD
               : Stream;
  }

  void setAttributes(CUlaunchAttribute *List, unsigned Count) {
    Attributes = List;
    NumAttributes = List ? Count : 0;
    for (const CUlaunchAttribute *A = List; A != List + NumAttributes; ++A) {
      // The headers of CUDA 13.0 have no member for a mode.
      uint32_t Mode;
      std::memcpy(&Mode, &A->value, sizeof(Mode));
      Shape.Modes.apply(A->id, Mode);
      const auto &Cluster = A->value.clusterDim;
      // The driver reads a cluster of zeros as no cluster.
      if (A->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
          (Cluster.x || Cluster.y || Cluster.z))
        Shape.Cluster = Extent{Cluster.x, Cluster.y, Cluster.z};
      else if (A->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        Shape.Cooperative = A->value.cooperative;
      else if (A->id == CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE &&
               A->value.deviceUpdatableKernelNode.deviceUpdatable)
        NoTwinBecause = "its graph node can be edited from the device";
    }
  }
};

/// The launch that this thread is making, if some way in has taken it in hand.
inline thread_local const Request *InHand;

class InHandScope {
public:
  explicit InHandScope(const Request &R) : Outer(std::exchange(InHand, &R)) {}
  InHandScope(const InHandScope &) = delete;
  ~InHandScope() { InHand = Outer; }

private:
  const Request *Outer;
};

/// An index into a table of 2 to the power of \p Bits.
inline size_t hashOfHandle(const void *Handle, unsigned Bits) {
  return reinterpret_cast<uintptr_t>(Handle) * 0x9E3779B97F4A7C15 >>
         (64 - Bits);
}

inline Request makeRequest(const void *Handle, dim3 Grid, dim3 Block,
                           size_t Shared, cudaStream_t Stream,
                           void **Arguments = nullptr, void **Extra = nullptr) {
  Request R{nullptr, Handle, {}, Stream, Arguments, Extra};
  R.Shape.Grid = {Grid.x, Grid.y, Grid.z};
  R.Shape.Block = {Block.x, Block.y, Block.z};
  R.Shape.DynamicShared = Shared;
  return R;
}

/// From any of the driver's structures that name their sizes this way.
template <typename Sizes>
Request requestOfSizes(const void *Handle, const Sizes &P,
                       CUstream Stream = nullptr, void **Arguments = nullptr,
                       void **Extra = nullptr) {
  return makeRequest(Handle, {P.gridDimX, P.gridDimY, P.gridDimZ},
                     {P.blockDimX, P.blockDimY, P.blockDimZ}, P.sharedMemBytes,
                     Stream, Arguments, Extra);
}

inline Request makeRequest(const CUlaunchConfig *C, CUfunction Function,
                           void **Arguments = nullptr, void **Extra = nullptr) {
  if (!C)
    return {};
  Request R = requestOfSizes(Function, *C, C->hStream, Arguments, Extra);
  R.setAttributes(C->attrs, C->numAttrs);
  return R;
}

inline Request makeRequest(const cudaLaunchConfig_t *C, const void *Handle,
                           void **Arguments = nullptr) {
  static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute) &&
                int(cudaLaunchAttributeClusterDimension) ==
                    CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
  if (!C)
    return {};
  Request R = makeRequest(Handle, C->gridDim, C->blockDim, C->dynamicSmemBytes,
                          C->stream, Arguments);
  R.setAttributes(reinterpret_cast<CUlaunchAttribute *>(C->attrs), C->numAttrs);
  return R;
}

inline constexpr const char *BuiltAsNode =
    "it is a graph node that the program built itself";

template <typename Parameters> Request makeNodeRequest(const Parameters &P) {
  Request R = requestOfSizes(P.func, P);
  if constexpr (!std::is_same_v<Parameters, CUDA_KERNEL_NODE_PARAMS_v1>) {
    if (!P.func) {
      R.Handle = P.kern;
      R.Context = P.ctx;
    }
  }
  R.NoTwinBecause = BuiltAsNode;
  return R;
}

template <typename Limits>
bool isWithin(const Extent &Size, const Limits &Max) {
  // An axis of 0 wraps around, and fails too.
  return Size[0] - 1 < Max[0] && Size[1] - 1 < Max[1] && Size[2] - 1 < Max[2];
}

/// These limits are the same on every device. Constants keep a valid launch
/// from touching more memory.
inline bool fitsAnyDevice(const Launch &L) {
  return isWithin(L.Grid, MaxGridOfAll) && isWithin(L.Block, MaxBlockOfAll) &&
         L.Block[0] * L.Block[1] * L.Block[2] <= MaxThreadsOfAll &&
         L.DynamicShared <= UINT32_MAX;
}

/// CUDA 12's cudaLaunchParams, which CUDA 13's headers lack.
struct DeviceLaunch {
  const void *Kernel;
  dim3 Grid, Block;
  void **Arguments;
  size_t Shared;
  cudaStream_t Stream;
};

inline constexpr const char *OneOfSeveral =
    "it is one launch of several that wait for each other";

/// The first of \p Launches that no device accepts, or else the first.
inline Request likelyRefused(const DeviceLaunch *Launches, unsigned Count) {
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

} // namespace launchcheck

#endif // LAUNCHCHECK_RUNTIME_DRIVER_REQUEST_H
