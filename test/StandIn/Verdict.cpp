//===- Verdict.cpp - What a driver says to a launch -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verdict.h"
#include <algorithm>
#include <array>

using namespace standin;

/// Each quarter of a multiprocessor has 16384 registers.
static unsigned warpsThatFit(const Function &F) {
  return 16384 / ((F.Registers + 7) / 8 * 256) * 4;
}

unsigned Function::maxThreads() const {
  return std::min(
      {warpsThatFit(*this) * 32, 1024U, LaunchBound ? LaunchBound : 1024});
}

unsigned standin::blocksPerMultiprocessor(const Function &F, unsigned Threads,
                                          unsigned Dynamic) {
  unsigned Shared = (F.StaticShared + Dynamic + 1024 + 127) / 128 * 128;
  return std::min({32U, std::min(warpsThatFit(F), 64U) / ((Threads + 31) / 32),
                   233472 / Shared});
}

CUresult standin::verdict(const Function &F, const CUlaunchConfig &C) {
  auto Within = [](unsigned Size, unsigned Most) {
    return Size >= 1 && Size <= Most;
  };
  unsigned Threads = C.blockDimX * C.blockDimY * C.blockDimZ;
  if (!Within(C.gridDimX, 2147483647) || !Within(C.gridDimY, 65535) ||
      !Within(C.gridDimZ, 65535) || !Within(C.blockDimX, 1024) ||
      !Within(C.blockDimY, 1024) || !Within(C.blockDimZ, 64) ||
      Threads > 1024 || (F.LaunchBound && Threads > F.LaunchBound) ||
      C.sharedMemBytes > F.Allowance)
    return CUDA_ERROR_INVALID_VALUE;
  if (Threads > F.maxThreads())
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  std::array<unsigned, 3> Own = {std::max(F.ClusterX, 1U), 1, 1}, Cluster = Own;
  for (const CUlaunchAttribute *A = C.attrs; A != C.attrs + C.numAttrs; ++A) {
    if (A->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      Cluster = {A->value.clusterDim.x, A->value.clusterDim.y,
                 A->value.clusterDim.z};
    if (A->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE &&
        1.0 * C.gridDimX * C.gridDimY * C.gridDimZ >
            132 * blocksPerMultiprocessor(F, Threads, C.sharedMemBytes))
      return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  }
  if ((F.ClusterX && Cluster != Own) ||
      !Within(Cluster[0] * Cluster[1] * Cluster[2],
              F.NonPortableCluster ? 16 : 8) ||
      C.gridDimX % Cluster[0] || C.gridDimY % Cluster[1] ||
      C.gridDimZ % Cluster[2])
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  return CUDA_SUCCESS;
}
