"""Seeded random bufferized tensor code, with traps for the removal of buffers.

usage: kernel_programs.py [--run-time-shapes] SEED

Most buffers are written once, read once and then dead, so a compiler may remove or
share them. The rest look the same but must stay: a source changes before its copy
is read, an input is read again, or a destination overlaps what it is computed from.

Every program has one meaning. A buffer is read only after all of it is written. A
linalg op, a copy or a parallel loop never writes memory that it reads at another
place; only sequential loops do. Floats hold small integers.
"""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from kernel_text import (
    OUTSIDE,
    Buffer,
    Kernel,
    declared,
    listed,
    typed,
)
from kernel_writer import KernelWriter

LONGEST_SIDE = 64


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Buffer]
    result: Buffer | None


def hide(size: int, parameters: list[Buffer]) -> list[str]:
    """Defines a size as a parameter's dimension, or else as what no compiler can foresee."""
    for buffer in parameters:
        if size in buffer.shape:
            dimension = f"%d{size} = arith.constant {buffer.shape.index(size)} : index"
            return [
                f"  {dimension}",
                f"  %n{size} = memref.dim {buffer.name}, %d{size} : {buffer.type}",
            ]
    return [
        f"  %k{size} = arith.constant {size} : index",
        f"  %n{size} = func.call @hidden(%k{size}) : (index) -> index",
    ]


