"""Seeded random functions of generic MIR."""

import random
import re
import textwrap
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Callable, Iterator

POINTER_BITS = {0: 64, 1: 64, 2: 32, 3: 32, 4: 64, 5: 32, 6: 32}
REGISTER_DWORDS = [*range(1, 13), 16, 32]
USUAL_BITS = [8, 16, 16, 32, 32, 32, 64, 64]
ODD_BITS = [1, 2, 7, 9, 17, 24, 31, 33, 40, 48, 56, 65, 88, 96, 112, 128, 128, 160, 256]
LANES = [2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
FLOAT_NAMES = {16: "half", 32: "float", 64: "double"}
FLOAT_FLAGS = ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"]
INTEGER_FLAGS = {"G_ADD": "nuw nsw", "G_SUB": "nuw nsw", "G_MUL": "nuw nsw", "G_SHL": "nuw nsw",
                 "G_OR": "disjoint", "G_LSHR": "exact", "G_ASHR": "exact", "G_UDIV": "exact"}


@dataclass(frozen=True)
class Type:
    element_bits: int
    lanes: int = 1
    space: int | None = None

    @property
    def bits(self) -> int:
        return self.element_bits * self.lanes

    @property
    def element(self) -> "Type":
        return self.with_lanes(1)

    def with_lanes(self, lanes: int) -> "Type":
        return Type(self.element_bits, lanes, self.space)

    def with_bits(self, bits: int) -> "Type":
        return Type(bits, self.lanes)

    def __str__(self) -> str:
        element = f"s{self.element_bits}" if self.space is None else f"p{self.space}"
        return element if self.lanes == 1 else f"<{self.lanes} x {element}>"


def pointer(space: int, lanes: int = 1) -> Type:
    return Type(POINTER_BITS[space], lanes, space)


class Function:
    """Collects instructions. New operands are mostly earlier results, so that chains form."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.types: dict[str, Type] = {}
        self.results: list[str] = []
        self.unused: list[str] = []
        self.inputs: list[str] = []  # arguments and constants
        self.history: list[tuple[list[Type], str]] = []
        self.block = 0
        self.depth = 0  # of nested branches and loops
        self.oddness = rng.choice([0.0, 0.0, 1.0])  # an odd type often makes llc give up
        self.sharing = rng.choice([0.0, 0.5, 0.9])
        self.uniform_share = rng.choice([0.0, 0.0, 0.4, 1.0])

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def define(self, types: list[Type], text: str) -> list[str]:
        names = [f"%{len(self.types) + i}" for i in range(len(types))]
        self.types.update(zip(names, types))
        results = ", ".join(f"{name}:_({self.types[name]})" for name in names)
        self.lines.append(f"{results} = {text}" if names else text)
        return names

    def emit(self, result: Type, text: str) -> str:
        return self.define([result], text)[0]

    def operation(self, results: list[Type], opcode: str, *operands: object, flags: str = "",
                  memory: str = "") -> None:
        text = f"{flags} {opcode} {', '.join(map(str, operands))}".strip()
        self.record(results, f"{text} :: ({memory})" if memory else text)

    def record(self, results: list[Type], text: str) -> None:
        names = self.define(results, text)
        self.results += names
        self.unused += names
        if not re.search("G_PHI|G_MEMCPY_INLINE", text):
            self.history.append((results, text))

    def repeat(self) -> None:
        """An earlier operation again, now and then with another value for one operand."""
        results, text = self.rng.choice(self.history[-3:])
        operands = re.findall(r"%\d+", text)
        if operands and self.chance(0.5):
            old = self.rng.choice(operands)
            text = re.sub(rf"{old}\b", self.value(self.types[old]), text, count=1)
        self.record(results, text)

    def start_block(self) -> int:
        self.block += 1
        self.lines.append(f"bb.{self.block}:")
        return self.block

    def resolve(self, placeholder: str, text: str) -> None:
        self.lines = [line.replace(placeholder, text) for line in self.lines]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """For blocks that do not dominate what follows. What they leave unused is kept there."""
        outer = (self.results[:], self.inputs[:], self.history[:], self.unused)
        self.unused = []
        self.depth += 1
        yield
        self.lines += [f"S_NOP 0, implicit {self.keep(name)}" for name in self.unused]
        self.depth -= 1
        self.results, self.inputs, self.history, self.unused = outer

    def constant(self, type_: Type, value: int | None = None) -> str:
        if type_.lanes > 1:
            lanes = [self.constant(type_.element, value) for _ in range(type_.lanes)]
            return self.emit(type_, f"G_BUILD_VECTOR {', '.join(lanes)}")
        if value is None:
            value = self.rng.choice([0, 1, -1, 7, 255, 4096, self.rng.getrandbits(type_.bits)])
        return self.emit(type_, f"G_CONSTANT i{type_.bits} {value % (1 << type_.bits)}")

    def from_registers(self, type_: Type) -> str:
        dwords = type_.bits // 32
        is_uniform = self.chance(self.uniform_share)
        first = self.rng.randrange(4) * 4 if is_uniform else self.rng.randrange(32)
        bank = "sgpr" if is_uniform else "vgpr"
        name = self.emit(type_, "COPY $" + "_".join(f"{bank}{first + i}" for i in range(dwords)))
        if self.block > 0:
            self.lines.insert(0, self.lines.pop())
        return name

    def argument(self, type_: Type) -> str:
        # llc hangs on taking a register apart into four bytes.
        is_risky = type_ == Type(8, 4)
        if type_.bits % 32 == 0 and type_.bits // 32 in REGISTER_DWORDS and not is_risky:
            return self.from_registers(type_)
        if type_.lanes == 1:
            dwords = min(n for n in REGISTER_DWORDS if 32 * n > type_.bits)
            return self.emit(type_, f"G_TRUNC {self.from_registers(Type(32 * dwords))}")
        if type_.element_bits < 32 and type_.lanes in REGISTER_DWORDS and self.chance(0.7):
            return self.emit(type_, f"G_TRUNC {self.from_registers(type_.with_bits(32))}")
        lanes = [self.argument(type_.element) for _ in range(type_.lanes)]
        return self.emit(type_, f"G_BUILD_VECTOR {', '.join(lanes)}")

    def value(self, type_: Type, constant_share: float = 0.08) -> str:
        known = [name for name in self.results if self.types[name] == type_]
        if known and self.chance(0.75):
            name = self.rng.choice(known[-2:])
            self.unused = [other for other in self.unused if other != name]
            return name
        shared = [name for name in self.inputs if self.types[name] == type_]
        if shared and self.chance(self.sharing * 0.7):
            return self.rng.choice(shared)
        self.inputs.append(self.new_input(type_, constant_share))
        return self.inputs[-1]

    def new_input(self, type_: Type, constant_share: float) -> str:
        if self.chance(constant_share) and type_.space is None:
            return self.constant(type_)
        return self.emit(type_, "G_IMPLICIT_DEF") if self.chance(0.04) else self.argument(type_)

    def float_value(self, type_: Type) -> str:
        if type_.lanes > 1 or not self.chance(0.1):
            return self.value(type_, 0)
        number = self.rng.choice(["0.0", "1.0", "-1.0", "0.5", "2.0", "-3.25", "1024.0"])
        return self.emit(type_, f"G_FCONSTANT {FLOAT_NAMES[type_.bits]} {number}")

    def pick_type(self, accept: Callable[[Type], bool] = lambda _: True) -> Type:
        if self.results and self.chance(0.7) and accept(self.types[self.results[-1]]):
            return self.types[self.results[-1]]
        while True:
            lanes = self.rng.choice(LANES if self.oddness else LANES[:10])
            lanes = lanes if self.chance(0.35) else 1
            is_odd = self.chance((0.35 if lanes == 1 else 0.06) * self.oddness)
            type_ = Type(self.rng.choice(ODD_BITS if is_odd else USUAL_BITS), lanes)
            if self.chance(0.1):
                type_ = pointer(self.rng.choice(list(POINTER_BITS)), lanes)
            if type_.bits <= 1024 and accept(type_):
                return type_

    def integer_type(self, accept: Callable[[Type], bool] = lambda _: True) -> Type:
        return self.pick_type(lambda type_: type_.space is None and accept(type_))

    def float_type(self) -> Type:
        return self.integer_type(lambda type_: type_.element_bits in FLOAT_NAMES)

    def vector_type(self) -> Type:
        return self.pick_type(lambda type_: type_.lanes > 1)

    def some_flags(self, flags: list[str]) -> str:
        return " ".join(flag for flag in flags if self.chance(0.5)) if self.chance(0.25) else ""

    def keep(self, name: str) -> str:
        """Passes a result on as real code would, and gives the register that holds it."""
        type_ = self.types[name]
        if type_.element_bits < 32 and type_.bits % 32 != 0 and self.chance(0.8):
            type_ = type_.with_bits(32)
            extension = self.rng.choice(["G_ANYEXT", "G_ANYEXT", "G_ZEXT", "G_SEXT"])
            name = self.emit(type_, f"{extension} {name}")
        elif type_.lanes == 1 and type_.bits % 32 != 0 and self.chance(0.8):
            type_ = Type(64 if type_.bits < 64 else 128 if type_.bits < 128 else 1024)
            name = self.emit(type_, f"G_ANYEXT {name}")
        if type_.bits % 32 != 0 or type_.bits // 32 not in REGISTER_DWORDS or self.chance(0.2):
            return name
        register = "$" + "_".join(f"vgpr{i}" for i in range(type_.bits // 32))
        self.lines.append(f"{register} = COPY {name}")
        return register


Maker = Callable[[Function, str], None]
MAKERS: dict[str, Maker] = {}


def makes(opcodes: str) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        MAKERS.update((f"G_{opcode}", maker) for opcode in opcodes.split())
        return maker
    return register


def hangs_llc(type_: Type) -> bool:
    """llc loops for ever on building a vector that fills registers but that no class holds."""
    dwords = type_.lanes * max(type_.element_bits, 32) // 32
    return type_.lanes > 1 and dwords not in REGISTER_DWORDS


@cache
def opcodes_like(pattern: str) -> list[str]:
    """Accesses and PHIs stand several times, as they do in programs."""
    common = ["G_LOAD", "G_STORE", "G_PHI"] * 5
    return [opcode for opcode in [*MAKERS, *common] if re.search(pattern, opcode)]


def fill(function: Function, opcodes: str, count: int) -> None:
    opcode = ""
    for step in range(count):
        if step > 0 and function.history and function.chance(function.sharing * 0.3):
            function.repeat()
            continue
        if step == 0 or not function.chance(function.sharing * 0.4):
            opcode = function.rng.choice(
                opcodes_like(opcodes if step == 0 or function.chance(0.5) else ""))
        MAKERS[opcode](function, opcode)


def block_text(instructions: str) -> str:
    read = dict.fromkeys(re.findall(r"COPY (\$\w+)", instructions))
    return textwrap.indent(f"liveins: {', '.join(read)}\n" * bool(read) + instructions, "    ")


def document(name: str, function: Function, kept: list[str]) -> str:
    """The function as YAML. It ends by using the registers in `kept`."""
    uses = "".join(f", implicit {register}" for register in dict.fromkeys(kept))
    lines = [*function.lines, f"S_ENDPGM 0{uses}"]
    blocks = re.split(r"bb\.\d+:\n", "".join(f"{line}\n" for line in lines))
    body = "".join(f"  bb.{number}:\n{block_text(block)}" for number, block in enumerate(blocks))
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n{body}...\n"


def generate(name: str, seed: str, opcodes: str = "") -> str:
    """One YAML document. Its first operation matches the pattern `opcodes`."""
    rng = random.Random(seed)
    opcodes = opcodes or rng.choice(["", "", "", "", "", "LOAD|STORE|MEM"])
    while True:
        function = Function(rng)
        fill(function, opcodes, rng.choice([1, 2, 2, 3, 3, 4, 5]))
        # A hang costs seconds and gives nothing to compare with.
        if not any(map(hangs_llc, function.types.values())):
            break
    return document(name, function, [function.keep(result) for result in function.unused])
