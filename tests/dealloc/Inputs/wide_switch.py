"""usage: wide_switch.py COUNT

Prints a @test whose callee has COUNT buffers, and a switch with a case that uses each of them.
"""

import sys

count = int(sys.argv[1])
print("func.func @work(%k: i32) {")
for i in range(count):
    print(f"%b{i} = memref.alloc() : !m\ncall @fill(%b{i}) : (!m) -> ()")
cases = ", ".join(f"{i}: ^case{i}" for i in range(count))
print(f"cf.br ^choose\n^choose:\ncf.switch %k : i32, [default: ^done, {cases}]")
for i in range(count):
    print(f"^case{i}:\ncall @use(%b{i}) : (!m) -> ()\ncf.br ^done")
print(f"""^done:
  return
}}
func.func private @test(%c: i1, %n: index) {{
  %end = arith.constant {count + 1} : index
  %four = arith.constant 4 : index
  scf.for %i = %n to %end step %four {{
    %k = arith.index_cast %i : index to i32
    func.call @work(%k) : (i32) -> ()
  }}
  return
}}""")
