"""usage: circles.py ROOT BUILD

Finds the files of one folder that call each other in a circle, from the symbols of the objects
under BUILD. ROOT's tests/house/circles.toml lists the needed circles, each with its reason.
"""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

# CMake keeps a source's path below the folder of its target.
OBJECT = re.compile(r"\.dir/((?:src|tools)/.*\.c)\.o$")

# From a file to those of its folder that it uses, each with one of the symbols.
Calls = dict[Path, dict[Path, str]]


def find_calls(root: Path, build: Path) -> Calls:
    """An object whose source is gone is left over from an earlier build."""
    matches = [(path, OBJECT.search(str(path))) for path in build.glob("CMakeFiles/**/*.o")]
    sources = {str(path): Path(m[1]) for path, m in matches if m and (root / m[1]).is_file()}
    if not sources:
        return {}
    owners: dict[tuple[Path, str], Path] = {}
    wanted: list[tuple[Path, str]] = []
    for line in subprocess.check_output(["nm", "-APg", *sources], text=True).splitlines():
        path, _, rest = line.rpartition(": ")
        symbol, kind = rest.split()[:2]
        if kind == "U":
            wanted.append((sources[path], symbol))
        elif kind == "T":
            owners[sources[path].parent, symbol] = sources[path]
    calls: Calls = {source: {} for source in sources.values()}
    for source, symbol in wanted:
        if owner := owners.get((source.parent, symbol)):
            calls[source][owner] = symbol
    return calls


def reached_from(calls: Calls, start: Path) -> set[Path]:
    reached: set[Path] = set()
    work = [start]
    while work:
        news = calls[work.pop()].keys() - reached
        reached |= news
        work += news
    return reached


def find_circles(calls: Calls) -> list[list[Path]]:
    """Each is all the files that lead to one another. Folders are small, so each is walked."""
    reached = {file: reached_from(calls, file) for file in calls}
    circles = {frozenset(other for other in reached[f] if f in reached[other]) for f in calls}
    return sorted(sorted(circle) for circle in circles if circle)


def find_faults(root: Path, build: Path) -> Iterator[str]:
    calls = find_calls(root, build)
    if not calls:
        yield f"{build}: error: it has no objects"
    listed = tomllib.loads((root / "tests/house/circles.toml").read_text())["circle"]
    circles = find_circles(calls)

    def allows(entry: dict[str, str], circle: list[Path]) -> bool:
        files = {Path(entry["folder"], name + ".c") for name in entry["files"].split()}
        return bool(entry.get("reason")) and files.issuperset(circle)

    for circle in circles:
        if not any(allows(entry, circle) for entry in listed):
            names = ", ".join(file.name for file in circle)
            yield f"{circle[0].parent}: error: these call each other in a circle: {names}"
            for file in circle:
                for other in sorted(calls[file].keys() & circle):
                    yield f"  {file.name} calls {calls[file][other]} in {other.name}"
    for entry in listed:
        if not any(allows(entry, circle) for circle in circles):
            folder, files = entry["folder"], entry["files"]
            yield f"{folder}: error: the listed circle is gone, or has no reason: {files}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]), Path(sys.argv[2]))) or None)
