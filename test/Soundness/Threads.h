//===- Threads.h - Runs kernels on the host, thread by thread -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cases of kernels.py include this in the place of CUDA. Each line of the
// program's input is a case, its two inputs, and whether to run only the first
// and the last block. It answers with what went wrong, and with a checksum of
// the offsets.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHCHECK_TEST_SOUNDNESS_THREADS_H
#define LAUNCHCHECK_TEST_SOUNDNESS_THREADS_H

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-definitions-in-headers)

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
static dim3 gridDim, blockDim, blockIdx, threadIdx;
static void __syncthreads() {}
using std::min;

static struct {
  std::vector<bool> Written;
  uint64_t Checksum = 0;
  long SharedBytes = 0;
  bool OnlyEnds = false, IsLaunched = false, Overruns = false;
} Run;

template <typename T> struct Array {
  /// Of shared memory, in bytes. It is negative for the output.
  long Room = -1;
  long Start = 0;

  Array operator+(long Count) const { return {Room, Start + Count}; }
  T &operator*() const { return (*this)[0]; }
  T &operator[](long Index) const {
    static T Any;
    Index += Start;
    Run.Checksum = Run.Checksum * 31 + Index;
    if (Room >= 0)
      Run.Overruns |= Index < 0 || (Index + 1) * long(sizeof(T)) > Room;
    else if (size_t(Index) < Run.Written.size())
      Run.Written[Index] = true;
    return Any;
  }
};

template <typename Kernel>
void launch(dim3 Grid, dim3 Block, size_t Bytes, Kernel Body) {
  if (Grid.x - 1 >= INT32_MAX || Grid.y - 1 >= 65535 || Block.x - 1 >= 1024 ||
      Block.x * Block.y > 1024 || Bytes > 227 << 10)
    throw std::invalid_argument("the launch");
  Run.IsLaunched = true;
  gridDim = Grid;
  blockDim = Block;
  Run.SharedBytes = Bytes;
  unsigned Step = Run.OnlyEnds ? std::max(Grid.x - 1, 1U) : 1;
  for (blockIdx.y = 0; blockIdx.y < Grid.y; ++blockIdx.y)
    for (blockIdx.x = 0; blockIdx.x < Grid.x; blockIdx.x += Step)
      for (threadIdx.y = 0; threadIdx.y < Block.y; ++threadIdx.y)
        for (threadIdx.x = 0; threadIdx.x < Block.x; ++threadIdx.x)
          Body();
}

#define __global__
#define __device__
#define LAUNCH(Kernel, Grid, Block, Bytes, ...)                                \
  launch(Grid, Block, Bytes, [&] { Kernel(__VA_ARGS__); })
#define DYNAMIC(Type, Name)                                                    \
  Array<Type> Name { Run.SharedBytes }
#define STATIC(Type, Name, Count)                                              \
  Array<Type> Name { (Count) * sizeof(Type) }
#define WANT(Count) Run.Written.resize(Count)
#ifdef WIDE
#define Index(Type, Value) long(Value)
#else
#define Index(Type, Value) Type(Value)
#endif

using Case = void (*)(Array<float>, int, int);
extern const Case Cases[];

int main() {
  for (int Number, N, M, OnlyEnds;
       std::scanf("%d %d %d %d", &Number, &N, &M, &OnlyEnds) == 4;) {
    Run = {};
    Run.OnlyEnds = OnlyEnds;
    try {
      Cases[Number]({}, N, M);
    } catch (const std::invalid_argument &) {
      Run.IsLaunched = false;
    }
    bool IsShort = std::count(Run.Written.begin(), Run.Written.end(), false);
    std::printf("%s %lu\n",
                !Run.IsLaunched ? "invalid"
                : Run.Overruns  ? "shared-overrun"
                : IsShort       ? "short-launch"
                                : "right",
                Run.Checksum);
  }
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-definitions-in-headers)

#endif // LAUNCHCHECK_TEST_SOUNDNESS_THREADS_H
