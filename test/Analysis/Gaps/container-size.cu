// A miss: the heap is not modelled.
// XFAIL: *
// RUN: %check %verify %s
#include <vector>
static __global__ void k() {}
void run() {
  std::vector<float> values(2048);
  k<<<1, values.size()>>>(); // expected-warning {{block-dim}}
}
