// A miss: a launch gets one finding of unbounded-dim, though two sizes may fail.
// XFAIL: *
// RUN: %check %option-enable=unbounded-dim %verify %s
static __global__ void k() {}
void run(int batch, int length) {
  k<<<dim3(1, batch), 32, length * 4>>>(); // expected-warning {{grid.y}} expected-warning {{shared size}}
}
