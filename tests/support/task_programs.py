"""Seeded random programs whose tokens pass through loops, branches, groups and helpers.

Every token is used exactly once: it is awaited, or handed to something that gives a new one. So
every task ends before `@main` does, and every buffer can be freed. A task dawdles, and then adds a
buffer's contents to a checksum, so a buffer that is freed or reused too early shows.
"""

import random
import sys
from dataclasses import dataclass, field

TOKEN = "!async.token"
BUFFER = "memref<4xi64>"
MOST_DEPTH = 2
HARD_TO_PROVE = "// The checker need not prove this program."
PRELUDE = f"""\
memref.global "private" @checksum : memref<i64> = dense<0>
memref.global "private" @dice : memref<i64> = dense<SEED>
func.func private @roll() -> i64 {{
  %at = memref.get_global @dice : memref<i64>
  %by = arith.constant 6364136223846793005 : i64
  %shift = arith.constant 40 : i64
  %old = memref.load %at[] : memref<i64>
  %scaled = arith.muli %old, %by : i64
  %new = arith.addi %scaled, %shift : i64
  memref.store %new, %at[] : memref<i64>
  %high = arith.shrui %new, %shift : i64
  return %high : i64
}}
func.func private @fill(%m: {BUFFER}) {{
  %value = call @roll() : () -> i64
  affine.for %i = 0 to 4 {{
    affine.store %value, %m[%i] : {BUFFER}
  }}
  return
}}
func.func private @work(%m: {BUFFER}) {{
  %at = memref.get_global @checksum : memref<i64>
  %zero = arith.constant 0 : i64
  affine.for %i = 0 to 20000 {{
    %old = memref.atomic_rmw addi %zero, %at[] : (i64, memref<i64>) -> i64
  }}
  %value = affine.load %m[3] : {BUFFER}
  %old = memref.atomic_rmw addi %value, %at[] : (i64, memref<i64>) -> i64
  return
}}
func.func private @launch(%before: {TOKEN}, %m: {BUFFER}) -> {TOKEN} {{
  %done = async.execute [%before] {{
    func.call @work(%m) : ({BUFFER}) -> ()
    async.yield
  }}
  return %done : {TOKEN}
}}
func.func private @produce() -> ({BUFFER}, {TOKEN}) {{
  %m = memref.alloc() : {BUFFER}
  call @fill(%m) : ({BUFFER}) -> ()
  %done = async.execute {{
    func.call @work(%m) : ({BUFFER}) -> ()
    async.yield
  }}
  return %m, %done : {BUFFER}, {TOKEN}
}}
func.func private @finish(%token: {TOKEN}) {{
  async.await %token : {TOKEN}
  return
}}
func.func private @enlist(%token: {TOKEN}, %group: !async.group) {{
  %rank = async.add_to_group %token, %group : {TOKEN}
  return
}}
"""


