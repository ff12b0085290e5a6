"""usage: lending.py SEED

Writes a random program that lends its buffers: as addresses, which go through arithmetic, merges
and helpers, and to helpers that free their argument if they are told to. It frees some buffers by
hand, on some paths. No address leaves the scope of its buffer.
"""

import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ir_writer import IrWriter, Value, declared, names, types

BUFFER, POINTER = "memref<4xi64>", "!llvm.ptr"
HELPERS = f"""
memref.global "private" @spare : {BUFFER} = dense<5>
func.func private @use(%m: {BUFFER}) {{
  affine.for %i = 0 to 4 {{
    %old = affine.load %m[%i] : {BUFFER}
    %new = func.call @mix(%old) : (i64) -> i64
    affine.store %new, %m[%i] : {BUFFER}
  }}
  return
}}
"""


@dataclass
class Writer(IrWriter):
    rng: random.Random
    pointers: list[tuple[str, list[str]]] = field(default_factory=list)  # helpers that return one
    consumers: list[str] = field(default_factory=list)

    def call(self, name: str, arguments: list[Value], results: list[str]) -> list[Value]:
        signature = f"({types(arguments)}) -> ({', '.join(results)})"
        return self.begin(results, f"func.call @{name}({names(arguments)}) : {signature}")

    def flip(self) -> Value:
        return self.call("flip", [], ["i1"])[0]

    def both(self, left: Value, right: Value) -> Value:
        return self.define("i1", f"arith.andi {left.name}, {right.name} : i1")

    def negate(self, flag: Value) -> Value:
        true = self.define("i1", "arith.constant true")
        return self.define("i1", f"arith.xori {flag.name}, {true.name} : i1")

    def allocate(self, op: str = "alloc") -> Value:
        made = self.define(BUFFER, f"memref.{op}() : {BUFFER}")
        seed = self.define("i64", f"arith.constant {self.count} : i64")
        self.emit(f"linalg.fill ins({seed.name} : i64) outs({made.name} : {BUFFER})")
        return made

    def pick(self, type_: str) -> Value:
        known = [v for v in self.visible if v.type == type_]
        if not known:
            known = [self.allocate() if type_ == BUFFER else self.address_of(self.pick(BUFFER))]
        return self.rng.choice(known)

    def address_of(self, buffer: Value) -> Value:
        op = f"memref.extract_aligned_pointer_as_index {buffer.name} : {BUFFER} -> index"
        bits = self.define(
            "i64", f"arith.index_cast {self.define('index', op).name} : index to i64"
        )
        return self.define(POINTER, f"llvm.inttoptr {bits.name} : i64 to {POINTER}")

    def derive(self, known: list[Value]) -> Value:
        """A pointer that is made from these, and so is valid wherever they are."""
        p, q = self.rng.choices([v for v in known if v.type == POINTER], k=2)
        way = self.rng.randrange(5)
        if way == 0:
            bits = self.define("i64", f"llvm.ptrtoint {p.name} : {POINTER} to i64")
            return self.define(POINTER, f"llvm.inttoptr {bits.name} : i64 to {POINTER}")
        if way == 1:
            return self.define(POINTER, f"arith.select {names([self.flip(), p, q])} : {POINTER}")
        if way == 2 and self.depth < 4:
            (result,) = self.begin([POINTER], f"scf.if {self.flip().name} -> ({POINTER}) {{")
            for closer in ("} else {", "}"):
                with self.nested([], closer):
                    self.block(self.rng.randrange(3))
                    self.emit(f"scf.yield {self.derive(known).name} : {POINTER}")
            return result
        if way == 3 and self.depth < 4:
            carried, (trips,) = self.new(POINTER), self.call("draw", [], ["index"])
            head = f"scf.for {self.new('index').name} = %c0 to {trips.name} step %c1"
            carries = f"iter_args({carried.name} = {p.name}) -> ({POINTER})"
            (result,) = self.begin([POINTER], f"{head} {carries} {{")
            with self.nested([carried]):
                self.block(self.rng.randrange(4))
                self.emit(f"scf.yield {self.derive([*known, carried]).name} : {POINTER}")
            return result
        buffers = [v for v in known if v.type == BUFFER]
        if not self.pointers or not buffers:
            return p
        name, inputs = self.rng.choice(self.pointers)
        arguments = [self.rng.choice([v for v in known if v.type == t]) for t in inputs]
        return self.call(name, arguments, [POINTER])[0]

    def access(self, p: Value) -> None:
        step = f"{p.name}[{self.rng.randrange(4)}] : ({POINTER}) -> {POINTER}, i64"
        at = self.define(POINTER, f"llvm.getelementptr {step}")
        old = self.define("i64", f"llvm.load {at.name} : {POINTER} -> i64")
        (new,) = self.call("mix", [old], ["i64"])
        self.emit(f"llvm.store {new.name}, {at.name} : i64, {POINTER}")

    def free_if(self, flag: Value, buffer: Value) -> None:
        if self.consumers and self.rng.random() < 0.6:
            self.call(self.rng.choice(self.consumers), [buffer, flag], [])
            return
        self.emit(f"scf.if {flag.name} {{ memref.dealloc {buffer.name} : {BUFFER} }}")

    def free_sometimes(self) -> None:
        """Frees a new buffer on some paths, by a name that may be another buffer's on others."""
        work, frees = self.allocate(), self.flip()
        if self.rng.random() < 0.6:
            other = self.pick(BUFFER)
            if self.rng.random() < 0.3:
                other = self.define(BUFFER, f"memref.get_global @spare : {BUFFER}")
            is_new = self.flip()
            work = self.define(BUFFER, f"arith.select {names([is_new, work, other])} : {BUFFER}")
            frees = self.both(is_new, frees)
            self.call("use", [work], [])
            self.emit(f"scf.if {frees.name} {{ memref.dealloc {work.name} : {BUFFER} }}")
        else:
            self.free_if(frees, work)
        self.emit(f"scf.if {self.negate(frees).name} {{")
        with self.nested([work]):
            self.block(self.rng.randrange(3))
            self.call("use", [work], [])

    def block(self, count: int) -> None:
        for _ in range(count):
            way = self.rng.randrange(7)
            if way == 0:
                self.visible.append(self.allocate())
            elif way == 1:
                self.visible.append(self.address_of(self.pick(BUFFER)))
            elif way == 2:
                self.visible.append(self.pick(POINTER))
                self.visible.append(self.derive(list(self.visible)))
            elif way == 3:
                self.call("use", [self.pick(BUFFER)], [])
            elif way == 4 and self.depth < 4:
                self.free_sometimes()
            else:
                self.access(self.pick(POINTER))

    def start(self, name: str, arguments: list[Value], results: str) -> None:
        self.emit(f"func.func private @{name}({declared(arguments)}) -> ({results}) {{")
        self.emit("  %c0 = arith.constant 0 : index")
        self.emit("  %c1 = arith.constant 1 : index")

    def pointer_helper(self, name: str) -> None:
        inputs = [BUFFER, *self.rng.choices([BUFFER, POINTER], k=2)]
        arguments = [self.new(t) for t in inputs]
        self.start(name, arguments, POINTER)
        with self.nested(arguments):
            known = [*arguments, self.address_of(arguments[0])]
            self.block(self.rng.randrange(4))
            self.emit(f"return {self.derive(known).name} : {POINTER}")
        self.pointers.append((name, inputs))

    def consumer(self, name: str) -> None:
        buffer, frees = self.new(BUFFER), self.new("i1")
        self.start(name, [buffer, frees], "")
        with self.nested([buffer]):
            self.block(self.rng.randrange(4))
            self.free_if(frees, buffer)
            self.emit("return")
        self.consumers.append(name)

    def module(self) -> None:
        for number in range(4):
            self.rng.choice([self.pointer_helper, self.consumer])(f"helper{number}")
        self.start("run", [], "")
        with self.nested([]):
            self.visible += [self.allocate(), self.allocate("alloca")]
            self.block(20)
            self.emit("return")
        self.emit("func.func @main() -> i64 {")
        with self.nested([]):
            self.emit("affine.for %round = 0 to 4 { func.call @run() : () -> () }")
            (total,) = self.call("mix", [self.define("i64", "arith.constant 0 : i64")], ["i64"])
            self.emit(f"return {total.name} : i64")


def program(seed: int) -> str:
    writer = Writer(random.Random(seed))
    writer.module()
    prelude = Path(__file__).with_name("prelude.mlir").read_text(encoding="utf-8")
    return prelude.replace("SEED", str(seed)) + HELPERS + "\n".join(writer.lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
