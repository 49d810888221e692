"""Checks which source files include which. docs/architecture.md has the map."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Each folder may use those before it.
LAYERS = {
    "lib/Analysis": [
        "Source",
        "Values",
        "Memory",
        "Engine",
        "Models",
        "Kernel",
        "Verdicts",
        "Checks",
        "Project",
        "Fixes",
    ],
    "lib/Instrument": ["Host", "Device"],
    "runtime": ["Host", "Driver", "Frames", "Report", "Repair", "Check", "Intercept"],
}
# A file that matches the first pattern may not reach a header that matches the second.
BARRIERS = [
    ("lib/Rules/", "include/launchcheck/(?!Rules/)", "the rules use nothing"),
    ("lib/Formats/", "include/launchcheck/(?!Rules/|Formats/)", "a library uses only those above it"),
    ("lib/Advice/", "include/launchcheck/(?!Rules/|Formats/|Advice/)", "a library uses only those above it"),
    ("lib/Twin/", "include/launchcheck/(?!Rules/|Formats/|Twin/)", "a library uses only those above it"),
    ("lib/Ptx/", "include/launchcheck/(?!Rules/|Formats/|Twin/|Ptx/)", "a library uses only those above it"),
    ("lib/Nvcc/", "include/launchcheck/(Analysis|Instrument|Runtime)/", "a library uses only those above it"),
    ("runtime/|lib/(Rules|Formats|Advice|Twin|Ptx)/", "(llvm|clang)/", "the runtime has no LLVM"),
    ("lib/Analysis/Values/", "lib/Analysis/Source/", "values know no statement"),
    ("lib/Analysis/Engine/", ".*/KnownFunctions.h", "the engine knows no function by name"),
    ("lib/Analysis/(Models|Kernel|Verdicts|Checks|Project|Fixes)/", ".*/Machine.h", "control flow is the engine's"),
    (
        r"lib/Analysis/(.*\.h|Values/(Ranges|Path)\.|Memory/Memory\.|Engine/|Models/|Verdicts/(Proof|Sites|KernelTable)\.)",
        ".*/ForFindings.h",
        "no proof may read a presumption",
    ),
    (r"lib/Analysis/Verdicts/(Proof|Sites|KernelTable)\.", ".*/(Cases|Witness).h", "no proof may rest on a witness"),
]


def layer(file: str) -> tuple[str, int] | None:
    """The group, and the folder's place in it. The group's own files come last."""
    for group, folders in LAYERS.items():
        if file.startswith(f"{group}/"):
            folder, *rest = file.removeprefix(f"{group}/").split("/")
            return group, folders.index(folder) if rest else len(folders)
    return None


def read_includes(root: Path, file: str) -> Iterator[str]:
    own = layer(file)
    places = [str(Path(file).parent), "include", *(own[:1] if own else [])]
    for name in re.findall(r'^#include ["<](.*)[">]', (root / file).read_text(), re.M):
        found = [(root / place / name).resolve() for place in places if (root / place / name).is_file()]
        yield str(found[0].relative_to(root)) if found else name


def violations(root: Path) -> Iterator[str]:
    files = [
        str(path.relative_to(root))
        for top in ("include", "lib", "runtime")
        for path in sorted((root / top).rglob("*"))
        if path.suffix in (".h", ".cpp")
    ]
    includes = {file: list(read_includes(root, file)) for file in files}
    for file in files:
        reached = list(includes[file])
        for header in reached:
            reached += [further for further in includes.get(header, []) if further not in reached]
        for header in includes[file]:
            own, other = layer(file), layer(header)
            if other and not (own and own[0] == other[0] and own[1] >= other[1]):
                yield f"{file} includes {header}, which is not above it"
        for user, used, reason in BARRIERS:
            if re.match(user, file):
                yield from (f"{file} reaches {header}: {reason}" for header in reached if re.match(used, header))
        code = re.sub(r"//.*|#include.*|assert\([^;]*;", "", (root / file).read_text())
        if file.startswith("lib/Analysis/Engine/") and (name := re.search('".*"', code)):
            yield f"{file} has the string {name[0]}: names belong in a model"

    modules = TopologicalSorter[str]()
    for file in filter(re.compile("runtime/").match, files):
        module = file.split(".")[0]
        modules.add(module, *{header.split(".")[0] for header in includes[file]} - {module})
    try:
        modules.prepare()
    except CycleError as cycle:
        yield "these include each other: " + ", ".join(sorted(set(cycle.args[1])))


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]).resolve())) or None)