@dataclass
class Generator:
    rng: random.Random
    lines: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    count: int = 0
    is_in_helper: bool = False

    def name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def define(self, text: str) -> str:
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def buffer(self) -> str:
        made = self.define(f"memref.alloc() : {BUFFER}")
        self.lines.append(f"func.call @fill({made}) : ({BUFFER}) -> ()")
        return made

    def number(self, kind: str) -> str:
        """A truth value, or an index below 4, that is known only at run time."""
        rolled = self.define("func.call @roll() : () -> i64")
        small = self.define(f"arith.trunci {rolled} : i64 to {'i1' if kind == 'i1' else 'i2'}")
        return small if kind == "i1" else self.define(f"arith.index_castui {small} : i2 to index")

    def pick(self, buffers: list[str]) -> str:
        """One of the buffers, which may be chosen at run time."""
        one, other = self.rng.choice(buffers), self.rng.choice(buffers)
        if self.rng.randrange(3):
            return one
        return self.define(f"arith.select {self.number('i1')}, {one}, {other} : {BUFFER}")

    def task(self, before: list[str], buffer: str) -> str:
        if len(before) == 1 and self.rng.randrange(3) == 0:
            types = f"({TOKEN}, {BUFFER}) -> {TOKEN}"
            return self.define(f"func.call @launch({before[0]}, {buffer}) : {types}")
        inside = self.rng.randrange(4) == 0
        after = f"[{', '.join(before)}]" if before and not inside else ""
        token = self.define(f"async.execute {after} {{")
        self.lines += [f"async.await {each} : {TOKEN}" for each in before if inside]
        self.lines += [f"func.call @work({buffer}) : ({BUFFER}) -> ()", "async.yield", "}"]
        return token

    def wait(self, token: str) -> None:
        way = self.rng.randrange(5)
        if way < 2:
            self.lines.append(f"async.await {token} : {TOKEN}")
        elif way == 2:
            self.lines.append(f"func.call @finish({token}) : ({TOKEN}) -> ()")
        else:
            one = self.define("arith.constant 1 : index")
            group = self.define(f"async.create_group {one} : !async.group")
            if way == 3:
                self.define(f"async.add_to_group {token}, {group} : {TOKEN}")
            else:
                types = f"({TOKEN}, !async.group) -> ()"
                self.lines.append(f"func.call @enlist({token}, {group}) : {types}")
            self.lines.append(f"async.await_all {group}")

    def open_loop(self, inits: list[str], types: list[str]) -> tuple[list[str], list[str]]:
        """Returns the body's arguments, and the loop's results."""
        end = self.number("index")
        start, step = (self.define(f"arith.constant {i} : index") for i in (0, 1))
        arguments, results = [self.name() for _ in inits], [self.name() for _ in inits]
        carried = ", ".join(f"{a} = {b}" for a, b in zip(arguments, inits, strict=True))
        self.lines.append(
            f"{', '.join(results)} = scf.for {self.name()} = {start} to {end} step {step} "
            f"iter_args({carried}) -> ({', '.join(types)}) {{"
        )
        return arguments, results

    def close(self, values: list[str], types: list[str]) -> None:
        self.lines += [f"scf.yield {', '.join(values)} : {', '.join(types)}", "}"]

    def rotating_loop(self, token: str, buffers: list[str], depth: int) -> str:
        """Two tokens change places in each iteration."""
        if self.is_in_helper:  # A contract says only what holds of one value on every path.
            self.lines.append(HARD_TO_PROVE)
        other = self.task([], self.pick(buffers))
        (first, second), results = self.open_loop([token, other], [TOKEN] * 2)
        self.close([second, self.chain(first, buffers, depth + 1)], [TOKEN] * 2)
        return self.task(results, self.pick(buffers))

    def pipelined_loop(self, token: str) -> str:
        """Each iteration makes a buffer, which the loop may or may not carry beside its token."""
        first, count = self.buffer(), self.rng.choice([1, 2])
        types = [TOKEN, BUFFER][:count]
        (before, *old), (last, *_) = self.open_loop(
            [self.task([token], first), first][:count], types
        )
        made = self.buffer()
        started = self.task([], made)
        if self.rng.randrange(2):
            started = self.task([started], made)
        self.lines += [f"func.call @work({each}) : ({BUFFER}) -> ()" for each in old]
        self.wait(before)
        self.close([started, made][:count], types)
        self.wait(last)
        return self.define("async.execute {\nasync.yield\n}")

    def piling_loop(self, token: str) -> str:
        """Each iteration makes a buffer, and one wait after the loop ends all their tasks."""
        self.lines.append(HARD_TO_PROVE)
        (before,), (last,) = self.open_loop([token], [TOKEN])
        self.close([self.task([before], self.buffer())], [TOKEN])
        self.wait(last)
        return self.define("async.execute {\nasync.yield\n}")

    def branch(self, token: str, buffers: list[str], depth: int) -> str:
        condition = self.number("i1")
        if depth == 0 and self.rng.randrange(2):
            result = self.name()
            left, right, join = (f"^{side}{result[1:]}" for side in ("left", "right", "join"))
            self.lines.append(f"cf.cond_br {condition}, {left}, {right}")
            for block in (left, right):
                self.lines.append(f"{block}:")
                passed = self.chain(token, buffers, 1)
                self.lines.append(f"cf.br {join}({passed} : {TOKEN})")
            self.lines.append(f"{join}({result}: {TOKEN}):")
            return result
        result = self.define(f"scf.if {condition} -> {TOKEN} {{")
        self.close([self.chain(token, buffers, depth + 1)], [TOKEN])
        self.lines.append("else {")
        self.close([self.chain(token, buffers, depth + 1)], [TOKEN])
        return result

    def helper(self, token: str, buffers: list[str], depth: int) -> str:
        outer, symbol = self.lines, f"@helper{self.name()[1:]}"
        self.lines = [f"func.func private {symbol}(%t: {TOKEN}, %m: {BUFFER}) -> {TOKEN} {{"]
        was_in_helper, self.is_in_helper = self.is_in_helper, True
        returned = self.chain("%t", ["%m"], depth + 1)
        self.is_in_helper = was_in_helper
        self.lines += [f"return {returned} : {TOKEN}", "}"]
        self.helpers += self.lines
        self.lines = outer
        types = f"({TOKEN}, {BUFFER}) -> {TOKEN}"
        return self.define(f"func.call {symbol}({token}, {self.rng.choice(buffers)}) : {types}")

    def link(self, token: str, buffers: list[str], depth: int) -> str:
        """Uses the token once, and returns one that is yet to be used."""
        way = self.rng.randrange(8 if depth < MOST_DEPTH else 3)
        if way == 0:
            self.wait(token)
            return self.task([], self.pick(buffers))
        if way <= 2:
            return self.task([token], self.pick(buffers))
        if way == 3:
            (before,), (last,) = self.open_loop([token], [TOKEN])
            self.close([self.chain(before, buffers, depth + 1)], [TOKEN])
            return last
        if way == 4:
            return (self.pipelined_loop if self.rng.randrange(3) else self.piling_loop)(token)
        ways = (self.rotating_loop, self.branch, self.helper)
        return ways[way - 5](token, buffers, depth)

    def chain(self, token: str, buffers: list[str], depth: int) -> str:
        for _ in range(self.rng.randrange(3)):
            token = self.link(token, buffers, depth)
        return token

    def main(self) -> None:
        self.lines.append("func.func @main() -> i64 {")
        buffer, token = self.name(), self.name()
        self.lines.append(f"{buffer}, {token} = func.call @produce() : () -> ({BUFFER}, {TOKEN})")
        for _ in range(4):
            buffer, before = self.buffer(), buffer
            token = self.link(token, [buffer, before], 0)
        self.wait(token)
        checksum = self.define("memref.get_global @checksum : memref<i64>")
        total = self.define(f"memref.load {checksum}[] : memref<i64>")
        self.lines += [f"return {total} : i64", "}"]


def program(seed: int) -> str:
    generator = Generator(random.Random(seed))
    generator.main()
    text = "\n".join([*generator.helpers, *generator.lines])
    return f"{PRELUDE.replace('SEED', str(seed))}{text}\n"


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
