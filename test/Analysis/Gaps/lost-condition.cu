// A miss: no fault is reported past a test of what a long loop computed.
// XFAIL: *
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
int measured();
void run() {
  int expected = 0;
  for (int i = 0; i < 8000; ++i) expected += i & 255;
  if (measured() != expected) return;
  k<<<1, 2048>>>(); // expected-warning {{block-dim}}
}
