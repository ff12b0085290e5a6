"""usage: run_tasks.py FIRST-LAST flags

Puts each seed's program of tasks (task_programs.py) through the checks of run_checked.py. After
deallocation alone the checker must prove it, and must not once a free comes before its wait.
"""

import re
import sys

from harness import CheckError, attempt, check_each_seed, pipe
from run_checked import DEALLOCATION, check
from task_programs import HARD_TO_PROVE, program

WAIT_THEN_FREE = re.compile(
    r"^( *(?:async.await|\S*call @finish).*\n)( *memref.dealloc .*\n)", re.M
)


def check_early_frees(output: str) -> None:
    for found in WAIT_THEN_FREE.finditer(output):
        early = output[: found.start()] + found[2] + found[1] + output[found.end() :]
        if attempt(["tenure", "check", "--strict"], early).returncode == 0:
            raise CheckError(f"the checker proves a free before its wait\n{found[0]}")


def check_seed(seed: int, flags: list[str]) -> None:
    only_frees = flags == [DEALLOCATION] and HARD_TO_PROVE not in program(seed)
    check(program(seed), flags, must_prove=only_frees)
    if only_frees:
        check_early_frees(pipe("transforming", ["tenure-opt", *flags], program(seed)))


if __name__ == "__main__":
    span, *passes = sys.argv[1:]
    sys.exit(check_each_seed(span, "task_programs.py", lambda seed: check_seed(seed, passes)))
