"""usage: plant_faults.py FAMILY FIRST-LAST

Deallocates each seed's random program (programs.py), and then drops a free, doubles one, and moves
one up to its allocation. The checker must prove the right program, and none that faults when it
runs. Over all the seeds, it must call at least half of those faulty, and not just unproved.
"""

import random
import re
import sys
from collections.abc import Iterator

import native
from harness import CheckError, attempt, check_each_seed, pipe
from programs import program

FREE = re.compile(r" *memref\.dealloc (%[\w.$-]+) ")


def mutants(text: str, rng: random.Random) -> Iterator[tuple[str, list[str]]]:
    lines = text.splitlines()
    frees = [(at, found[1]) for at, line in enumerate(lines) if (found := FREE.match(line))]
    if not frees:
        return
    at, _ = rng.choice(frees)
    yield f"the free on line {at + 1} dropped", lines[:at] + lines[at + 1 :]
    at, _ = rng.choice(frees)
    yield f"the free on line {at + 1} doubled", lines[: at + 1] + lines[at:]
    at, name = rng.choice(frees)
    start = max(n for n in range(at) if "func.func" in lines[n])
    births = [n for n in range(start, at) if f" {name} = memref.alloc(" in lines[n]]
    if births:
        lines.insert(births[-1] + 1, lines.pop(at))
        yield f"the free on line {at + 1} moved up", lines


def faults_when_run(text: str) -> bool:
    try:
        return native.run("the mutant", text, ["guard"])[0].leaks > 0
    except CheckError as error:
        if not re.search("use after free|double free", str(error)):
            raise
        return True


def try_seed(family: str, seed: int) -> Iterator[bool]:
    """For each mutant that faults, whether the checker was sure of it."""
    right = pipe(
        "deallocating", ["tenure-opt", "--buffer-deallocation-pipeline"], program(family, seed)
    )
    pipe("proving the output", ["tenure", "check", "--strict"], right)
    for what, lines in mutants(right, random.Random(seed)):
        text = "\n".join(lines)
        if not faults_when_run(text):
            continue
        done = attempt(["tenure", "check", "--strict"], text)
        if done.returncode != 1:
            raise CheckError(f"with {what}, the checker exits with {done.returncode}")
        yield ": error: " in done.stdout


def main() -> int:
    family, span = sys.argv[1:]
    sure: list[bool] = []
    status = check_each_seed(
        span, f"programs.py {family}", lambda seed: sure.extend(try_seed(family, seed))
    )
    print(f"{sum(sure)} of {len(sure)} faults are errors")
    return status or int(not sure or 2 * sum(sure) < len(sure))


if __name__ == "__main__":
    sys.exit(main())
