// launchcheck-run corrects a program that nvcc built, from its PTX.
// BUILD: $NVCC -O2 $S/unmodified.cu $S/Inputs/callee.cu -o unmodified-rdc -rdc=true -lcuda
// BUILD: $NVCC -O2 $S/unmodified.cu -o unmodified -lcuda -DONE_FILE --default-stream=per-thread -Xcompiler=-fno-plt
// BUILD: $NVCC -O2 -ptx $S/Inputs/callee.cu -o callee.ptx
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 -- ./unmodified
// SEE: ^all right$
// SEE: ^row 69999 says hello$
// SEE: not corrected: the kernel makes an indirect call
// SEE: not corrected: the block cannot be split, since the kernel has a block barrier
// SEE: not corrected: loading a twin waits for all running kernels
// SEE: this graph node holds a corrected launch
// TRY: bin/launchcheck-run --mode=repair --exitcode=0 -- ./unmodified-rdc
// SEE: ^all right$
// TRY: bin/launchcheck-run --mode=repair -- ./unmodified contexts
// SEE: in 5 launches, 5 corrected
// TRY: CUDA_MODULE_LOADING=EAGER bin/launchcheck-run --mode=repair --exitcode=0 -- ./unmodified
// SEE: ^all right$

#include "Inputs/Shapes.h"
#include <cassert>
#include <cuda.h>
#include <thread>

#ifdef ONE_FILE
#include "Inputs/callee.cu"
#else
__device__ Word rowPlusBias();
#endif

__constant__ Word Scale[2];
__device__ Word Table[3] = {5, 6, 7};
__managed__ unsigned Blocks;
static __device__ unsigned Hidden;

__global__ void plain(Word *Out) { sign(Out); }
template <int> __global__ void fresh(Word *Out) { sign(Out); }
__global__ void __launch_bounds__(64) bounded(Word *Out) { sign(Out); }

__global__ void meets(Word *Out, int Rounds) {
  unsigned Extra = churn<100>(Rounds);
  __syncthreads();
  sign(Out, Extra);
}

__device__ __noinline__ Word through(const Word *Anywhere) { return *Anywhere; }

__global__ void variables(Word *Out) {
  static unsigned Calls;
  assert(Out);
  atomicAdd(&Blocks, 1);
  atomicAdd(&Hidden, 2);
  if (blockIdx.y == 69999)
    printf("row %u says %s\n", blockIdx.y, "hello");
  sign(Out, (Scale[blockIdx.y % 2] - blockIdx.y % 2 - 3) +
                (through(&Scale[1]) + through(&Table[2]) - 11) +
                (rowPlusBias() - blockIdx.y - 9) +
                (atomicAdd(&Calls, 1) > 70000));
}

__global__ void counts(Word *Out) {
  atomicAdd(&Hidden, 1);
  sign(Out);
}

__device__ Word zero() { return blockIdx.z; }
__device__ Word (*Chosen)() = zero;
__global__ void indirect(Word *Out) { sign(Out, Chosen()); }

__global__ void spin(volatile int *Stop, long long Cycles) {
  for (long long Start = clock64(); !*Stop && clock64() - Start < Cycles;)
    continue;
}

static const dim3 Tall(2, 70000);

static void tryShapes() {
  check("tall", Right, Tall, 3, LAUNCH(plain));
  check("deep", Right, dim3(1, 2, 66000), dim3(2, 1, 3), LAUNCH(plain));
  check("block.z", Right, 3, dim3(2, 2, 128), LAUNCH(plain));
  check("split", Right, dim3(2, 3), dim3(50, 41, 3), LAUNCH(plain));
  check("bound", Right, 5, 200, LAUNCH(bounded));
  check("registers", Right, 2, 640, LAUNCH(meets, 0));
  check("other registers", Right, 2, 1024, LAUNCH(meets, 0));
  check("barrier", Untouched, 2, 2048, LAUNCH(meets, 0));
  check("indirect", Untouched, Tall, 1, LAUNCH(indirect));
}

static void tryVariables() {
  Word Host[] = {3, 4};
  unsigned Seen = 0;
  cudaMemcpyToSymbol(Scale, Host, sizeof(Host));
  check("variables", Right, dim3(1, 70000), 1, LAUNCH(variables));
  cudaMemcpyFromSymbol(&Seen, Hidden, sizeof(Seen));
  expect(Blocks == 70000 && Seen == 140000, "the kernel's own variables");
}

