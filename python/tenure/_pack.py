"""`pack`, which runs the package's copy of `tenure pack`.

The reader of the CSV format, with its rules and messages, is in that tool and not in the library.
A long search in a process of its own can also be stopped with Ctrl-C.
"""

import csv
import io
import re
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ._library import decode
from ._messages import SEVERITIES, Message, TenureError, attach_notes
from ._source import read_source

_COLUMNS = ("id", "lower", "upper", "size", "alignment", "gaps", "offset")
_TEXTS = (str, bytes, bytearray, memoryview)
_SUMMARY = re.compile(r"height (\d+), load (\d+)(; no packing is lower)?")
# A message with a place is followed by two lines, the row and a caret.
_MESSAGE = re.compile(r"(?:<stdin>:(\d+):(\d+)|tenure): (\w+): (.*)\n(?(1)(.*)\n.*\n)")


@dataclass(frozen=True)
class Packing:
    """`offsets` is in the order of the rows, and `csv` is the text that `tenure pack` writes."""

    offsets: tuple[int, ...]
    height: int
    load: int
    is_least: bool
    csv: str = field(repr=False)


def _csv_of(rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    writer.writerows({"id": index, **row} for index, row in enumerate(rows))
    return text.getvalue()


def _errors_in(log: str, name: str) -> list[Message]:
    messages = []
    for line, column, word, text, row in _MESSAGE.findall(log):
        place = (name, int(line), int(column)) if line else (None, None, None)
        messages.append(Message(SEVERITIES[SEVERITIES.index(word)], text, *place, row))
    return attach_notes(messages)


def pack(
    buffers: object,
    *,
    name: str | None = None,
    capacity: int | None = None,
    effort: int | None = None,
) -> Packing:
    """Gives buffers offsets in one block, so that no two that are alive together overlap.

    `buffers` is a CSV file as text, bytes or a pathlib.Path, or a list of dicts with its columns.
    """
    if isinstance(buffers, Iterable) and not isinstance(buffers, _TEXTS):
        buffers = _csv_of(buffers)
    given = read_source(buffers, name)
    limits = {"capacity": capacity, "effort": effort}
    flags = [f"--{flag}={value}" for flag, value in limits.items() if value is not None]
    command = [str(Path(__file__).with_name("tenure")), "pack", *flags]
    done = subprocess.run(command, input=given.text, capture_output=True, check=False)
    log = done.stderr.decode(errors="replace")
    if done.returncode and (errors := _errors_in(log, given.name)):
        raise TenureError(*errors)
    summary = _SUMMARY.match(log)
    if done.returncode or not summary:
        raise subprocess.CalledProcessError(done.returncode, command, stderr=log)
    text = decode(done.stdout)
    # Each row ends in its offset. Python's reader of CSV would refuse a long list of gaps.
    offsets = tuple(map(int, re.findall(r",(\d+)\n", re.sub(r'"[^"]*"', "", text))))
    return Packing(offsets, int(summary[1]), int(summary[2]), bool(summary[3]), text)
