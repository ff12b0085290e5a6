"""Writes MLIR text line by line, and keeps track of the values that are in scope."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Value:
    name: str
    type: str


def names(values: list[Value]) -> str:
    return ", ".join(v.name for v in values)


def types(values: list[Value]) -> str:
    return ", ".join(v.type for v in values)


def typed(values: list[Value]) -> str:
    return f" {names(values)} : {types(values)}" if values else ""


def declared(values: list[Value]) -> str:
    return ", ".join(f"{v.name}: {v.type}" for v in values)


@dataclass(kw_only=True)
class IrWriter:
    lines: list[str] = field(default_factory=list)
    visible: list[Value] = field(default_factory=list)
    count: int = 0
    depth: int = 0

    def emit(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def new(self, type_: str) -> Value:
        self.count += 1
        return Value(f"%v{self.count}", type_)

    def define(self, type_: str, text: str) -> Value:
        value = self.new(type_)
        self.emit(f"{value.name} = {text}")
        return value

    def begin(self, result_types: list[str], text: str) -> list[Value]:
        results = [self.new(t) for t in result_types]
        self.emit(f"{names(results)} = {text}" if results else text)
        return results

    @contextmanager
    def nested(self, arguments: list[Value], closer: str = "}") -> Iterator[None]:
        outer, self.visible = self.visible, self.visible + arguments
        self.depth += 1
        yield
        self.depth -= 1
        self.visible = outer
        self.emit(closer)

    def enclosing(self) -> Iterator[str]:
        """The first lines of the ops around the next line, innermost first."""
        depth = self.depth
        for line in reversed(self.lines):
            if not line.startswith("  " * depth):
                depth -= 1
                yield line
