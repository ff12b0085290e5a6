"""Writes the scalars, views and loops of kernel_programs.py, with static or run-time sizes."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from math import prod

Shape = tuple[int, ...]
Extent = int | None  # None is known only at run time

BITS = {"i16": 16, "i32": 32, "i64": 64, "f32": 32}
INTEGERS = ["i16", "i32", "i64"]
OUTSIDE = frozenset({"outside"})  # the arguments and the mutable global, which may all overlap


@dataclass(frozen=True)
class Scalar:
    name: str
    type: str


@dataclass(frozen=True)
class Buffer:
    name: str
    shape: Shape
    element: str
    roots: frozenset[str]  # the allocations that it may be part of
    strides: tuple[Extent, ...] = ()  # empty for the identity layout
    offset: Extent = 0
    writable: bool = True
    dynamic: bool = False  # Its type hides its sizes.

    @property
    def type(self) -> str:
        sizes = "x".join("?" if self.dynamic else str(size) for size in self.shape)
        layout = f", strided<[{listed(self.strides)}], offset: {listed([self.offset])}>"
        return f"memref<{sizes}x{self.element}{layout if self.strides else ''}>"

    @property
    def steps(self) -> tuple[Extent, ...]:
        inner = [self.shape[d + 1 :] for d in range(len(self.shape))]
        return self.strides or tuple(
            None if self.dynamic and rest else prod(rest) for rest in inner
        )


@dataclass(frozen=True)
class Axis:
    """One subscript: a loop's counter, perhaps mirrored or rotated."""

    loop: int
    size: int
    mirrored: bool = False
    rotation: int = 0

    def expression(self, counters: Sequence[str]) -> str:
        counter = counters[self.loop]
        if self.mirrored:
            return f"{self.size - 1} - {counter}"
        return f"({counter} + {self.rotation}) mod {self.size}" if self.rotation else counter


@dataclass(frozen=True)
class Access:
    buffer: Buffer
    axes: tuple[Axis, ...]


Kernel = Callable[[Buffer], list[Buffer]]  # writes all of its argument, and returns what it read


def listed(items: Sequence[object]) -> str:
    return ", ".join("?" if item is None else str(item) for item in items)


def typed(values: Sequence[Buffer | Scalar]) -> str:
    return f"{listed([v.name for v in values])} : {listed([v.type for v in values])}"


def declared(values: Sequence[Buffer | Scalar]) -> str:
    return listed([f"{v.name}: {v.type}" for v in values])


def identity(shape: Shape) -> tuple[Axis, ...]:
    return tuple(Axis(loop, size) for loop, size in enumerate(shape))


def holds(buffer: Buffer, shape: Shape) -> bool:
    """Whether some window of the buffer has this shape."""
    return len(buffer.shape) == len(shape) and all(
        have >= want for have, want in zip(buffer.shape, shape, strict=True)
    )


