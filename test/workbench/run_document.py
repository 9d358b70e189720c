"""Runs the commands that a page shows after `$`, and finds the lines that it shows below them."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> int:
    page = Path(sys.argv[1]).read_text()
    steps = re.findall(r"(?m)^    \$ ((?:.*\\\n)*.*)\n((?:    (?!\$ ).*\n)*)", page)
    assert steps, "the page shows no command"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "docs").symlink_to(Path(__file__).resolve().parents[2] / "docs")
        for command, shown in steps:
            done = subprocess.run(["bash", "-c", command], cwd=folder, text=True, check=False,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            # Line numbers move as rules change, and `...` stands for what the page leaves out.
            lines = [re.sub(r"rules:\d+", r"rules:\\d+", re.escape(line.strip()))
                     for line in shown.splitlines()]
            pattern = r"\s*".join(lines).replace(re.escape("..."), ".*")
            if not re.fullmatch(pattern, done.stdout.strip(), re.S):
                print(f"$ {command}\nprinted:\n{done.stdout}\nbut the page shows:\n{shown}")
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
