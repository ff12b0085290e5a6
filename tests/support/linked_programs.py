"""usage: linked_programs.py SEED [private]

A random program whose buffers are used where a pass cannot simply see it: in another file
(outside.mlir), in tasks, across the ends of stack scopes, and in recursion. With `private`, the
function that the other file calls is private.

Each program is correct as it stands, and would be with its frees at the ends of blocks. Every
buffer is filled when it is made. No buffer is written while a task may read it.
"""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from ir_writer import IrWriter, Value, declared, names, typed, types

BUFFER = "memref<?xi64>"
SIZES = [1, 2, 4, 4, 16, 200, 200]  # on both sides of the largest that goes on the stack
DEEPEST = 4
Statement = Callable[[], object]


@dataclass(kw_only=True)
class Generator(IrWriter):
    """`visible` holds the buffers that any statement may read, write and pass on."""

    rng: random.Random
    functions: int = 0
    uses_async: bool = False
    uses_openmp: bool = False

    def chance(self, probability: float = 0.5) -> bool:
        return self.rng.random() < probability

    def call(self, callee: str, given: list[Value], result: str = "") -> Value:
        text = f"func.call @{callee}({names(given)}) : ({types(given)}) -> ({result})"
        (value,) = self.begin([result] if result else [], text) or [Value("", "")]
        return value

    def constant(self, number: int, type_: str = "i64") -> Value:
        return self.define(type_, f"arith.constant {number} : {type_}")

    def number(self) -> Value:
        return self.constant(self.rng.randrange(1000))

    def mix(self, value: Value) -> None:
        self.call("mix", [value], "i64")

    def check(self, buffer: Value) -> None:
        self.mix(self.call("sum", [buffer], "i64"))

    def loosened(self, buffer: Value) -> Value:
        return self.define(BUFFER, f"memref.cast {buffer.name} : {buffer.type} to {BUFFER}")

    def filled(self, op: str = "alloc", size: Value | None = None) -> Value:
        type_ = BUFFER if size else f"memref<{self.rng.choice(SIZES)}xi64>"
        made = self.define(type_, f"memref.{op}({size.name if size else ''}) : {type_}")
        made = made if size else self.loosened(made)
        self.call("fill", [made, self.number()])
        return made

    def pick(self) -> Value:
        if not self.visible or self.chance(0.25):
            self.allocate()
        return self.visible[max(len(self.visible) - 1 - int(self.rng.expovariate(0.6)), 0)]

    @contextmanager
    def seeing(self, buffers: list[Value]) -> Iterator[None]:
        """Only these are visible within, and nothing that is made there is visible afterwards."""
        outer, self.visible = self.visible, buffers
        yield
        self.visible = outer

    # Statements with no region, and so the only ones that MLIR can lower in an alloca_scope.

    def allocate(self) -> None:
        size = None
        if self.chance(0.2):
            drawn = self.call("draw", [], "index")
            size = self.define("index", f"arith.addi {drawn.name}, %c1 : index")
        self.visible.append(self.filled(size=size))

    def read(self) -> None:
        buffer = self.pick()
        if self.chance():
            self.check(buffer)
        else:
            self.mix(self.define("i64", f"memref.load {buffer.name}[%c0] : {BUFFER}"))

    def write(self) -> None:
        buffer = self.pick()
        self.emit(f"memref.store {self.number().name}, {buffer.name}[%c0] : {BUFFER}")

    def select(self) -> None:
        choices = [self.call("flip", [], "i1"), self.pick(), self.pick()]
        self.visible.append(self.define(BUFFER, f"arith.select {names(choices)} : {BUFFER}"))

    def get_result(self) -> None:
        callee = self.rng.choice(["duplicate", "weak_result", "exported", "same", "made"])
        if callee == "made":
            result = self.loosened(self.call(callee, [self.number()], "memref<4xi64>"))
        else:
            result = self.call(callee, [self.pick()], BUFFER)
        self.visible.append(result)

    def call_outside(self) -> None:
        buffer = self.pick()
        self.write()
        self.call("hook", [buffer])
        self.mix(self.define("i64", f"memref.load {buffer.name}[%c0] : {BUFFER}"))
        if self.chance():
            self.mix(self.call("call_back", [self.pick()], "i64"))

    def check_alignment(self) -> None:
        self.mix(self.call("misalignment", [self.filled()], "i64"))

    def call_own(self) -> None:
        if self.functions:
            callee = f"f{self.rng.randrange(self.functions)}"
            given = [self.pick(), self.constant(self.rng.randrange(2), "index")]
            self.visible.append(self.call(callee, given, BUFFER))

    def flat_kinds(self) -> list[Statement]:
        usual: list[Statement] = [self.allocate, self.read, self.write, self.get_result]
        return [*usual, *usual, self.select, self.call_outside, self.check_alignment, self.call_own]

    # Code that the passes cannot see.

    def submit(self, buffer: Value) -> None:
        self.call(self.rng.choice(["submit", "wrapped_submit"]), [buffer])

    def queue(self) -> None:
        """The buffer may be submitted in a loop, and the program may free it after the wait."""
        is_freed = self.chance(0.3)
        buffer = self.filled() if is_freed or self.chance() else self.pick()
        if self.chance(0.3):
            self.emit(f"{self.loop_head()} {{")
            with self.nested([]):
                self.submit(buffer)
        else:
            self.submit(buffer)
        self.statements(2)
        self.mix(self.call(self.rng.choice(["finish", "wrapped_finish"]), [], "i64"))
        if is_freed:
            self.emit(f"memref.dealloc {buffer.name} : {BUFFER}")

    def grow(self) -> None:
        """Nothing else sees the list until it has stopped moving."""
        first, old = self.filled(), self.new(BUFFER)
        head = f"{self.loop_head()} iter_args({old.name} = {first.name}) -> {BUFFER} {{"
        (last,) = self.begin([BUFFER], head)
        with self.nested([]):
            new = self.call(self.rng.choice(["grow", "wrapped_grow"]), [old], BUFFER)
            self.emit(f"scf.yield{typed([new])}")
        self.check(last)
        if self.chance(0.3):
            self.emit(f"memref.dealloc {last.name} : {BUFFER}")
        else:
            self.visible.append(last)

    # Tasks.

    def work_late(self, buffer: Value) -> Value:
        """The pause lets a free that is too early come first."""
        self.call("usleep", [self.constant(300, "i32")], "i32")
        if self.chance():
            scratch = self.filled()
            self.call("fill", [scratch, self.call("sum", [buffer], "i64")])
            buffer = scratch
        return self.call("sum", [buffer], "i64")

    def async_task(self) -> None:
        buffer, future = self.pick(), "!async.value<i64>"
        if self.chance(0.3):
            result = self.define(
                future, f"async.call @work({buffer.name}) : ({BUFFER}) -> {future}"
            )
        else:
            _, result = self.begin(["!async.token", future], f"async.execute -> {future} {{")
            with self.nested([]):
                self.emit(f"async.yield{typed([self.work_late(buffer)])}")
        with self.seeing([]):
            self.flat_statements(3, calls_own=False)
        self.mix(self.define("i64", f"async.await {result.name} : {future}"))

    @contextmanager
    def openmp(self, head: str, terminator: str = "terminator") -> Iterator[None]:
        self.emit(f"omp.{head} {{")
        with self.nested([]):
            yield
            self.emit(f"omp.{terminator}")

    def two_threads(self) -> str:
        return f"parallel num_threads({self.constant(2, 'i32').name} : i32)"

    def start_task(self, buffer: Value, result: Value) -> None:
        with self.openmp("task"):
            self.emit(f"memref.store {self.work_late(buffer).name}, {result.name}[%c0] : {BUFFER}")
        self.flat_statements(2, calls_own=False)

    def openmp_task(self) -> None:
        """The task ends at a wait, with a group, or else with the region around it."""
        result, buffer = self.filled(), self.pick()
        ending = self.rng.choice(["taskwait", "taskgroup", "single"])
        with self.openmp(self.two_threads()), self.openmp("single"), self.seeing([]):
            if ending != "single" and self.chance():
                buffer = self.filled()
            with self.openmp(ending) if ending == "taskgroup" else nullcontext():
                self.start_task(buffer, result)
            if ending == "taskwait":
                self.emit("omp.taskwait")
        self.check(result)

    def openmp_loop(self) -> None:
        """Both threads hold their own buffers at once, which therefore cannot be one."""
        result, index, end = (
            self.filled(size=self.constant(2, "index")),
            self.new("i64"),
            self.constant(2),
        )
        zero, one = self.constant(0), self.constant(1)
        nest = f"({index.name}) : i64 = ({zero.name}) to ({end.name}) step ({one.name})"
        with self.openmp(self.two_threads()):
            own = self.filled()
            self.emit("omp.wsloop {")
            with self.nested([]), self.openmp(f"loop_nest {nest}", "yield"):
                scratch = own if self.chance() else self.filled()
                self.call("fill", [scratch, index])
                place = self.define("index", f"arith.index_cast {index.name} : i64 to index")
                total = self.work_late(scratch)
                self.emit(f"memref.store {total.name}, {result.name}[{place.name}] : {BUFFER}")
        self.check(result)

    # The stack.

    def alloca_scope(self) -> None:
        (result,) = self.begin(["i64"], "memref.alloca_scope -> (i64) {")
        with self.nested([]):
            self.visible.append(self.filled("alloca"))
            self.flat_statements(4)
            self.emit(
                f"memref.alloca_scope.return{typed([self.call('sum', [self.pick()], 'i64')])}"
            )
        self.mix(result)

    def save_and_restore(self) -> None:
        """The heap buffers that are made in between outlive the slot."""
        top = self.define("!llvm.ptr", "llvm.intr.stacksave : !llvm.ptr")
        slot = self.filled("alloca")
        self.statements(2)
        kept = self.filled()
        self.check(slot)
        self.emit(f"llvm.intr.stackrestore {top.name} : !llvm.ptr")
        self.check(kept)

    def descend(self) -> None:
        self.mix(self.call("descend", [self.constant(9000, "index")], "i64"))

    # Control flow.

    def loop_head(self, bound: Value | None = None) -> str:
        bound = bound or self.call("draw", [], "index")
        return f"scf.for {self.new('index').name} = %c0 to {bound.name} step %c1"

    def yielding(self, arguments: list[Value], closer: str = "}") -> None:
        with self.nested(arguments, closer):
            self.statements(3)
            self.emit(f"scf.yield{typed([self.pick()])}")

    def branch(self) -> None:
        results = self.begin([BUFFER], f"scf.if {self.call('flip', [], 'i1').name} -> {BUFFER} {{")
        self.yielding([], "} else {")
        self.yielding([])
        self.visible += results

    def loop(self) -> None:
        first, carried = self.pick(), self.new(BUFFER)
        head = f"{self.loop_head()} iter_args({carried.name} = {first.name}) -> {BUFFER} {{"
        results = self.begin([BUFFER], head)
        self.yielding([carried])
        self.visible += results

    def idle_loop(self) -> None:
        """Its bound is negative, and is the size of a buffer that is never made."""
        cell = self.define("memref<index>", "memref.get_global @negative : memref<index>")
        size = self.define("index", f"memref.load {cell.name}[] : memref<index>")
        self.emit(f"{self.loop_head(size)} {{")
        with self.nested([]):
            self.check(self.filled(self.rng.choice(["alloc", "alloc", "alloca"]), size))

    def flat_statements(self, most: int, calls_own: bool = True) -> None:
        kinds = [kind for kind in self.flat_kinds() if calls_own or kind != self.call_own]
        for _ in range(self.rng.randint(1, most)):
            self.rng.choice(kinds)()

    def statements(self, most: int) -> None:
        kinds = [*self.flat_kinds(), self.grow, self.idle_loop, self.alloca_scope]
        kinds += [self.async_task] * 2 * self.uses_async + [
            self.openmp_task,
            self.openmp_loop,
        ] * self.uses_openmp
        if self.depth < DEEPEST - 1:
            kinds += [self.branch, self.loop, self.queue] * 2 + [self.save_and_restore]
        for _ in range(self.rng.randint(1, most)):
            self.rng.choice(kinds)()

    @contextmanager
    def body(self, head: str, arguments: list[Value]) -> Iterator[None]:
        self.emit(f"{head} {{")
        with self.nested(arguments):
            self.emit("%c0 = arith.constant 0 : index")
            self.emit("%c1 = arith.constant 1 : index")
            yield

    def recur(self, depth: Value) -> None:
        more = self.define("i1", f"arith.cmpi ne, {depth.name}, %c0 : index")
        results = self.begin([BUFFER], f"scf.if {more.name} -> {BUFFER} {{")
        with self.nested([], "} else {"):
            less = self.define("index", f"arith.subi {depth.name}, %c1 : index")
            result = self.call(f"f{self.functions}", [self.pick(), less], BUFFER)
            self.emit(f"scf.yield{typed([result])}")
        self.yielding([])
        self.visible += results

    def function(self) -> None:
        buffer, depth = self.new(BUFFER), self.new("index")
        head = f"func.func private @f{self.functions}({declared([buffer, depth])}) -> {BUFFER}"
        with self.body(head, [buffer]):
            self.statements(4)
            if self.chance():
                self.recur(depth)
                self.statements(2)
            self.emit(f"return{typed([self.pick()])}")
        self.functions += 1

    def async_function(self) -> None:
        buffer = self.new(BUFFER)
        with self.body(f"async.func @work({declared([buffer])}) -> !async.value<i64>", []):
            self.emit(f"async.return{typed([self.work_late(buffer)])}")

    def top(self) -> None:
        with self.body("func.func private @top()", []):
            for _ in range(2):
                self.call_own()
                self.statements(5)
            self.descend()
            self.emit("return")


def beside(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def program(seed: int, is_private: bool) -> str:
    generator = Generator(
        rng=random.Random(seed), uses_async=seed % 3 == 1, uses_openmp=seed % 3 == 2
    )
    if generator.uses_async:
        generator.async_function()
    generator.function()
    generator.function()
    generator.top()
    prelude = beside("prelude.mlir").replace("SEED", str(seed))
    helpers = beside("linked_helpers.mlir").replace("VISIBILITY ", "private " * is_private)
    return "\n".join([prelude, helpers, *generator.lines, ""])


def outside(is_deallocated: bool) -> str:
    """The other file, for a program that does or does not keep the ABI's rules on ownership."""
    return beside("outside.mlir").replace("OWNS", str(is_deallocated).lower())


if __name__ == "__main__":
    if sys.argv[2:] not in ([], ["private"]) or len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.stdout.write(program(int(sys.argv[1]), len(sys.argv) == 3))
