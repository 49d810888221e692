"""Runs a page's examples here. Each line of output that the page shows must be part of one that is printed."""

import re
import subprocess
import sys
from pathlib import Path


def normal(line: str) -> str:
    return re.sub(r" on .* \[", " on a GPU [", " ".join(line.replace(str(Path.cwd()), "/src").split()))


page = Path(sys.argv[1]).read_text()
for code, name in re.findall(r"```python\n(# (\S+)\n.*?)```", page, re.S):
    Path(name).write_text(code)
examples = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.S)
for command, shown in examples:
    output = subprocess.run(command.split(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    printed = map(normal, output.splitlines())
    for wanted in map(normal, shown.splitlines()):
        if wanted != "..." and not any(wanted in line for line in printed):
            sys.exit(f"{command} did not print this in its place:\n{wanted}\n\n{output}")
print(len(examples), "examples hold")
