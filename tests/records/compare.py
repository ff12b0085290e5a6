"""usage: dump-definitions | compare.py DIFFERENCES

Holds Tenure's op definitions against MLIR's records. They must differ in exactly the ways that the
file DIFFERENCES lists.
"""

import fnmatch
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from op_facts import Op, read_definitions
from tablegen import read_records


class Difference(NamedTuple):
    op: str
    side: str
    fact: str

    def __str__(self) -> str:
        return f"{self.op}: only {self.side} has '{self.fact}'"


def name_unnamed_parts(record: Op, definition: Op) -> None:
    """Where a record leaves a part unnamed, any name will do."""
    for kind, names in record.parts.items():
        for place, chosen in enumerate(definition.parts[kind][: len(names)]):
            if not names[place].rstrip("?*"):
                names[place] = chosen.rstrip("?*") + names[place]


def drop_unread_cases(record: Op, definition: Op) -> None:
    """A definition lists an enum's cases only if its syntax needs them; others pass as text."""
    listed = {fact.split()[1] for fact in definition.facts if fact.startswith("case ")}
    cases = {fact for fact in record.facts if fact.startswith("case ")}
    record.facts -= {fact for fact in cases if fact.split()[1] not in listed}


def compare(name: str, record: Op | None, definition: Op | None) -> Iterator[Difference]:
    if not record or not definition:
        yield Difference(name, "mlir" if record else "tenure", "the op")
        return
    name_unnamed_parts(record, definition)
    drop_unread_cases(record, definition)
    theirs, ours = record.all_facts(), definition.all_facts()
    yield from (Difference(name, "mlir", fact) for fact in theirs - ours)
    yield from (Difference(name, "tenure", fact) for fact in ours - theirs)


def matching(patterns: str, names: set[str]) -> set[str]:
    """A pattern that matches nothing stands for itself, so that it shows as out of date."""
    return {name for each in patterns.split() for name in fnmatch.filter(names, each) or [each]}


def read_listed(path: Path, names: set[str]) -> Iterator[Difference]:
    for entry in tomllib.loads(path.read_text())["difference"]:
        if not entry.get("reason"):
            sys.exit(f"no reason is given for {entry['ops']}")
        for name in matching(entry["ops"], names) - matching(entry.get("except", ""), names):
            for side in ("mlir", "tenure"):
                yield from (Difference(name, side, fact) for fact in entry.get(side, []))


def main() -> int:
    definitions, records = read_definitions(sys.stdin.read()), read_records()
    names = definitions.keys() | records.keys()
    found = {
        each for name in names for each in compare(name, records.get(name), definitions.get(name))
    }
    listed = set(read_listed(Path(sys.argv[1]), names))
    for difference in sorted(found - listed):
        print(f"not listed: {difference}")
    for difference in sorted(listed - found):
        print(f"no longer so: {difference}")
    print(f"{len(names)} ops, {len(found)} differences")
    return found != listed


if __name__ == "__main__":
    sys.exit(main())
