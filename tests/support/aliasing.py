"""Seeded random programs that read and write overlapping views, to catch a wrong alias answer.

usage: aliasing.py SEED

Few buffers, few subscripts and few values are in play, so that accesses repeat and collide.
Everything is written before it is read, and every subscript is in bounds.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ir_writer import Value, names, typed
from programs import Generator

LINE, GRID = "memref<8xi32>", "memref<4x4xi32>"
ROW = "memref<4xi32, strided<[?], offset: ?>>"
QUAD = "vector<4xi32>"
SLOT = f"memref<{LINE}>"

HELPERS = f"""\
memref.global "private" @first : {LINE} = dense<[2, 7, 1, 8, 2, 8, 1, 8]>
memref.global "private" @second : {LINE} = dense<[1, 4, 1, 4, 2, 1, 3, 5]>
memref.global "private" @kept : {SLOT} = uninitialized
func.func private @peek(%row: {ROW}, %at: index) -> i32 {{
  %x = memref.load %row[%at] : {ROW}
  return %x : i32
}}
func.func private @poke(%row: {ROW}, %at: index, %x: i32) {{
  memref.store %x, %row[%at] : {ROW}
  return
}}
func.func private @poke_first(%at: index, %x: i32) {{
  %first = memref.get_global @first : {LINE}
  memref.store %x, %first[%at] : {LINE}
  return
}}
func.func private @keep(%line: {LINE}) {{
  %kept = memref.get_global @kept : {SLOT}
  memref.store %line, %kept[] : {SLOT}
  return
}}
func.func private @swap_kept(%at: index, %x: i32) -> i32 {{
  %kept = memref.get_global @kept : {SLOT}
  %line = memref.load %kept[] : {SLOT}
  %old = memref.load %line[%at] : {LINE}
  memref.store %x, %line[%at] : {LINE}
  return %old : i32
}}
func.func private @either(%which: i1, %a: {ROW}, %b: {ROW}) -> {ROW} {{
  %r = arith.select %which, %a, %b : {ROW}
  return %r : {ROW}
}}"""


@dataclass
class Collider(Generator):
    counters: list[str] = field(default_factory=list)  # each is 0, 1 or 2

    def carried(self, least: int = 0) -> list[str]:
        return self.rng.choices(["i32", ROW, LINE], k=self.rng.randint(least, 2))

    def index(self) -> str:
        if not self.counters or self.rng.random() < 0.6:
            return f"%c{self.rng.choice([0, 1, 1, 2, 3])}"
        counter = self.rng.choice(self.counters)
        forms = [
            f"arith.addi {counter}, %c1 : index",
            f"arith.subi %c2, {counter} : index",
            f"arith.muli {counter}, %c1 : index",
        ]
        return self.rng.choice([counter, self.define("index", self.rng.choice(forms)).name])

    # Buffers

    def make(self, type_: str) -> Value:
        if type_ == "i32":
            return Value(self.constant(self.rng.randrange(100), "i32"), "i32")
        if type_ == QUAD:
            return self.define(QUAD, f"arith.constant dense<[5, 6, 7, 9]> : {QUAD}")
        if type_ == ROW:
            return self.make_row()
        if type_ == LINE and self.rng.random() < 0.5:
            return self.make_line()
        return self.fill_with(self.define(type_, f"memref.alloc() : {type_}"))

    def make_line(self) -> Value:
        if self.rng.random() < 0.4:
            name = self.rng.choice(["first", "second"])
            return self.define(LINE, f"memref.get_global @{name} : {LINE}")
        if self.rng.random() < 0.3:
            grid = self.pick(GRID)
            layout = "offset: [0], sizes: [8], strides: [1]"
            return self.define(
                LINE, f"memref.reinterpret_cast {grid.name} to {layout} : {GRID} to {LINE}"
            )
        shift = self.constant(self.rng.choice([0, 4, 16, 32]))
        return self.define(LINE, f"memref.view %bytes[{shift}][] : memref<64xi8> to {LINE}")

    def make_row(self) -> Value:
        at, step = self.rng.randrange(2), self.rng.randint(1, 2)
        source, window, layout = self.rng.choice(
            [
                (LINE, f"[{at}] [4] [{step}]", f"[{step}], offset: {at}"),
                (LINE, "[4] [4] [1]", "[1], offset: 4"),
                (LINE, f"[{self.index()}] [4] [%c1]", "[?], offset: ?"),
                (LINE, "[3] [4] [-1]", "[-1], offset: 3"),
                (GRID, f"[{at}, 0] [1, 4] [1, 1]", f"[1], offset: {4 * at}"),
                (GRID, f"[0, {self.index()}] [4, 1] [1, 1]", "[4], offset: ?"),
            ]
        )
        exact = f"memref<4xi32, strided<{layout}>>"
        view = self.define(
            exact, f"memref.subview {self.pick(source).name}{window} : {source} to {exact}"
        )
        return self.define(ROW, f"memref.cast {view.name} : {exact} to {ROW}")

    def fill_with(self, buffer: Value) -> Value:
        value = self.pick("i32")
        self.emit(f"linalg.fill ins({value.name} : i32) outs({buffer.name} : {buffer.type})")
        return buffer

    def any_buffer(self) -> Value:
        return self.pick(self.rng.choice([ROW, ROW, LINE, LINE, GRID]))

    def element(self) -> str:
        buffer = self.any_buffer()
        subscripts = ", ".join(self.index() for _ in range(1 + (buffer.type == GRID)))
        return f"{buffer.name}[{subscripts}] : {buffer.type}"

    # Statements

    def observe(self, value: Value) -> None:
        wide = self.define("i64", f"arith.extsi {value.name} : i32 to i64")
        self.define("i64", f"func.call @mix({wide.name}) : (i64) -> i64")

    def keep_number(self, text: str) -> None:
        self.visible.append(self.define("i32", text))
        if self.rng.random() < 0.8:
            self.observe(self.visible[-1])

    def read(self) -> None:
        self.keep_number(f"memref.load {self.element()}")

    def write(self) -> None:
        self.emit(f"memref.store {self.pick('i32').name}, {self.element()}")

    def create(self) -> None:
        self.visible.append(self.make(self.rng.choice([ROW, ROW, LINE, "i32"])))

    def compute(self) -> None:
        self.keep_number(f"arith.addi {names(self.picks(['i32'] * 2))} : i32")

    def mapped_access(self) -> None:
        line, at = self.pick(LINE), self.rng.randrange(3)
        element = f"{line.name}[symbol(%c{at}) * 2 + 1] : {LINE}"
        if self.rng.random() < 0.5:
            self.keep_number(f"affine.load {element}")
        else:
            self.emit(f"affine.store {self.pick('i32').name}, {element}")

    def wide_access(self) -> None:
        place = f"{self.pick(LINE).name}[{self.index()}] : {LINE}, {QUAD}"
        if self.rng.random() < 0.5:
            self.emit(f"vector.store {self.pick(QUAD).name}, {place}")
            return
        self.visible.append(self.define(QUAD, f"vector.load {place}"))
        self.keep_number(f"vector.reduction <add>, {self.visible[-1].name} : {QUAD} into i32")

    def overwrite(self) -> None:
        target = self.any_buffer()
        if target.type == ROW or self.rng.random() < 0.5:
            self.fill_with(target)
            return
        between = self.define(target.type, f"memref.alloc() : {target.type}")
        for pair in ([self.pick(target.type), between], [between, target]):
            self.emit(f"memref.copy {names(pair)} : {target.type} to {target.type}")

    def select(self) -> None:
        which, rows = self.ask("flip"), names(self.picks([ROW] * 2))
        forms = [
            f"arith.select {which}, {rows} : {ROW}",
            f"func.call @either({which}, {rows}) : (i1, {ROW}, {ROW}) -> {ROW}",
        ]
        self.visible.append(self.define(ROW, self.rng.choice(forms)))

    def call_helper(self) -> None:
        row, at, value = self.pick(ROW).name, self.index(), self.pick("i32").name
        match self.rng.randrange(5):
            case 0:
                self.keep_number(f"func.call @peek({row}, {at}) : ({ROW}, index) -> i32")
            case 1:
                self.emit(f"func.call @poke({row}, {at}, {value}) : ({ROW}, index, i32) -> ()")
            case 2:
                self.emit(f"func.call @poke_first({at}, {value}) : (index, i32) -> ()")
            case 3:
                self.emit(f"func.call @keep({self.pick(LINE).name}) : ({LINE}) -> ()")
            case _:
                self.keep_number(f"func.call @swap_kept({at}, {value}) : (index, i32) -> i32")

    def counting_loop(self) -> None:
        counter, wanted = self.new("index").name, self.carried(1)
        arguments = [self.new(t) for t in wanted]
        pairs = zip(arguments, self.picks(wanted), strict=True)
        state = ", ".join(f"{a.name} = {v.name}" for a, v in pairs)
        end = self.ask("draw") if self.rng.random() < 0.3 else f"%c{self.rng.randint(2, 3)}"
        header = f"scf.for {counter} = %c0 to {end} step %c1 iter_args({state})"
        results = self.begin(wanted, f"{header} -> ({', '.join(wanted)}) {{")
        self.counters.append(counter)
        with self.nested(arguments):
            self.statements(self.rng.randint(2, 7))
            self.emit("scf.yield" + typed(self.picks(wanted)))
        self.counters.pop()
        self.visible += results

    def statements(self, count: int) -> None:
        flat: list[Callable[[], None]] = [self.read, self.write] * 6
        flat += [self.create, self.compute, self.mapped_access, self.wide_access, self.overwrite]
        flat += [self.select, self.call_helper, self.call_helper, self.call]
        regions = [self.scf_if, self.scf_while, self.scf_execute] + [self.counting_loop] * 3
        for _ in range(count):
            deeper = self.depth < 4 and self.rng.random() < 0.15
            self.rng.choice(regions if deeper else flat)()

    # Functions

    def call(self) -> None:
        if self.functions and self.depth == 1:
            self.invoke(self.rng.choice(self.functions[:2]))

    def locals(self) -> None:
        self.emit("%bytes = memref.alloc() : memref<64xi8>")
        byte = self.constant(1, "i8")
        self.emit(f"linalg.fill ins({byte} : i8) outs(%bytes : memref<64xi8>)")

    def outputs(self) -> list[str]:
        return ["i32"]

    def main(self) -> None:
        self.emit("func.func @main() -> i64 {")
        with self.nested([]):
            self.indices()
            self.locals()
            self.emit(f"func.call @keep({self.pick(LINE).name}) : ({LINE}) -> ()")
            for callee in self.functions * 2:
                self.observe(self.invoke(callee)[0])
                self.statements(4)
            zero = self.constant(0, "i64")
            checksum = self.define("i64", f"func.call @mix({zero}) : (i64) -> i64")
            self.emit("return" + typed([checksum]))


def program(seed: int) -> str:
    generator = Collider("", random.Random(f"aliasing/{seed}"))
    for family in ["structured", "cycles", "structured"] * 2:
        generator.family = family
        generator.function()
    generator.main()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    return "\n".join([prelude.replace("SEED", str(seed)), HELPERS, *generator.lines, ""])


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
