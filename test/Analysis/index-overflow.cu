// RUN: %check %option-enable=index-overflow %verify %s
// RUN: %check %s 2>&1 | not grep launchcheck-
#include <cstdint>
#include <cstdlib>
static __global__ void late(char *out, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expected-warning {{overflows when 'n' is 4294967297, with 4 GiB of data}}
  if (i < n) out[i] = out[i] + 1;
}
void once(char *out, size_t n) { late<<<(n + 255) / 256, 256>>>(out, n); }
void again(char *out, size_t n) { late<<<(n + 127) / 128, 128>>>(out, n); }

static __device__ float *rowOf(float *m, int row, int width) { return m + row * width; } // expected-warning {{with 8 GiB of data}}
static __global__ void rows(float *m, int width) { rowOf(m, blockIdx.x, width)[threadIdx.x] = 0; }
void product(float *m, int count, int width) { rows<<<count, 32>>>(m, width); }

static __global__ void counts(short *out, int64_t n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = 0; // expected-warning {{when 'n' is 2147483649, with 4 GiB}}
}
void counter(short *out, int64_t n) { counts<<<1, 256>>>(out, n); }

static __global__ void masked(float *m, const bool *skip, int width) {
  if (skip[blockIdx.x]) return;
  m[blockIdx.x * width] = 0; // expected-warning {{with 16 GiB of data}}
}
void behindData(float *m, bool *skip, int count, int width) { masked<<<count, 1>>>(m, skip, width); }

static __global__ void widened(float *m, int width) { m[int64_t(blockIdx.x) * width] = 0; }
static __global__ void checked(float *m, int width) { m[blockIdx.x * width] = 0; }
static __global__ void lastBlock(float *v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }
static __global__ void shifted(float *v, int n, int first) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[first + i] = 0; }
static __global__ void hashed(int *table, unsigned size) { table[blockIdx.x * 2654435761u % size] = 0; }
struct Page { char bytes[4096]; };
static __global__ void tooLarge(Page *pages, int width) { pages[blockIdx.x * width].bytes[0] = 0; }
static __global__ void silenced(float *m, int width) { m[blockIdx.x * width] = 0; } // NOLINT(launchcheck-index-overflow)
void quiet(float *v, int *table, Page *pages, int n, int width) {
  widened<<<n, 1>>>(v, width);
  lastBlock<<<(n - 1) / 256 + 1, 256>>>(v, n);
  shifted<<<(n - 1) / 256 + 1, 256>>>(v, n, width);
  hashed<<<n, 1>>>(table, width);
  tooLarge<<<n, 1>>>(pages, width);
  silenced<<<n, 1>>>(v, width);
  if (int64_t(n) * width > INT32_MAX) abort();
  checked<<<n, 1>>>(v, width);
}
