#!/usr/bin/env python3
"""Prints those functions of a file in the net's notation that would add to the net.

A function does if it pairs a rule with an opcode, matched or selected, as nothing in the net does.
Where mirlab's output is not llc's, the function goes to standard error instead.
"""

import argparse
import os
import re
import sys
from collections import defaultdict
from pathlib import Path

from net import NET, Lines, Section, read_sections, split_documents

BATCH_SIZE = 64
GAVE_UP = "failedISel:      true"
OPCODE = re.compile(r"@llvm\.[\w.]+|\b[A-Z]\w+(?! intrinsic)\b")
STEP = re.compile(r"^  (\S.*)\n((?:    [^+].*\n)+)((?:    \+ .*\n)*)", re.M)
RULE = re.compile(r"[\w.-]+\.rules:\d+")
Firings = set[tuple[str, str]]


def run_each(section: Section, program: list[str], lines: Lines) -> tuple[Lines, str]:
    """The documents and messages of the functions on which the program does not fail."""
    done = section.run(program, section.text(lines))
    if done.returncode == 0:
        return split_documents(done.stdout), done.stderr
    items = list(lines.items())
    if len(items) == 1:
        return {}, ""
    step = -(-len(items) // 4)
    parts = [run_each(section, program, dict(items[first:first + step]))
             for first in range(0, len(items), step)]
    return ({name: text for documents, _ in parts for name, text in documents.items()},
            "".join(messages for _, messages in parts))


def firings_in(trace: str) -> dict[str, Firings]:
    firings: dict[str, Firings] = defaultdict(set)
    pieces = re.split(r"^([\w-]+), in function (\w+):\n", trace, flags=re.M)
    for pass_name, name, steps in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
        for before, rules, after in STEP.findall(steps):
            selected = after if pass_name == "instruction-select" else ""
            firings[name] |= {(rule, opcode) for rule in RULE.findall(rules)
                              for opcode in OPCODE.findall(f"{before} {selected}")}
    return firings


def traced(section: Section, mirlab: str) -> dict[str, tuple[str, Firings]]:
    items = list(section.lines.items())
    results = {}
    for first in range(0, len(items), BATCH_SIZE):
        documents, trace = run_each(section, [mirlab, "llc", "--trace"],
                                    dict(items[first:first + BATCH_SIZE]))
        firings = firings_in(trace)
        results.update({name: (text, firings[name]) for name, text in documents.items()})
    return results


def sift(section: Section, known: Firings, options: argparse.Namespace) -> list[str]:
    """Adds to `known`. A function on which a pass gives up counts only for a rule not yet seen."""
    ours = traced(section, options.mirlab)
    kept = []
    for _ in range(3):
        covered, chosen = set(known), {}
        for name in sorted(ours, key=lambda name: GAVE_UP in ours[name][0]):
            text, firings = ours[name]
            new = firings - covered
            if new and GAVE_UP in text:
                new = {each for each in new if all(each[0] != rule for rule, _ in covered)}
            if new:
                covered |= firings
                chosen[name] = section.lines[name]
        theirs = run_each(section, [section.oracle(options)], chosen)[0] if chosen else {}
        for name, line in chosen.items():
            text, firings = ours.pop(name)
            if theirs.get(name) == text:
                known |= firings
                kept.append(line)
            else:
                fault = "differs" if name in theirs else "llc fails"
                print(f"{fault}: {section.options}: {line}", file=sys.stderr)
    return kept


def factored(group: re.Match[str]) -> str:
    """`{G_ADD|G_SUB}` becomes `G_{ADD|SUB}`."""
    words = group[1].split("|")
    prefix = re.sub(r"[^_.]*$", "", os.path.commonprefix(words))
    return f"{prefix}{{{'|'.join(word.removeprefix(prefix) for word in words)}}}"


def merged(lines: list[str]) -> list[str]:
    """Lines that differ in one word become one line with braces."""
    while True:
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for line in lines:
            for word in re.finditer(r"\{[^}]*\}|[-\w.]+", line):
                groups[line[:word.start()], line[word.end():]].append(line)
        left = dict.fromkeys(lines)
        joined = []
        for (start, end), members in sorted(groups.items(), key=lambda group: -len(group[1])):
            if len(members) > 1 and all(member in left for member in members):
                words = [member[len(start):len(member) - len(end)] for member in members]
                joined.append(f"{start}{{{'|'.join(word.strip('{}') for word in words)}}}{end}")
                for member in members:
                    del left[member]
        if not joined:
            return sorted((re.sub(r"\{([^}]*)\}", factored, line) for line in lines),
                          key=lambda line: line.replace("{", ""))
        lines = [*left, *joined]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidates", type=Path)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llc-23", default="llc-23")
    options = parser.parse_args()
    known = {firing for path in NET for section in read_sections(path)
             for _, firings in traced(section, options.mirlab).values() for firing in firings}
    kept: dict[str, list[str]] = defaultdict(list)
    for section in read_sections(options.candidates):
        kept[section.options] += sift(section, known, options)
    for arguments, lines in kept.items():
        if lines:
            print(f"\nrun {arguments}", *merged(lines), sep="\n")


if __name__ == "__main__":
    main()
