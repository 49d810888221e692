// Code that looks wrong and is not.
// RUN: %check --offload-arch=sm_80 %verify %s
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
  if (major >= 9) k<<<1, 32, 200000>>>(); // expected-remark {{shared-memory}}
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

#include <cstdarg>
#include <cstdio>
#include <cstring>
static void require(bool holds, const char *format, ...) {
  va_list values;
  va_start(values, format);
  if (!holds) { vfprintf(stderr, format, values); exit(1); }
  va_end(values);
}
static void die(int code) { again: if (code-- > 0) goto again; exit(1); }
struct Fatal { ~Fatal() { abort(); } Fatal &operator<<(int) { return *this; } };
static void required(int n) { require(n <= 1024, "%d", n); k<<<1, n>>>(); }
static void died(int n) { if (n > 1024) die(n); k<<<1, n>>>(); }
static void logged(int n) { if (n > 1024) Fatal() << n; k<<<1, n>>>(); }
void ends(int which) { which == 0 ? required(2048) : which == 1 ? died(2048) : logged(2048); }

static void byName(const char *name) { if (!strcmp(name, "big") || *name == 'b' || atoi(name)) k<<<1, 2048>>>(); }
void literal() { byName("small"); }

// The compiler drops these 32000 static bytes.
__device__ void tile(float *p) { __shared__ float t[8000]; t[threadIdx.x] = *p; __syncthreads(); *p = t[threadIdx.x ^ 1]; }
__device__ void maybe(float *p, bool wanted) { if (wanted) tile(p); }
#define DEAD(name, ...) template <int N> static __global__ void name(float *p) { __VA_ARGS__; } \
  void name##Launch() { name<0><<<1, 32, 20000>>>(nullptr); }
DEAD(otherwise, if constexpr (N) *p = 1; else return; tile(p))
DEAD(switched, switch (N) { case 1: tile(p); default:; })
DEAD(looped, for (int i = 0; i < N; ++i) tile(p))
DEAD(argued, maybe(p, N))
DEAD(skipped, for (int i = 0; i < *p; ++i) { if (!N) continue; tile(p); })
DEAD(anded, if (*p && N) tile(p))
static __global__ void hostOnly(float *p) {
#if __CUDA_ARCH__ >= 800
  return;
#endif
  tile(p);
}
void launchHostOnly() { hostOnly<<<1, 32, 20000>>>(nullptr); }
