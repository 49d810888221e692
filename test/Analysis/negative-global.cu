// A global may be assigned any constant, among many others.
// RUN: %check %verify %s
static __global__ void k() {}
static int mode;
void set(int n) { if (n == 0) mode = 1; if (n == 1) mode = 2; if (n == 2) mode = -1; if (n == 3) mode = -2; }
void assigned() { if (mode == -2) k<<<1, 2048>>>(); } // expected-warning {{block-dim}}
void never() { if (mode == -3) k<<<1, 2048>>>(); }
