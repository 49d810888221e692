#!/usr/bin/env python3
"""Compares the analysis of random programs with what they do when run."""

import argparse
import os
import re
import subprocess
import sys
from bisect import bisect
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs

PER_FILE = 50
OPERANDS = [f"{part}.{axis}" for part in ("grid", "block") for axis in "xyz"] + ["the dynamic shared size"]


def compare(seeds: range, build: Path, folder: Path) -> Counter[str]:
    source, program = folder / f"cuda_{seeds.start}.cu", folder / str(seeds.start)
    source.write_text(programs.write(seeds))
    said = subprocess.run(
        [
            build / "bin/launchcheck-clang++",
            "-std=c++17",
            "-fwrapv",
            "--cuda-host-only",
            "--offload-arch=sm_90",
            "-Wno-everything",
            "-fno-caret-diagnostics",
            "-fplugin-arg-launchcheck-remarks",
            source,
            "-L",
            build / "test",
            "-lSoundnessHarness",
            "-o",
            program,
        ],
        capture_output=True,
        text=True,
    )
    if said.returncode:
        sys.exit("\n".join(line for line in said.stderr.splitlines() if ": remark: " not in line)[-3000:])
    # The driver accepts some sizes that overflowed, so those are known by their value.
    refusals = set(re.findall(r":(\d+):\d+: warning: .*\[launchcheck-(?!size-overflow)", said.stderr))
    overflows = re.findall(r":(\d+):\d+: warning: (.*?) (?:should be .* as|is) (\d+).*size-overflow]", said.stderr)
    assert len(overflows) == said.stderr.count("[launchcheck-size-overflow")
    awaited = "".join(f"{line} {OPERANDS.index(operand)} {value}\n" for line, operand, value in overflows)

    def run(thoroughly: set[int]) -> tuple[set[str], set[str]]:
        """The lines that some kernel would fail at, and those whose finding did not happen."""
        output = subprocess.check_output([program, *map(str, thoroughly)], input=awaited, text=True)
        hungry, refused, missed = (
            set(re.findall(rf"{what} (\d+)", output)) for what in ("hungry", "refused", "missed")
        )
        return hungry, missed | (refusals - refused)

    hungry, unmet = run(set())
    lines = source.read_text().split("\n")
    if unmet:
        starts = [number for number, text in enumerate(lines, 1) if re.match(r"static void program\d+Launch", text)]
        hungry, unmet = run({bisect(starts, int(line)) - 1 for line in unmet})
    unmet |= {line for line, _, _ in overflows if programs.WRAPS_ON_PURPOSE in lines[int(line) - 1]}
    program.unlink()
    verdicts = re.findall(r":(\d+):\d+: remark: launch is (\w+)", said.stderr)
    counts = Counter(verdict for _, verdict in verdicts)
    wrong = [(line, "false proof") for line, verdict in verdicts if verdict == "proved" and line in hungry]
    wrong += [(line, "false finding") for line in unmet]
    for line, what in wrong:
        print(f"{source}:{line}: {what}")
    return counts + Counter(what for _, what in wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="for the programs")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.seed, options.seed + options.count)
    files = [seeds[start : start + PER_FILE] for start in range(0, len(seeds), PER_FILE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        total = sum(pool.map(lambda each: compare(each, options.build, options.folder), files), Counter[str]())
    kinds = "proved", "faulty", "dynamic", "false proof", "false finding"
    print(f"{len(seeds)} programs:", ", ".join(f"{total[kind]} {kind}" for kind in kinds))
    return bool(total["false proof"] or total["false finding"] or not total["proved"] or not total["faulty"])


if __name__ == "__main__":
    sys.exit(main())
