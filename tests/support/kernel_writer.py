"""Writes the kernels of kernel_programs.py, and chooses or makes the buffers that they read."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import prod

from kernel_text import (
    BITS,
    INTEGERS,
    OUTSIDE,
    Access,
    Buffer,
    Kernel,
    KernelText,
    Scalar,
    Shape,
    declared,
    holds,
    identity,
    listed,
    typed,
)


@dataclass
class KernelWriter(KernelText):
    shape: Shape = ()  # what most buffers of this program have
    element: str = "i32"
    visible: list[Buffer] = field(default_factory=list)  # written in full; the most recent is last
    unread: set[str] = field(
        default_factory=set
    )  # roots whose last write is yet to reach the checksum
    digests: dict[tuple[str, Shape], tuple[str, Buffer]] = field(default_factory=dict)
    tables: dict[str, Buffer] = field(default_factory=dict)
    producers: int = 0  # how many kernels wait for the one being written

    # Buffers

    def fresh(self, shape: Shape, element: str, kernel: Kernel) -> Buffer:
        """A new buffer, allocated just before its first use or some way above it."""
        name, start = self.name(), len(self.lines)
        out = Buffer(name, shape, element, frozenset({name}), dynamic=self.dynamic)
        self.run(kernel, out)
        at = next(
            n for n in range(start, len(self.lines)) if re.search(rf"{name}\b", self.lines[n])
        )
        indent = "  " * self.depth
        while self.lines[at].startswith((indent + " ", indent + "}")):
            at -= 1
        aligned = " {alignment = 64 : i64}" if self.chance(0.5) else ""
        sizes = listed([self.size(size) for size in shape if self.dynamic])
        allocation = f"{indent}{name} = memref.alloc({sizes}){aligned} : {out.type}"
        self.lines.insert(start if self.chance(0.2) else at, allocation)
        return out

    def run(self, kernel: Kernel, out: Buffer) -> None:
        """Most inputs die at the kernel. Some change afterwards, before its result is read."""
        self.producers += 1
        inputs = kernel(out)
        self.producers -= 1
        for buffer in inputs:
            if buffer.writable and not buffer.roots & out.roots and self.chance(0.2):
                self.disturb(buffer)
            elif (
                buffer in self.visible
                and not buffer.roots & (out.roots | OUTSIDE)
                and self.chance(0.7)
            ):
                self.visible.remove(buffer)
                self.unread -= buffer.roots
        self.unread |= out.roots

    def offer(self, buffer: Buffer) -> Buffer:
        """Makes this the likeliest next operand."""
        self.visible = [b for b in self.visible if b != buffer] + [buffer]
        return buffer

    def recent(self, fits: Callable[[Buffer], bool]) -> Buffer | None:
        known = [buffer for buffer in self.visible if fits(buffer)]
        if not known:
            return None
        return known[-1] if self.chance(0.65) else self.rng.choice(known)

    def matrix(self, writable: bool = False) -> Buffer:
        found = self.recent(
            lambda b: len(b.shape) == 2 and min(b.shape) > 16 and b.writable >= writable
        )
        return found or self.offer(self.fresh(self.shape, self.element, self.source))

    def some_element(self, usual: str) -> str:
        return usual if self.chance(0.8) else self.rng.choice(list(BITS))

    def operand(self, shape: Shape, elements: Sequence[str], apart: Buffer | None) -> Buffer:
        """A buffer to read that does not overlap `apart`, usually of the first element type."""

        def usable(buffer: Buffer) -> bool:
            return buffer.element in elements and not (apart and buffer.roots & apart.roots)

        if self.producers < 2 and self.chance(0.25):
            simple: list[Kernel] = [
                self.transpose,
                self.broadcast,
                self.fill,
                self.copy,
                self.elementwise,
            ]
            kernel = self.rng.choice(
                simple if len(shape) == 2 else [self.reduce if len(shape) == 1 else self.copy]
            )
            made = self.fresh(shape, elements[0], kernel)
            if self.chance(0.15):
                self.disturb(made)
            return self.offer(made) if self.chance(0.3) else made
        if shape == self.shape and self.element in elements and self.chance(0.1):
            return self.table()
        if found := self.recent(lambda b: usable(b) and holds(b, shape)):
            return self.window(found, shape)
        if found := self.recent(
            lambda b: usable(b) and not b.strides and prod(b.shape) == prod(shape)
        ):
            return self.reshape(found, shape)
        if len(shape) == 1 and (
            found := self.recent(lambda b: usable(b) and holds(b, (1, *shape)))
        ):
            return self.line(found, 1, shape[0])
        return self.offer(self.fresh(shape, elements[0], self.source))

    def access(self, out: Buffer, sequential: bool, rotates: bool) -> Access:
        """An elementwise kernel's input. Only a sequential one may read `out` at other places."""
        axes = list(identity(out.shape))
        which = self.rng.randrange(len(axes))
        twist = self.rng.choice(
            ["none"] * 6 + ["permute", "permute", "broadcast", "mirror"] + ["rotate"] * 2 * rotates
        )
        if twist == "permute":
            axes.reverse()
        elif twist == "broadcast" and len(axes) > 1:
            axes = [axes[which]]
        elif twist == "mirror":
            axes[which] = replace(axes[which], mirrored=True)
        elif twist == "rotate":
            axes[which] = replace(axes[which], rotation=self.rng.choice([1, axes[which].size - 1]))
        if twist == "none" and out in self.visible and self.chance(0.4):
            return Access(out, tuple(axes))
        shape = tuple(axis.size for axis in axes)
        return Access(
            self.operand(shape, [out.element, *BITS], None if sequential else out), tuple(axes)
        )

    def table(self) -> Buffer:
        table = Buffer(
            self.name(), self.shape, self.element, frozenset({"constant"}), writable=False
        )
        symbol = f"@weights{self.rng.randrange(2)}"
        self.tables[symbol] = table
        return self.global_(symbol, table)

    def cache(self) -> Buffer:
        return self.global_("@cache", Buffer(self.name(), self.shape, self.element, OUTSIDE))

    def disturb(self, buffer: Buffer) -> None:
        """Changes one element, a window or all of a buffer, maybe through another name."""
        if buffer.roots & OUTSIDE and self.chance(0.5):
            buffer = self.recent(lambda b: b.writable and bool(b.roots & OUTSIDE)) or self.cache()
        way = self.rng.choice(["element", "window", "all", "update"])
        if way == "element":
            self.emit(f"memref.store {self.unknown(buffer.element).name}, {self.somewhere(buffer)}")
        elif way == "update":
            with self.generic(
                [Access(buffer, identity(buffer.shape))], ["parallel"] * len(buffer.shape)
            ) as old:
                self.emit(f"linalg.yield {typed([self.combine(old, buffer.element)])}")
        else:
            self.fill(
                buffer
                if way == "all"
                else self.window(buffer, tuple(size - size // 3 for size in buffer.shape))
            )
        self.unread |= buffer.roots

    def observe(self, buffer: Buffer) -> None:
        if self.chance(0.4):
            self.mix(self.digest(buffer, self.constant(0, "i64"), []))
        else:
            passed = self.any_layout(buffer) if self.chance(0.4) else buffer
            symbol, _ = self.digests.setdefault(
                (passed.type, passed.shape), (f"@digest{len(self.digests)}", passed)
            )
            self.mix(
                self.define("i64", f"func.call {symbol}({passed.name}) : ({passed.type}) -> i64")
            )

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is defined in here, and still unread at the end, goes into the checksum."""
        outer = list(self.visible)
        inherited = {root for buffer in outer for root in buffer.roots}
        yield
        for buffer in self.visible:
            if buffer not in outer and buffer.roots & self.unread - inherited:
                self.observe(buffer)
        self.visible = [buffer for buffer in self.visible if buffer in outer]

    # Kernels

    def any_kernel(self, out: Buffer) -> list[Buffer]:
        kernels = (
            [self.elementwise] * 4 + [self.loops] * 4 + [self.named, self.copy, self.transpose] * 2
        )
        kernels += [
            self.mapped,
            self.matmul,
            self.matmul,
            self.broadcast,
            self.fill,
            self.accumulate,
        ]
        if min(out.shape) > 16 and self.producers < 2:
            kernels += [self.concat, self.concat, self.pad, self.stencil, self.tiled, self.reshaped]
        return self.rng.choice(kernels)(out)

    def source(self, out: Buffer) -> list[Buffer]:
        whole = Access(out, identity(out.shape))
        if self.chance(0.5):
            with self.nest("scf.for", out.shape) as counters:
                self.store("scf.for", self.unknown(out.element), whole, counters)
        else:
            seed = self.unknown("i64")
            with self.generic([whole], ["parallel"] * len(out.shape)):
                value = self.combine([seed, *self.counters(len(out.shape))], out.element)
                self.emit(f"linalg.yield {typed([value])}")
        return []

    def fill(self, out: Buffer) -> list[Buffer]:
        if out.element == "f32" or self.chance(0.6):
            value = self.unknown(out.element)
        else:
            value = self.constant(self.rng.choice([0, 0, 1, 7]), out.element)
        self.emit(f"linalg.fill ins({typed([value])}) outs({typed([out])})")
        return []

    def transfer(self, source: Buffer, out: Buffer) -> None:
        way = self.rng.choice(["memref", "memref", "memref", "linalg", "generic"])
        if way == "linalg" or source.element != out.element:
            self.emit(f"linalg.copy ins({typed([source])}) outs({typed([out])})")
        elif way == "memref":
            self.emit(f"memref.copy {source.name}, {out.name} : {source.type} to {out.type}")
        else:
            with self.generic(
                [Access(b, identity(out.shape)) for b in (source, out)],
                ["parallel"] * len(out.shape),
            ) as x:
                self.emit(f"linalg.yield {typed(x[:1])}")

    def copy(self, out: Buffer) -> list[Buffer]:
        converts = out.element != "f32" and self.chance(0.2)
        source = self.operand(
            out.shape, [self.rng.choice(INTEGERS) if converts else out.element], out
        )
        self.transfer(source, out)
        return [source]

    def transpose(self, out: Buffer) -> list[Buffer]:
        order = (
            [1, 0] if len(out.shape) == 2 else self.rng.choice([[1, 0, 2], [1, 2, 0], [2, 0, 1]])
        )
        source = self.operand(
            tuple(out.shape[order.index(d)] for d in range(len(order))), [out.element], out
        )
        self.emit(
            f"linalg.transpose ins({typed([source])}) outs({typed([out])}) permutation = {order}"
        )
        return [source]

    def broadcast(self, out: Buffer) -> list[Buffer]:
        added = self.rng.randrange(2)
        source = self.operand((out.shape[1 - added],), [out.element], out)
        self.emit(
            f"linalg.broadcast ins({typed([source])}) outs({typed([out])}) dimensions = [{added}]"
        )
        return [source]

    def elementwise(self, out: Buffer, reads_out: bool = False) -> list[Buffer]:
        inputs = [
            self.access(out, sequential=False, rotates=False)
            for _ in range(self.rng.choice([1, 1, 2, 2, 3]))
        ]
        if (
            len(inputs[0].axes) == 2
            and not inputs[0].buffer.roots & out.roots
            and self.chance(0.15)
            and out.shape[0] == out.shape[-1]
        ):
            # One buffer is read under two maps.
            inputs.append(Access(inputs[0].buffer, inputs[0].axes[::-1]))
        accesses = [*inputs, Access(out, identity(out.shape))]
        if len(out.shape) == 2 and self.chance(0.15):  # the same op, with its loops swapped
            accesses = [
                Access(a.buffer, tuple(replace(x, loop=1 - x.loop) for x in a.axes))
                for a in accesses
            ]
        with self.generic(accesses, ["parallel"] * len(out.shape)) as elements:
            used = elements if reads_out else elements[:-1]
            used = used + (self.counters(len(out.shape)) if self.chance(0.25) else [])
            self.emit(f"linalg.yield {typed([self.combine(used, out.element)])}")
        return [access.buffer for access in inputs]

    def accumulate(self, out: Buffer) -> list[Buffer]:
        first = self.rng.choice([self.fill, self.copy, self.broadcast])(out)
        return first + self.elementwise(out, reads_out=True)

    def named(self, out: Buffer) -> list[Buffer]:
        if out.element == "f32":
            return self.elementwise(out)
        inputs = [self.operand(out.shape, [out.element], out) for _ in range(2)]
        operation = self.rng.choice(["add", "add", "mul"] + ["sub"] * (inputs[0] != inputs[1]))
        self.emit(f"linalg.{operation} ins({typed(inputs)}) outs({typed([out])})")
        return inputs

    def mapped(self, out: Buffer) -> list[Buffer]:
        inputs = [
            self.operand(out.shape, [out.element, *BITS], out)
            for _ in range(self.rng.randint(1, 2))
        ]
        elements = [Scalar(self.name(), buffer.element) for buffer in [*inputs, out]]
        with self.region(
            f"linalg.map ins({typed(inputs)}) outs({typed([out])}) ({declared(elements)}) {{"
        ):
            self.emit(f"linalg.yield {typed([self.combine(elements[:-1], out.element)])}")
        return inputs

    def loops(self, out: Buffer) -> list[Buffer]:
        style = self.rng.choice(["scf.for", "affine.for", "scf.parallel"])
        inputs = [
            self.access(out, style != "scf.parallel", rotates=True)
            for _ in range(self.rng.randint(1, 2))
        ]
        whole = Access(out, identity(out.shape))
        with self.nest(style, out.shape) as counters:
            if self.chance(0.15) and not any(
                a.buffer.roots & out.roots for a in inputs
            ):  # a store before the loads
                self.store(
                    style, self.convert(self.constant(5, "i32"), out.element), whole, counters
                )
                loaded = [self.load(style, access, counters) for access in [*inputs, whole]]
            else:
                loaded = [self.load(style, access, counters) for access in inputs]
            self.store(style, self.combine(loaded, out.element), whole, counters)
        return [access.buffer for access in inputs]

    def matmul(self, out: Buffer) -> list[Buffer]:
        if out.element == "f32":
            return self.loops(out)
        (rows, columns), inner = out.shape, self.rng.choice(self.shape)
        elements = [out.element, *(INTEGERS if self.chance(0.3) else [])]
        inputs = [self.operand(shape, elements, out) for shape in [(rows, inner), (inner, columns)]]
        first = self.rng.choice([self.fill, self.fill, self.copy, self.broadcast])(out)
        self.emit(f"linalg.matmul ins({typed(inputs)}) outs({typed([out])})")
        return inputs + first

    def reduce(self, out: Buffer) -> list[Buffer]:
        if out.element == "f32":
            return self.elementwise(out)
        along, length = self.rng.randrange(2), self.rng.choice(self.shape)
        source = self.operand(
            (*out.shape, length) if along else (length, *out.shape), [out.element], out
        )
        self.fill(out)
        way = self.rng.choice(["named", "generic", "loops"])
        if way == "named":
            self.emit(
                f"linalg.reduce {{ arith.addi }} ins({typed([source])}) outs({typed([out])})"
                f" dimensions = [{along}]"
            )
        elif way == "generic":
            axes = identity(source.shape)
            kinds = ["reduction" if loop == along else "parallel" for loop in range(2)]
            with self.generic([Access(source, axes), Access(out, (axes[1 - along],))], kinds) as (
                element,
                total,
            ):
                term = self.combine([element, *self.counters(2)], out.element)
                self.emit(f"linalg.yield {typed([self.binary('addi', total, term)])}")
        else:
            self.totals(source, out, 1 - along)
        return [source]

    def totals(self, source: Buffer, out: Buffer, kept: int) -> None:
        style, axes = self.rng.choice(["scf.for", "affine.for"]), identity(source.shape)
        total = Access(out, (axes[kept],))
        with self.nest(style, source.shape) as counters:
            loaded = [
                self.load(style, access, counters) for access in (total, Access(source, axes))
            ]
            self.store(style, self.combine(loaded, out.element), total, counters)

    def concat(self, out: Buffer) -> list[Buffer]:
        """The second part may overwrite the end of the first, and may be computed from it."""
        along, overlap = self.rng.randrange(2), self.rng.choice([0, 0, 0, 2])
        size = out.shape[along]
        spans = [(0, size // 2 + overlap), (size // 2, size - size // 2)]
        parts = []
        for _, length in spans:
            shape = (out.shape[0], length) if along else (length, out.shape[1])
            part = self.fresh(shape, out.element, self.any_kernel)
            parts.append(self.offer(part) if self.chance(0.3) else part)
        for (start, _), part in self.rng.sample(list(zip(spans, parts, strict=True)), 2):
            self.transfer(part, self.subview(out, (0, start) if along else (start, 0), part.shape))
        return parts

    def pad(self, out: Buffer) -> list[Buffer]:
        inner = self.fresh((out.shape[0] - 2, out.shape[1] - 2), out.element, self.any_kernel)
        self.fill(out)
        self.transfer(inner, self.subview(out, (1, 1), inner.shape))
        return [inner]

    def stencil(self, out: Buffer) -> list[Buffer]:
        source = self.operand(out.shape, [out.element], out)
        self.transfer(source, out)
        shape = (out.shape[0] - 2, out.shape[1] - 2)
        corners = self.rng.sample([(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)], 2)
        windows = [
            *(self.subview(source, corner, shape) for corner in corners),
            self.subview(out, (1, 1), shape),
        ]
        with self.generic(
            [Access(window, identity(shape)) for window in windows], ["parallel"] * 2
        ) as elements:
            self.emit(f"linalg.yield {typed([self.combine(elements[:-1], out.element)])}")
        return [source]

    def tiled(self, out: Buffer) -> list[Buffer]:
        """Each half is computed in a buffer of its own, and copied to its place."""
        rows, columns = out.shape
        if rows % 2:
            return self.loops(out)
        source, row, shape = (
            self.operand(out.shape, [out.element], None),
            self.name(),
            (rows // 2, columns),
        )
        bounds = f"%c0 to {self.constant(rows).name} step {self.constant(rows // 2).name}"
        with self.region(f"scf.for {row} = {bounds} {{"), self.scope():
            self.offer(self.subview(source, (row, 0), shape))
            self.transfer(
                self.fresh(shape, out.element, self.any_kernel),
                self.subview(out, (row, 0), shape),
            )
        return [source]

    def reshaped(self, out: Buffer) -> list[Buffer]:
        rows, columns = out.shape
        if out.strides or columns % 4:
            return self.elementwise(out)
        if self.chance(0.5):
            return self.transpose(self.reshape(out, (4, rows, columns // 4)))
        kernels: list[Kernel] = [self.elementwise, self.loops, self.named, self.copy]
        return self.rng.choice(kernels)(self.collapse(out))
