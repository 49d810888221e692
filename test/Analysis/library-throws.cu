// The library always throws before the launch, so this is no warning.
// RUN: %check %verify %s
#include <vector>
static __global__ void k() {}
void run() {
  std::vector<int> none;
  none.at(3);
  k<<<1, 2048>>>(); // expected-remark {{block-dim}}
}
