"""usage: plant_in_helpers.py FILE

Deallocates each chunk of FILE, and has `tenure check --strict` prove the output. Then each free and
each call of a helper is dropped, and doubled, and none of those programs may be proved.
"""

import re
import sys

from harness import CheckError, attempt, check_each_chunk, pipe

STEP = re.compile(r"memref\.dealloc |call @\w+_(list_open|list_add|list_close|clear|drop|drain)")
CHECK = ["tenure", "check", "--strict", "-"]


def check(chunk: str, flags: list[str]) -> None:
    output = pipe("deallocating", ["tenure-opt", "--buffer-deallocation-pipeline", *flags], chunk)
    done = attempt(CHECK, output)
    if done.returncode:
        raise CheckError(f"the output is not proved\n{done.stdout}{done.stderr}")
    lines = output.splitlines()
    steps = [at for at, line in enumerate(lines) if STEP.search(line)]
    if not any("call @" in lines[at] for at in steps):
        raise CheckError("the output calls no helper")
    for at in steps:
        for times in (0, 2):
            mutant = "\n".join([*lines[:at], *[lines[at]] * times, *lines[at + 1 :]])
            if attempt(CHECK, mutant).returncode != 1:
                raise CheckError(f"no fault is found with {times} of line {at + 1}\n{output}")


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
