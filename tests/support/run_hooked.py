"""usage: run_hooked.py FIRST-LAST

Puts each seed's random program, of the families in turn, through tests/unit/hooked-opt.c. The
checker may find no fault in the output, which must return the same checksum and leak nothing.
"""

import sys

import native
from harness import CheckError, check_each_seed, pipe
from programs import program
from run_checked import check_statically

FAMILIES = ("structured", "branches", "cycles")


def check(seed: int) -> None:
    text = program(FAMILIES[seed % len(FAMILIES)], seed)
    output = pipe("transforming", ["test-hooked-opt"], text)
    check_statically(output, [], excused=[], must_prove=False)
    (before,) = native.run("the input", text, ["guard"])
    (after,) = native.run("the output", output, ["guard"])
    if (after.result, after.leaks) != (before.result, 0):
        raise CheckError(f"the output gives {after}, and the input {before}")


if __name__ == "__main__":
    sys.exit(check_each_seed(sys.argv[1], "programs.py FAMILY", check))
