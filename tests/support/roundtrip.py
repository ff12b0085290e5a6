"""usage: roundtrip.py FILE [flags]

Checks that tenure-opt reads and writes each chunk of FILE exactly: whichever form goes in and
comes out, MLIR reads the same IR from it. Both tools get the flags, but for
--load-dialect. A chunk that says GENERIC ONLY has an op whose custom form Tenure does not know.
"""

import difflib
import sys

from harness import GENERIC, PEER, CheckError, check_each_chunk, pipe


def require_same(stage: str, wanted: str, got: str) -> None:
    if got != wanted:
        lines = difflib.unified_diff(
            wanted.splitlines(), got.splitlines(), "wanted", "got", n=1, lineterm=""
        )
        raise CheckError("\n".join([f"{stage}: the text differs", *lines]))


def check(source: str, flags: list[str]) -> None:
    tool = ["tenure-opt", *flags]
    shared = [flag for flag in flags if not flag.startswith("--load-dialect")]
    peer = [*PEER, GENERIC, *(flag for flag in shared if flag not in PEER)]
    generic = pipe("MLIR refuses the input", peer, source)
    # Reading its own output, MLIR may still normalise it: a default attribute, a resource's name.
    settled = pipe("MLIR refuses its own output", peer, generic)

    # MLIR's own custom form may lose something, or not parse at all; it is held to what MLIR reads.
    theirs = pipe("MLIR's custom form", [word for word in peer if word != GENERIC], source)
    try:
        wanted = pipe("MLIR's custom form, read back", peer, theirs)
    except CheckError:
        pass
    else:
        if "GENERIC ONLY" not in source:
            ours = pipe("from MLIR's custom form", tool, theirs)
            require_same("from MLIR's custom form", wanted, pipe("read back", peer, ours))

    for stage, command, text in (
        ("custom to custom", tool, source),
        ("generic to custom", tool, generic),
        ("custom to generic", [*tool, GENERIC], source),
    ):
        output = pipe(stage, command, text)
        read_back = pipe(f"{stage}, read back", peer, output)
        if read_back != settled:
            require_same(stage, generic, read_back)
        require_same(f"{stage}, again", output, pipe(f"{stage}, again", command, output))


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
