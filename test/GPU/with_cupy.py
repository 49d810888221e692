# TRY: python3 -c 'import cupy' || exit 77; bin/launchcheck-run -- python3 with_cupy.py; test $? = 1
# SEE: with_cupy.py:\d+: error: grid.y is 240000.*\[launchcheck-grid-dim\]\n.*240000
# SEE: with_cupy.py:\d+: error: 1024 threads at \d+ registers.*\[launchcheck-registers\]\n.*hungry
# TRY: python3 -c 'import cupy' || exit 77; bin/launchcheck-run --mode=repair -- python3 with_cupy.py; test $? = 1
# SEE: not corrected: .* CUPY_COMPILE_WITH_PTX=1
# TRY: python3 -c 'import cupy' || exit 77; CUPY_COMPILE_WITH_PTX=1 bin/launchcheck-run --mode=repair -- python3 with_cupy.py
# SEE: ^rows: True
# SEE: ^registers: True
import contextlib

import cupy

SOURCE = """
extern "C" __global__ void fill(unsigned *out) { atomicAdd(out + blockIdx.y, blockIdx.y); }
extern "C" __global__ void hungry(unsigned *out) {
  out += (blockIdx.x * blockDim.x + threadIdx.x) * 120;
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

rows = cupy.zeros(240000, dtype=cupy.uint32)
with contextlib.suppress(cupy.cuda.driver.CUDADriverError):
    cupy.RawKernel(SOURCE, "fill")((2, 240000), (16,), (rows,))
print("rows:", rows.tolist() == list(range(0, 240000 * 32, 32)))

out = cupy.array([cell % 7 for cell in range(1024 * 120)], dtype=cupy.uint32)
wanted = out.copy()
with contextlib.suppress(cupy.cuda.driver.CUDADriverError):
    cupy.RawKernel(SOURCE, "hungry")((1,), (1024,), (out,))
cupy.RawKernel(SOURCE, "hungry")((8,), (128,), (wanted,))
print("registers:", out.tolist() == wanted.tolist())
