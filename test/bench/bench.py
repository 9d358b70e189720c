#!/usr/bin/env python3
"""Times mirlab beside llc on generated input, at one size and at ten times that in each direction.

Time and memory should grow no faster than the input. Nothing is asserted: read the table.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

FIRST = "%0:_(s32) = COPY $vgpr0"


def function(name: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {line}\n" for line in ["bb.0:", "liveins: $vgpr0", FIRST, *lines])
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n{body}...\n"


def functions(count: int) -> str:
    code = ["%1:_(s64) = G_ZEXT %0", "%2:_(s64) = G_MUL %1, %1", "S_ENDPGM 0, implicit %2"]
    return "".join(function(f"f{i}", code) for i in range(count))


def blocks(count: int) -> str:
    chain = (line for i in range(1, count)
             for line in (f"bb.{i}:", f"%{i}:_(s32) = G_ABS %{i - 1}"))
    return function("f", [*chain, f"S_ENDPGM 0, implicit %{count - 1}"])


def instructions(count: int) -> str:
    chain = (f"%{i + 1}:_(<2 x s16>) = G_FMUL %{i}, %{i // 2 + 1}" for i in range(1, count))
    return function("f", ["%1:_(<2 x s16>) = G_BITCAST %0", *chain, f"$vgpr0 = COPY %{count}"])


def uses(count: int) -> str:
    chain = (f"%{i + 1}:_(s64) = G_ADD %{i}, %1" for i in range(1, count))
    return function("f", ["%1:_(s64) = G_SEXT %0", *chain, f"S_ENDPGM 0, implicit %{count}"])


def phi_inputs(count: int) -> str:
    exits = (line for i in range(1, count)
             for line in (f"bb.{i}:", f"G_BRCOND %2, %bb.{count}"))
    inputs = ", ".join(f"%1, %bb.{i}" for i in range(1, count))
    return function("f", ["%1:_(s8) = G_TRUNC %0", "%2:_(s1) = G_ICMP intpred(eq), %0, %0", *exits,
                          f"bb.{count}:", f"%3:_(s8) = G_PHI {inputs}", "%4:_(s32) = G_ZEXT %3",
                          "$vgpr0 = COPY %4"])


def elements(count: int) -> str:
    vector = f"<{count} x s32>"
    access = f"({vector}), align 4, addrspace 1)"
    return function("f", ["%1:_(p1) = G_IMPLICIT_DEF",
                          f"%2:_({vector}) = G_LOAD %1 :: (load {access}",
                          f"%3:_({vector}) = G_ADD %2, %2", f"G_STORE %3, %1 :: (store {access}"])


# Each direction's generator, and its usual size.
DIRECTIONS: dict[str, tuple[Callable[[int], str], int]] = {
    "functions": (functions, 2000),
    "blocks": (blocks, 4000),
    "instructions": (instructions, 4000),
    "uses": (uses, 4000),
    "phi-inputs": (phi_inputs, 4000),
    "elements": (elements, 1024),
}


@dataclass
class Cost:
    seconds: float  # of processor time
    megabytes: float


def children_seconds() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], limit: int) -> Cost | None:
    """None if the command fails, or passes the limit."""
    before = children_seconds()
    result = subprocess.run(["/usr/bin/time", "-f", "%M", "timeout", str(limit), *command],
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                            check=False)
    if result.returncode != 0:
        return None
    return Cost(children_seconds() - before, int(result.stderr.split()[-1]) / 1024)


def cell(cost: Cost | None) -> str:
    return f"{cost.seconds:7.3f} s {cost.megabytes:5.0f} MB" if cost else f"{'no result':>18}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directions", nargs="*", metavar="DIRECTION", help=", ".join(DIRECTIONS))
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--llc", default=shutil.which("llc-22"), help="empty to leave llc out")
    parser.add_argument("--gpu", default="tahiti")
    parser.add_argument("--passes", default="legalizer")
    parser.add_argument("--limit", type=int, default=30, help="seconds for each run")
    options = parser.parse_args()
    if unknown := set(options.directions) - set(DIRECTIONS):
        parser.error(f"unknown direction: {', '.join(unknown)}")
    programs = {"mirlab": [options.mirlab, "llc", "-j1"]}
    if options.llc:
        programs["llc"] = [options.llc]
    flags = ["-mtriple=amdgcn", f"-mcpu={options.gpu}", f"-run-pass={options.passes}",
             "-global-isel-abort=0", "-o", "-"]

    print(f"{'':20}" + "".join(f"{name:>20}" for name in programs))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "input.mir"
        for name in options.directions or DIRECTIONS:
            generate, usual = DIRECTIONS[name]
            for size in (usual, 10 * usual):
                path.write_text(generate(size))
                costs = (measure([*program, *flags, str(path)], options.limit)
                         for program in programs.values())
                print(f"{name:13}{size:7}" + "".join(f"  {cell(cost)}" for cost in costs))


if __name__ == "__main__":
    main()
