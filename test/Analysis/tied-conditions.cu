// A late branch wakes the checks before it, which tie the size to other inputs. A small size meets them most easily.
// RUN: %check %option-enable=unbounded-dim %verify %s
#include <cstdlib>
static __global__ void k() {}
void run(int width, int kind, int half, int offset, int a, int b, int c, int d, int e, int f, int g, int h) {
  if (kind & 8)
    if (!(a > 0 || b > 0 || c > 0 || d > 0 || e > 0 || f > 0 || g > 0 || h > 0)) abort();
  if (kind == 24) {
    if (half != width / 2) abort();
    if (offset != 0) abort();
  }
  if (kind & 2) return;
  if ((kind & 8) && kind != 24) return;
  if (kind == 24 && width % 2 == 0)
    k<<<dim3(1, (width + 511) / 512), 256>>>(); // expected-warning {{fails when 'width' > 33553921}}
}
// No power of two takes this path.
void triples(int values) {
  if (values % 3) abort();
  k<<<dim3(1, values / 3), 256>>>(); // expected-warning {{fails when 'values' > 196607}}
}
// Only a few sizes take this one.
void pages(int bytes) {
  if (bytes % 4096 || bytes < 1 || bytes > 20000 || bytes / 3 < 2000) abort();
  k<<<dim3(1, bytes * 8), 256>>>(); // expected-warning {{fails when 'bytes' > 8191}}
}
