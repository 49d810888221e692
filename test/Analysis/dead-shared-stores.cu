// Clang's optimiser forwards the store, and then drops the array, so this is no warning.
// RUN: %check %verify %s
static __global__ void k(float *out, int i) {
  __shared__ float scratch[8192];
  scratch[i] = 1;
  out[i] = scratch[i];
}
void run(float *out) { k<<<1, 32, 40000>>>(out, 0); } // expected-remark {{shared-opt-in}}
