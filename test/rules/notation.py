"""Turns a line of the net into a MIR function. docs/testing.md describes the notation."""

import re
from dataclasses import dataclass, field

POINTER_BITS = {0: 64, 1: 64, 2: 32, 3: 32, 4: 64, 5: 32, 6: 32, 7: 160, 8: 128, 9: 192}
REGISTER_DWORDS = [*range(1, 13), 16, 32]
FLOAT_NAMES = {16: "half", 32: "float", 64: "double"}
INPUT_BANKS = {"v": "vgpr", "s": "sgpr", "a": "agpr"}
INTRINSIC_SUFFIXES = {"c": "_CONVERGENT", "e": "_W_SIDE_EFFECTS"}
VERBATIM = re.compile(r"\s*(?:'([^']*)'|#(-?\w+)|((?:\w+pred|shufflemask)\(.*?\)|%\w+\.\d+|@\w+))")
HEAD = re.compile(r"\s*(?:(%\w+)=)?(%?[-\w.]+)((?:!\w+)*)(?::([-\w.+]+))?")
RENUMBERED = "~ "  # starts a line whose registers llc numbers otherwise
GLOBALS = """\
  @local = addrspace(3) global [4 x i32] poison
  @global = addrspace(1) global i32 0
  @constant = addrspace(4) constant i32 0
  !names = !{!0}
  !0 = !{!"m0"}
"""


@dataclass
class Node:
    word: str
    is_verbatim: bool = False
    name: str = ""
    flags: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    sources: list["Node"] = field(default_factory=list)
    memory: str = ""


@dataclass
class Value:
    register: str
    bank: str


def expand_braces(line: str) -> list[str]:
    """Each choice of `{a|b}` with each of the others, as in a shell."""
    group = re.search(r"\{([^{}]*)\}", line)
    if not group:
        return [line]
    lines = (expanded for choice in group[1].split("|")
             for expanded in expand_braces(line[:group.start()] + choice + line[group.end():]))
    return list(dict.fromkeys(lines))


def parse(text: str, at: int = 0) -> tuple[Node, int]:
    if verbatim := VERBATIM.match(text, at):
        return Node(verbatim[1] or verbatim[2] or verbatim[3], True), verbatim.end()
    head = HEAD.match(text, at)
    if not head:
        raise ValueError(f"expected an operand at column {at + 1} of: {text}")
    node = Node(head[2], False, head[1] or "", head[3].split("!")[1:],
                head[4].split("+") if head[4] else [])
    at = head.end()
    if text.startswith("(", at):
        while text[at] != ")":
            source, at = parse(text, at + 1)
            node.sources.append(source)
        at += 1
    if text.startswith("[", at):
        end = text.index("]", at)
        node.memory, at = text[at + 1:end], end + 1
    return node, at


def split_type(type_: str) -> tuple[int, str, int]:
    """The number of elements, their type and their size."""
    found = re.fullmatch(r"(?:v(\d+))?((bf|[sifp])(\d+))", type_)
    if not found:
        raise ValueError(f"no type: {type_}")
    bits = POINTER_BITS[int(found[4])] if found[3] == "p" else int(found[4])
    return int(found[1] or 1), found[2], bits


def spelt_in_full(text: str) -> str:
    return re.sub(r"\bv(\d+)((?:bf|[sifp])\d+)\b", r"<\1 x \2>", text)


def split_result(result: str, default_type: str) -> tuple[str, str]:
    """The bank, which may be empty, and the type."""
    found = re.fullmatch(r"_?(?:([sva]gpr|vcc)\.?)?(.*)", result)
    assert found
    return found[1] or "", found[2] or ("s1" if found[1] == "vcc" else default_type)


