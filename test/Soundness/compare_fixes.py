#!/usr/bin/env python3
"""Fixes random programs, and compares what they then compute with what they were meant to.

It runs them on the host. It leaves each fixed file beside the output that it must give, for a GPU.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import faulty

PER_FILE = 50
HERE = Path(__file__).resolve().parent
RULES = "--enable=unbounded-dim,maybe-empty,index-overflow"


def with_main(text: str, programs: dict[int, faulty.Program]) -> str:
    rows = "".join(f"    {{{seed}, {each.tile}, {each.width}, run{seed}}},\n" for seed, each in programs.items())
    return f"{text}int main() {{\n  return runAll({{\n{rows}  }});\n}}\n"


def run_on_host(text: str, program: Path, *flags: str) -> list[str]:
    text = re.sub(r"(\w+)<<<(.*?)>>>\(", r"emulate([&](auto... all) { \1(all...); }, \2)(", text, flags=re.S)
    compiler = ["clang++-22", "-xc++", "-std=c++17", "-O1", "-w", f"-I{HERE}", *flags, "-", "-o", str(program)]
    subprocess.run(compiler, input=text, text=True, check=True)
    lines = subprocess.check_output(program, text=True).splitlines()
    program.unlink()
    return lines


def outcome_of(notes: list[str]) -> str:
    """With the names left out, so that like reasons are counted together."""
    note = next((each for each in notes if each.startswith("not fixed")), notes[0] if notes else "no warning")
    return re.sub(r"'[^']*'|(?<=line )\d+|(?<=Idx\.|Dim\.)[xyz]", "_", note.split("; by hand")[0])


def compare(seeds: range, build: Path, folder: Path) -> Counter[str]:
    texts = {seed: faulty.write(seed) for seed in seeds}
    whole, owners = '#include "Programs.h"\n', [-1, -1]
    for seed, (text, _) in texts.items():
        whole += text
        owners += [seed] * text.count("\n")
    source = folder / f"fixed_{seeds.start}.cu"
    source.write_text(re.sub("«(.*?)\\|.*?»", r"\1", whole))
    command = [str(build / "bin/launchcheck"), "--cache=false", "--format=json", "--exit-zero", "--fix", RULES]
    command += [str(source), "--", "nvcc", "-std=c++17", "-arch=sm_90", f"-I{HERE}"]
    said = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    fixed = source.read_text()
    subprocess.run(command, capture_output=True, check=True)
    if said["problems"] or source.read_text() != fixed:
        sys.exit(f"{source}: {said['problems'] or 'a second --fix has changed it'}")

    notes: dict[int, list[str]] = {seed: [] for seed in seeds}
    for finding in said["findings"]:
        kernel = re.match(r"k(\d+)", finding["kernel"])
        notes[int(kernel[1]) if kernel else owners[finding["location"]["line"]]].append(finding["notes"][-1]["message"])
    outcomes = {seed: outcome_of(each) for seed, each in notes.items()}
    mended = {seed: program for seed, (_, program) in texts.items() if outcomes[seed].startswith("fixed")}
    source.write_text(with_main(fixed, mended))
    meant = run_on_host(with_main(re.sub("«.*?\\|(.*?)»", r"\1", whole), mended), source.with_suffix(""), "-DREFERENCE")
    source.with_suffix(".expected").write_text("".join(f"{line}\n" for line in meant))
    counts = Counter(f"{texts[seed][1].kind}: {outcome}" for seed, outcome in outcomes.items())
    for wanted, got in zip(meant, run_on_host(source.read_text(), source.with_suffix("")), strict=True):
        if got != wanted:
            print(f"{source}: program, size and hash are {got}, and not {wanted}")
            counts["wrong"] += 1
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
    wrong = counts.pop("wrong", 0)
    for outcome, count in sorted(counts.items()):
        print(f"{count:5} {outcome}")
    fixed = sum(count for outcome, count in counts.items() if ": fixed" in outcome)
    print(f"{fixed} of {options.count} fixed, {wrong} wrong results")
    return bool(wrong) or fixed < options.count / 2


if __name__ == "__main__":
    sys.exit(main())
