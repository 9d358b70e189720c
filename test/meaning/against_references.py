#!/usr/bin/env python3
"""Compares `mirlab run` with Python's integers and with MPFR, on seeded cases."""

import argparse
import ctypes
import math
import random
import struct
import subprocess
import sys
from collections.abc import Callable

ELEMENTS = 500
POISON = None
Results = tuple[int | None, ...]


def signed(x: int, bits: int) -> int:
    return x - (x >> (bits - 1) << bits)


def clamp(x: int, bits: int, is_signed: bool) -> int:
    low = -(1 << bits - 1) if is_signed else 0
    return min(max(x, low), low + (1 << bits) - 1)


def checked(x: int, bits: int, is_signed: bool) -> Results:
    return x, int(clamp(x, bits, is_signed) != x)


def unless_wrapped(x: int, bits: int, is_signed: bool) -> Results:
    return (x if clamp(x, bits, is_signed) == x else POISON,)


def quotient(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


# Operands are unsigned (u), signed (s), shift amounts (n) or carries (c). The last is the width.
INTEGER: dict[str, tuple[str, Callable[..., Results]]] = {
    "G_ADD": ("uu", lambda x, y, w: (x + y,)),
    "G_SUB": ("uu", lambda x, y, w: (x - y,)),
    "G_MUL": ("uu", lambda x, y, w: (x * y,)),
    "nuw G_ADD": ("uu", lambda x, y, w: unless_wrapped(x + y, w, False)),
    "nsw G_SUB": ("ss", lambda x, y, w: unless_wrapped(x - y, w, True)),
    "nsw G_MUL": ("ss", lambda x, y, w: unless_wrapped(x * y, w, True)),
    "nuw G_SHL": ("un", lambda x, n, w: unless_wrapped(x << n, w, False) if n < w else (POISON,)),
    "G_AND": ("uu", lambda x, y, w: (x & y,)),
    "G_XOR": ("uu", lambda x, y, w: (x ^ y,)),
    "disjoint G_OR": ("uu", lambda x, y, w: (POISON if x & y else x | y,)),
    "G_SHL": ("un", lambda x, n, w: (x << n if n < w else POISON,)),
    "G_ASHR": ("sn", lambda x, n, w: (x >> n if n < w else POISON,)),
    "exact G_LSHR": ("un", lambda x, n, w: (x >> n if n < w and x >> n << n == x else POISON,)),
    "G_UDIVREM": ("uu", lambda x, y, w: (x // y, x % y)),
    "G_SDIV": ("ss", lambda x, y, w: (quotient(x, y),)),
    "G_SREM": ("ss", lambda x, y, w: (x - y * quotient(x, y),)),
    "G_UMULH": ("uu", lambda x, y, w: (x * y >> w,)),
    "G_SMULH": ("ss", lambda x, y, w: (x * y >> w,)),
    "G_SMIN": ("ss", lambda x, y, w: (min(x, y),)),
    "G_UMAX": ("uu", lambda x, y, w: (max(x, y),)),
    "G_ABS": ("s", lambda x, w: (abs(x),)),
    "G_ABDS": ("ss", lambda x, y, w: (abs(x - y),)),
    "G_SADDSAT": ("ss", lambda x, y, w: (clamp(x + y, w, True),)),
    "G_USUBSAT": ("uu", lambda x, y, w: (clamp(x - y, w, False),)),
    "G_SSHLSAT": ("sn", lambda x, n, w: (clamp(x << n, w, True) if n < w else POISON,)),
    "G_UADDO": ("uu", lambda x, y, w: checked(x + y, w, False)),
    "G_SSUBO": ("ss", lambda x, y, w: checked(x - y, w, True)),
    "G_UMULO": ("uu", lambda x, y, w: checked(x * y, w, False)),
    "G_SMULO": ("ss", lambda x, y, w: checked(x * y, w, True)),
    "G_USUBE": ("uuc", lambda x, y, c, w: checked(x - y - c, w, False)),
    "G_SADDE": ("ssc", lambda x, y, c, w: checked(x + y + c, w, True)),
    "G_FSHL": ("uuu", lambda x, y, n, w: ((x << w | y) << n % w >> w,)),
    "G_ROTR": ("uu", lambda x, n, w: ((x << w | x) >> n % w,)),
    "G_CTLZ": ("u", lambda x, w: (w - x.bit_length(),)),
    "G_CTTZ_ZERO_UNDEF": ("u", lambda x, w: ((x & -x).bit_length() - 1 if x else POISON,)),
    "G_CTPOP": ("u", lambda x, w: (x.bit_count(),)),
    "G_BITREVERSE": ("u", lambda x, w: (int(f"{x:0{w}b}"[::-1], 2),)),
}
# MPFR's function, and how many operands it takes.
FLOAT = {"G_FADD": ("add", 2), "G_FSUB": ("sub", 2), "G_FMUL": ("mul", 2), "G_FDIV": ("div", 2),
         "G_FREM": ("fmod", 2), "G_FMA": ("fma", 3), "G_FSQRT": ("sqrt", 1),
         "G_FFLOOR": ("rint_floor", 1), "G_FCEIL": ("rint_ceil", 1), "G_FRINT": ("rint", 1),
         "G_INTRINSIC_ROUND": ("rint_round", 1), "G_INTRINSIC_TRUNC": ("rint_trunc", 1),
         "G_FMINIMUMNUM": ("min", 2), "G_FPTRUNC": ("set", 1), "G_SITOFP": ("set", 1)}
# The code for `struct`, the digits, and the exponent of infinity.
FORMATS = {16: ("<e", 11, 16), 32: ("<f", 24, 128), 64: ("<d", 53, 1024)}


class Mpfr:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libmpfr.so.6")
        self.library.mpfr_get_d.restype = ctypes.c_double
        self.numbers = [ctypes.create_string_buffer(64) for _ in range(4)]
        for number in self.numbers:
            self.library.mpfr_init2(number, ctypes.c_long(64))

    def apply(self, function: str, bits: int, operands: list[float] | list[int]) -> float:
        mpfr, (result, *sources) = self.library, self.numbers
        _, digits, top = FORMATS[bits]
        mpfr.mpfr_set_emin(ctypes.c_long(-9999))
        mpfr.mpfr_set_emax(ctypes.c_long(9999))
        for source, operand in zip(sources, operands):
            if isinstance(operand, int):
                mpfr.mpfr_set_si(source, ctypes.c_long(operand), 0)
            else:
                mpfr.mpfr_set_d(source, ctypes.c_double(operand), 0)
        mpfr.mpfr_set_prec(result, ctypes.c_long(digits))
        side = getattr(mpfr, f"mpfr_{function}")(result, *sources[:len(operands)], 0)
        mpfr.mpfr_set_emin(ctypes.c_long(4 - top - digits))
        mpfr.mpfr_set_emax(ctypes.c_long(top))
        mpfr.mpfr_subnormalize(result, mpfr.mpfr_check_range(result, side, 0), 0)
        return float(mpfr.mpfr_get_d(result, 0))


def interpret(mirlab: str, opcode: str, widths: list[int], result_widths: list[int],
              cases: list[list[int]]) -> list[Results]:
    """Each operand and each result is a vector in memory, with elements of `size` bytes."""
    size = max(widths + result_widths) // 8 + 1
    stored = f"<{ELEMENTS} x s{8 * size}>"
    lines, options = [], []
    for i in range(len(widths) + len(result_widths)):
        lines.append(f"%p{i}:_(p1) = G_CONSTANT i64 {i << 20}")
    for i, width in enumerate(widths):
        lines += [f"%m{i}:_({stored}) = G_LOAD %p{i} :: (load ({stored}), align 1, addrspace 1)",
                  f"%x{i}:_(<{ELEMENTS} x s{width}>) = G_TRUNC %m{i}"]
        memory = b"".join(case[i].to_bytes(size, "little") for case in cases)
        options.append(f"--memory=p1:{i << 20}={memory.hex()}")
    results = ", ".join(f"%r{i}:_(<{ELEMENTS} x s{w}>)" for i, w in enumerate(result_widths))
    lines.append(f"{results} = {opcode} {', '.join(f'%x{i}' for i in range(len(widths)))}")
    for i in range(len(result_widths)):
        lines += [f"%z{i}:_({stored}) = G_ZEXT %r{i}",
                  f"G_STORE %z{i}, %p{len(widths) + i} :: (store ({stored}), align 1, addrspace 1)"]
    text = "---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)
    output = subprocess.run([mirlab, "run", "-mcpu=gfx900", "-", *options], input=text, text=True,
                            stdout=subprocess.PIPE, check=True).stdout
    digits = [byte for line in output.splitlines() for byte in line.split()[2:]]
    values = [POISON if digits[i] == "poison" else int("".join(digits[i:i + size][::-1]), 16)
              for i in range(0, len(digits), size)]
    return [tuple(values[index::ELEMENTS]) for index in range(ELEMENTS)]


def some_bits(rng: random.Random, bits: int) -> int:
    value = rng.getrandbits(rng.randint(0, bits)) << rng.choice([0, 0, rng.randrange(bits)])
    return (value ^ rng.choice([0, 0, -1, 1 << bits - 1])) % (1 << bits)


def integer_case(rng: random.Random, opcode: str, kinds: str, bits: int) -> list[int]:
    while True:
        case = [rng.randrange(bits + 2) % (1 << bits) if kind == "n" else
                some_bits(rng, 1 if kind == "c" else bits) for kind in kinds]
        divides = "DIV" in opcode or "REM" in opcode
        if not divides or (case[1] != 0 and case != [1 << bits - 1, (1 << bits) - 1]):
            return case


def integer_faults(mirlab: str, rng: random.Random, opcode: str) -> list[str]:
    kinds, reference = INTEGER[opcode]
    bits = rng.choice([3, 7, 8, 16, 31, 32, 33, 64, 65, 128, 200])
    cases = [integer_case(rng, opcode, kinds, bits) for _ in range(ELEMENTS)]
    expected = [reference(*(signed(x, bits) if kind == "s" else x for kind, x in zip(kinds, case)),
                          bits) for case in cases]
    result_widths = [bits, bits if "DIVREM" in opcode else 1][:len(expected[0])]
    actual = interpret(mirlab, opcode, [1 if kind == "c" else bits for kind in kinds],
                       result_widths, cases)
    return [f"{opcode} s{bits} {case}: {ours}, not {theirs}"
            for case, ours, theirs in zip(cases, actual, expected)
            if ours != tuple(x if x is POISON else x % (1 << bits) for x in theirs)]


def float_of(value: int, bits: int) -> float:
    return float(struct.unpack(FORMATS[bits][0], value.to_bytes(bits // 8, "little"))[0])


def some_float(rng: random.Random, bits: int) -> int:
    """Often near 1 and with few digits, where results cancel and tie."""
    _, digits, top = FORMATS[bits]
    usual = top + rng.randint(-14, 14)
    exponent = rng.choice([0, 2 * top - 1, rng.randrange(2 * top), *[usual] * 5])
    return (rng.getrandbits(1) * 2 * top + exponent) << digits - 1 | some_bits(rng, digits - 1)


def float_faults(mirlab: str, rng: random.Random, opcode: str, mpfr: Mpfr) -> list[str]:
    function, count = FLOAT[opcode]
    bits = rng.choice([16, 32] if opcode == "G_FPTRUNC" else [16, 32, 64])
    source_bits = 64 if function == "set" else bits
    draw = some_bits if opcode == "G_SITOFP" else some_float
    cases = [[draw(rng, source_bits) for _ in range(count)] for _ in range(ELEMENTS)]
    faults = []
    results = interpret(mirlab, opcode, [source_bits] * count, [bits], cases)
    for case, (ours,) in zip(cases, results):
        operands: list[float] = [signed(x, 64) if opcode == "G_SITOFP" else float_of(x, source_bits)
                                 for x in case]
        theirs = mpfr.apply(function, bits, operands)
        value = math.inf if ours is POISON else float_of(ours, bits)
        if ours is POISON or value.hex() != theirs.hex():
            faults.append(f"{opcode} s{bits} {[hex(x) for x in case]}: {value}, not {theirs}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--cases", type=int, default=50000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, mpfr = random.Random(options.seed), Mpfr()
    opcodes = [*INTEGER, *FLOAT, *FLOAT]
    faults = []
    for batch in range(options.cases // ELEMENTS):
        opcode = opcodes[batch % len(opcodes)]
        faults += (integer_faults(options.mirlab, rng, opcode) if opcode in INTEGER else
                   float_faults(options.mirlab, rng, opcode, mpfr))
    print(*faults[:20], f"{len(faults)} of {options.cases} cases differ", sep="\n")
    return len(faults) > 0


if __name__ == "__main__":
    sys.exit(main())
