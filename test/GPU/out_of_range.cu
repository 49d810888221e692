// Random kernels, in shapes beyond the hardware's limits, give the same bytes as
// their own code does with its indices as parameters. Or they are refused.
// BUILD: cp $S/Inputs/out_of_range.py .
// BUILD: $S/Inputs/out_of_range.py build ranges-nvcc nvcc $CUDA/bin/nvcc -w -cudart=shared -Xcompiler=-g1 -L$CUDA/lib64 -L$CUDA/lib64/stubs -lcuda
// BUILD: $S/Inputs/out_of_range.py build ranges-clang clang $CXX --offload-arch=$ARCH -L$CUDA/lib64/stubs -lcudart -lcuda
// TRY: ./out_of_range.py run ranges-nvcc bin/launchcheck-run --mode=repair --
// SEE: ^ *\d{4,} .* right$
// SEE: refused: a 32-bit index may wrap
// NOT: no reason was given
// TRY: ./out_of_range.py run ranges-clang env
// SEE: ^ *\d{4,} .* right$

#include "Inputs/Shapes.h"
#include <cuda.h>

struct Record {
  Word Wide;
  unsigned Narrow;
  uint2 Pair;
};

/// The array lies where global memory would serve no vector. Without
/// optimisation, nor does constant memory.
__constant__ unsigned Before;
#ifdef UNOPTIMISED
alignas(16)
#endif
    __constant__ unsigned Words[16];
__constant__ Record Records[4];

/// Link-time optimisation shrinks the first two, or stores them inverted.
__device__ int Factor = 1;
__device__ bool IsSet = true;
__device__ unsigned Chosen[2];

__global__ void configure(bool Clears) {
  Factor = 7;
  if (Clears)
    IsSet = false;
  Chosen[1] = 5;
}

__device__ __noinline__ Word through(const Record *Anywhere) {
  Record Copy = *Anywhere;
  return Copy.Wide + Copy.Pair.y;
}

__device__ unsigned target() {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
  return 1;
#elif defined(__CUDA_ARCH__)
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}

__device__ unsigned rounded(float A, float B) {
#ifdef NO_CONTRACTION
  return __float_as_uint(A * 0.3F + B * 0.7F);
#else
  return __float_as_uint(fmaf(A, 0.3F, B));
#endif
}

__device__ unsigned lowerBound(const char *Far, unsigned Key) {
  int Low = 0, High = 1000;
  while (Low < High) {
    int Middle = (Low + High) / 2;
    if (reinterpret_cast<const unsigned char *>(Far)[Middle] < Key)
      Low = Middle + 1;
    else
      High = Middle;
  }
  return Low;
}

/// The compiler knows no more of it than of a parameter.
__device__ uint3 positionOf(Word Linear, dim3 Size) {
  uint3 At = make_uint3(Linear % Size.x, Linear / Size.x % Size.y,
                        Linear / Size.x / Size.y);
  asm("" : "+r"(At.x), "+r"(At.y), "+r"(At.z));
  return At;
}

