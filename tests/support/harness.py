"""What the test drivers share: running a command, splitting a file and reporting."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import answers

PEER = ["mlir-opt-22", "--mlir-disable-threading", "--allow-unregistered-dialect"]
# The drivers use these only as filters, so the same question always gets the same answer.
ORACLES = ("mlir-opt-22", "mlir-translate-22", "opt-22")
GENERIC = "--mlir-print-op-generic"


class CheckError(Exception):
    """Why one input did not pass."""


def attempt(command: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
    run: Callable[..., subprocess.CompletedProcess[str]] = subprocess.run
    if command[0] in ORACLES:
        run = answers.remembered
    return run(
        command, input=text, capture_output=True, encoding="utf-8", errors="replace", check=False
    )


def pipe(stage: str, command: Sequence[str], text: str = "") -> str:
    """The output of a command that must succeed."""
    done = attempt(command, text)
    if done.returncode != 0:
        raise CheckError(f"{stage}: {command[0]} exits with {done.returncode}\n{done.stderr}")
    return done.stdout


def chunks(text: str) -> Iterator[tuple[int, str]]:
    """The parts between `// -----` lines that hold more than comments, with their first lines."""
    line = 1
    for chunk in re.split(r"^// -----$", text, flags=re.MULTILINE):
        if re.search(r"^\s*(?!//)\S", chunk, re.MULTILINE):
            # Padded, so that messages give the file's own line numbers.
            yield line, "\n" * (line - 1) + chunk
        line += chunk.count("\n")


def seeds_in(span: str) -> range:
    """The seeds that `FIRST-LAST`, or a single number, stands for."""
    first, _, last = span.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        sys.exit(f"'{span}' holds no seed")
    return seeds


def check_each_seed(span: str, generator: str, check: Callable[[int], None]) -> int:
    """Reports each seed that fails, as the command that writes its input, and gives the status."""
    status = 0
    for seed in seeds_in(span):
        try:
            check(seed)
        except CheckError as error:
            print(f"python3 tests/support/{generator} {seed}: {error}", file=sys.stderr)
            status = 1
    return status


def check_each_chunk(check: Callable[[str, list[str]], None]) -> int:
    """Is the `main` of a driver that takes `FILE [flags]`."""
    path, *flags = sys.argv[1:]
    parts = list(chunks(Path(path).read_text(encoding="utf-8")))
    if not parts:
        sys.exit(f"{path}: there is nothing to check")
    status = 0
    for line, chunk in parts:
        try:
            check(chunk, flags)
        except CheckError as error:
            print(f"{path}:{line}: {error}", file=sys.stderr)
            status = 1
    return status
