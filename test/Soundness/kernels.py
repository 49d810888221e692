"""Random kernels with their launches. Each compiles as CUDA, and as C++ for Threads.h."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import NamedTuple

PRELUDE = """\
#include <algorithm>
#ifdef __CUDACC__
#define LAUNCH(kernel, grid, block, bytes, ...) kernel<<<grid, block, bytes>>>(__VA_ARGS__)
#define DYNAMIC(type, name) extern __shared__ double room[]; type *name = (type *)room
#define STATIC(type, name, count) __shared__ type name[count]
template <typename T> using Array = T *;
#else
#include "Threads.h"
#endif
static __device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
static int divideUp(int count, int step) { return (count + step - 1) / step; }
"""
# A case is its kernels, and the body of "void caseN(Array<float> out, int n, int m)".
Case = tuple[str, str]
Inputs = tuple[int, int]


def blocks_for(random: Random, count: str, step: int | str) -> str:
    """Mostly enough for the count."""
    other = step * random.choice([2, 4]) if isinstance(step, int) else f"(2 * {step})"
    right = [
        f"({count} + {step} - 1) / {step}",
        f"({count} - 1) / {step} + 1",
        f"divideUp({count}, {step})",
        f"{count} / {step} + ({count} % {step} != 0)",
        f"{count} / {step} + 1",
        f"(int)ceil({count} / (double){step})",
    ]
    wrong = [
        f"{count} / {step}",
        f"std::max({count} / {step}, 1)",
        f"divideUp({count}, {other})",
        f"(int)ceil({count} / {step})",
        f"({count} + {step} / 2) / {step}",
        str(random.choice([1, 4, 40])),
    ]
    size = random.choice(right if random.random() < 0.6 else wrong)
    cap = random.choice([3, 64, 1000])
    capped = [f"std::min({size}, {cap})", f"({size}) > {cap} ? {cap} : ({size})"]
    return random.choice(capped) if random.random() < 0.3 else size


def linear(random: Random, name: str) -> Case:
    block, each = random.choice([4, 32, 100, 128]), random.choice([1, 1, 1, 2, 4])
    index = random.choice(
        ["globalIndex()", "threadIdx.x + blockDim.x * blockIdx.x", f"blockIdx.x * {block} + threadIdx.x"]
    )
    test = random.choice(
        ["if (i < n) @", "if (i >= n) return; @", "if (n > i) @", "if (i <= n - 1) @", "if (n - i > 0) @"]
    )
    write = random.choice(
        ["out[i] = 1;", "*(out + i) = 1;", "{ Array<float> p = out + i; *p = 1; }", "out[n - 1 - i] = 1;"]
    )
    bodies = [f"int i = first + {index}; {test}", *[f"int i = {index}; {test}"] * 4]
    if each > 1:
        bodies = [
            f"for (int k = 0; k < {each}; ++k) {{ int i = ({index}) * {each} + k; if (i < n) @ }}",
            f"int at = ({index}) * {each}; if (at < n) for (int i = at; i < min(n, at + {each}); ++i) @",
            f"for (int k = 0; k < {each}; ++k) "
            f"{{ int i = (blockIdx.x * {each} + k) * {block} + threadIdx.x; if (i < n) @ }}",
        ]
    if random.random() < 0.3:
        bodies = [
            f"for (int i = {index}; i < n; i += blockDim.x * gridDim.x) @",
            f"for (int i = {index}; i < n; i += step) @",
            f"int i = {index}; while (true) {{ if (i >= n) break; @ i += step; }}",
            f"for (int k = 0; k * step < n; ++k) {{ int i = k * step + {index}; if (i < n) @ }}",
            f"int i = {index}; if (i < n) @ i += step; if (i < n) @",
            f"int i = {index}; if (i >= n) return; do {{ @ i += step; }} while (i < n);",
        ]
    body = random.choice(bodies).replace("@", write)
    kernels = f"static __global__ void {name}(Array<float> out, int n, int first, int step) {{ {body} }}\n"
    kernels += f"static __global__ void {name}Tail(Array<float> out, int n, int done) {{ "
    kernels += f"for (int i = done + threadIdx.x; i < n; i += 8) {write} }}"
    start = random.choice(["", "", "", f"n = {random.choice([96, 400, 1025, 4096])};", "n = n * m;"])
    guard = random.choice(["n < 1", "n < 1", f"n < {block}", f"n < 1 || n % {block * each}", "n < 1 || n > 3000"])
    launch = f"LAUNCH({name}, grid, {block}, 0, out, n, 0, grid * {block});"
    done = f"grid * {block * each}"
    launches = [
        *[launch] * 5,
        f"for (int round = 0; round < m; ++round) {launch}",
        f"{launch} if (n > {done}) LAUNCH({name}Tail, 1, 8, 0, out, n, {done});",
        f"{launch} for (int i = {done}; i < n; ++i) {write}",
        f"for (int at = 0; at < n; at += {done}) "
        f"LAUNCH({name}, grid, {block}, 0, out + at, n - at, 0, grid * {block});",
        f"for (int at = 0; at < n; at += {done}) LAUNCH({name}, grid, {block}, 0, out, n, at, grid * {block});",
    ]
    grid = blocks_for(random, "n", block * each)
    host = f"{start} if ({guard}) return; WANT(n); int grid = {grid}; {random.choice(launches)}"
    return kernels, host


def plane(random: Random, name: str) -> Case:
    wide, high = random.choice([(16, 16), (32, 4), (8, 1), (1, 1)])
    write = random.choice(["out[y * n + x] = 1;", "out[x * m + y] = 1;"])
    x, y = "blockIdx.x * blockDim.x + threadIdx.x", "blockIdx.y * blockDim.y + threadIdx.y"
    body = random.choice([
        f"int x = {x}, y = {y}; if (x < n && y < m) {write}",
        f"int x = {x}, y = {y}; if (x >= n || y >= m) return; {write}",
        f"int x = {x}; if (x < n) for (int y = {y}; y < m; y += gridDim.y * blockDim.y) {write}",
        f"int y = {y}; if (y < m) for (int x = threadIdx.x; x < n; x += blockDim.x) {write}",
    ])  # fmt: skip
    across, down = random.choice([("n", "m")] * 4 + [("m", "n")])
    grid = f"dim3({blocks_for(random, across, wide)}, {blocks_for(random, down, high)})"
    host = f"if (n < 1 || m < 1) return; WANT(long(n) * m); LAUNCH({name}, {grid}, dim3({wide}, {high}), 0, out, n, m);"
    return f"static __global__ void {name}(Array<float> out, int n, int m) {{ {body} }}", host


def capped(random: Random, name: str) -> Case:
    index, size, limit = random.choice([("blockIdx.y", "gridDim.y", 65535), ("threadIdx.x", "blockDim.x", 1024)])
    body = random.choice([
        f"out[{index}] = 1;",
        f"if ({index} < n) out[{index}] = 1;",
        f"for (int i = {index}; i < n; i += {random.choice([size, str(limit)])}) out[i] = 1;",
        f"int i = blockIdx.x * {limit} + {index}; if (i < n) out[i] = 1;",
    ])  # fmt: skip
    parts = random.choice(["1", f"divideUp(n, {limit})"])
    shape = f"dim3({parts}, size), 1" if limit > 1024 else f"{parts}, size"
    cap = random.choice([f"int size = std::min(n, {limit});", f"int size = n; if (size > {limit}) size = {limit};"])
    guard = random.choice(["n < 1", "n < 1", f"n < 1 || n > {limit}"])
    host = f"if ({guard}) return; WANT(n); {cap} LAUNCH({name}, {shape}, 0, out, n);"
    return f"static __global__ void {name}(Array<float> out, int n) {{ {body} }}", host


def shared(random: Random, name: str) -> Case:
    kind, threads = random.choice(["float", "double", "short"]), random.choice([16, 32, 64, 256, 512])
    index = random.choice([
        *["t"] * 4, "t + 1", "t - 1", "2 * t", "t / 32", "t & 31", "t ^ 1", "t % 7",
        "blockDim.x - 1 - t", "t + blockDim.x",
        "t + t / 32", "threadIdx.y * blockDim.x + t", "t + m", "min(t, 31)", "blockIdx.x + t",
    ])  # fmt: skip
    test = random.choice([
        *[""] * 4, "if (t < 32)", "if (t % 32 == 0)", "if (t > 0)", "if (t < n)", "if (t == 0)", "if (m > 1)",
        "if (t + 1 < blockDim.x)", "if (t >= 16) return;", "if (t == blockDim.x - 1)",
    ])  # fmt: skip
    bound = random.choice(["n", "blockDim.x", str(threads), "2 * blockDim.x"])
    use = random.choice([
        *[f"{test} s[{index}] = 1;"] * 4,
        f"{test} out[0] = s[{index}];",
        f"{test} {{ auto rest = s + blockDim.x; rest[t] = 1; }}",
        f"for (int i = t; i < {bound}; i += blockDim.x) s[i] = 1;",
        f"for (int i = 0; i {random.choice(['<', '<=', '!='])} {bound}; ++i) {{ "
        f"{random.choice(['', 'if (i == 5) break;'])} s[i] = 1; }}",
        f"for (int h = {random.choice(['blockDim.x / 2', '32'])}; h > 0; h >>= 1) "
        "{ if (t < h) s[t] = s[t + h]; __syncthreads(); }",
        "for (int h = 1; h < blockDim.x; h *= 2) if (t % (2 * h) == 0) s[t] = s[t + h];",
        f"for (int k = 0; k < 4; ++k) {{ {test} s[k * {threads // 4} + t / 4] = 1; }}",
    ])  # fmt: skip
    is_static = random.random() < 0.4
    room = (
        f"STATIC({kind}, s, {threads * random.choice([1, 1, 1, 2]) // random.choice([1, 1, 2])})"
        if is_static
        else f"DYNAMIC({kind}, s)"
    )
    count = random.choice(
        ["threads", "threads", "threads", "2 * threads", "(threads + 1)", "n", "m", "(threads / 32 + 1)"]
    )
    unit = random.choice([f"sizeof({kind})"] * 4 + ["1", "sizeof(float)"])
    block = random.choice(["threads", "threads", "threads", "dim3(threads, 2)"])
    host = f"if (n < 1 || n > 1024 || m < 0) return; int threads = {random.choice([str(threads)] * 3 + ['n'])}; "
    host += f"LAUNCH({name}, {random.choice([1, 3])}, {block}, {0 if is_static else f'{count} * {unit}'}, out, n, m);"
    kernel = f"static __global__ void {name}(Array<float> out, int n, int m) {{ {room}; int t = threadIdx.x; {use} }}"
    return kernel, host


def offset(random: Random, name: str) -> Case:
    """The reference runs the kernel as it is, and with every type widened."""
    kind = random.choice(["int", "unsigned", "long"])
    row = f"Index({kind}, blockIdx.x)"
    body = random.choice([
        f"for (int c = threadIdx.x; c < m; c += blockDim.x) out[{row} * m + c] = 1;",
        f"if (threadIdx.x < m) {{ auto p = out + {row} * m; p[threadIdx.x] = 1; }}",
        f"out[({row} * {random.choice([32, 100, 4096])} + threadIdx.x) * 2] = 1;",
        f"long at = {row} * m; out[at + threadIdx.x] = 1;",
        "out[(blockIdx.x * 2654435761u >> 20) + threadIdx.x] = 1;",
        f"out[({row} % 1000) * 1000 + threadIdx.x] = 1;",
        f"auto i = {row} * 32 + int(threadIdx.x); if (i < n) out[i] = 1;",
    ])  # fmt: skip
    guard = random.choice(["", "", "", " || long(n) * m > 2000000000", " || n > 30000 || m > 30000"])
    host = f"if (n < 1 || m < 1{guard}) return; LAUNCH({name}, n, 32, 0, out, n, m);"
    return f"static __global__ void {name}(Array<float> out, int n, int m) {{ {body} }}", host


class Family(NamedTuple):
    make: Callable[[Random, str], Case]
    rule: str
    # Those at which a case is run to see whether it has a fault.
    inputs: list[Inputs]


FAMILIES = [
    *[Family(linear, "short-launch", [*product([1, 33, 100, 128, 512, 1025, 2999], [1, 3]), (51200, 1)])] * 3,
    Family(plane, "short-launch", [*product([1, 33, 128, 1025], [1, 3, 35]), (3, 1100), (40, 1100)]),
    Family(capped, "short-launch", [(1, 1), (1024, 1), (1025, 1), (70001, 1)]),
    *[Family(shared, "shared-overrun", [*product([1, 2, 16, 33, 64, 256, 500, 1024], [0, 1, 2, 64, 1024, 20000])])] * 3,
    Family(offset, "index-overflow", [(100000, 100000), (2**31 - 1, 1), (2**27, 32), (30000, 30000)]),
]


def write(seeds: range) -> tuple[str, list[tuple[range, Family]]]:
    """The source, and for each case its lines and its family."""
    lines = [
        *PRELUDE.splitlines(),
        "#ifdef __CUDACC__",
        "#define WANT(count)",
        "#define Index(type, value) type(value)",
        "#endif",
    ]
    cases = []
    for seed in seeds:
        random = Random(seed)
        family = random.choice(FAMILIES)
        kernels, host = family.make(random, f"kernel{seed}")
        first = len(lines) + 1
        lines += [*kernels.splitlines(), f"void case{seed}(Array<float> out, int n, int m) {{ {host} }}"]
        cases.append((range(first, len(lines) + 1), family))
    lines += [
        "#ifndef __CUDACC__",
        f"const Case Cases[] = {{{', '.join(f'case{seed}' for seed in seeds)}}};",
        "#endif\n",
    ]
    return "\n".join(lines), cases
