"""Random control-flow graphs, as a list of successors for each block."""

import random


def random_edges(rng: random.Random, size: int, cyclic: bool) -> list[list[int]]:
    """The first successor goes forward; an earlier block can only be the second."""
    found: list[list[int]] = [[] for _ in range(size)]
    for block in range(1, size):
        found[rng.choice([b for b in range(block) if len(found[b]) < 2][-2:])].append(block)
    for block, targets in enumerate(found[:-1]):
        forward = rng.randrange(block + 1, size)
        if not targets and rng.random() < 0.85:
            targets.append(forward)
        if len(targets) == 1 and cyclic and block and rng.random() < 0.5:
            targets.append(rng.randint(1, block))
        elif targets and len(targets) < (3 if cyclic else 2) and rng.random() < 0.4:
            targets.append(forward)
    return found


def dominators(successors: list[list[int]]) -> list[set[int]]:
    blocks = range(len(successors))
    found = [{0}] + [set(blocks) for _ in blocks[1:]]
    for _ in blocks:
        for b in blocks[1:]:
            found[b] = {b} | set.intersection(*(found[p] for p in blocks if b in successors[p]))
    return found
