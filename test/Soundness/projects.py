"""Writes random programs whose sizes cross between files.

The launches are in one file. A second defines results, globals and constructors
for them, and a third calls them.
"""

from programs import Writer

HEADER = "struct Sizes { int block = 64, rows = 1; };\nint unseen(int);\nvoid overwrite(int *);\n"
KERNELS = """\
__global__ void plain(int) {}
__global__ void __launch_bounds__(512) bounded(int) {}
extern const void *const Bounded = (void *)bounded, *const Tiled = nullptr;
"""


class ProjectWriter(Writer):
    """In its patterns, @ stands for the program's number."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.number = str(seed)
        self.names = ["n"]

    def variable(self) -> str:
        return self.chance.choice(self.names)

    def expression(self) -> str:
        if self.chance.random() < 0.7:
            return self.pick("$V", "$V", "$V", "$K")
        return self.pick("($E + $E)", "($E * $D)", "($E / $D)", "($E & 255)", "($C ? $E : $E)")

    def condition(self) -> str:
        return self.pick("(a == 1)", "(b > 2)", "(a < b)", "($V > $K)", "($V <= $K)", "($V != 0)")

    def launches(self, *names: str) -> str:
        self.names = list(names)
        launch = ["plain<<<1, $V>>>", "bounded<<<1, $V>>>", "plain<<<dim3(2, $V), 32>>>", "plain<<<$V / $D, 32>>>"]
        guard = ["", "", "if ($C) ", "if ($C) return; ", "unseen(0); "]
        return "".join(f"{self.pick(*guard)}{self.pick(*launch)}(__LINE__);\n" for _ in range(3))

    def calls(self, *callees: str) -> str:
        self.names = ["n", "n", "u", "constant@", "scaled@(n)", "scaled@(8)"]
        before = ["", "", "", "if ($C) return;", "overwrite(&u);", "u = $K;", "if ($C) u = $K;", "if ($C)"]
        calls = (f"{self.pick(*before)} {self.pick(*callees)}\n" for _ in range(3))
        return self.pick("int u = $K;\n") + "".join(calls)

    def files(self) -> list[str]:
        header = """\
extern const int constant@; extern int tuned@;
int scaled@(int n);
struct Setup@ { int block, rows; Setup@(int n); int threads() const; void run(int a, int b); };
void byValue@(int a, int b, int n), byRecord@(int a, int b, const Sizes &s), byGlobal@(int a, int b, int n);
void middle@(int a, int b, int n), top@(int a, int b, int n);
"""
        given = "constant@", "tuned@", "scaled@(8)", "Setup@(16).rows", "Setup@(32).threads()"
        launches = (
            f"void byValue@(int a, int b, int n) {{\n{self.launches('n')}}}\n"
            f"void byRecord@(int a, int b, const Sizes &s) {{\n{self.launches('s.block', 's.rows')}}}\n"
            f"void Setup@::run(int a, int b) {{\n{self.launches('block', 'rows')}}}\n"
            f"void byGlobal@(int a, int b, int n) {{\n{self.launches(*given)}}}\n"
        )
        self.names = ["n"]
        values = self.pick(
            "const int constant@ = $K; int tuned@ = $K;\n"
            "int scaled@(int n) { const int a = 1, b = 3; return $E; }\n"
            "Setup@::Setup@(int n) : block($K) { const int a = 0, b = 0; rows = $E; }\n"
            "int Setup@::threads() const { return block * $D; }\n"
        )
        direct = (
            "byValue@(a, b, $E);",
            "byValue@(1, 3, $E);",
            "byRecord@(a, b, Sizes{$E});",
            "{ Sizes s; s.rows = $E; if (a == 2) overwrite(&s.rows); byRecord@(a, b, s); }",
            "{ Setup@ s($E); s.run(a, b); }",
            "{ Setup@ s(1); s.block = $E; s.run(a, b); }",
        )
        callers = (
            f"void middle@(int a, int b, int n) {{\n{self.calls(*direct)}}}\n"
            f"void top@(int a, int b, int n) {{\n{self.pick('', '', 'tuned@ = 64;')}"
            f"{self.calls('middle@(a, b, $E);', 'middle@(1, 3, $K);', *direct[:1])}}}\n"
        )
        return [text.replace("@", self.number) for text in (header, launches, values, callers)]


def write(seeds: range) -> dict[str, str]:
    parts = ("".join(texts) for texts in zip(*(ProjectWriter(seed).files() for seed in seeds), strict=True))
    header, launches, values, callers = parts
    include = '#include "project.h"\n'
    return {
        "project.h": HEADER + header,
        "launches.cu": include + KERNELS + launches,
        "values.cpp": include + values,
        "callers.cpp": include + callers,
        "main.cpp": "int main() {}\n",
    }


def table(seeds: range, *, only_callers: bool) -> str:
    """What the harness runs: the project's own calls, or also any that another could make."""
    entries = ["middle@", "top@"]
    if not only_callers:
        entries = [
            "byGlobal@",
            *entries,
            "byValue@",
            "[](int a, int b, int n) { for (int m : {0, 1, n}) for (int l : {0, 1, n}) byRecord@(a, b, {m, l}); }",
            "[](int a, int b, int n) { Setup@ s(1); for (int m : {0, 1, n}) for (int l : {0, 1, n})"
            " s.block = m, s.rows = l, s.run(a, b); }",
        ]
    items = "".join(f"{entry},\n".replace("@", str(seed)) for seed in seeds for entry in entries)
    return (
        '#include "project.h"\n#include <initializer_list>\nusing Program = void (*)(int, int, int);\n'
        f"extern const Program Programs[] = {{{items}nullptr}};\n"
    )
