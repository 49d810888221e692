// RUN: %check %verify %s
// RUN: %check -DNDEBUG %verify %s
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <error.h>
#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x
static __global__ void clear(float *v, int n) { INDEX; if (i < n) v[i] = 0; }

void roundedDown(float *v, int n) { clear<<<n / 256, 256>>>(v, n); } // expected-warning {{work is lost when 'n' is 257: grid.x is 1, and 'clear' needs 2}}
void otherBlock(float *v, int n) { clear<<<(n + 255) / 256, 128>>>(v, n); } // expected-warning {{when 'n' is 129}}
void constants(float *v) { clear<<<4, 256>>>(v, 5000); } // expected-warning {{work is lost: grid.x is 4, and 'clear' needs 20}}
void capped(float *v, int n) { clear<<<std::min((n + 255) / 256, 1000), 256>>>(v, n); } // expected-warning {{when 'n' is 256001}}
void byAddress(float *v, int n) {
  void *arguments[] = {&v, &n};
  cudaLaunchKernel((void *)clear, n / 64, 64, arguments, 0, 0); // expected-warning {{when 'n' is 65}}
}
void byConfig(float *v, int n) {
  cudaLaunchConfig_t config = {dim3(n / 32), dim3(32)};
  cudaLaunchKernelEx(&config, clear, v, n); // expected-warning {{when 'n' is 33}}
}
void oneWave(float *v, int n) {
  int multiprocessors = 0;
  if (n <= 0 || cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0)) return;
  clear<<<std::min((n + 255) / 256, 8 * multiprocessors), 256>>>(v, n); // expected-warning {{work is lost}}
}
void everyStep(float *v, int n, int steps) {
  for (int step = 0; step < steps; ++step) clear<<<n / 256, 256>>>(v, n); // expected-warning {{when 'n' is 257}}
}
void silenced(float *v, int n) { clear<<<n / 256, 256>>>(v, n); } // NOLINT(launchcheck-short-launch)
int main(int, char **words) {
  float *v;
  int n = atoi(words[1]);
  if (n < 1 || cudaMallocManaged(&v, n * sizeof(float))) return 1;
  clear<<<n / 100, 100>>>(v, n); // expected-warning {{when 'n' is 101}}
  printf("%f\n", v[n - 1]);
}

struct Image { float *pixels; int width, height; };
static __device__ int along(unsigned block, unsigned size, unsigned thread) { return block * size + thread; }
static __global__ void paint(Image image) {
  int x = along(blockIdx.x, blockDim.x, threadIdx.x), y = along(blockIdx.y, blockDim.y, threadIdx.y);
  if (x >= image.width || y >= image.height) return;
  image.pixels[y * image.width + x] = 1;
}
void exchanged(Image image) { paint<<<dim3((image.height + 15) / 16, (image.width + 15) / 16), dim3(16, 16)>>>(image); } // expected-warning {{work is lost}}
void upright(Image image) { paint<<<dim3((image.width + 15) / 16, (image.height + 15) / 16), dim3(16, 16)>>>(image); }

static __global__ void row(float *m, int width) { for (int c = threadIdx.x; c < width; c += blockDim.x) m[size_t(blockIdx.y) * width + c] = 0; }
void noTest(float *m, int rows) { row<<<dim3(1, std::min(rows, 65535)), 64>>>(m, 100); } // expected-warning {{when 'rows' is 65536: grid.y is 65535}}
void preview(float *m, int rows) { row<<<dim3(1, std::min(rows, 8)), 64>>>(m, 100); }

static __global__ void attract(const float *x, float *f, int n) { INDEX; if (i < n) for (int j = 0; j < n; ++j) f[i] += x[j] - x[i]; }
void allPairs(float *x, float *f) { attract<<<1000 / 256, 256>>>(x, f, 1000); } // expected-warning {{needs 4}}
static __global__ void smooth(const float *a, float *b, int n) { INDEX; if (i > 0 && i < n - 1) b[i] = a[i - 1] + a[i + 1]; }
void stencil(float *a, float *b, int n) { smooth<<<n / 256, 256>>>(a, b, n); } // expected-warning {{when 'n' is 258}}
static __global__ void between(float *v, int first, int end) { INDEX + first; if (i < end) v[i] = 0; }
void range(float *v, int first, int end) { between<<<(end - first - 1) / 128 + 1, 64>>>(v, first, end); } // expected-warning {{work is lost}}
static __global__ void scaleRows(float *m, const float *scales, bool byColumn, unsigned width) {
  for (unsigned j = threadIdx.x; j < width; j += blockDim.x) m[blockIdx.x * width + j] *= scales[byColumn ? j : blockIdx.x];
}
void eitherIndex(float *m, float *s, bool byColumn, long rows, long width) { scaleRows<<<std::min(rows, 65535L), std::min(width, 1024L)>>>(m, s, byColumn, width); } // expected-warning {{when 'rows' is 65536}}

