"""usage: tiling.py SEED

Writes a function whose buffers fill an arena of 1024 bytes exactly at all times. They are made by
stacking blocks in the lowest gap of a skyline, so a perfect plan exists but is hard to find.
"""

import random
import sys

TIMES, HEIGHT, UNIT = 24, 64, 16


def tile(rng: random.Random) -> list[tuple[int, int, int]]:
    """Each buffer's first time, last time and size."""
    skyline, buffers = [0] * TIMES, []
    while (floor := min(skyline)) < HEIGHT:
        first = last = skyline.index(floor)
        while last + 1 < TIMES and skyline[last + 1] == floor and rng.random() < 0.85:
            last += 1
        size = min(rng.randint(1, 12), HEIGHT - floor)
        skyline[first : last + 1] = [floor + size] * (last + 1 - first)
        buffers.append((first, last, size * UNIT))
    rng.shuffle(buffers)
    return buffers


def main() -> None:
    buffers = list(enumerate(tile(random.Random(int(sys.argv[1])))))
    print("func.func @tiling() {")
    for i, (_, _, size) in buffers:
        print(f"  %b{i} = memref.alloc() : memref<{size}xi8>")
    for time in range(TIMES):
        alive = [(i, size) for i, (first, last, size) in buffers if first <= time <= last]
        names = ", ".join(f"%b{i}" for i, _ in alive)
        types = ", ".join(f"memref<{size}xi8>" for _, size in alive)
        print(f'  "test.use"({names}) : ({types}) -> ()')
    print("  return\n}")


if __name__ == "__main__":
    main()
