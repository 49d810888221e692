// Repair in each kind of code and each kind of build.
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=library -fPIC -shared $S/Inputs/elsewhere.cu -o libreach.so -lcudart
// BUILD: $CXX -O2 --offload-arch=$ARCH -DNAME=file -c $S/Inputs/elsewhere.cu -o reach-file.o
// BUILD: $PLAIN -O2 --offload-arch=$ARCH -DNAME=plain -c $S/Inputs/elsewhere.cu -o reach-plain.o
// BUILD: $NVCC -DNAME=nvcc -Xcompiler=-fPIC -c $S/Inputs/elsewhere.cu -o reach-nvcc.o
// BUILD: echo 'reach-file.o reach-plain.o reach-nvcc.o -L. -lreach -Wl,-rpath,$ORIGIN -lcudart' > reach.flags
// BUILD: $CXX -O3 --offload-arch=sm_80 --offload-arch=$ARCH $S/reach.cu @reach.flags -o reach-targets
// BUILD: $CXX -O0 -g --offload-arch=$ARCH $S/reach.cu @reach.flags -o reach-debug
// BUILD: $CXX -O2 --offload-arch=sm_80 --cuda-include-ptx=all $S/reach.cu @reach.flags -o reach-ptx
// BUILD: $CXX -O2 --offload-arch=$ARCH -Xclang -fgpu-default-stream=per-thread -DCUDA_API_PER_THREAD_DEFAULT_STREAM $S/reach.cu @reach.flags -o reach-per-thread
// BUILD: $CXX -O2 --offload-arch=$ARCH --offload-new-driver -fgpu-rdc $S/reach.cu @reach.flags -o reach-rdc
// TRY: ./reach-targets; test $? = 1
// SEE: ^all right
// SEE: reach.cu:\d+:\d+: error: grid.y
// SEE: not corrected: the kernel is recursive
// SEE: not corrected: the kernel's file was not built with
// TRY: ./reach-debug; test $? = 1
// SEE: ^all right
// TRY: ./reach-ptx; test $? = 1
// SEE: ^all right
// TRY: ./reach-per-thread; test $? = 1
// SEE: ^all right
// TRY: ./reach-rdc; test $? = 1
// SEE: ^all right

#include "Inputs/Shapes.h"
#include <cassert>
#include <cooperative_groups.h>

#define ELSEWHERE(Name)                                                        \
  namespace Name {                                                             \
  __global__ void kernel(Word *Out);                                           \
  void launch(dim3 Grid, dim3 Block, Word *Out);                               \
  }
ELSEWHERE(library)
ELSEWHERE(file)
ELSEWHERE(plain)
ELSEWHERE(nvcc)

__device__ __noinline__ void apart(Word *Out) { sign(Out); }
__global__ void callsApart(Word *Out) { apart(Out); }

__device__ __noinline__ Word descend(int Depth) {
  return Depth ? descend(Depth - 1) * descend(Depth - 1) % 65521
               : blockIdx.y % 65521;
}
__global__ void recursive(Word *Out, int Depth) {
  sign(Out, descend(Depth) -
                Word(blockIdx.y % 65521) * (blockIdx.y % 65521) % 65521);
}

template <typename Body> __global__ void apply(Word *Out, Body Run) {
  Run(Out);
}

namespace {
__global__ void hidden(Word *Out) { sign(Out); }
} // namespace

template <int N> struct Large {
  Word Values[N];
};
template <int N>
__global__ void large(Word *Out, const __grid_constant__ Large<N> Table) {
  sign(Out, Table.Values[blockIdx.y % N] - blockIdx.y % N);
}

template <int N> static void checkLarge(dim3 Grid) {
  Large<N> Table;
  for (int I = 0; I < N; ++I)
    Table.Values[I] = I;
  check("large parameters", Right, Grid, 3, LAUNCH(large<N>, Table));
}

__constant__ Word Constant;
__device__ Word Variable;
__global__ void globals(Word *Out) { sign(Out, Constant + Variable - 42); }

__global__ void assembly(Word *Out) {
  unsigned Row;
  asm("mov.u32 %0, %%ctaid.y;" : "=r"(Row));
  sign(Out, Row - blockIdx.y);
}

__global__ void groups(Word *Out) {
  auto Block = cooperative_groups::this_thread_block();
  Block.sync();
  assert(Block.size() == volume(blockDim));
  if (blockIdx.y == 69999 && !Block.thread_rank())
    printf("row %u\n", blockIdx.y);
  sign(Out, Block.group_index().y - blockIdx.y + Block.thread_rank() -
                linearThread());
}

__global__ void dependent(Word *Out) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  sign(Out);
}

static void launchDependent(dim3 Grid, dim3 Block, Word *Out) {
  cudaLaunchAttribute Overlap{
      cudaLaunchAttributeProgrammaticStreamSerialization};
  Overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t Config{Grid, Block, 0, nullptr, &Overlap, 1};
  cudaLaunchKernelEx(&Config, dependent, Out);
}

static void launchCaptured(dim3 Grid, dim3 Block, Word *Out) {
  cudaStream_t Stream;
  cudaGraph_t Graph;
  cudaGraphExec_t Runnable;
  cudaStreamCreate(&Stream);
  cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal);
  hidden<<<Grid, Block, 0, Stream>>>(Out);
  expect(!cudaStreamEndCapture(Stream, &Graph) &&
             !cudaGraphInstantiate(&Runnable, Graph) &&
             !cudaGraphLaunch(Runnable, Stream),
         "capture");
}

int main() {
  dim3 Tall(2, 70000);
  check("noinline", Right, Tall, 3, LAUNCH(callsApart));
  check("noinline, split", Right, 3, 1500, LAUNCH(callsApart));
  check("recursive", Untouched, Tall, 3, LAUNCH(recursive, 1));
  auto Body = [] __device__(Word * Out) { sign(Out); };
  check("lambda", Right, Tall, 3, LAUNCH(apply, Body));
  check("anonymous namespace", Right, Tall, 3, LAUNCH(hidden));
  void (*volatile Pointer)(Word *) = hidden;
  check("pointer", Right, Tall, 3, LAUNCH(Pointer));
  checkLarge<511>(Tall);
  checkLarge<4000>(Tall);
  Word Forty = 40, Two = 2;
  cudaMemcpyToSymbol(Constant, &Forty, sizeof(Word));
  cudaMemcpyToSymbol(Variable, &Two, sizeof(Word));
  check("globals", Right, Tall, 3, LAUNCH(globals));
  check("assembly", Right, Tall, 3, LAUNCH(assembly));
  check("groups", Right, Tall, dim3(3, 2), LAUNCH(groups));
  check("dependent launch", Right, Tall, 3, launchDependent);
  check("capture", Right, Tall, 3, launchCaptured);
  check("kernel in another file", Right, Tall, 3, LAUNCH(file::kernel));
  check("kernel in a library", Right, Tall, 3, LAUNCH(library::kernel));
  check("launch in a library", Right, Tall, 3, library::launch);
  check("plain object", Right, 5, 3, plain::launch);
  check("nvcc object", Right, 5, 3, nvcc::launch);
  check("plain kernel, faulty", Untouched, Tall, 3, LAUNCH(plain::kernel));
  std::puts("all right");
}
