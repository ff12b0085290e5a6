"""Writes a function whose last merge may hold any of 3,000 buffers."""

TYPE = "memref<10xi8>"
COUNT = 3000

print(f"func.func @chain(%m0: {TYPE}, %x: i32, %y: i32) {{")
for i in range(COUNT):
    print(f"%c{i} = arith.cmpi slt, %x, %y : i32\n%m{i + 1} = scf.if %c{i} -> {TYPE} {{")
    print(f"%new = memref.alloc() : {TYPE}\nmemref.copy %m{i}, %new : {TYPE} to {TYPE}")
    print(f"scf.yield %new : {TYPE}\n}} else {{\nscf.yield %m{i} : {TYPE}\n}}")
print("return\n}")
