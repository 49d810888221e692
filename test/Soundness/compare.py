#!/usr/bin/env python3
"""Compares the analysis of random programs with what they do when run."""

import argparse
import json
import os
import re
import subprocess
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs
import projects

PER_FILE = 50
OPERANDS = [f"{part}.{axis}" for part in ("grid", "block") for axis in "xyz"] + ["the dynamic shared size"]
Findings = list[tuple[str, str]]


def compiler(build: Path, *arguments: str | Path) -> str:
    flags = "-std=c++17", "-fwrapv", "--cuda-host-only", "--offload-arch=sm_90", "-Wno-everything"
    said = subprocess.run(
        [build / "bin/launchcheck-clang++", *flags, "-fno-caret-diagnostics", *arguments],
        capture_output=True,
        text=True,
    )
    if said.returncode:
        sys.exit("\n".join(line for line in said.stderr.splitlines() if ": remark: " not in line)[-3000:])
    return said.stderr


def run(program: Path, findings: Findings, thoroughly: Iterable[int] = ()) -> tuple[set[str], set[str]]:
    """The lines that some kernel would fail at, and those whose finding did not happen."""
    refusals, awaited = set(), ""
    for line, message in findings:
        # The driver accepts some sizes that overflowed, so those are known by their value.
        if overflow := re.match(r"(.*?) (?:should be .* as|is) (\d+).*size-overflow", message):
            awaited += f"{line} {OPERANDS.index(overflow[1])} {overflow[2]}\n"
        # The driver accepts a launch that overruns shared memory. compare_kernels.py judges those.
        elif "shared-overrun" not in message:
            refusals.add(line)
    output = subprocess.check_output([program, *map(str, thoroughly)], input=awaited, text=True)
    hungry, refused, missed = (set(re.findall(rf"{what} (\d+)", output)) for what in ("hungry", "refused", "missed"))
    return hungry, missed | (refusals - refused)


def tally(source: Path, verdicts: Findings, hungry: set[str], unmet: set[str]) -> Counter[str]:
    wrong = [(line, "false proof") for line, verdict in verdicts if verdict == "proved" and line in hungry]
    wrong += [(line, "false finding") for line in unmet]
    for line, what in wrong:
        print(f"{source}:{line}: {what}")
    return Counter(what for _, what in verdicts + wrong)


def compare_file(seeds: range, build: Path, folder: Path) -> Counter[str]:
    source, program = folder / f"cuda_{seeds.start}.cu", folder / str(seeds.start)
    source.write_text(programs.write(seeds))
    harness = build / "test/libSoundnessHarness.a"
    said = compiler(build, "-fplugin-arg-launchcheck-remarks", source, harness, "-o", program)
    findings = re.findall(r":(\d+):\d+: warning: (.*\[launchcheck-.*)", said)
    hungry, unmet = run(program, findings)
    lines = source.read_text().split("\n")
    if unmet:
        starts = [number for number, text in enumerate(lines, 1) if re.match(r"static void program\d+Launch", text)]
        hungry, unmet = run(program, findings, {bisect(starts, int(line)) - 1 for line in unmet})
    program.unlink()
    unmet |= {
        line
        for line, message in findings
        if "size-overflow" in message and programs.WRAPS_ON_PURPOSE in lines[int(line) - 1]
    }
    return tally(source, re.findall(r":(\d+):\d+: remark: launch is (\w+)", said), hungry, unmet)


def compare_project(seeds: range, build: Path, folder: Path) -> Counter[str]:
    folder /= f"project_{seeds.start}"
    folder.mkdir(exist_ok=True)
    commands = []
    for name, text in projects.write(seeds).items():
        (folder / name).write_text(text)
        if not name.endswith(".h"):
            command = f"{'nvcc -arch=sm_90' if name.endswith('.cu') else 'g++'} -std=c++17 -c {name}"
            commands.append({"directory": str(folder.resolve()), "file": name, "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    checker = build / "bin/launchcheck", "--cache=false", "-p", folder, "--format=json", "--exit-zero"
    results = json.loads(subprocess.check_output(checker, stderr=subprocess.DEVNULL))
    if results["problems"] or results["notices"]:
        sys.exit(f"{folder}: {results['problems'] + results['notices']}")

    objects = [folder / f"{name}.o" for name in ("launches.cu", "values.cpp", "callers.cpp")]
    for each in objects:
        compiler(build, "-c", each.with_suffix(""), "-o", each)
    hungry, unmet, counts = set[str](), set[str](), Counter[str]()
    # A fault that a caller is said to cause must happen with the project's callers alone.
    for by_caller in True, False:
        findings = [
            (str(finding["location"]["line"]), f"{finding['message']} {finding['rule']}")
            for finding in results["findings"]
            if any(note["location"]["file"].endswith("callers.cpp") for note in finding["notes"]) == by_caller
        ]
        counts["by a caller"] += by_caller * len(findings)
        table, program = folder / "table.cpp", folder / "program"
        table.write_text(projects.table(seeds, only_callers=by_caller))
        compiler(build, table, *objects, build / "test/libSoundnessHarness.a", "-o", program)
        failed, missed = run(program, findings)
        if missed:
            failed, missed = run(program, findings, range(table.read_text().count(",\n")))
        hungry, unmet = hungry | failed, unmet | missed
    verdicts = [(str(site["location"]["line"]), site["verdict"]) for site in results["sites"]]
    return counts + tally(folder / "launches.cu", verdicts, hungry, unmet)


def compare(seeds: range, build: Path, folder: Path) -> Counter[str]:
    """One program in five has several files."""
    return (compare_project if seeds.start // PER_FILE % 5 == 4 else compare_file)(seeds, build, folder)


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
    kinds = "proved", "faulty", "by a caller", "dynamic", "false proof", "false finding"
    print(f"{len(seeds)} programs:", ", ".join(f"{total[kind]} {kind}" for kind in kinds))
    return bool(total["false proof"] or total["false finding"] or not all(total[kind] for kind in kinds[:3]))


if __name__ == "__main__":
    sys.exit(main())
