// Random kernels that rely on what a twin may lack, in shapes that need one.
// Each launch is exactly right, or is not made.
// BUILD: $S/Inputs/generate_kernels.py 1 64 hazards > hazards.inc
// BUILD: $CXX -O2 --offload-arch=$ARCH -I. $S/hazards.cu -o hazards -lcudart
// BUILD: $CXX -O2 --offload-arch=$ARCH -I. --offload-new-driver -fgpu-rdc $S/hazards.cu -o hazards-rdc -lcudart
// BUILD: mkdir -p unstated && $S/Inputs/generate_kernels.py 1 64 hazards unstated > unstated/hazards.inc
// BUILD: $NVCC -O2 -w -Iunstated $S/hazards.cu -o hazards-nvcc
// BUILD: $NVCC -O2 -w -Iunstated -rdc=true $S/hazards.cu -o hazards-nvcc-rdc
// BUILD: $PLAIN -O2 --offload-arch=$ARCH --cuda-include-ptx=all -Iunstated $S/hazards.cu -o hazards-clang -lcudart
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 ./hazards-nvcc 2> /dev/null
// SEE: ^\d{3} right, \d+ refused
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 ./hazards-nvcc-rdc 2> /dev/null
// SEE: ^\d{3} right, \d+ refused
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 ./hazards-clang 2> /dev/null
// SEE: ^\d+ right, \d+ refused
// TRY: LAUNCHCHECK_OPTIONS=exitcode=0 ./hazards 2> /dev/null
// SEE: ^\d{3} right, \d+ refused
// TRY: LAUNCHCHECK_OPTIONS=exitcode=0 ./hazards-rdc 2> /dev/null
// SEE: ^\d{3} right, \d+ refused

#include "Inputs/Shapes.h"
#include <cassert>
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <string>

namespace cg = cooperative_groups;

/// The waits are bounded, so that a wrong correction gives an error.
constexpr int Tries = 200000, FlagCount = 1 << 18;

__device__ inline unsigned opaque(unsigned V) {
  asm volatile("" : "+r"(V));
  return V;
}

__device__ inline unsigned position() {
  return linearBlock() * volume(blockDim) + linearThread();
}

__device__ __noinline__ unsigned descend(int Depth) {
  return Depth ? opaque(descend(Depth - 1)) + position() : 0;
}

__device__ __noinline__ unsigned apart(unsigned V) { return V + threadIdx.y; }
__device__ inline unsigned indexed() { return blockIdx.y / 65536; }
template <typename F> __device__ unsigned through(F &Call) { return Call(); }

[[noreturn]] __device__ inline void impossible() { __builtin_unreachable(); }
__device__ inline void require(bool Holds) {
  if (!Holds)
    impossible();
}

template <int Size> __device__ __forceinline__ unsigned mirror() {
  __shared__ unsigned First[Size], Second[Size];
  unsigned Own = linearThread(), Other = volume(blockDim) - 1 - Own;
  First[Own] = Own;
  __syncthreads();
  Second[Own] = 7;
  __syncthreads();
  return First[Other] - Other + Second[Other] - 7;
}

__shared__ unsigned Named[1024];
__device__ __forceinline__ unsigned mirrorByName() {
  unsigned Own = linearThread(), Other = volume(blockDim) - 1 - Own, V;
  Named[Own] = position() + 1;
  __syncthreads();
  asm volatile("{ .reg .u32 a; mov.u32 a, Named; add.u32 a, a, %1; "
               "ld.shared.u32 %0, [a]; }"
               : "=r"(V)
               : "r"(4 * Other)
               : "memory");
  return V - Named[Other];
}

__shared__ unsigned Front[1024], Back[1024];
__device__ __forceinline__ unsigned mirrorByTable() {
#ifdef __OPTIMIZE__
  unsigned *Buffers[] = {Front, Back};
#else
  // Clang's own unoptimised code for such a table does not assemble.
  unsigned *Buffers[1];
  Buffers[0] = Front;
#endif
  unsigned Own = linearThread(), Other = volume(blockDim) - 1 - Own;
  Front[Own] = Own + 1;
  __syncthreads();
  return Buffers[0][Other] - Other - 1;
}

__device__ __forceinline__ unsigned awaitLastThread(unsigned *Flags) {
  unsigned *Flag = Flags + 2 + linearBlock();
  if (linearThread() == volume(blockDim) - 1)
    atomicExch(Flag, 1);
  __syncwarp();
  for (int I = 0; I < Tries && !*Flag; ++I)
    asm volatile("" ::: "memory");
  return !*Flag;
}

__device__ __forceinline__ unsigned awaitAllBlocks(unsigned *Arrived) {
  if (linearThread())
    return 0;
  atomicAdd(Arrived, 1);
  for (int I = 0; I < Tries; ++I)
    if (atomicAdd(Arrived, 0) == volume(gridDim))
      return 0;
  return 1;
}

#define KERNEL(Name)                                                           \
  __global__ void Name(Word *Out, unsigned *Flags, bool AllResident, int Rounds)
#include "hazards.inc"

int main() {
  unsigned *Flags;
  cudaMalloc(&Flags, FlagCount * sizeof(unsigned));
  int Multiprocessors = 0, Number = 0, Counts[2] = {};
  cudaDeviceGetAttribute(&Multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  for (auto Kernel : {ALL_KERNELS}) {
    auto Try = [&](const char *What, dim3 Grid, dim3 Block,
                   bool AllResident = false) {
      cudaMemset(Flags, 0, FlagCount * sizeof(unsigned));
      std::string Name = "generated" + std::to_string(Number) + ", " + What;
      ++Counts[check(Name.c_str(), Either, Grid, Block,
                     LAUNCH(Kernel, Flags, AllResident, 0))];
    };
    Try("tall", dim3(1, 70000), 2);
    Try("deep", dim3(2, 1, 66000), 1);
    Try("block.z", 3, dim3(1, 1, 128));
    Try("above a bound", 4, dim3(2, 1, 128));
    Try("wide", 2, 2048);
    Try("more than are resident", 1, dim3(1024, 300));
    int Blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, Kernel, 128, 0);
    Try("resident", Blocks * Multiprocessors, dim3(1, 1, 128), true);
    ++Number;
  }
  std::printf("%d right, %d refused\n", Counts[Right], Counts[Untouched]);
}
