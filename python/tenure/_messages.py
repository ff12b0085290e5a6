"""Tenure's messages as plain data, and the exception and the warnings that carry them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note", "remark"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note", "remark")  # as in tn_severity

# A control character from the input must not reach a terminal as one.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


class Frame(NamedTuple):
    """A place that a loc(...) names. A column of 0 is not known."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Message:
    """Lines and columns count from 1, and columns count bytes. With no place, each is None."""

    severity: Severity
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    line_text: str = ""  # the start of that line
    origin: tuple[Frame, ...] = ()  # where the op came from, and then the calls that led there
    notes: tuple["Message", ...] = ()

    def __str__(self) -> str:
        place = "" if self.file is None else f"{self.file}:{self.line}:{self.column}: "
        headline = _UNPRINTABLE.sub("?", f"{place}{self.severity}: {self.message}")
        # A note does without the callers, which would bury the message that it belongs to.
        frames = self.origin[:1] if self.severity == "note" else self.origin
        origin = [
            Message("note", "called from here" if depth else "the op comes from here", *frame)
            for depth, frame in enumerate(frames)
        ]
        return "\n".join([headline, *map(str, [*origin, *self.notes])])


def attach_notes(messages: Iterable[Message]) -> list[Message]:
    """A note belongs to the message before it."""
    groups: list[list[Message]] = []
    for message in messages:
        if message.severity != "note" or not groups:
            groups.append([])
        groups[-1].append(message)
    return [replace(first, notes=tuple(notes)) for first, *notes in groups]


class _Diagnosis(Exception):
    """Has the fields of its first message. Its arguments are the messages, so it can be pickled."""

    def __init__(self, first: Message, *others: Message) -> None:
        super().__init__(first, *others)
        self.messages = (first, *others)
        self.severity, self.message, self.notes = first.severity, first.message, first.notes
        self.file, self.line, self.column = first.file, first.line, first.column
        self.line_text, self.origin = first.line_text, first.origin

    def __str__(self) -> str:
        return "\n".join(map(str, self.messages))


class TenureError(_Diagnosis):
    """The input or a request was refused. `messages` has every error, and the rest is the first."""

    __module__ = "tenure"


class TenureWarning(_Diagnosis, UserWarning):
    """The work was done, but something may be amiss, such as a buffer that is never freed."""

    __module__ = "tenure"


class TenureRemark(_Diagnosis, UserWarning):
    """What a pass did or left undone. It is no TenureWarning, so those alone can be made errors."""

    __module__ = "tenure"
