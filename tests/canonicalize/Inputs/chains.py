"""Prints functions in which each of many steps can be simplified only after the one before."""

STEPS = 1000


def diamonds() -> None:
    print("func.func @diamonds(%x: i1) -> i1 {\n%true = arith.constant true")
    print("cf.br ^j0(%true : i1)")
    for i in range(STEPS):
        print(f"^j{i}(%c{i}: i1):\ncf.cond_br %c{i}, ^j{i + 1}(%c{i} : i1), ^j{i + 1}(%x : i1)")
    print(f"^j{STEPS}(%r: i1):\nreturn %r : i1\n}}")


def conditionals() -> None:
    print("func.func @conditionals(%x: i1) -> i1 {\n%c0 = arith.constant true")
    for i in range(STEPS):
        print(f"%c{i + 1} = scf.if %c{i} -> i1 {{\nscf.yield %c{i} : i1")
        print("} else {\nscf.yield %x : i1\n}")
    print(f"return %c{STEPS} : i1\n}}")


def nested_loops() -> None:
    print("func.func @nested_loops(%n: index, %m: index, %a0: i1) -> i1 {")
    for i in range(STEPS):
        print(f"%r{i} = scf.for %i{i} = %n to %m step %m iter_args(%a{i + 1} = %a{i}) -> i1 {{")
    print(f"%r{STEPS} = arith.andi %a{STEPS}, %a{STEPS} : i1")
    for i in range(STEPS, 0, -1):
        print(f"scf.yield %r{i} : i1\n}}")
    print("return %r0 : i1\n}")


def nested_empty_arms() -> None:
    print("func.func @nested_empty_arms(%x: i32, %y: i32) {\ncf.br ^t0")
    for i in range(STEPS):
        print(f"^t{i}:\n%c{i} = arith.cmpi slt, %x, %y : i32\ncf.cond_br %c{i}, ^t{i + 1}, ^end")
    print(f"^t{STEPS}:\ncf.br ^end\n^end:\nreturn\n}}")


diamonds()
conditionals()
nested_loops()
nested_empty_arms()
