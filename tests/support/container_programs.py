"""usage: container_programs.py SEED

Random programs whose buffers are stored in other buffers, or lent as raw addresses.

Every container is local, so all memory can be freed. The seed picks some of FEATURES, which
the program's second line lists. Without `shared`, `moves`, `copies` and `borrowed`, each stored
value is new and goes to one place.

Every program has one meaning. A container is written whole before it is used, or else has marks
that say which of its places may be read. No stack slot can be reached once its function returns.
"""

from __future__ import annotations

import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

FEATURES = {
    "cells": "containers of one element",
    "lists": "containers of several",
    "addresses": "buffers accessed through pointers",
    "nested": "containers of containers",
    "stack": "containers on the stack",
    "kept": "an element is used again after its store or load",
    "shared": "any value is stored, not only a new one",
    "moves": "elements are swapped and moved",
    "borrowed": "arguments, globals and stack slots are stored",
    "slices": "subviews are stored",
    "unwritten": "some places are never written",
    "views": "subviews and casts of containers",
    "copies": "memref.copy between containers",
    "merges": "loops, branches and selects carry buffers, containers and addresses",
    "calls": "private functions take, fill and return them",
    "jumps": "loops of cf branches",
}

DENSE, SLICE = "memref<?xi64>", "memref<?xi64, strided<[1], offset: ?>>"
ADDRESS, POINTER = "index", "!llvm.ptr"

# A buffer has at least 4 elements, and its allocation at least 8.
# @draw gives 0 from its 2000th call on, which ends every loop.
PRELUDE = """\
memref.global @state : memref<3xi64> = dense<[SEED, 0, 0]>
memref.global @length : memref<index> = dense<LENGTH>
memref.global @outside : memref<8xi64> = dense<[3, 1, 4, 1, 5, 9, 2, 6]>
func.func private @step(%at: index, %by: i64, %add: i64) -> i64 {
  %state = memref.get_global @state : memref<3xi64>
  %old = memref.load %state[%at] : memref<3xi64>
  %scaled = arith.muli %old, %by : i64
  %new = arith.addi %scaled, %add : i64
  memref.store %new, %state[%at] : memref<3xi64>
  return %new : i64
}
func.func private @draw(%below: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %shift = arith.constant 40 : i64
  %most = arith.constant 2000 : i64
  %by = arith.constant 6364136223846793005 : i64
  %bits = func.call @step(%c0, %by, %one) : (index, i64, i64) -> i64
  %spent = func.call @step(%c1, %one, %one) : (index, i64, i64) -> i64
  %top = arith.shrui %bits, %shift : i64
  %wide = arith.index_cast %top : i64 to index
  %drawn = arith.remui %wide, %below : index
  %fuel = arith.cmpi ult, %spent, %most : i64
  %result = arith.select %fuel, %drawn, %c0 : index
  return %result : index
}
func.func private @mix(%value: i64) -> i64 {
  %at = arith.constant 2 : index
  %by = arith.constant 1000003 : i64
  %sum = func.call @step(%at, %by, %value) : (index, i64, i64) -> i64
  return %sum : i64
}
func.func private @read(%buffer: BUFFER) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %buffer, %c0 : BUFFER
  scf.for %i = %c0 to %size step %c1 {
    %value = memref.load %buffer[%i] : BUFFER
    %sum = func.call @mix(%value) : (i64) -> i64
  }
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 6 : index
  %zero = arith.constant 0 : i64
  scf.for %round = %c0 to %rounds step %c1 {
    func.call @run() : () -> ()
  }
  %sum = func.call @mix(%zero) : (i64) -> i64
  return %sum : i64
}"""


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    marks: Value | None = None  # which places of a partly written container hold an element

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Function:
    name: str
    inputs: list[str]
    outputs: list[str]
    fills: bool = False  # its first argument is a container that was never written


Arm = Callable[[bool], list[Value]]  # writes one side of a branch, and gives what it yields
Body = Callable[
    [Value, list[Value]], list[Value]
]  # the same for a loop, from its counter and what it carries


def names(values: Sequence[Value]) -> str:
    return ", ".join(v.name for v in values)


