"""Opens and starts each driver that is named, and makes a faulty launch with the last."""

import ctypes
import sys

for name in sys.argv[1:]:
    driver = ctypes.CDLL(name)
    driver.cuInit(0)
module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
driver.cuModuleLoadData(ctypes.byref(module), b".target sm_90\n.entry k()")
driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"k")
driver.cuLaunchKernel(kernel, 1, 70000, 1, 1, 1, 1, 0, None, None, None)
