"""usage: same_ir.py FILE

Checks that tenure-opt reads and writes each chunk of FILE as MLIR 19 does: from the source and from
both of the forms that MLIR 19 prints, it gives text in which MLIR 19 reads the same IR. Only custom
text that is to become generic gets --mlir-version. Custom text must stay custom.
"""

import difflib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "support"))

from harness import GENERIC, CheckError, check_each_chunk, pipe

PEER = ["mlir-opt-19", "--mlir-disable-threading"]


def check(source: str, flags: list[str]) -> None:
    generic = pipe("MLIR refuses the input", [*PEER, GENERIC], source)
    custom = pipe("MLIR's custom form", PEER, source)
    for stage, options, text in (
        ("source to custom", [], source),
        ("custom to custom", [], custom),
        ("generic to custom", [], generic),
        ("generic to custom, with the flag", ["--mlir-version=19"], generic),
        ("generic to generic", [GENERIC], generic),
        ("custom to generic", [GENERIC, "--mlir-version=19"], custom),
    ):
        output = pipe(stage, ["tenure-opt", *flags, *options], text)
        if stage == "custom to custom" and output.count('"(') != custom.count('"('):
            raise CheckError(f"{stage}: some op has changed its form\n{output}")
        got = pipe(f"{stage}, read back", [*PEER, GENERIC], output)
        if got != generic:
            lines = difflib.unified_diff(generic.splitlines(), got.splitlines(), n=1, lineterm="")
            raise CheckError("\n".join([f"{stage}: the text differs", *lines]))


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
