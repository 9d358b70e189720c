#!/usr/bin/env python3
"""Changes one operation of correct output, and counts how often `check --prove` settles the matter.

A mutant is settled if it is found wrong, or proved to mean the same. None is left out. Each is also
judged by testing alone, on other inputs: what that finds wrong must never be proved.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# An opcode is changed to another of its group.
GROUPS = [group.split() for group in [
    "G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SMIN G_SMAX G_UMIN G_UMAX G_UMULH G_SMULH",
    "G_UADDSAT G_USUBSAT G_SADDSAT G_SSUBSAT", "G_SHL G_LSHR G_ASHR", "G_FSHL G_FSHR",
    "G_UADDO G_USUBO", "G_UADDE G_USUBE", "G_SEXT G_ZEXT", "G_SEXTLOAD G_ZEXTLOAD",
    "G_CTPOP G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF", "G_AMDGPU_FFBH_U32 G_AMDGPU_FFBL_B32",
    "G_FADD G_FSUB G_FMUL G_FMINNUM_IEEE G_FMAXNUM_IEEE", "G_SITOFP G_UITOFP",
    "G_FNEG G_FABS G_FFLOOR G_FCEIL G_INTRINSIC_TRUNC G_INTRINSIC_ROUNDEVEN",
    "intpred(eq) intpred(ne) intpred(ult) intpred(uge) intpred(slt) intpred(sgt)",
    "floatpred(oeq) floatpred(one) floatpred(olt) floatpred(ogt) floatpred(oge) floatpred(ole)",
    "S_ADD_U32 S_SUB_U32 S_AND_B32 S_OR_B32 S_XOR_B32 S_LSHL_B32 S_LSHR_B32 S_MIN_I32 S_MAX_U32",
    "S_AND_B64 S_OR_B64 S_XOR_B64", "S_ADDC_U32 S_SUBB_U32", "S_BFE_U32 S_BFE_I32",
    "V_AND_B32_e64 V_OR_B32_e64 V_XOR_B32_e64 V_MIN_I32_e64 V_MAX_I32_e64 V_MIN_U32_e64 "
    "V_MAX_U32_e64 V_MUL_LO_U32_e64 V_MUL_HI_U32_e64 V_MUL_HI_I32_e64",
    "V_LSHLREV_B32_e64 V_LSHRREV_B32_e64 V_ASHRREV_I32_e64", "V_ADD_U32_e64 V_SUB_U32_e64",
    "V_LSHLREV_B16_e64 V_LSHRREV_B16_e64 V_ASHRREV_I16_e64", "V_ADD_U16_e64 V_SUB_U16_e64",
    "V_LSHLREV_B64_e64 V_LSHRREV_B64_e64 V_ASHRREV_I64_e64", "V_LSHL_B64_e64 V_LSHR_B64_e64",
    "V_ADD_CO_U32_e64 V_SUB_CO_U32_e64", "V_ADDC_U32_e64 V_SUBB_U32_e64",
    "V_BFE_U32_e64 V_BFE_I32_e64 V_BFI_B32_e64 V_ALIGNBIT_B32_e64 V_PERM_B32_e64",
    "V_LSHL_OR_B32_e64 V_AND_OR_B32_e64 V_OR3_B32_e64 V_ADD3_U32_e64",
    "V_FFBH_U32_e64 V_FFBL_B32_e64 V_BFREV_B32_e64 V_NOT_B32_e64",
    "V_CMP_EQ_U32_e64 V_CMP_NE_U32_e64 V_CMP_LT_U32_e64 V_CMP_GE_U32_e64 V_CMP_LT_I32_e64",
    "V_CMP_EQ_U64_e64 V_CMP_NE_U64_e64 V_CMP_LT_U64_e64 V_CMP_LT_I64_e64 V_CMP_GT_I64_e64",
    "V_ADD_F32_e64 V_SUB_F32_e64 V_MUL_F32_e64 V_MIN_F32_e64 V_MAX_F32_e64",
    "V_ADD_F16_e64 V_SUB_F16_e64 V_MUL_F16_e64", "V_ADD_F64_e64 V_MUL_F64_e64 V_MAX_F64_e64",
    "V_CVT_F32_I32_e64 V_CVT_F32_U32_e64", "V_CVT_I32_F32_e64 V_CVT_U32_F32_e64",
    "V_PK_ADD_U16 V_PK_SUB_I16 V_PK_MUL_LO_U16 V_PK_MIN_I16 V_PK_MAX_U16 V_PK_LSHLREV_B16",
    "GLOBAL_LOAD_UBYTE GLOBAL_LOAD_SBYTE GLOBAL_LOAD_USHORT", "DS_READ_U8 DS_READ_I8 DS_READ_U16",
    "%subreg.sub0 %subreg.sub1"]]


class Mutant(NamedTuple):
    name: str
    tested: str
    verdict: str


def changes_of(line: str, rng: random.Random) -> list[str]:
    words = line.replace(",", " ").split()
    changes = [line.replace(word, rng.choice([other for other in group if other != word]), 1)
               for group in GROUPS for word in group if word in words]
    if constant := re.search(r"(?:G_CONSTANT i\d\d|S_MOV_B32|V_MOV_B32_e32) (-?\d+)", line):
        changes.append(line[:constant.start(1)] + str(int(constant[1]) ^ 1) + line[constant.end():])
    if choice := re.search(r"(?:G_SELECT \S+|V_CNDMASK_B32_e64 0,) (%\w+)(, 0, |, )(%\w+)", line):
        swapped = choice[3] + choice[2] + choice[1]
        changes.append(line[:choice.start(1)] + swapped + line[choice.end():])
    return [change for change in changes if change != line]


def mutate(document: str, rng: random.Random) -> tuple[str, str | None]:
    lines = document.split("\n")
    options = [(i, change) for i, line in enumerate(lines) for change in changes_of(line, rng)]
    if not options:
        return document, None
    index, change = rng.choice(options)
    old, lines[index] = lines[index], change
    return "\n".join(lines), f"{old.strip()} -> {change.split(' = ')[-1]}"


def verdicts(check: list[str], before: Path, after: str) -> dict[str, str]:
    with tempfile.NamedTemporaryFile("w", suffix=".mir") as file:
        file.write(after)
        file.flush()
        output = subprocess.run([*check, before, file.name], text=True, capture_output=True,
                                check=False).stdout
    return dict(re.findall(r"(?m)^(\S+): (proved|ok|wrong|skipped)$", output))


def judge_mutants(options: argparse.Namespace, test: Path, rng: random.Random) -> list[Mutant]:
    gpu = f"-mcpu={rng.choice(['si', 'vi', 'gfx9'])}"
    command = [options.mirlab, "legalize", gpu, f"--stop-after={options.stop_after}", test]
    output = subprocess.run(command, text=True, capture_output=True, check=False).stdout
    check = [options.mirlab, "check", gpu]
    correct = verdicts(check, test, output)
    changes = {}

    def replace(found: re.Match[str]) -> str:
        is_correct = correct.get(found[1]) == "ok"
        document, changes[found[1]] = mutate(found[0], rng) if is_correct else ("", None)
        return document if changes[found[1]] else f"name: {found[1]}_unused\n..."

    mutated = re.sub(r"(?ms)^name: +(\S+).*?^\.\.\.$", replace, output)
    mutated = re.sub(r"(?m)^---\nname: \S+_unused\n\.\.\.$", "", mutated)
    tested = verdicts([*check, "--seed=1"], test, mutated)
    judged = verdicts([*check, "--prove", "--trials=1"], test, mutated)
    return [Mutant(f"{test.name} {name} {gpu}: {change}",
                   tested.get(name, "none"), judged.get(name, "none"))
            for name, change in changes.items() if change]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path)
    parser.add_argument("--mirlab", default="build/bin/mirlab")
    parser.add_argument("--stop-after", default="legalizer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-least", type=float, default=97, metavar="PERCENT")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    mutants = [mutant for test in options.tests for mutant in judge_mutants(options, test, rng)]
    ends = Counter("wrong" if mutant.tested == "wrong" else mutant.verdict for mutant in mutants)
    unsound = [mutant for mutant in mutants
               if (mutant.tested, mutant.verdict) == ("wrong", "proved")]
    for mutant in mutants:
        is_settled = mutant.tested == "wrong" or mutant.verdict in ("wrong", "proved")
        if mutant in unsound or not is_settled:
            print(f"{mutant.verdict}, and {mutant.tested} by testing: {mutant.name}")
    share = 100 * (ends["wrong"] + ends["proved"]) / len(mutants)
    print(f"{share:.1f}% of {len(mutants)} mutants settled: "
          f"{ends['wrong']} wrong, {ends['proved']} proved")
    return share < options.at_least or bool(unsound)


if __name__ == "__main__":
    sys.exit(main())
