// A launch that is sure to fail gets no doubt besides.
// RUN: %check %option-enable=unbounded-dim %verify %s
static __global__ void k() {}
void doubtful(int rows) { k<<<dim3(1, rows), 256>>>(); } // expected-warning {{unbounded-dim}}
void faulty(int rows) { k<<<dim3(1, rows), 2048>>>(); }  // expected-warning {{block-dim}}
