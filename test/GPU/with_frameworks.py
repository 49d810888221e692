# Each framework gives the same results, and the profile has every launch that CUPTI counts.
# BUILD: $PLAIN -xc++ -shared -fPIC -isystem $CUDA/include -isystem $CUDA/extras/CUPTI/include $S/Inputs/CountLaunches.cpp -o count.so
# TRY: python3 with_frameworks.py compare torch
# TRY: python3 with_frameworks.py compare cupy
# TRY: python3 with_frameworks.py compare jax
# TRY: python3 with_frameworks.py compare numba
import hashlib
import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path


def with_torch():
    import torch
    import triton
    import triton.language as tl

    globals()["tl"] = tl

    @triton.jit
    def double(values):
        offsets = tl.program_id(0) * 16 + tl.arange(0, 16)
        tl.store(values + offsets, tl.load(values + offsets) * 2)

    torch.manual_seed(0)
    torch.backends.cudnn.deterministic = True
    layer = torch.nn.Conv2d(3, 16, 3).cuda()
    square = layer(torch.randn(8, 3, 34, 34, device="cuda")).reshape(256, 512)
    product = square @ square.T
    product.sum().backward()
    result = torch.fft.fft(product.detach()).abs() + layer.weight.grad.sum()
    double[(4096,)](result)
    return result.cpu().numpy()


def with_cupy():
    import cupy

    values = cupy.arange(65536, dtype=cupy.float32).reshape(256, 256) % 17
    return (values @ values).sum(axis=0).get()


def with_numba():
    import numpy

    numpy.row_stack = numpy.vstack
    from numba import cuda

    globals()["cuda"] = cuda

    @cuda.jit
    def square(values):
        values[cuda.grid(1)] **= 2

    values = cuda.to_device(numpy.arange(4096, dtype=numpy.float32))
    for threads in 32, 256:
        square[4096 // threads, threads](values)
    return values.copy_to_host()


def with_jax():
    import jax
    import numpy

    values = jax.numpy.arange(65536.0).reshape(256, 256) % 17
    return numpy.asarray(jax.jit(lambda v: jax.numpy.sort(v + v.sum(axis=0)))(values))


def compare(name):
    if not importlib.util.find_spec(name):
        sys.exit(77)
    command = [sys.executable, __file__, name]
    profile = Path(f"{name}-frameworks.json")
    profile.unlink(missing_ok=True)
    plain = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    checked = subprocess.run(
        ["bin/launchcheck-run", "--mode=repair", f"--profile={profile}", *command],
        env=os.environ | {"CUDA_INJECTION64_PATH": os.path.abspath("count.so")},
        capture_output=True,
        text=True,
    )
    print(checked.stderr)
    counted = sum(map(int, re.findall(r"CUPTI counted (\d+)", checked.stderr)))
    recorded = sum(kernel["launches"] for kernel in json.loads(profile.read_text())["kernels"])
    print(f"{name}: {recorded} of {counted} launches")
    assert checked.returncode == 0 and checked.stdout == plain.communicate()[0] and recorded == counted > 0


os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
if sys.argv[1] == "compare":
    compare(sys.argv[2])
else:
    print(hashlib.sha256(globals()[f"with_{sys.argv[1]}"]().tobytes()).hexdigest())
