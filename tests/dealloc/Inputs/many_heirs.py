"""usage: many_heirs.py SHAPE SEED COUNT

Prints a @test in which COUNT merges are live at once. With `choices`, each picks among earlier
buffers and merges. With `moves`, a loop shuffles its buffers and replaces one on each trip.
"""

import random
import sys

rng = random.Random(int(sys.argv[2]))
count = int(sys.argv[3])


def condition(i):
    return f"""%k{i} = arith.constant {rng.randrange(4)} : index
    %q{i} = arith.cmpi ult, %k{i}, %n : index
    %p{i} = arith.xori %q{i}, %c : i1"""


def choice(i):
    one, other = (f"%b{rng.randrange(i)}" for _ in range(2))
    new = "%new = memref.alloc() : !m\nscf.yield %new : !m"
    loop = f"%b{i} = scf.for %i = %c0 to %n step %c1 iter_args(%x = {one}) -> !m {{"
    return rng.choice(
        [
            f"%b{i} = memref.alloc() : !m",
            f"%b{i} = arith.select %p{i}, {one}, {other} : !m",
            f"%b{i} = scf.if %p{i} -> !m {{ scf.yield {one} : !m }} else {{ {new} }}",
            f"{loop} func.call @use(%x) : (!m) -> ()\n{new} }}",
            f"{loop} %y = arith.select %p{i}, %x, {other} : !m\nscf.yield %y : !m }}",
            f"cf.cond_br %p{i}, ^j{i}({one} : !m), ^j{i}({other} : !m)\n^j{i}(%b{i}: !m):",
        ]
    )


def choices():
    print("%b0 = memref.alloc() : !m")
    for i in range(1, count):
        print(f"{condition(i)}\n{choice(i)}")
    return [f"%b{i}" for i in range(count)]


def moves():
    types = ", ".join(["!m"] * count)
    inits = ", ".join(f"%x{i} = %b{i}" for i in range(count))
    yields = ["%new", *(f"%x{i}" for i in range(1, count))]
    rng.shuffle(yields)
    for i in range(count):
        print(f"%b{i} = memref.alloc() : !m\ncall @fill(%b{i}) : (!m) -> ()")
    print(f"""%r:{count} = scf.for %i = %c0 to %n step %c1 iter_args({inits}) -> ({types}) {{
      %new = memref.alloc() : !m
      memref.copy %x0, %new : !m to !m
      scf.yield {", ".join(yields)} : {types}
    }}""")
    return [f"%r#{i}" for i in range(count)]


print("""func.func private @test(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index""")
buffers = {"choices": choices, "moves": moves}[sys.argv[1]]()
rng.shuffle(buffers)
for buffer in buffers:
    use = f"func.call @use({buffer}) : (!m) -> ()"
    print(use if rng.random() < 0.7 else f"scf.if %c {{ {use} }}")
print("return\n}")
