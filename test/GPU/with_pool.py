# TRY: python3 -c 'import cupy' || exit 77; rm -f pool.json; bin/launchcheck-run --profile=pool.json -- python3 with_pool.py && tr -d ' \n' < pool.json
# SEE: "symbol":"work"[^}]*"launches":40,
import multiprocessing


def work(rows):
    import cupy

    cupy.RawKernel('extern "C" __global__ void work() {}', "work")((1, rows), (32,), ())


with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(work, range(1, 41))
