"""Writes a function with 40 merges that are live together, each of 10 bytes or of none.
Between them come buffers that their own block frees, which must not add up.
"""

TYPE = "memref<10xi8>"
COUNT = 40

flags = ", ".join(f"%c{i}: i1" for i in range(COUNT))
print(f"func.func @many(%given: {TYPE}, {flags}) {{")
for i in range(COUNT):
    print(f"%m{i} = scf.if %c{i} -> {TYPE} {{")
    print(f"%new = memref.alloc() : {TYPE}\nscf.yield %new : {TYPE}")
    print(f"}} else {{\nscf.yield %given : {TYPE}\n}}")
    print(f"%t{i} = memref.alloc() : {TYPE}\nmemref.dealloc %t{i} : {TYPE}")
for i in range(COUNT):
    print(f"scf.if %c{i} {{\nmemref.dealloc %m{i} : {TYPE}\n}}")
print("return\n}")
