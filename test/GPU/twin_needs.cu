// What a twin needs of its context, and what it must leave alone there.
// BUILD: $NVCC -O2 -std=c++17 $S/twin_needs.cu -o twin-needs-nvcc -lcuda
// BUILD: $CXX -O2 --offload-arch=$ARCH $S/twin_needs.cu -o twin-needs -L$CUDA/lib64/stubs -lcudart -lcuda
// TRY: for when in before during; do bin/launchcheck-run --mode=repair ./twin-needs-nvcc capture $when || exit; done
// SEE: (?s)(corrected: launched a twin.*){2}
// TRY: bin/launchcheck-run --mode=repair ./twin-needs stack before; test $? = 1
// SEE: not corrected: the twin needs a larger stack, which
// NOT: FAILED
// TRY: ./twin-needs stack before; test $? = 1
// SEE: not corrected: the twin needs a larger stack, and asking
// NOT: FAILED
// TRY: bin/launchcheck-run --mode=repair ./twin-needs stack never
// SEE: corrected: launched a twin
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 ./twin-needs-nvcc green
// SEE: not corrected: the kernel's blocks may wait for each other
// TRY: LAUNCHCHECK_OPTIONS=exitcode=0 ./twin-needs green
// SEE: not corrected: the kernel's blocks may wait for each other
// TRY: CUDA_LAUNCH_BLOCKING=1 bin/launchcheck-run --mode=repair --exitcode=0 ./twin-needs-nvcc assert
// SEE: block: \[139999,0,0\], thread: \[2,0,0\]
// SEE: grid.y is 70000
// SEE: corrected: launched a twin .* stand for blockIdx \(B % 2, B / 2, 0\) and threadIdx \(0, T, 0\)
// TRY: CUDA_LAUNCH_BLOCKING=1 LAUNCHCHECK_OPTIONS=exitcode=0 ./twin-needs assert
// SEE: corrected: launched a twin .* stand for blockIdx \(B % 2, B / 2, 0\)

#include "Inputs/Shapes.h"
#include <cassert>
#include <cuda.h>
#include <string_view>
#include <thread>

using namespace std::chrono_literals;

__global__ void spin(long long Cycles) {
  for (long long Start = clock64(); clock64() - Start < Cycles;)
    continue;
}

__global__ void plain() {}

__global__ void spills(unsigned *Out, int Rounds) {
  unsigned Value = churn<190>(Rounds);
  __syncthreads();
  *Out = Value;
}

__global__ void waits(unsigned *Arrived, int Rounds) {
  unsigned Value = churn<100>(Rounds);
  __syncthreads();
  if (!threadIdx.x)
    atomicAdd(Arrived, 1 + Value);
  while (atomicAdd(Arrived, 0) < gridDim.x)
    continue;
}

__global__ void asserts() {
  assert(blockIdx.x != 1 || blockIdx.y != 69999 || threadIdx.y != 2);
}

static cudaStream_t newStream() {
  cudaStream_t Stream;
  cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking);
  return Stream;
}

/// One thread captures, while another makes a kernel's first faulty launch.
static void tryCapture(bool Spills, std::string_view When, unsigned *Out) {
  cudaStream_t Busy = newStream(), Faulty = newStream(), Captured = newStream();
  cudaFuncAttributes Loaded;
  cudaFuncGetAttributes(&Loaded, spin);
  cudaFuncGetAttributes(&Loaded, plain);
  cudaFuncGetAttributes(&Loaded, spills);
  if (When == "before")
    cudaStreamBeginCapture(Captured, cudaStreamCaptureModeGlobal);
  else if (When == "during")
    spin<<<1, 1, 0, Busy>>>(1'000'000'000);
  std::thread Other([&] {
    if (Spills)
      spills<<<1, 1024, 0, Faulty>>>(Out, 1);
    else
      plain<<<dim3(1, 70000), 1, 0, Faulty>>>();
  });
  std::this_thread::sleep_for(200ms);
  if (When == "during")
    cudaStreamBeginCapture(Captured, cudaStreamCaptureModeGlobal);
  Other.join();
  cudaGraph_t Graph;
  expect(When == "never" || !cudaStreamEndCapture(Captured, &Graph),
         "the capture");
}

/// The device has room for 64 blocks of the twin at once, and a green context
/// of 16 multiprocessors has not.
static void tryGreenContext(unsigned *Arrived) {
  CUdevResource All, Part;
  CUdevResourceDesc Description;
  CUgreenCtx Green;
  CUstream Stream;
  unsigned Groups = 1;
  expect(
      !cuDeviceGetDevResource(0, &All, CU_DEV_RESOURCE_TYPE_SM) &&
          !cuDevSmResourceSplitByCount(&Part, &Groups, &All, nullptr, 0, 16) &&
          !cuDevResourceGenerateDesc(&Description, &Part, 1) &&
          !cuGreenCtxCreate(&Green, Description, 0,
                            CU_GREEN_CTX_DEFAULT_STREAM) &&
          !cuGreenCtxStreamCreate(&Stream, Green, CU_STREAM_NON_BLOCKING, 0),
      "a green context");
  auto Runs = [&](unsigned Blocks, cudaStream_t On) {
    cudaMemsetAsync(Arrived, 0, sizeof(unsigned), On);
    waits<<<Blocks, 1024, 0, On>>>(Arrived, 0);
    return !cudaGetLastError() && !cudaStreamSynchronize(On);
  };
  expect(Runs(16, Stream), "as many blocks as the green context holds");
  expect(Runs(64, nullptr), "as many blocks as the device holds");
  expect(!Runs(64, Stream), "more than the green context holds");
}

int main(int, char **Argv) {
  std::string_view What = Argv[1];
  unsigned *Scratch;
  cudaMalloc(&Scratch, sizeof(unsigned));
  if (What == "green") {
    tryGreenContext(Scratch);
  } else if (What == "assert") {
    asserts<<<dim3(2, 70000), dim3(1, 3)>>>();
    expect(cudaGetLastError() && cudaDeviceSynchronize() == cudaErrorAssert,
           "the assert's error");
  } else {
    tryCapture(What == "stack", Argv[2], Scratch);
  }
}
