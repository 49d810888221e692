#!/usr/bin/env python3
"""Runs the benchmarks that bench/pack put beside it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROUNDS = 15


def microseconds(prefix: list[str]) -> float:
    output = subprocess.check_output([*prefix, str(HERE / "launch_cost"), "alone"], text=True)
    return float(re.findall(r"^[\d.]+$", output, re.M)[0])


def compare_injection() -> None:
    ways: dict[str, list[str]] = {
        "plain": [],
        "empty callback": ["env", f"CUDA_INJECTION64_PATH={HERE}/empty_callback.so"],
        "launchcheck-run": [str(HERE / "bin/launchcheck-run"), "--"],
    }
    rounds = [{name: microseconds(prefix) for name, prefix in ways.items()} for _ in range(ROUNDS)]
    # Whole processes differ by more than we measure, and noise only adds.
    times = {name: min(each[name] for each in rounds) for name in ways}
    if sanitizer := shutil.which("compute-sanitizer"):
        times["compute-sanitizer"] = microseconds([sanitizer])
    for name, time in times.items():
        print(
            f"{name:20} {time:6.2f} us a launch, {time / times['plain']:.3f} of plain,"
            f" {time / times['empty callback']:.3f} of an empty callback"
        )


def main() -> None:
    # A process that moves between cores is slower by more than we measure.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-2:])
    for program in "launch_cost", "corrected":
        subprocess.run([HERE / program], stderr=subprocess.DEVNULL, check=True)
    compare_injection()


if __name__ == "__main__":
    main()
