"""usage: chain.py LENGTH [punned]

Writes a function in which each slot holds the address of the one before it. With `punned`, each
slot is declared as an i64.
"""

import sys

length, element = int(sys.argv[1]), "i64" if sys.argv[2:] else "!llvm.ptr"
print("llvm.func @chain(%c: i1, %one: i32, %s0: !llvm.ptr) -> !llvm.ptr {")
for i in range(1, length + 1):
    store = f"llvm.store %s{i - 1}, %s{i} : !llvm.ptr, !llvm.ptr"
    print(f"%s{i} = llvm.alloca %one x {element} : (i32) -> !llvm.ptr")
    print(f"scf.if %c {{ {store} }} else {{ {store} }}")
for i in range(length, 0, -1):
    print(f"%l{i - 1} = llvm.load %{'s' if i == length else 'l'}{i} : !llvm.ptr -> !llvm.ptr")
print("llvm.return %l0 : !llvm.ptr\n}")