#define BODY(...)                                                              \
  __shared__ Word Fixed[1024];                                                 \
  Word Local = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x +         \
               threadIdx.x,                                                    \
       Sum = 1;                                                                \
  __VA_ARGS__                                                                  \
  Out[((Word(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * \
          volume(blockDim) +                                                   \
      Local] += Sum;

/// A reference has a legal shape, and its own variables hide the built-in ones.
/// test/Ranges/Inputs/sweep.py says why there are two.
#define KERNELS(Number, ...)                                                   \
  __global__ void kernel##Number(Word *Out, char *Far, unsigned N) {           \
    constexpr bool Hides = false;                                              \
    BODY(__VA_ARGS__)                                                          \
  }                                                                            \
  template <bool Hides>                                                        \
  __global__ void reference##Number(Word *Out, char *Far, unsigned N,          \
                                    dim3 Grid, dim3 Block) {                   \
    Word Thread = blockIdx.y * blockDim.x + threadIdx.x, Linear = blockIdx.x;  \
    if (Thread < volume(Block)) {                                              \
      uint3 threadIdx = positionOf(Thread, Block),                             \
            blockIdx = positionOf(Linear, Grid);                               \
      dim3 blockDim = Block, gridDim = Grid;                                   \
      BODY(__VA_ARGS__)                                                        \
    }                                                                          \
  }

struct Trial {
  dim3 Grid, Block;
  unsigned N;
};

constexpr Word MostThreads = 1 << 23;
static Word *Got, *Wanted;
static char *Far;
__device__ unsigned Differs;

__global__ void compare(const Word *A, const Word *B) {
  if (Word At = blockIdx.x * blockDim.x + threadIdx.x; A[At] != B[At])
    Differs = 1;
}

using Reference = void (*)(Word *, char *, unsigned, dim3, dim3);

/// With no reference, nothing may have been written.
static bool agreesWith(Reference Kernel, const Trial &T, unsigned Blocks) {
  Word Threads = volume(T.Block), Part = Threads < 1024 ? Threads : 1024;
  unsigned Found = 0;
  cudaMemset(Wanted, 0, Blocks * 1024 * sizeof(Word));
  cudaMemcpyToSymbol(Differs, &Found, sizeof(Found));
  if (Kernel)
    Kernel<<<dim3(volume(T.Grid), (Threads + Part - 1) / Part), Part>>>(
        Wanted, Far, T.N, T.Grid, T.Block);
  compare<<<Blocks, 1024>>>(Got, Wanted);
  return !cudaGetLastError() &&
         !cudaMemcpyFromSymbol(&Found, Differs, sizeof(Found)) && !Found;
}

template <typename Launcher>
static void tryAll(int Line, const std::vector<Trial> &Trials, Launcher Launch,
                   Reference Plain, Reference Hidden) {
  for (const Trial &T : Trials) {
    unsigned Blocks = volume(T.Grid) * volume(T.Block) / 1024 + 2;
    expect(Blocks * 1024 <= MostThreads, "room for the output");
    cudaMemset(Got, 0, Blocks * 1024 * sizeof(Word));
    Launch(T);
    bool IsRefused = cudaGetLastError();
    expect(!cudaDeviceSynchronize(), "the launch");
    bool Agrees = IsRefused ? agreesWith(nullptr, T, Blocks)
                            : agreesWith(Plain, T, Blocks) ||
                                  agreesWith(Hidden, T, Blocks);
    std::printf("%d %s\n", Line,
                !Agrees     ? "WRONG"
                : IsRefused ? "refused"
                            : "right");
    expect(!cudaDeviceSynchronize(), "the reference");
  }
}

#define TRY(Number, ...)                                                       \
  static void try##Number() {                                                  \
    tryAll(                                                                    \
        __LINE__, {__VA_ARGS__},                                               \
        [](const Trial &T) {                                                   \
          kernel##Number<<<T.Grid, T.Block>>>(Got, Far, T.N);                  \
        },                                                                     \
        reference##Number<false>, reference##Number<true>);                    \
  }
#include "kernels.inc"

__global__ void scramble(unsigned *Memory) {
  Word At = blockIdx.x * blockDim.x + threadIdx.x;
  Memory[At] = (At + 1) * (At + 77) * 0x9E3779B97F4A7C15 >> 32;
}

/// Maps one piece of memory again and again, over all that a 32-bit index can
/// reach. Its size is no power of two, so a wrap changes what is read.
static char *mapFarMemory() {
  constexpr size_t Piece = 190 << 20, Below = 44, Count = 220;
  CUmemAllocationProp Kind = {};
  Kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  Kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemAccessDesc Access = {Kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle Handle;
  CUdeviceptr Start;
  expect(!cuMemCreate(&Handle, Piece, &Kind, 0) &&
             !cuMemAddressReserve(&Start, Piece * Count, 0, 0, 0),
         "addresses");
  for (size_t I = 0; I < Count; ++I)
    expect(!cuMemMap(Start + I * Piece, Piece, 0, Handle, 0), "a mapping");
  expect(!cuMemSetAccess(Start, Piece * Count, &Access, 1), "access");
  scramble<<<Piece / 4096, 1024>>>(reinterpret_cast<unsigned *>(Start));
  return reinterpret_cast<char *>(Start + Below * Piece);
}

int main(int Argc, char **) {
  cudaMalloc(&Got, MostThreads * sizeof(Word));
  cudaMalloc(&Wanted, MostThreads * sizeof(Word));
  Far = mapFarMemory();
  expect(!cudaMemcpyToSymbol(Words, Far, sizeof(Words), 0,
                             cudaMemcpyDeviceToDevice) &&
             !cudaMemcpyToSymbol(Records, Far + 64, sizeof(Records), 0,
                                 cudaMemcpyDeviceToDevice),
         "the constants");
  configure<<<1, 1>>>(Argc > 1);
  for (auto Try : {ALL_TRIALS})
    Try();
  std::puts("finished");
}
