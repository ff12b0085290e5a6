"""usage: hand_frees.py FIRST-LAST

Each seed gives a valid program that stores buffers, and frees some of them itself. After
deallocation it must give the same checksum, lose none of those frees, and leak only with a warning.
"""

import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))

import native
from harness import CheckError, attempt, check_each_seed

DRIVER = Path(__file__).with_name("driver.mlir")
HELPERS = """
!list = memref<3x!m>
func.func private @new_list() -> !list {
  %list = memref.alloc() : !list
  return %list : !list
}
func.func private @make(%list: !list, %i: index) {
  %a = memref.alloc() : !m
  memref.store %a, %list[%i] : !list
  return
}
func.func private @get(%list: !list, %i: index) -> !m {
  %x = memref.load %list[%i] : !list
  return %x : !m
}
func.func private @free_at(%list: !list, %i: index) {
  %x = memref.load %list[%i] : !list
  memref.dealloc %x : !m
  return
}
func.func private @destroy(%list: !list, %i: index) {
  call @free_at(%list, %i) : (!list, index) -> ()
  memref.dealloc %list : !list
  return
}
func.func private @release(%a: !m) {
  memref.dealloc %a : !m
  return
}
func.func private @keep_or_free(%c: i1, %a: !m, %list: !list, %i: index) {
  scf.if %c {
    memref.store %a, %list[%i] : !list
  } else {
    memref.dealloc %a : !m
  }
  return
}
"""
PUTS = ["store", "make", "keep_or_free", "branch", "two_tests", "two_branches", "loop"]
STEPS = [*PUTS, "move", "free", "free_at", "release", "select"]
LISTS = ["memref.alloc() : !list", "memref.alloca() : !list", "call @new_list() : () -> !list"]


class Body:
    """`places` has the buffer that each place is sure to hold, if that is sure to be alive."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.places: list[int | None] = [None] * 3
        self.given: list[str] = ["%given"] * (self.random.random() < 0.2)
        self.lines: list[str] = []

    def new(self, name: str) -> str:
        if self.given and self.random.random() < 0.3:
            return self.given.pop()
        mark = "{bufferization.manual_deallocation}" * (self.random.random() < 0.05)
        self.lines.append(f"{name} = memref.alloc() {mark} : !m")
        return name

    def load(self, name: str, i: int) -> None:
        call = f"call @get(%list, %i{i}) : (!list, index) -> !m"
        load = f"memref.load %list[%i{i}] : !list"
        self.lines.append(f"{name} = {call if self.random.random() < 0.1 else load}")
        self.lines.append(f"call @read({name}) : (!m) -> ()")

    def put(self, step: str, number: int, i: int) -> None:
        a = f"%a{number}" if step in ("make", "loop") else self.new(f"%a{number}")
        store, free = f"memref.store {a}, %list[%i{i}] : !list", f"memref.dealloc {a} : !m"
        trips = self.random.choice([3, 100])
        self.lines.append(
            {
                "store": store,
                "make": f"call @make(%list, %i{i}) : (!list, index) -> ()",
                "keep_or_free": f"call @keep_or_free(%c, {a}, %list, %i{i})"
                " : (i1, !m, !list, index) -> ()",
                "branch": f"scf.if %c {{ {store} }} else {{ {free} }}",
                "two_tests": f"scf.if %c {{ {free} }}\nscf.if %c {{ }} else {{ {store} }}",
                "two_branches": f"cf.cond_br %c, ^free{number}, ^keep{number}\n"
                f"^free{number}: {store}\n{free}\ncf.br ^end{number}\n"
                f"^keep{number}: {store}\ncf.br ^end{number}\n^end{number}:",
                "loop": f"affine.for %k = 0 to {trips} {{ {a} = memref.alloc() : !m\n"
                f"%keeps = arith.cmpi eq, %k, %i{i} : index\n"
                f"scf.if %keeps {{ {store} }} else {{ scf.if %c {{ {free} }} }} }}",
            }[step]
        )
        self.places[i] = number if step in ("store", "make", "loop") else None

    def take(self, step: str, number: int, i: int) -> None:
        x, other = f"%x{number}", self.random.randrange(3)
        self.load(x, i)
        if step == "move":
            self.lines.append(f"memref.store {x}, %list[%i{other}] : !list")
            self.places[other] = self.places[i]
            return
        a = self.new(f"%a{number}") if step == "select" else ""
        self.lines.append(
            {
                "free": f"scf.if %c {{ memref.dealloc {x} : !m }}",
                "free_at": f"call @free_at(%list, %i{i}) : (!list, index) -> ()",
                "release": f"call @release({x}) : (!m) -> ()",
                "select": f"{x}_or = arith.select %c, {x}, {a} : !m\nmemref.dealloc {x}_or : !m",
            }[step]
        )
        self.places = [None if held == self.places[i] else held for held in self.places]

    def text(self) -> str:
        made = self.random.choice(LISTS)
        self.lines += [f"%i{i} = arith.constant {i} : index" for i in range(3)]
        self.lines.append(f"%list = {made}")
        steps = [self.random.choice(STEPS[:2]), *self.random.sample(STEPS, 3)]
        for number in range(12):
            step, i = self.random.choice(steps), self.random.randrange(3)
            if step in PUTS:
                self.put(step, number, i)
            elif self.places[i] is not None:
                self.take(step, number, i)
        if "alloca" not in made and self.places[0] is not None:
            self.lines.append("call @destroy(%list, %i0) : (!list, index) -> ()")
        return "\n".join(["func.func private @body(%c: i1, %given: !m) {", *self.lines, "return }"])


TEST = """
func.func private @test(%c: i1, %n: index) {
  %given = memref.alloc() : !m
  call @body(%c, %given) : (i1, !m) -> ()
  return
}
"""


def check(seed: int) -> None:
    text = DRIVER.read_text() + HELPERS + Body(seed).text() + TEST
    done = attempt(["tenure-opt", "--symbol-dce", "--buffer-deallocation-pipeline"], text)
    if done.returncode:
        raise CheckError(done.stderr)
    (before,) = native.run("the input", text, ["guard"], "")
    (after,) = native.run("the output", done.stdout, ["guard"], "")
    if after.result != before.result:
        raise CheckError(f"the checksum is {after.result}, not {before.result}\n{text}")
    is_excused = "warning" in done.stderr or "manual_deallocation" in text
    if after.leaks > (before.leaks if is_excused else 0):
        raise CheckError(f"{after.leaks} buffers leak, and {before.leaks} did\n{text}")


if __name__ == "__main__":
    sys.exit(check_each_seed(sys.argv[1], "../dealloc/Inputs/hand_frees.py", check))
