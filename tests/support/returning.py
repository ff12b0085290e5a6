"""usage: returning.py SEED

Writes a random program whose functions return new buffers, arguments, globals and merges of them,
and whose callers read and write through every name. All its buffers have one size, which is in
their type for even seeds and is an argument for odd ones.
"""

import random
import sys
from itertools import count

PRELUDE = """
memref.global "private" @sum : memref<i64> = dense<1>
memref.global "private" @table : memref<4xi64> = dense<[3, 5, 7, 9]>
func.func private @mix(%value: i64) {
  %k = arith.constant 31 : i64
  %sum = memref.get_global @sum : memref<i64>
  %old = memref.load %sum[] : memref<i64>
  %scaled = arith.muli %old, %k : i64
  %new = arith.addi %scaled, %value : i64
  memref.store %new, %sum[] : memref<i64>
  return
}
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.is_dynamic = seed % 2 == 1
        self.type = "memref<?xi64>" if self.is_dynamic else "memref<4xi64>"
        self.lines = [PRELUDE]
        self.numbers = count()
        self.result_counts: list[int] = []

    def define(self, op: str) -> str:
        name = f"%v{next(self.numbers)}"
        self.lines.append(f"{name} = {op}")
        return name

    def number(self) -> str:
        return self.define(f"arith.constant {self.random.randrange(1000)} : i64")

    def condition(self) -> str:
        return self.random.choice(["%p", "%q"])

    def types(self, how_many: int) -> str:
        return ", ".join([self.type] * how_many)

    def allocate(self) -> str:
        buffer = self.define(f"memref.alloc({'%n' if self.is_dynamic else ''}) : {self.type}")
        self.lines.append(f"linalg.fill ins({self.number()} : i64) outs({buffer} : {self.type})")
        return buffer

    def table(self) -> str:
        table = self.define("memref.get_global @table : memref<4xi64>")
        return self.define(f"memref.cast {table} : memref<4xi64> to {self.type}")

    def read(self, buffers: list[str]) -> None:
        for value in [self.define(f"memref.load {each}[%c1] : {self.type}") for each in buffers]:
            self.lines.append(f"func.call @mix({value}) : (i64) -> ()")

    def write(self, buffer: str) -> None:
        self.lines.append(f"memref.store {self.number()}, {buffer}[%c1] : {self.type}")

    def pick(self, pool: list[str]) -> str:
        """Prefers the latest, which are seldom arguments."""
        return self.random.choice(pool[-3:] if self.random.random() < 0.8 else pool)

    def choose(self, pool: list[str]) -> str:
        result = self.define(f"scf.if {self.condition()} -> {self.type} {{")
        self.lines.append(f"scf.yield {self.allocate()} : {self.type}\n}} else {{")
        self.lines.append(f"scf.yield {self.pick(pool)} : {self.type}\n}}")
        return result

    def carry(self, pool: list[str]) -> str:
        old = f"%old{next(self.numbers)}"
        result = self.define(
            f"scf.for %i = %c1 to %n step %c1 iter_args({old} = {self.pick(pool)})"
            f" -> {self.type} {{"
        )
        new = self.allocate()
        self.read([old])
        self.lines.append(f"scf.yield {new} : {self.type}\n}}")
        return result

    def call(self, pool: list[str], callee: int) -> list[str]:
        """Returns the results that later ops may use."""
        how_many = self.result_counts[callee]
        results = [f"%v{next(self.numbers)}" for _ in range(how_many)]
        given = [self.pick(pool), self.pick(pool)]
        self.lines.append(
            f"{', '.join(results)} = func.call @f{callee}({self.condition()}, {self.condition()},"
            f" %n, {', '.join(given)}) : (i1, i1, index, {self.types(2)})"
            f" -> ({self.types(how_many)})"
        )
        if self.random.random() < 0.2:
            self.write(self.random.choice([*given, *results, self.table()]))
        self.read(results + given)
        return results if self.random.random() < 0.4 else []

    def step(self, pool: list[str]) -> None:
        match self.random.randrange(12):
            case 0:
                pool.append(self.choose(pool))
            case 1:
                pool.append(self.carry(pool))
            case 2:
                pair = f"{self.pick(pool)}, {self.pick(pool)}"
                pool.append(self.define(f"arith.select {self.condition()}, {pair} : {self.type}"))
            case 3:
                pool.insert(0, self.table())
            case 4:
                self.write(self.pick(pool))
            case 5:
                self.read([self.pick(pool)])
            case 6 | 7 if self.result_counts:
                pool += self.call(pool, self.random.randrange(len(self.result_counts)))
            case _:
                pool.append(self.allocate())

    def steps(self, pool: list[str], most: int) -> list[str]:
        pool = list(pool)
        for _ in range(self.random.randint(0, most)):
            self.step(pool)
        return pool

    def leave(self, pool: list[str], how_many: int) -> None:
        pool = self.steps(pool, 3)
        results = ", ".join(self.pick(pool) for _ in range(how_many))
        self.lines.append(f"return {results} : {self.types(how_many)}")

    def start(self, head: str, results: str) -> None:
        self.lines.append(
            f"func.func {head}(%p: i1, %q: i1, %n: index, %a: {self.type}, %b: {self.type})"
            f" -> ({results}) {{\n%c1 = arith.constant 1 : index"
        )

    def function(self) -> None:
        how_many = self.random.choice([1, 1, 2, 3])
        visibility = self.random.choice(["private ", "private ", ""])
        self.start(f"{visibility}@f{len(self.result_counts)}", self.types(how_many))
        pool = self.steps(["%a", "%b"], 6)
        if self.random.random() < 0.5:
            self.lines.append(f"cf.cond_br {self.condition()}, ^first, ^second\n^first:")
            self.leave(pool, how_many)
            self.lines.append("^second:")
        self.leave(pool, how_many)
        self.lines.append("}")
        self.result_counts.append(how_many)

    def main(self) -> None:
        self.start("private @run", "")
        pool = ["%a", "%b"]
        for callee in range(len(self.result_counts)):
            pool += self.call(pool, callee)
        self.read(pool)
        self.lines.append("return\n}\nfunc.func @main() -> i64 {\n%n = arith.constant 4 : index")
        truths = [self.define(f"arith.constant {truth}") for truth in ("true", "false")]
        buffers = f"{self.allocate()}, {self.allocate()}"
        self.lines += [
            f"call @run({p}, {q}, %n, {buffers}) : (i1, i1, index, {self.types(2)}) -> ()"
            for p in truths
            for q in truths
        ]
        total = self.define("memref.get_global @sum : memref<i64>")
        self.lines.append(f"return {self.define(f'memref.load {total}[] : memref<i64>')} : i64\n}}")


def program(seed: int) -> str:
    writer = Writer(seed)
    for _ in range(8):
        writer.function()
    writer.main()
    return "\n".join(writer.lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
