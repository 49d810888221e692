// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh short-launch
// RUN: FileCheck %s --implicit-check-not='not fixed' < notes
// RUN: grep -v '// *\(CHECK\|TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <algorithm>
__global__ void plain(float *v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    v[i] = 1;
  }
}
void plains(float *v, int n) { if (n > 255) plain<<<std::min((n + 255) / 256, 4096), 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the cap is gone
// TEXT: plain<<<(n + 255) / 256, 256>>>

// Without the cap, this index would wrap.
__global__ void narrow(float *v, size_t n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    v[i] = 1;
  }
}
void narrows(float *v, size_t n) { if (n > 255) narrow<<<std::min<size_t>((n + 255) / 256, 4096), 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel has a loop
// TEXT: for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += static_cast<size_t>(gridDim.x) * blockDim.x) {
__global__ void early(float *v, int n) {
  int i = threadIdx.x;
  if (i >= n) return;
  // doubles it
  v[i] *= 2;
}
void oneBlock(float *v, int n) { if (n > 0) early<<<1, std::min(n, 1024)>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the kernel has a loop
// TEXT: for (long long i = threadIdx.x; i < n; i += blockDim.x) {
// TEXT-NEXT: {{^    }}// doubles it
__global__ void floored(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 1;
}
void flooreds(float *v, int n) { if (n > 255) floored<<<n / 256, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the division rounds up
// TEXT: <<<n / 256 + (n % 256 > 0), 256>>>
void ceiled(float *v, int n) { if (n > 127) floored<<<ceil(n / 128), 128>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} note: fixed: the division rounds up
// TEXT: <<<ceil(n / 128 + (n % 128 > 0)), 128>>>

// Only a loop makes up for a shift. What needs the old type gets it.
__global__ void wrap(float *v, int n, unsigned seed, long long half) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    unsigned h = i * 747796405u + 1u;
    int reversed;
    asm("brev.b32 %0, %1;" : "=r"(reversed) : "r"(i));
    v[i] = (i + seed) % 1000 + v[i * 1664525u / 16777216u] + (int(i << 24) >> 24) + min(i, 4) + h + (i - half);
  }
}
void wraps(float *v, int n) { if (n > 255) wrap<<<n >> 8, 256>>>(v, n, 1, 2); }
// TEXT: unsigned h = i * 747796405u + 1u;
// TEXT: "r"(unsigned(i))
// TEXT: v[i] = (unsigned(i) + seed) % 1000 + v[unsigned(i) * 1664525u / 16777216u] + (int(i << 24) >> 24) + min(unsigned(i), 4) + h + (unsigned(i) - half);

// These can have no loop.
__global__ void byPointer(float *v, int n) {
  float sums[2] = {}, *p = sums;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = p[0] += v[i];
}
void byPointers(float *v, int n) { if (n > 255) byPointer<<<n >> 8, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a round of a loop
__global__ void byClosure(float *v, int n) {
  int k = 0;
  auto next = [&] { return k++; };
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = next();
}
void byClosures(float *v, int n) { if (n > 255) byClosure<<<n >> 8, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a round of a loop
__global__ void byBinding(float *v, int n, float2 both) {
  auto [x, y] = both;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = x += y;
}
void byBindings(float *v, int n) { if (n > 255) byBinding<<<n >> 8, 256>>>(v, n, {}); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a round of a loop
__global__ void byType(float *v, int n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) { decltype(i) h = i; h *= 2654435761u; v[i] = h >> 24; }
}
void byTypes(float *v, int n) { if (n > 255) byType<<<n >> 8, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'i' also has a use that cannot be followed
__global__ void comment(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n /* the tail */) v[i] = 1;
}
void comments(float *v, int n) { if (n > 255) comment<<<n >> 8, 256>>>(v, n); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: a comment would be lost
// TEXT: /* the tail */

// The array of sums may have no room for more blocks.
__global__ void partial(float *v, int n, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], v[i]);
}
void partials(float *v, int n) { if (n > 255) partial<<<std::min((n + 255) / 256, 4096), 256>>>(v, n, nullptr); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'partial' has no single index
__global__ void floorPartial(float *v, int n, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], v[i]);
}
void floorPartials(float *v, int n) { if (n > 255) floorPartial<<<n / 256, 256>>>(v, n, nullptr); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'floorPartial' has no single index
__global__ void reduce(float *v, int n, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[blockIdx.x], i < n ? v[i] : 0);
}
void reduces(float *v, int n) { if (n > 255) reduce<<<std::min((n + 255) / 256, 65535), 256>>>(v, n, nullptr); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'reduce' does not begin
__global__ void perRow(float *v, float *scratch) { v[blockIdx.x] = scratch[blockIdx.x] = 1; }
void perRows(float *v, int rows) {
  float *scratch;
  cudaMalloc(&scratch, 65535 * sizeof(float));
  if (rows > 0) perRow<<<std::min(rows, 65535), 1>>>(v, scratch);
  // CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'perRow' does not begin
}

// What had 64 bits keeps them.
__global__ void keys(size_t *v, int n, size_t segment) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = (i / segment) << 32;
}
void keyss(size_t *v, int n) { if (n > 255) keys<<<n >> 8, 256>>>(v, n, 9); }
// TEXT: i += gridDim.x * blockDim.x) v[i] = (i / segment) << 32;
__global__ void large(float *v, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) v[i] += 1;
}
void larges(float *v, size_t n) { if (n > 255) large<<<n >> 8, 256>>>(v, n); }
// TEXT: i < n; i += static_cast<size_t>(gridDim.x) * blockDim.x)
#define SIDE 16
#define TILE (SIDE * SIDE)
__global__ void tiled(float *v, int n) {
  int i = blockIdx.x * TILE + threadIdx.x;
  if (i < n) v[i] += 1;
}
void tileds(float *v, int n) { if (n > 255) tiled<<<n >> 8, TILE>>>(v, n); }
// TEXT: i < n; i += gridDim.x * TILE)

// Another function sizes the buffer by the cap.
constexpr int MostRows = 65536;
void reserve(float **scratch) { cudaMalloc(scratch, MostRows * sizeof(float)); }
__global__ void perLine(float *v, float *scratch) { v[blockIdx.x] = scratch[blockIdx.x] = 1; }
void perLines(float *v, float *scratch, int rows) { if (rows > 0) perLine<<<rows < MostRows ? rows : MostRows, 1>>>(v, scratch); }
// CHECK: a.cu:[[@LINE-1]]:{{.*}} not fixed: 'perLine' does not begin
