// A miss: unbounded-dim leaves grid.x alone, also behind a bound that is too high.
// XFAIL: *
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
void run(long blocks) {
  if (blocks < 4294967295) k<<<blocks, 32>>>(); // expected-warning {{unbounded-dim}}
}