static void tryCapture() {
  check("capture", Right, Tall, 1, [](dim3 G, dim3 B, Word *Out) {
    cudaStream_t Stream;
    cudaGraph_t Graph;
    cudaGraphExec_t Runnable;
    cudaGraphNode_t Node;
    cudaKernelNodeParams Parameters;
    size_t Count = 1;
    cudaStreamCreate(&Stream);
    cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
    fresh<0><<<G, B, 0, Stream>>>(Out);
    expect(!cudaStreamEndCapture(Stream, &Graph) &&
               !cudaGraphGetNodes(Graph, &Node, &Count) &&
               cudaGraphKernelNodeGetParams(Node, &Parameters) &&
               cudaGetLastError() && !cudaGraphInstantiate(&Runnable, Graph) &&
               !cudaGraphLaunch(Runnable, Stream),
           "a graph with a twin");
  });
}

static void tryWhileBusy() {
  int *Stop;
  cudaStream_t Other;
  cudaFuncAttributes Loaded;
  cudaMallocHost(&Stop, sizeof(int));
  cudaStreamCreateWithFlags(&Other, cudaStreamNonBlocking);
  cudaFuncGetAttributes(&Loaded, fresh<1>);
  *Stop = 0;
  check("beside a waiting kernel", Untouched, Tall, 1,
        [&](dim3 G, dim3 B, Word *Out) {
          spin<<<1, 1, 0, Other>>>(Stop, 20'000'000'000);
          fresh<1><<<G, B>>>(Out);
          *Stop = 1;
        });
  *Stop = 0;
  check("after a long kernel", Right, Tall, 1, [&](dim3 G, dim3 B, Word *Out) {
    spin<<<1, 1>>>(Stop, 600'000'000);
    fresh<1><<<G, B>>>(Out);
  });
}

static void tryModules() {
  for (int Round = 0; Round < 3; ++Round) {
    CUmodule Module;
    CUfunction Function;
    expect(!cuModuleLoad(&Module, "callee.ptx") &&
               !cuModuleGetFunction(&Function, Module, "signs"),
           "load");
    check("one buffer", Right, Tall, 1, [&](dim3 G, dim3 B, Word *Out) {
      struct {
        char Step;
        Word *Out;
      } Buffer = {7, Out};
      size_t Size = sizeof(Buffer);
      void *Extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &Buffer,
                       CU_LAUNCH_PARAM_BUFFER_SIZE, &Size, CU_LAUNCH_PARAM_END};
      expect(!cuLaunchKernel(Function, G.x, G.y, G.z, B.x, B.y, B.z, 0, nullptr,
                             nullptr, Extra),
             "cuLaunchKernel");
    });
    expect(!cuModuleUnload(Module), "unload");
  }
}

/// Each context has its own twins, and its own variables for them.
static void tryContexts() {
  auto Count = [](unsigned Wanted) {
    unsigned Seen = 0;
    check("counts", Right, dim3(1, 70000), 1, LAUNCH(counts));
    cudaMemcpyFromSymbol(&Seen, Hidden, sizeof(Seen));
    expect(Seen == Wanted, "the context's own variable");
  };
  Count(70000);
  for (int Round = 2; Round < 4; ++Round) {
    CUcontext Other;
    CUctxCreateParams Parameters = {};
    expect(!cuCtxCreate_v4(&Other, &Parameters, 0, 0), "a context");
    Count(70000);
    expect(!cuCtxDestroy(Other), "the end of a context");
    Count(Round * 70000);
  }
}

int main(int Argc, char **) {
  if (Argc > 1) {
    tryContexts();
    return 0;
  }
  tryShapes();
  tryVariables();
  tryCapture();
  tryWhileBusy();
  tryModules();
  std::vector<std::thread> Threads;
  for (int I = 0; I < 8; ++I)
    Threads.emplace_back(
        [] { check("threads", Right, Tall, 1, LAUNCH(fresh<2>)); });
  for (std::thread &Each : Threads)
    Each.join();
  cudaDeviceReset();
  check("after a reset", Right, Tall, 3, LAUNCH(plain));
  std::puts("all right");
}
