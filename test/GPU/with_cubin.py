# A kernel that is made as CUDA.jl makes it: LLVM's PTX, assembled with -lineinfo, and loaded as a cubin.
# BUILD: $PLAIN --target=nvptx64-nvidia-cuda -march=$ARCH -O2 -gline-directives-only -S $S/Inputs/Hungry.cpp -o hungry.ptx
# BUILD: $CUDA/bin/ptxas -lineinfo --gpu-name $ARCH hungry.ptx -o hungry.cubin
# TRY: bin/launchcheck-run --mode=repair -- python3 with_cubin.py
# SEE: with_cubin.py:\d+: warning: 1024 threads at \d+ registers each
# SEE: corrected: launched a twin .* compiled for 64 registers
# SEE: ^the bytes are the same$
import ctypes
import random
from pathlib import Path

driver = ctypes.CDLL("libcuda.so.1")
context, module, kernel, values = (ctypes.c_void_p() for _ in range(4))
size = ctypes.c_size_t(4096 * 100 * 4)
start = random.Random(1).randbytes(size.value)
assert not driver.cuInit(0)
assert not driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
assert not driver.cuCtxSetCurrent(context)
assert not driver.cuModuleLoadDataEx(ctypes.byref(module), Path("hungry.cubin").read_bytes(), 0, None, None)
assert not driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"hungry")
assert not driver.cuMemAlloc_v2(ctypes.byref(values), size)


def run(threads):
    arguments = ctypes.create_string_buffer(16), values, ctypes.c_int(3)
    pointers = (ctypes.c_void_p * 3)(*map(ctypes.addressof, arguments))
    result = ctypes.create_string_buffer(size.value)
    assert not driver.cuMemcpyHtoD_v2(values, start, size)
    assert not driver.cuLaunchKernel(kernel, 4096 // threads, 1, 1, threads, 1, 1, 0, None, pointers, None)
    assert not driver.cuMemcpyDtoH_v2(result, values, size)
    return result.raw


if run(1024) == run(128) != start:
    print("the bytes are the same")
