// arch= reads the registers of another target from the program.
// BUILD: $CUDA/bin/nvcc -gencode arch=compute_${ARCH#sm_},code=$ARCH -gencode arch=compute_120,code=sm_120 -cudart=shared -Xcompiler=-g1 -L$CUDA/lib64 $S/other_targets.cu -o other_targets
// BUILD: $CUDA/bin/nvcc -gencode arch=compute_${ARCH#sm_},code=$ARCH -gencode arch=compute_120,code=sm_120 -Xcompiler=-g1 -L$CUDA/lib64 $S/other_targets.cu -o other_targets_static
// TRY: ! bin/launchcheck-run --arch=sm_120 ./other_targets
// SEE: 'fixed' runs on this device .* would fail on sm_120
// NOT: 'fitted'|'small'
// TRY: ! bin/launchcheck-run --arch=sm_120 ./other_targets_static
// SEE: 'fixed' runs on this device .* would fail on sm_120
// NOT: 'fitted'|'small'
// TRY: bin/launchcheck-run --arch=sm_86 ./other_targets
// SEE: no machine code for sm_86

#include "Inputs/Shapes.h"

#if __CUDA_ARCH__ >= 1200
constexpr int Live = 100;
#else
constexpr int Live = 8;
#endif

__global__ void fixed(Word *Out, int Rounds) { *Out = churn<Live>(Rounds); }
__global__ void fitted(Word *Out, int Rounds) { *Out = churn<Live>(Rounds); }
__global__ void small(Word *Out, int Rounds) { *Out = churn<8>(Rounds); }

int main(int Argc, char **) {
  Word *Out;
  cudaMalloc(&Out, sizeof(Word));
  fixed<<<1, 1024>>>(Out, Argc);
  int Blocks, Threads;
  cudaOccupancyMaxPotentialBlockSize(&Blocks, &Threads, fitted);
  fitted<<<1, Threads>>>(Out, Argc);
  small<<<1, 1024>>>(Out, Argc);
  return cudaDeviceSynchronize();
}
