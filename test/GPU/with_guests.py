# The programs of test/Runtime/guest.test, on a real driver.
# BUILD: $NVCC $S/../Runtime/Inputs/guest.cu -o guest && $NVCC -DLIBRARY -shared -Xcompiler=-fPIC $S/../Runtime/Inputs/guest.cu -o library.so
# TRY: bin/launchcheck-run --mode=repair ./guest fork 70000
# SEE: note: corrected
# TRY: bin/launchcheck-run --mode=repair ./guest errno 70000
# SEE: ^errno 0
# TRY: bin/launchcheck-run --exitcode=0 env ./guest once 70000
# SEE: guest.cu:\d+: error: grid.y is 70000
# TRY: bin/launchcheck-run --exitcode=0 --profile=reload.json ./guest reload 70000
# SEE: ^grew by [01] MiB
# SEE: grid-dim in 1100 launches
# TRY: bin/launchcheck-run env LD_LIBRARY_PATH="$LD_LIBRARY_PATH" ./guest once 70000; test $? = 1
# SEE: was loaded past .* checked through CUPTI
# SEE: guest.cu:\d+: error: grid.y is 70000
# TRY: bin/launchcheck-run python3 with_guests.py; test $? = 1
# SEE: with_guests.py:\d+: error: grid.y is 70000
# NOT: warning
import ctypes
from pathlib import Path

# The driver by its own path, once the name has given ours.
ctypes.CDLL("libcuda.so.1")
mapped = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
driver = ctypes.CDLL(next(path for path in mapped if "/libcuda.so" in path and "/launchcheck/" not in path))
context, module, kernel = (ctypes.c_void_p() for _ in range(3))
assert not driver.cuInit(0)
assert not driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
assert not driver.cuCtxSetCurrent(context)
assert not driver.cuModuleLoadData(ctypes.byref(module), b".version 7.0\n.target sm_75\n.entry k() { ret; }")
assert not driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"k")
assert driver.cuLaunchKernel(kernel, 1, 70000, 1, 1, 1, 1, 0, None, None, None)
