"""usage: run_accumulating.py FIRST-LAST flags

Puts each seed's program through the checks of run_checked.py. Its loops add to a few places that
may be equal, overlap or be apart. A loop that takes no iteration may name a place out of bounds.
"""

import random
import sys

from harness import check_each_seed
from run_checked import check

BUFFER = "memref<16xi32>"
VECTOR = "vector<4xi32>"
INSIDE = "{in_bounds = [true]}"
FUNCTIONS = 8

HELPERS = f"""
func.func private @fill(%m: {BUFFER}) {{
  affine.for %i = 0 to 16 {{
    %x = arith.index_cast %i : index to i32
    affine.store %x, %m[%i] : {BUFFER}
  }}
  return
}}
func.func private @digest(%start: i64, %m: {BUFFER}) -> i64 {{
  %by = arith.constant 31 : i64
  %r = affine.for %i = 0 to 16 iter_args(%sum = %start) -> i64 {{
    %x = affine.load %m[%i] : {BUFFER}
    %wide = arith.extsi %x : i32 to i64
    %scaled = arith.muli %sum, %by : i64
    %new = arith.addi %scaled, %wide : i64
    affine.yield %new : i64
  }}
  return %r : i64
}}"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines = [HELPERS]
        self.places: list[tuple[str, str, bool]] = []

    def emit(self, text: str) -> None:
        self.lines.append(text)

    def define(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.emit(f"{name} = {text}")
        return name

    def load(self, buffer: str, index: str, is_wide: bool) -> str:
        if is_wide:
            at = f"{buffer}[{index}], %three {INSIDE}"
            return self.define(f"vector.transfer_read {at} : {BUFFER}, {VECTOR}")
        dialect = self.rng.choice(["memref", "affine"])
        return self.define(f"{dialect}.load {buffer}[{index}] : {BUFFER}")

    def store(self, value: str, buffer: str, index: str, is_wide: bool) -> None:
        at = f"{value}, {buffer}[{index}]"
        if is_wide:
            self.emit(f"vector.transfer_write {at} {INSIDE} : {VECTOR}, {BUFFER}")
        else:
            self.emit(f"{self.rng.choice(['memref', 'affine'])}.store {at} : {BUFFER}")

    def update(self, counter: str, depth: int) -> None:
        place = self.rng.choice(self.places)
        alike = [other for other in self.places if other[2] == place[2]]
        value = self.load(*(self.rng.choice(alike) if self.rng.random() < 0.3 else place))
        term = self.define(f"arith.index_cast {counter} : index to i32")
        if self.rng.random() < 0.8:
            type_, three = (VECTOR, "%threes") if place[2] else ("i32", "%three")
            addend = self.define(f"vector.broadcast {term} : i32 to {VECTOR}") if place[2] else term
            scaled = self.define(f"arith.muli {value}, {three} : {type_}")
            value = self.define(f"arith.addi {scaled}, {addend} : {type_}")
        if depth and self.rng.random() < 0.25:
            self.emit(f"scf.if {self.define(f'arith.trunci {term} : i32 to i1')} {{")
            self.store(value, *place)
            self.emit("}")
        else:
            self.store(value, *place)

    def body(self, counter: str, depth: int) -> None:
        for _ in range(self.rng.randint(1, 3)):
            roll = self.rng.random()
            if roll < 0.3 and depth < 3:
                self.loop(self.rng.choice(["%n", "%c3", "%c2"]), depth + 1)
            elif roll < 0.36:
                self.emit(f"func.call @fill({self.rng.choice(self.places)[0]}) : ({BUFFER}) -> ()")
            else:
                self.update(counter, depth)

    def loop(self, bound: str, depth: int) -> None:
        counter = f"%i{len(self.lines)}"
        kind = self.rng.choice(["scf", "scf", "affine", "affine", "while"])
        if kind == "scf":
            self.emit(f"scf.for {counter} = %c0 to {bound} step %c1 {{")
        elif kind == "affine":
            self.emit(f"affine.for {counter} = 0 to {bound} {{")
        else:
            self.define(f"scf.while ({counter} = %c0) : (index) -> index {{")
            if depth > 1 and self.rng.random() < 0.5:
                self.update(counter, depth)
            more = self.define(f"arith.cmpi slt, {counter}, {bound} : index")
            self.emit(f"scf.condition({more}) {counter} : index\n}} do {{\n^bb0({counter}: index):")
        self.body(counter, depth)
        if kind == "while":
            self.emit(f"scf.yield {self.define(f'arith.addi {counter}, %c1 : index')} : index")
        self.emit("}")

    def choose_places(self, indices: list[str]) -> None:
        self.places = [
            (
                self.rng.choice(["%a", "%b", "%own"]),
                self.rng.choice(indices),
                self.rng.random() < 0.3,
            )
            for _ in range(self.rng.randint(1, 3))
        ]

    def constants(self) -> None:
        for number in (0, 1, 2, 3, 4, 8, 1 << 40):
            self.emit(f"%c{number} = arith.constant {number} : index")

    def function(self, name: str) -> None:
        """%at is in bounds only if %trips is positive."""
        indices = "%trips: index, %at: index, %n: index"
        self.emit(f"func.func {name}(%s: i64, %a: {BUFFER}, %b: {BUFFER}, {indices}) -> i64 {{")
        self.constants()
        self.emit("%three = arith.constant 3 : i32")
        self.emit(f"%threes = arith.constant dense<3> : {VECTOR}")
        self.emit(f"%own = memref.alloca() : {BUFFER}")
        self.emit(f"func.call @fill(%own) : ({BUFFER}) -> ()")
        self.choose_places(["%c0", "%c2", "%c4", "%c8", "%n"])
        self.body("%n", 0)
        self.choose_places(["%c0", "%c2", "%c4", "%at", "%at"])
        self.loop("%trips", 1)
        result = self.define(f"func.call @digest(%s, %own) : (i64, {BUFFER}) -> i64")
        self.emit(f"return {result} : i64\n}}")

    def main(self) -> None:
        self.emit("func.func @main() -> i64 {")
        self.constants()
        total = self.define("arith.constant 1 : i64")
        buffers = [self.define(f"memref.alloca() : {BUFFER}") for _ in range(2)]
        for buffer in buffers:
            self.emit(f"func.call @fill({buffer}) : ({BUFFER}) -> ()")
        signature = f"(i64, {BUFFER}, {BUFFER}, index, index, index) -> i64"
        for call in range(4 * FUNCTIONS):
            trips = self.rng.choice([0, 1, 3, 4])
            at = self.rng.choice([0, 2, 3, 8]) if trips else 1 << 40
            given = ", ".join([total, *self.rng.choices(buffers, k=2), f"%c{trips}, %c{at}"])
            n = self.rng.choice([0, 2, 3])
            total = self.define(f"func.call @f{call % FUNCTIONS}({given}, %c{n}) : {signature}")
            for buffer in buffers:
                total = self.define(
                    f"func.call @digest({total}, {buffer}) : (i64, {BUFFER}) -> i64"
                )
        self.emit(f"return {total} : i64\n}}")


def program(seed: int) -> str:
    writer = Writer(seed)
    for number in range(FUNCTIONS):
        writer.function(f"@f{number}")
    writer.main()
    return "\n".join(writer.lines)


if __name__ == "__main__":
    span, *flags = sys.argv[1:]
    sys.exit(check_each_seed(span, "run_accumulating.py", lambda seed: check(program(seed), flags)))
