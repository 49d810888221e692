// The sum points into global memory.
// RUN: %check %verify %s
// expected-no-diagnostics
static __global__ void k(float *global) {
  extern __shared__ float shared[];
  *(shared + (global - shared)) = 1;
}
void run(float *out) { k<<<1, 32>>>(out); }
