#!/usr/bin/env python3
"""Builds the fuzz targets, seeds them from the project's tests, and runs them side by side.

Each target keeps its corpus, its log and any input that broke it in BUILD/fuzz/TARGET.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAX_BYTES = 4096


def test_files() -> Iterator[str]:
    """The tests, and the files that they split off, without check lines."""
    for path in sorted([*ROOT.glob("test/**/*.mir"), *ROOT.glob("test/**/*.test")]):
        for part in re.split(r"(?m)^#--- .*\n", path.read_text(errors="replace")):
            yield re.sub(r"(?m)^ *[;#] *(?!RUN)[A-Z][A-Z0-9_-]*:.*\n", "", part)


def functions() -> Iterator[str]:
    """Each function alone, and behind its file's IR."""
    for text in test_files():
        documents = re.split(r"(?m)^(?=---)", re.sub(r"(?m)^#.*\n", "", text))
        module = "".join(document for document in documents if document.startswith("--- |"))
        for document in documents:
            if "body:" in document:
                yield from {document, module + document}


def typed_functions() -> Iterator[str]:
    """The same with kinds, and without what LLVM 23 has dropped."""
    for text in functions():
        kind = "f" if "G_F" in text else "i"
        typed = re.sub(r"(?<=[( ])s(?=(?:16|32|64)[)>])", kind, text)
        yield re.sub(r".*noSignedZerosFPMath.*\n", "", typed).replace("ZERO_UNDEF", "ZERO_POISON")


def both_dialects() -> Iterator[str]:
    yield from functions()
    yield from typed_functions()


def answers() -> Iterator[str]:
    yield from ("unsat\n(error \"model is not available\")\n", "unknown\n", "timeout\n")
    yield "sat\n(" + "".join(f"(t{i} #x{i:08x})\n (t{i} #b1)\n" for i in range(8)) + ")\n"


def dumps() -> Iterator[str]:
    """Each function's body twice, as -print-after-all shows it."""
    for text in functions():
        body = textwrap.dedent(text.partition("body:")[2].partition("\n")[2])
        yield 2 * ("# *** IR Dump After Legalizer (legalizer) ***:\n"
                   "# Machine code for function f: IsSSA, TracksLiveness\n"
                   "Frame Objects:\n  fi#0: size=4, align=4, at location [SP]\n"
                   f"Function Live Ins: $sgpr4_sgpr5 in %0\n\n{body}\n"
                   "# End machine code for function f.\n")


def modules() -> Iterator[str]:
    for text in test_files():
        yield from map(textwrap.dedent, re.findall(r"(?ms)^--- \|\n(.*?)^(?=\S)", text))


def short_tests() -> Iterator[str]:
    for text in test_files():
        if "RUN:" in text:
            yield "\n---\n".join(text.split("\n---\n")[:2])


def rule_sets() -> Iterator[str]:
    """Each built-in block or rule, of every kind, as a file of the user's own."""
    for path in sorted(ROOT.glob("targets/*/rules/*/*.rules")):
        for part in re.split(r"(?m)^(?=\w)", re.sub(r"(?m)^#.*\n", "", path.read_text())):
            if part and not part.startswith("format"):
                yield "format 1\n" + part


SEEDS: dict[str, Callable[[], Iterator[str]]] = {
    "dumps": dumps,
    "embedded_ir": modules,
    "mir_text": functions,
    "passes": both_dialects,
    "rule_files": rule_sets,
    "run_lines": short_tests,
    "solver_output": answers,
    "typed_text": typed_functions,
}


def start(build: Path, target: str, seconds: int) -> "subprocess.Popen[bytes]":
    folder = build / "fuzz" / target
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in map(str.encode, SEEDS[target]()):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    with (folder / "log").open("w") as log:
        return subprocess.Popen(
            [build / "bin" / f"fuzz_{target}", corpus, f"-max_total_time={seconds}",
             f"-max_len={MAX_BYTES}", "-timeout=300", "-print_final_stats=1"],
            cwd=folder, stderr=log)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(SEEDS), help=", ".join(SEEDS))
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("--seconds", type=int, default=1200)
    options = parser.parse_args()
    build = options.build.resolve()
    if not set(options.targets) <= set(SEEDS):
        parser.error("the targets are " + ", ".join(SEEDS))
    subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DCMAKE_C_COMPILER=clang",
                    "-DMIRLAB_FUZZ=ON"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", "fuzzers",
                    "--parallel", str(os.cpu_count())], check=True)

    runs = {target: start(build, target, options.seconds) for target in options.targets}
    for target, run in runs.items():
        outcome = "clean" if run.wait() == 0 else "FAILED"
        log = build / "fuzz" / target / "log"
        facts = re.findall(r"(?m)^(?:Done \d+ runs|SUMMARY).*", log.read_text(errors="replace"))
        print(f"{target}: {outcome}: {' '.join(facts)} ({log})")
    return int(any(run.returncode for run in runs.values()))


if __name__ == "__main__":
    sys.exit(main())