def types(values: Sequence[Value]) -> str:
    return ", ".join(v.type for v in values)


def typed(values: Sequence[Value]) -> str:
    return f"{names(values)} : {types(values)}" if values else ""


def declared(values: Sequence[Value]) -> str:
    return ", ".join(f"{v}: {v.type}" for v in values)


def shape(memref: str) -> str:
    """The extents, each with its `x`."""
    return "".join(re.findall(r"^memref<((?:[?\d]+x)*)", memref))


def element(memref: str) -> str:
    return re.sub(r", strided<[^<>]*>$", "", memref[len("memref<" + shape(memref)) : -1])


def level(type_: str) -> int:
    """0 for a buffer, 1 for a container of buffers, 2 for one of containers; -1 for the rest."""
    return type_.count("memref") - 1


def some(rng: random.Random, features: Sequence[str]) -> list[str]:
    """A few of the features for one seed, and most of them for another."""
    share = rng.choice([0.15, 0.35, 0.6, 0.85])
    return [f for f in features if rng.random() < share]


@dataclass
class Text:
    """Writes functions, branches and loops, and knows which values are in scope."""

    rng: random.Random
    features: list[str]
    lines: list[str] = field(default_factory=list)
    visible: list[Value] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    entry: int = 0  # the first line after the function's constants
    count: int = 0
    depth: int = 0

    def uses(self, feature: str, chance: float = 1) -> bool:
        return feature in self.features and self.rng.random() < chance

    def emit(self, text: str) -> None:
        self.lines.append(("  " * self.depth + text).rstrip())

    def new(self, type_: str) -> Value:
        self.count += 1
        return Value(f"%v{self.count}", type_)

    def begin(self, wanted: Sequence[str], text: str) -> list[Value]:
        results = [self.new(t) for t in wanted]
        self.emit(f"{names(results)} = {text}" if results else text)
        return results

    def define(self, type_: str, text: str) -> Value:
        return self.begin([type_], text)[0]

    def constant(self, number: int, type_: str = "index") -> Value:
        return self.define(type_, f"arith.constant {number} : {type_}")

    def arith(self, operation: str, left: Value, right: Value | int) -> Value:
        right = right if isinstance(right, Value) else self.constant(right, left.type)
        type_ = "i1" if operation.startswith("cmpi") else left.type
        return self.define(type_, f"arith.{operation} {left}, {right} : {left.type}")

    def convert(self, operation: str, value: Value, type_: str) -> Value:
        return (
            value
            if value.type == type_
            else self.define(type_, f"{operation} {value} : {value.type} to {type_}")
        )

    def call(
        self, name: str, arguments: Sequence[Value], outputs: Sequence[str] = ()
    ) -> list[Value]:
        signature = f"({types(arguments)}) -> ({', '.join(outputs)})"
        return self.begin(outputs, f"func.call @{name}({names(arguments)}) : {signature}")

    def keep(self, value: Value) -> Value:
        self.visible.append(value)
        return value

    @contextmanager
    def nested(self, closer: str = "}") -> Iterator[None]:
        outer, self.visible = self.visible, list(self.visible)
        self.depth += 1
        yield
        self.depth -= 1
        self.visible = outer
        self.emit(closer)

    def function(
        self, made: Function, body: Callable[[Function, list[Value]], list[Value]]
    ) -> None:
        arguments = [self.new(t) for t in made.inputs]
        outputs = ", ".join(made.outputs)
        self.emit(f"func.func private @{made.name}({declared(arguments)}) -> ({outputs}) {{")
        with self.nested():
            for number in range(2):
                self.emit(f"%c{number} = arith.constant {number} : index")
            self.entry = len(self.lines)
            self.emit(f"return {typed(body(made, arguments))}")
        self.functions.append(made)

    def branch(self, condition: Value, wanted: Sequence[str], arm: Arm) -> list[Value]:
        results = self.begin(wanted, f"scf.if {condition} -> ({', '.join(wanted)}) {{")
        for taken in (True, False):
            with self.nested("} else {" if taken else "}"):
                self.emit(f"scf.yield {typed(arm(taken))}")
        return results

    def loop(self, trips: Value, first: list[Value], body: Body) -> list[Value]:
        """A counted loop, written with scf.for, scf.while or cf branches."""
        jumps = self.depth == 1 and self.uses("jumps", 0.5)
        first = [Value("%c0", "index"), *first]
        counter, *carried = state = [self.new(v.type) for v in first]
        bindings = [f"{a} = {v}" for a, v in zip(state, first, strict=True)]
        if jumps:
            head = f"^loop{self.count}"
            self.emit(f"cf.br {head}({typed(first)})")
            self.emit(f"{head}({declared(state)}):")
            self.emit(
                f"cf.cond_br {self.arith('cmpi slt,', counter, trips)}, {head}_body, {head}_end"
            )
            self.emit(f"{head}_body:")
            with self.nested(f"{head}_end:"):
                following = [self.arith("addi", counter, 1), *body(counter, carried)]
                self.emit(f"cf.br {head}({typed(following)})")
            return carried
        if self.rng.random() < 0.2:
            header = f"scf.while ({', '.join(bindings)}) : ({types(state)}) -> ({types(state)}) {{"
            results = self.begin([v.type for v in state], header)
            with self.nested("} do {"):
                self.emit(
                    f"scf.condition({self.arith('cmpi slt,', counter, trips)}) {typed(state)}"
                )
            counter, *carried = state = [self.new(v.type) for v in first]
            self.emit(f"^bb0({declared(state)}):")
            with self.nested():
                self.emit(
                    f"scf.yield {typed([self.arith('addi', counter, 1), *body(counter, carried)])}"
                )
            return results[1:]
        carries = f" iter_args({', '.join(bindings[1:])}) -> ({types(carried)})" if carried else ""
        results = self.begin(
            [v.type for v in carried], f"scf.for {bindings[0]} to {trips} step %c1{carries} {{"
        )
        with self.nested():
            self.emit(f"scf.yield {typed(body(counter, carried))}")
        return results


