// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh index-overflow,narrowed-size
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <cstdint>
#include <cstdio>
__global__ void stored(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
}
void storeds(float *v, int rows, int cols) { stored<<<rows, 256>>>(v, cols); }
// TEXT: int64_t at = static_cast<int64_t>(row) * cols;
// TEXT-NEXT: v[at + c] = 0;
__global__ void bounded(float *v, int rows, int cols) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows * cols; i += blockDim.x * gridDim.x) v[i] = 0;
}
void boundeds(float *v, int rows, int cols) { bounded<<<rows, 256>>>(v, rows, cols); }
// TEXT: for (int64_t i = {{.*}}; i < static_cast<int64_t>(rows) * cols;
__global__ void leftOf(float *v, int cols, int dx) {
  int row = blockIdx.x;
  int at = row * cols;
  auto x = threadIdx.x + dx;
  int left = at + x;
  if (row > 0) v[left] = 1;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
}
void leftOfs(float *v, int rows, int cols) { leftOf<<<rows, 256>>>(v, cols, -1); }
// TEXT: auto x = static_cast<int64_t>(threadIdx.x) + dx;
// TEXT-NEXT: int64_t left = at + x;
__global__ void hashed(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
  v[1] = (at * 2654435761u) >> 8;
}
void hasheds(float *v, int rows, int cols) { hashed<<<rows, 256>>>(v, cols); }
// TEXT: v[1] = (int(at) * 2654435761u) >> 8;
__global__ void halved(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
  printf("%d", at / 2);
}
void halveds(float *v, int rows, int cols) { halved<<<rows, 256>>>(v, cols); }
// TEXT: printf("%d", int(at / 2));
__global__ void chained(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
  unsigned unset = unset, a0 = at % 7;
  unsigned a1 = (a0 << 5) + (a0 >> 3) + a0; unsigned a2 = (a1 << 5) + (a1 >> 3) + a1; unsigned a3 = (a2 << 5) + (a2 >> 3) + a2; unsigned a4 = (a3 << 5) + (a3 >> 3) + a3; unsigned a5 = (a4 << 5) + (a4 >> 3) + a4; unsigned a6 = (a5 << 5) + (a5 >> 3) + a5; unsigned a7 = (a6 << 5) + (a6 >> 3) + a6; unsigned a8 = (a7 << 5) + (a7 >> 3) + a7; unsigned a9 = (a8 << 5) + (a8 >> 3) + a8; unsigned a10 = (a9 << 5) + (a9 >> 3) + a9; unsigned a11 = (a10 << 5) + (a10 >> 3) + a10; unsigned a12 = (a11 << 5) + (a11 >> 3) + a11; unsigned a13 = (a12 << 5) + (a12 >> 3) + a12; unsigned a14 = (a13 << 5) + (a13 >> 3) + a13; unsigned a15 = (a14 << 5) + (a14 >> 3) + a14; unsigned a16 = (a15 << 5) + (a15 >> 3) + a15; unsigned a17 = (a16 << 5) + (a16 >> 3) + a16; unsigned a18 = (a17 << 5) + (a17 >> 3) + a17; unsigned a19 = (a18 << 5) + (a18 >> 3) + a18; unsigned a20 = (a19 << 5) + (a19 >> 3) + a19; unsigned a21 = (a20 << 5) + (a20 >> 3) + a20; unsigned a22 = (a21 << 5) + (a21 >> 3) + a21; unsigned a23 = (a22 << 5) + (a22 >> 3) + a22; unsigned a24 = (a23 << 5) + (a23 >> 3) + a23; unsigned a25 = (a24 << 5) + (a24 >> 3) + a24; unsigned a26 = (a25 << 5) + (a25 >> 3) + a25; unsigned a27 = (a26 << 5) + (a26 >> 3) + a26; unsigned a28 = (a27 << 5) + (a27 >> 3) + a27; unsigned a29 = (a28 << 5) + (a28 >> 3) + a28; unsigned a30 = (a29 << 5) + (a29 >> 3) + a29; unsigned a31 = (a30 << 5) + (a30 >> 3) + a30; unsigned a32 = (a31 << 5) + (a31 >> 3) + a31; unsigned a33 = (a32 << 5) + (a32 >> 3) + a32; unsigned a34 = (a33 << 5) + (a33 >> 3) + a33; unsigned a35 = (a34 << 5) + (a34 >> 3) + a34; unsigned a36 = (a35 << 5) + (a35 >> 3) + a35; unsigned a37 = (a36 << 5) + (a36 >> 3) + a36; unsigned a38 = (a37 << 5) + (a37 >> 3) + a37; unsigned a39 = (a38 << 5) + (a38 >> 3) + a38; unsigned a40 = (a39 << 5) + (a39 >> 3) + a39;
  v[0] = a40 < unset;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
}
void chaineds(float *v, int rows, int cols) { chained<<<rows, 256>>>(v, cols); }
// TEXT: int64_t at
__global__ void printed(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
  printf("%d", at);
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
}
void printeds(float *v, int rows, int cols) { printed<<<rows, 256>>>(v, cols); }
// CHECK: not fixed: 64 bits could change what line [[#@LINE-4]] computes; by hand, use 64 bits
__global__ void debugged(float *v, int cols) {
  int row = blockIdx.x;
  int at = row * cols;
#ifdef DEBUG
  int *p = &at;
#endif
  for (int c = threadIdx.x; c < cols; c += blockDim.x) v[at + c] = 0;
}
void debuggeds(float *v, int rows, int cols) { debugged<<<rows, 256>>>(v, cols); }
// CHECK: not fixed: 'at' also has a use that cannot be followed

