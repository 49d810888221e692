// RUN: %check %verify %s
#include <cmath>
static __global__ void k() {}
void run(double x) {
  if (std::isfinite(x)) k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}
