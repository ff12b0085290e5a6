"""usage: run_orders.py FIRST-LAST

Runs a random choice of all the passes, in a random order and with their default options, on each
seed's program from linked_programs.py, and applies the checks of run_checked.py.
"""

import random
import re
import sys

from harness import CheckError, check_each_seed, pipe
from linked_programs import outside, program
from run_checked import check, check_statically, inserts_frees

# These are asked to remove private functions or change their signatures, as in MLIR.
CLOSED_WORLD = {
    "--symbol-dce",
    "--tenure-pipeline",
    "--buffer-results-to-out-params",
    "--drop-equivalent-buffer-results",
}


def all_passes() -> list[str]:
    listing = pipe("listing the passes", ["tenure-opt", "--help"]).partition("\nPasses")[2]
    flags = re.findall(r"^  (--\S+)", listing, re.MULTILINE)
    # These programs allocate, so they would rightly fail this check.
    return [flag for flag in flags if flag != "--verify-no-heap"]


def random_order(seed: int, passes: list[str]) -> list[str]:
    """Mostly a short one, since an early pass often leaves a later one nothing to do."""
    rng = random.Random(seed)
    order = rng.sample(passes, rng.choice([4, 6, 8, 12, len(passes)]))
    # A program with no frees yet would rightly fail this check.
    return [
        flag
        for i, flag in enumerate(order)
        if flag != "--verify-memory" or inserts_frees(order[:i])
    ]


def check_order(text: str, order: list[str]) -> None:
    if not inserts_frees(order):
        output = pipe("transforming", ["tenure-opt", *order], text)
        # Only deallocation adds the frees, and the copies that the ABI asks for.
        check_statically(output, order, ["leak", "returned-unowned"], must_prove=False)
    check(text, order, linked=(outside(False), outside(inserts_frees(order))))


def check_seed(seed: int, passes: list[str]) -> None:
    order = random_order(seed, passes)
    is_private = not CLOSED_WORLD.intersection(order)
    try:
        check_order(program(seed, is_private), order)
    except CheckError as error:
        made = "with 'private', " * is_private
        raise CheckError(f"{made}under {' '.join(order)}: {error}") from error


if __name__ == "__main__":
    known = all_passes()
    sys.exit(check_each_seed(sys.argv[1], "linked_programs.py", lambda s: check_seed(s, known)))
