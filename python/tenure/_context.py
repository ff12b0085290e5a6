"""Runs one request in a context of its own, on a thread whose stack is large enough.

Calls share nothing, so any number may run at once. The library needs a stack of 8 MB, which the
caller's thread may lack. Signal handlers run only on the main thread, so Ctrl-C also cannot land
in a callback, where ctypes would swallow it.
"""

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, c_void_p, string_at
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from . import _library as c
from ._library import lib
from ._messages import (
    SEVERITIES,
    Frame,
    Message,
    TenureError,
    TenureRemark,
    TenureWarning,
    attach_notes,
)
from ._source import Source, read_file

T = TypeVar("T")
Definitions = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
MessageHandler = Callable[[Message], object]

STACK_BYTES = 16 << 20  # the library's 8 MB, and as much for Python's own frames
MOST_THREADS = 64
MOST_LINE_BYTES = 240  # a line may hold a whole tensor of weights
MOST_PIECE_BYTES = 1 << 30  # string_at takes its size as an int

# Python has one stack size for all new threads, so it is changed only while a thread starts.
_starting = threading.Lock()
os.register_at_fork(
    before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_starting.release
)


@dataclass(frozen=True)
class Settings:
    definitions: Definitions
    allow_unregistered_dialects: bool
    mlir_version: int | None
    threads: int | None
    on_message: MessageHandler | None
    unknown_ops_borrow: bool = False
    verify_each: bool = False
    remarks: bool = False

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Settings":
        """Takes the settings from a public function's arguments, which have the same names."""
        return cls(**{f.name: arguments[f.name] for f in fields(cls) if f.name in arguments})


def message_of(diagnostic: c.Diagnostic, origin: c.Origin) -> Message:
    severity, text = SEVERITIES[diagnostic.severity], diagnostic.message.decode(errors="replace")
    if diagnostic.file is None:
        return Message(severity, text)
    place = c.decode(diagnostic.file), diagnostic.line, diagnostic.column
    line = string_at(diagnostic.line_text, min(diagnostic.line_size, MOST_LINE_BYTES))
    frames = origin.frames[: origin.frame_count]
    sources = tuple(Frame(c.decode(frame.file), frame.line, frame.column) for frame in frames)
    return Message(severity, text, *place, line.decode(errors="replace"), sources)


class Context:
    """A tn_context, which owns all that is made from it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.handle = c_void_p()
        self.messages: list[Message] = []
        self.failure: BaseException | None = None

    def run(self, work: Callable[["Context"], T]) -> T:
        take = self.callback(lambda at, origin: self.messages.append(message_of(at[0], origin)))
        handler = c.Handler(take)
        self.handle = c_void_p(lib.tn_context_create(None))
        if not self.handle:
            raise MemoryError
        try:
            lib.tn_context_set_origin_handler(self.handle, handler, None)
            self.configure()
            return work(self)
        finally:
            lib.tn_context_destroy(self.handle)

    def configure(self) -> None:
        settings, paths = self.settings, self.settings.definitions
        threads = c.c_count("threads", settings.threads) or len(os.sched_getaffinity(0))
        lib.tn_context_set_threads(self.handle, min(threads, MOST_THREADS))
        version = c.c_count("mlir_version", settings.mlir_version, bits=32)
        self.require(lib.tn_context_set_mlir_version(self.handle, version))
        for setting, is_on in (
            (c.ALLOW_UNREGISTERED_DIALECTS, settings.allow_unregistered_dialects),
            (c.UNKNOWN_OPS_BORROW, settings.unknown_ops_borrow),
            (c.VERIFY_EACH, settings.verify_each),
            (c.REMARKS, settings.remarks),
        ):
            lib.tn_context_set(self.handle, setting, is_on)
        for file in map(read_file, [paths] if isinstance(paths, str | os.PathLike) else paths):
            name, text = c.c_string(file.name), file.text
            self.require(lib.tn_definitions_parse(self.handle, name, text, len(text)))

    def callback(self, action: Callable[..., object]) -> Callable[..., bool]:
        """An exception cannot cross C, so it stops the library, and `require` raises it."""

        def guarded(_user: object, *arguments: object) -> bool:
            try:
                action(*arguments)
            except BaseException as error:
                self.failure = error
            return self.failure is None

        return guarded

    def require(self, status: int) -> None:
        if self.failure:
            raise self.failure
        if status == c.OUT_OF_MEMORY:
            raise MemoryError
        if status != c.OK:
            raise TenureError(*(m for m in attach_notes(self.messages) if m.severity == "error"))

    def parse(self, source: Source) -> c_void_p:
        # The flag guards against slips in typing, which a module that MLIR has built cannot have.
        allows = self.settings.allow_unregistered_dialects or source.is_from_mlir
        lib.tn_context_set(self.handle, c.ALLOW_UNREGISTERED_DIALECTS, allows)
        module, name, text = c_void_p(), c.c_string(source.name), source.text
        self.require(lib.tn_module_parse(self.handle, name, text, len(text), byref(module)))
        return module

    def written(self, write: Callable[[Any], Any]) -> str:
        """The text that `write` sends to the tn_writer that it is given."""
        text = bytearray()

        def take(start: int, size: int) -> None:
            for done in range(0, size, MOST_PIECE_BYTES):
                text.extend(string_at(start + done, min(size - done, MOST_PIECE_BYTES)))

        self.require(write(c.Writer(self.callback(take))))
        return c.decode(text)


def _run_on_large_stack(work: Callable[[], None]) -> None:
    """If the wait is interrupted, the thread still ends its work and frees its context."""
    thread = threading.Thread(target=work, name="tenure", daemon=True)
    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    thread.join()


def in_context(settings: Settings, work: Callable[[Context], T]) -> T:
    """Only the public functions call this, so a warning names the line that called them."""
    context = Context(settings)
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(context.run(work))
        except BaseException as error:
            errors.append(error)

    _run_on_large_stack(run)
    for message in attach_notes(context.messages):
        if settings.on_message:
            settings.on_message(message)
        elif message.severity != "error":
            kind = TenureWarning if message.severity == "warning" else TenureRemark
            warnings.warn(kind(message), stacklevel=3)
    if errors:
        # Left in the list, the error would be in a cycle with its traceback, which holds the input.
        raise errors.pop()
    return results[0]
