"""usage: many_exits.py SEED COUNT

Prints a @test whose callee has COUNT buffers that are live across about as many early exits. The
exits return, fail or go round a loop again, some after a loop of their own. The test takes each.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
count = int(sys.argv[2])
LABELS = ["leave", "failed", "again"]
rng.shuffle(LABELS)


def define(i):
    """A quarter of the buffers turn out never to be owned, so some cleanups free nothing."""
    is_lent = count // 2 <= i < count * 3 // 4
    if not is_lent and rng.random() < 0.9:
        return f"%b{i} = memref.alloc() : !m"
    other = f"%b{rng.randrange(i)}" if i and rng.random() < 0.2 else "%lent"
    return f"""%b{i} = scf.if {"%false" if is_lent else "%c"} -> !m {{
      %new = memref.alloc() : !m
      scf.yield %new : !m
    }} else {{
      scf.yield {other} : !m
    }}"""


def leave(i):
    """The branch's target for this exit, and any block that it needs."""
    label = LABELS[0] if rng.random() < 0.8 else rng.choice(LABELS)
    if label != "leave" and rng.random() < 0.5:
        return f"^{label}(%k{i} : index)", ""
    body = f"scf.if %c {{ func.call @use(%b{i}) : (!m) -> () }}" if rng.random() < 0.2 else ""
    if rng.random() < 0.1:
        body += f"""
        cf.br ^wait{i}(%c : i1)
        ^wait{i}(%more{i}: i1):
        cf.cond_br %more{i}, ^wait{i}(%false : i1), ^waited{i}
        ^waited{i}:"""
    result = "%lent" if rng.random() < 0.97 else f"%b{i}"
    end = f"return %k{i}, {result} : index, !m"
    if label != "leave":
        end = f"cf.br ^{label}(%k{i} : index)"
    return f"^exit{i}", f"^exit{i}:\n{body}\n{end}"


print("""
func.func @work(%c: i1, %which: index, %lent: !m) -> (index, !m) {
  %false = arith.constant false
  %none = arith.constant -1 : index
  cf.br ^start(%which : index)
^again(%from: index):
  cf.br ^start(%none : index)
^failed(%code: index):
  return %code, %lent : index, !m
^start(%k: index):""")
last_uses = [rng.randrange(min(i + count // 2, count), count + 1) for i in range(count)]
for i in range(count):
    target, block = leave(i)
    print(f"{define(i)}\ncall @fill(%b{i}) : (!m) -> ()\n%k{i} = arith.constant {i} : index")
    if rng.random() < 0.8:
        print(f"%p{i} = arith.cmpi eq, %k, %k{i} : index\ncf.cond_br %p{i}, {target}, ^next{i}")
    else:
        print(f"%p{i} = arith.cmpi ne, %k, %k{i} : index\ncf.cond_br %p{i}, ^next{i}, {target}")
    print(f"{block}\n^next{i}:")
    for k in range(count):
        if last_uses[k] == i + 1:
            print(f"call @use(%b{k}) : (!m) -> ()")
print(f"""
  return %none, %lent : index, !m
}}
func.func private @test(%c: i1, %n: index) {{
  %lent = memref.get_global @table : !m
  %end = arith.constant {count + 1} : index
  %four = arith.constant 4 : index
  scf.for %k = %n to %end step %four {{
    %code, %result = func.call @work(%c, %k, %lent) : (i1, index, !m) -> (index, !m)
    %wide = arith.index_cast %code : index to i64
    func.call @mix(%wide) : (i64) -> i64
    func.call @read(%result) : (!m) -> ()
  }}
  return
}}""")
