#!/usr/bin/env python3
"""Runs random functions through mirlab and llc, and counts those with the same output."""

import argparse
import difflib
import hashlib
import json
import os
import re
import subprocess
import sys
import zlib
from pathlib import Path

BATCH_SIZE = 100
GAVE_UP = "failedISel:      true"
PIPELINE = ["-global-isel", "-start-after=irtranslator", "-stop-after=instruction-select"]
# llc's bank selector writes this for a value whose size no register has. It is no valid MIR.
EMPTY_MERGE = re.compile(r"= G_(MERGE_VALUES|BUILD_VECTOR|CONCAT_VECTORS)\n")
Functions = dict[str, str]


def split_documents(text: str) -> Functions:
    documents = re.findall(r"^(---\nname: +(\w+)\n.*?^\.\.\.)$", text, re.M | re.S)
    return {name: document + "\n" for document, name in documents}


def generate(mirlab: str, *arguments: str) -> Functions:
    return split_documents(subprocess.run([mirlab, "generate", *arguments], text=True,
                                          capture_output=True, check=True).stdout)


def run(command: list[str], functions: Functions) -> Functions:
    """The output of each function, but for those on which the program crashes or hangs."""
    if not functions:
        return {}
    # At the soft limit llc names the function that it is working on, as it does for a crash.
    seconds = 1 + len(functions) // 60
    done = subprocess.run(["prlimit", f"--cpu={seconds}:{seconds + 1}", "--core=0", *command],
                          input="".join(functions.values()), text=True, capture_output=True,
                          env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}, check=False)
    if done.returncode == 0:
        return split_documents(done.stdout)
    names = list(functions)
    if len(names) == 1:
        return {}
    culprit = re.search(r"on function '@(\w+)'|function: +(\w+)", done.stderr)
    blamed = culprit[1] or culprit[2] if culprit else ""
    middle = names.index(blamed) if blamed in names else len(names) // 2
    parts = [names[:middle], names[middle + (blamed in names):]]
    return {name: output for part in parts
            for name, output in run(command, {name: functions[name] for name in part}).items()}


def run_cached(command: list[str], functions: Functions, folder: Path | None) -> Functions:
    if not folder:
        return run(command, functions)
    path = folder / hashlib.sha256(repr((command, functions)).encode()).hexdigest()
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zlib.compress(json.dumps(run(command, functions)).encode(), 1))
    return dict(json.loads(zlib.decompress(path.read_bytes())))


def without_registers(document: str) -> str:
    return re.sub(r"^registers:.*?(?=^\w)", "", document, flags=re.M | re.S)


def renumbered(document: str) -> str:
    numbers: dict[str, int] = {}
    return re.sub(r"%\d+", lambda found: f"%{numbers.setdefault(found[0], len(numbers))}",
                  without_registers(document))


def agree(ours: str, theirs: str, options: argparse.Namespace) -> bool:
    if ours == theirs or options.exact:
        return ours == theirs
    if GAVE_UP in ours and GAVE_UP in theirs:
        return True
    shorten = renumbered if options.renumber else without_registers
    return shorten(ours) == shorten(theirs)


def report(name: str, source: str, ours: str, theirs: str, options: argparse.Namespace) -> None:
    print(f"{name}: {' '.join(dict.fromkeys(re.findall(r'G_[A-Z_0-9]+', source)))}")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{name}.mir").write_text(source)
    if options.show > 0:
        options.show -= 1
        if renumbered(ours) != renumbered(theirs):
            ours, theirs = renumbered(ours), renumbered(theirs)
        diff = difflib.unified_diff(theirs.splitlines(), ours.splitlines(), "llc", "mirlab", n=2,
                                    lineterm="")
        print(source + "\n".join(line[:160] for line in list(diff)[:options.diff_lines]))


