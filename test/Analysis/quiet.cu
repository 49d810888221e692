// Code that looks wrong and is not.
// RUN: %check --offload-arch=sm_80 %verify %s
// expected-no-diagnostics
#include <algorithm>
#include <cassert>
__global__ void k() {}
bool fits(int threads);
void adjust(int *threads);
int capability();
int tunable = 2048;

void inputs(int n) {
  k<<<n, 256>>>();
  k<<<1, std::min(n, 2048)>>>();
  k<<<n > 0 ? 4 : 0, 32>>>();
  k<<<1, tunable>>>();
}

void escapes() {
  int threads = 2048;
  adjust(&threads);
  k<<<1, threads>>>();
}

void guards(int limit) {
  int threads = 2048;
  if (fits(threads)) k<<<1, threads>>>();
  for (int t = 32; t <= limit; t *= 2) k<<<1, t>>>();
  if (false) k<<<1, 2048>>>();
  assert(threads <= 1024);
  k<<<1, threads>>>();
}

void correlated(bool wide) {
  int x = wide ? 1024 : 1, y = wide ? 1 : 1024;
  k<<<1, dim3(x, y)>>>();
}

void byDevice(int major) {
  if (capability() >= 90) k<<<1, 32, 200000>>>();
  if (major >= 9) k<<<1, 32, 200000>>>();
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  if (300000 <= properties.sharedMemPerBlockOptin) k<<<1, 32, 300000>>>();
}

void wrapsOnPurpose() {
  unsigned most = -1, hash = 123456789;
  k<<<most / 65536, 32>>>();
  k<<<hash * 2654435761u % 100 + 1, 32>>>();
}

static __global__ void optedIn() {}
static __global__ void handedOut() {}
void configure(const void *kernel);
void prepare() {
  cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  configure((void *)handedOut);
}
void allowances() {
  k<<<1, 32, 60000>>>();
  optedIn<<<1, 32, 60000>>>();
  handedOut<<<1, 32, 60000>>>();
}

__global__ void sometimes(int *out) { extern __shared__ int s[]; if (out) *out = s[0]; }
void noShared(int *out) { sometimes<<<1, 32>>>(out); }

void next();
void effects() { k<<<(next(), 4), 32>>>(); }

void silenced() {
  k<<<1, 2048>>>(); // NOLINT(launchcheck-block-dim)
  // NOLINTNEXTLINE(bugprone-*, launchcheck-*)
  k<<<1, 2048>>>();
  // NOLINTBEGIN
  k<<<1, 2048>>>();
  // NOLINTEND
}
