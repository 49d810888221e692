// RUN: %check %option-enable=unbounded-dim,unchecked-launch %verify %s
// RUN: %check %s 2>&1 | count 0
#include <algorithm>
#include <cmath>
#include <cstdlib>
__global__ void k() {}
struct Shape { int rows, columns; };
bool isSupported(int rows);
static void check() { if (cudaGetLastError()) abort(); }

void unbounded(int rows, const Shape &shape, char *text, int n, size_t m) {
  k<<<dim3(1, (rows + 15) / 16), 256>>>(); // expected-warning {{nothing bounds grid.y: the launch fails when 'rows' > 1048560}}
  k<<<dim3(1, 1, shape.rows), 256>>>(); // expected-warning {{'shape.rows' > 65535}}
  k<<<1, dim3(n, 4)>>>(); // expected-warning {{'n' > 256}}
  k<<<dim3(1, std::ceil(m / 8.0)), 1>>>(); // expected-warning {{'m' > 524280}}
  int batch = atoi(text);
  k<<<dim3(1, batch), 1>>>(); // expected-warning {{'batch' > 65535}}
  k<<<rows, 256>>>();
  k<<<dim3(1, std::min(rows, 65535)), 256>>>();
  if (rows <= 65535) k<<<dim3(1, rows), 256>>>();
  if (isSupported(rows)) k<<<dim3(1, rows), 256>>>();
  check();
}

static void checkedByCaller() { k<<<1, 1>>>(); }
cudaError_t unchecked() {
  checkedByCaller();
  check();
  k<<<1, 1>>>(); // expected-warning {{nothing reads this launch's error}}
  cudaDeviceSynchronize();
  cudaLaunchKernel(k, 1, 1, nullptr); // expected-warning {{unchecked-launch}}
  return cudaLaunchKernel(k, 1, 1, nullptr);
}
