#!/usr/bin/env python3
"""Builds out_of_range.cu in many ways, each with other random kernels, and adds up what the builds find.

out_of_range.py build FOLDER nvcc|clang COMMAND...   adds a program to the folder for each set of flags
out_of_range.py run FOLDER COMMAND...                runs each program under the command
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS = 50
FLAGS = {
    "nvcc": {
        "plain": "-arch=sm_90",
        "lto": "-arch=sm_90 -rdc=true -dlto",
        "rdc": "-arch=sm_90 -rdc=true",
        "debug": "-arch=sm_90 -G -DUNOPTIMISED",
        "unoptimised": "-arch=sm_90 -O0 -Xptxas=-O0 -DUNOPTIMISED",
        "fast-math": "-arch=sm_90 --use_fast_math",
        "no-fma": "-arch=sm_90 --fmad=false -DNO_CONTRACTION",
        "two-targets": "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=[sm_90,compute_90]",
        "older-ptx": "-gencode arch=compute_80,code=[sm_90,compute_80] -gencode arch=compute_90,code=compute_90",
        "specific": "-arch=sm_90a",
        "specific-lines": "-arch=sm_90a -lineinfo",
        "plain-in-specific": "-gencode arch=compute_90,code=sm_90a -gencode arch=compute_90a,code=compute_90a",
    },
    "clang": {"optimised": "-O2", "unoptimised": "-O0 -DUNOPTIMISED", "rdc": "-O2 --offload-new-driver -fgpu-rdc"},
}
# out_of_range.cu has what these use.
STEPS = [
    "{{ uint4 V = ((const uint4 *)Words)[{few}]; Sum += V.x + 3 * V.y + 5 * V.z + 7 * V.w + Before; }}",
    "Sum += ((const Word *)Words)[{few}] + Before;",
    "{{ Record R = Records[{index} % 4]; Sum += R.Wide + R.Narrow + R.Pair.x * R.Pair.y; }}",
    "Sum += through(&Records[{few}]) + through(Records + {index} % 4);",
    "Sum = Sum * Factor + (IsSet ? Chosen[{index} % 2] : 1);",
    "Sum += __float_as_uint(sqrtf(float({index} + N)) / 3.0F) + unsigned(float({index}) * 0.5F);",
    "Sum += rounded(float({index}), float(N));",
    "Sum += target();",
    "Sum += lowerBound(Far, {index} % 256);",
    "Sum += ({index} < {limit}) + {index} / {limit} + (unsigned short){index};",
    "Fixed[Local % 1024] = Sum; __syncthreads(); Sum += Fixed[(Local + 1) % volume(blockDim) % 1024]; __syncthreads();",
]


def write_kernels(seed: str) -> str:
    sys.path.append(str(HERE.parents[1] / "Ranges/Inputs"))
    from index_code import PRELUDE, IndexCode

    chance, lines = random.Random(seed), [PRELUDE]
    for number in range(KERNELS):
        code = IndexCode(chance)
        steps = "".join(chance.choices(STEPS, k=chance.randint(0, 2)))
        body = code.text.replace("\n", "") + steps.format(few=chance.randrange(4), index=code.index, limit=code.limit)
        shapes = [(*code.shape(), code.argument()) for _ in range(12)]
        trials = ", ".join(f"{{dim3{grid}, dim3{block}, {argument}U}}" for grid, block, argument in shapes)
        lines.append(f"KERNELS({number}, {body}) TRY({number}, {trials})\n")
    return "".join(lines) + "#define ALL_TRIALS " + ", ".join(f"try{number}" for number in range(KERNELS)) + "\n"


def build(folder: Path, kind: str, command: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, flags in FLAGS[kind].items():
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "kernels.inc").write_text(write_kernels(f"{folder.name} {name}"))
            source = [f"-I{scratch}", str(HERE.parent / "out_of_range.cu"), "-o", str(folder / name)]
            subprocess.run([command[0], *flags.split(), *source, *command[1:]], check=True)


def run_one(program: Path, command: list[str]) -> Counter[str]:
    done = subprocess.run([*command, program], capture_output=True, text=True, errors="replace")
    reasons = dict(re.findall(r"kernels\.inc:(\d+)\S* note: not corrected: ([^;\n]*)", done.stderr))
    counts = Counter[str]()
    for line, outcome in re.findall(r"^(\d+) (right|WRONG|refused)$", done.stdout, re.M):
        reason = re.sub(r"'[^']*'", "a symbol", reasons.get(line, "no reason was given"))
        counts[f"refused: {reason}" if outcome == "refused" else outcome] += 1
    print(f"{program}: {counts['right']} right and {counts['WRONG']} wrong, of {counts.total()}")
    for line in sorted(set(re.findall(r"^(\d+) WRONG$", done.stdout, re.M))):
        print(f"  wrong: line {line} of the kernels for the seed '{program.parent.name} {program.name}'")
    if not done.stdout.endswith("finished\n"):
        counts["UNFINISHED"] += 1
        print(done.stdout[-100:], done.stderr[-500:])
    return counts


def run(folder: Path, command: list[str]) -> bool:
    programs = sorted(path for path in folder.rglob("*") if path.is_file())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        total = sum(pool.map(lambda program: run_one(program, command), programs), Counter[str]())
    for outcome, count in total.most_common():
        print(f"{count:6} {count / total.total():6.1%} {outcome}")
    return bool(total["right"]) and not total["WRONG"] and not total["UNFINISHED"]


if __name__ == "__main__":
    if sys.argv[1] == "build":
        build(Path(sys.argv[2]), sys.argv[3], sys.argv[4:])
    else:
        sys.exit(not run(Path(sys.argv[2]), sys.argv[3:]))
