"""lit's settings. `--param build=FOLDER` names the build to test; the default is `build`.
`--param first=FOLDER` names programs to use in place of that build's.
`--param sanitized=ON` leaves out the tests that a sanitizer adds nothing to.
`--param answers=FOLDER` keeps MLIR's answers there, for later runs (see support/answers.py).
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()

config.name = "tenure"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
# `make test-install` and `make test-plugin` name their folders, and build what those need.
config.excludes = ["Inputs", "install", "plugin", "support"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")

if os.geteuid() == 0:
    config.available_features.add("root")
if lit_config.params.get("sanitized") == "ON":
    config.available_features.add("sanitized")

first = Path(lit_config.params.get("first", build / "bin")).resolve()
config.environment["PATH"] = os.pathsep.join(
    [str(first), str(build / "bin"), llvm, os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
if "answers" in lit_config.params:
    config.environment["TENURE_ANSWERS"] = str(Path(lit_config.params["answers"]).resolve())
# A sanitizer's usual exit status is 1, which would pass for a refusal of the input.
config.environment["ASAN_OPTIONS"] = "abort_on_error=1"
config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"
config.environment["TSAN_OPTIONS"] = "abort_on_error=1:halt_on_error=1"

config.substitutions.append(("%root", shlex.quote(str(tests.parent))))
config.substitutions.append(("%tenure", shlex.quote(str(build / "bin" / "tenure"))))
config.substitutions.append(("%tools", shlex.quote(str(build / "bin"))))
config.substitutions.append(("%python", shlex.quote(sys.executable)))
config.substitutions.append(("%dump-records", "llvm-tblgen --dump-json -I %mlir-include"))
config.substitutions.append(("%mlir-include", shlex.quote(include)))
config.substitutions.append(("%seeds", lit_config.params.get("seeds") or "1-12"))
for name in (
    "mutate-definitions",
    "roundtrip",
    "expect-errors",
    "expect-verdicts",
    "plant-in-helpers",
    "compile-library",
    "run-cases",
    "run-checked",
    "run-planned",
    "run-random",
    "run-reported",
    "same-with-threads",
):
    script = tests / "support" / f"{name.replace('-', '_')}.py"
    config.substitutions.append((f"%{name}", shlex.join([sys.executable, str(script)])))
