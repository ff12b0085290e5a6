"""usage: random_modules.py SEED

Prints a random module of unregistered ops in generic form.
"""

import random
import sys
from typing import NamedTuple

from random_attributes import Attributes


class Value(NamedTuple):
    name: str
    type: str


def shows_locations(seed: int) -> bool:
    """Whether the module is meant to be printed with its locations."""
    return seed % 2 == 1


class Modules(Attributes):
    def __init__(self, seed: int) -> None:
        super().__init__(random.Random(seed))
        # With locations shown, MLIR cannot read back a property that holds one.
        self.property_depth = 0 if shows_locations(seed) else 2

    def identifier(self) -> str:
        """Often one that a printer would make up."""
        return self.rng.choice(["", "arg", "bb", "a.b-", "$", "_", "-"]) + str(self.fresh())

    def results(self) -> tuple[str, list[Value]]:
        """The text before an op's name, and the values that it defines."""
        groups, values = [], []
        for size in self.rng.choices([1, 1, 2, 3], k=self.rng.randint(0, 2)):
            name = "%" + self.identifier()
            is_plain = size == 1 and self.chance(0.8)
            groups.append(name if is_plain else f"{name}:{size}")
            values += [Value(name if is_plain else f"{name}#{i}", self.type()) for i in range(size)]
        return ", ".join(groups) + " = " if groups else "", values

    def op(self, visible: list[Value], successors: list[str], depth: int) -> str:
        """Adds its results to `visible`."""
        operands = self.rng.choices(visible, k=self.rng.randint(0, 3)) if visible else []
        head, results = self.results()
        name = self.rng.choice(["my.op", "my.a.b", "other.x$", "my.odd name", "my.\\22"])
        parts = [f'{head}"{name}"({", ".join(value.name for value in operands)})']
        if successors:
            parts.append(f"[{', '.join(successors)}]")
        if self.chance(0.3):
            parts.append(f"<{self.dictionary(self.property_depth)}>")
        if depth and self.chance(0.3):
            parts.append(f"({self.several(lambda: self.region(visible, depth - 1), least=1)})")
        if self.chance(0.7):
            parts.append(self.dictionary(3))
        taken, given = (", ".join(value.type for value in group) for group in (operands, results))
        parts.append(f": ({taken}) -> ({given}) {self.maybe(self.location())}")
        visible += results
        return " ".join(parts)

    def block(self, label: str, visible: list[Value], targets: list[str], depth: int) -> str:
        """Adds its values to `visible`. Its last op branches to some of the targets."""
        arguments = [
            Value("%" + self.identifier(), self.type()) for _ in range(self.rng.randint(0, 2))
        ]
        visible += arguments
        declared = ", ".join(f"{a.name}: {a.type} {self.maybe(self.location())}" for a in arguments)
        lines = [f"{label}({declared}):" if arguments else f"{label}:"]
        lines += [self.op(visible, [], depth) for _ in range(self.rng.randint(0, 2))]
        successors = self.rng.choices(targets, k=self.rng.randint(0, 3)) if targets else []
        return "\n".join([*lines, self.op(visible, successors, depth)])

    def region(self, outside: list[Value], depth: int) -> str:
        labels = ["^" + self.identifier() for _ in range(self.rng.randint(0, 3))]
        # Only the entry block is sure to dominate the others.
        from_entry = list(outside)
        blocks = [
            self.block(label, list(from_entry) if i else from_entry, labels[1:], depth)
            for i, label in enumerate(labels)
        ]
        return "\n".join(["{", *blocks, "}"])


def module(seed: int) -> str:
    generator = Modules(seed)
    visible: list[Value] = []
    ops = [generator.op(visible, [], depth=2) for _ in range(30)]
    # A module's body is a graph, in which a use may come before its definition.
    generator.rng.shuffle(ops)
    return "\n".join([*generator.definitions, '"builtin.module"() ({', *ops, "}) : () -> ()", ""])


if __name__ == "__main__":
    sys.stdout.write(module(int(sys.argv[1])))