@dataclass
class KernelText:
    """Lines, scalars and views."""

    rng: random.Random
    lines: list[str] = field(default_factory=list)
    count: int = 0
    depth: int = 0
    dynamic: bool = False  # Sizes are known only at run time.
    sizes: set[int] = field(default_factory=set)  # Those that the current function has asked for.

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def emit(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def define(self, type_: str, text: str) -> Scalar:
        value = Scalar(self.name(), type_)
        self.emit(f"{value.name} = {text}")
        return value

    @contextmanager
    def region(self, opener: str, closer: str = "}") -> Iterator[None]:
        self.emit(opener)
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(closer)

    # Scalars

    def constant(self, number: int, type_: str = "index") -> Scalar:
        return self.define(type_, f"arith.constant {number} : {type_}")

    def size(self, number: int) -> str:
        """A value for a size. One that is hidden is defined at the top of its function."""
        if not self.dynamic:
            return self.constant(number).name
        self.sizes.add(number)
        return f"%n{number}"

    def extent(self, number: int) -> str:
        """A size, where an op takes either a number or a value."""
        return self.size(number) if self.dynamic else str(number)

    def binary(self, operation: str, left: Scalar, right: Scalar | int) -> Scalar:
        other = self.constant(right, left.type) if isinstance(right, int) else right
        return self.define(left.type, f"arith.{operation} {left.name}, {other.name} : {left.type}")

    def convert(self, value: Scalar, type_: str) -> Scalar:
        if value.type == type_:
            return value
        if type_ == "f32":
            operation, value = "sitofp", self.binary("andi", self.convert(value, "i32"), 0xFFFF)
        elif value.type == "f32":
            return self.convert(
                self.define("i32", f"arith.fptosi {value.name} : f32 to i32"), type_
            )
        elif value.type == "index":
            operation = "index_cast"
        else:
            operation = "extsi" if BITS[value.type] < BITS[type_] else "trunci"
        return self.define(type_, f"arith.{operation} {value.name} : {value.type} to {type_}")

    def combine(self, values: list[Scalar], type_: str) -> Scalar:
        """A function of all the values, and of their order."""
        working = "i32" if type_ == "f32" else type_
        result = self.convert(values[0], working)
        for value in values[1:]:
            scaled = self.binary("muli", result, self.rng.randrange(3, 999, 2))
            result = self.binary(
                self.rng.choice(["addi", "subi", "xori"]), scaled, self.convert(value, working)
            )
        if len(values) == 1 or self.chance(0.3):
            result = self.binary(
                "addi", self.binary("muli", result, 3), self.binary("shrui", result, 5)
            )
        return self.convert(result, type_)

    def mix(self, value: Scalar) -> Scalar:
        """Adds a value to the checksum so far, which no compiler can foresee."""
        return self.define(
            "i64", f"func.call @mix({self.convert(value, 'i64').name}) : (i64) -> i64"
        )

    def unknown(self, type_: str) -> Scalar:
        return self.convert(self.mix(self.constant(1, "i64")), type_)

    def trips(self) -> Scalar:
        return (
            self.constant(2)
            if self.chance(0.5)
            else self.define("index", "func.call @draw() : () -> index")
        )

    # Views

    def view(
        self, source: Buffer, shape: Shape, strides: tuple[Extent, ...], offset: Extent, text: str
    ) -> Buffer:
        made = replace(source, name=self.name(), shape=shape, strides=strides, offset=offset)
        self.emit(f"{made.name} = {text} {made.type}")
        return made

    def subview(
        self, source: Buffer, corner: Sequence[int | str], shape: Shape, keep: int | None = None
    ) -> Buffer:
        """The window at this corner. With `keep`, only that dimension is left."""
        offset = source.offset
        for at, step in zip(corner, source.steps, strict=True):
            if at != 0:
                offset = (
                    None
                    if offset is None or step is None or isinstance(at, str)
                    else offset + at * step
                )
        kept = slice(None) if keep is None else slice(keep, keep + 1)
        sizes = [self.extent(size) if keep in (None, d) else "1" for d, size in enumerate(shape)]
        window = f"[{listed(corner)}] [{listed(sizes)}] [{listed([1] * len(shape))}]"
        text = f"memref.subview {source.name}{window} : {source.type} to"
        return self.view(source, shape[kept], source.steps[kept], offset, text)

    def window(self, source: Buffer, shape: Shape) -> Buffer:
        if source.shape == shape:
            return source
        return self.subview(
            source,
            [self.rng.randint(0, a - b) for a, b in zip(source.shape, shape, strict=True)],
            shape,
        )

    def line(self, source: Buffer, along: int, length: int) -> Buffer:
        """Part of a row or a column."""
        shape = (1, length) if along else (length, 1)
        return self.subview(
            source,
            [self.rng.randint(0, a - b) for a, b in zip(source.shape, shape, strict=True)],
            shape,
            along,
        )

    def collapse(self, source: Buffer) -> Buffer:
        groups = f"[[{listed(range(len(source.shape)))}]]"
        text = f"memref.collapse_shape {source.name} {groups} : {source.type} into"
        return self.view(source, (prod(source.shape),), (), 0, text)

    def reshape(self, source: Buffer, shape: Shape) -> Buffer:
        flat = self.collapse(source) if len(source.shape) > 1 else source
        if len(shape) == 1:
            return flat
        # MLIR cannot lower an expansion into several unknown sizes, so it is done on static types.
        flat = self.cast(flat, dynamic=False)
        groups = f"[[{listed(range(len(shape)))}]] output_shape [{listed(shape)}]"
        text = f"memref.expand_shape {flat.name} {groups} : {flat.type} into"
        return self.cast(self.view(flat, shape, (), 0, text), self.dynamic)

    def cast(self, source: Buffer, dynamic: bool) -> Buffer:
        """Hides or shows the sizes of a buffer with the identity layout."""
        if source.dynamic == dynamic:
            return source
        text = f"memref.cast {source.name} : {source.type} to"
        return self.view(replace(source, dynamic=dynamic), source.shape, (), 0, text)

    def global_(self, symbol: str, buffer: Buffer) -> Buffer:
        self.emit(f"{buffer.name} = memref.get_global {symbol} : {buffer.type}")
        return self.cast(buffer, self.dynamic)

    def any_layout(self, source: Buffer) -> Buffer:
        text = f"memref.cast {source.name} : {source.type} to"
        return self.view(source, source.shape, (None,) * len(source.shape), None, text)

    # Loops

    @contextmanager
    def nest(self, style: str, shape: Shape) -> Iterator[list[str]]:
        counters = [self.name() for _ in shape]
        bounds = [self.extent(size) if style == "affine.for" else self.size(size) for size in shape]
        if style == "scf.parallel":
            zeros, ones = listed(["%c0"] * len(shape)), listed(["%c1"] * len(shape))
            headers = [f"({listed(counters)}) = ({zeros}) to ({listed(bounds)}) step ({ones})"]
        else:
            form = "{} = 0 to {}" if style == "affine.for" else "{} = %c0 to {} step %c1"
            headers = [form.format(*pair) for pair in zip(counters, bounds, strict=True)]
        with ExitStack() as loops:
            for header in headers[:: -1 if self.chance(0.15) else 1]:
                loops.enter_context(self.region(f"{style} {header} {{"))
            yield counters

    def place(self, style: str, access: Access, counters: list[str]) -> str:
        subscripts = []
        for axis in access.axes:
            at = Scalar(counters[axis.loop], "index")
            if style == "affine.for":
                at = Scalar(axis.expression(counters), "index")
            elif axis.mirrored:
                at = self.binary("subi", self.constant(axis.size - 1), at)
            elif axis.rotation:
                at = self.binary("remui", self.binary("addi", at, axis.rotation), axis.size)
            subscripts.append(at.name)
        return f"{access.buffer.name}[{listed(subscripts)}] : {access.buffer.type}"

    def load(self, style: str, access: Access, counters: list[str]) -> Scalar:
        dialect = "affine" if style == "affine.for" else "memref"
        return self.define(
            access.buffer.element, f"{dialect}.load {self.place(style, access, counters)}"
        )

    def store(self, style: str, value: Scalar, access: Access, counters: list[str]) -> None:
        dialect = "affine" if style == "affine.for" else "memref"
        self.emit(f"{dialect}.store {value.name}, {self.place(style, access, counters)}")

    def somewhere(self, buffer: Buffer) -> str:
        at = [self.constant(self.rng.randrange(size)).name for size in buffer.shape]
        return f"{buffer.name}[{listed(at)}] : {buffer.type}"

    @contextmanager
    def generic(self, accesses: list[Access], iterators: list[str]) -> Iterator[list[Scalar]]:
        """A linalg.generic whose last access is its output."""
        counters = [f"d{loop}" for loop in range(len(iterators))]
        subscripts = [
            listed([axis.expression(counters) for axis in access.axes]) for access in accesses
        ]
        maps = [f"affine_map<({listed(counters)}) -> ({results})>" for results in subscripts]
        kinds = listed([f'"{kind}"' for kind in iterators])
        *inputs, out = [access.buffer for access in accesses]
        operands = (f"ins({typed(inputs)}) " if inputs else "") + f"outs({typed([out])})"
        elements = [Scalar(self.name(), buffer.element) for buffer in [*inputs, out]]
        with self.region(
            f"linalg.generic {{indexing_maps = [{listed(maps)}], iterator_types = [{kinds}]}}"
            f" {operands} {{"
        ):
            self.emit(f"^bb0({declared(elements)}):")
            yield elements

    def counters(self, rank: int) -> list[Scalar]:
        return [self.define("index", f"linalg.index {loop} : index") for loop in range(rank)]

    def digest(self, buffer: Buffer, hashed: Scalar, at: list[str]) -> Scalar:
        """Folds the elements into `hashed`, in order."""
        if len(at) == len(buffer.shape):
            loaded = self.load("scf.for", Access(buffer, identity(buffer.shape)), at)
            return self.binary(
                "addi", self.binary("muli", hashed, 1000003), self.convert(loaded, "i64")
            )
        result, counter, carried = self.name(), self.name(), Scalar(self.name(), "i64")
        bounds = f"%c0 to {self.size(buffer.shape[len(at)])} step %c1"
        with self.region(
            f"{result} = scf.for {counter} = {bounds}"
            f" iter_args({carried.name} = {hashed.name}) -> (i64) {{"
        ):
            self.emit(f"scf.yield {typed([self.digest(buffer, carried, [*at, counter])])}")
        return Scalar(result, "i64")
