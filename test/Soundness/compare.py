#!/usr/bin/env python3
"""Compares the analysis of random programs with what they do when run."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs

PER_FILE = 50


def compare(seeds: range, build: Path, folder: Path) -> Counter[str]:
    source, program = folder / f"{seeds.start}.cu", folder / str(seeds.start)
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
        sys.exit(said.stderr[-3000:])
    seen = set(subprocess.check_output([program], text=True).splitlines())
    # The driver accepts some sizes that overflowed, which is why that is a rule.
    certain = re.findall(r":(\d+):\d+: warning: .*\[launchcheck-(?!size-overflow)", said.stderr)
    verdicts = re.findall(r":(\d+):\d+: remark: launch is (\w+)", said.stderr)
    counts = Counter(verdict for _, verdict in verdicts)
    wrong = [(line, "false proof") for line, verdict in verdicts if verdict == "proved" and f"hungry {line}" in seen]
    # A finding says so where it could not tell whether its launch is reached.
    hedged = re.findall(r":(\d+):\d+: note: whether the launch is reached", said.stderr)
    if any(f"refused {line}" not in seen for line in set(certain) - set(hedged)):
        seen |= set(subprocess.check_output([program, "more"], text=True).splitlines())
    program.unlink()
    # A wrapper's launch may be reached by other calls than the one in question.
    wrappers = {str(number) for number, text in enumerate(source.read_text().split("\n"), 1) if "kernel<<<" in text}
    dead = {line for line in hedged if f"{'refused' if line in wrappers else 'reached'} {line}" not in seen}
    counts["hedged and never reached"] = len(dead)
    wrong += [(line, "false finding") for line in set(certain) - dead if f"refused {line}" not in seen]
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
    kinds = "proved", "faulty", "dynamic", "hedged and never reached", "false proof", "false finding"
    print(f"{len(seeds)} programs:", ", ".join(f"{total[kind]} {kind}" for kind in kinds))
    return bool(total["false proof"] or total["false finding"] or not total["proved"] or not total["faulty"])


if __name__ == "__main__":
    sys.exit(main())
