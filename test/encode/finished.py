#!/usr/bin/env python3
"""Takes random functions, or those of the given files, to machine code, and checks the result.

Nearly all that llc selects must encode. llc's verifier must accept it, and llc must find no wait
and no hazard left to mend.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import dropwhile
from pathlib import Path

SELECT = "-run-pass=legalizer,regbankselect,instruction-select"
# What llc's selection, and so ours, gets wrong in some functions.
FAULTS_OF_SELECTION = ("a use before its definition|read, but never defined|no code for its clamp|"
                       "differs by lane after divergent control flow")


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False,
                          env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})


def instructions(mir: str) -> dict[str, list[str]]:
    """Each function's opcodes, with the operands of those that wait."""
    bodies = re.findall(r"^name: +(\S+)\n.*?^body:(.*?)^\.\.\.$", mir, re.M | re.S)
    return {name: re.findall(r"S_(?:WAIT\w+|NOP) \d+|\b[SV]_\w+", body, re.M)
            for name, body in bodies}


def past_entry_waits(opcodes: list[str]) -> list[str]:
    return list(dropwhile(lambda opcode: opcode.startswith("S_WAIT"), opcodes))


def added_by_llc(allocated: str, target: list[str]) -> list[str]:
    """Functions in which llc wants a wait or a no-op that we lack, past the wait at the entry."""
    # llc cannot run these passes on a function that only the IR defines.
    bodies = instructions(allocated)
    for name in re.findall(r"^  define .*?@([\w.]+)\(", allocated, re.M):
        if name not in bodies:
            allocated += f"---\nname: {name}\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n"
    done = run(["llc-22", *target, "-x", "mir", "-verify-machineinstrs", "-o", "-",
                "-run-pass=si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards"],
               allocated)
    if done.returncode:
        complaint = re.search(r"(\*\*\* Bad|error:)(.*\n){1,4}", done.stderr)
        return [f"llc refuses our MIR: {complaint[0] if complaint else done.stderr}"]
    theirs = instructions(done.stdout)
    faults = []
    for name, ours in bodies.items():
        added = Counter(past_entry_waits(theirs[name])) - Counter(past_entry_waits(ours))
        if added:
            faults.append(f"{name}: llc adds {', '.join(added)}")
    return faults


def check(source: str, gpu: str, options: argparse.Namespace, outcomes: Counter[str]) -> list[str]:
    target = [f"-mtriple={options.triple}", f"-mcpu={gpu}"]
    if source.startswith(";"):
        selected = run(["llc-22", *target, "-global-isel", "-stop-after=instruction-select",
                        "-o", "-"], source).stdout
    else:
        selected = run([options.mirlab, "llc", *target, "-x", "mir", SELECT,
                        "-global-isel-abort=0", "-o", "-"], source).stdout
    selected = re.sub(r"^---\nname:(?:(?!^\.\.\.$).)*^failedISel: +true.*?^\.\.\.\n", "", selected,
                      flags=re.M | re.S)
    encoded = run([options.mirlab, "encode", *target, "--format=mir", "-"], selected)
    outcomes["encoded"] += len(instructions(encoded.stdout))
    faults = added_by_llc(encoded.stdout, target)
    for error in re.findall(r"^error: .*", encoded.stderr, re.M):
        reason = re.search(FAULTS_OF_SELECTION, error)
        outcomes[reason[0] if reason else "other errors"] += 1
        if not reason:
            faults.append(error)
    return faults


def random_functions(gpu: str, options: argparse.Namespace) -> str:
    return subprocess.check_output(
        [options.mirlab, "generate", f"-mcpu={gpu}", "--executable", f"--count={options.count}",
         f"--seed={options.seed}"], text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--gpus", default="tahiti,fiji,gfx900,gfx90a,gfx942,gfx1030,gfx1200")
    parser.add_argument("--triple", default="amdgcn")
    parser.add_argument("--count", type=int, default=200, help="random functions")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("files", nargs="*", type=Path,
                        help="MIR, or IR that starts with a comment, to take in their place")
    options = parser.parse_args()
    sources = {path.name: path.read_text() for path in options.files}
    status = 0
    for gpu in options.gpus.split(","):
        outcomes: Counter[str] = Counter()
        for name, source in (sources or {"random": random_functions(gpu, options)}).items():
            for fault in check(source, gpu, options, outcomes):
                print(f"{gpu}: {name}: {fault}")
                status = 1
        print(f"{gpu}: {', '.join(f'{count} {what}' for what, count in outcomes.most_common())}")
        status |= outcomes["encoded"] < 0.95 * max(outcomes.total(), 1)
    return status


if __name__ == "__main__":
    sys.exit(main())
