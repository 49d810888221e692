// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
void run(long blocks) {
  if (blocks < 4294967295) k<<<blocks, 32>>>(); // expected-warning {{too high a limit bounds grid.x: the launch fails when 'blocks' > 2147483647}}
}
void unbounded(long blocks) { k<<<blocks, 32>>>(); }
void right(long blocks) { if (blocks <= 2147483647) k<<<blocks, 32>>>(); }
void narrow(unsigned n) { k<<<size_t(n), 32>>>(); }
void beyondMemory(long n) { if (n / 256 < 4294967295) k<<<n / 256, 256>>>(); }
