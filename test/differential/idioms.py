"""Seeded functions made of what the combines look for, and of near misses.

In a template, `a`, `b`, `c` and `d` are values and `j` and `k` are constants, each the same wherever
it stands. `u` is undefined, `x` and `y` are float constants, `n` is a distance within the type, `r`
is what that lacks of the type's width, and `W` is that width. After a dot stands a predicate or a
flag.
"""

import random
import re
from typing import Callable

from function import FLOAT_FLAGS, FLOAT_NAMES, INTEGER_FLAGS, Function, Type, document

S1, S16, S32, S64 = Type(1), Type(16), Type(32), Type(64)
INTEGER = """
    ADD(SUB(0,a),b) ADD(a,SUB(b,a)) ADD(SUB(a,b),SUB(b,c)) ADD(SUB(a,b),SUB(c,a)) ADD(SUB(a,j),k)
    ADD(a,SUB(b,ADD(a,c))) SUB(ADD(a,j),k) SUB(k,ADD(a,j)) SUB(SUB(a,j),k) ADD(ADD(a,j),k)
    ADD(ADD(a,j),b) SUB(ADD(a,b),b) SUB(a,ADD(a,b)) SUB(0,SMIN(a,SUB(0,a))) SUB(0,AND(a,1)) SUB(a,k)
    MUL(a,k) MUL(a,-1) MUL(ZEXT(a),ZEXT(b)) MUL(SEXT(a),SEXT(b)) UMULH(a,k) UDIV(a,k) SDIV(a,k)
    UREM(a,k) SREM(a,k) UREM(a,SHL(1,b)) XOR(UDIV(a,b),UREM(a,b)) ADD(SREM(a,b),SDIV(a,b))
    UDIV(LSHR(a,n),k) ADD(j,k) SHL(j,k) UDIV(j,k) SMIN(k,a) ADD(a,u) SHL(a,u) UDIV(u,a) SHL(0,a)
    ADD(SELECT(ICMP(a,b),j,k),n) AND(SELECT(ICMP(a,b),0,-1),c) SHL(n,SELECT(ICMP(a,b),j,k)) ABS(u)
    AND(ZEXT(a),ZEXT(b)) OR(TRUNC(a),TRUNC(b)) XOR(SHL(a,c),SHL(b,c)) OR(AND(a,k),AND(b,k))
    AND(ADD(a,b),4294967295) AND(AND(a,j),k) AND(OR(a,j),k) XOR(AND(a,b),b) AND(a,k) OR(a,k) AND(a,a)
    OR(a,ZEXT(b)) AND(ZEXT(a),k) OR(OR(a,j),k) SHL(SHL(a,n),k) ASHR(ASHR(a,n),n) LSHR(a,k) ASHR(a,n)
    USHLSAT(USHLSAT(a,n),k) SHL(AND(SHL(a,n),b),k) LSHR(OR(LSHR(a,2),b),n) SHL(ADD(a,k),n)
    SHL(ZEXT(AND(a,k)),n) SHL(SEXT(LSHR(a,n)),2) ASHR(SHL(a,n),n) LSHR(SHL(a,k),n) LSHR(AND(a,k),n)
    AND(LSHR(a,n),k) LSHR(TRUNC(LSHR(a,n)),k) LSHR(TRUNC(LSHR(a,32)),n) SHL(a,ZEXT(AND(b,k)))
    BITREVERSE(SHL(BITREVERSE(a),b)) OR(SHL(a,n),LSHR(b,r)) OR(SHL(a,c),LSHR(b,SUB(W,c)))
    OR(SHL(a,SUB(W,c)),LSHR(a,c)) FSHL(a,a,b) FSHL(a,b,k) OR(FSHL(a,b,c),SHL(a,c)) ROTL(a,k)
    OR(FSHR(a,b,c),LSHR(b,c)) SEXT_INREG(LSHR(a,n)) SEXT_INREG(SEXT_INREG(a)) SEXT_INREG(AND(a,k))
    SEXT_INREG(SEXT(a)) ANYEXT(TRUNC(a)) ZEXT(TRUNC(AND(a,k))) ZEXT(TRUNC.nuw(a)) SEXT(TRUNC.nsw(a))
    ZEXT(ZEXT(a)) TRUNC(ZEXT(a)) ZEXT(k) TRUNC(k) ANYEXT(u) ZEXT(SELECT(ICMP(a,b),c,d))
    TRUNC(SELECT(ICMP(a,b),c,k)) TRUNC(ADD(a,b)) TRUNC(AND(a,k)) TRUNC(SHL(a,n)) TRUNC(LSHR(a,k))
    TRUNC(SMIN(SMAX(a,-32768),32767)) TRUNC(SMIN(SMAX(a,0),255)) TRUNC(UMIN(a,65535))
    SMIN(SMAX(a,j),k) UMIN(UMAX(a,j),k) SMAX(SMIN(a,k),j) UMAX(UMIN(a,k),j) FREEZE(ADD(a,k))
    FREEZE(FREEZE(a)) FREEZE(k) FREEZE(SHL(a,k)) FREEZE(ZEXT(a)) FREEZE(AND(FREEZE(a),b))
    SELECT(ICMP(a,b),j,k) SELECT(ICMP(a,b),k,0) SELECT(ICMP(a,b),-1,k) SELECT(ICMP(a,b),a,b)
    SELECT(k,a,b) SELECT(u,a,b) SELECT(ICMP(a,b),c,c) SELECT(ICMP(a,b),ADD(c,d),ADD(c,d))
    UADDO(a,k) UADDO(j,k) UADDO(ADD.nuw(a,j),k) SADDO(ADD.nsw(a,j),k) UADDO(ZEXT(a),ZEXT(b))
    SSUBO(SEXT(a),k) USUBO(OR(a,j),AND(b,k)) SADDO(OR(a,j),k) UMULO(a,2) UMULO(a,0) UADDE(a,b,0)
    FPTOSI(u) AND(LOAD(),k) SEXT_INREG(LOAD()) ZEXT(LOAD()) ADD(SEXT(a=LOAD()),ANYEXT(a))
""".split()
CONDITION = """
    ICMP(a,k) ICMP(k,a) ICMP(j,k) ICMP(AND(a,j),k) ICMP(OR(a,j),AND(b,k)) ICMP.ne(ZEXT(a),0)
    ICMP.eq(AND(a,1),1) ICMP.eq(ADD(a,b),a) ICMP.ne(a,SUB(a,b)) ICMP.eq(a,XOR(b,a)) FCMP(x,a) FCMP(x,y)
    AND(ICMP.eq(a,0),ICMP.eq(b,0)) OR(ICMP.ne(a,0),ICMP.ne(b,0)) XOR(ICMP(a,b),1)
    XOR(AND(FCMP(a,b),FCMP(c,d)),1) XOR(OR(ICMP(a,b),FCMP(c,d)),1) AND(ICMP(a,j),ICMP(a,k))
    OR(ICMP(a,j),ICMP(a,k)) OR(ICMP.eq(a,j),ICMP.eq(a,k)) OR(ICMP(ADD(a,n),j),ICMP(a,k))
    AND(FCMP(a,b),FCMP(a,b)) OR(FCMP(a,b),FCMP(b,a)) SELECT(a,a,b) SELECT(a,b,a) SELECT(a,k,b)
    SELECT(a,b,k) SELECT(a,j,k)
""".split()
FLOAT = """
    FADD(x,y) FMA(x,y,x) FNEG(x) FSQRT(x) FLOG2(x) FPEXT(x) FPTRUNC(x) FABS(x) SITOFP(k) UITOFP(u)
    FMUL(a,x) FADD(x,a) FSUB(x,a) FNEG(FNEG(a)) FABS(FNEG(a)) FABS(FABS(a)) FPTRUNC(FPEXT(a))
    FADD(a,FNEG(b)) FMUL(FNEG(a),FNEG(b)) FMA(FNEG(a),FNEG(b),c) FNEG(FADD(a,b)) FNEG(FMUL(a,b))
    FNEG(FMA(a,b,c)) FNEG(FMINNUM(a,x)) FNEG(FPEXT(a)) FNEG(FPTRUNC(a)) FNEG(FSIN(FNEG(a)))
    FMUL(FNEG(a=FMUL(b,c)),a) FNEG(rcp(a)) FNEG(fmed3(a,b,c)) FMINNUM(a,x) FPOWI(a,k)
    FADD(FDIV.arcp(a,c),FDIV.arcp(b,c)) FMUL(a,SELECT(ICMP(b,c),x,y)) FADD(SELECT(ICMP(a,b),x,y),x)
    FCANONICALIZE(FMUL(a,b)) FCANONICALIZE(FMINNUM(FADD(a,b),x)) FCANONICALIZE(FNEG(x)) rcp(FSQRT(a))
    FSQRT(rcp(a)) FDIV(a,FSQRT(b)) FDIV(1.0,FSQRT(a)) FPTRUNC(fmed3(FPEXT(a),FPEXT(b),x))
    UITOFP(AND(a,255)) UITOFP(AND(LSHR(a,16),255)) SITOFP(ZEXT(a)) UITOFP(LSHR(a,24))
    FADD(FMUL(a,b),c) FADD(FMUL(a,b),FMUL(c,d)) FSUB(FMUL(a,b),c) FSUB(FNEG(FMUL(a,b)),c)
    FADD(FPEXT(FMUL(a,b)),c) FSUB(FPEXT(FMUL(a,b)),c) FSUB(FPEXT(FNEG(FMUL(a,b))),c)
    FSUB(FNEG(FPEXT(FMUL(a,b))),c) FADD(FMA(a,b,FMUL(c,d)),a) FADD(FMA(a,b,FPEXT(FMUL(c,d))),a)
    FADD(FPEXT(FMA(a,b,FMUL(c,d))),a) SELECT(FCMP(a,b),a,b) SELECT(FCMP(a,x),a,x)
    SELECT(FCMP(a,b),b,a) FMINNUM(FMAXNUM(a,x),y) FMINNUM(FMAXNUM(FMUL(a,b),0.0),1.0)
    FMAXNUM(FMINNUM(a,1.0),0.0) FMINNUM_IEEE(FMAXNUM_IEEE(a,x),y) fmed3(FMUL(a,b),0.0,1.0)
    fmed3(1.0,a,0.0)
""".split()
KIN = [names.split() for names in [
    "ADD SUB MUL AND OR XOR", "SHL LSHR ASHR", "USHLSAT SSHLSAT", "SMIN SMAX UMIN UMAX", "FSHL FSHR",
    "UDIV SDIV UREM SREM", "ZEXT SEXT ANYEXT", "UADDO SADDO USUBO SSUBO UMULO SMULO", "ROTL ROTR",
    "UADDE SADDE USUBE SSUBE", "FADD FSUB FMUL FDIV", "FMA FMAD", "SITOFP UITOFP",
    "FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE FMINIMUM FMAXIMUM",
    "FNEG FABS FCANONICALIZE FSIN FRINT INTRINSIC_TRUNC FFLOOR"]]
