#!/usr/bin/env python3
"""Changes one operation of correct legalizer output, and counts how often `check` notices.

Some changes leave the meaning as it is. Those that `is_equivalent` can tell from the text are
counted apart, and `check` must not find them wrong.
"""

import argparse
import functools
import operator
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# An opcode is changed to another of its group.
GROUPS = [group.split() for group in [
    "G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SMIN G_SMAX G_UMIN G_UMAX G_UMULH G_SMULH",
    "G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT", "G_SHL G_LSHR G_ASHR", "G_FSHL G_FSHR",
    "G_UADDO G_USUBO", "G_UADDE G_USUBE", "G_SEXT G_ZEXT", "G_SEXTLOAD G_ZEXTLOAD",
    "G_CTPOP G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF", "G_AMDGPU_FFBH_U32 G_AMDGPU_FFBL_B32",
    "G_FADD G_FSUB G_FMUL G_FMINNUM_IEEE G_FMAXNUM_IEEE", "G_SITOFP G_UITOFP",
    "G_FNEG G_FABS G_FFLOOR G_FCEIL G_INTRINSIC_TRUNC G_INTRINSIC_ROUNDEVEN",
    "intpred(eq) intpred(ne) intpred(ult) intpred(uge) intpred(slt) intpred(sgt)",
    "floatpred(oeq) floatpred(one) floatpred(olt) floatpred(ogt) floatpred(oge) floatpred(ole)"]]


class Mutant(NamedTuple):
    name: str
    is_equivalent: bool
    verdict: str = ""


def changes_of(line: str, rng: random.Random) -> list[str]:
    words = line.replace(",", " ").split()
    changes = [line.replace(word, rng.choice([other for other in group if other != word]), 1)
               for group in GROUPS for word in group if word in words]
    if constant := re.search(r"(?<=G_CONSTANT i\d\d )-?\d+$", line):
        changes.append(line[:constant.start()] + str(int(constant[0]) ^ 1))
    if choice := re.search(r"G_SELECT (\S+) (%\w+), (%\w+)$", line):
        changes.append(f"{line[:choice.start()]}G_SELECT {choice[1]} {choice[3]}, {choice[2]}")
    return [change for change in changes if change != line]


def constant_of(body: str, register: str) -> int | None:
    found = re.search(rf"{register}:\S+ = G_CONSTANT i\d+ (-?\d+)", body)
    return int(found[1]) if found else None


def bits_read_by(body: str, use: str, register: str) -> int:
    """A mask of the register's bits that can matter through this use; -1 is all of them."""
    if store := re.search(rf"G_STORE {register}\(s\d+\), .*store \(s(\d+)\)", use):
        return (1 << int(store[1])) - 1
    found = re.search(r"(%\w+):_\(s(\d+)\) = (\w+) (%\w+)(?:\(\w+\))?(?:, (%\w+))?", use)
    if not found or not re.fullmatch("COPY|G_(TRUNC|ANYEXT|AND|OR|XOR|SHL|LSHR)", found[3]):
        return -1
    needed = bits_read(body, found[1]) & (1 << int(found[2])) - 1
    constant = constant_of(body, found[5]) if found[5] and found[5] != register else None
    if found[3] in ("G_SHL", "G_LSHR"):
        if constant is None or constant < 0:
            return -1
        return needed >> constant if found[3] == "G_SHL" else needed << constant
    return needed & constant if found[3] == "G_AND" and constant is not None else needed


@functools.cache
def bits_read(body: str, register: str) -> int:
    uses = re.findall(rf"(?m)^.*{register}\b(?!:).*$", body)
    return functools.reduce(operator.or_, (bits_read_by(body, use, register) for use in uses), 0)


def is_equivalent(body: str, old: str, new: str) -> bool:
    """Does a right shift or an extension fill bits in the other way, which nothing reads?"""
    shift = re.search(r"(%\w+):_\(s(\d+)\) = G_[LA]SHR %\w+, (%\w+)", old)
    if shift and "SHR" in new and (amount := constant_of(body, shift[3])) is not None:
        return bits_read(body, shift[1]) >> max(int(shift[2]) - amount, 0) == 0
    extension = re.search(r"(%\w+):\S+ = G_[SZ]EXT %\w+\(s(\d+)\)", old)
    return bool(extension and bits_read(body, extension[1]) >> int(extension[2]) == 0)


def mutate(document: str, rng: random.Random) -> tuple[str, Mutant | None]:
    lines = document.split("\n")
    options = [(i, change) for i, line in enumerate(lines) for change in changes_of(line, rng)]
    if not options:
        return document, None
    index, change = rng.choice(options)
    old, lines[index] = lines[index], change
    return "\n".join(lines), Mutant(f"{old.strip()} -> {change.split(' = ')[-1]}",
                                    is_equivalent(document.partition("\nbody:")[2], old, change))


def verdicts(mirlab: str, gpu: str, before: Path, after: str) -> dict[str, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".mir") as file:
        file.write(after)
        file.flush()
        output = subprocess.run([mirlab, "check", f"-mcpu={gpu}", before, file.name], text=True,
                                capture_output=True, check=False).stdout
    return dict(re.findall(r"(?m)^(\S+): (ok|wrong|skipped)$", output))


def judge_mutants(mirlab: str, gpu: str, test: Path, rng: random.Random) -> list[Mutant]:
    output = subprocess.run([mirlab, "legalize", f"-mcpu={gpu}", test], text=True,
                            capture_output=True, check=False).stdout
    correct = verdicts(mirlab, gpu, test, output)
    mutants = {}

    def replace(found: re.Match[str]) -> str:
        if correct.get(found[1]) != "ok":
            return found[0]
        document, mutants[found[1]] = mutate(found[0], rng)
        return document

    judged = verdicts(mirlab, gpu, test, re.sub(r"(?ms)^name: +(\S+).*?^\.\.\.$", replace, output))
    return [Mutant(f"{test.name} {name} on {gpu}: {mutant.name}", mutant.is_equivalent,
                   judged[name]) for name, mutant in mutants.items() if mutant]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    mutants = [mutant for test in options.tests for mutant in
               judge_mutants(options.mirlab, rng.choice(["si", "vi", "gfx9"]), test, rng)]
    others = [mutant for mutant in mutants if not mutant.is_equivalent]
    missed = [mutant for mutant in others if mutant.verdict != "wrong"]
    alarms = [mutant for mutant in mutants if mutant.is_equivalent and mutant.verdict == "wrong"]
    for label, group in ("missed", missed), ("false alarm", alarms):
        for mutant in group:
            print(f"{label}: {mutant.name}")
    caught = len(others) - len(missed)
    print(f"caught {caught} of {len(others)} mutants ({caught / len(others):.1%}), or of "
          f"{len(mutants)} ({caught / len(mutants):.1%}) with those that mean the same")
    return caught < 0.9 * len(others) or bool(alarms)


if __name__ == "__main__":
    sys.exit(main())
