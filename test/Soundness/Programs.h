//===- Programs.h - Runs programs on a GPU or on the host -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_SOUNDNESS_PROGRAMS_H
#define LAUNCHCHECK_TEST_SOUNDNESS_PROGRAMS_H

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

// These have CUDA's names.
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
#ifndef __CUDACC__
#define __global__
#define __device__
#define __shared__ thread_local
/// What comes before the one barrier of a kernel only fills shared memory, so
/// it can run twice.
#define __syncthreads()                                                        \
  if (std::exchange(MetBarrier, true), StopsAtBarrier)                         \
  return

struct uint3 {
  unsigned x, y, z;
};
struct dim3 : uint3 {
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : uint3{X, Y, Z} {}
  dim3(uint3 Same) : uint3(Same) {}
};
struct cudaFuncAttributes {
  int maxDynamicSharedSizeBytes;
};
enum { cudaFuncAttributeMaxDynamicSharedMemorySize, cudaMemcpyDefault };

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
inline bool MetBarrier, StopsAtBarrier, WasRefused;
inline int Allowance;
inline thread_local char room[227 << 10];

inline int atomicAdd(int *To, int Value) {
  return std::exchange(*To, *To + Value);
}
template <typename T> void cudaFuncSetAttribute(T, int, int Bytes) {
  Allowance = Bytes;
}
template <typename T> void cudaFuncGetAttributes(cudaFuncAttributes *To, T) {
  To->maxDynamicSharedSizeBytes = Allowance;
}
inline int cudaGetLastError() { return std::exchange(WasRefused, false); }
inline void cudaMalloc(void **To, size_t Bytes) { *To = std::malloc(Bytes); }
inline void cudaMemset(void *To, int Value, size_t Bytes) {
  std::memset(To, Value, Bytes);
}
inline int cudaMemcpy(void *To, const void *From, size_t Bytes, int) {
  std::memcpy(To, From, Bytes);
  return 0;
}

template <typename Visitor> void forEachIndex(dim3 Sizes, Visitor Visit) {
  for (unsigned Z = 0; Z < Sizes.z; ++Z)
    for (unsigned Y = 0; Y < Sizes.y; ++Y)
      for (unsigned X = 0; X < Sizes.x; ++X)
        Visit(uint3{X, Y, Z});
}

/// Stands for the chevrons. With REFERENCE, no launch is refused.
template <typename Kernel>
auto emulate(Kernel Run, dim3 Grid, dim3 Block, size_t Bytes = 0, int = 0) {
  return [=](auto... Arguments) {
#ifndef REFERENCE
    if (Grid.y > 65535 || Grid.z > 65535 || !Grid.x || !Grid.y || !Grid.z ||
        Block.x > 1024 || !Block.x || Bytes > size_t(Allowance)) {
      WasRefused = true;
      return;
    }
#endif
    gridDim = Grid;
    blockDim = Block;
    forEachIndex(Grid, [&](uint3 Index) {
      blockIdx = Index;
      MetBarrier = false;
      for (bool IsFirst : {true, false})
        if (StopsAtBarrier = IsFirst; IsFirst || MetBarrier)
          forEachIndex(Block, [&](uint3 Thread) {
            threadIdx = Thread;
            Run(Arguments...);
          });
    });
  };
}
#endif
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

struct Program {
  int Seed;
  /// Elements for each block on the long axis, and results for each element.
  int Tile, Width;
  /// It returns what its host code has counted.
  int (*Run)(int *Out, int Count, char *Sparse, int Rows, int Pitch);
};

/// Prints a hash of all that each program computes, for sizes around the limits.
inline int runAll(const std::vector<Program> &All) {
  constexpr int Rows = 9, Largest = 200003, Spread = 2503, Spare = 64;
  int *Out;
  char *Sparse;
  cudaMalloc(reinterpret_cast<void **>(&Out), sizeof(int) * Largest * 32);
  cudaMalloc(reinterpret_cast<void **>(&Sparse),
             size_t(Rows) * Largest * Spread);
  for (const Program &Each : All)
    for (int Blocks : {0, 1, 100, 65535, 65536, 131071, Largest}) {
      int Count = Blocks * Each.Tile - (Blocks ? Each.Tile / 2 : 0),
          Pitch = std::max(Blocks, 1) * Spread;
      std::vector<int> Results(Blocks * Each.Tile * Each.Width + Spare);
      cudaMemset(Out, 0, Results.size() * sizeof(int));
      for (size_t Row = 0; Row < Rows; ++Row)
        cudaMemset(Sparse + Row * Pitch, 0, Spare);
#ifndef __CUDACC__
      Allowance = 48 << 10;
#endif
      uint64_t Hash = Each.Run(Out, Count, Sparse, Rows, Pitch);
      bool HasFailed =
          cudaGetLastError() ||
          cudaMemcpy(Results.data(), Out, Results.size() * sizeof(int),
                     cudaMemcpyDefault);
      for (size_t Row = 0; Row < Rows; ++Row)
        cudaMemcpy(&Results.emplace_back(), Sparse + Row * Pitch, sizeof(int),
                   cudaMemcpyDefault);
      for (int Value : Results)
        Hash = (Hash ^ unsigned(Value)) * 0x100000001B3;
      std::printf("%d %d %llx\n", Each.Seed, Blocks,
                  HasFailed ? 0ULL : static_cast<unsigned long long>(Hash));
    }
  return 0;
}

#endif // LAUNCHCHECK_TEST_SOUNDNESS_PROGRAMS_H
