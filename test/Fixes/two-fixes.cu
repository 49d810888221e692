// The test for an empty launch has the size that the other fix leaves.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh maybe-empty,unbounded-dim
// RUN: not grep 'not fixed' notes
// RUN: grep -v '// *\(TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <algorithm>
__global__ void scale(float *v, int n) {
  int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) v[i] *= 2;
}
void capped(float *v, int n) {
  scale<<<std::min((n + 255) / 256, 65535), 256>>>(v, n);
}
// TEXT: if ((n + 255) / 256 != 0) {
// TEXT-NEXT: scale<<<(n + 255) / 256, 256>>>(v, n);

// It is made once, outside a loop over the parts.
__global__ void mark(float *v) { v[size_t(blockIdx.y) * gridDim.x + blockIdx.x] = 1; }
void marks(float *v, int rows, int cols, int kind) {
  dim3 grid(cols, rows);
  switch (kind) {
  case 1:
    mark<<<grid, 1>>>(v);
    break;
  }
}
// TEXT: case 1:{{$}}
// TEXT-NEXT: if (grid.x != 0 && grid.y != 0) {
// TEXT-NEXT: for (unsigned firstY = 0
