#!/usr/bin/env python3
"""Compares the rules on kernels with what random kernels do, thread by thread."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import kernels
from kernels import Inputs

PER_FILE = 100
RULES = sorted({family.rule for family in kernels.FAMILIES})


def outcomes(programs: list[Path], runs: list[tuple[int, Inputs, str]]) -> list[str]:
    """What goes wrong in each run of a case. The second program has no 32-bit offsets."""

    def answers(program: Path, asked: list[tuple[int, Inputs, str]]) -> list[str]:
        text = "".join(f"{case} {n} {m} {int(rule == 'index-overflow')}\n" for case, (n, m), rule in asked)
        return subprocess.check_output(program, input=text, text=True).splitlines()

    wide = iter(answers(programs[1], [run for run in runs if run[2] == "index-overflow"]))
    return [
        rule if rule == "index-overflow" and next(wide) != answer else answer.split()[0]
        for (_, _, rule), answer in zip(runs, answers(programs[0], runs), strict=True)
    ]


def examples(message: str) -> list[Inputs]:
    """The inputs that a finding names. One that it does not name may have any small value."""
    named = {name: [int(value)] for name, value in re.findall(r"'([nm])' is (\d+)", message)}
    small = [1, 2, 4, 32, 256, 1024]
    return list(product(named.get("n", small), named.get("m", small)))


def compare(seeds: range, build: Path, folder: Path) -> Counter[str]:
    source, programs = folder / f"kernels_{seeds.start}.cu", [folder / f"{seeds.start}{end}" for end in ("", "_wide")]
    text, cases = kernels.write(seeds)
    source.write_text(text)
    for program, flag in zip(programs, ["-UWIDE", "-DWIDE"], strict=True):
        compiler = ["clang++-22", "-xc++", "-std=c++17", "-O1", "-fwrapv", "-w", f"-I{Path(__file__).parent}"]
        subprocess.run([*compiler, flag, source, "-o", program], check=True)
    options = "--cache=false", "--format=json", "--exit-zero", "--advice=all", "--enable=index-overflow", "--arch=sm_90"
    said = json.loads(subprocess.check_output([build / "bin/launchcheck", *options, source], stderr=subprocess.DEVNULL))
    if said["problems"] or said["notices"]:
        sys.exit(f"{source}: {said['problems'] + said['notices']}")

    counts = Counter[str]()
    for case, (lines, (_, rule, tried)) in enumerate(cases):
        found = [
            finding
            for finding in said["findings"] + said["remarks"]
            if finding["location"]["line"] in lines and finding["rule"].endswith((rule, "missing-shared"))
        ]
        seen = {each for each in outcomes(programs, [(case, inputs, rule) for inputs in tried]) if each != "invalid"}
        level = found[0]["level"] if found else "nothing"
        for finding in found:
            happens = rule in outcomes(programs, [(case, inputs, rule) for inputs in examples(finding["message"])])
            # A warning on shared memory says that no input avoids the fault.
            if not happens or (rule == "shared-overrun" and finding["level"] == "warning" and "right" in seen):
                print(f"{source}:{finding['location']['line']}: false {finding['level']}: {finding['message']}")
                counts[f"false {finding['level']}"] += 1
        if rule in seen or found:
            counts[f"{rule}: {level}"] += 1
    for program in programs:
        program.unlink()
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="gets the generated files")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    end = options.first + options.count
    files = [range(start, min(start + PER_FILE, end)) for start in range(options.first, end, PER_FILE)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = sum(
            pool.map(lambda seeds: compare(seeds, options.build, options.folder.resolve()), files), Counter[str]()
        )
    for rule in RULES:
        warned, advised, missed = (counts[f"{rule}: {level}"] for level in ("warning", "remark", "nothing"))
        print(f"{rule}: {warned + advised + missed} faults, {warned} with a warning and {advised} with advice")
    print(f"{counts['false warning']} false warnings, {counts['false remark']} false remarks")
    return bool(counts["false warning"] + counts["false remark"]) or not all(
        counts[f"{rule}: warning"] for rule in RULES
    )


if __name__ == "__main__":
    sys.exit(main())
