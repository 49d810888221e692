// RUN: %check %option-enable=narrowed-size %verify %s
// RUN: %check %s 2>&1 | count 0
#include <algorithm>
#include <cstdint>
__global__ void k() {}
static int blocksFor(int n) { return (n + 255) / 256; }

void cut(int64_t elements, size_t bytes) {
  int n = elements;
  k<<<n / 256 + 1, 256>>>(); // expected-warning {{cut to 32 bits when 'elements' > 2147483647}}
  k<<<blocksFor(bytes / 4), 256>>>(); // expected-warning {{'bytes' > 8589934591}}
  k<<<bytes, 1>>>(); // expected-warning {{'bytes' > 4294967295}}
}

void clean(int64_t elements, size_t bytes, int small) {
  k<<<(bytes + 255) / 256, 256>>>();
  k<<<std::min<size_t>(bytes, 4096), 256>>>();
  k<<<bytes < 4096 ? int(bytes) : 4096, 256>>>();
  k<<<int(int64_t(small) / 2), 256>>>();
  k<<<dim3(1, elements), 256>>>();
  if (elements <= INT32_MAX) k<<<blocksFor(elements), 256>>>();
}
