// A miss: maybe-empty tries only an input of 0.
// XFAIL: *
// RUN: %check %option-enable=maybe-empty %verify %s
#include <algorithm>
static __global__ void k() {}
void run(unsigned n) {
  if (n > 0) k<<<n % 64, 32>>>(); // expected-warning {{maybe-empty}}
}
