// RUN: %check %option-enable=maybe-empty %verify %s
#include <algorithm>
static __global__ void k() {}
void run(unsigned n) {
  if (n > 0) k<<<n % 64, 32>>>(); // expected-warning {{grid.x is 0 when 'n' is 64}}
}
void tested(unsigned n) { if (unsigned rest = n % 64) k<<<rest, 32>>>(); }
void roundedUp(unsigned n) { if (n > 0) k<<<n / 64 + (n % 64 != 0), 32>>>(); }
void lastBatch(int n) {
  int batches = (n + 63) / 64;
  for (int i = 0; i < batches; ++i)
    k<<<i == batches - 1 ? n % 64 : 64, 32>>>(); // expected-warning {{grid.x is 0 when 'n' is 64}}
}
