// XFAIL: *
// RUN: launchcheck %s -- -arch=sm_90
// GCC and nvcc accept this initializer, and Clang does not.
int first(int n) {
  int zeros[n] = {0};
  return zeros[0];
}
