// RUN: %check %verify %s
// expected-no-diagnostics
static __global__ void k() {}
void run() {
  int *p = new int;
  if (!p) k<<<1, 2048>>>();
}
