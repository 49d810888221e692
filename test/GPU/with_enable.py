# enable() comes after CUDA has started, and each library's refusal is explained in its traceback.
# TRY: . ./package.sh torch,triton; python3 with_enable.py triton_rows; test $? = 1
# SEE: \A(launchcheck: .*\n)+Traceback[\s\S]*^RuntimeError: .*\n\S*with_enable.py:\d+: error: grid.y is 70000.*\n.*mark\[\(1, 70000\)\]
# SEE: note: grid\[1\] holds 65535
# NOT: site-packages.*note|\+0x
# TRY: . ./package.sh torch; python3 with_enable.py distances; test $? = 1
# SEE: \A(launchcheck: .*\n)+Traceback[\s\S]*^\S*with_enable.py:\d+: error: grid.x is 2500000000, above the limit .* or -1794967296.*\n.*torch.cdist
# SEE: note: in aten::cdist$
# SEE: note: 'at::native::cdist_kernel_cuda_impl' was launched
# SEE: inside PyTorch.* split the call into 2 or more parts
# TRY: . ./package.sh torch,triton; python3 with_enable.py backward; test $? = 1
# SEE: \A(launchcheck: .*\n)+Traceback[\s\S]*^\S*with_enable.py:\d+: error: .*\n.*\.backward\(\)
# SEE: during the backward pass
# TRY: . ./package.sh torch,triton; python3 with_enable.py compiled; test $? = 1
# SEE: \A(launchcheck: .*\n)+Traceback[\s\S]*^\S*with_enable.py:\d+: error: grid.y is 70000.*\n.*marked\(torch.zeros
# SEE: in what torch.compile made of 'marked'
# SEE: note: grid\[1\] holds
# NOT: torchinductor.*(error|note):
# TRY: . ./package.sh torch,cupy; python3 with_enable.py cupy_shared; test $? = 1
# SEE: \A(launchcheck: .*\n)+Traceback[\s\S]*kernel.max_dynamic_shared_size_bytes = 60000
# TRY: . ./package.sh torch,numba; python3 with_enable.py numba_registers; test $? = 1
# SEE: ^Traceback[\s\S]*note: 'hungry' was launched.*\n.*@cuda.jit\(max_registers=64\)
# NOT: : error: [\s\S]*^Traceback
# TRY: . ./package.sh torch,jax; python3 with_enable.py jax_attention; test $? = 1
# SEE: ^Traceback[\s\S]*error: grid.y is 70000
# A profiler gets CUPTI from enable(), and needs to share nothing with launchcheck-run.
# TRY: . ./package.sh torch,triton; python3 with_enable.py profiler
# SEE: ^the profiler saw [1-9]
# SEE: a profiler has taken CUPTI
# TRY: . ./package.sh torch,triton; launchcheck-run python3 with_enable.py profiler triton_rows; test $? = 1
# SEE: \A[^\n]*(.*\n)*the profiler saw [1-9].*\nlaunchcheck: .*\nTraceback[\s\S]*error: grid.y is 70000
# NOT: taken CUPTI
import sys

import launchcheck
import torch


def marker():
    import triton
    import triton.language as tl

    globals()["tl"] = tl

    @triton.jit
    def mark(rows):
        tl.store(rows + tl.program_id(1), 1)

    return mark


def triton_rows():
    mark = marker()
    mark[(1, 70000)](torch.zeros(70000, dtype=torch.int32, device="cuda"))


def distances():
    points = torch.rand(50000, 2, device="cuda")
    torch.cdist(points, points, p=1)


def backward():
    loss = torch.pdist(torch.rand(2, 40000000, device="cuda", requires_grad=True)).sum()
    loss.backward()


def compiled():
    mark = marker()

    @torch.compile
    def marked(rows):
        rows = rows + 1
        mark[(1, 70000)](rows)
        return rows

    marked(torch.zeros(70000, dtype=torch.int32, device="cuda"))


def cupy_shared():
    import cupy

    cupy.RawKernel('extern "C" __global__ void tile() {}', "tile")((1,), (32,), (), shared_mem=60000)


def numba_registers():
    import numpy

    numpy.row_stack = numpy.vstack
    from numba import cuda

    steps = [f"a{i} = a{i} * a{(i + 1) % 90} + r" for i in range(90)]
    scope = {"cuda": cuda, "__name__": "kernels"}
    exec(
        "def hungry(out):\n"
        + "".join(f" a{i} = out[cuda.threadIdx.x + {i}]\n" for i in range(90))
        + f" for r in range(out[0]): {'; '.join(steps)}\n"
        + f" out[cuda.threadIdx.x] = {' + '.join(f'a{i}' for i in range(90))}",
        scope,
    )
    cuda.jit(scope["hungry"])[1, 1024](cuda.to_device(numpy.zeros(2048, numpy.int64)))


def jax_attention():
    import jax

    def loss(x):
        return jax.nn.dot_product_attention(x, x, x, implementation="cudnn").sum()

    jax.grad(loss)(jax.numpy.ones((70000, 8, 2, 16), "float16")).block_until_ready()


def profiler():
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        (torch.ones(4096, device="cuda") * 2).cpu()
    print("the profiler saw", sum("kernel" in event.name for event in profile.events()), flush=True)


torch.ones(8, device="cuda").sum().item()
assert launchcheck.enable()
for name in sys.argv[1:]:
    globals()[name]()
