// RUN: %check %option-enable=maybe-empty %verify %s
// RUN: %check %s 2>&1 | count 0
#include <algorithm>
#include <vector>
__global__ void k() {}
struct Array { long size(int) const, numel() const; };
bool hasWork(int);

void empty(int n, int rows, const std::vector<int> &v, const Array &a) {
  k<<<(n + 255) / 256, 256>>>(); // expected-warning {{grid.x is 0 when 'n' is 0}}
  k<<<dim3(4, n * rows), 256>>>(); // expected-warning {{grid.y is 0 when 'n' is 0}}
  k<<<1, std::min(n, 256)>>>(); // expected-warning {{block.x is 0 when 'n' is 0}}
  k<<<v.size(), 256>>>(); // expected-warning {{'v.size()' is 0}}
  k<<<a.size(0), 256>>>(); // expected-warning {{'a.size(0)' is 0}}
}

void clean(int n, int rows, const std::vector<int> &v, const Array &a) {
  k<<<n / 256 + 1, 256>>>();
  k<<<std::max(n, 1), 256>>>();
  if (n > 0) k<<<(n + 255) / 256, 256>>>();
  if (n * rows) k<<<dim3(n, rows), 256>>>();
  if (int blocks = (n + 255) / 256) k<<<blocks, 256>>>();
  if (hasWork(n)) k<<<n, 256>>>();
  if (!v.empty()) k<<<v.size(), 256>>>();
  if (a.numel()) k<<<a.size(0), 256>>>(); // expected-remark {{'a.size(0)' is 0}}
  for (int i = 0; i < n; ++i) k<<<n, 256>>>();
}
