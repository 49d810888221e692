"""Writes random programs that each have a fault with a kind of fix, and what each is meant to do."""

from dataclasses import dataclass, field
from random import Random


@dataclass
class Program:
    """In its text, $ stands for the seed, and «faulty|meant» for what differs from the reference."""

    before: str
    setup: str
    launch: str
    tile: int = 1
    width: int = 1
    after: str = ""
    # It also has to be right when there is no work.
    may_be_empty: bool = False
    kind: str = field(default="", init=False)


def value(pick: Random) -> str:
    """An argument, which may have an effect or read what an effect changes."""
    return pick.choice(["7", "7", "n % 5", "++count", "next$(count)", "count++ + 2", "*&count + 1", "twice$(n)"])


def grid_of(pick: Random, sizes: list[str]) -> tuple[str, str]:
    """The statements that make a grid, and the operand that gives it."""
    name = pick.choice(["grid", "blocks", "shape"])
    listed = ", ".join(sizes)
    fields = "".join(f"  {name}.{axis} = {size};\n" for axis, size in zip("xyz", sizes, strict=True))
    return pick.choice(
        [
            ("", f"dim3({listed})"),
            (f"  dim3 {name}({listed});\n", name),
            (f"  const dim3 {name} = dim3({listed});\n", name),
            (f"  dim3 {name};\n{fields}", name),
        ]
    )


def long_grid(pick: Random) -> Program:
    axis, other = pick.sample("yz", 2)
    tile = pick.choice([1, 1, 2, 4])
    index, size, before, start = f"blockIdx.{axis}", f"gridDim.{axis}", "", ""
    way = pick.choice(["plain"] * 8 + ["macro", "macro", "copy", "lambda", "target", "helper", "other helper", "taken"])
    if way == "macro":
        before, index, size = f"#define AT$ {index}\n#define ALL$ ({size})\n", "AT$", "ALL$"
    elif way == "copy":
        start, index = "  const uint3 place = blockIdx;\n", f"place.{axis}"
    elif way == "lambda":
        start, index = f"  auto place = [&] {{ return {index}; }};\n", "place()"
    elif way == "target":
        start = f"#if __CUDA_ARCH__ >= 700\n  int place = {index};\n#else\n  int place = 0 + {index};\n#endif\n"
        index = "place"
    elif way == "helper":
        before, index = f"__device__ unsigned place$() {{ return {index}; }}\n", "place$()"
    elif way == "other helper":
        before, start = "__device__ unsigned lane$() { return blockIdx.x; }\n", "  v += lane$();\n"
    elif way == "taken":
        start = f"  int first{axis.upper()} = 3, block{axis.upper()} = 4;\n"
        start += f"  v += first{axis.upper()} * block{axis.upper()};\n"
    row = f"{index} * {pick.choice([str(tile), 'blockDim.y'])} + threadIdx.y"
    store = f"out[(size_t(row) * 2 + blockIdx.x) * 2 + blockIdx.{other}] +="
    loop = f"  for (int row = {row}; row < n; row += {size} * {tile})\n"
    body = pick.choice(
        [
            f"  int row = {row};\n  if (row < n)\n    {store} row + v;\n",
            f"  int row = {row};\n  if (row >= n) return;\n  {store} ({size} - {index}) * v;\n",
            f"  int row = ({size} - 1 - {index}) * {tile} + threadIdx.y;\n  if (row < n) {store} -{index} % 7 + v;\n",
            f"  __shared__ int tile[4];\n  int row = {row};\n  tile[threadIdx.y] = row + v;\n  __syncthreads();\n"
            f"  if (row >= n) return;\n  {store} tile[blockDim.y - 1 - threadIdx.y];\n",
            f"{loop}    {store} row * 3 + v;\n",
            f"{loop}    {store} {size} + v;\n",
            f"{loop}    {store} v++;\n",
            f"{loop}    {store} row;\n  atomicAdd(out + size_t(n) * 4, 1);\n",
            f"  int all = gridDim.x * gridDim.{other} * {size} * blockDim.y;\n"
            "  if (atomicAdd(out, 1) == all - 1) out[1] = all;\n  atomicAdd(out + 2, v);\n",
        ]
    )
    head = pick.choice(["static __global__ void k$(int *out", "template <typename T> __global__ void k$(T *out"])
    kernel = f"{before}{head}, int n, int v) {{\n{start}{body}}}\n"
    count = "n" if tile == 1 else f"(n + {tile - 1}) / {tile}"
    setup, grid = grid_of(pick, ["2", count, "2"] if axis == "y" else ["2", "2", count])
    after = pick.choice(["", "", "", f"  k$<<<dim3(2, 2, 2), dim3(1, {tile})>>>(out, 1, 5);\n"])
    if pick.random() < 0.05:
        after += "  void (*pointer)(int *, int, int) = k$;\n  pointer<<<1, 1>>>(out, 1, 5);\n"
    launch = f"k$<<<{grid}, dim3(1, {tile}){pick.choice(['', ', 0, 0'])}>>>(out, n, {value(pick)})"
    return Program(kernel, setup, launch, tile, 4, after)


def guarded(pick: Random, index: str) -> str:
    work = pick.choice(
        [
            "out[i] += i + v;",
            "out[i] += i % 5 + v;",
            "out[i] += (i * 2654435761u) >> 7;",
            "out[i] += v++;",
            "for (int j = 0; j < 3; ++j) { if (j == v) break; out[i] += j + 1; }",
            "if (i % 3 == 0) return;\n    out[i] += v;",
        ]
    )
    start = f"  {pick.choice(['int', 'const int', 'unsigned', 'size_t'])} i = {index};\n"
    body = pick.choice([f"  if (i < n) {{\n    {work}\n  }}\n", f"  if (i >= n)\n    return;\n  {work}\n"])
    return f"static __global__ void k$(int *out, int n, int v) {{\n{start}{body}}}\n"


