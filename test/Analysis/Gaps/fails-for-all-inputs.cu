// A miss: a size that an input flows into is never a fault.
// XFAIL: *
// RUN: %check %verify %s
static __global__ void k() {}
void run(unsigned char n) { k<<<1, 2048 + n>>>(); } // expected-warning {{block-dim}}
