"""usage: includes.py ROOT

Holds each #include in ROOT's src/ and tools/ to the table of folders in docs/architecture.md,
and to the rules that keep passes apart, and the checker apart from the model.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROW = re.compile(r"^\| `((?:src|tools)/\w+)` \|", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*["<](.*?)[">]')


def includes_of(root: Path, file: Path) -> Iterator[tuple[int, Path]]:
    """The project's own headers that the file includes, each with its line."""
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            places = (root / folder / match[1] for folder in (str(file.parent), "src", "tools"))
            if found := next((place for place in places if place.is_file()), None):
                yield number, found.resolve().relative_to(root)


def folder_of(file: Path) -> str:
    return "/".join(file.parts[:2])


def objection_to(file: Path, header: Path) -> str | None:
    """Why the file may not include a header that the table of folders allows."""
    if header.is_relative_to("src/pass") and file.is_relative_to("src/pass"):
        is_shared = header.parent in (Path("src/pass"), Path("src/pass/ssa"))
        if not is_shared and header.parts[2] != file.parts[2]:
            return "belongs to another pass"
    elif header.is_relative_to("src/memory") and not file.is_relative_to("src/memory"):
        if header.name == "uses.h":
            return "is private to src/memory"
        if file.is_relative_to("src/inspect/check") and header.name != "graph.h":
            return "has reasoning that the checker must do for itself"
    return None


def find_faults(root: Path) -> Iterator[str]:
    table = ROW.findall((root / "docs/architecture.md").read_text())
    yield from (
        f"{row}: error: there is no such folder" for row in table if not (root / row).is_dir()
    )
    needs: TopologicalSorter[Path] = TopologicalSorter()
    paths = sorted([*root.glob("src/**/*"), *root.glob("tools/**/*")])
    for file in (path.relative_to(root) for path in paths if path.suffix in (".c", ".h", ".inc")):
        if folder_of(file) not in table:
            yield f"{file}: error: its folder is not in the table"
            continue
        allowed = table[: table.index(folder_of(file)) + 1]
        for line, header in includes_of(root, file):
            if file.parts[0] == "tools" and header.parts[0] == "src":
                yield f"{file}:{line}: error: a tool includes {header}, and not just tenure.h"
            elif folder_of(header) not in allowed:
                yield f"{file}:{line}: error: {header} is further down the table"
            elif objection := objection_to(file, header):
                yield f"{file}:{line}: error: {header} {objection}"
            elif header.parent != file.parent:
                needs.add(file.parent, header.parent)
    try:
        needs.prepare()
    except CycleError as error:
        circle = ", ".join(sorted({str(folder) for folder in error.args[1]}))
        yield f"error: these folders include each other: {circle}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]).resolve())) or None)
