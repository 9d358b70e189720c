#!/usr/bin/env python3
"""Runs the functions of the net through mirlab and llc. Their output must be the same."""

import argparse
import difflib
import hashlib
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from notation import RENUMBERED, expand_braces, module_text

NET = sorted((Path(__file__).parent / "net").glob("*.net"))
PASSES_AFTER_BANKS = ("amdgpu-regbank-combiner", "instruction-select")
LLVM_23 = "--llvm=23"
Lines = dict[str, str]


@dataclass
class Section:
    """Functions that run with the same options, by a name that holds their line's number."""
    path: Path
    options: str
    lines: Lines = field(default_factory=dict)

    def text(self, lines: Lines) -> str:
        first_pass = re.search(r"-run-pass=([\w-]+)", self.options)
        assert first_pass
        return module_text(lines, first_pass[1] in PASSES_AFTER_BANKS)

    def oracle(self, options: argparse.Namespace) -> str:
        return str(options.llc_23 if LLVM_23 in self.options else options.llc)

    def run(self, program: list[str], text: str) -> subprocess.CompletedProcess[str]:
        seconds = 1 + text.count("\nname: ") // 100
        options = [word for word in self.options.split() if word != LLVM_23 or "llc" in program[1:]]
        command = ["prlimit", f"--cpu={seconds}:{seconds + 1}", "--core=0", *program, "-x", "mir",
                   "-mtriple=amdgcn", "-global-isel-abort=0", *options, "-o", "-"]
        return subprocess.run(command, input=text, text=True, capture_output=True, check=False,
                              env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})


def read_sections(path: Path) -> list[Section]:
    """A `run` line with braces opens several sections, which all get the lines below it."""
    sections: list[Section] = []
    current: list[Section] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("run "):
            current = [Section(path, options) for options in expand_braces(line[4:])]
            sections += current
        elif line and not line.startswith("#"):
            for index, function in enumerate(expand_braces(line)):
                for section in current:
                    section.lines[f"line{number}_{index}"] = function
    return sections


def split_documents(text: str) -> Lines:
    documents = re.findall(r"^---\n(name: +(\w+)\n.*?)^\.\.\.$", text, re.M | re.S)
    return {name: document for document, name in documents}


def renumbered(document: str) -> str:
    """Without the table of registers, and with each numbered by its first mention."""
    numbers: dict[str, int] = {}
    return re.sub(r"%\d+", lambda found: f"%{numbers.setdefault(found[0], len(numbers))}",
                  re.sub(r"^registers:\n(  .*\n)*", "", document, flags=re.M))


def output_of(section: Section, program: list[str], text: str) -> str:
    done = section.run(program, text)
    if done.returncode != 0:
        sys.exit(f"{section.path}: {program[0]} {section.options} fails:\n{done.stderr[:2000]}")
    return done.stdout


def expected_output(section: Section, text: str, options: argparse.Namespace) -> str:
    oracle = section.oracle(options)
    key = hashlib.sha256(f"{oracle} {section.options} {text}".encode()).hexdigest()
    if options.cache and (options.cache / key).exists():
        return str((options.cache / key).read_text())
    output = output_of(section, [oracle], text)
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
        (options.cache / key).write_text(output)
    return output


def count_differences(section: Section, options: argparse.Namespace) -> int:
    text = section.text(section.lines)
    theirs = split_documents(expected_output(section, text, options))
    rules = [f"--rules={options.rules}"] if options.rules else []
    ours = split_documents(output_of(section, [options.mirlab, "llc", *rules], text))
    for name, line in section.lines.items():
        if line.startswith(RENUMBERED):
            ours[name], theirs[name] = renumbered(ours[name]), renumbered(theirs[name])
    differing = [name for name in section.lines if ours[name] != theirs[name]]
    for name in differing[:options.show]:
        line = name.removeprefix("line").split("_")[0]
        print(f"{section.path}:{line}: differs with {section.options}: {section.lines[name]}")
        print("\n".join(difflib.unified_diff(theirs[name].splitlines(), ours[name].splitlines(),
                                             "llc", "mirlab", n=2, lineterm="")))
    return len(differing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=NET)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llc-23", default="llc-23")
    parser.add_argument("--rules", help="a folder of rule files for mirlab")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep llc's answers")
    parser.add_argument("--show", type=int, default=2, help="differences to print in each section")
    parser.add_argument("--print", action="store_true", help="only print the functions as MIR")
    options = parser.parse_args()
    sections = [section for path in options.files for section in read_sections(path)]
    if options.print:
        print("".join(f"# {each.options}\n{each.text(each.lines)}" for each in sections), end="")
        return 0
    if not shutil.which(options.llc_23):
        left_out = sum(len(section.lines) for section in sections if LLVM_23 in section.options)
        print(f"{left_out} functions of LLVM 23 are not compared: there is no {options.llc_23}")
        sections = [section for section in sections if LLVM_23 not in section.options]
    total = sum(len(section.lines) for section in sections)
    differing = sum(count_differences(section, options) for section in sections)
    print(f"{total - differing}/{total} functions are llc's")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
