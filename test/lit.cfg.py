"""Runs the tests in this folder: lit-22 --param build=FOLDER test."""

import os
import re
from pathlib import Path
from typing import Any

import lit.formats

config: Any
lit_config: Any

tests = Path(__file__).parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()  # noqa: F821

settings = config  # noqa: F821
settings.name = "mirlab"
settings.test_format = lit.formats.ShTest(execute_external=True)
settings.suffixes = [".mir", ".test", ".ll"]
settings.excludes = ["Inputs"]
settings.test_source_root = str(tests)
settings.test_exec_root = str(build / "test")
settings.substitutions.append(("%root", str(tests.parent)))
settings.substitutions.append(("%build", str(build)))
cache = (build / "CMakeCache.txt").read_text()
if not re.search(r"MIRLAB_(SANITIZE|FUZZ)\w*:BOOL=ON", cache):
    settings.available_features.add("no-sanitizer")
settings.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(build / "test"), "/usr/lib/llvm-22/bin", os.environ["PATH"]])
