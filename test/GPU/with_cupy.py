# TRY: python3 -c 'import cupy' || exit 77; bin/launchcheck-run -- python3 with_cupy.py; test $? = 1
# SEE: with_cupy.py:\d+: error: grid.y is 240000.*\[launchcheck-grid-dim\]\n.*240000
# SEE: with_cupy.py:\d+: error: 1024 threads at \d+ registers.*\[launchcheck-registers\]\n.*hungry
import contextlib

import cupy

SOURCE = """
extern "C" __global__ void fill(unsigned *out) { *out = 1; }
extern "C" __global__ void hungry(unsigned *out) {
  unsigned a[120];
  for (int i = 0; i < 120; ++i) a[i] = out[i];
  #pragma unroll 1
  for (int r = 0; r < out[0]; ++r) {
    #pragma unroll
    for (int i = 0; i < 120; ++i) a[i] = a[i] * a[(i + 1) % 120] + r;
  }
  #pragma unroll
  for (int i = 0; i < 120; ++i) out[i] = a[i];
}
"""

out = cupy.zeros(120, dtype=cupy.uint32)
with contextlib.suppress(cupy.cuda.driver.CUDADriverError):
    cupy.RawKernel(SOURCE, "fill")((2, 240000), (16,), (out,))
with contextlib.suppress(cupy.cuda.driver.CUDADriverError):
    cupy.RawKernel(SOURCE, "hungry")((1,), (1024,), (out,))
