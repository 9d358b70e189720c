"""Seeded functions of random control flow, irreducible too, with few kinds of instruction."""

import random
from dataclasses import dataclass, field

CLOBBERS = "implicit-def $exec, implicit-def $scc, implicit $exec"


@dataclass
class Block:
    successors: list[int]
    predecessors: list[int] = field(default_factory=list)
    dominators: set[int] = field(default_factory=set)
    phis: list[tuple[str, str]] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    values: list[tuple[str, str]] = field(default_factory=list)


def random_graph(rng: random.Random) -> list[Block]:
    """The entry reaches every block, and nearly always every block reaches an exit."""
    count = rng.randint(3, 11)
    backward_share = rng.choice([0.0, 0.2, 0.5])
    blocks = [Block([number + 1]) for number in range(count - 1)] + [Block([])]
    for number, block in enumerate(blocks[:-1]):
        is_backward = number > 0 and rng.random() < backward_share
        other = rng.randint(1, number) if is_backward else rng.randint(number + 1, count - 1)
        if other != number + 1 and rng.random() < 0.8:
            block.successors.insert(rng.randrange(2), other)
        if number + 1 in (to for earlier in blocks[:number] for to in earlier.successors):
            if rng.random() < 0.4:
                block.successors = rng.choice([[other]] * 6 + [[]])
    for number, block in enumerate(blocks):
        block.dominators = set(range(count)) if number else {0}
        for successor in block.successors:
            blocks[successor].predecessors.append(number)
    for _ in range(count):
        for number, block in list(enumerate(blocks))[1:]:
            block.dominators = {number} | set.intersection(
                *(blocks[each].dominators for each in block.predecessors))
    return blocks


class Flow:
    def __init__(self, rng: random.Random, lanes: int) -> None:
        self.rng = rng
        self.lanes = lanes
        self.blocks = random_graph(rng)
        self.register_count = 0
        self.divergent_share = rng.choice([0.1, 0.4, 0.8])

    def register(self) -> str:
        self.register_count += 1
        return f"%{self.register_count - 1}"

    def emit(self, block: Block, type_: str, text: str, kind: str = "_") -> str:
        name = self.register()
        block.lines.append(f"{name}:{kind}({type_}) = {text}")
        if kind == "_":
            block.values.append((name, type_))
        return name

    def value(self, block: Block, type_: str) -> str:
        """Mostly a recent one."""
        known = [name for number in sorted(block.dominators)
                 for name, own in self.blocks[number].values if own == type_]
        return self.rng.choice(known[-3:] if self.rng.random() < 0.6 else known)

    def condition(self, block: Block) -> str:
        first = "%0" if self.rng.random() < self.divergent_share else self.value(block, "s32")
        return self.emit(block, "s1", f"G_ICMP intpred(ult), {first}, {self.value(block, 's32')}")

    def add_operation(self, block: Block) -> None:
        word, bit = self.value(block, "s32"), self.value(block, "s1")
        type_, text = self.rng.choice([
            ("s32", f"G_ADD {word}, {self.value(block, 's32')}"), ("s32", "G_CONSTANT i32 5"),
            ("s32", f"G_SELECT {bit}, {word}, %1"), ("s32", "G_FCONSTANT float 1.0"),
            ("s1", f"G_XOR {bit}, {self.value(block, 's1')}"), ("s1", "G_IMPLICIT_DEF"),
            ("s1", f"G_ICMP intpred(eq), {word}, %1"), ("p3", f"G_INTTOPTR {word}"),
            ("s32", f"G_PTRTOINT {self.value(block, 'p3')}")])
        self.emit(block, type_, text)

    def add_terminators(self, block: Block) -> None:
        targets = [f"%bb.{number}" for number in block.successors]
        if not targets:
            uses = [self.value(block, self.rng.choice(["s1", "s32"])) for _ in range(4)]
            block.lines.append("S_ENDPGM 0" + "".join(f", implicit {use}" for use in uses))
            return
        mask = f"sreg_{self.lanes}_xexec".replace("32_", "32_xm0_")
        if len(targets) == 2 and self.rng.random() < self.divergent_share / 2:
            condition = self.emit(block, "s1", f"COPY {self.condition(block)}", mask)
            self.emit(block, f"s{self.lanes}", f"SI_IF {condition}, {targets[0]}, {CLOBBERS}", mask)
        elif len(targets) == 2:
            block.lines.append(f"G_BRCOND {self.condition(block)}, {targets[0]}")
        block.lines.append(f"G_BR {targets[-1]}")

    def fill(self) -> None:
        for type_, text in [("s32", "COPY $vgpr0"), ("s32", "COPY $sgpr0"),
                            ("s1", "G_CONSTANT i1 true"), ("s32", "G_CONSTANT i32 7"),
                            ("p3", "G_INTTOPTR %3")]:
            self.emit(self.blocks[0], type_, text)
        for block in self.blocks:
            for _ in range(self.rng.randrange(4) if len(block.predecessors) > 1 else 0):
                block.phis.append((self.register(), self.rng.choice(["s1", "s1", "s32"])))
            block.values += block.phis
            for _ in range(self.rng.randrange(4)):
                self.add_operation(block)
            self.add_terminators(block)

    def block_text(self, number: int, block: Block) -> str:
        phis = [f"{name}:_({type_}) = G_PHI " + ", ".join(
            f"{self.value(self.blocks[each], type_)}, %bb.{each}"
            for each in self.rng.sample(block.predecessors, len(block.predecessors)))
            for name, type_ in block.phis]
        lines = ["liveins: $vgpr0, $sgpr0"] * (number == 0) + phis + block.lines
        return f"  bb.{number}:\n" + "".join(f"    {line}\n" for line in lines)


def generate_flow(name: str, seed: str, lanes: int) -> str:
    """One YAML document."""
    flow = Flow(random.Random(seed), lanes)
    flow.fill()
    body = "".join(flow.block_text(number, block) for number, block in enumerate(flow.blocks))
    return f"---\nname: {name}\nlegalized: true\ntracksRegLiveness: true\nbody: |\n{body}...\n"
