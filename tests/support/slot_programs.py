"""Seeded random programs that keep their variables in stack slots.

usage: slot_programs.py SEED

Every byte of a slot is set before it is read, so each read has one right answer. There is
one slot that escapes, and --sroa --mem2reg must remove all the others.
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ir_writer import Value
from programs import Generator

CELL, GRID, POINTER = "memref<i64>", "memref<2x3xi64>", "!llvm.ptr"
PAIR = "!llvm.struct<(i32, array<2 x i16>)>"
SIZES = {"i8": 1, "i16": 2, "i24": 3, "i32": 4, "i64": 8, "i128": 16, "f32": 4, "f64": 8}
SIZES |= {POINTER: 8, "vector<2xi16>": 4, PAIR: 8}
RECORDS = {
    "i64": 8,
    "!llvm.struct<(i8, i64, i16)>": 24,
    "!llvm.struct<(ptr, array<3 x struct<(i1, f32)>>)>": 32,
    "!llvm.struct<packed (i8, f64, array<7 x i8>)>": 16,
}
OUTSIDE = 32


@dataclass
class SlotGenerator(Generator):
    cells: list[str] = field(default_factory=list)
    grids: list[str] = field(default_factory=list)
    records: dict[str, int] = field(default_factory=dict)
    holder: str = ""

    def carried(self, least: int = 0) -> list[str]:
        return ["i64"] * self.rng.randint(least, 2)

    def number(self) -> str:
        return self.pick("i64").name

    def use(self, number: Value) -> None:
        self.visible.append(number)
        if self.rng.random() < 0.6:
            self.observe(number)

    # Memrefs

    def element(self) -> str:
        """A memref and its subscripts, as a load or store spells them."""
        if self.rng.random() < 0.5:
            return f"{self.rng.choice(self.cells)}[] : {CELL}"
        grid, row, column = self.rng.choice(self.grids), *map(self.rng.randrange, (2, 3))
        if self.rng.random() < 0.7:
            return f"{grid}[%c{row}, %c{column}] : {GRID}"
        line = "memref<2xi64, strided<[3], offset: ?>>"
        view = self.define(
            line, f"memref.subview {grid}[0, %c{column}] [2, 1] [1, 1] : {GRID} to {line}"
        )
        return f"{view.name}[%c{row}] : {line}"

    def read(self) -> None:
        self.use(self.define("i64", f"memref.load {self.element()}"))

    def write(self) -> None:
        self.emit(f"memref.store {self.number()}, {self.element()}")

    def write_grid(self) -> None:
        source, target = self.rng.sample(self.grids, 2)
        if self.rng.random() < 0.5:
            self.emit(f"memref.copy {source}, {target} : {GRID} to {GRID}")
        else:
            self.emit(f"linalg.fill ins({self.number()} : i64) outs({target} : {GRID})")

    def through_holder(self) -> None:
        self.emit(f"memref.store {self.rng.choice(self.cells)}, {self.holder}[] : memref<{CELL}>")
        cell = self.define(CELL, f"memref.load {self.holder}[] : memref<{CELL}>")
        self.use(self.define("i64", f"memref.load {cell.name}[] : {CELL}"))
        self.emit(f"memref.store {self.number()}, {cell.name}[] : {CELL}")

    # Bytes

    def place(self, size: int) -> str:
        record = self.rng.choice([r for r, room in self.records.items() if room >= size])
        offset = self.rng.randint(0, self.records[record] - size)
        offset -= offset % self.rng.choice([1, 4, 8, 8])
        step = f"llvm.getelementptr {record}[{offset}] : ({POINTER}) -> {POINTER}, i8"
        return self.define(POINTER, step).name

    def convert(self, op: str, value: Value, type_: str) -> Value:
        if value.type == type_:
            return value
        return self.define(type_, f"llvm.{op} {value.name} : {value.type} to {type_}")

    def resize(self, value: Value, type_: str) -> Value:
        return self.convert("zext" if SIZES[value.type] < SIZES[type_] else "trunc", value, type_)

    def load_bytes(self, type_: str) -> Value:
        place = self.place(SIZES[type_])
        return self.define(type_, f"llvm.load {place} {{alignment = 1}} : {POINTER} -> {type_}")

    def read_bytes(self) -> None:
        value = self.load_bytes(self.rng.choice([t for t in SIZES if t != PAIR]))
        op = "ptrtoint" if value.type == POINTER else "bitcast"
        self.use(self.resize(self.convert(op, value, f"i{8 * SIZES[value.type]}"), "i64"))

    def write_bytes(self) -> None:
        type_ = self.rng.choice(list(SIZES))
        if type_ == PAIR or self.rng.random() < 0.3:
            value = self.load_bytes(type_)
        else:
            bits = self.resize(self.scrambled(), f"i{8 * SIZES[type_]}")
            value = self.convert("inttoptr" if type_ == POINTER else "bitcast", bits, type_)
        place = self.place(SIZES[type_])
        self.emit(f"llvm.store {value.name}, {place} {{alignment = 1}} : {type_}, {POINTER}")

    def scrambled(self) -> Value:
        return self.define("i64", f"func.call @mix({self.number()}) : (i64) -> i64")

    def block(self, op: str, target: str, source: Value, size: int) -> None:
        operands = f"{target}, {source.name}, {self.constant(size, 'i64')}"
        signature = f"({POINTER}, {source.type}, i64) -> ()"
        self.emit(f'"llvm.intr.{op}"({operands}) <{{isVolatile = false}}> : {signature}')

    def set_bytes(self, target: str, size: int) -> None:
        known = Value(self.constant(self.rng.choice([0, 0, 7, -86]), "i8"), "i8")
        byte = known if self.rng.random() < 0.6 else self.resize(self.scrambled(), "i8")
        self.block("memset", target, byte, size)

    def write_block(self) -> None:
        size = self.rng.choice([0, 1, 5, 8, 12, 16, 24])
        if self.rng.random() < 0.3:
            self.set_bytes(self.place(size), size)
        else:
            self.block("memmove", self.place(size), Value(self.place(size), POINTER), size)

    # Functions

    def statements(self, count: int) -> None:
        flat = [self.read, self.write, self.read_bytes, self.write_bytes] * 3
        flat += [self.write_grid, self.through_holder, self.write_block, self.write_block]
        regions = [self.scf_if, self.scf_for, self.scf_while]
        regions += [self.scf_switch, self.scf_execute, self.affine_for]
        for _ in range(count):
            deeper = self.depth < 4 and self.rng.random() < 0.2
            self.rng.choice(regions if deeper else flat)()

    def record(self, type_: str, size: int) -> str:
        made = f"llvm.alloca {self.constant(1, 'i64')} x {type_} : (i64) -> {POINTER}"
        name = self.define(POINTER, made).name
        self.records[name] = size
        self.set_bytes(name, size)
        return name

    def locals(self) -> None:
        def slot(type_: str) -> Value:
            return self.define(type_, f"memref.alloca() : {type_}")

        self.cells = [self.fill(slot(CELL)).name for _ in range(3)]
        self.grids = [self.fill(slot(GRID)).name for _ in range(2)]
        self.holder = slot(f"memref<{CELL}>").name
        self.records = {}
        for type_ in self.rng.choices(list(RECORDS), k=3):
            self.record(type_, RECORDS[type_])
        escapes = self.record(f"!llvm.array<{OUTSIDE} x i8>", OUTSIDE)
        self.emit(f"func.call @escape({escapes}) : ({POINTER}) -> ()")

    def function(self) -> None:
        self.emit("func.func @main() -> i64 {")
        with self.nested([]):
            self.indices()
            self.emit("scf.for %round = %c0 to %c4 step %c1 {")
            with self.nested([]):
                self.emit("func.call @work() : () -> ()")
            self.emit(f"return {self.scrambled().name} : i64")
        self.emit("func.func @work() {")
        with self.nested([]):
            self.indices()
            self.locals()
            self.graph(self.rng.randint(1, 8), [], "return")
        self.emit(f"func.func private @escape(%address: {POINTER}) {{ return }}")


def program(seed: int) -> str:
    generator = SlotGenerator("wild", random.Random(f"slots/{seed}"))
    generator.function()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    bounds = "// AT-MOST: memref.alloca=0 llvm.alloca=1"
    return "\n".join([bounds, prelude.replace("SEED", str(seed)), *generator.lines, ""])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.stdout.write(program(int(sys.argv[1])))