def with_unselectable_start(document: str) -> str:
    """Selection works upwards and so fails at the very end, when registers still show types."""
    lines = ["%top:_(s64) = G_IMPLICIT_DEF",
             "%sine:_(s64) = G_INTRINSIC intrinsic(@llvm.amdgcn.sin), %top",
             "S_NOP 0, implicit %sine"]
    return re.sub(r"^(?=    %\d)", "".join(f"    {line}\n" for line in lines), document, count=1,
                  flags=re.M)


def compare_gpu(gpu: str, options: argparse.Namespace) -> bool:
    passes = PIPELINE if options.passes == "all" else [f"-run-pass={options.passes}"]
    seed = zlib.crc32(f"{gpu} {options.seed}".encode()) >> 1
    generated = generate(options.mirlab, f"-mcpu={gpu}", f"--kind={options.kind}", f"--seed={seed}",
                         f"--count={options.count}", *["--executable"] * options.executable,
                         f"--llvm={options.llvm}", *options.opcodes.split())
    matched = compared = given_up = 0
    for first in range(0, options.count, BATCH_SIZE):
        # llc reuses and simplifies far less at -O0, so every other batch runs that way.
        level = 2 * (first // BATCH_SIZE % 2)
        names = {old: f"{gpu.replace('-', '_')}_O{level}_{options.seed}_{old}"
                 for old in list(generated)[first:first + BATCH_SIZE]}
        functions = {name: generated[old].replace(old, name, 1) for old, name in names.items()}
        if options.stuck:
            functions = {name: with_unselectable_start(text) for name, text in functions.items()}
        arguments = [f"-mtriple={options.triple}", f"-mcpu={gpu}", f"-O{level}", "-x", "mir",
                     *passes, *options.flags.split(), "-global-isel-abort=0", "-o", "-"]
        expected = run_cached([options.llc, *arguments], functions, options.cache)
        expected = {name: text for name, text in expected.items() if not EMPTY_MERGE.search(text)}
        if options.successes_only:
            expected = {name: text for name, text in expected.items() if GAVE_UP not in text}
        actual = run([options.mirlab, "llc", f"--llvm={options.llvm}", *arguments],
                     {n: functions[n] for n in expected})
        compared += len(expected)
        given_up += sum(GAVE_UP in text for text in expected.values())
        for name, theirs in expected.items():
            ours = actual.get(name, "mirlab crashed, hung or refused the input\n")
            if agree(ours, theirs, options):
                matched += 1
            else:
                report(name, functions[name], ours, theirs, options)
    share = 100 * matched / max(compared, 1)
    print(f"{gpu}: {matched}/{compared} match ({share:.2f}%), and llc gives up on {given_up}; "
          f"{options.count - compared} left out, where llc has no answer")
    return bool(share >= options.at_least)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llvm", default="22", help="the release that --llc is of")
    parser.add_argument("--gpus", default="tahiti,fiji,gfx900")
    parser.add_argument("--triple", default="amdgcn")
    parser.add_argument("--passes", default="legalizer", help="for -run-pass, or all")
    parser.add_argument("--flags", default="", help="further options for both programs")
    parser.add_argument("--count", type=int, default=400, help="functions for each GPU")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--opcodes", default="", help="that the functions start with")
    parser.add_argument("--kind", default="operations", help="as for mirlab generate")
    parser.add_argument("--executable", action="store_true", help="likewise")
    parser.add_argument("--stuck", action="store_true",
                        help="start each function with an instruction that cannot be selected")
    parser.add_argument("--at-least", type=float, default=100, help="percentage that must match")
    parser.add_argument("--successes-only", action="store_true",
                        help="leave out the functions on which llc gives up")
    parser.add_argument("--exact", action="store_true",
                        help="also compare unused registers, and where each program gives up")
    parser.add_argument("--renumber", action="store_true", help="disregard register numbers")
    parser.add_argument("--show", type=int, default=0, help="print this many differences")
    parser.add_argument("--diff-lines", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a folder for the functions that differ")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep llc's answers")
    options = parser.parse_args()
    verdicts = [compare_gpu(gpu, options) for gpu in options.gpus.split(",")]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
