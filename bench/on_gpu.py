#!/usr/bin/env python3
"""Runs the benchmarks that bench/pack put beside it, or those that are named."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
RUNNER = str(HERE / "bin/launchcheck-run")
ROUNDS = 15


def show(*command: str | Path) -> None:
    subprocess.run(command, stderr=subprocess.DEVNULL, check=True)


def instrumented() -> None:
    show(HERE / "launch_cost")
    show(HERE / "corrected")


def hooks() -> None:
    program = HERE / "intercepted.nvcc"
    real = subprocess.check_output(program, text=True)
    for option in "--mode=report", "--mode=repair", f"--profile={HERE}/profile.json":
        print("launchcheck-run", option.split("=/")[0], flush=True)
        show(RUNNER, option, program, real)


def processes() -> None:
    """These also pass through the runtime library's hook, or CUPTI for a static CUDA 12."""
    for linkage in "shared", "static":
        program = str(HERE / f"plain_launch_{linkage}")
        real = subprocess.check_output(program, text=True)
        profiler = [RUNNER, f"--profile={HERE}/profile.json"]
        commands = [program, real], [RUNNER, program, real], [*profiler, program, real], ["env", program, real]
        rounds = [[subprocess.check_output(command).split() for command in commands] for _ in range(ROUNDS)]
        runs = list(zip(*rounds, strict=True))
        plain, checked, profiled, again = (median(float(ratio) for ratio, _ in run) for run in runs)
        print(f"<<<>>>, {linkage} cudart: {checked / plain:.3f} (plain again: {again / plain:.3f})")
        print(f"  with --profile: {profiled / plain:.3f}")
        # CUPTI may slow the yardstick too. Noise only adds, so the least times show that.
        plain, checked, _, again = (min(float(time) for _, time in run) for run in runs)
        print(
            f"  the yardstick: {checked / plain:.3f} of {plain:.2f} us (plain again: {again / plain:.3f})", flush=True
        )


def twins() -> None:
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    print("twins from PTX", flush=True)
    show(RUNNER, "--mode=repair", HERE / "corrected.nvcc")
    show(RUNNER, "--mode=repair", HERE / "first_correction.nvcc")
    print("twins from Clang, under launchcheck-run", flush=True)
    show(RUNNER, HERE / "corrected")


def memory() -> None:
    show(RUNNER, "--mode=repair", HERE / "first_correction.nvcc", "10000000")


def fixes() -> None:
    show(HERE / "fixed")


def main() -> None:
    # A process that moves between cores is slower by more than we measure.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-2:])
    for benchmark in instrumented, hooks, processes, twins, memory, fixes:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            benchmark()


if __name__ == "__main__":
    main()
