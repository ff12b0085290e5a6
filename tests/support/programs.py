"""Seeded random MLIR programs whose `@main() -> i64` returns a checksum.

usage: programs.py FAMILY SEED

Buffers of i64 are written once and may be returned from functions, where the
function-boundary ABI allows a copy. Buffers of i32 are written at any time and
never returned, so copying one, or reordering its accesses, changes the checksum.
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from block_graphs import dominators, random_edges
from ir_writer import IrWriter, Value, declared, names, typed, types

FAMILIES = {
    "structured": "scf regions, selects, views and calls",
    "branches": "the same, in acyclic cf graphs",
    "cycles": "the same, with cf.switch and cf loops, irreducible ones too",
    "wild": "the same, with hand-written frees, realloc, byte views and more region ops",
    "constants": "like cycles, with constant conditions and bounds, arithmetic and more region ops",
}

FROZEN, MUTABLE = "memref<?xi64>", "memref<?xi32>"
FROZEN_VIEW = "memref<?xi64, strided<[?], offset: ?>>"
MUTABLE_VIEW = "memref<?xi32, strided<[?], offset: ?>>"
VIEW_OF = {FROZEN: FROZEN_VIEW, MUTABLE: MUTABLE_VIEW}
RETURNABLE = [FROZEN, FROZEN, FROZEN_VIEW]
BUFFERS = [*RETURNABLE, MUTABLE, MUTABLE, MUTABLE_VIEW]
LENGTHS = [8, 16, 64, 128, 256, 512]


@dataclass
class Function:
    name: str
    inputs: list[str]
    outputs: list[str]


def element(buffer_type: str) -> str:
    return "i64" if "i64" in buffer_type else "i32"


@dataclass
class Generator(IrWriter):
    family: str
    rng: random.Random
    functions: list[Function] = field(default_factory=list)

    # Values

    def constant(self, number: int, type_: str = "index") -> str:
        return self.define(type_, f"arith.constant {number} : {type_}").name

    def ask(self, question: str) -> str:
        type_ = "index" if question == "draw" else "i1"
        return self.define(type_, f"func.call @{question}() : () -> {type_}").name

    def index(self) -> str:
        return f"%c{self.rng.randrange(4)}"

    def carried(self, least: int = 0) -> list[str]:
        return [self.rng.choice(BUFFERS) for _ in range(self.rng.randint(least, 3))]

    def pick(self, type_: str) -> Value:
        """A visible value of this type, more often a recent one, or else a new one."""
        known = [v for v in self.visible if v.type == type_]
        if known and self.rng.random() < 0.85:
            return self.rng.choice(known[-3:] if self.rng.random() < 0.7 else known)
        self.visible.append(self.make(type_))
        return self.visible[-1]

    def picks(self, wanted: list[str]) -> list[Value]:
        return [self.pick(t) for t in wanted]

    def make(self, type_: str) -> Value:
        if type_ == "i64":
            return Value(self.constant(self.rng.randrange(1000), "i64"), "i64")
        if type_ in VIEW_OF:
            return self.allocate(type_)
        source = self.pick(FROZEN if type_ == FROZEN_VIEW else MUTABLE)
        if self.rng.random() < 0.3:
            return self.define(type_, f"memref.cast {source.name} : {source.type} to {type_}")
        window = f"[{self.index()}] [%c4] [%c1]"
        return self.define(
            type_, f"memref.subview {source.name}{window} : {source.type} to {type_}"
        )

    def allocate(self, type_: str) -> Value:
        length = self.constant(self.rng.choice(LENGTHS))
        return self.fill(self.define(type_, f"memref.alloc({length}) : {type_}"))

    def fill(self, buffer: Value) -> Value:
        scalar = element(buffer.type)
        number = self.constant(self.rng.randrange(1000), scalar)
        self.emit(f"linalg.fill ins({number} : {scalar}) outs({buffer.name} : {buffer.type})")
        return buffer

    def load(self, buffer: Value, at: str) -> Value:
        loaded = self.define(
            element(buffer.type), f"memref.load {buffer.name}[{at}] : {buffer.type}"
        )
        if loaded.type == "i32":
            return self.define("i64", f"arith.extsi {loaded.name} : i32 to i64")
        return loaded

    def observe(self, value: Value) -> None:
        number = value if value.type == "i64" else self.load(value, self.index())
        self.define("i64", f"func.call @mix({number.name}) : (i64) -> i64")

    # Statements

    def statements(self, count: int) -> None:
        flat = [self.create, self.read] * 3 + [self.write, self.select, self.call, self.use_global]
        regions = [self.scf_if, self.scf_for, self.scf_while]
        if self.family == "wild":
            flat += [self.hand_freed, self.grow, self.byte_view]
            regions += [self.scf_switch, self.scf_execute, self.affine_for]
        for _ in range(count):
            deeper = self.depth < 4 and self.rng.random() < 0.2
            self.rng.choice(regions if deeper else flat)()

    def body(self, yielded: list[str], terminator: str = "scf.yield") -> None:
        self.statements(self.rng.randint(0, 5))
        self.emit(terminator + typed(self.picks(yielded)))

    def create(self) -> None:
        self.visible.append(self.make(self.rng.choice(BUFFERS)))

    def read(self) -> None:
        self.observe(self.pick(self.carried(1)[0]))

    def write(self) -> None:
        buffer = self.pick(self.rng.choice([MUTABLE, MUTABLE_VIEW]))
        number = self.define("i32", f"arith.trunci {self.pick('i64').name} : i64 to i32")
        self.emit(f"memref.store {number.name}, {buffer.name}[{self.index()}] : {buffer.type}")

    def select(self) -> None:
        type_ = self.rng.choice(BUFFERS)
        choices = self.picks([type_] * 2)
        self.visible.append(
            self.define(type_, f"arith.select {self.ask('flip')}, {names(choices)} : {type_}")
        )

    def use_global(self) -> None:
        table = self.define("memref<8xi64>", "memref.get_global @table : memref<8xi64>")
        self.visible.append(
            self.define(FROZEN, f"memref.cast {table.name} : {table.type} to {FROZEN}")
        )

    def call(self) -> None:
        if self.functions:
            self.visible += self.invoke(self.rng.choice(self.functions))

    def invoke(self, callee: Function) -> list[Value]:
        arguments = self.picks(callee.inputs)
        signature = f"({types(arguments)}) -> ({', '.join(callee.outputs)})"
        return self.begin(
            callee.outputs, f"func.call @{callee.name}({names(arguments)}) : {signature}"
        )

    def hand_freed(self) -> None:
        buffer = self.allocate(FROZEN)
        self.observe(buffer)
        free = f"memref.dealloc {buffer.name} : {buffer.type}"
        self.emit(free if self.rng.random() < 0.5 else f"scf.if {self.ask('flip')} {{ {free} }}")

    def grow(self) -> None:
        first, old, trips = self.allocate(FROZEN), self.new(FROZEN), self.ask("draw")
        loop = f"scf.for {self.new('index').name} = %c0 to {trips} step %c1"
        grown = self.begin(
            [FROZEN], f"{loop} iter_args({old.name} = {first.name}) -> ({FROZEN}) {{"
        )
        with self.nested([]):
            length = self.constant(self.rng.choice(LENGTHS))
            new = self.define(FROZEN, f"memref.realloc {old.name}({length}) : {FROZEN} to {FROZEN}")
            self.emit("scf.yield" + typed([new]))
        self.visible += grown

    def byte_view(self) -> None:
        raw = self.define("memref<256xi8>", "memref.alloc() : memref<256xi8>")
        for shift in (0, 64):
            window = f"{raw.name}[{self.constant(shift)}][{self.constant(8)}]"
            self.visible.append(
                self.fill(self.define(MUTABLE, f"memref.view {window} : {raw.type} to {MUTABLE}"))
            )

    # Regions

    def scf_if(self) -> None:
        wanted = self.carried()
        results = self.begin(wanted, f"scf.if {self.ask('flip')} -> ({', '.join(wanted)}) {{")
        for closer in ("} else {", "}"):
            with self.nested([], closer):
                self.body(wanted)
        self.visible += results

    def loop_state(self) -> tuple[list[str], list[Value], str]:
        wanted = self.carried(1)
        arguments = [self.new(t) for t in wanted]
        return (
            wanted,
            arguments,
            ", ".join(
                f"{a.name} = {v.name}" for a, v in zip(arguments, self.picks(wanted), strict=True)
            ),
        )

    def counted_loop(self, dialect: str, bounds: str) -> None:
        wanted, arguments, bindings = self.loop_state()
        header = f"{dialect}.for {self.new('index').name} = {bounds} iter_args({bindings})"
        results = self.begin(wanted, f"{header} -> ({types(arguments)}) {{")
        with self.nested(arguments):
            self.body(wanted, f"{dialect}.yield")
        self.visible += results

    def scf_for(self) -> None:
        self.counted_loop("scf", f"%c0 to {self.ask('draw')} step %c1")

    def affine_for(self) -> None:
        self.counted_loop("affine", f"0 to {self.rng.randrange(3)}")

    def scf_while(self) -> None:
        wanted, arguments, bindings = self.loop_state()
        passed = [self.new(t) for t in self.carried(1)]
        passed_types = [v.type for v in passed]
        results = self.begin(
            passed_types, f"scf.while ({bindings}) : ({types(arguments)}) -> ({types(passed)}) {{"
        )
        with self.nested(arguments, "} do {"):
            self.body(passed_types, f"scf.condition({self.ask('again')})")
        self.emit(f"^bb0({declared(passed)}):")
        with self.nested(passed):
            self.body(wanted)
        self.visible += results

    def scf_switch(self) -> None:
        wanted = self.carried(1)
        results = self.begin(wanted, f"scf.index_switch {self.ask('draw')} -> {', '.join(wanted)}")
        for label in ("case 0", "case 2", "default"):
            self.emit(label + " {")
            with self.nested([]):
                self.body(wanted)
        self.visible += results

    def scf_execute(self) -> None:
        if any("affine.for" in line for line in self.enclosing()):
            return  # an affine body must stay one block when it is lowered
        wanted = self.carried(1)
        results = self.begin(wanted, f"scf.execute_region -> ({', '.join(wanted)}) {{")
        with self.nested([]):
            self.graph(self.rng.randint(1, 3), wanted, "scf.yield")
        self.visible += results

    # Control-flow graphs

    def graph(self, size: int, outputs: list[str], terminator: str) -> None:
        successors = random_edges(self.rng, size, cyclic=self.family != "branches")
        arguments = [[self.new(t) for t in self.carried()] if b else [] for b in range(size)]
        outer = self.visible
        defined: list[list[Value]] = []

        def jump(target: int) -> str:
            passed = self.picks([a.type for a in arguments[target]])
            return f"^b{target}" + (f"({typed(passed).strip()})" if passed else "")

        for block, above in enumerate(dominators(successors)):
            if block:
                self.emit(
                    f"^b{block}" + (f"({declared(arguments[block])}):" if arguments[block] else ":")
                )
            inherited = outer + [v for b in sorted(above - {block}) for v in defined[b]]
            self.visible = inherited + arguments[block]
            self.statements(
                self.rng.randint(8, 20) if size == 1 and self.depth == 1 else self.rng.randint(1, 5)
            )
            jumps = [jump(t) for t in successors[block]]
            if not jumps:
                self.emit(terminator + typed(self.picks(outputs)))
            elif len(jumps) == 1:
                self.emit(f"cf.br {jumps[0]}")
            elif len(jumps) == 2:
                question = "again" if successors[block][1] <= block else "flip"
                self.emit(f"cf.cond_br {self.ask(question)}, {jumps[1]}, {jumps[0]}")
            else:
                flag = self.define("i32", f"arith.index_cast {self.ask('draw')} : index to i32")
                cases = f"default: {jumps[0]}, 0: {jumps[1]}, 1: {jumps[2]}"
                self.emit(f"cf.switch {flag.name} : i32, [{cases}]")
            defined.append(self.visible[len(inherited) :])

    # Functions

    def indices(self) -> None:
        for number in range(5):
            self.emit(f"%c{number} = arith.constant {number} : index")

    def locals(self) -> None:
        local = self.define(MUTABLE, f"memref.alloca({self.constant(8)}) : {MUTABLE}")
        self.visible.append(self.fill(local))

    def outputs(self) -> list[str]:
        return self.rng.choices(RETURNABLE, k=self.rng.randint(0, 2))

    def function(self) -> None:
        outputs = self.outputs()
        made = Function(f"f{len(self.functions)}", self.carried(), outputs)
        arguments = [self.new(t) for t in made.inputs]
        visibility = self.rng.choice(["", "private "])
        signature = f"({declared(arguments)}) -> ({', '.join(outputs)})"
        self.emit(f"func.func {visibility}@{made.name}{signature} {{")
        with self.nested(arguments):
            self.indices()
            self.locals()
            self.graph(
                1 if self.family == "structured" else self.rng.randint(2, 8), outputs, "return"
            )
        self.functions.append(made)

    def main(self) -> None:
        self.emit("func.func @main() -> i64 {")
        with self.nested([]):
            self.indices()
            self.emit("scf.for %round = %c0 to %c4 step %c1 {")
            with self.nested([]):
                for callee in self.functions:
                    for result in self.invoke(callee):
                        self.observe(result)
            checksum = self.define(
                "i64", f"func.call @mix({self.constant(0, 'i64')}) : (i64) -> i64"
            )
            self.emit("return" + typed([checksum]))


class ConstantGenerator(Generator):
    """Leaves much to fold, and many values that nothing observes."""

    def ask(self, question: str) -> str:
        if self.rng.random() < 0.5:
            return super().ask(question)
        if question == "draw":
            return f"%c{self.rng.randrange(3)}"
        if question == "again":
            return self.define("i1", "arith.constant false").name
        predicate = self.rng.choice(["eq", "ne", "slt", "uge"])
        operands = names(self.picks(["i64"] * 2))
        return self.define("i1", f"arith.cmpi {predicate}, {operands} : i64").name

    def carried(self, least: int = 0) -> list[str]:
        return self.rng.choices(["i64", "i64", MUTABLE], k=self.rng.randint(least, 4))

    def create(self) -> None:
        left = self.pick("i64").name
        small = self.constant(self.rng.randint(-1, 2), "i64")
        right = self.rng.choice([left, small, self.pick("i64").name])
        name = self.rng.choice(["addi", "subi", "muli", "xori", "andi", "ori", "maxsi", "minui"])
        self.visible.append(self.define("i64", f"arith.{name} {left}, {right} : i64"))

    def use_global(self) -> None:
        if self.depth < 4:
            self.rng.choice([self.scf_switch, self.scf_execute, self.affine_for])()

    def body(self, yielded: list[str], terminator: str = "scf.yield") -> None:
        if self.rng.random() < 0.3:
            self.emit(terminator + typed(self.picks(yielded)))
        else:
            super().body(yielded, terminator)


def program(family: str, seed: int) -> str:
    kind = ConstantGenerator if family == "constants" else Generator
    generator = kind(family, random.Random(f"{family}/{seed}"))
    for _ in range(generator.rng.randint(1, 3)):
        generator.function()
    generator.main()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    return "\n".join([prelude.replace("SEED", str(seed)), *generator.lines, ""])


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in FAMILIES:
        sys.exit(
            "usage: programs.py FAMILY SEED\n"
            + "\n".join(f"  {k:11}{v}" for k, v in FAMILIES.items())
        )
    sys.stdout.write(program(sys.argv[1], int(sys.argv[2])))