__global__ void counted(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 1;
}
// TEXT: counted(float *v, int64_t n)
// TEXT-NEXT: int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x
void count(float *v, size_t size, size_t skip) {
  int n = static_cast<int>(size);
  // TEXT: int64_t n = size;
  if (n - int(skip + 2) < 0) return;
  // TEXT-NEXT: if (n - int(skip + 2) < 0) return;
  counted<<<(n + 255) / 256, 256>>>(v, n);
}
__global__ void stepped(float *v, int n) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x * gridDim.x;
  for (int i = index; i < n; i += stride) v[i] += 1;
}
// TEXT: int64_t index = static_cast<int64_t>(blockIdx.x) * blockDim.x
// TEXT-NEXT: int64_t stride = static_cast<int64_t>(blockDim.x) * gridDim.x;
void steps(float *v, size_t size) { int n = size; stepped<<<(n + 255) / 256, 256>>>(v, n); }
__global__ void halfway(float *v, int n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}
// TEXT: size_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x
void halfways(float *v, size_t size) { int n = size; halfway<<<(n + 255) / 256, 256>>>(v, n); }

// Each of these would keep a part of the count's way in 32 bits.
__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void helped(float *v, int n) { int i = place(); if (i < n) v[i] += 1; }
void helps(float *v, size_t size) { int n = size; helped<<<(n + 255) / 256, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a function or a cast keeps an index to 32 bits
struct Job { float *v; unsigned n; };
__global__ void packed(Job j) { unsigned i = blockIdx.x * blockDim.x + threadIdx.x; if (i < j.n) j.v[i] += 1; }
void packs(Job j, size_t size) { int n = size; j.n = n; packed<<<(n + 255) / 256, 256>>>(j); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 64 bits could change
__global__ void filled(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 1; }
void fills(float *v, size_t size) { int n = size; int bytes = n * sizeof(float); cudaMalloc(&v, bytes); filled<<<(n + 255) / 256, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 64 bits could change

// These count on -1 being the largest unsigned number.
struct Edge { int to; };
__global__ void linked(float *v, Edge *e, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && e[i].to < n) v[i] = v[e[i].to];
}
void links(float *v, Edge *e, size_t size) { unsigned n = size; linked<<<(n + 255) / 256, 256>>>(v, e, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 64 bits could change
__global__ void limited(float *v, unsigned n) { unsigned i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 1; }
void unlimited(float *v) { limited<<<4, 256>>>(v, -1); }
void limits(float *v, size_t size) { unsigned n = size; limited<<<(n + 255) / 256, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'limited' has other launches
