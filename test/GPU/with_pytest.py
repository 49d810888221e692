# The plugin, with an extension that links CUDA's runtime library either way.
# BUILD: for linkage in shared static; do ${NVCC/-cudart=shared/-cudart=$linkage} -shared -Xcompiler=-fPIC $S/Inputs/extension.cu -o extension-$linkage.so || exit; done
# TRY: . ./package.sh cupy,pytest,xdist; for run in 'python3' 'launchcheck-run python3'; do for workers in 0 2; do COLUMNS=200 $run -m pytest -q --tb=line -rf -n $workers --launchcheck-profile with_pytest.py > pytest.txt; tail -n 22 pytest.txt; grep -q '^4 failed, 2 passed' pytest.txt || exit; done; done
# SEE: test_extension\[static-70000\] - Failed: \S*extension.cu:\d+: error: grid.y is 70000
# SEE: test_extension\[shared-90000\] - Failed: \S*extension.cu:\d+: error: grid.y is 90000
# SEE: findings in tests: 4 unexpected, 1 expected
# SEE: 0.72x +grid.y +70000 +90000 +65535 +with_pytest.py:\d+ +fill
# SEE: 2.18x +grid.z +100 +30000 +65535 +with_pytest.py:\d+ +empty
# NOT: _pytest_judge
# NOT: warning:
# The manual's examples, with the real libraries.
# BUILD: mkdir -p manual && cp $S/../../docs/python.md $S/../Python/Inputs/doc_examples.py manual
# TRY: . ./package.sh pytest,torch,triton; cd manual && python3 doc_examples.py python.md
import ctypes

import cupy
import pytest

EMPTY = cupy.RawKernel('extern "C" __global__ void empty() {}', "empty")


@pytest.mark.parametrize("rows", [70000, 90000])
@pytest.mark.parametrize("linkage", ["shared", "static"])
def test_extension(linkage, rows):
    ctypes.CDLL(f"./extension-{linkage}.so").launch(rows)


def test_growing():
    for layers in 100, 30000, 200:
        EMPTY((1, 1, layers), (1024,), ())


def test_expected():
    with pytest.raises(cupy.cuda.driver.CUDADriverError):
        EMPTY((1, 1, 100), (2048,), ())
