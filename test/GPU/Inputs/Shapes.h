// Checks that a kernel saw every thread of the shape that was asked for, once.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <vector>

using Word = unsigned long long;

inline void expect(bool Holds, const char *What) {
  if (Holds)
    return;
  std::printf("FAILED: %s\n", What);
  std::exit(3);
}

__host__ __device__ inline Word volume(dim3 D) { return Word(D.x) * D.y * D.z; }

__host__ __device__ inline Word signature(dim3 Grid, dim3 Block, dim3 InGrid,
                                          dim3 InBlock) {
  Word Hash = 1;
  dim3 All[] = {Grid, Block, InGrid, InBlock};
  for (dim3 D : All)
    Hash = ((Hash * 1000003 + D.x) * 1000003 + D.y) * 1000003 + D.z;
  return Hash | 1;
}

__device__ inline Word linearThread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline Word linearBlock() {
  return (Word(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ inline void sign(Word *Out, Word Extra = 0) {
  Out[linearBlock() * volume(blockDim) + linearThread()] +=
      signature(gridDim, blockDim, blockIdx, threadIdx) + Extra;
}

/// Keeps about N values in registers, and gives 0 for no rounds.
template <int N> __device__ __forceinline__ unsigned churn(int Rounds) {
  unsigned A[N], Sum = 0;
#pragma unroll
  for (int I = 0; I < N; ++I)
    A[I] = threadIdx.x * 2654435761U + I;
#pragma unroll 1
  for (int R = 0; R < Rounds; ++R) {
#pragma unroll
    for (int I = 0; I < N; ++I)
      A[I] = A[I] * (A[(I + 1) % N] | 1) + R;
  }
#pragma unroll
  for (int I = 0; I < N; ++I)
    Sum ^= A[I];
  return Sum * Rounds;
}

enum Outcome { Right, Untouched, Either };

/// Calls Launch(Grid, Block, Out), and checks what it wrote. Returns which it was.
template <typename Launcher>
Outcome check(const char *What, Outcome Wanted, dim3 Grid, dim3 Block,
              Launcher Launch) {
  auto At = [](Word I, dim3 D) {
    return dim3(I % D.x, I / D.x % D.y, I / D.x / D.y);
  };
  Word Count = volume(Grid) * volume(Block), Margin = 4096, *Out;
  std::vector<Word> Host(Count + Margin);
  expect(!cudaMalloc(&Out, Host.size() * sizeof(Word)) &&
             !cudaMemset(Out, 0, Host.size() * sizeof(Word)) &&
             !cudaDeviceSynchronize(),
         "set-up");
  Launch(Grid, Block, Out);
  Outcome Got = cudaGetLastError() ? Untouched : Right;
  expect(Got == Wanted || Wanted == Either, What);
  expect(!cudaDeviceSynchronize() &&
             !cudaMemcpy(Host.data(), Out, Host.size() * sizeof(Word),
                         cudaMemcpyDeviceToHost),
         What);
  for (Word I = 0; I < Host.size(); ++I)
    expect(Host[I] == (Got == Right && I < Count
                           ? signature(Grid, Block, At(I / volume(Block), Grid),
                                       At(I % volume(Block), Block))
                           : 0),
           What);
  cudaFree(Out);
  return Got;
}

#define LAUNCH(Kernel, ...)                                                    \
  [&](dim3 G, dim3 B, Word *Out) { Kernel<<<G, B>>>(Out, ##__VA_ARGS__); }
