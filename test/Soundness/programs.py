"""Writes random host programs that compute launch sizes.

A program takes two small inputs, which choose its paths, and a size. Each
launch is on a line of its own, and passes that line to its kernel.
"""

import random

PRELUDE = """\
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>
int unseen(int);
void overwrite(int *);
void show(const int &);
__global__ void plain(int) {}
__global__ void __launch_bounds__(512) bounded(int) {}
static __global__ void sealed(int) {}
__global__ void tiled(int i) { __shared__ int t[1024]; t[threadIdx.x] = i; __syncthreads(); printf("%d", t[i]); }
extern const void *const Bounded = (void *)bounded, *const Tiled = (void *)tiled;
#define REQUIRE(c) do { if (!(c)) throw 1; } while (0)
static int ceilDiv(int a, int b) { return (a + b - 1) / b; }
static void twice(int &v) { v *= 2; }
static void put(int *to, int v) { if (v & 1) *to = v; }
template <int N> int atMost(int v) { return v > N ? N : v; }
static int powerOfTwo(int v) { int p = 1; while (p < v && p < 4096) p *= 2; return p; }
struct Shape {
  int threads, rows = 1;
  explicit Shape(int t) : threads(t) {}
  void scale(int by) { threads *= by; }
  dim3 block() const { return dim3(threads); }
};
struct Bump { int &v; ~Bump() { v += 300; } };
struct Owner {
  std::vector<int> items;
  int size, *target = nullptr;
  explicit Owner(int s) : items(2), size(s) {}
  ~Owner() { if (target) *target = size; }
};
static int halvings(int v) { return v > 1 ? 1 + halvings(v / 2) : 0; }
static void countDown(int &v) { again: if (v > 64) { v /= 2; goto again; } }
static std::optional<int> positive(int v) { if (v < 1) return std::nullopt; return v; }
struct Counted {
  int value, *copies;
  Counted(int v, int *c) : value(v), copies(c) {}
  Counted(const Counted &other) : value(other.value * 2), copies(other.copies) { *copies += 32; }
  ~Counted() { *copies += value & 64; }
};
static int byValue(Counted c) { return c.value; }
template <class F> int callCopy(const F &f) { F copy(f); return copy(); }
template <class T, int N = 2> struct Box { T items[N]; T &last() { return items[N - 1]; } };
template <class... T> int sum(T... v) { return (0 + ... + v); }
struct Bits { unsigned low : 6; int high : 10; };
union Pun { int whole; short half[2]; unsigned char byte; };
static int bumpGlobal();
static int scaled(int v, int by = 4, int = bumpGlobal()) { return v * by; }
struct Defaults { int a = 48, b = a * 2, c = scaled(b); };
static void doubleAtEnd(int **p) { **p *= 2; }
static void cleanedUp(int &v) { int *held __attribute__((cleanup(doubleAtEnd))) = &v; }
extern "C" int forward(int);
static int move(int v) { return v * 8; }
static int ceil(int v) { return v + 1000; }
int cudaPick(int v) { return v * 16; }
int global;
static int bumpGlobal() { return global += 8; }
static int untouched = 64, untouchedLarge = 2048;
static dim3 untouchedBlock(32, 48);
static int roundedUp(int v) { int p = 1; v &= 4095; while (p < v) p <<= 1; return p; }
static int apply(int (*f)(int), int v) { return f(v); }
static int firstAbove(int v) { for (int i = 1; i < 40; ++i) if (i * 64 >= v) return i * 64; return 4096; }
static int oddPart(int v) { int n; v = (v & 4095) + 1; for (n = 0; (v & 1) == 0; v >>= 1, n++) {} return v; }
static void countTo(int &v) { for (int i = 0; i < 300; ++i) { if (i == v) return; REQUIRE(i < 200); } }
struct Link { int value, *to; };
struct Setter { Setter(std::shared_ptr<int> to, int v) { *to = v; } };
static int (*const Table[])(int) = {move, ceil, powerOfTwo, atMost<64>};
"""
CONSTANTS = [1, 1, 2, 2, 4, 8, 16, 32, 32, 64, 65, 128, 256, 256, 512, 1024, 0, 2048, 49152, 65535, 65536]
WRAPS_ON_PURPOSE = "// wraps on purpose"
VARIABLES = ["u", "v", "w", "s.threads", "s.rows", "t[0]", "t[1]", "*p", "m[1][0]", "box.last()"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.name = f"program{seed}"
        self.counters = 0

    def pick(self, *choices: str) -> str:
        """Chooses a pattern, and fills in its holes, each on its own."""
        pattern = self.chance.choice(choices)
        holes = {"E": self.expression, "C": self.condition, "K": self.constant, "V": self.variable, "D": self.divisor}
        parts = pattern.split("$")
        return parts[0] + "".join(holes[part[0]]() + part[1:] for part in parts[1:])

    def constant(self) -> str:
        return str(self.chance.choice(CONSTANTS))

    def divisor(self) -> str:
        return str(self.chance.choice([2, 3, 16, 256]))

    def variable(self) -> str:
        return self.chance.choice(VARIABLES)

    def expression(self) -> str:
        if self.chance.random() < 0.62:
            return self.pick(*["$K"] * 5, *["$V"] * 5, "n")
        return self.pick(
            "($E + $E)",
            "($E - $K)",
            "($E * $D)",
            "($E / $D)",
            "($E % $D + 1)",
            "($E & 255)",
            "($E >> 2)",
            "ceilDiv($E, $D)",
            "(int)std::ceil(($E % 99999) / $D.0f)",
            "std::min($E, $K)",
            "std::max($E, 1)",
            "std::clamp($E, 1, 256)",
            "atMost<$K>($E)",
            "($C ? $E : $E)",
            "powerOfTwo($E)",
            "unseen($K)",
            "global",
            "untouched",
            "untouchedLarge",
            "(int)untouchedBlock.y",
            "roundedUp($E)",
            "firstAbove($E)",
            "oddPart($E)",
            "(int)*(volatile int *)&$V",
            "apply(move, $E)",
            "heap->value",
            "Table[(a + $K) & 3]($E)",
            "std::gcd($E & 4095, $K)",
            "(int)items.size()",
            "(int)std::vector<int>($E & 4095).size()",
            "(int)std::pow(10, $E & 3)",
            "(int)std::sqrt($E & 65535)",
            "(int)std::lround(std::log2(($E & 4095) + 1))",
            "__builtin_clz($E | 1)",
            "(2048 + ($E & 7))",
            "halvings($E)",
            "positive($E).value_or($K)",
            "(int)(unsigned char)$E",
            "t[a & 1]",
            "[&] { return $E; }()",
            "(int)((unsigned)$E / 16u)",
            "(int)(((unsigned)$E * 1103515245u + 12345u) / 16777216u)",
            "byValue(Counted($E, &spare))",
            "callCopy([c = Counted($K, &spare)] { return c.value; })",
            "callCopy([=] { return u + t[1]; })",
            "sum($K, $E)",
            "Box<int, 3>{{1, $E}}.items[1]",
            "(int)bits.low",
            "(int)bits.high",
            "pun.whole",
            "(int)pun.byte",
            "m[a & 1][b & 1]",
            "Defaults{$K}.b",
            "forward($K)",
            "move($E)",
            "ceil($E)",
            "cudaPick($E)",
        )

    def condition(self) -> str:
        if self.chance.random() < 0.2:
            return self.pick("($C && $C)", "($C || $C)", "!$C")
        small = self.chance.randint(0, 4)
        return self.pick(
            f"(a == {small})",
            f"(a < {small})",
            f"(b > {small})",
            f"(b != {small})",
            "(a < b)",
            "(n > $K)",
            "(n < 1)",
            "($V > $K)",
            "($V <= $K)",
            "($V == $K)",
            "(unseen(0) > 1)",
            "(global > $K)",
        )

    def launch(self) -> str:
        grid = self.pick("1", "$K", "$E", "dim3(2, $E)", "g", "dim3(1, 1, $V)")
        block = self.pick("32", "$V", "$V", "$E", "dim3($V, 2)", "dim3(1, 1, $E)", "s.block()")
        shared = self.pick("0", "0", "0", "$E")
        kernel = self.pick("plain", "bounded", "sealed", "tiled", "(a ? plain : bounded)")
        return self.chance.choice(
            [
                *[f"{kernel}<<<{grid}, {block}, {shared}>>>(__LINE__);"] * 4,
                f"{self.name}Launch({kernel}, {grid}, {block});",
                f"cuda_{self.name}({kernel}, {grid}, {block});",
                self.pick("plain<<<($Ku - 4294900000u) / 64, 32>>>(__LINE__); " + WRAPS_ON_PURPOSE),
                f"{{ cudaLaunchConfig_t c{{}}; c.gridDim = {grid}; c.blockDim = {block};"
                f" cudaLaunchKernelEx(&c, {kernel}, __LINE__); }}",
            ]
        )

    def owner(self) -> str:
        """A value that passes through smart pointers, and through the library's copies of them."""
        changes = [
            "*one = $E;",
            "other = one;",
            "one.swap(other);",
            "*other = $K;",
            "*($C ? one : other) = $K;",
            "{ auto copy = one; *copy = $K; }",
            "*std::weak_ptr<int>(one).lock() = $K;",
            "*std::make_pair(1, one).second = $K;",
            "std::make_unique<Setter>(one, $K);",
            "[one] { *one = $K; }();",
            "overwrite(one.get());",
            "one = std::make_shared<int>($K);",
            "only->threads = *one;",
            "{ auto moved = std::move(only); moved->scale(2); only = std::move(moved); }",
            "only.reset(new Shape($K));",
            "other.reset(new int($K));",
            "{ int *raw = new int($E); one.reset(raw); *raw += $K; }",
            "one = std::shared_ptr<int>(new int($K));",
            "{ auto spare = one; other = std::move(spare); }",
            "if ($C) only = std::make_unique<Shape>($K);",
        ]
        return self.pick(
            "{ auto one = std::make_shared<int>($K), other = std::make_shared<int>($E);"
            " auto only = std::make_unique<Shape>($K);\n"
            + " ".join(self.chance.sample(changes, self.chance.randint(0, 3)))
            + f" $V = {self.pick('*one', '*one', '*other', 'only->threads')}; }}"
        )

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.chance.randint(1, 3 if depth else 9)
        return "{\n" + "".join(self.statement(depth + 1, in_loop) + "\n" for _ in range(count)) + "}"

    def statement(self, depth: int, in_loop: bool) -> str:
        kind = self.chance.random()
        if kind < 0.3:
            return self.launch()
        if kind < 0.31:
            change = self.pick("", "$V = $K;")
            return f"{{ std::function<void()> kept = [&] {{\n{self.launch()}\n}}; {change} kept(); }}"
        if kind < 0.35:
            return self.owner()
        if kind < 0.58 or depth > 2:
            return self.pick(
                "$V = $E;",
                "$V = $K;",
                "$V += $K;",
                "++$V;",
                "twice($V);",
                "put(&$V, $E);",
                "g.y = $E;",
                "g = dim3($E, $K);",
                "s.scale($D);",
                "s = Shape($E);",
                "overwrite(&$V);",
                "show($V);",
                "global = $E;",
                "countDown($V);",
                "countTo($V);",
                "p = $C ? &u : &v;",
                "std::swap($V, $V);",
                "t[b & 1] = $E;",
                "[&] { $V = $E; }();",
                "{ Bump bump{$V}; }",
                "{ Owner o($E); o.target = &$V; o.items.push_back(1); $V = o.size; }",
                "std::tie($V, $V) = std::make_tuple($E, $K);",
                "{ int &r = $V; r = $E; }",
                "{ Counted first($E, &$V); Counted second = first; $V = second.value; }",
                "{ auto set = [&, c = Counted($K, &$V)]() mutable { $V = c.value; }; auto again = set; again(); }",
                "bits.low = $E;",
                "bits.high += $E;",
                "$V = (bits.high = $E);",
                "pun.whole = $E;",
                "pun.half[a & 1] = $E;",
                "(&m[0][0])[a & 3] = $E;",
                "for (int *q = m[0], i = 0; i < 4; ++i) q[i] = $K;",
                "$V = scaled($K);",
                "$V = Defaults().c;",
                "cleanedUp($V);",
                "$V = spare;",
                "heap->value = $E;",
                "heap = new Link{$E, &$V};",
                "*heap->to = $E;",
                "overwrite(&heap->value);",
                "items.resize($E & 4095);",
                "items.push_back($E);",
                "if (!items.empty()) items.pop_back();",
                "std::vector<int>($K & 4095).swap(items);",
                "{ std::vector<int> *far = &items; unseen(0); far->assign($K & 4095, 0); far->emplace_back(); }",
                "{ std::function<void()> kept = [&] { $V = $E; }; if ($C) kept(); }",
                "{ void *hidden = &$V; *(int *)hidden = $E; }",
                "REQUIRE(n % $D == 0);",
            )
        if kind < 0.68:
            jumps = ["if ($C) break;", "if ($C) continue;"] if in_loop else []
            return self.pick(
                "if ($C) return;", "REQUIRE($C);", "if (n < 1 || n > $K) return;", "if ($C) goto end;", *jumps
            )
        if kind < 0.82:
            otherwise = self.pick("", " else " + self.block(depth, in_loop))
            return f"if ({self.condition()}) {self.block(depth, in_loop)}{otherwise}"
        if kind < 0.87:
            cases = (
                f"{label}: {self.block(depth, in_loop)} {self.pick('break;', 'break;', '')}\n"
                for label in ["case 0", "case 2", self.pick("default", "case 3")]
            )
            return f"switch ({self.pick('a', 'b', '$V')}) {{\n{''.join(cases)}}}"
        if kind < 0.9:
            return f"try {self.block(depth, in_loop)} catch (int) {self.block(depth, in_loop)}"
        self.counters += 1
        i = f"i{self.counters}"
        head = self.pick(
            f"int {i} = 0; {i} < 3; ++{i}",
            f"int {i} = 0; {i} < a; ++{i}",
            f"int {i} : {{32, $K}}",
            f"int {i} : std::vector<int>{{$K, 64}}",
            f"int {i} = 16; {i} <= $K; {i} *= 4",
            *[f"int {i} = 1; {i} < 300; ++{i}"] * (depth == 1),
        )
        return f"for ({head}) {{\n{self.pick(f'$V = {i};', f'$V += {i};', '')} {self.block(depth, True)} }}"

    def program(self) -> str:
        return (
            f"static void {self.name}Launch(void (*kernel)(int), dim3 grid, dim3 block) {{\n"
            "kernel<<<grid, block>>>(__LINE__); }\n"
            f"static void {self.name}Inner(void (*kernel)(int), dim3 grid, dim3 block) {{\n"
            "kernel<<<grid, block>>>(__LINE__); }\n"
            f"void cuda_{self.name}(void (*kernel)(int), dim3 grid, dim3 block) {{\n"
            f"{self.name}Inner(plain, 1, 32); {self.name}Inner(kernel, grid, block); }}\n"
            f"void {self.name}(int a, int b, int n) {{\n"
            + self.pick("int u = $K, v = 64, w = 32, t[2] = {16, $K}, *p = &w; Shape s(128); dim3 g(4); global = 8;\n")
            + self.pick(
                "int spare = 0, m[2][2] = {{8, 64}, {$K, 256}}; Box<int> box{{1, $K}}; Bits bits{}; Pun pun{$K};\n"
            )
            + self.pick("Link *heap = new Link{$K, &v}; std::vector<int> items($K & 4095);\n")
            + self.block(0, False)
            + "\nend:; }\n"
        )


def write(seeds: range) -> str:
    names = "".join(f"program{seed}, " for seed in seeds)
    programs = "".join(Writer(seed).program() for seed in seeds)
    table = f"using Program = void (*)(int, int, int);\nextern const Program Programs[] = {{{names}nullptr}};\n"
    return PRELUDE + programs + table