@dataclass
class Writer(Text):
    length: int = 0  # of every list
    buffer: str = DENSE
    kinds: list[str] = field(default_factory=list)  # the types that this program works with
    holders: list[str] = field(default_factory=list)  # those of them that are containers
    arguments: list[Value] = field(default_factory=list)
    escaping: int = -1  # the highest level of a value that could outlive this function

    # Values

    def draw(self, below: int) -> Value:
        return self.call("draw", [self.constant(below)], ["index"])[0]

    def flip(self) -> Value:
        return self.arith("cmpi eq,", self.draw(2), 1)

    def mix(self, value: Value | None = None) -> Value:
        return self.call("mix", [value or self.constant(self.rng.randrange(1000), "i64")], ["i64"])[
            0
        ]

    def extent(self, container: Value) -> int:
        return int(shape(container.type).replace("?", str(self.length))[:-1] or 1)

    def place(self, container: Value) -> str:
        if not shape(container.type):
            return ""
        extent = self.extent(container)
        return str(
            self.draw(extent)
            if self.rng.random() < 0.6
            else self.constant(self.rng.randrange(extent))
        )

    def pick(self, type_: str, partial: bool = False) -> Value:
        """A visible value of this type, or else a new one."""
        known = [v for v in self.visible if v.type == type_ and (partial or not v.marks)]
        if known and self.rng.random() < 0.9:
            return self.rng.choice(known[-3:])
        return self.keep(self.make(type_))

    def storable(self, type_: str) -> Value:
        lent = [v for v in self.arguments if v.type == type_]
        if lent and self.uses("borrowed", 0.3):
            return self.rng.choice(lent)
        if self.uses("shared", 0.5):
            return self.pick(type_)
        return self.keep(self.make(type_)) if self.uses("kept", 0.4) else self.make(type_)

    def make(self, type_: str) -> Value:
        if type_ == ADDRESS:
            source = self.pick(self.buffer) if self.rng.random() < 0.6 else self.make(self.buffer)
            return self.define(
                ADDRESS, f"memref.extract_aligned_pointer_as_index {typed([source])} -> index"
            )
        if type_ == POINTER:
            address = self.pick(ADDRESS)
            if self.rng.random() < 0.3:
                address = self.arith("addi", address, 8 * self.rng.randint(1, 4))
            return self.convert(
                "llvm.inttoptr", self.convert("arith.index_cast", address, "i64"), POINTER
            )
        if level(type_):
            return self.populate(self.blank(type_))
        if self.uses("borrowed", 0.15):
            made = self.define("memref<8xi64>", "memref.get_global @outside : memref<8xi64>")
        else:
            if self.escaping < 0 and self.uses("borrowed", 0.2):
                made = self.slot("memref<8xi64>")
            elif self.rng.random() < 0.3:
                made = self.define("memref<32xi64>", "memref.alloc() : memref<32xi64>")
            else:
                made = self.define(
                    DENSE, f"memref.alloc({self.arith('addi', self.draw(250), 8)}) : {DENSE}"
                )
            self.emit(f"linalg.fill ins({typed([self.mix()])}) outs({typed([made])})")
        made = self.convert("memref.cast", made, self.buffer)
        return self.slice(made) if self.uses("slices", 0.3) else made

    def slice(self, source: Value) -> Value:
        size = self.define("index", f"memref.dim {source}, %c0 : {source.type}")
        skipped = self.arith("minui", self.arith("subi", size, 4), self.rng.randint(1, 3))
        window = f"[{skipped}] [{self.arith('subi', size, skipped)}] [1]"
        return self.define(SLICE, f"memref.subview {source}{window} : {SLICE} to {SLICE}")

    def slot(self, type_: str) -> Value:
        """Stack memory, made at the function's entry so that a loop may carry it."""
        made = self.new(f"memref<{shape(type_).replace('?', str(self.length))}{element(type_)}>")
        self.lines.insert(self.entry, f"  {made} = memref.alloca() : {made.type}")
        return self.convert("memref.cast", made, type_)

    def blank(self, type_: str, heap: bool = False) -> Value:
        if not heap and level(type_) > self.escaping and self.uses("stack", 0.6):
            return self.slot(type_)
        size = ""
        if "?" in shape(type_):
            length = self.define("memref<index>", "memref.get_global @length : memref<index>")
            size = self.define("index", f"memref.load {length}[] : memref<index>").name
        return self.define(type_, f"memref.alloc({size}) : {type_}")

    # Containers

    def each(self, container: Value, visit: Callable[[str], object]) -> None:
        def body(counter: Value, _: list[Value]) -> list[Value]:
            visit(counter.name)
            return []

        if not shape(container.type):
            visit("")
        elif self.extent(container) == 2 and self.rng.random() < 0.5:
            visit("%c0")
            visit("%c1")
        else:
            self.loop(
                self.define("index", f"memref.dim {container}, %c0 : {container.type}"), [], body
            )

    def populate(self, container: Value) -> Value:
        self.each(
            container, lambda at: self.store(self.storable(element(container.type)), container, at)
        )
        return container

    def store(self, value: Value, container: Value, at: str) -> None:
        self.emit(f"memref.store {value}, {container}[{at}] : {container.type}")
        if container.marks:
            self.store(self.constant(1, "i1"), container.marks, at or "%c0")

    def load(self, container: Value, at: str) -> Value:
        """The element there, or a new one if the place was never written."""
        type_, whole = element(container.type), replace(container, marks=None)
        if not container.marks:
            return self.define(type_, f"memref.load {container}[{at}] : {container.type}")
        written = self.load(container.marks, at or "%c0")
        return self.branch(
            written, [type_], lambda taken: [self.load(whole, at) if taken else self.make(type_)]
        )[0]

    def container(self, partial: bool = True) -> Value:
        chosen = self.pick(self.rng.choice(self.holders), partial)
        if level(chosen.type) > 1 and self.rng.random() < 0.5:
            chosen = self.load(chosen, self.place(chosen))
        return (
            self.view(chosen)
            if shape(chosen.type) and not chosen.marks and self.uses("views", 0.5)
            else chosen
        )

    def view(self, source: Value) -> Value:
        """A cast of a list, or a window on one or two of its elements."""
        held, size = element(source.type), self.rng.randrange(3)
        if size == 0:
            extent = self.length if "?" in shape(source.type) else "?"
            return self.convert("memref.cast", source, f"memref<{extent}x{held}>")
        type_ = (
            f"memref<{held}, strided<[], offset: ?>>"
            if size == 1
            else f"memref<2x{held}, strided<[1], offset: ?>>"
        )
        window = f"[{self.draw(self.length - size + 1)}] [{size}] [1]"
        return self.define(type_, f"memref.subview {source}{window} : {source.type} to {type_}")

    def access(self, value: Value, writes: bool = False) -> None:
        """Reads every buffer that the value leads to into the checksum, or writes to each."""
        if level(value.type) > 0:
            self.each(value, lambda at: self.access(self.load(value, at), writes))
        elif level(value.type) == 0 and writes:
            self.store(self.mix(), value, self.draw(4).name)
        elif level(value.type) == 0:
            self.call("read", [value])
        else:
            if value.type == ADDRESS:
                value = self.convert(
                    "llvm.inttoptr", self.convert("arith.index_cast", value, "i64"), POINTER
                )
            offset = self.convert("arith.index_cast", self.draw(4), "i64")
            at = self.define(
                POINTER,
                f"llvm.getelementptr {value}[{offset}] : ({POINTER}, i64) -> {POINTER}, i64",
            )
            if writes:
                self.emit(f"llvm.store {self.mix()}, {at} : i64, {POINTER}")
            else:
                self.mix(self.define("i64", f"llvm.load {at} : {POINTER} -> i64"))

    # Statements

    def block(
        self, count: int, arguments: Sequence[Value] = (), wanted: Sequence[str] = ()
    ) -> list[Value]:
        choices: list[Callable[[], object]] = [self.create, self.use, self.use, self.use]
        if self.holders:
            choices += [self.overwrite] * 3 + [self.take] * 2
            optional = {"moves": self.move, "copies": self.copy, "unwritten": self.reserve}
            choices += [
                statement for feature, statement in optional.items() if self.uses(feature)
            ] * 2
        choices += [self.select] * self.uses("merges") + [self.invoke] * bool(self.functions)
        first = len(self.visible)
        self.visible += arguments
        for _ in range(count):
            deeper = self.depth < 3 and self.rng.random() < 0.25
            nesting: list[Callable[[], object]] = [self.choose, self.repeat, self.repeat]
            self.rng.choice(nesting if deeper else choices)()
        results = [self.pick(t) for t in wanted]
        for value in self.rng.sample(self.visible[first:], len(self.visible) - first):
            if self.rng.random() < 0.6:
                self.access(value)
        return results

    def create(self) -> None:
        self.keep(self.make(self.rng.choice(self.kinds)))

    def use(self) -> None:
        self.access(
            self.pick(self.rng.choice(self.kinds), partial=True), writes=self.rng.random() < 0.5
        )

    def overwrite(self) -> None:
        container = self.container()
        at = self.place(container)
        old = self.load(container, at) if self.uses("kept", 0.5) else None
        self.store(self.storable(element(container.type)), container, at)
        if old:
            self.access(self.keep(old))

    def take(self) -> None:
        container = self.container()
        taken = self.load(container, self.place(container))
        self.access(
            self.keep(taken) if self.uses("kept") else taken, writes=self.rng.random() < 0.5
        )

    def move(self) -> None:
        """Swaps two elements, or moves one and fills its place anew. The two places may be one."""
        source = self.container()
        alike = [k for k in self.holders if element(k) == element(source.type)]
        target = self.pick(self.rng.choice(alike), partial=True)
        here, there = self.place(source), self.place(target)
        moved = self.load(source, here)
        other = self.load(target, there) if self.rng.random() < 0.5 else self.make(moved.type)
        for store in self.rng.sample([(moved, target, there), (other, source, here)], 2):
            self.store(*store)

    def copy(self) -> None:
        """Copies through a new container, since two old ones may overlap."""
        source = self.container(partial=False)
        made = self.blank(f"memref<{shape(source.type)}{element(source.type)}>", heap=True)
        self.emit(f"memref.copy {source}, {made} : {source.type} to {made.type}")
        if made.type in self.kinds and self.rng.random() < 0.5:
            self.emit(f"memref.copy {made}, {self.pick(made.type)} : {made.type} to {made.type}")
        else:
            self.keep(made)

    def reserve(self) -> None:
        made = self.blank(self.rng.choice(self.holders))
        marks = self.define("memref<8xi1>", "memref.alloc() : memref<8xi1>")
        self.emit(f"linalg.fill ins({typed([self.constant(0, 'i1')])}) outs({typed([marks])})")
        self.keep(replace(made, marks=marks))

    def select(self) -> None:
        type_ = self.rng.choice(self.kinds)
        self.keep(
            self.define(
                type_,
                f"arith.select {self.flip()}, {self.pick(type_)}, {self.pick(type_)} : {type_}",
            )
        )

    def carried(self) -> list[str]:
        return (
            self.rng.choices(self.kinds, k=self.rng.randint(1, 3))
            if self.uses("merges", 0.8)
            else []
        )

    def choose(self) -> None:
        wanted = self.carried()
        self.visible += self.branch(
            self.flip(), wanted, lambda _: self.block(self.rng.randint(0, 3), [], wanted)
        )

    def repeat(self) -> None:
        wanted, count = self.carried(), self.rng.randint(1, 4)
        first = [self.pick(t) for t in wanted]
        self.visible += self.loop(
            self.draw(5), first, lambda _, state: self.block(count, state, wanted)
        )

    def invoke(self, callee: Function | None = None) -> None:
        callee = callee or self.rng.choice(self.functions)
        arguments = [self.pick(t) for t in callee.inputs[callee.fills :]]
        if callee.fills:
            arguments.insert(0, self.keep(self.blank(callee.inputs[0])))
        self.visible += self.call(callee.name, arguments, callee.outputs)

    # Functions

    def body(self, made: Function, arguments: list[Value]) -> list[Value]:
        self.escaping = max(
            [-1] + [level(t) - 1 for t in made.inputs] + [level(t) for t in made.outputs]
        )
        self.arguments = arguments[made.fills :]
        self.visible += self.arguments
        if made.fills:
            self.keep(self.populate(arguments[0]))
        if made.name != "run":
            return self.block(self.rng.randint(1, 5), [], made.outputs)
        for callee in self.functions:
            self.invoke(callee)
        made_by_calls, self.visible = self.visible, []
        return self.block(self.rng.randint(4, 12), made_by_calls)

    def module(self) -> None:
        self.length, self.buffer = self.rng.randint(2, 4), SLICE if self.uses("slices") else DENSE
        shapes = [""] * self.uses("cells") + [
            self.rng.choice(["?x", f"{self.length}x"])
        ] * self.uses("lists")
        self.holders = [f"memref<{s}{self.buffer}>" for s in shapes]
        if self.holders and self.uses("nested"):
            self.holders.append(f"memref<{self.rng.choice(shapes)}{self.rng.choice(self.holders)}>")
        returnable = [self.buffer] + self.holders * 2
        self.kinds = returnable + [ADDRESS, POINTER, POINTER] * self.uses("addresses")
        for number in range(self.rng.randint(1, 3) * self.uses("calls")):
            inputs = self.rng.choices(self.kinds, k=self.rng.randint(1, 3))
            outputs = self.rng.choices(returnable, k=self.rng.randint(0, 2))
            fills = inputs[0] in self.holders and self.rng.random() < 0.4
            self.function(Function(f"f{number}", inputs, outputs, fills), self.body)
        self.function(Function("run", [], []), self.body)


def program(seed: int) -> str:
    rng = random.Random(f"container_programs/{seed}")
    features = some(rng, list(FEATURES))
    if not {"cells", "lists", "addresses"} & set(features):
        features.append(rng.choice(["cells", "lists", "addresses"]))
    writer = Writer(rng, features)
    writer.module()
    header = [f"// containers {seed}", f"// Uses: {' '.join(features)}"]
    prelude = (
        PRELUDE.replace("SEED", str(seed))
        .replace("LENGTH", str(writer.length))
        .replace("BUFFER", writer.buffer)
    )
    return "\n".join([*header, prelude, *writer.lines, ""])


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
