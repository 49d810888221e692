// A correction waits for no running kernel, which may be waiting for it.
// BUILD: $CXX -O2 --offload-arch=$ARCH $S/loading.cu -o loading -lcudart
// BUILD: $CXX -O2 --offload-arch=$ARCH --offload-new-driver -fgpu-rdc $S/loading.cu -o loading-rdc -lcudart
// TRY: ./loading
// SEE: corrected: launched a twin
// TRY: ./loading spills; test $? = 1
// SEE: not corrected: the twin needs a larger stack
// SEE: corrected: launched a twin
// NOT: FAILED
// TRY: ./loading-rdc
// SEE: corrected: launched a twin

#include "Inputs/Shapes.h"

__global__ void consume(volatile int *Flags) {
  for (long long Start = clock64(); !Flags[0] && clock64() - Start < 4e9;)
    continue;
  Flags[1] = Flags[0];
}

__global__ void produce(volatile int *Flags) { Flags[0] = 1; }

__global__ void spills(unsigned *Out, int Rounds) {
  unsigned Value = churn<190>(Rounds);
  __syncthreads();
  *Out = Value;
}

int main(int Argc, char **) {
  int *Flags, Seen = 0;
  cudaMalloc(&Flags, 2 * sizeof(int));
  cudaMemset(Flags, 0, 2 * sizeof(int));
  cudaStream_t Streams[2];
  for (cudaStream_t &Stream : Streams)
    cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking);
  cudaFuncAttributes Loaded;
  cudaFuncGetAttributes(&Loaded, consume);
  cudaFuncGetAttributes(&Loaded, produce);
  cudaFuncGetAttributes(&Loaded, spills);
  unsigned *Scratch;
  cudaMalloc(&Scratch, sizeof(unsigned));
  cudaDeviceSynchronize();
  consume<<<1, 1, 0, Streams[0]>>>(Flags);
  if (Argc > 1)
    spills<<<1, 1024, 0, Streams[1]>>>(Scratch, 1);
  produce<<<1, dim3(Argc, 1, 128), 0, Streams[1]>>>(Flags);
  cudaDeviceSynchronize();
  cudaMemcpy(&Seen, Flags + 1, sizeof(int), cudaMemcpyDeviceToHost);
  expect(Seen, "the two ran side by side");
}
