//===- corrected.cu - Corrected launches against fixes by hand ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each kernel is a template over where its indices come from, so that the two
// sides of a comparison differ in nothing else.
//
//===----------------------------------------------------------------------===//

#include "Timing.h"
#include <string>

/// The shape as the program asked for it.
struct Asked {
  __device__ static unsigned row() { return blockIdx.y; }
  __device__ static unsigned lane() { return threadIdx.x; }
};

/// By hand: the long axis moves to grid.x.
struct Folded {
  __device__ static unsigned row() { return blockIdx.x; }
  __device__ static unsigned lane() { return threadIdx.x; }
};

/// The threads are on block.z, which holds 64.
struct Deep {
  __device__ static unsigned row() { return blockIdx.x; }
  __device__ static unsigned lane() { return threadIdx.z; }
};

/// A grid of three columns, which the twin has to divide by.
struct Columns {
  __device__ static unsigned row() { return blockIdx.y * 3 + blockIdx.x; }
  __device__ static unsigned lane() { return threadIdx.x; }
};

constexpr unsigned Rows = 200001, Width = 256, Tile = 16, Depth = 256;

template <typename Index> __global__ void copy(const float *In, float *Out) {
  size_t I = size_t(Index::row()) * Width + Index::lane();
  reinterpret_cast<float4 *>(Out)[I] = reinterpret_cast<const float4 *>(In)[I];
}

template <typename Index> __global__ void stencil(const float *In, float *Out) {
  size_t I = size_t(Index::row() + 1) * Width + Index::lane();
  Out[I] = (In[I - Width] + In[I - 1] + In[I] + In[I + 1] + In[I + Width]) / 5;
}

template <typename Index> __global__ void product(const float *In, float *Out) {
  __shared__ float A[Tile][Tile], B[Tile][Tile];
  unsigned X = Index::lane() % Tile, Y = Index::lane() / Tile;
  size_t Row = size_t(Index::row()) * Tile + Y;
  float Sum = 0;
  for (unsigned Start = 0; Start < Depth; Start += Tile) {
    A[Y][X] = In[Row % Rows * Depth + Start + X];
    B[Y][X] = In[(Start + Y) * Tile + X];
    __syncthreads();
    for (unsigned K = 0; K < Tile; ++K)
      Sum += A[Y][K] * B[K][X];
    __syncthreads();
  }
  Out[Row * Tile + X] = Sum;
}

template <typename Index> __global__ void reduce(const float *In, float *Out) {
  __shared__ float Partial[Width];
  unsigned Lane = Index::lane();
  Partial[Lane] = In[size_t(Index::row()) * Width + Lane];
  for (unsigned Half = Width / 2; Half; Half /= 2) {
    __syncthreads();
    if (Lane < Half)
      Partial[Lane] += Partial[Lane + Half];
  }
  if (!Lane)
    Out[Index::row()] = Partial[0];
}

template <int Live>
__device__ __forceinline__ void churn(const float *In, float *Out, int Rounds) {
  size_t First = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  float Values[Live], Sum = 0;
#pragma unroll
  for (int I = 0; I < Live; ++I)
    Values[I] = In[First + I];
#pragma unroll 1
  for (int Round = 0; Round < Rounds; ++Round) {
#pragma unroll
    for (int I = 0; I < Live; ++I)
      Values[I] = Values[I] * Values[(I + 1) % Live] + 1;
  }
  __syncthreads();
#pragma unroll
  for (int I = 0; I < Live; ++I)
    Sum += Values[I];
  Out[First] = Sum;
}

template <int Live>
__global__ void hungry(const float *In, float *Out, int Rounds) {
  churn<Live>(In, Out, Rounds);
}

template <int Live, int Threads>
__global__ void __launch_bounds__(Threads)
    bounded(const float *In, float *Out, int Rounds) {
  churn<Live>(In, Out, Rounds);
}

/// With this launch in the file, no twin is fitted to 512 threads.
static void launchLargerBlock(const float *In, float *Out) {
  hungry<132><<<1, 1000>>>(In, Out, 1);
}

int main() {
  constexpr int Rounds = 51;
  constexpr size_t Bytes = size_t(Rows) * Width * sizeof(float4);
  float *In, *Out;
  cudaMalloc(&In, Bytes);
  cudaMalloc(&Out, Bytes);
  cudaMemset(In, 0, Bytes);
  using Kernel = void (*)(const float *, float *);
  auto Shapes = [&](const std::string &Name, Kernel ByHand, Kernel Tall,
                    Kernel InColumns, Kernel OnZ) {
    auto Baseline = [&] { ByHand<<<Rows, Width>>>(In, Out); };
    compare((Name + ", folded grid").c_str(), Rounds, Baseline,
            [&] { Tall<<<dim3(1, Rows), Width>>>(In, Out); });
    compare((Name + ", folded grid of three columns").c_str(), Rounds, Baseline,
            [&] { InColumns<<<dim3(3, Rows / 3), Width>>>(In, Out); });
    compare((Name + ", flattened block").c_str(), Rounds, Baseline,
            [&] { OnZ<<<Rows, dim3(1, 1, Width)>>>(In, Out); });
  };
  Shapes("copy", copy<Folded>, copy<Asked>, copy<Columns>, copy<Deep>);
  Shapes("stencil", stencil<Folded>, stencil<Asked>, stencil<Columns>,
         stencil<Deep>);
  Shapes("matrix product", product<Folded>, product<Asked>, product<Columns>,
         product<Deep>);
  Shapes("reduction", reduce<Folded>, reduce<Asked>, reduce<Columns>,
         reduce<Deep>);
  compare(
      "register cap, 1024 threads", Rounds,
      [&] { bounded<72, 1024><<<4000, 1024>>>(In, Out, 20); },
      [&] { hungry<72><<<4000, 1024>>>(In, Out, 20); });
  compare(
      "register cap, 512 threads", Rounds,
      [&] { bounded<130, 512><<<4000, 512>>>(In, Out, 20); },
      [&] { hungry<130><<<4000, 512>>>(In, Out, 20); });
  volatile unsigned Chosen = 512;
  compare(
      "register cap, 512 threads chosen at run time", Rounds,
      [&] { bounded<131, 512><<<4000, 512>>>(In, Out, 20); },
      [&] { hungry<131><<<4000, unsigned(Chosen)>>>(In, Out, 20); });
  Chosen = 640;
  compare(
      "register cap, 640 threads with the twin for 1024", Rounds,
      [&] { bounded<131, 640><<<4000, 640>>>(In, Out, 20); },
      [&] { hungry<131><<<4000, unsigned(Chosen)>>>(In, Out, 20); });
  launchLargerBlock(In, Out);
  compare(
      "register cap, 512 threads with 64 registers", Rounds,
      [&] { bounded<132, 512><<<4000, 512>>>(In, Out, 20); },
      [&] { hungry<132><<<4000, 512>>>(In, Out, 20); });
}
