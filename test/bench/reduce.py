#!/usr/bin/env python3
"""Sets `mirlab reduce` beside llvm-reduce-22, which `mirlab check` drives, on one long function."""

import argparse
import random
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from bench import children_seconds

OPCODES = ("G_ADD", "G_SUB", "G_MUL", "G_AND", "G_OR", "G_XOR", "G_SMIN", "G_UMAX", "G_UADDSAT")
INPUTS = 8


def long_function(lines: int, seed: int) -> str:
    """Integer arithmetic whose results are stored, around one G_FREM, which LLVM gets wrong."""
    choices = random.Random(seed)
    body = ["  %out:_(p1) = COPY $vgpr20_vgpr21"]
    body += [f"  %v{i}:_(s32) = COPY $vgpr{i}" for i in range(INPUTS)]
    count = INPUTS
    faulty = choices.randrange(lines // 4, lines // 2)
    while len(body) < lines:
        opcode = "G_FREM" if count == faulty else choices.choice(OPCODES)
        first = choices.randrange(INPUTS if count == faulty else count)
        body.append(f"  %v{count}:_(s32) = {opcode} %v{first}, %v{choices.randrange(INPUTS)}")
        if count == faulty or count % 16 == 0:
            body += [f"  %o{count}:_(s64) = G_CONSTANT i64 {4 * count}",
                     f"  %p{count}:_(p1) = G_PTR_ADD %out, %o{count}",
                     f"  G_STORE %v{count}, %p{count} :: (store (s32), addrspace 1)"]
        count += 1
    return "---\nname: long\nbody: |\n  bb.0:\n" + "".join(
        f"  {line}\n" for line in [*body, "  SI_RETURN"])


def report(name: str, command: list[str], result: Path) -> float:
    before = children_seconds()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    seconds = children_seconds() - before
    body = result.read_text().partition("body:")[2]
    left = len(re.findall(r"(?m)^    (?!liveins|successors)\S", body))
    print(f"{name:12}{seconds:8.2f} s of processor time, {left} instructions left")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", type=Path, default="build/bin/mirlab")
    parser.add_argument("--lines", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    mirlab = str(options.mirlab.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        big, small, test = (Path(scratch) / name for name in ("big.mir", "small.mir", "test"))
        big.write_text(long_function(options.lines, options.seed))
        test.write_text(f'#!/bin/sh\n{shlex.quote(mirlab)} check -j1 -mcpu=gfx900 "$1" | '
                        "grep -q '^long: wrong'\n")
        test.chmod(0o755)
        ours = report("mirlab", [mirlab, "reduce", "-j1", "-mcpu=gfx900", "--while=wrong",
                                 str(big), "-o", str(small)], small)
        theirs = report("llvm-reduce", ["llvm-reduce-22", "-mtriple=amdgcn", "-mcpu=gfx900",
                                        f"--test={test}", str(big), "-o", str(small)], small)
    print(f"mirlab is {theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
