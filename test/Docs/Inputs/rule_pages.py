"""Checks that each rule's bad example gets its finding, and that the fix gets none."""

import json
import re
import subprocess
import sys
from pathlib import Path

pages, folder = map(Path, sys.argv[1:])
folder.mkdir(exist_ok=True)
listing = subprocess.check_output(["launchcheck", "explain"], text=True)
expected: set[tuple[str, str]] = set()
commands = []
for rule in re.findall(r"^launchcheck-([\w-]+):", listing, re.M):
    examples = re.findall(r"```cuda\n(.*?)```", (pages / f"{rule}.md").read_text(), re.S)
    if rule in ("kernel-image", "driver-refused"):
        continue
    bad, good = examples
    source = folder / f"{rule}.cu"
    source.write_text(f"#include <algorithm>\nnamespace bad {{\n{bad}}}\nnamespace good {{\n{good}}}\n")
    marked = next(number for number, line in enumerate(source.read_text().splitlines(), 1) if "// warning" in line)
    expected.add((f"{source.name}:{marked}", rule))
    commands.append({"directory": str(folder), "file": source.name, "command": f"nvcc -arch=sm_90 -c {source.name}"})
(folder / "compile_commands.json").write_text(json.dumps(commands))
run = subprocess.run(
    ["launchcheck", "--enable=all", f"--registers={Path(__file__).parent}/registers.json"],
    cwd=folder,
    capture_output=True,
    text=True,
)
found = set(re.findall(r"^(\S+:\d+):\d+: warning: .*\[launchcheck-(.*)\]", run.stdout, re.M))
# Only their own pages have to read each launch's error, and to expect an empty input.
found = {(at, rule) for at, rule in found if rule not in ("unchecked-launch", "maybe-empty") or at.startswith(rule)}
if found != expected or run.returncode != 1:
    sys.exit(f"missed {expected - found}, unexpected {found - expected}\n{run.stderr}")
