#!/usr/bin/env python3
"""Compares launchcheck's time and output on 100000 items with those on 10000."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

RELEASED = Path(__file__).resolve().parent.parent / "test/Released/Inputs/e001b6f"


def write_inputs(folder: Path, count: int) -> None:
    results, profile, baseline = (
        json.loads((RELEASED / f"{name}.json").read_text()) for name in ("results", "profile", "baseline")
    )
    finding, kernel, entry = results["findings"][0], profile["kernels"][0], baseline["findings"][0]
    results["findings"] = [finding | {"location": finding["location"] | {"line": n + 1}} for n in range(count)]
    profile["kernels"] = [kernel | {"symbol": f"k{n}", "name": f"k{n}"} for n in range(count)]
    baseline["findings"] = [entry | {"source": f"k{n}<<<1, 1>>>();"} for n in range(count)]
    database = [{"directory": str(folder), "file": "a.cpp", "command": "c++ -c a.cpp"}]
    for name, value in ("results", results), ("profile", profile), ("baseline", baseline), ("database", database):
        (folder / f"{name}.json").write_text(json.dumps(value))
    lines = (json.dumps({"format": "launchcheck-log", "version": 1, "finding": each}) for each in results["findings"])
    (folder / "log").write_text("\n".join(lines))
    (folder / "a.cpp").touch()


COMMANDS = {
    "results": "report results.json",
    "log": "report log",
    "profile": "report profile.json",
    "baseline": "-p database.json --baseline=baseline.json a.cpp",
    "SARIF": "report --format=sarif results.json",
    "JSON": "report --format=json results.json",
    "Markdown": "report --format=markdown results.json",
    "explain": "explain grid-dim",
    "limits": "limits sm_90",
}


def measure(program: Path, count: int) -> dict[str, tuple[float, int]]:
    """The seconds and the bytes of output of each command."""
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), count)
        for name, command in COMMANDS.items():
            start = time.perf_counter()
            done = subprocess.run([program, *command.split()], cwd=folder, capture_output=True)
            assert done.returncode < 2, done.stderr
            figures[name] = time.perf_counter() - start, len(done.stdout)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    program = parser.parse_args().build.resolve() / "bin/launchcheck"
    small, large = measure(program, 10000), measure(program, 100000)
    for name in COMMANDS:
        (seconds, size), (more_seconds, larger_size) = small[name], large[name]
        output = f", output {larger_size / size:.1f} times" if size else ""
        print(f"{name}: {more_seconds:.2f} s, {more_seconds / seconds:.1f} times{output}")


if __name__ == "__main__":
    main()
