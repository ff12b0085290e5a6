"""Packing problems of any size, in several shapes. Each yields the lifetimes of its buffers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

Lifetimes = Iterator[tuple[int, int]]
Problem = Callable[[int, Random], Lifetimes]


def scattered(n: int, random: Random, alive: int) -> Lifetimes:
    for _ in range(n):
        lower = random.randrange(n)
        yield lower, lower + random.randrange(1, 2 * alive)


def short(n: int, random: Random) -> Lifetimes:
    """About 20 are alive at once, which is enough to keep the problem in one part."""
    return scattered(n, random, 20)


def crowded(n: int, random: Random) -> Lifetimes:
    """About 3,000 are alive at once."""
    return scattered(n, random, 3000)


def mixed(n: int, random: Random) -> Lifetimes:
    """Ten last for much of the time, among short ones."""
    for _ in range(min(n, 10)):
        yield random.randrange(n) // 2, n - random.randrange(n) // 4
    yield from scattered(n - 10, random, 5)


def staircase(n: int, _: Random) -> Lifetimes:
    """Each starts and ends one step after the last, and a tenth of all are alive at once."""
    return ((i, i + n // 10 + 1) for i in range(n))


def together(n: int, random: Random) -> Lifetimes:
    """All are alive at one time."""
    return ((random.randrange(n), n + random.randrange(n)) for _ in range(n))


def islands(n: int, random: Random) -> Lifetimes:
    """Each twenty are a problem of their own."""
    for i in range(n):
        lower = i // 20 * 40 + random.randrange(20)
        yield lower, lower + random.randrange(1, 20)


PROBLEMS: list[Problem] = [short, crowded, mixed, staircase, together, islands]


def write(problem: Problem, n: int, folder: Path) -> Path:
    random = Random(1)
    path = folder / f"{problem.__name__}-{n}.csv"
    with path.open("w", encoding="utf-8") as file:
        file.write("id,lower,upper,size\n")
        for i, (lower, upper) in enumerate(problem(n, random)):
            file.write(f"b{i},{lower},{upper},{random.randrange(1, 1 << 16)}\n")
    return path
