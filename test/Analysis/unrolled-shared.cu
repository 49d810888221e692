// After unrolling, Clang's optimiser drops the array, so this is no warning.
// RUN: %check %verify %s
static __global__ void k(float *out) {
  __shared__ float scratch[8192];
  for (int i = 0; i < 2; ++i) scratch[i] = out[i];
  for (int i = 0; i < 2; ++i) out[i + 2] = scratch[i];
}
void run(float *out) { k<<<1, 32, 40000>>>(out); } // expected-remark {{shared-opt-in}}
