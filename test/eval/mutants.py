#!/usr/bin/env python3
"""Changes one operation of correct legalizer output, and counts how often `check` notices."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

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


def changes_of(line: str, rng: random.Random) -> list[str]:
    words = line.replace(",", " ").split()
    changes = [line.replace(word, rng.choice([other for other in group if other != word]), 1)
               for group in GROUPS for word in group if word in words]
    if constant := re.search(r"(?<=G_CONSTANT i\d\d )-?\d+$", line):
        changes.append(line[:constant.start()] + str(int(constant[0]) ^ 1))
    if choice := re.search(r"G_SELECT (\S+) (%\w+), (%\w+)$", line):
        changes.append(f"{line[:choice.start()]}G_SELECT {choice[1]} {choice[3]}, {choice[2]}")
    return [change for change in changes if change != line]


def mutate(document: str, rng: random.Random) -> tuple[str, str]:
    """Gives the mutant, and what was changed; that is empty if nothing could be."""
    lines = document.split("\n")
    options = [(i, change) for i, line in enumerate(lines) for change in changes_of(line, rng)]
    if not options:
        return document, ""
    index, change = rng.choice(options)
    old, lines[index] = lines[index], change
    return "\n".join(lines), f"{old.strip()} -> {change.split(' = ')[-1]}"


def verdicts(mirlab: str, gpu: str, before: Path, after: str) -> dict[str, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".mir") as file:
        file.write(after)
        file.flush()
        output = subprocess.run([mirlab, "check", f"-mcpu={gpu}", before, file.name], text=True,
                                capture_output=True, check=False).stdout
    return dict(re.findall(r"(?m)^(\S+): (ok|wrong|skipped)$", output))


def judge_mutants(mirlab: str, gpu: str, test: Path, rng: random.Random) -> dict[str, str]:
    output = subprocess.run([mirlab, "legalize", f"-mcpu={gpu}", test], text=True,
                            capture_output=True, check=False).stdout
    correct = verdicts(mirlab, gpu, test, output)
    changes = {}

    def replace(found: re.Match[str]) -> str:
        if correct.get(found[1]) != "ok":
            return found[0]
        mutant, changes[found[1]] = mutate(found[0], rng)
        return mutant

    judged = verdicts(mirlab, gpu, test, re.sub(r"(?ms)^name: +(\S+).*?^\.\.\.$", replace, output))
    return {f"{test.name} {name} on {gpu}: {change}": judged[name]
            for name, change in changes.items() if change}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    judged = {}
    for test in options.tests:
        judged.update(judge_mutants(options.mirlab, rng.choice(["si", "vi", "gfx9"]), test, rng))
    missed = [name for name, verdict in judged.items() if verdict != "wrong"]
    share = 100 * (1 - len(missed) / len(judged))
    print(*(f"missed: {name}" for name in missed), sep="\n")
    print(f"caught {len(judged) - len(missed)} of {len(judged)} mutants ({share:.1f}%)")
    return share < 90


if __name__ == "__main__":
    sys.exit(main())
