"""What is compared of an op, in words that suit both Tenure's definitions and MLIR's records."""

from dataclasses import dataclass, field

PART_KINDS = ("operand", "result", "region", "successor")


@dataclass
class Op:
    """`parts` holds each kind's names in order. `?` marks one as optional, and `*` as repeated."""

    parts: dict[str, list[str]] = field(default_factory=lambda: {kind: [] for kind in PART_KINDS})
    facts: set[str] = field(default_factory=set)

    def all_facts(self) -> set[str]:
        lists = {f"{kind}s {' '.join(names)}" for kind, names in self.parts.items() if names}
        return self.facts | lists


def read_definitions(dump: str) -> dict[str, Op]:
    """Reads the output of dump-definitions."""
    ops: dict[str, Op] = {}
    op = Op()
    for line in dump.splitlines():
        kind, rest = line.split(" ", 1)
        if kind == "op":
            op = ops[rest] = Op()
        elif kind in PART_KINDS:
            op.parts[kind].append(rest)
        else:
            op.facts.add(line.replace('"', ""))
    return ops
