// Sizes that reach a launch through tables, library results and calls that only read them.
// RUN: %check %option-enable=unbounded-dim,maybe-empty %verify %s
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>
static __global__ void k() {}

template <int Step> void tall(unsigned rows) { k<<<dim3(1, rows / Step + 1), 32>>>(); } // expected-warning {{'rows' > 131069}}
static void wide(unsigned) { k<<<1, 4096>>>(); } // expected-warning {{block.x is 4096}}
void choose(unsigned rows, int which) {
  static void (*const launchers[])(unsigned) = {tall<4>, tall<2>, wide};
  launchers[which](rows);
}

void aligned(float *a, float *b, float *c, float *d) {
  if (uintptr_t(a) % 64 || uintptr_t(b) % 64 || uintptr_t(c) % 64 || uintptr_t(d) % 64) abort();
  k<<<1, 1025>>>(); // expected-warning {{block.x is 1025}}
}

void copied(int *device) {
  int threads = 1100;
  cudaMemcpy(device, &threads, sizeof threads, cudaMemcpyHostToDevice);
  k<<<1, threads>>>(); // expected-warning {{block.x is 1100}}
  cudaMemcpy(&threads, device, sizeof threads, cudaMemcpyDeviceToHost);
  if (threads > 0 && threads <= 1024) k<<<1, threads>>>();
}

void capable() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  if (properties.major >= 7) k<<<1, 32, 300000>>>(); // expected-warning {{shared-memory}}
  if (properties.major >= 20) k<<<1, 32, 300000>>>();
}

void onePerItem(const std::vector<float> &items) {
  if (!items.empty()) k<<<1, items.size()>>>(); // expected-warning {{> 1024}}
  // No machine holds enough items for this grid to be cut or too large.
  k<<<dim3(1, items.size() / (1 << 22) + 1), 32>>>();
}

void wholeTiles(unsigned items, unsigned parts) {
  if (!items || !parts) return;
  k<<<items / 128, 128>>>(); // expected-warning {{grid.x is 0 when 'items' < 128}}
  k<<<items / parts, 128>>>(); // expected-warning {{grid.x is 0 when 'items' < 'parts'}}
}

// The size is defined only once 'width' is at least 4.
void perGroup(unsigned rows, unsigned width) {
  unsigned together = 1024 / (width / 4);
  if (rows >= 1024 && together) k<<<dim3(1, rows / together), 32>>>(); // expected-warning {{nothing bounds grid.y}}
}
void everyFactor(unsigned short heads, unsigned short length) {
  if (heads && length) k<<<heads * length / 8, 32>>>(); // expected-warning {{grid.x is 0 when heads * length < 8}}
}
void undefined(unsigned parts) { k<<<parts, 1 + 512 / parts>>>(); }

// The least size that fails is not a round one.
void vectorised(unsigned n) {
  if (n) k<<<dim3(1, n % 4 ? n : n / 4), 32>>>(); // expected-warning {{fails when 'n' > 65536}}
}

struct Tensor { int extents[4]; int extent(int axis) const { return extents[axis]; } };
void byGetter(const Tensor &t) {
  if (t.extent(2) > 0) k<<<dim3(1, t.extent(2)), 32>>>(); // expected-warning {{'t.extent(2)' > 65535}}
}

void restOfBudget(unsigned short width) {
  if (!width) return;
  int x = width < 1024 ? width : 1024;
  k<<<1, dim3(x, 1, 1024 / x)>>>(); // expected-warning {{block.z: the launch fails when 'width' is 15, or less}}
}
void difference(unsigned all, unsigned fixed) {
  if (unsigned moving = all - fixed) k<<<(moving + 255) / 256, 256>>>();
}
void multiples(unsigned n) {
  if (n && n % 64 == 0) k<<<dim3(1, n / 3), 32>>>(); // expected-warning {{fails when 'n' > 196607}}
}
