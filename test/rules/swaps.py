#!/usr/bin/env python3
"""Swaps two operands in the results of rules picked at random. The net must notice each swap."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from coverage import Rule, all_rules, places_fired
from net import NET, Section, read_sections, split_documents

KINDS_WITH_RESULTS = ("lowering", "combine", "selection")
# The first two operands of an instruction, where both are plain names.
OPERANDS = re.compile(r"\b[A-Z][^\s()]*\(([a-z]\w*), (?!\1\b)([a-z]\w*)(?=[,)])")
# What the rules call a matched address. It fills operands by name, so its place does not matter.
ADDRESSES = {"p", "at"}


def with_swap(text: str, line: int) -> tuple[str, str] | None:
    """The file with a swap in the result of the rule at that line, and what was swapped."""
    lines = text.splitlines(keepends=True)
    indent = len(lines[line - 1]) - len(lines[line - 1].lstrip())
    end = line
    while end < len(lines) and lines[end].startswith(" " * (indent + 1)):
        end += 1
    rule = "".join(lines[line - 1:end])
    found = OPERANDS.search(rule, rule.index("=>") if "=>" in rule else len(lines[line - 1]))
    if not found or ADDRESSES & {found[1], found[2]}:
        return None
    swapped = f"{rule[:found.start(1)]}{found[2]}, {found[1]}{rule[found.end(2):]}"
    return "".join([*lines[:line - 1], swapped, *lines[end:]]), found[0]


def swaps(rules: list[Rule], mirlab: str, folder: Path) -> Iterator[tuple[Rule, str]]:
    """Writes each swap to the folder in turn, but for those that give no valid rule."""
    subprocess.run([mirlab, "rules", "--export", folder], check=True)
    for rule in rules:
        name, line = rule.place.split(":")
        original = (folder / name).read_text()
        if swap := with_swap(original, int(line)):
            (folder / name).write_text(swap[0])
            check = [mirlab, "rules", "--check", f"--rules={folder}"]
            if subprocess.run(check, capture_output=True, check=False).returncode == 0:
                yield rule, swap[1]
            (folder / name).write_text(original)


def is_noticed(section: Section, mirlab: str, folder: Path) -> bool:
    """The built-in rules give llc's output here, so any other output would fail the net."""
    text = section.text(section.lines)
    usual = section.run([mirlab, "llc"], text)
    changed = section.run([mirlab, "llc", f"--rules={folder}"], text)
    return split_documents(usual.stdout) != split_documents(changed.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10)
    options = parser.parse_args()
    firings = [(section, places_fired(section, options.mirlab))
               for path in NET for section in read_sections(path)]
    rules = [rule for rule in all_rules(options.mirlab) if rule.kind in KINDS_WITH_RESULTS
             and any(rule.place in places for _, places in firings)]
    random.Random(options.seed).shuffle(rules)
    noticed = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for _, (rule, swapped) in zip(range(options.count), swaps(rules, options.mirlab, folder)):
            catcher = next((section for section, places in firings if rule.place in places
                            and is_noticed(section, options.mirlab, folder)), None)
            verdict = f"fails {catcher.path.name}" if catcher else "GOES UNNOTICED"
            print(f"{rule.place}: swapping {swapped}) {verdict}")
            noticed += catcher is not None
    print(f"{noticed}/{options.count} swaps are noticed")
    return 0 if noticed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
