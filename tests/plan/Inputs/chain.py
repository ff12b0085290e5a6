"""usage: chain.py DEPTH

A chain of calls, in which each function holds two buffers of 1 KiB across its call of the next.
"""

import sys

LINK = """\
func.func private @f{level}(%i: index, %x: i64) -> i64 {{
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  memref.store %x, %a[%i] : !m
  %twice = arith.addi %x, %x : i64
  memref.store %twice, %b[%i] : !m
  %y = call @f{below}(%i, %twice) : (index, i64) -> i64
  %sum = call @add(%a, %b, %i, %y) : (!m, !m, index, i64) -> i64
  return %sum : i64
}}"""

ENDS = """\
!m = memref<128xi64>
func.func private @add(%a: !m, %b: !m, %i: index, %z: i64) -> i64 {{
  %x = memref.load %a[%i] : !m
  %y = memref.load %b[%i] : !m
  %both = arith.addi %x, %y : i64
  %sum = arith.addi %both, %z : i64
  return %sum : i64
}}
func.func private @f0(%i: index, %x: i64) -> i64 {{
  return %x : i64
}}
func.func @main() -> i64 {{
  %i = arith.constant 5 : index
  %x = arith.constant 3 : i64
  %y = call @f{depth}(%i, %x) : (index, i64) -> i64
  return %y : i64
}}"""

depth = int(sys.argv[1])
print(ENDS.format(depth=depth))
for level in range(1, depth + 1):
    print(LINK.format(level=level, below=level - 1))