// The kernel covers the rest.
static __global__ void strides(float *v, int n) { for (INDEX; i < n; i += blockDim.x * gridDim.x) v[i] = 0; }
static __global__ void sums(const float *v, float *partial, int n) {
  INDEX;
  if (i >= n) return;
  for (int k = 0; k * 1024 + i < n; ++k) partial[i] += v[k * 1024 + i];
}
static __global__ void halves(const float *v, float *out, int n, int half) { INDEX; if (i < n) out[i] = v[i] + (i + half < n ? v[i + half] : 0); }
static __global__ void queued(float *v, int *next, int n) {
  INDEX;
  if (i < n) next[i + 1] = 0;
  for (int at; (at = atomicAdd(next, 1)) < n;) v[at] = 0;
}
__device__ void finish(float *v, int i, int n);
static __global__ void delegates(float *v, int n) { INDEX; if (i < n) v[i] = 0; finish(v, i, n); }
static __global__ void pools(const float *a, float *b, int n) {
  INDEX;
  if (i >= n) return;
  float value = a[i];
  if (i < n / 2) b[i] = value;
}
static __global__ void varies(float *v, int n) {
  INDEX;
  if (i < n) v[i] = 0;
#if __CUDA_ARCH__ >= 800
  for (; i < n; i += 1024) v[i] = 0;
#endif
}
void a(float *v, int n) { strides<<<std::min(n / 256, 4), 256>>>(v, n); }
void b(float *v, float *w, int n) { sums<<<std::min((n + 255) / 256, 4), 256>>>(v, w, n); }
void c(float *v, float *w) { halves<<<2, 256>>>(v, w, 1024, 512); }
void d(float *v, int *next, int n) { queued<<<n / 256, 256>>>(v, next, n); }
void e(float *v, int n) { delegates<<<n / 256, 256>>>(v, n); }
void f(float *v, float *w, int n) { pools<<<(n + 511) / 512, 256>>>(v, w, n); }
void g(float *v, int n) { varies<<<std::min((n + 255) / 256, 4), 256>>>(v, n); }

// The host does, or no such count comes.
static __global__ void tail(float *v, int n) { int i = n / 256 * 256 + threadIdx.x; if (i < n) v[i] = 0; }
void finishOnHost(float *v, int n), usage();
void withTail(float *v, int n) { clear<<<n / 256, 256>>>(v, n); tail<<<1, 256>>>(v, n); }
void withMemset(float *v, int n) { clear<<<n / 256, 256>>>(v, n); cudaMemset(v + n / 256 * 256, 0, n % 256 * 4); }
void inBytes(float *v) { clear<<<3, 256>>>(v, 1000); cudaMemset((char *)v + 3072, 0, 928); }
void withLoop(float *v, int n) {
  int blocks = n / 256;
  clear<<<blocks, 256>>>(v, n);
  for (int i = 0; i < n; ++i) if (i >= blocks * 256) v[i] = 0;
}
void backwards(float *v) { clear<<<3, 256>>>(v, 1000); for (int i = 0; i < 1000 % 256; ++i) v[999 - i] = 0; }
void unseen(float *v, int n) { clear<<<n / 256, 256>>>(v, n); finishOnHost(v, n); }
int saysHowMany(float *v, int n) { clear<<<n / 256, 256>>>(v, n); return n / 256 * 256; }
void inParts(float *v, int n) { for (int at = 0; at < n; at += 1024) clear<<<std::min((n - at + 255) / 256, 4), 256>>>(v + at, n - at); }
void onePart(float *v, int first, int n) { between<<<std::min((n - first + 63) / 64, 100), 64>>>(v, first, n); }
void byRank(float *v, bool isFirst) { if (isFirst) between<<<2, 256>>>(v, 0, 1024); else between<<<2, 256>>>(v, 512, 1024); }
void warmsUp(float *v) { clear<<<1, 1>>>(v, 4096); clear<<<16, 256>>>(v, 4096); }
void asserts(float *v, int n) { assert(n % 256 == 0); clear<<<n / 256, 256>>>(v, n); }
void complains(float *v, int n) { if (n % 256) error(1, 0, "odd"); clear<<<n / 256, 256>>>(v, n); }
void asks(float *v, int n) { if (n % 256) usage(); clear<<<n / 256, 256>>>(v, n); }
void isCalled(float *v, int n) { clear<<<n / 256, 256>>>(v, n); }
void caller(float *v) { isCalled(v, 512); }

// The bound is not the work, or the inputs may agree.
void capacity(float *v) { clear<<<(1000 + 255) / 256, 256>>>(v, 4096); }
void padded(float *v, int n) { clear<<<(n + 255) / 256, 256>>>(v, (n + 511) / 512 * 512); }
void subset(float *v, int n) { clear<<<(std::min(n, 100) + 255) / 256, 256>>>(v, n); }
void givenBlocks(float *v, int n, int blocks) { clear<<<blocks, 256>>>(v, n); }
void givenThreads(float *v, int n, int threads) { clear<<<(n + 255) / 256, threads>>>(v, n); }
void fixed(float *v, int n) { clear<<<4, 256>>>(v, n); }

// A count with a default says nothing of how much was launched.
static __global__ void eachRow(int *out, int rows) { if (blockIdx.y < rows) out[blockIdx.y] = 1; }
void withDefault(int *out, bool given, int asked) {
  int rows = given ? asked : 100000;
  eachRow<<<dim3(1, rows < 65535 ? rows : 65535), 1>>>(out, rows); // expected-warning {{work is lost when 'given' is}}
  out[0] = rows;
}

// A type's largest value stands for no bound at all.
__global__ void upTo(float *v, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 1;
}
void unbounded(float *v) {
  upTo<<<4, 256>>>(v, -1);
  upTo<<<4, 256>>>(v, 0x7fffffff);
}
