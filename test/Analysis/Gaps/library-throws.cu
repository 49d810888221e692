// A false alarm: the library always throws before the launch.
// XFAIL: *
// RUN: %check %verify %s
// expected-no-diagnostics
#include <vector>
static __global__ void k() {}
void run() {
  std::vector<int> none;
  none.at(3);
  k<<<1, 2048>>>();
}
