"""usage: shape_programs.py [--steady] SEED

A random program whose buffers have run-time sizes: products, bounds, loop counters, and sizes that
are negative or huge where they are not allocated. Each buffer is written when it is made and read
later, so any two that wrongly share bytes change the checksum.

A steady program has no branch, and its sizes are all constants or all multiples of one value. So
its run takes the worst path, and the planner's samples decide as the real sizes would.
"""

import random
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ir_writer import IrWriter, Value

BUFFER = "!d"
DEEPEST = 3


def with_driver(case: str) -> str:
    """Adds the driver, and defines in each function the constants, such as `%c8`, that it uses."""

    def define(function: re.Match[str]) -> str:
        numbers = sorted(set(re.findall(r"%c(\d+)\b", function[2])))
        constants = "".join(f" %c{n} = arith.constant {n} : index" for n in numbers)
        return function[1] + constants + function[2]

    driver = Path(__file__).with_name("shape_driver.mlir").read_text(encoding="utf-8")
    return re.sub(r"(?ms)^(func\.func [^\n]*\{)$(.*?^\})", define, driver + case)


@dataclass(kw_only=True)
class Generator(IrWriter):
    """`visible` holds buffers, and the small indices that sizes are made of."""

    rng: random.Random
    steady: bool
    static: bool
    returns: list[bool] = field(default_factory=list)  # by function: whether it gives a buffer

    def arith(self, op: str, left: str, right: str) -> str:
        return self.define("index", f"arith.{op} {left}, {right} : index").name

    def side(self) -> str:
        return self.rng.choice([v.name for v in self.visible if v.type == "index"][-3:])

    def size(self) -> str:
        factor = self.rng.choice([1, 2, 3, 4, 8, 17])
        if self.static or (not self.steady and self.rng.random() < 0.2):
            return f"%c{factor * 64}"
        if self.steady:
            return self.arith("muli", "%n", f"%c{factor * 2}")
        if self.rng.random() < 0.25:
            return self.arith(self.rng.choice(["muli", "addi"]), self.side(), self.side())
        return self.arith("muli", self.side(), f"%c{factor}")

    def use(self, how: str, buffer: Value) -> Value:
        self.emit(f"func.call @{how}({buffer.name}) : (!d) -> ()")
        return buffer

    def make(self, size: str = "") -> Value:
        alignment = self.rng.choice([0, 0, 0, 64])
        declared = f" {{alignment = {alignment}}}" if alignment else ""
        made = self.define(BUFFER, f"memref.alloc({size or self.size()}){declared} : !d")
        if alignment:
            self.emit(f"func.call @read_alignment({made.name}, %c{alignment}) : (!d, index) -> ()")
        return self.use("fill", made)

    def pick(self) -> Value:
        buffers = [v for v in self.visible if v.type == BUFFER]
        if not buffers:
            self.visible.append(self.make())
        return self.rng.choice(buffers or self.visible[-1:])

    def create(self) -> None:
        self.visible.append(self.make())

    def retire(self) -> None:
        self.visible.remove(self.use("read", self.pick()))

    def layer(self) -> None:
        source = self.pick()
        self.create()
        self.visible.remove(self.use("read", source))

    def refill(self) -> None:
        """Leaves a gap in a buffer's life."""
        buffer = self.use("read", self.pick())
        self.use("read", self.make())
        value = self.define("i64", f"arith.constant {self.count} : i64")
        self.emit(f"linalg.fill ins({value.name} : i64) outs({buffer.name} : !d)")
        self.use("read", buffer)

    def bound(self) -> None:
        most = self.rng.choice([5, 24, 1 << 40])
        ops = [
            f"affine.min affine_map<()[s0] -> ({most}, s0)>()[{self.side()}]",
            f"arith.remui {self.side()}, %c{most} : index",
            f"arith.select %c, {self.side()}, %c0 : index",
        ]
        self.visible.append(self.define("index", self.rng.choice(ops)))

    def guarded(self) -> None:
        """The size is negative, and so huge as a number of bytes, unless its region runs."""
        side = self.side()
        size = self.arith("subi", side, "%c20")
        if self.rng.random() < 0.5:
            enough = self.define("i1", f"arith.cmpi sgt, {side}, %c20 : index")
            self.emit(f"scf.if {enough.name} {{")
        else:
            self.emit(f"scf.for {self.new('index').name} = %c20 to {side} step %c30 {{")
        with self.nested([]):
            self.visible.append(self.make(size))
            self.statements(2)
            self.use("read", self.pick())

    def call(self) -> None:
        if not self.returns:
            return
        callee = self.rng.randrange(len(self.returns))
        sides = "%n, %m" if self.steady else f"{self.side()}, {self.side()}"
        results = [BUFFER] * self.returns[callee]
        signature = f"(i1, index, index) -> ({''.join(results)})"
        self.visible += self.begin(results, f"func.call @f{callee}(%c, {sides}) : {signature}")

    def branch(self) -> None:
        results = self.begin([BUFFER], "scf.if %c -> !d {")
        for closer in ("} else {", "}"):
            with self.nested([], closer):
                self.statements(3)
                self.emit(f"scf.yield {self.pick().name} : !d")
        self.visible += results

    def loop_head(self) -> tuple[Value, str]:
        counter = self.new("index")
        trips = "%c3" if self.steady else self.arith("remui", self.side(), "%c5")
        return counter, f"scf.for {counter.name} = %c0 to {trips} step %c1"

    def loop(self) -> None:
        counter, head = self.loop_head()
        self.emit(f"{head} {{")
        with self.nested([counter]):
            if not self.steady and self.rng.random() < 0.3:
                self.visible.append(Value(self.arith("subi", "%c5", counter.name), "index"))
            self.statements(4)

    def recur(self) -> None:
        size, state = self.size(), self.new(BUFFER)
        first, (counter, head) = self.make(size), self.loop_head()
        results = self.begin([BUFFER], f"{head} iter_args({state.name} = {first.name}) -> !d {{")
        with self.nested([counter]):
            self.statements(2)
            made = self.make(size if self.steady or self.rng.random() < 0.7 else "")
            self.use("read", state)
            self.emit(f"scf.yield {made.name} : !d")
        self.visible += results

    def statements(self, most: int) -> None:
        kinds: list[Callable[[], None]] = [self.create, self.retire, self.refill, self.call]
        kinds += [self.layer] * 3 + [self.bound] * (not self.steady)
        if self.depth < DEEPEST:
            kinds += [self.loop, self.recur] + [self.branch, self.guarded] * (not self.steady)
        for _ in range(self.rng.randint(most // 2, most)):
            self.rng.choice(kinds)()

    def function(self, name: str, returns: bool) -> None:
        self.emit(f"func.func private @{name}(%c: i1, %n: index, %m: index){' -> !d' * returns} {{")
        with self.nested([Value("%n", "index"), Value("%m", "index")]):
            self.statements(10 if name == "test" else 5)
            for buffer in self.visible:
                if buffer.type == BUFFER:
                    self.use("read", buffer)
            self.emit(f"return {self.pick().name} : !d" if returns else "return")
        self.returns.append(returns)


def program(seed: int, steady: bool = False) -> str:
    rng = random.Random(seed)
    generator = Generator(rng=rng, steady=steady, static=steady and seed % 2 == 0)
    for name in ("f0", "f1"):
        generator.function(name, returns=rng.random() < 0.4)
    generator.function("test", returns=False)
    return with_driver("\n".join([*generator.lines, ""]))


if __name__ == "__main__":
    if sys.argv[1:-1] not in ([], ["--steady"]) or not sys.argv[-1].isdigit():
        sys.exit(__doc__)
    sys.stdout.write(program(int(sys.argv[-1]), steady="--steady" in sys.argv))
