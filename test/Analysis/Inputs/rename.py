"""Renames what each file declares, and fails if a finding is lost or gained.

Usage: rename.py FILE... -- COMMAND..., where the command runs the plugin.
"""

import re
import subprocess
import sys
from pathlib import Path

# These are a library's too, or a model knows them as a library's.
KEPT = {"main", "x", "y", "z", "at", "TensorBase", "Tensor", "size", "empty", "numel", "begin", "end", "min", "max"}
DECLARATION = re.compile(
    r"(?:Var|Function|Field|CXXMethod|CXXRecord|TemplateParm|EnumConstant)Decl 0x.*?> \S+"
    r"(?: used| referenced| constexpr| struct| class)* (\w+)(?: '| definition|$)",
    re.M,
)
# The last three have the words that may lower a warning to a remark.
PATTERNS = ["q{}", "max_sm_device_{}", "threadsPerBlock{}", "is_empty_check_count_{}"]


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done


def findings(command: list[str], file: Path) -> set[tuple[str, str]]:
    text = run([*command, str(file)]).stderr
    return set(re.findall(r"^[^:\n]*:(\d+):\d+: (?:warning|remark): .*\[launchcheck-(.*)\]$", text, re.M))


def declared_names(command: list[str], file: Path) -> set[str]:
    dump = run([*command, "-Xclang", "-ast-dump", str(file)]).stdout
    return set(DECLARATION.findall(dump[dump.index(f"<{file}:") :])) - KEPT


def rename(text: str, names: set[str], pattern: str) -> str:
    new = {name: pattern.format(number) for number, name in enumerate(sorted(names))}
    # What follows "std::" or "#include" is matched whole, and so stays.
    return re.sub(r"#include.*|std::\w+|\w+", lambda word: new.get(word[0], word[0]), text)


def main() -> int:
    dashes = sys.argv.index("--")
    command, changes = sys.argv[dashes + 1 :], 0
    for file in map(Path, sys.argv[1:dashes]):
        before, names = findings(command, file), declared_names(command, file)
        if not before or not names:
            sys.exit(f"{file} has nothing to compare")
        for pattern in PATTERNS:
            copy = Path(file.name)
            copy.write_text(rename(file.read_text(), names, pattern))
            for line, rule in sorted(before ^ findings(command, copy)):
                changes += 1
                print(f"{file}:{line}: {rule} is {'lost' if (line, rule) in before else 'gained'} with {pattern}")
    return bool(changes)


if __name__ == "__main__":
    sys.exit(main())