@dataclass
class Writer(KernelWriter):
    functions: list[Function] = field(default_factory=list)

    # Statements

    def statements(self, count: int) -> None:
        flat = [self.compute] * 9 + [self.copy_back, self.call] * 2
        flat += [
            self.overwrite,
            self.shift,
            self.from_table,
            self.peek,
            self.in_memory_totals,
            self.vector_totals,
        ]
        flat += [self.seeming_last_use] * 3
        for _ in range(count):
            deeper = self.depth < 3 and self.chance(0.15)
            self.rng.choice(
                [self.scf_for, self.scf_for_carrying, self.scf_if] if deeper else flat
            )()

    def compute(self) -> None:
        like = self.matrix()
        rows, columns = self.rng.choice([like.shape] * 6 + [like.shape[::-1], self.shape])
        if self.chance(0.1) and 2 * max(rows, columns) <= LONGEST_SIDE:
            self.offer(self.fresh((2 * rows, columns), like.element, self.concat))
        else:
            self.offer(
                self.fresh((rows, columns), self.some_element(like.element), self.any_kernel)
            )

    def overwrite(self) -> None:
        out = self.offer(self.matrix(writable=True))
        if self.chance(0.5):
            out = self.window(out, (out.shape[0] - self.rng.choice([1, 8]), out.shape[1]))
        self.run(
            self.rng.choice([self.any_kernel, lambda b: self.elementwise(b, reads_out=True)]), out
        )

    def through_temporary(self, out: Buffer) -> None:
        """Computes `out` elsewhere and copies it. In between, `out` may be read or written."""
        never_in_place = self.rng.choice([self.transpose, self.matmul, self.accumulate])
        temporary = self.fresh(
            out.shape, out.element, never_in_place if self.chance(0.4) else self.any_kernel
        )
        if self.chance(0.25):
            self.rng.choice([self.observe, self.disturb])(out)
        self.transfer(temporary, out)
        self.unread |= out.roots
        if self.chance(0.2):
            self.disturb(self.rng.choice([self.offer(temporary), out]))

    def copy_back(self) -> None:
        out = self.matrix(writable=True)
        self.through_temporary(self.offer(out) if self.chance(0.6) else out)
        self.offer(out)

    def shift(self) -> None:
        """One window of a buffer is computed from another that overlaps it."""
        whole = self.matrix(writable=True)
        shape = (whole.shape[0] - 2, whole.shape[1] - self.rng.choice([0, 2]))
        source, out = self.offer(self.window(whole, shape)), self.window(whole, shape)
        if self.chance(0.75):
            self.through_temporary(out)
        else:
            self.run(self.loops, out)
        self.visible = [buffer for buffer in self.visible if buffer != source]
        self.offer(whole)

    def seeming_last_use(self) -> None:
        """A kernel is the last to name its input, but a view or a loop may still read that."""
        source = self.fresh(self.shape, self.element, self.any_kernel)
        kernels: list[Kernel] = [self.elementwise, self.elementwise, self.loops, self.named]
        kernel = self.rng.choice([*kernels, self.accumulate])
        way = self.rng.choice(["view", "loop", "neither"])
        if way == "loop":
            with (
                self.region(f"scf.for {self.name()} = %c0 to {self.constant(2).name} step %c1 {{"),
                self.scope(),
            ):
                self.offer(source)
                self.observe(self.fresh(self.shape, self.element, kernel))
        else:
            if way == "view":
                self.offer(
                    self.collapse(source) if self.chance(0.5) else self.window(source, (20, 20))
                )
            self.offer(source)
            self.offer(self.fresh(self.shape, self.element, kernel))
        self.visible = [buffer for buffer in self.visible if buffer != source]
        self.unread |= source.roots

    def from_table(self) -> None:
        def load_table(out: Buffer) -> list[Buffer]:
            self.transfer(self.table(), out)
            return []

        local = self.offer(self.fresh(self.shape, self.element, load_table))
        if self.chance(0.4):
            self.disturb(local)

    def peek(self) -> None:
        buffer = self.rng.choice([self.matrix(), *self.visible])
        self.mix(self.define(buffer.element, f"memref.load {self.somewhere(buffer)}"))

    def in_memory_totals(self) -> None:
        """The totals are a column, sometimes of the very matrix that is being summed."""
        whole = self.offer(self.matrix(writable=True))
        source = self.operand(whole.shape, [whole.element], whole if self.chance(0.5) else None)
        self.totals(source, self.line(whole, 0, whole.shape[0]), 0)
        self.unread |= self.offer(whole).roots

    def vector_totals(self) -> None:
        """A loop adds rows to a vector in memory, which one of the rows may overlap."""
        out = self.offer(self.matrix(writable=True))
        source = self.operand(out.shape, [out.element], out if self.chance(0.5) else None)
        if out.element == "f32":
            return
        vector, zero = f"vector<8x{out.element}>", self.constant(0, out.element)
        slot = f"{out.name}[%c1, {self.constant(self.rng.choice([0, 4, 8])).name}]"
        row, inside = self.name(), "{in_bounds = [true]}"
        with self.region(f"scf.for {row} = %c0 to {self.trips().name} step %c1 {{"):
            total, term = (
                self.define(
                    vector,
                    f"vector.transfer_read {at}, {zero.name} {inside} : {buffer.type}, {vector}",
                )
                for at, buffer in [(slot, out), (f"{source.name}[{row}, %c0]", source)]
            )
            updated = self.binary("addi", total, term)
            self.emit(
                f"vector.transfer_write {updated.name}, {slot} {inside} : {vector}, {out.type}"
            )
        self.unread |= self.offer(out).roots

    def dense(self, like: Buffer, writable: bool) -> Buffer:
        """A buffer with the identity layout, and the shape and element type of another."""
        wanted = (replace(like, strides=()).type, like.shape)
        found = self.recent(lambda b: (b.type, b.shape) == wanted and b.writable >= writable)
        return found or self.offer(self.fresh(like.shape, like.element, self.any_kernel))

    def call(self) -> None:
        if self.functions:
            self.invoke(self.rng.choice(self.functions))

    def invoke(self, callee: Function) -> None:
        """Many calls pass one buffer twice, or two windows of it."""
        first = callee.parameters[0]
        outer = (
            replace(first, shape=tuple(size + 2 for size in first.shape))
            if first.strides
            else first
        )
        bases = [self.dense(outer, writable=True)]
        for _ in callee.parameters[1:]:
            if self.chance(0.5):
                bases.append(self.rng.choice([bases[0], *bases]))
            else:
                bases.append(
                    self.offer(
                        self.fresh(
                            outer.shape, outer.element, self.rng.choice([self.source, self.copy])
                        )
                    )
                )
        arguments = [
            self.any_layout(self.window(base, first.shape)) if first.strides else base
            for base in bases
        ]
        names, types = listed([a.name for a in arguments]), listed([a.type for a in arguments])
        text = f"func.call @{callee.name}({names}) : ({types})"
        written = {
            root
            for p, base in zip(callee.parameters, bases, strict=True)
            if p.writable
            for root in base.roots
        }
        dying = [
            base for base in bases if not base.roots & (written | OUTSIDE) and self.chance(0.6)
        ]
        self.visible = [buffer for buffer in self.visible if buffer not in dying]
        self.unread |= written
        if callee.result:
            name = self.define(callee.result.type, f"{text} -> {callee.result.type}").name
            self.unread |= self.offer(
                replace(callee.result, name=name, roots=frozenset({name}))
            ).roots
        else:
            self.emit(f"{text} -> ()")

    # Regions

    def scf_for(self) -> None:
        self.matrix()
        with (
            self.region(f"scf.for {self.name()} = %c0 to {self.trips().name} step %c1 {{"),
            self.scope(),
        ):
            self.statements(self.rng.randint(1, 3))
            if self.chance(0.5):
                self.copy_back()

    def scf_for_carrying(self) -> None:
        """Each iteration yields a new buffer, or copies one back into the one that it was given."""
        first, result = self.dense(self.matrix(), writable=True), self.name()
        carried = replace(first, name=self.name(), roots=first.roots | {result})
        header = f"scf.for {self.name()} = %c0 to {self.trips().name} step %c1"
        header += f" iter_args({carried.name} = {first.name})"
        with self.region(f"{result} = {header} -> ({first.type}) {{"):
            with self.scope():
                self.offer(carried)
                self.statements(self.rng.randint(0, 2))
                following = self.offer(carried)
                if self.chance(0.5):
                    self.through_temporary(carried)
                else:
                    following = self.fresh(first.shape, first.element, self.any_kernel)
                self.visible = [buffer for buffer in self.visible if buffer != carried]
            self.emit(f"scf.yield {typed([following])}")
        if self.chance(0.6):
            self.visible = [buffer for buffer in self.visible if buffer != first]
        self.unread |= self.offer(replace(carried, name=result)).roots

    def scf_if(self) -> None:
        like, result, yields = (
            self.dense(self.matrix(), writable=True),
            self.name(),
            self.chance(0.5),
        )
        heads = self.define("i1", "func.call @flip() : () -> i1").name
        roots = frozenset({result})
        for opener in (
            f"{result} = scf.if {heads} -> ({like.type}) {{" if yields else f"scf.if {heads} {{",
            "else {",
        ):
            with self.region(opener):
                with self.scope():
                    self.statements(self.rng.randint(0 if yields else 1, 2))
                    given = (
                        self.fresh(like.shape, like.element, self.any_kernel)
                        if yields and self.chance(0.7)
                        else like
                    )
                if yields:
                    roots |= given.roots
                    self.emit(f"scf.yield {typed([given])}")
        if yields:
            self.unread |= self.offer(replace(like, name=result, roots=roots)).roots

    # Functions

    @contextmanager
    def body(self, header: str, parameters: list[Buffer]) -> Iterator[None]:
        self.visible = list(parameters)
        with self.region(f"func.func {header} {{"):
            self.emit("%c0 = arith.constant 0 : index")
            self.emit("%c1 = arith.constant 1 : index")
            top, self.sizes = len(self.lines), set()
            yield
            self.lines[top:top] = [line for n in sorted(self.sizes) for line in hide(n, parameters)]

    def function(self) -> None:
        """Returns a new buffer, or writes to its last argument. It may write to the others too."""
        returns, strided = self.chance(0.35), self.chance(0.25)
        model = Buffer(
            "",
            self.shape,
            self.element,
            OUTSIDE,
            (None, None) if strided else (),
            None if strided else 0,
            dynamic=self.dynamic,
        )
        parameters = [
            replace(model, name=self.name(), writable=self.chance(0.25))
            for _ in range(self.rng.randint(1, 2))
        ]
        outs = [] if returns else [replace(model, name=self.name())]
        result = replace(model, strides=(), offset=0) if returns else None
        made = Function(f"f{len(self.functions)}", parameters + outs, result)
        signature = f"@{made.name}({declared(made.parameters)})" + (
            f" -> {result.type}" if result else ""
        )
        readable = outs + parameters if self.chance(0.3) else parameters
        with self.body(self.rng.choice(["", "private "]) + signature, readable):
            with self.scope():
                self.statements(self.rng.choice([0, 0, 1, 3]))
                if returns:
                    outs = [self.fresh(self.shape, self.element, self.any_kernel)]
                else:
                    self.offer(parameters[0])
                    self.through_temporary(outs[0])
            self.emit(f"return {typed(outs)}" if returns else "return")
        self.functions.append(made)

    def main(self) -> None:
        with self.body("@main() -> i64", []):
            with self.scope():
                if self.chance(0.3):
                    self.run(self.source, self.offer(self.cache()))
                for callee in self.functions:
                    self.statements(self.rng.randint(0, 1))
                    self.invoke(callee)
                self.statements(self.rng.randint(4, 8))
            self.observe(self.cache())
            self.emit(f"return {typed([self.unknown('i64')])}")

    def support(self) -> None:
        for symbol, buffer in self.digests.values():
            with self.body(f"private {symbol}({declared([buffer])}) -> i64", []):
                self.emit(f"return {typed([self.digest(buffer, self.constant(0, 'i64'), [])])}")
        rows, columns = self.shape
        for symbol, table in self.tables.items():
            values = [[self.rng.randrange(10) for _ in range(columns)] for _ in range(rows)]
            self.emit(f'memref.global "private" constant {symbol} : {table.type} = dense<{values}>')
        cache = f"memref<{rows}x{columns}x{self.element}>"
        self.emit(f'memref.global "private" @cache : {cache} = dense<3>')


HIDDEN = """\
memref.global @nothing : memref<index> = dense<0>
func.func private @hidden(%size: index) -> index {
  %nothing = memref.get_global @nothing : memref<index>
  %zero = memref.load %nothing[] : memref<index>
  %same = arith.addi %size, %zero : index
  return %same : index
}"""


def program(seed: int, dynamic: bool = False) -> str:
    rng = random.Random(f"kernels/{seed}")
    shape = rng.choice([(24, 24), (24, 24), (32, 32), (24, 32)])
    writer = Writer(rng, dynamic=dynamic, shape=shape, element=rng.choice(["i32", "i32", "i64"]))
    for _ in range(rng.choice([0, 1, 2, 2, 3])):
        writer.function()
    writer.main()
    writer.support()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    return "\n".join([prelude.replace("SEED", str(seed)), HIDDEN, *writer.lines, ""])


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[-1]), dynamic="--run-time-shapes" in sys.argv))
