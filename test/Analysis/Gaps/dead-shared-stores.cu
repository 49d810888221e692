// A false alarm: Clang's optimiser forwards the store, and then drops the array.
// XFAIL: *
// RUN: %check %verify %s
// expected-no-diagnostics
static __global__ void k(float *out, int i) {
  __shared__ float scratch[8192];
  scratch[i] = 1;
  out[i] = scratch[i];
}
void run(float *out) { k<<<1, 32, 40000>>>(out, 0); }
