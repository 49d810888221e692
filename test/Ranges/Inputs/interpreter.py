"""Runs one thread of a kernel's integer PTX, with any values in the index registers."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass

LOCAL_MEMORY = 1 << 60
MOST_STEPS = 20000
COMPARISONS = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}


class TooLong(Exception):
    """The thread is in a long loop."""


@dataclass
class Instruction:
    guard: str | None
    opcode: str
    modifiers: list[str]
    operands: list[str]
    types: list[tuple[str, int]]


def cut(value: int, kind: tuple[str, int]) -> int:
    letter, bits = kind
    value &= (1 << bits) - 1
    return value - (1 << bits) if letter == "s" and value >> (bits - 1) else value


def quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else -1


def remainder(a: int, b: int) -> int:
    return a - b * quotient(a, b)


def select(a: int, b: int, condition: int) -> int:
    return a if condition & 1 else b


OPERATIONS: dict[str, Callable[..., int]] = {
    "abs": abs,
    "add": operator.add,
    "and": operator.and_,
    "cvt": int,
    "cvta": int,
    "div": quotient,
    "max": max,
    "min": min,
    "mov": int,
    "neg": operator.neg,
    "not": operator.invert,
    "or": operator.or_,
    "popc": int.bit_count,
    "rem": remainder,
    "selp": select,
    "sub": operator.sub,
    "xor": operator.xor,
}


class Kernel:
    def __init__(self, body: str):
        self.code: list[Instruction] = []
        self.labels: dict[str, int] = {}
        for line in re.sub(r"//.*|\.loc\s.*", "", body).split(";"):
            while label := re.match(r"[\s{}]*([$\w]+):", line):
                self.labels[label[1]] = len(self.code)
                line = line[label.end() :]
            if found := re.fullmatch(r"[\s{}]*(?:@(\S+)\s+)?([a-z][\w.]*)\s*(.*)", line, re.S):
                opcode, *modifiers = found[2].split(".")
                types = [(m[0], int(m[1:])) for m in modifiers if re.fullmatch(r"[bsu]\d+", m)]
                operands = re.findall(r"\{.*?\}|[^\s,]+", found[3])
                self.code.append(Instruction(found[1], opcode, modifiers, operands, types or [("b", 1)]))

    def run(self, given: dict[str, int], parameters: list[int]) -> dict[int, int]:
        """The bytes that the thread stores. Any other byte holds a hash of its address."""
        registers, memory, at = dict(given), dict[int, int](), 0

        def value(operand: str) -> int:
            if "+" in operand:
                return sum(map(value, operand.split("+")))
            if operand.startswith("__local_depot"):
                return LOCAL_MEMORY
            return int(operand.rstrip("U"), 0) if operand[0] in "-0123456789" else registers.get(operand, 0)

        for _ in range(MOST_STEPS):
            step, at = self.code[at], at + 1
            if step.guard and value(step.guard.lstrip("!")) & 1 == step.guard.startswith("!"):
                continue
            if step.opcode == "ret":
                return {address: byte for address, byte in memory.items() if address >> 20 != LOCAL_MEMORY >> 20}
            if step.opcode == "bra":
                at = self.labels[step.operands[0]]
            elif step.opcode == "ld" and "param" in step.modifiers:
                number, _, offset = step.operands[1][:-1].split("_")[-1].partition("+")
                registers[step.operands[0]] = cut(parameters[int(number)] >> 8 * int(offset or 0), step.types[0])
            elif step.opcode in ("ld", "st"):
                place, data = step.operands[:: 1 if step.opcode == "st" else -1]
                size, address = step.types[0][1] // 8, cut(value(place[1:-1]), ("u", 64))
                for name in re.findall(r"[^\s,{}]+", data):
                    places = range(address, address := address + size)
                    if step.opcode == "st":
                        memory.update(
                            zip(places, cut(value(name), ("u", size * 8)).to_bytes(size, "little"), strict=True)
                        )
                    else:
                        loaded = bytes(memory.get(each, each * 2654435761 % 251) for each in places)
                        registers[name] = cut(int.from_bytes(loaded, "little"), step.types[0])
            else:
                registers[step.operands[0]] = compute(step, [value(operand) for operand in step.operands[1:]])
        raise TooLong


def compute(step: Instruction, raw: list[int]) -> int:
    kind = step.types[-1]
    letter, bits = kind
    inputs = [cut(each, kind) for each in raw]
    if step.opcode in OPERATIONS:
        return cut(OPERATIONS[step.opcode](*inputs), step.types[0])
    match step.opcode:
        case "mul" | "mad":
            product = inputs[0] * inputs[1] >> (bits if "hi" in step.modifiers else 0)
            return cut(product + sum(raw[2:]), (letter, bits * (2 if "wide" in step.modifiers else 1)))
        case "setp":
            return int(getattr(operator, COMPARISONS.get(step.modifiers[0], step.modifiers[0]))(*inputs))
        case "shl" | "shr":
            distance = min(cut(raw[1], ("u", 32)), bits)
            return cut(inputs[0] << distance if step.opcode == "shl" else inputs[0] >> distance, kind)
        case "clz":
            return bits - inputs[0].bit_length()
        case "bfe":
            return cut(inputs[0] >> raw[1], (letter, raw[2]))
        case "bfi":
            mask = (1 << raw[3]) - 1 << raw[2]
            return cut(inputs[1] & ~mask | inputs[0] << raw[2] & mask, kind)
        case "prmt":
            source = (inputs[1] << 32 | inputs[0]).to_bytes(8, "little")
            picks = [raw[2] >> 4 * place & 15 for place in range(4)]
            return int.from_bytes(
                [source[pick & 7] // 128 * 255 if pick & 8 else source[pick] for pick in picks], "little"
            )
        case "dp2a" | "dp4a":
            lanes = int(step.opcode[2])
            first = [cut(raw[0] >> 32 // lanes * lane, (step.types[0][0], 32 // lanes)) for lane in range(lanes)]
            second = [cut(raw[1] >> 8 * lane, (letter, 8)) for lane in range(4)][2 * ("hi" in step.modifiers) :]
            return cut(sum(map(operator.mul, first, second)) + raw[2], kind)
        case "shf":
            whole = inputs[1] << 32 | inputs[0]
            return cut(whole << raw[2] % 32 >> 32 if "l" in step.modifiers else whole >> raw[2] % 32, kind)
    raise NotImplementedError(step.opcode)


def read_kernels(ptx: str) -> dict[str, Kernel]:
    found = re.findall(r"\.entry (\w+)\(.*?^\{(.*?)^\}", ptx, re.S | re.M)
    return {name: Kernel(body) for name, body in found}
