#!/usr/bin/env python3
"""Fails if a rule fires nowhere in the net, unless unfired.txt says why it cannot."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from net import NET, Section, output_of, read_sections

EXCUSES = Path(__file__).parent / "unfired.txt"
JUDGED_TEST = Path(__file__).parent / "general-lowerings.test"
LEAST_SHARE = 0.97
# These fire the rules that only `encode` applies.
ENCODE_TESTS = [("folds.mir", "gfx1030"), ("folds.mir", "gfx1200"), ("wide-sum.mir", "gfx942"),
                ("wide-product.mir", "gfx1200"), ("beyond-llc.mir", "tahiti")]


class Rule(NamedTuple):
    kind: str
    place: str
    text: str

    def is_named_by(self, excuse: str) -> bool:
        return f"{self.place.split(':')[0]}: {self.text}".startswith(excuse)


def all_rules(mirlab: str) -> list[Rule]:
    listing = subprocess.check_output([mirlab, "rules", "--list"], text=True)
    return [Rule(*line.split("\t", 2)) for line in listing.splitlines()]


def places_fired(section: Section, mirlab: str) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as log:
        output_of(section, ["env", f"MIRLAB_FIRED_RULES={log.name}", mirlab, "llc"],
                  section.text(section.lines))
        return set(log.read().split())


def fired_in_encode(name: str, gpu: str, mirlab: str) -> set[str]:
    with tempfile.NamedTemporaryFile("r") as log:
        subprocess.run(["env", f"MIRLAB_FIRED_RULES={log.name}", mirlab, "encode", f"-mcpu={gpu}",
                        Path(__file__).parent.parent / "encode" / name],
                       stdout=subprocess.DEVNULL, check=True)
        return set(log.read().split())


def fired_in_judged_sweeps(mirlab: str) -> set[str]:
    """Runs the sweeps for the lowerings that llc never reaches, whose judge is `check`."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["split-file-22", JUDGED_TEST, folder], check=True)
        sweeps = re.findall(r"RUN: %\{sweep\} (.*?) \|", JUDGED_TEST.read_text())
        for sweep in sweeps:
            subprocess.run(["env", "MIRLAB_FIRED_RULES=fired", os.path.abspath(mirlab), "sweep",
                            "-mcpu=gfx9", "--fix=all", "--trials=1", "--rules", *sweep.split()],
                           cwd=folder, stdout=subprocess.DEVNULL, check=False)
        return set((Path(folder) / "fired").read_text().split())


def unexcused(rules: list[Rule]) -> list[str]:
    """Each line of the list excuses one rule, so that a line which is no longer needed shows."""
    left = list(rules)
    faults = []
    for number, line in enumerate(EXCUSES.read_text().splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        if rule := next((rule for rule in left if rule.is_named_by(line)), None):
            left.remove(rule)
        else:
            faults.append(f"{os.path.relpath(EXCUSES)}:{number}: this rule fires, or is gone")
    return faults + [f"{rule.place}: never fires: {rule.text[:100]}" for rule in left]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    mirlab = parser.parse_args().mirlab
    rules = all_rules(mirlab)
    fired = {place for path in NET for section in read_sections(path)
             for place in places_fired(section, mirlab)}
    fired |= {place for name, gpu in ENCODE_TESTS for place in fired_in_encode(name, gpu, mirlab)}
    fired |= fired_in_judged_sweeps(mirlab)
    faults = unexcused([rule for rule in rules if rule.place not in fired])
    counts = Counter(rule.kind for rule in rules if rule.place in fired)
    for kind, total in Counter(rule.kind for rule in rules).items():
        print(f"{kind}: {counts[kind]} of {total} rules fire ({counts[kind] / total:.1%})")
        if counts[kind] < LEAST_SHARE * total:
            faults.append(f"{kind}: fewer than {LEAST_SHARE:.0%} of the rules fire")
    print("".join(f"{fault}\n" for fault in faults), end="")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
