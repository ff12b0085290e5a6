"""usage: crowd.py [nested|invalid]

Writes many functions that compete for all that threads share: new allocators, flags in
signatures, wrappers, symbol tables, warnings, and the writer.
"""

import random
import sys

KIND = sys.argv[1] if len(sys.argv) > 1 else "plain"
COUNT = 240
SPACES = 12
chance = random.Random(1)


def function(index: int) -> str:
    space = index % SPACES
    buffer = f"memref<4xf32, {space + 1}>"
    # Mostly an earlier function, and otherwise any, which makes cycles.
    callee = chance.randrange(space, COUNT if index % 7 == 0 else index + 1, SPACES)
    call = f"func.call @f{callee}(%c, %in) : (i1, !buffer) -> !buffer"
    allocate = "gpu.alloc" if chance.random() < 0.3 else "memref.alloc"
    returned = "%c : i1" if KIND == "invalid" and index % 50 == 49 else "%r : !buffer"
    return f"""
func.func {chance.choice(["private ", ""])}@f{index}(%c: i1, %in: !buffer) -> !buffer {{
  %zero = arith.constant 0 : index
  %slot = memref.alloca() : memref<f32>
  %x = memref.load %slot[] : memref<f32>
  %table = memref.get_global @table : !table
  %kept = memref.alloc() : memref<{index + 1}xi8>
  {f'"other.keep"(%kept) : (memref<{index + 1}xi8>) -> ()' if index % 3 == 0 else ""}
  %a = {allocate}() : !buffer
  memref.store %x, %a[%zero] : !buffer
  %r = scf.if %c -> !buffer {{
    scf.yield %a : !buffer
  }} else {{
    %b = {call if index >= 4 * SPACES else "memref.cast %in : !buffer to !buffer"}
    scf.yield %b : !buffer
  }}
  return {returned}
}}""".replace("!buffer", buffer)


# The constant is larger than a thread's buffer.
ops = [function(index) for index in range(COUNT)]
ops.insert(COUNT // 2, f'memref.global @table : !table = dense<"0x{"5A" * 400_000}">')
body = "\n".join(ops)
print("!table = memref<400000xi8>")
print(
    f"module {{\nmodule @a {{{body}\n}}\nmodule @b {{{body}\n}}\n}}" if KIND == "nested" else body
)
