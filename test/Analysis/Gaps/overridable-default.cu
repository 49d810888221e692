// A miss: a global that the program may set gives no size, though its default fails.
// XFAIL: *
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <algorithm>
static __global__ void k() {}
static int threads = 2048;
void set(int wanted) { threads = wanted; }
void run() { k<<<1, threads>>>(); } // expected-warning {{block-dim}}
