#!/usr/bin/env python3
"""Builds the GPU tests where there is a Clang, and runs them where there is a GPU.

A test's comments hold its steps, which run in the packed folder:

    BUILD: COMMAND   when packing; $CXX is launchcheck-clang++, $S the sources
    TRY: COMMAND     on the GPU; it must exit with 0, or 77 for "unsupported"
    SEE: PATTERN     the last TRY printed this
    NOT: PATTERN     it did not
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
UNSUPPORTED = 77


def steps(source: Path) -> list[tuple[str, str]]:
    return re.findall(r"^(?://|#) (BUILD|TRY|SEE|NOT): (.*)", source.read_text(), re.M)


def shell(command: str, folder: Path, variables: dict[str, str]) -> tuple[int, str]:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    return done.returncode, done.stdout


def pack(build: Path, cuda: Path, arch: str, out: Path, sources: list[Path]) -> bool:
    for part in "bin/launchcheck-run", "lib/liblaunchcheck_rt.so", "lib/launchcheck/libcuda.so.1":
        (out / part).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / part, out / part)
    shutil.copy(__file__, out / "run")
    for file in HERE / "package.sh", *build.glob("wheel/*.whl"):
        shutil.copy(file, out)
    variables = {
        "S": str(HERE),
        "ARCH": arch,
        "CUDA": str(cuda),
        "PLAIN": f"{build}/bin/launchcheck-clang++ -w -std=c++17 --cuda-path={cuda} -L{cuda}/lib64",
        "NVCC": f"{cuda}/bin/nvcc -arch={arch} -cudart=shared -Xcompiler=-g1 -L{cuda}/lib64 -L{cuda}/lib64/stubs",
    }
    variables["CXX"] = variables["PLAIN"] + " --launchcheck=repair -gline-tables-only"

    def build_one(source: Path) -> bool:
        shutil.copy(source, out)
        for kind, command in steps(source):
            status, output = shell(command, out, variables) if kind == "BUILD" else (0, "")
            if status:
                print(f"{source.name}: {command}\n{output}")
                return False
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = all(list(pool.map(build_one, sources)))
    for leftover in out.glob("*.o"):
        leftover.unlink()
    return built


def run(source: Path, verbose: bool) -> Counter[str]:
    trials: list[tuple[str, list[tuple[str, str]]]] = []
    for kind, text in steps(source):
        if kind == "TRY":
            trials.append((text, []))
        elif kind != "BUILD":
            trials[-1][1].append((kind, text))
    outcomes: Counter[str] = Counter()
    for command, checks in trials:
        status, output = shell(command, HERE, {})
        wrong = [f"{kind}: {text}" for kind, text in checks if bool(re.search(text, output, re.M)) != (kind == "SEE")]
        outcome = "unsupported" if status == UNSUPPORTED else "failed" if status or wrong else "passed"
        outcomes[outcome] += 1
        if outcome != "passed" or verbose:
            print(f"{outcome}: {source.name}: {command} (exit {status})", *wrong, output[-2500:], sep="\n")
    return outcomes


def tests_in(folder: Path, names: list[str]) -> list[Path]:
    sources = sorted([*folder.glob("*.cu"), *folder.glob("with_*.py")])
    return [source for source in sources if steps(source) and (not names or source.stem in names)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="the tests to build or run (default: all)")
    parser.add_argument("--pack", nargs=4, metavar=("BUILD", "CUDA", "ARCH", "OUT"))
    parser.add_argument("-v", "--verbose", action="store_true")
    options = parser.parse_args()
    sources = tests_in(HERE, options.names)
    if options.pack:
        build, cuda, arch, out = options.pack
        return not pack(Path(build).resolve(), Path(cuda), arch, Path(out).resolve(), sources)
    total = sum((run(source, options.verbose) for source in sources), Counter[str]())
    print(f"{total['passed']} passed, {total['failed']} failed, {total['unsupported']} unsupported")
    return bool(total["failed"]) or not total["passed"]


if __name__ == "__main__":
    sys.exit(main())
