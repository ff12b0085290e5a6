"""Prints a program with so many buffers and cases that alias classes share variables."""

COUNT = 400
SLOT = "memref<i32>"

print("func.func @pick(%n: index, %x: i32, %y: i32) -> i32 {")
for i in range(COUNT):
    print(f"%a{i} = memref.alloca() : {SLOT}")
    print(f"memref.store %x, %a{i}[] : {SLOT}")
print("scf.index_switch %n")
for i in range(COUNT):
    print(f"case {i} {{")
    print(f"memref.store %x, %a{i}[] : {SLOT}")
    print(f"memref.store %y, %a{i}[] : {SLOT}")
    print(f"%near = memref.load %a{i}[] : {SLOT}")
    print("vector.print %near : i32\nscf.yield\n}")
print("default {}\n%s0 = arith.constant 0 : i32")
for i in range(COUNT):
    print(f"%far{i} = memref.load %a{i}[] : {SLOT}")
    print(f"%s{i + 1} = arith.addi %s{i}, %far{i} : i32")
print(f"return %s{COUNT} : i32\n}}")
