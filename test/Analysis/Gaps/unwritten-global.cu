// A miss: a global that nothing writes gives no size.
// XFAIL: *
// RUN: %check %verify %s
static __global__ void k() {}
static int threads = 2048;
void run() { k<<<1, threads>>>(); } // expected-warning {{block-dim}}
