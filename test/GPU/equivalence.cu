// Random kernels in random shapes give the same bits through each kind of twin.
// It prints all the output of each launch. An argument sets each kernel's launches.
// BUILD: $S/Inputs/generate_kernels.py 1 80 > generated.inc
// BUILD: $CXX -O2 -ffp-contract=off --offload-arch=$ARCH -I. $S/equivalence.cu -o equivalence -lcudart
// BUILD: $NVCC -O2 -w -fmad=false -I. $S/equivalence.cu -o equivalence-nvcc
// TRY: for way in flatten fold split cap; do bin/launchcheck-run --force_twin=$way ./equivalence-nvcc | cmp - <(./equivalence-nvcc) || exit; done
// SEE: (?s)(force_twin: 4800 through a twin.*){2}force_twin: \d{3,} through a twin.*force_twin: 4800 through
// TRY: ./equivalence > /dev/null
// TRY: LAUNCHCHECK_OPTIONS=force_twin=flatten ./equivalence | cmp - <(LAUNCHCHECK_OPTIONS= ./equivalence)
// SEE: force_twin: 4800 through a twin
// TRY: LAUNCHCHECK_OPTIONS=force_twin=fold ./equivalence | cmp - <(LAUNCHCHECK_OPTIONS= ./equivalence)
// SEE: force_twin: 4800 through a twin
// TRY: LAUNCHCHECK_OPTIONS=force_twin=split ./equivalence | cmp - <(LAUNCHCHECK_OPTIONS= ./equivalence)
// SEE: force_twin: \d{3,} through a twin
// TRY: LAUNCHCHECK_OPTIONS=force_twin=cap ./equivalence | cmp - <(LAUNCHCHECK_OPTIONS= ./equivalence)
// SEE: force_twin: \d{4} through a twin

#include "Inputs/Shapes.h"
#include <algorithm>
#include <cmath>
#include <cooperative_groups.h>
#include <random>

namespace cg = cooperative_groups;

__device__ __noinline__ unsigned helper(unsigned V, int Step) {
  return V / Step + threadIdx.y * gridDim.z + blockIdx.y;
}

__device__ unsigned laneId() {
  unsigned Lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(Lane));
  return Lane;
}

#define KERNEL(Name)                                                           \
  __global__ void Name(unsigned *Bins, unsigned *Out, int Rounds)
#define PROLOGUE                                                               \
  __shared__ unsigned Fixed[1024];                                             \
  extern __shared__ unsigned Dynamic[];                                        \
  unsigned Threads = volume(blockDim), Total = Threads * volume(gridDim),      \
           Local = linearThread(), Lane = Local % 32;                          \
  unsigned Global =                                                            \
      ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) *       \
          Threads +                                                            \
      Local;                                                                   \
  unsigned InWarp = Threads - Local / 32 * 32,                                 \
           Mask = InWarp >= 32 ? ~0U : (1U << InWarp) - 1;                     \
  unsigned V = Global * 2654435761U + 1;                                       \
  float F = Local;
#include "generated.inc"

static dim3 randomShape(std::mt19937 &Chance, unsigned Most, unsigned MostZ) {
  unsigned Z = Chance() % 2 ? 1 : 1 + Chance() % MostZ,
           Y = Chance() % 3 ? 1 + Chance() % std::min(Most / Z, 40U) : 1;
  unsigned X = 1 + Chance() % (Most / Z / Y);
  // Powers of two take a twin's quick formulas.
  if (Chance() % 3 == 0)
    return dim3(1U << std::ilogb(X), 1U << std::ilogb(Y), Z);
  return dim3(X >= 32 && Chance() % 2 ? X / 32 * 32 : X, Y, Z);
}

int main(int Argc, char **Argv) {
  int Launches = Argc > 1 ? std::atoi(Argv[1]) : 60;
  constexpr unsigned BinCount = 192, MostBlocks = 300;
  std::mt19937 Chance(7);
  unsigned *Memory;
  cudaMalloc(&Memory, (BinCount + MostBlocks * 1024 + 1024) * sizeof(unsigned));
  for (auto Kernel : {ALL_KERNELS}) {
    cudaFuncAttributes Attributes;
    cudaFuncGetAttributes(&Attributes, Kernel);
    // A launch of a few threads may have them all return early.
    int Blank = 0;
    for (int Round = 0; Round < Launches; ++Round) {
      dim3 Grid = randomShape(Chance, MostBlocks, 9),
           Block = randomShape(Chance, Attributes.maxThreadsPerBlock, 16);
      std::vector<unsigned> Host(BinCount + volume(Grid) * volume(Block) +
                                 1024);
      cudaMemset(Memory, 0, Host.size() * sizeof(unsigned));
      Kernel<<<Grid, Block, volume(Block) * sizeof(unsigned)>>>(
          Memory, Memory + BinCount, 2);
      expect(!cudaGetLastError() && !cudaMemcpy(Host.data(), Memory,
                                                Host.size() * sizeof(unsigned),
                                                cudaMemcpyDeviceToHost),
             "launch");
      Blank += !*std::max_element(Host.begin(), Host.end());
      std::fwrite(Host.data(), sizeof(unsigned), Host.size(), stdout);
    }
    expect(Blank * 100 <= Launches, "some output");
  }
}
