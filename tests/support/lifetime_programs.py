"""usage: lifetime_programs.py SEED

A random program whose buffers have known sizes, and are first touched anywhere after they are
allocated: in a later block, on a later trip, or through a merge. Any two that wrongly share bytes
change the checksum.

Each buffer travels with a serial number. By it, @touch knows whether the buffer has been written.
"""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ir_writer import IrWriter, Value, declared, names, typed, types

BUFFER = "memref<?xi64>"
PAIR = [BUFFER, "index"]
PAIR_TYPES = ", ".join(PAIR)
DEEPEST = 3

HELPERS = """
memref.global "private" @written : memref<65536xi1> = dense<false>
memref.global "private" @serials : memref<index> = dense<0>
func.func private @serial() -> index {
  %one = arith.constant 1 : index
  %serials = memref.get_global @serials : memref<index>
  %old = memref.load %serials[] : memref<index>
  %new = arith.addi %old, %one : index
  memref.store %new, %serials[] : memref<index>
  return %new : index
}
func.func private @touch(%m: memref<?xi64>, %serial: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %tag = arith.index_cast %serial : index to i64
  %written = memref.get_global @written : memref<65536xi1>
  %is_written = memref.load %written[%serial] : memref<65536xi1>
  %size = memref.dim %m, %c0 : memref<?xi64>
  scf.for %i = %c0 to %size step %c1 {
    scf.if %is_written {
      %old = memref.load %m[%i] : memref<?xi64>
      func.call @mix(%old) : (i64) -> i64
    }
    %new = func.call @mix(%tag) : (i64) -> i64
    memref.store %new, %m[%i] : memref<?xi64>
  }
  memref.store %true, %written[%serial] : memref<65536xi1>
  return
}
// It names itself, so that its address is taken and arena=argument leaves its signature alone.
func.func @main() -> i64 attributes {test.entry = @main} {
  %zero = arith.constant 0 : i64
  affine.for %run = 0 to 3 {
    func.call @top() : () -> ()
  }
  %sum = func.call @mix(%zero) : (i64) -> i64
  return %sum : i64
}
"""


