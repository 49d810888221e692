// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh maybe-empty
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
__global__ void strided(float *v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i] = 1;
}
void number(float *v, int n) { strided<<<n / 1024, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the grid has at least one block
// TEXT: strided<<<n / 1024 != 0 ? n / 1024 : 1, 256>>>(v, n);
void sizes(float *v, int count) { dim3 grid(count / 512, 1); strided<<<grid, 256>>>(v, count); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the grid has at least one block
// TEXT: strided<<<dim3(grid.x != 0 ? grid.x : 1, grid.y, grid.z), 256>>>(v, count);

// One block would write where none was to.
__global__ void marks(float *v, float *ran, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i] = 1;
  ran[blockIdx.x] = 1;
}
void marked(float *v, float *ran, int n) { marks<<<n / 1024, 256>>>(v, ran, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0
__global__ void whole(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
void unguarded(float *v, int n) { whole<<<n / 256, 256>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0

// Rounding up would do the tail twice.
__global__ void add(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}
void withTail(float *v, int n) {
  if (n <= 0) return;
  add<<<n / 256, 256>>>(v, n);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0
  add<<<1, 256>>>(v + n / 256 * 256, n % 256);
}
// This test does not bound one more block.
__global__ void row(float *v, int width) {
  int t = threadIdx.x;
  if (t < width) v[size_t(blockIdx.x) * width + t] += 1;
}
void rows(float *v, int total, int width) { if (total > 0 && width > 0) row<<<total / width, 1024>>>(v, width); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0
__global__ void column(float *v, int height) { v[(blockIdx.x * blockDim.x + threadIdx.x) % height] = 1; }
void columns(float *v, int height, int threads) { if (threads > 0) column<<<height / threads, threads>>>(v, height); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a division rounds the size down to 0
