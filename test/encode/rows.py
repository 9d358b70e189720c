#!/usr/bin/env python3
"""Encodes each row of the instruction table, and compares with what llvm-mc makes of our text."""

import argparse
import re
import subprocess
import sys

GPUS = [
    "tahiti", "hawaii", "fiji", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx1010",
    "gfx1030:+wavefrontsize64", "gfx1100", "gfx1150:-real-true16,+wavefrontsize64", "gfx1200",
    "gfx1200:+real-true16,+wavefrontsize64", "gfx1250",
]

# What we choose at random may not go together: an image's flags and the sizes of its data and
# address, or the registers of a dual instruction.
MISFIT = re.compile("image (data|address) size does not match|invalid (dim|atomic image dmask)"
                    "|src2 operands must use different VGPR banks|one dst register must be even")


def run(command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def differences(rows: str, mirlab: str, gpu: str) -> tuple[int, list[str]]:
    """How many instructions there were, and what is wrong with any of them."""
    processor, _, features = gpu.partition(":")
    target = [f"-mcpu={processor}", f"-mattr={features}"]
    mir = run([rows, processor, features])
    listing = run([mirlab, "encode", *target, "-"], mir.stdout)
    ours = re.findall(r"^  \w+: ((?:\w{8} )+) *(.*)$", listing.stdout, re.M)
    source = "".join(f"line{i}:\n{text}\n" for i, (_, text) in enumerate(ours))
    assembled = run(["llvm-mc-22", "-triple=amdgcn", *target, "-show-encoding"], source)
    theirs = dict(re.findall(r"^line(\d+):\n.*encoding: \[(.*)\]", assembled.stdout, re.M))
    errors = dict(re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", assembled.stderr, re.M))

    faults = [line for line in (mir.stderr + listing.stderr).splitlines() if line]
    for i, (words, text) in enumerate(ours):
        code = b"".join(bytes.fromhex(word)[::-1] for word in words.split())
        # The assembler leaves letters where a branch's distance goes.
        expected = re.sub("[A-Z]", "....", theirs.get(str(i), ""))
        if not expected and MISFIT.search(errors.get(str(2 * i + 2), "")):
            continue
        if not expected or not re.fullmatch(expected, ",".join(f"{byte:#04x}" for byte in code)):
            faults.append(f"{text}: {words}against {errors.get(str(2 * i + 2), expected)}")
    return len(ours), faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", required=True, help="the program built from rows.c")
    parser.add_argument("--mirlab", required=True)
    parser.add_argument("gpus", nargs="*", default=GPUS, metavar="GPU[:FEATURES]")
    options = parser.parse_args()
    status = 0
    for gpu in options.gpus:
        count, faults = differences(options.rows, options.mirlab, gpu)
        print(f"{gpu}: {count} instructions, {len(faults)} faults")
        for fault in faults:
            print(f"  {fault}")
        status |= bool(faults) or count == 0
    return status


if __name__ == "__main__":
    sys.exit(main())