def short_launch(pick: Random) -> Program:
    whole = "(n + 3) / 4"
    size = pick.choice(["n / 4", "n >> 2", f"std::min({whole}, 65535)", f"{whole} > 4096 ? 4096 : {whole}"])
    axis = pick.choice("xxy") if whole in size else "x"
    kernel = guarded(pick, f"blockIdx.{axis} * {pick.choice(['4', f'blockDim.{axis}'])} + threadIdx.{axis}")
    size = f"«{size}|{whole}»"
    setup, grid = grid_of(pick, [size, "1", "1"] if axis == "x" else ["1", size, "1"])
    return Program(kernel, setup, f"k$<<<{grid}, {'4' if axis == 'x' else 'dim3(1, 4)'}>>>(out, n, 7)", 4)


def short_block(pick: Random) -> Program:
    return Program(guarded(pick, "threadIdx.x"), "", "k$<<<1, «std::min(n, 1024)|n»>>>(out, n, 7)")


def empty(pick: Random) -> Program:
    setup, grid = pick.choice([grid_of(pick, ["(n + 3) / 4", "1", "1"]), ("", "(n + 3) / 4")])
    kernel = guarded(pick, "blockIdx.x * blockDim.x + threadIdx.x")
    return Program(kernel, setup, f"k$<<<{grid}, 4>>>(out, n, {value(pick)})", 4, may_be_empty=True)


def opt_in(pick: Random) -> Program:
    kernel = f"{pick.choice(['static ', ''])}__global__ void k$(int *out, int n, int v) {{\n"
    kernel += "  extern __shared__ char room[];\n  room[n - 1] = v;\n  __syncthreads();\n  out[0] += room[n - 1];\n}\n"
    setup, size = pick.choice([("", "n"), ("", "n + 8"), ("  size_t bytes = n * sizeof(char);\n", "bytes")])
    after = ""
    if pick.random() < 0.4:
        after = "  k$<<<1, 1, 40000>>>(out, 40000, 1);\n"
    elif pick.random() < 0.5:
        setup += "  cudaFuncSetAttribute(k$, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);\n"
        after = "  k$<<<1, 1, 100000>>>(out, 100000, 1);\n"
    return Program(kernel, setup, f"k$<<<1, 1, {size}>>>(out, n, {value(pick)})", after=after)


def overflow(pick: Random) -> Program:
    row = "«row|(long long)row»"
    body = pick.choice(
        [
            f"  sparse[{row} * pitch + t] = row + t + 1;\n",
            f"  «int|long long» at = {row} * pitch;\n  sparse[at + t] = row + 1;\n",
            f"  const «int|long long» at = {row} * pitch + t;\n  sparse[at] = unsigned(at) * 2654435761u >> 24;\n",
            f"  char *line = sparse + {row} * pitch;\n  line[t] = row + 1;\n",
            f"  «int|long long» at = {row} * pitch;\n  at += t;\n  if (t > 0) sparse[at - 1] = t + row;\n",
            f"  if (t > 0) sparse[{row} * pitch + («threadIdx.x|t» - 1)] = t + row;\n",
            f"  int left = threadIdx.x - 1;\n  sparse[{row} * pitch + left + 1] = t + row;\n",
            f"  «int|long long» at = {row} * pitch, end = 4;\n  if (t < end) sparse[at + t] = t + row;\n",
        ]
    )
    kernel = "static __global__ void k$(char *sparse, int pitch) {\n  int row = blockIdx.x, t = threadIdx.x;\n"
    return Program(f"{kernel}{body}}}\n", "  if (rows < 1 || pitch < 4) return 0;\n", "k$<<<rows, 4>>>(sparse, pitch)")


FAMILIES = [long_grid] * 10 + [short_launch] * 3
FAMILIES += [short_block, empty, empty, opt_in, opt_in, overflow, overflow]


def statement(pick: Random, launch: str) -> tuple[str, str]:
    """A macro, and the launch in one of the places where people write one."""
    return pick.choice(
        [
            ("", f"  {launch};\n"),
            ("", f"  {launch.replace('>>>(', '>>>(' + chr(10) + ' ' * 6)}; // all of it\n"),
            ("", f"  if (out)\n    {launch};\n  else\n    count = 9;\n"),
            ("", f"  if (!out) count = 9; else {launch};\n"),
            ("", f"  for (int round = 0; round < 2; ++round)\n    {launch};\n"),
            ("", f"  switch (rows) {{\n  case 9:\n    {launch};\n    break;\n  default:\n    count = 9;\n  }}\n"),
            (f"#define START$() {launch}\n", "  if (out) START$(); else count = 9;\n"),
            (f"#define START$(to) \\\n  {launch.replace('(out', '(to')};\n", "  START$(out)\n"),
            ("#define WITH$(...) __VA_ARGS__()\n", f"  WITH$([&] {{\n    {launch};\n  }});\n"),
        ]
    )


def write(seed: int) -> tuple[str, Program]:
    pick = Random(seed)
    family = pick.choice(FAMILIES)
    program = family(pick)
    program.kind = family.__name__.replace("_", " ")
    macro, launch = statement(pick, program.launch)
    text = f"{program.before}{macro}"
    text += "static int next$(int &count) { return ++count; }\nstatic int twice$(int n) { return n % 9 * 2; }\n"
    text += "int run$(int *out, int n, char *sparse, int rows, int pitch) {\n  int count = 0;\n"
    text += f"  if (n < {int(not program.may_be_empty)}) return 0;\n"
    text += f"{program.setup}{launch}{program.after}  return count;\n}}\n"
    return text.replace("$", str(seed)), program
