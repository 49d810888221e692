// A false alarm: after unrolling, Clang's optimiser drops the array.
// XFAIL: *
// RUN: %check %verify %s
// expected-no-diagnostics
static __global__ void k(float *out) {
  __shared__ float scratch[8192];
  for (int i = 0; i < 2; ++i) scratch[i] = out[i];
  for (int i = 0; i < 2; ++i) out[i + 2] = scratch[i];
}
void run(float *out) { k<<<1, 32, 40000>>>(out); }
