"""Seeded expression trees of the few operations and types that selection patterns fold."""

import random

from function import FLOAT_NAMES, Function, Type, document

S1, S16, S32, S64, PAIR = Type(1), Type(16), Type(32), Type(64), Type(16, 2)
CONSTANTS = [-1, -1, 0, 1, 2, 4, 8, 15, 16, 16, 24, 31, 32, 63, 255, -16, -17, -64, 65535]
NUMBERS = "0.0 -0.0 1.0 -1.0 0.5 2.0 8.0 -16.0".split()
# Each operation with the number of its sources; common ones stand twice.
INTEGER = [*((name, 2) for name in "ADD ADD SUB MUL AND AND OR OR XOR XOR".split()),
           *((name, 2) for name in "SHL LSHR ASHR SMIN SMAX UMIN UMAX".split()),
           ("CTPOP", 1), ("BSWAP", 1), ("ABS", 1)]
FLOAT = [*((name, 1) for name in "FNEG FNEG FNEG FABS FABS FCANONICALIZE FFLOOR".split()),
         *((name, 2) for name in "FADD FMUL FSUB FMINNUM_IEEE FMAXNUM_IEEE FCOPYSIGN".split()),
         ("FMA", 3), ("FMA", 3), ("FMAD", 3)]


class Tree(Function):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.is_float = self.chance(0.4)

    def leaf(self, type_: Type) -> str:
        known = [name for name in self.results if self.types[name] == type_]
        if known and self.chance(0.3):
            return self.rng.choice(known)
        if self.chance(0.2) and self.is_float and type_ != PAIR:
            number = self.rng.choice(NUMBERS)
            return self.emit(type_, f"G_FCONSTANT {FLOAT_NAMES[type_.bits]} {number}")
        if self.chance(0.2):
            return self.constant(type_, self.rng.choice(CONSTANTS))
        if type_ == S16 and self.chance(0.2):
            high = self.emit(S32, f"G_LSHR {self.argument(S32)}, {self.constant(S32, 16)}")
            return self.emit(S16, f"G_TRUNC {high}")
        return self.argument(type_)

    def sources(self, type_: Type, count: int, depth: int) -> str:
        depths = [depth - 1, *(depth - self.rng.choice([1, 2, 3]) for _ in range(count - 1))]
        self.rng.shuffle(depths)
        return ", ".join(self.node(type_, below) for below in depths)

    def conversion(self, type_: Type, depth: int) -> str:
        if type_ == PAIR:
            return f"G_BUILD_VECTOR {self.sources(S16, 2, depth)}"
        source = self.rng.choice([other for other in (S16, S32, S32, S64) if other != type_])
        if source.bits > type_.bits:
            opcode = "G_FPTRUNC" if self.is_float else "G_TRUNC"
        else:
            opcode = "G_FPEXT" if self.is_float else f"G_{self.rng.choice(['Z', 'S', 'ANY'])}EXT"
        return f"{opcode} {self.sources(source, 1, depth)}"

    def choice(self, type_: Type, depth: int) -> str:
        test = "G_FCMP floatpred(olt)" if self.is_float else "G_ICMP intpred(slt)"
        condition = self.emit(S1, f"{test}, {self.sources(self.rng.choice([S16, S32]), 2, depth)}")
        return f"G_SELECT {condition}, {self.sources(type_, 2, depth)}"

    def node(self, type_: Type, depth: int) -> str:
        if depth <= 0:
            name = self.leaf(type_)
        elif self.chance(0.06):
            name = self.emit(type_, self.choice(type_, depth))
        elif self.chance(0.15):
            name = self.emit(type_, self.conversion(type_, depth))
        elif self.chance(0.12) and not self.is_float:
            source = self.sources(type_, 1, depth)
            name = self.emit(type_, f"G_XOR {source}, {self.constant(type_, -1)}")
        else:
            opcode, count = self.rng.choice(FLOAT if self.is_float else INTEGER)
            flags = "nnan " if self.is_float and self.chance(0.2) else ""
            name = self.emit(type_, f"{flags}G_{opcode} {self.sources(type_, count, depth)}")
        self.results.append(name)
        return name


def generate_tree(name: str, seed: str) -> str:
    """One YAML document. In some, an inner value has a use outside the tree."""
    tree = Tree(random.Random(seed))
    type_ = tree.rng.choice([S32, S32, S32, S16, S16, S64, PAIR])
    kept = [tree.node(type_, tree.rng.randint(2, 3))]
    if tree.chance(0.2):
        kept.append(tree.rng.choice(tree.results))
    return document(name, tree, kept)