@dataclass(kw_only=True)
class Generator(IrWriter):
    """`visible` holds pairs: a buffer, and then its serial number."""

    rng: random.Random
    functions: int = 0

    def allocate(self) -> None:
        type_ = f"memref<{self.rng.choice([1, 2, 2, 3, 4, 8])}xi64>"
        aligned = self.rng.choice(["", "", "", " {alignment = 32}"])
        made = self.define(type_, f"memref.alloc(){aligned} : {type_}")
        self.visible += [
            self.define(BUFFER, f"memref.cast {made.name} : {type_} to {BUFFER}"),
            self.define("index", "func.call @serial() : () -> index"),
        ]

    def pick(self) -> list[Value]:
        """Mostly a recent pair, so that lifetimes are short enough to share bytes."""
        if not self.visible or self.rng.random() < 0.25:
            self.allocate()
        at = 2 * max(len(self.visible) // 2 - 1 - int(self.rng.expovariate(0.6)), 0)
        return self.visible[at : at + 2]

    def pair(self) -> list[Value]:
        return [self.new(type_) for type_ in PAIR]

    def ask(self, coin: str) -> str:
        return self.define("i1", f"func.call @{coin}() : () -> i1").name

    def touch(self) -> None:
        self.emit(f"func.call @touch({names(self.pick())}) : ({PAIR_TYPES}) -> ()")

    def select(self) -> None:
        first, second, coin = self.pick(), self.pick(), self.ask("flip")
        self.visible += [
            self.define(a.type, f"arith.select {coin}, {a.name}, {b.name} : {a.type}")
            for a, b in zip(first, second, strict=True)
        ]

    def call(self) -> None:
        """The callee touches its argument, and has buffers of its own."""
        if self.functions:
            callee, given = self.rng.randrange(self.functions), names(self.pick())
            self.emit(f"func.call @f{callee}({given}) : ({PAIR_TYPES}) -> ()")

    def yielding(self, arguments: list[Value], closer: str = "}") -> None:
        with self.nested(arguments, closer):
            self.statements(3)
            self.emit(f"scf.yield{typed(self.pick())}")

    def branch(self) -> None:
        results = self.begin(PAIR, f"scf.if {self.ask('flip')} -> ({PAIR_TYPES}) {{")
        self.yielding([], "} else {")
        self.yielding([])
        self.visible += results

    def loop(self) -> None:
        trips = self.define("index", "func.call @draw() : () -> index").name
        head = f"scf.for {self.new('index').name} = %c0 to {trips} step %c1"
        if self.rng.random() < 0.5:
            self.emit(f"{head} {{")
            with self.nested([]):
                self.statements(4)
            return
        carried = self.pair()
        inits = ", ".join(f"{a.name} = {b.name}" for a, b in zip(carried, self.pick(), strict=True))
        results = self.begin(PAIR, f"{head} iter_args({inits}) -> ({PAIR_TYPES}) {{")
        self.yielding(carried)
        self.visible += results

    @contextmanager
    def block(self, label: str) -> Iterator[None]:
        """It sees only the entry block's values, since any other block may be skipped."""
        arguments, outer = self.pair(), self.visible
        self.emit(f"{label}({declared(arguments)}):")
        self.visible = outer + arguments
        yield
        self.visible = outer

    def fork(self, coin: str, first: str, second: str) -> None:
        targets = [
            f"{label}({names(given)} : {types(given)})"
            for label, given in ((first, self.pick()), (second, self.pick()))
        ]
        self.emit(f"cf.cond_br {self.ask(coin)}, {', '.join(targets)}")

    def blocks(self, leave: Callable[[], None]) -> None:
        """Any block may jump to any other while the fuel lasts, so cycles have several ways in."""
        labels = [f"^b{i}" for i in range(self.rng.randint(2, 5))]
        self.statements(3)
        self.fork("flip", self.rng.choice(labels), labels[0])
        for i, label in enumerate(labels):
            with self.block(label):
                self.statements(2)
                if later := labels[i + 1 :]:
                    self.fork("again", self.rng.choice(labels), self.rng.choice(later))
                else:
                    leave()

    def region_of_blocks(self) -> None:
        results = self.begin(PAIR, f"scf.execute_region -> ({PAIR_TYPES}) {{")
        with self.nested([]):
            self.blocks(lambda: self.emit(f"scf.yield{typed(self.pick())}"))
        self.visible += results

    def statements(self, most: int) -> None:
        kinds = [self.allocate, self.select, self.call, *[self.touch] * 5]
        if self.depth < DEEPEST:
            kinds += [self.branch, self.branch, self.loop, self.loop, self.region_of_blocks]
        for _ in range(self.rng.randint(1, most)):
            self.rng.choice(kinds)()

    def constants(self) -> None:
        self.emit("%c0 = arith.constant 0 : index")
        self.emit("%c1 = arith.constant 1 : index")

    def function(self) -> None:
        arguments = self.pair()
        self.emit(f"func.func private @f{self.functions}({declared(arguments)}) {{")
        with self.nested(arguments):
            self.constants()
            if self.rng.random() < 0.4:
                self.blocks(lambda: self.emit("return"))
            else:
                self.statements(10)
                self.emit("return")
        self.functions += 1

    def top(self) -> None:
        self.emit("func.func private @top() {")
        with self.nested([]):
            self.constants()
            for _ in range(3):
                self.call()
                self.statements(3)
            self.emit("return")


def program(seed: int) -> str:
    generator = Generator(rng=random.Random(seed))
    generator.function()
    generator.function()
    generator.top()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    return "\n".join([prelude.replace("SEED", str(seed)), HELPERS, *generator.lines, ""])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.stdout.write(program(int(sys.argv[1])))
