#!/usr/bin/env python3
"""Finds where a compiler's PTX relies on the limits of the indices, and checks that no twin is made there.

Each random kernel has two references, which take their indices as parameters. One is the same code. In the other the
compiler cannot see how an index is made, since NVVM takes some signed sums not to wrap whatever their terms are.
Threads of each run here, in launches beyond the limits. Where the kernel agrees with neither, it must be refused.
"""

import argparse
import contextlib
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

from index_code import PRELUDE, Extent, IndexCode
from interpreter import Kernel, TooLong, read_kernels

VARIABLES = {"threadIdx": "%tid", "blockDim": "%ntid", "blockIdx": "%ctaid", "gridDim": "%nctaid"}
REGISTERS = [f"{register}.{axis}" for register in VARIABLES.values() for axis in "xyz"]
SHAPES, THREADS = 4, 4


def source_of(number: int, code: IndexCode) -> str:
    parameters = "".join(f", unsigned {name}{axis}" for name in VARIABLES for axis in "XYZ")
    shadows = "".join(f"  uint3 {name} = {{{name}X, {name}Y, {name}Z}};\n" for name in VARIABLES)
    return "".join(
        f'extern "C" __global__ void {name}{number}(unsigned long long *Out, char *Far, unsigned N{more}) {{\n{first}'
        f"  constexpr bool Hides = {hides};\n  unsigned long long Sum = 0;\n{code.text}  *Out = Sum;\n}}\n"
        for name, more, first, hides in [
            ("kernel", "", "", 0),
            ("plain", parameters, shadows, 0),
            ("hidden", parameters, shadows, 1),
        ]
    )


def differs(kernel: Kernel, references: list[Kernel], code: IndexCode, grid: Extent, block: Extent) -> bool:
    def position(extent: Extent) -> list[int]:
        return [code.chance.choice([size - 1, size - 1, 0, code.chance.randrange(size)]) for size in extent]

    for _ in range(THREADS):
        indices = [*position(block), *block, *position(grid), *grid]
        arguments = [1 << 40, 1 << 44, code.argument()]
        with contextlib.suppress(TooLong):
            stored = kernel.run(dict(zip(REGISTERS, indices, strict=True)), arguments)
            if all(stored != reference.run({}, arguments + indices) for reference in references):
                return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", help="the program write-twins")
    parser.add_argument("compiler", nargs="+", help="a command that writes PTX, such as: -- nvcc -arch=sm_90 -ptx")
    parser.add_argument("--count", type=int, default=1000, help="how many kernels to write, in the current folder")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    codes = [IndexCode(chance) for _ in range(options.count)]
    Path("kernels.cu").write_text(PRELUDE + "".join(source_of(number, code) for number, code in enumerate(codes)))
    subprocess.run([*options.compiler, "kernels.cu", "-o", "kernels.ptx"], check=True)
    kernels = read_kernels(Path("kernels.ptx").read_text())

    launches = [(number, *code.shape()) for number, code in enumerate(codes) for _ in range(SHAPES)]
    lines = [" ".join(map(str, [f"kernel{number}", *grid, *block])) for number, grid, block in launches]
    Path("twins").mkdir(exist_ok=True)
    verdicts = subprocess.check_output([options.judge, "twins", "90", "kernels.ptx"], input="\n".join(lines), text=True)
    counts = Counter[tuple[bool, bool]]()
    for line, verdict, (number, grid, block) in zip(lines, verdicts.splitlines(), launches, strict=True):
        references = [kernels[f"plain{number}"], kernels[f"hidden{number}"]]
        is_wrong = differs(kernels[f"kernel{number}"], references, codes[number], grid, block)
        is_allowed = verdict.endswith(": sound")
        counts[is_wrong, is_allowed] += 1
        if is_wrong and is_allowed:
            print(f"a wrong twin is allowed: {line}\n{codes[number].text}")
    print(f"{counts[False, True]} right and allowed, {counts[False, False]} seem right and are refused")
    print(f"{counts[True, False]} wrong and refused, {counts[True, True]} wrong and allowed")
    return bool(counts[True, True])


if __name__ == "__main__":
    sys.exit(main())
