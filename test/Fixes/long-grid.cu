// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh unbounded-dim -isystem %S/Inputs -DCOMMAND_ROW=blockIdx.y
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <algorithm>
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <library.h>

__global__ void strided(float *v, int rows) {
  int stride = gridDim.y * blockDim.y;
  for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < rows; r += stride) v[r] = 1;
}
void anyZ(float *v, int rows, dim3 grid) { grid.y = rows; strided<<<grid, 1>>>(v, rows); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel is launched in parts
// TEXT: strided<<<dim3(grid.x, countY, countZ), 1>>>(v, rows, firstY, grid.y);
__global__ void stepped(float *v, int rows) {
  int stride = gridDim.y * blockDim.y;
  for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < rows; r += stride) v[r] = 1;
}
void capped(float *v, int rows) { dim3 grid; grid.y = rows; stepped<<<grid, 1>>>(v, rows); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the grid is capped
// TEXT: stepped<<<dim3(grid.x, std::min<int>(grid.y, 65535), grid.z), 1>>>(v, rows);
__global__ void seesItsBlock(float *v, int rows) { for (int r = blockIdx.y; r < rows; r += gridDim.y) v[r] = LIBRARY_ROW; }
void notCapped(float *v, int rows) { seesItsBlock<<<dim3(1, rows), 1>>>(v, rows); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel is launched in parts
// TEXT: seesItsBlock(float *v, int rows, unsigned firstY, unsigned totalY)
// TEXT-SAME: const uint3 blockIdx = {::blockIdx.x, ::blockIdx.y + firstY, ::blockIdx.z};
// TEXT-SAME: r += totalY
__global__ void byFlag(float *v) { v[COMMAND_ROW] = 1; }
void flagged(float *v, long rows) { byFlag<<<dim3(unsigned(rows / rows), unsigned(rows)), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel is launched in parts
// TEXT: byFlag(float *v, unsigned firstY) { const uint3 blockIdx

template <class T> __global__ void sum(const T *in_rows, T *row_sums,
                                       int row_width /* at least 64 */
) {
  using Reduce = cub::BlockReduce<T, 64>;
  __shared__ typename Reduce::TempStorage room;
  int first_z = 0;
  cooperative_groups::this_thread_block().sync();
  T total = Reduce(room).Sum(in_rows[size_t(blockIdx.z) * row_width + threadIdx.x]);
#if __CUDA_ARCH__ >= 1000
  total += gridDim.z;
#endif
  if (threadIdx.x == first_z) atomicAdd(row_sums + blockIdx.z, total);
}
// TEXT: int row_width, /* at least 64 */
// TEXT-NEXT: unsigned first_z2 = 0,
// TEXT-NEXT: unsigned other_z = 0
// TEXT: const unsigned block_z = blockIdx.z + first_z2;
// TEXT: total += (gridDim.z + other_z);
#define SUM(T) sum<T><<<grid, 64>>>((T *)in, (T *)out, 64)
// TEXT: #define SUM(T) do { {{\\$}}
// TEXT: >>>((T *)in, (T *)out, 64, firstZ, grid.z - countZ); {{\\$}}
void dispatched(void *in, void *out, int rows, bool whole) {
  dim3 grid(1, 1, rows);
  // CHECK: a.cu:{{.*}} note: fixed: the kernel is launched in parts
  if (whole) SUM(int); else SUM(float);
  sum<<<1, 64>>>((int *)in, (int *)out, 64);
  // TEXT: sum<<<1, 64>>>((int *)in, (int *)out, 64);
}

__global__ void both(float *v) { v[size_t(blockIdx.z) * gridDim.y + blockIdx.y] = 1; }
void twoAxes(float *v, int rows, int planes) { both<<<dim3(1, rows, planes), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel is launched in parts
// TEXT: both<<<dim3(grid2.x, countY, countZ), 1>>>(v, firstY, grid2.y, firstZ);

__global__ void adds(unsigned long long *sum, int n) {
  for (int i = 0; i < n; ++i) atomicAdd(sum, blockIdx.y);
  unsigned long long old = *sum, seen;
  do { seen = old; old = atomicCAS(sum, seen, seen * 2); } while (seen != old);
}
void retries(unsigned long long *sum, int rows) { adds<<<dim3(1, rows), 1>>>(sum, 3); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel is launched in parts

__global__ void inTurn(volatile int *turn) { while (*turn != blockIdx.y) {} ++*turn; }
void waits(int *turn, int rows) { inTurn<<<dim3(1, rows), 1>>>(turn); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'inTurn' has a loop that may wait for another block; by hand, launch at most 65535 blocks on y
__device__ unsigned row() { return blockIdx.y; }
__global__ void byHelper(float *v) { v[row()] = 1; }
void helper(float *v, int rows) { byHelper<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'byHelper' reads blockIdx.y in 'row'
struct Row { __device__ unsigned operator()() const { return blockIdx.y; } };
__global__ void forLater(float *v) {
#if __CUDA_ARCH__ >= 1000
  v[Row()()] = 1;
#endif
}
void otherTarget(float *v, int rows) { forLater<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'forLater' may read blockIdx.y in 'Row'
__global__ void noCapture(float *v) {
#if __CUDA_ARCH__ >= 1000
  auto own = [] { return blockIdx.y; };
  v[own()] = 1;
#endif
}
void otherTargetsLambda(float *v, int rows) { noCapture<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'noCapture' has a lambda
__global__ void plainLambda(float *v) { auto own = [] { return blockIdx.y; }; v[own()] = 1; }
void failsToParse(float *v, int rows) { plainLambda<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: the fixed code would not compile
__global__ void inPtx(float *v) { unsigned y; asm("mov.u32 %0, %%ctaid.y;" : "=r"(y)); v[y] = 1; }
void assembly(float *v, int rows) { inPtx<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'inPtx' reads blockIdx.y as %ctaid.y
__global__ void byGroup(float *v) { v[cooperative_groups::this_grid().block_rank()] = 1; }
void group(float *v, int rows) { byGroup<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'byGroup' reads
__global__ void addressed(float *v) { v[blockIdx.y] = 1; }
void byAddress(float *v, void **all) { cudaLaunchKernel((void *)addressed, 1, 1, all); }
void alsoByName(float *v, int rows) { addressed<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'addressed' is also used by its address
__global__ void declared(float *v);
void elsewhere(float *v, int rows) { declared<<<dim3(1, rows), 1>>>(v); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'declared' is defined in another file
__global__ void twoWays(float *v) { v[blockIdx.y] = 1; }
#define START(k) k<<<grid, 64>>>(v)
void unseenExpansion(float *v, int rows) {
  dim3 grid(1, rows);
#ifdef OTHER
  START(declared);
#else
  START(twoWays);
  // CHECK: not fixed: the macro 'START' also has a use that is not seen
#endif
}
