"""usage: fuzz_seeds.py FOLDER

Writes the first inputs of each fuzz target, made from the project's own tests and dialects, into
FOLDER/TARGET. `tenure-opt` must be on the PATH.
"""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import GENERIC, attempt, chunks

ROOT = Path(__file__).resolve().parents[2]
TOOL = ["tenure-opt", "--allow-unregistered-dialect", "--split-input-file"]
HEADER = ("tenure-ops", "dialect")


def without_comments(text: str) -> str:
    return re.sub(r"^\s*//.*\n", "", text, flags=re.MULTILINE).lstrip()


def test_inputs() -> Iterator[str]:
    """Each chunk, and each of its functions alone, since small inputs mutate best."""
    for path in sorted((ROOT / "tests").rglob("*.mlir")):
        for _, chunk in chunks(path.read_text(encoding="utf-8", errors="replace")):
            text = without_comments(chunk)
            yield text
            yield from re.findall(r"^\w+\.func [^\n]*\{\n.*?^\}\n", text, re.MULTILINE | re.DOTALL)


def with_what_it_names(statement: str, earlier: list[str]) -> str:
    for other in reversed(earlier):
        keyword, name, *_ = re.findall(r"[\w-]+", other)
        if keyword in HEADER or (keyword != "op" and re.search(rf"\b{name}\b", statement)):
            statement = other + statement
    return statement


def definition_inputs() -> Iterator[str]:
    """Users' files, and each top-level statement of the built-in ones as a file of its own."""
    for path in sorted([*ROOT.glob("examples/*.ops"), *ROOT.glob("tests/*/Inputs/*.ops")]):
        yield without_comments(path.read_text(encoding="utf-8"))
    for path in sorted((ROOT / "dialects").glob("*.ops")):
        text = without_comments(path.read_text(encoding="utf-8"))
        text = re.sub(r"^dialect ", "dialect my_", text, flags=re.MULTILINE)
        statements = re.split(r"(?<=\n)(?=\w)", text)
        for index, statement in enumerate(statements):
            yield with_what_it_names(statement, statements[:index])


def printed(inputs: set[str], flags: list[str]) -> set[str]:
    """The output for each valid input, from one process, since a sanitized one starts slowly."""
    done = attempt([*TOOL, *flags], "\n// -----\n".join(sorted(inputs)))
    outputs = {chunk.lstrip() for _, chunk in chunks(done.stdout)}
    # Many of the tests are invalid on purpose, which gives the status 1.
    if done.returncode not in (0, 1) or not outputs:
        sys.exit(f"tenure-opt fails on the seeds:\n{done.stderr}")
    return outputs


def write(folder: Path, texts: Iterable[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for text in texts:
        data = text.encode()
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def main(folder: Path) -> None:
    inputs = set(test_inputs())
    valid = printed(inputs, []) | printed(inputs, [GENERIC])
    write(folder / "parser", inputs | valid)
    write(folder / "passes", (text for text in valid if "memref<" in text))
    write(folder / "definitions", definition_inputs())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
