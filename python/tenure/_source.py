"""Turns what the user gives into the bytes that Tenure reads."""

import os
from dataclasses import dataclass
from pathlib import Path

from ._library import encode


@dataclass(frozen=True)
class Source:
    name: str
    text: bytes
    is_from_mlir: bool = False
    is_printed: bool = False


def read_file(path: str | os.PathLike[str]) -> Source:
    return Source(os.fspath(path), Path(path).read_bytes())


def read_source(given: object, name: str | None, usual_name: str = "<input>") -> Source:
    if isinstance(given, os.PathLike):
        return Source(name or os.fspath(given), Path(given).read_bytes())
    name = name or usual_name
    if isinstance(given, str):
        return Source(name, encode(given))
    if isinstance(given, bytes | bytearray | memoryview):
        return Source(name, bytes(given))
    # Each compiler ships MLIR's bindings under its own name, so they are known by their methods.
    # Their str() drops locations, and has the custom forms of dialects that Tenure may not know.
    get_asm = getattr(getattr(given, "operation", None), "get_asm", None)
    if get_asm:
        text = get_asm(binary=True, enable_debug_info=True, print_generic_op_form=True)
        return Source(name, text, is_from_mlir=True)
    return Source(name, encode(str(given)), is_printed=True)
