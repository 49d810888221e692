//===- fixable.cu - Launches for --fix to mend ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NAME tells the copies apart. With BY_HAND, each has the fix that its author
// would make.
//
//===----------------------------------------------------------------------===//

#include <algorithm>

constexpr int Width = 256;

#ifdef BY_HAND
#define ROW blockIdx.x
#define GRID(Rows) dim3(Rows)
#else
#define ROW blockIdx.y
#define GRID(Rows) dim3(1, Rows)
#endif

namespace NAME {

static __global__ void copy(const float *In, float *Out) {
  size_t I = size_t(ROW) * Width + threadIdx.x;
  reinterpret_cast<float4 *>(Out)[I] = reinterpret_cast<const float4 *>(In)[I];
}
void launchCopy(const float *In, float *Out, int Rows) {
  copy<<<GRID(Rows), Width>>>(In, Out);
}

static __global__ void stencil(const float *In, float *Out) {
  size_t I = size_t(ROW + 1) * Width + threadIdx.x;
  Out[I] = (In[I - Width] + In[I - 1] + In[I] + In[I + 1] + In[I + Width]) / 5;
}
void launchStencil(const float *In, float *Out, int Rows) {
  stencil<<<GRID(Rows), Width>>>(In, Out);
}

static __global__ void reduce(const float *In, float *Out) {
  __shared__ float Partial[Width];
  Partial[threadIdx.x] = In[size_t(ROW) * Width + threadIdx.x];
  for (unsigned Half = Width / 2; Half; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Partial[threadIdx.x] += Partial[threadIdx.x + Half];
  }
  if (!threadIdx.x)
    Out[ROW] = Partial[0];
}
void launchReduce(const float *In, float *Out, int Rows) {
  reduce<<<GRID(Rows), Width>>>(In, Out);
}

static __global__ void strided(const float *In, float *Out, int Rows) {
  for (size_t Row = blockIdx.y; Row < size_t(Rows); Row += gridDim.y)
    Out[Row * Width + threadIdx.x] = In[Row * Width + threadIdx.x] * 2;
}
void launchStrided(const float *In, float *Out, int Rows) {
#ifdef BY_HAND
  strided<<<dim3(1, std::min(Rows, 65535)), Width>>>(In, Out, Rows);
#else
  strided<<<dim3(1, Rows), Width>>>(In, Out, Rows);
#endif
}

#ifdef BY_HAND
static __global__ void scaleAll(const float *In, float *Out, int Count) {
  for (int I = int(blockIdx.x * blockDim.x + threadIdx.x); I < Count;
       I += int(gridDim.x * blockDim.x))
    Out[I] = In[I] * 2;
}
void launchCapped(const float *In, float *Out, int Count) {
  scaleAll<<<std::min((Count + 255) / 256, 65535), 256>>>(In, Out, Count);
}
#else
static __global__ void scale(const float *In, float *Out, int Count) {
  int I = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (I < Count)
    Out[I] = In[I] * 2;
}
void launchCapped(const float *In, float *Out, int Count) {
  scale<<<std::min((Count + 255) / 256, 65535), 256>>>(In, Out, Count);
}
#endif

#ifdef BY_HAND
void launchShifted(const float *In, float *Out, int Count) {
  scaleAll<<<(Count >> 8), 256>>>(In, Out, Count);
}
#else
static __global__ void halve(const float *In, float *Out, int Count) {
  int I = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (I < Count)
    Out[I] = In[I] / 2;
}
void launchShifted(const float *In, float *Out, int Count) {
  halve<<<(Count >> 8), 256>>>(In, Out, Count);
}
#endif

static __global__ void gather(const float *In, float *Out, int Pitch) {
#ifdef BY_HAND
  size_t Start = size_t(blockIdx.x) * Pitch;
#else
  unsigned Start = blockIdx.x * Pitch;
#endif
  const char *Bytes = reinterpret_cast<const char *>(In);
  Out[size_t(blockIdx.x) * Width + threadIdx.x] = Bytes[Start + threadIdx.x];
}
void launchOffset(const float *In, float *Out, int Pitch) {
  gather<<<100000, Width>>>(In, Out, Pitch);
}

static __global__ void buffered(float *Out, int Last) {
  extern __shared__ char Room[];
  Room[Last] = 1;
  __syncthreads();
  *Out = Room[Last];
}
void launchShared(const float *, float *Out, int Bytes) {
#ifdef BY_HAND
  cudaFuncSetAttribute(buffered, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       Bytes);
#endif
  buffered<<<1, 1, Bytes>>>(Out, Bytes - 1);
}

static __global__ void clear(float *Out) { Out[blockIdx.x] = 0; }
void launchAny(const float *, float *Out, int Count) {
  clear<<<Count, 1>>>(Out);
}

} // namespace NAME