CONSTANTS = [0, 0, 1, 1, -1, -1, 2, 2, 3, 4, 5, 6, 7, 8, 10, 14, 15, 16, 24, 31, 32, 33, 63, 64, 255,
             255, 256, 0xff00, 65535, 65535, -2, -4, -7, -256, -65536, 2**31, 2**32 - 1, -2**32]
NUMBERS = "0.0 -0.0 1.0 1.0 -1.0 0.5 2.0 4.0 8.0 -2.0 -16.0 3.0 0.25 100.0 nan inf".split()
SPECIAL_NUMBERS = {"nan": "0x7FF8000000000000", "inf": "0x7FF0000000000000"}
PREDICATES = {"ICMP": "eq ne ugt uge ult ule sgt sge slt sle".split(),
              "FCMP": "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split()}
FLAGS = {**INTEGER_FLAGS, "G_SDIV": "exact", "G_TRUNC": "nuw nsw", "G_ZEXT": "nneg",
         "G_ICMP": "samesign", "G_SELECT": "nnan nsz"}
Term = tuple[str, list["Term"]]


def parse(template: str) -> Term:
    stack: list[list[Term]] = [[]]
    for token in re.findall(r"[-\w.=]+|[()]", template):
        if token == "(":
            stack.append(stack[-1][-1][1])
        elif token == ")":
            stack.pop()
        else:
            stack[-1].append((token, []))
    return stack[0][0]


class Idioms(Function):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.kept: list[str] = []
        self.bound: dict[object, str] = {}
        self.chosen: dict[object, Type] = {}
        self.nesting = 0
        self.has_odd_types = self.chance(0.15)
        self.fast_flags = rng.choice([[], ["contract"], ["contract", "reassoc"], ["nnan"], ["nsz"],
                                      FLOAT_FLAGS])

    def other_type(self, role: str, type_: Type, sizes: list[int]) -> Type:
        """One that is the same throughout a template. Without a choice, `type_` itself."""
        choices = [type_.with_bits(bits) for bits in sizes] or [type_]
        return self.chosen.setdefault((role, type_), self.rng.choice(choices))

    def source_type(self, opcode: str, type_: Type) -> Type:
        integers = [1, 8, 16, 16, 32, 32, 32, 64, 64] + [24, 128] * self.has_odd_types
        sizes = [16, 16, 32, 32, 64] if "F" in opcode else integers
        if opcode in ("TRUNC", "FPTRUNC"):
            return self.other_type(opcode, type_, [n for n in sizes if n > type_.element_bits])
        if opcode.endswith("EXT"):
            return self.other_type(opcode[0] == "F" and opcode or "EXT", type_,
                                   [n for n in sizes if n < type_.element_bits])
        if opcode.endswith("CMP"):
            return self.chosen.setdefault(("CMP", type_), type_.with_bits(self.rng.choice([16, 32, 64])))
        return self.other_type(opcode, type_, sizes) if "TO" in opcode else type_

    def float_constant(self, type_: Type, number: str) -> str:
        if type_.lanes > 1:
            element = self.float_constant(type_.element, number)
            return self.emit(type_, f"G_BUILD_VECTOR {', '.join([element] * type_.lanes)}")
        number = SPECIAL_NUMBERS.get(number, number)
        return self.emit(type_, f"G_FCONSTANT {FLOAT_NAMES[type_.bits]} {number}")

    def integer_constant(self, type_: Type, value: int) -> str:
        if type_.lanes > 1 and self.chance(0.15):
            values = [value, *self.rng.choices(CONSTANTS, k=type_.lanes - 1)]
            elements = [self.constant(type_.element, each) for each in values]
            return self.emit(type_, f"G_BUILD_VECTOR {', '.join(elements)}")
        return self.constant(type_, value)

    def leaf(self, word: str, type_: Type, width: int, is_float: bool) -> str:
        if word in "abcd" and self.nesting < 2 and self.chance(0.2):
            return self.idiom(type_, is_float)
        if word in "abcd":
            return self.argument(type_)
        if word == "u":
            return self.emit(type_, "G_IMPLICIT_DEF")
        if (word in "xy" or "." in word) and type_.element_bits in FLOAT_NAMES:
            return self.float_constant(type_, self.rng.choice(NUMBERS) if word in "xy" else word)
        distance = int(self.bound.setdefault(("n", width), str(self.rng.randrange(width))))
        named = {"n": distance, "r": width - distance, "W": width}
        is_literal = re.fullmatch(r"-?\d+", word) and self.chance(0.9)
        value = int(word) if is_literal else named.get(word, self.rng.choice(CONSTANTS))
        return self.integer_constant(type_, value)

    def load(self, type_: Type) -> str:
        space = self.rng.choice([1, 1, 3, 4])
        sizes = [n for n in (8, 16, 32) if n < type_.bits and type_.lanes == 1]
        if type_.bits % 8 != 0:
            return self.argument(type_)
        extends = sizes and self.chance(0.5)
        opcode = self.rng.choice(["G_LOAD", "G_ZEXTLOAD", "G_SEXTLOAD"]) if extends else "G_LOAD"
        in_memory = Type(self.rng.choice(sizes)) if extends else type_
        address = self.argument(Type(32 if space == 3 else 64, 1, space))
        return self.emit(type_, f"{opcode} {address} :: ({'volatile ' * self.chance(0.1)}load "
                         f"({in_memory}), align {self.rng.choice([1, 4, 4])}, addrspace {space})")

    def flags(self, opcode: str, wanted: str) -> str:
        is_float = re.match("F[^RS]|FS[^H]|FRINT|INTRINSIC|[a-z]", opcode)
        usual = self.fast_flags if is_float and self.chance(0.9) else []
        odd = self.some_flags(FLOAT_FLAGS if is_float else FLAGS.get(f"G_{opcode}", "").split())
        return " ".join(dict.fromkeys([*usual, *odd.split(), *wanted.split()]))

    def source_types(self, opcode: str, type_: Type, count: int) -> list[Type]:
        types = [self.source_type(opcode, type_)] * count
        if opcode == "SELECT":
            types[0] = type_.with_bits(1)
            if type_.element_bits in FLOAT_NAMES and self.chance(0.9):
                self.chosen.setdefault(("CMP", types[0]), type_)
        elif opcode in ("SHL", "LSHR", "ASHR"):
            types[1] = self.other_type("amount", type_, [32, type_.element_bits])
        elif opcode == "FPOWI":
            types[1] = S32
        elif count == 3 and opcode.endswith("E"):
            types[2] = type_.with_bits(1)
        return types

    def operation_of(self, opcode: str, extra: str, terms: list[Term], type_: Type) -> str:
        if len(terms) == 2 and self.chance(0.15):
            terms = terms[::-1]
        types = self.source_types(opcode, type_, len(terms))
        is_float = bool(re.match("F[^RS]|FS[^H]|[a-z]", opcode))
        width = types[0].element_bits
        sources = [self.term(term, own, width, is_float) for term, own in zip(terms, types)]
        if opcode in PREDICATES:
            predicate = extra if extra and self.chance(0.9) else self.rng.choice(PREDICATES[opcode])
            sources.insert(0, f"{'int' if opcode == 'ICMP' else 'float'}pred({predicate})")
            extra = ""
        elif opcode == "SEXT_INREG" and width > 1:
            sources.append(str(self.rng.choice([n for n in (1, 7, 8, 8, 16, 16, 32) if n < width])))
        elif types[0] == type_ and re.search("EXT|^(FP)?TRUNC", opcode):
            return sources[0]
        name = f"G_{opcode} " if opcode.isupper() else f"G_INTRINSIC intrinsic(@llvm.amdgcn.{opcode}), "
        text = f"{self.flags(opcode, extra)} {name}{', '.join(sources)}".strip()
        if not re.fullmatch("[US](ADD|SUB|MUL)[OE]", opcode):
            return self.emit(type_, text)
        result, carry = self.define([type_, type_.with_bits(1)], text)
        self.kept += [carry] * self.chance(0.8)
        return result

    def term(self, term: Term, type_: Type, width: int, is_float: bool) -> str:
        word, terms = term
        if not terms and "LOAD" not in word:
            if (word, type_) not in self.bound or self.chance(0.05):
                self.bound[word, type_] = self.leaf(word, type_, width, is_float)
            return self.bound[word, type_]
        label, _, word = word.rpartition("=")
        opcode, _, extra = word.partition(".")
        if not extra and self.chance(0.12):
            opcode = self.rng.choice(next((kin for kin in KIN if opcode in kin), [opcode]))
        if opcode.endswith("CMP") and type_.element_bits > 1:
            return self.emit(type_, f"G_ZEXT {self.term(term, type_.with_bits(1), width, False)}")
        if type_.lanes > 1 and (opcode.islower() or opcode == "FPOWI"):
            return self.term(terms[0], type_, width, is_float)
        name = self.load(type_) if opcode == "LOAD" else self.operation_of(opcode, extra, terms, type_)
        if type_.element_bits > 1 and self.chance(0.02):
            name = self.emit(type_, f"G_ASSERT_SEXT {name}, {type_.element_bits - 1}")
        self.bound[label, type_] = name
        self.kept += [name] * self.chance(0.08)
        return name

    def idiom(self, type_: Type, is_float: bool, pattern: str = "") -> str:
        templates = FLOAT if is_float else CONDITION if type_.element_bits == 1 else INTEGER
        if is_float and type_.element_bits not in FLOAT_NAMES:
            return self.argument(type_)
        outer = self.bound, self.chosen
        self.bound, self.chosen = {}, {}
        self.nesting += 1
        template = self.rng.choice([each for each in templates if re.search(pattern, each)] or templates)
        name = self.term(parse(template), type_, type_.element_bits, is_float)
        self.nesting -= 1
        self.bound, self.chosen = outer
        return name

    def some_type(self, sizes: list[int]) -> Type:
        return Type(self.rng.choice(sizes), self.rng.choice([2, 2, 3, 4]) if self.chance(0.15) else 1)

    def some_value(self, type_: Type) -> str:
        return self.term((self.rng.choice("abcdabcdku"), []), type_, type_.element_bits, False)


Shape = Callable[[Idioms], str]
SHAPES: dict[str, Shape] = {}


def shape(make: Shape) -> Shape:
    SHAPES[make.__name__] = make
    return make


def generate_idioms(name: str, seed: str, pattern: str = "") -> str:
    """One YAML document. Its template, or the name of its shape, matches the pattern."""
    f = Idioms(random.Random(seed))
    choices = [each for each in [*INTEGER, *CONDITION, *FLOAT, *list(SHAPES) * 12]
               if re.search(pattern, each)]
    choice = f.rng.choice(choices)
    if choice in SHAPES:
        result = SHAPES[choice](f)
    else:
        sizes = [16, 32, 32, 32, 64] + [8, 24, 128] * (f.has_odd_types and choice not in FLOAT)
        type_ = f.some_type([1] if choice in CONDITION else sizes)
        result = f.idiom(type_, choice in FLOAT, f"^{re.escape(choice)}$")
    return document(name, f, [f.keep(each) for each in dict.fromkeys([*f.kept, result])])
