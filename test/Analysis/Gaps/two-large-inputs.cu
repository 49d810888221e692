// A miss: unbounded-dim raises one input at a time.
// XFAIL: *
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
void run(int step, int length) {
  k<<<1, 32, std::min(step, length) * 4>>>(); // expected-warning {{unbounded-dim}}
}
