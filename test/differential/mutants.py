#!/usr/bin/env python3
"""Damages valid MIR at random, and checks that mirlab refuses it exactly where llc-22 does."""

import argparse
import random
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from compare import generate, run

Mutation = Callable[[random.Random, str], str]
TYPES = ["s1", "s16", "s32", "s64", "p1", "p3", "<2 x s16>", "<2 x s32>", "<2 x p1>"]
CLASSES = ["vgpr_32", "sreg_32", "vreg_64", "sreg_64", "sgpr_128", "agpr_32"]
# What only llc checks, by its message.
ONLY_LLC = ["Using an undefined physical register", "Illegal immediate value for operand"]
# What only mirlab refuses, by its message: llc's passes crash on these, or give nonsense.
ONLY_MIRLAB = ["is defined more than once", "the address must be a pointer", "has no sub-register",
               "must all be scalars, or vectors of one length", "must be registers of one type"]


def replacing(pattern: str, choices: Callable[[str], list[str]]) -> Mutation:
    def mutate(rng: random.Random, body: str) -> str:
        places = list(re.finditer(pattern, body, re.M))
        if not places:
            return body
        place = rng.choice(places)
        return body[:place.start()] + place.expand(rng.choice(choices(body))) + body[place.end():]
    return mutate


def by_another(pattern: str) -> Mutation:
    return replacing(pattern, lambda body: re.findall(pattern, body))


def retype(rng: random.Random, body: str) -> str:
    """Gives one register another type, wherever it is named."""
    names = re.findall(r"(%\d+):\w+\(", body) or ["none"]
    return re.sub(rf"({rng.choice(names)}(:\w+)?)\([^)]*\)", rf"\1({rng.choice(TYPES)})", body)


def retype_all(rng: random.Random, body: str) -> str:
    old = rng.choice(re.findall(r":\w+(\([^)]*\))", body) or ["none"])
    return re.sub(r"(%\d+:\w+)" + re.escape(old), rf"\1({rng.choice(TYPES)})", body)


def move_line(rng: random.Random, body: str) -> str:
    lines = body.splitlines(keepends=True)
    movable = [i for i, line in enumerate(lines) if re.match(r"    [%$A-Z]", line)]
    source, target = rng.choice(movable), rng.choice(movable)
    lines.insert(target, lines.pop(source))
    return "".join(lines)


MUTATIONS = [
    retype, retype_all, move_line, move_line,
    by_another(r"(?<=[A-Z,] )%\d+\b(?![:(])"),
    by_another(r"%bb\.\d+"),
    by_another(r"%bb\.\d+"),
    by_another(r"\b[GSV]_\w+"),
    replacing(r"(?<=, )%\d+\b(?!:)", lambda _: [r"undef \g<0>", r"\g<0>.sub1", "$vgpr0", "1"]),
    replacing(r"^    [%$A-Z].*\n", lambda _: ["", r"\g<0>\g<0>"]),
    replacing(r"(?<=[ ,] )\d+\b|(?<=[A-Z] )\d+\b", lambda _: ["0", "1", "2", "7", "64", "-1"]),
    replacing(r"(?<=:)[sv](gpr|reg)_\w+", lambda _: CLASSES),
    replacing(r"(?<=load \()[^)]*|(?<=store \()[^)]*", lambda _: TYPES),
    replacing(r"(?<=successors: )(%bb\.\d+).*", lambda _: [r"\1", r"\1, \1", r"\1, %bb.0", ""]),
    replacing(r"\$[sv]gpr(?=\d+\b)", lambda _: ["$sgpr", "$vgpr"]),
]


def valid_documents(options: argparse.Namespace) -> list[str]:
    """Generic functions, the same once selected, and written ones for what neither has."""
    generic = generate(options.mirlab, f"--seed={options.seed}", f"--count={options.count // 4}")
    selected = run([options.mirlab, "llc", "-mcpu=gfx900", "-global-isel-abort=0", "-o", "-",
                    "-run-pass=legalizer,regbankselect,instruction-select"], generic)
    documents = list(generic.values()) + [
        f"---\nname: f\ntracksRegLiveness: true\n{text[text.index('body:'):]}...\n"
        for text in selected.values() if not re.search(r"failedISel: +true|\$private_rsrc", text)]
    written = (Path(__file__).parent / "Inputs/valid.mir").read_text()
    documents = [document for document in documents if document.count("\n") < 40]
    return documents + re.findall(r"^---\n.*?^\.\.\.\n", written, re.M | re.S) * (len(generic) // 8)


def refusal(command: list[str], document: str) -> str:
    """The reasons, one a line; empty if the program takes the document."""
    done = subprocess.run([*command, "-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=none", "-x",
                           "mir", "-o", "/dev/null"], input=document, text=True,
                          capture_output=True, check=False, errors="replace",
                          env={"LLVM_DISABLE_SYMBOLIZATION": "1", "PATH": "/usr/bin"})
    reasons = re.findall(r"Bad machine code: (.*) \*\*\*", done.stderr)
    return "\n".join(reasons) or done.stderr.partition("\n")[0] if done.returncode else ""


def is_named(reasons: str, names: list[str]) -> bool:
    return all(any(name in reason for name in names) for reason in reasons.splitlines())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    documents = valid_documents(options)
    refused = differences = 0
    for _ in range(options.count):
        head, marker, body = rng.choice(documents).partition("\nbody:")
        mutant = body
        while mutant == body:
            mutant = rng.choice(MUTATIONS)(rng, body)
        theirs = refusal([options.llc], head + marker + mutant)
        ours = refusal([options.mirlab, "llc"], head + marker + mutant)
        refused += bool(theirs)
        if (ours and theirs) or (is_named(theirs, ONLY_LLC) and is_named(ours, ONLY_MIRLAB)):
            continue
        differences += 1
        print(f"only {'mirlab' if ours else 'llc'} refuses: {ours or theirs}\n{mutant}")
    print(f"llc refuses {refused} of {options.count} mutants; {differences} differ")
    return 1 if differences or not 0 < refused < options.count else 0


if __name__ == "__main__":
    sys.exit(main())