class Body:
    def __init__(self, has_banks: bool) -> None:
        self.has_banks = has_banks
        self.lines: list[str] = []
        self.liveins: list[str] = []
        self.named: dict[str, Value] = {}
        self.register_count = 0
        self.input_dwords = dict.fromkeys(INPUT_BANKS.values(), 0)

    def define(self, results: list[tuple[str, str]], text: str) -> list[Value]:
        values = [Value(f"%{self.register_count + i}", bank) for i, (bank, _) in enumerate(results)]
        self.register_count += len(results)
        definitions = ", ".join(
            f"{value.register}:{bank or '_'}({spelt_in_full(type_)})"
            for value, (bank, type_) in zip(values, results))
        self.lines.append(f"  {definitions} = {text}" if results else f"  {text}")
        return values

    def input(self, bank: str, type_: str) -> Value:
        count, element, bits = split_type(type_)
        dwords, rest = divmod(count * bits, 32)
        if rest == 0 and dwords in REGISTER_DWORDS and bits >= 16:
            first = self.input_dwords[bank] % 64
            self.input_dwords[bank] += -(-dwords // 4) * 4
            self.liveins.append("$" + "_".join(f"{bank}{first + i}" for i in range(dwords)))
            value = self.define([(bank * self.has_banks, type_)], f"COPY {self.liveins[-1]}")[0]
            self.lines.insert(len(self.liveins) - 1, self.lines.pop())
            return value
        if count == 1:
            wider = 32 * min(n for n in REGISTER_DWORDS if n > dwords)
            text = f"G_TRUNC {self.input(bank, f's{wider}').register}"
        elif bits < 32 and count in REGISTER_DWORDS:
            text = f"G_TRUNC {self.input(bank, f'v{count}s32').register}"
        else:
            elements = [self.input(bank, element).register for _ in range(count)]
            text = f"G_BUILD_VECTOR {', '.join(elements)}"
        return self.define([(bank * self.has_banks, type_)], text)[0]

    def constant(self, number: str, bank: str, type_: str) -> Value:
        count, element, bits = split_type(type_)
        if count > 1:
            each = self.constant(number, bank, element).register
            text = f"G_BUILD_VECTOR {', '.join([each] * count)}"
        elif "." in number:
            text = f"G_FCONSTANT {FLOAT_NAMES[bits]} {number}"
        else:
            text = f"G_CONSTANT i{bits} {int(number, 0)}"
        return self.define([(bank, type_)], text)[0]

    def natural_bank(self, node: Node) -> str:
        """Empty for what is made of constants alone, which takes the bank of its user."""
        if node.results and (bank := split_result(node.results[0], "")[0]):
            return bank
        if node.word in self.named:
            return self.named[node.word].bank
        if node.word == "c":
            return "vcc"
        banks = {self.natural_bank(source) for source in node.sources}
        own = "vgpr" if banks & {"vgpr", "agpr", "vcc"} else "sgpr" if "sgpr" in banks else ""
        return INPUT_BANKS.get(node.word, own)

    def operation(self, node: Node, bank: str, type_: str) -> list[Value]:
        bank = (self.natural_bank(node) or bank) * self.has_banks
        results = [split_result(result, type_) for result in node.results or [""] if result != "-"]
        operands = [source.word if source.is_verbatim else
                    self.emit(source, bank, results[0][1] if results else "s32")[0].register
                    for source in node.sources]
        opcode = node.word
        if "." in opcode:
            operands.insert(0, f"intrinsic(@llvm.{opcode})")
            opcode = "G_INTRINSIC" + "".join(INTRINSIC_SUFFIXES.get(f, "") for f in node.flags)
        words = [*(f for f in node.flags if f not in INTRINSIC_SUFFIXES), opcode,
                 ", ".join(operands), f":: ({spelt_in_full(node.memory)})" * bool(node.memory)]
        is_mask = bank == "vgpr" and opcode != "G_TRUNC"
        return self.define([(own or ("vcc" if is_mask and of in ("s1", "i1") else bank), of)
                            for own, of in results], " ".join(filter(None, words)))

    def emit(self, node: Node, bank: str, type_: str) -> list[Value]:
        own_bank, own_type = split_result(node.results[0] if node.results else "", type_)
        if node.word.startswith("%"):
            values = [self.named[node.word]]
        elif node.word in INPUT_BANKS:
            values = [self.input(INPUT_BANKS[node.word], own_type)]
        elif node.word == "c":
            values = self.emit(parse("G_ICMP:s1(intpred(eq), v:s32, v:s32)")[0], bank, type_)
        elif re.match(r"-?\d", node.word):
            values = [self.constant(node.word, own_bank or bank, own_type)]
        else:
            values = self.operation(node, bank, type_)
        if node.name:
            self.named[node.name] = values[0]
            self.named.update((f"{node.name}_{i}", value) for i, value in enumerate(values))
        return values


def function_text(name: str, line: str, has_banks: bool) -> tuple[str, str]:
    """The function's IR and its document."""
    body = Body(has_banks)
    header = "legalized: true\nregBankSelected: true\n" * has_banks
    convention = ""
    kept: list[str] = []
    for statement in line.removeprefix(RENUMBERED).split("; "):
        if statement.startswith("amdgpu_"):
            convention = statement
        elif statement.startswith("bb."):
            body.lines.append(f"{statement}:")
        elif statement.startswith("without "):
            flags = ", ".join(f"{flag}: false" for flag in statement.split()[1:])
            header += f"machineFunctionInfo: {{ mode: {{ {flags} }} }}\n"
        elif statement.startswith("'"):
            body.lines.append(f"  {statement[1:-1]}")
        else:
            node, end = parse(statement)
            if end < len(statement):
                raise ValueError(f"unexpected text at column {end + 1} of: {statement}")
            values = body.emit(node, "sgpr" * has_banks, "s32")
            kept += [value.register for value, result in zip(values, node.results or [""])
                     if not result.startswith("_")]
    if "%stack.0" in line:
        header += "stack: [{ id: 0, size: 64, alignment: 4 }]\n"
    lines = ["bb.0:", f"  liveins: {', '.join(dict.fromkeys(body.liveins))}", *body.lines,
             "  S_ENDPGM 0" + "".join(f", implicit {register}" for register in kept)]
    text = "".join(f"  {each}\n" for each in lines)
    return (f"  define {convention} void @{name}() {{ ret void }}\n",
            f"---\nname: {name}\ntracksRegLiveness: true\n{header}body: |\n{text}...\n")


def module_text(lines: dict[str, str], has_banks: bool) -> str:
    """A file with a function of each name."""
    functions = [function_text(name, line, has_banks) for name, line in lines.items()]
    return "".join(["--- |\n", GLOBALS, *(ir for ir, _ in functions), "...\n",
                    *(document for _, document in functions)])
