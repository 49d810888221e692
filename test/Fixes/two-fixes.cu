// The test for an empty launch has the size that the other fix leaves.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.cu
// RUN: %S/Inputs/fix.sh maybe-empty
// RUN: not grep 'not fixed' notes
// RUN: grep -v '// *\(TEXT\|RUN\)' a.cu | FileCheck %s --check-prefix=TEXT
#include <algorithm>
__global__ void scale(float *v, int n) {
  int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) v[i] *= 2;
}
// This launch keeps the kernel from getting a loop.
void one(float *v) { scale<<<1, 256>>>(v, 256); }
void capped(float *v, int n) {
  scale<<<std::min((n + 255) / 256, 65535), 256>>>(v, n);
}
// TEXT: if ((n + 255) / 256 != 0) {
// TEXT-NEXT: scale<<<(n + 255) / 256, 256>>>(v, n);
