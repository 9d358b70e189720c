"""llc-22 leaves alone what `compare` calls legal, on a seeded sample of the grid."""

import json
import random
import re
import subprocess
import sys

ARTIFACTS = re.compile("G_(ANYEXT|SEXT|ZEXT|TRUNC|(UN)?MERGE_VALUES|BUILD_VECTOR|CONCAT_VECTORS|"
                       "EXTRACT|INSERT|IMPLICIT_DEF|PHI)$")
GPUS = ["tahiti", "fiji", "gfx900"]


def output_of(*command: str, text: str | None = None) -> str:
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def sample(name: str, query: dict[str, str]) -> str:
    memory = [f"--mem={query['mem']}", f"--align={query['align']}"] if "mem" in query else []
    test = output_of("mirlab", "new-test", query["opcode"], ",".join(query["types"]), *memory)
    return re.sub(r"name: \w+", f"name: {name}", re.sub(r"(?m)^ *[#;].*\n", "", test))


def shapes(opcode: str, document: str) -> list[str]:
    """The instructions of this opcode, with types in place of their registers."""
    types = dict(re.findall(r"(%\d+):_\((.*?)\)(?:,| =)", document))
    return [re.sub(r"(%\d+)(:_)?(\(.*?\))?", lambda found: str(types[found[1]]), line)
            for line in document.splitlines() if re.search(rf"\b{opcode}\b", line)]


def run_llc(gpu: str, pass_name: str, text: str) -> list[str]:
    output = output_of("llc-22", "-mtriple=amdgcn", f"-mcpu={gpu}", f"-run-pass={pass_name}",
                       "-x", "mir", "-o", "-", text=text)
    return output.split("\nname:")[1:]


def main() -> int:
    grid = json.loads(output_of("mirlab", "compare", f"-mcpu={','.join(GPUS)}", "--all",
                                "--format=json"))
    rng = random.Random(1)
    faults = []
    for gpu in GPUS:
        legal = [query for query in grid
                 if query["actions"][gpu] == "legal" and not ARTIFACTS.match(query["opcode"])]
        # Accesses would crowd out the rest.
        queries = rng.sample([query for query in legal if "mem" in query], 40)
        queries += rng.sample([query for query in legal if "mem" not in query], 60)
        text = "".join(sample(f"f{index}", query) for index, query in enumerate(queries))
        for query, before, after in zip(queries, run_llc(gpu, "none", text),
                                        run_llc(gpu, "legalizer", text), strict=True):
            if shapes(query["opcode"], before)[0] not in shapes(query["opcode"], after):
                faults.append(f"llc rewrites this on {gpu}: {query}")
    print("\n".join(faults) or "llc left all of them alone")
    return len(faults) > 0


if __name__ == "__main__":
    sys.exit(main())
