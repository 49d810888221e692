#!/usr/bin/env python3
"""Measures what LaunchCheck adds to a compilation, as ratios within one run."""

import argparse
import difflib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parent / "examples/mesh.cu", HERE / "thrust_heavy.cu", HERE / "corrected.cu"
Command = list[str]


def cost(command: Command) -> tuple[float, int]:
    """The CPU seconds and peak KiB of a command and its children."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1 if Path(command[0]).name == "launchcheck" else 0):
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def compare(title: str, ways: dict[str, Command], rounds: int) -> None:
    """The least time of each way, against that of the first. Noise only adds."""
    times = [[cost(command)[0] for command in ways.values()] for _ in range(rounds)]
    least = [min(column) for column in zip(*times, strict=True)]
    ratios = (f"{name} {time / least[0]:.3f}" for name, time in zip(ways, least, strict=True))
    print(f"{title} ({least[0]:.2f} s):", ", ".join(ratios), flush=True)


def clang(*flags: str) -> Command:
    cuda = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    return [
        "clang++-22",
        "-w",
        "-O2",
        "--offload-arch=sm_90",
        f"--cuda-path={cuda}",
        f"-isystem{cuda}/include/cccl",
        *flags,
    ]


def plugin(build: Path, *options: str) -> Command:
    return [f"-fplugin={build}/lib/LaunchCheck.so", *(f"-fplugin-arg-launchcheck-{option}" for option in options)]


def traced(trace: Path) -> dict[str, float]:
    """The seconds of each phase in a -ftime-trace file."""
    totals = (event for event in json.loads(trace.read_text())["traceEvents"] if event["name"].startswith("Total "))
    return {event["name"].removeprefix("Total "): event["dur"] / 1e6 for event in totals}


def share(options: argparse.Namespace, folder: Path) -> None:
    trace = folder / "trace.json"
    for source in HERE.parent / "examples/mesh.cu", HERE / "thrust_heavy.cu":
        flags = "--cuda-host-only", "-c", str(source), "-o", str(folder / "out.o"), f"-ftime-trace={trace}"
        cost(clang(*flags) + plugin(options.build))
        seconds = traced(trace)
        print(f"{source.name}: {seconds['LaunchCheck'] / seconds['ExecuteCompiler']:.2%} of the host compilation")


def ways_to_compile(source: Path, build: Path, folder: Path) -> dict[str, Command]:
    plain = clang("-c", str(source), "-o", str(folder / "out.o"))
    ways = {"plain": plain, "check": plain + plugin(build)}
    return ways | {mode: plain + plugin(build, mode) for mode in ("instrument", "repair")}


def modes(options: argparse.Namespace, folder: Path) -> None:
    for source in SOURCES:
        compare(source.name, ways_to_compile(source, options.build, folder), options.rounds)


def instructions(options: argparse.Namespace, folder: Path) -> None:
    """Counts need Valgrind, and hold on a machine that is too noisy to time."""
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
    valgrind.append(f"--cachegrind-out-file={folder}/%p")
    for source in SOURCES:
        counts = {}
        for mode, command in ways_to_compile(source, options.build, folder).items():
            log = subprocess.run(valgrind + command, capture_output=True, text=True, check=True).stderr
            counts[mode] = sum(int(count.replace(",", "")) for count in re.findall(r"I +refs: +([\d,]+)", log))
            print(f"{source.name}: {mode} {counts[mode] / counts['plain']:.4f}", flush=True)


def scaling(options: argparse.Namespace, folder: Path) -> None:
    site = "{{ dim3 grid(1, (n + {0}) / 16); if (grid.y <= 65535) k<<<grid, {1}>>>(); }}\n"
    layouts: dict[str, Callable[[list[str]], str]] = {
        "a function each": lambda sites: "".join(f"void f{i}(int n) {text}" for i, text in enumerate(sites)),
        "one function": lambda sites: "void f(int n) {\n" + "".join(sites) + "}",
    }
    for name, layout in layouts.items():
        for count in 1000, 10000:
            source = folder / "sites.cu"
            source.write_text("__global__ void k() {}\n" + layout([site.format(i, 32 << i % 7) for i in range(count)]))
            plain = clang("-fsyntax-only", "--cuda-host-only", str(source))
            trace = folder / "trace.json"
            kib = cost([*plain, *plugin(options.build), "-Xclang", f"-ftime-trace={trace}"])[1] - cost(plain)[1]
            print(f"{count} sites, {name}: {traced(trace)['LaunchCheck']:.3f} s, {kib / 1024:.0f} MiB", flush=True)


def files(options: argparse.Namespace, folder: Path) -> None:
    """Half of the files launch, and each of the others calls one of those."""
    for count in 100, 1000:
        commands = []
        for i in range(count // 2):
            header = f"void launch{i}(int rows, int block); int threads{i}();\n"
            launch = f"k<<<dim3(1, rows), block>>>(); k<<<1, threads{i}()>>>();"
            call = f"if (n > 0 && n < 9999) launch{i}(n, {32 << i % 5});"
            sources = {
                f"{i}.cu": f"static __global__ void k() {{}}\nvoid launch{i}(int rows, int block) {{ {launch} }}",
                f"{i}.cpp": f"int threads{i}() {{ return 64; }}\nvoid call{i}(int n) {{ {call} }}",
            }
            for name, text in sources.items():
                (folder / name).write_text(header + text)
                compiler = "nvcc -arch=sm_90" if name.endswith(".cu") else "g++"
                commands.append({"directory": str(folder), "file": name, "command": f"{compiler} -c {name}"})
        (folder / "compile_commands.json").write_text(json.dumps(commands))
        seconds, kib = cost(
            [str(options.build / "bin/launchcheck"), "--cache=false", "-p", str(folder), "--enable=unbounded-dim"]
        )
        print(f"{count} files: {seconds:.1f} s, {kib / 1024:.0f} MiB in the largest process", flush=True)


def peer(options: argparse.Namespace, folder: Path) -> None:
    """Against clang-tidy with one check, on CUDA files that are spread evenly over the project."""
    os.chdir(options.project)
    checker = [str(options.build / "bin/launchcheck"), "--exit-zero", "--format=json"]
    database = Path("compile_commands.json")
    cost([*checker, f"--write-database={folder}/clang", *([] if database.exists() else ["."])])
    entries = json.loads((folder / "clang" / database).read_text())
    chosen = {entry["file"]: entry for entry in entries if "cuda" in entry["arguments"]}
    names = sorted(chosen)
    names = [names[i * len(names) // options.files] for i in range(options.files)] if options.files else names
    (folder / "clang" / database).write_text(json.dumps([chosen[name] for name in names]))
    if database.exists():
        # Both tools get the same commands. With the rest, launchcheck would also read the files that call these.
        own = {
            str(Path(entry["directory"], entry["file"]).resolve()): entry for entry in json.loads(database.read_text())
        }
        (folder / database).write_text(json.dumps([own[name] for name in names]))
        checker += ["-p", str(folder)]
    tidy = ["clang-tidy-22", "-p", str(folder / "clang"), "--config={Checks: '-*,bugprone-sizeof-expression'}"]
    # It fails on some of what only nvcc accepts, once it has done all its work.
    theirs = sum(cost(["sh", "-c", '"$@"; true', "sh", *tidy, name])[0] for name in names)
    ways = {"first": [f"--cache={folder}/cache"], "second": [f"--cache={folder}/cache"]}
    ways["full parse"] = ["--cache=false", "--full-parse"]
    ours = {
        way: cost([*checker, *flags, "--advice=all", "-o", str(folder / way), *names])[0] for way, flags in ways.items()
    }
    ratios = ", ".join(f"{way} {seconds / theirs:.3f}" for way, seconds in ours.items())
    print(f"{len(names)} files, clang-tidy {theirs:.1f} s: {ratios}", flush=True)
    first, *others = ((folder / way).read_text().splitlines(keepends=True) for way in ways)
    if differences := "".join(line for other in others for line in difflib.unified_diff(first, other, n=8)):
        sys.exit(f"The results differ:\n{differences}")


def main() -> None:
    parts = {part.__name__: part for part in (modes, share, instructions, scaling, files, peer)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default=HERE.parent / "build")
    parser.add_argument("--project", type=lambda text: Path(text).resolve(), help="a build folder or a checkout")
    parser.add_argument("--files", type=int, help="how many of its files 'peer' takes; all by default")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[options.part](options, Path(folder))


if __name__ == "__main__":
    main()
