"""usage: run_cases.py FILE [--lower=SCRIPT] flags

Checks the passes on FILE in four ways: with static and with run-time shapes, and with and without
frees. Each way goes through the checks of run_checked.py, and then through FileCheck. Every
`memref.alloc` that is left needs a line that expects it.

A case is a public function `(%x: !m, %y: !m) -> !m`. It is called with two buffers and, unless it
has `llvm.noalias`, with one buffer twice. Its result and both arguments go into the checksum.

The file may use the types of ALIASES, and `%side`, the size of its function's `%x`. For run-time
shapes the types lose their sizes, and `memref.alloc() : !m` takes `%side`.
"""

import re
import sys
from pathlib import Path

from harness import CheckError, pipe
from run_checked import DEALLOCATION, LOWER, check

ALIASES = """\
!m = memref<32x32xi32>
!v = memref<32xi32>
!floats = memref<32x32xf32>
!flat = memref<1024xi32>
#each = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
"""

DRIVER = """\
func.func private @scramble(%out: !m, %seed: i32) {
  linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]}
      outs(%out : !m) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %at = affine.apply affine_map<(i, j) -> (i * 37 + j + 1)>(%i, %j)
    %number = arith.index_cast %at : index to i32
    %new = arith.muli %number, %seed : i32
    linalg.yield %new : i32
  }
  return
}
func.func private @digest(%in: !m, %sum: memref<i64>) {
  linalg.reduce ins(%in : !m) outs(%sum : memref<i64>) dimensions = [0, 1] (%e: i32, %old: i64) {
    %prime = arith.constant 1000003 : i64
    %wide = arith.extui %e : i32 to i64
    %scaled = arith.muli %old, %prime : i64
    %new = arith.addi %scaled, %wide : i64
    linalg.yield %new : i64
  }
  return
}
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  %sum = memref.alloca() : memref<i64>
  memref.store %zero, %sum[] : memref<i64>
  %first = memref.alloca() : memref<32x32xi32>
  %second = memref.alloca() : memref<32x32xi32>
  %a = memref.cast %first : memref<32x32xi32> to !m
  %b = memref.cast %second : memref<32x32xi32> to !m
CALLS
  %result = memref.load %sum[] : memref<i64>
  return %result : i64
}
"""


def call(case: str, second: str) -> str:
    result = f"%{case}_{second}"
    lines = [
        "call @scramble(%a, %three) : (!m, i32) -> ()",
        "call @scramble(%b, %seven) : (!m, i32) -> ()",
        f"{result} = call @{case}(%a, %{second}) : (!m, !m) -> !m",
        *(f"call @digest({each}, %sum) : (!m, memref<i64>) -> ()" for each in (result, "%a", "%b")),
    ]
    return "\n".join(lines)


def with_run_time_shapes(cases: str) -> str:
    cases = re.sub(r"(alloca?)\(\)(.* : !(m|floats))$", r"\1(%side, %side)\2", cases, flags=re.M)
    cases = re.sub(r"(alloca?)\(\)(.* : !v)$", r"\1(%side)\2", cases, flags=re.MULTILINE)
    cases = re.sub(r"strided<\[32, 1\], offset: \d\d+", "strided<[?, 1], offset: ?", cases)
    return re.sub(r"\d+x", "?x", ALIASES) + cases.replace("strided<[32, 1]", "strided<[?, 1]")


def program(cases: str, dynamic: bool) -> str:
    side = r"\g<0> %axis = arith.constant 0 : index  %side = memref.dim %x, %axis : !m"
    cases = re.sub(r"^func\.func .*%x: !m.*\{$", side, cases, flags=re.MULTILINE)
    calls = [
        call(name, second)
        for name, rest in re.findall(r"^func\.func @(\w+)(.*)", cases, re.MULTILINE)
        for second in ("b" if "llvm.noalias" in rest else "ba")
    ]
    if not calls:
        sys.exit("there is no case")
    head = with_run_time_shapes(cases) if dynamic else ALIASES + cases
    return head + DRIVER.replace("CALLS", "\n".join(calls))


def check_one_way(path: str, flags: list[str], dynamic: bool, frees: bool) -> None:
    text = program(Path(path).read_text(encoding="utf-8"), dynamic)
    lowering = [flag for flag in flags if flag.startswith(LOWER)]
    passes = [DEALLOCATION] * frees + flags[len(lowering) :]
    check(text, lowering + passes)
    matcher = ["FileCheck", path, "--implicit-check-not=memref.alloc("]
    pipe("matching", matcher, pipe("transforming", ["tenure-opt", *passes], text))


def main() -> int:
    path, *flags = sys.argv[1:]
    status = 0
    for shapes in ("static", "run-time"):
        for frees in (False, True):
            try:
                check_one_way(path, flags, shapes == "run-time", frees)
            except CheckError as error:
                way = f"{shapes} shapes and {'frees' if frees else 'no frees'}"
                print(f"{path}: with {way}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
