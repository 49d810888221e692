"""Writes random index arithmetic that has defined behaviour for any index.

The code reads threadIdx and the like, `N` (an unsigned) and `Far` (bytes), and adds to the 64-bit `Sum`.
It follows PRELUDE, and a `constexpr bool Hides` keeps the compiler from seeing how an index is made.
"""

import random
import re

Extent = tuple[int, int, int]

PRELUDE = """
template <bool Hides> __device__ __forceinline__ unsigned word(unsigned Value) {
  if (Hides) asm("" : "+r"(Value));
  return Value;
}
"""
LIMITS = {"blockIdx.y": 65535, "blockIdx.z": 65535, "threadIdx.z": 64, "threadIdx.y": 1024, "threadIdx.x": 1024}
SIZES = {"blockIdx": "gridDim", "threadIdx": "blockDim"}
NARROW = ["unsigned char", "signed char", "unsigned short", "short"]
ELEMENTS = ["unsigned char", "unsigned char", "unsigned short", "unsigned"]
WORDS = [2**31, 2**32]


class IndexCode:
    """Code around one index, whose constants lie where its limit decides whether a sum wraps."""

    def __init__(self, chance: random.Random):
        self.chance = chance
        self.index = chance.choice([*LIMITS, "blockIdx.y", "blockIdx.y"])
        self.limit = LIMITS[self.index]
        register, axis = self.index.split(".")
        self.size = f"{SIZES[register]}.{axis}"
        self.edge = chance.choice(WORDS)
        # With this size, the index times the stride just reaches the edge.
        self.reaches = int(self.limit * chance.uniform(1.01, 3))
        self.stride = chance.choice([self.edge // self.reaches] * 3 + [1, 3, 32, 1000, 2 ** chance.randint(0, 25)])
        self.element = chance.choice(ELEMENTS)
        self.text = "".join(f"  {self.statement()}\n" for _ in range(chance.randint(1, 3)))

    def shape(self) -> tuple[Extent, Extent]:
        """A grid and a block, with the index's axis out of range."""
        choose = self.chance.choice
        size = choose([self.limit + choose([1, 2, 9]), self.reaches + choose([-1, 0, 1, 2]), self.limit * 4])
        size = max(size, self.limit + 1)
        grid, block = [choose([1, 1, 2]), 1, 1], [choose([1, 2, 5]), choose([1, 1, 2]), 1]
        (grid if self.index.startswith("block") else block)["xyz".index(self.index[-1])] = size
        return (grid[0], grid[1], grid[2]), (block[0], block[1], block[2])

    def argument(self) -> int:
        """A value for N."""
        return self.chance.choice([8, 1000, 2**32 - 1, max(self.offset() - 1, 0), self.chance.randrange(2**32)])

    def offset(self) -> int:
        """Often the largest that cannot wrap within the limit."""
        room = (self.edge - 1 - self.stride * self.limit - 2048) % 2**32
        return int(self.chance.choice([1, 7, 1000, self.stride, room, room, room // 2, self.chance.randrange(2**32)]))

    def position(self) -> str:
        rest = self.chance.choice(["", "", " + threadIdx.x", " + (N & 255)", " + blockIdx.x", " + blockDim.y"])
        return self.chance.choice(
            [
                *[f"({self.index} * {self.stride}U{rest})"] * 6,
                f"({self.size} * {self.stride}U{rest})",
                f"(({self.size} - 1 - {self.index}) * {self.stride}U{rest})",
                f"(({self.size} - 1 - {self.index}) * {self.stride}U{rest} + {self.offset()}U)",
                f"(({self.index} - 1) * {self.stride}U{rest})",
                f"(({self.limit}U - {self.index}) * {self.stride}U{rest})",
                f"({self.index} * blockDim.x * {max(self.stride // 1024, 1)}U{rest})",
                f"({self.index} * N{rest})",
                f"({self.index} * gridDim.x{rest})",
                f"(N * {2 ** self.limit.bit_length()}U + {self.index})",
                f"(({self.index} {self.chance.choice(['/ 3', '>> 1', '& ~3U', '| 1'])}) * {self.stride}U{rest})",
                f"unsigned((unsigned long long){self.index} * {self.stride}{rest})",
                f"({self.index} + {self.offset()}U)",
            ]
        )

    def value(self, depth: int = 2) -> str:
        choose = self.chance.choice
        if not depth:
            return choose([self.index, self.index, self.size, self.position()])
        inner, small = self.value(depth - 1), choose([1, 2, 3, 7, 16, 100, 190, 255])
        near = self.limit + choose([-1, 0, 1, 2])
        return choose(
            [
                inner,
                f"({inner} {choose('+-*')} {choose([small, near, self.offset()])}U)",
                f"({inner} {choose('/%&|^')} {choose([small, near, 2 ** near.bit_length()])}U)",
                f"({inner} {choose(['<<', '>>'])} {choose([1, 4, 6, 10, 15, 16, 21])})",
                f"({inner} {choose('+-|^')} {self.value(0)})",
                f"({choose(['N', inner])} {choose('/%')} {self.size})",
                f"unsigned(int({inner}) {choose(['/', '%', '>>'])} {choose([2, 3, 16])})",
                f"unsigned(({choose(NARROW)})({inner} + {choose([0, small])}))",
                f"{choose(['min', 'max'])}({inner}, {near}U)",
                f"({self.condition()} ? {inner} : {small}U)",
                f"unsigned({choose(['__clz', '__popc'])}({inner}))",
                f"unsigned((unsigned long long){inner} * {self.stride} {choose('/%')} {choose(['1000', '(N | 1)'])})",
            ]
        )

    def condition(self) -> str:
        choose = self.chance.choice
        bound = choose([self.limit + choose([-1, 0, 1]), self.limit * self.stride % 2**32, 0, 2**31])
        cast = choose(["unsigned", "int", "(long long)", "(unsigned long long)"])
        return f"{cast}({self.value(0)}) {choose(['<', '<=', '>', '==', '!='])} {cast}({bound}U)"

    def access(self, index: str, start: str = "") -> str:
        """`start` is the first value of a counter in the index."""
        choose = self.chance.choice
        element = choose([self.element] * 5 + ELEMENTS)
        cast = choose([*["int" if self.edge == 2**31 else "unsigned"] * 6, "int", choose(NARROW)])
        # In any launch, NVVM takes an unsigned sum that becomes an int not to pass 2**31. An argument would show that.
        if cast == "int" and re.search(r"\bN\b(?! & 255)", index + start):
            cast = "unsigned"
        index = f"({cast})word<Hides>({index})"
        if self.chance.random() < 0.1:
            return f"Sum = Sum * 3 + (long long){index} * {choose(['1', '12', 'N'])};"
        return f"Sum = Sum * 3 + (({element} *)Far)[{index}];"

    def ring(self) -> str:
        """Two places in a row, of which the second wraps round in a launch that reaches the edge."""
        stride = 2**32 // self.reaches
        row, room = f"{self.index} * {stride}U + threadIdx.x", 2**32 - stride * self.limit
        offsets = [0, self.chance.choice([1, stride // 2, room // 2, max(room - 70000, 9)])]
        return "".join(f"Sum = Sum * 3 + (({self.element} *)Far)[{row} + {offset}U];" for offset in offsets)

    def statement(self) -> str:
        choose = self.chance.choice
        at, offset = choose([self.position(), self.position(), self.value()]), self.offset()
        step = max(offset // choose([3, 8, 40]), 1)
        end = min(offset, 2**32 - 1 - step)
        unroll = choose(["", '_Pragma("unroll 1") '])
        neighbours = self.access(f"{at} + J") + self.access(f"{at} + J + {choose([1, offset // 2, offset])}U")
        shrink = choose(["/= 4", ">>= 9"])
        narrow = choose(["unsigned char", "unsigned short"])
        return choose(
            [
                f"Sum = Sum * 3 + {self.value(3)};",
                *[self.ring()] * 2,
                f"if ({self.condition()}) {self.access(at)}",
                f"{self.access(at)} {self.access(f'{at} + {offset}U')}",
                self.access(f"{at} + {offset}U") + self.access(f"{at} {choose('+-')} {self.offset()}U"),
                f"{unroll}for (unsigned J = 0; J < {end}U; J += {step}U) {self.access(f'{at} + J')}",
                f"{unroll}for (unsigned J = 0; J < N % 9; ++J) {self.access(f'{at} + J * {step}U')}",
                f"{unroll}for (unsigned I = {at}, J = 0; J < 5; I += {step}U, ++J) {self.access('I', at)}",
                f"{unroll}for (unsigned I = {at}, J = 0; I < N && J < 9; I += {self.size}, ++J) {self.access('I', at)}",
                f"{unroll}for (unsigned I = {self.index}; I < {self.limit + 50}; I += {self.limit // 4}) "
                + self.access(f"I * {self.stride}U + {offset}U"),
                f"{unroll}for ({narrow} I = {self.index}, J = 0; J < 9; I += 20, ++J) {self.access('I')}",
                f"{unroll}for (unsigned J = 0; J < {end // 2}U; J += {step}U) {{{neighbours}}}",
                f"{unroll}for (int J = 0; J < int(N % 16); ++J) {{{neighbours}}}",
                f"{unroll}for (unsigned J = {step * 3 % 2**31}U; J > 5; J {shrink}) {{{neighbours}}}",
                self.access(f"{at} + N") + self.access(f"{at} + N + {offset}U"),
                f"if (N < {offset}U) {self.access(f'{at} + N')}",
                f"if (N < {offset}U) {self.access(f'{at} + N + 1')}",
            ]
        )
