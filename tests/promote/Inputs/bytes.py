"""Prints LLVM IR whose functions treat their slots as bytes, at random: `bytes.py SEED`.

Every byte is set before it is read, so the program's output is defined.
"""

import random
import sys

rng = random.Random(int(sys.argv[1]))
SCALARS = {"i8": 1, "i16": 2, "i24": 3, "i32": 4, "i64": 8, "i128": 16, "ptr": 8}
SCALARS |= {"float": 4, "double": 8, "<2 x i32>": 8, "<4 x i8>": 4, "<2 x double>": 16}
AGGREGATES = {"{i16, i16, i32}": 8, "[3 x i16]": 6, "<{i8, i32}>": 5}
SLOTS = {"{i8, i32, ptr}": 16, "[5 x i32]": 20, "i64": 8, "{[2 x {i16, double}], i8}": 40}
SLOTS |= {"<4 x i32>": 16, "<{i8, i64, i16}>": 11, "[24 x i8]": 24, "double": 8}
count = 0


def emit(text):
    global count
    count += 1
    print(f"  %v{count} = {text}")
    return f"%v{count}"


def place(memories, size):
    name, room = rng.choice([memory for memory in memories if memory[1] >= size])
    offset = rng.randint(0, room - size)
    offset -= offset % rng.choice([1, 4, 8])
    return emit(f"getelementptr i8, ptr {name}, i32 {offset}")


def step(memories):
    kind = rng.choice(["move", "move", "move", "set", "copy"])
    size = rng.randint(0, 16)
    if kind == "move":
        name, size = rng.choice(list((SCALARS | AGGREGATES).items()))
        value = emit(f"load {name}, ptr {place(memories, size)}, align 1")
        print(f"  store {name} {value}, ptr {place(memories, size)}, align 1")
    elif kind == "set":
        byte = rng.choice(["0", "-86", "%byte"])
        to = place(memories, size)
        print(f"  call void @llvm.memset.p0.i32(ptr {to}, i8 {byte}, i32 {size}, i1 0)")
    else:
        copy(place(memories, size), place(memories, size), size)


def copy(to, source, size):
    print(f"  call void @llvm.memmove.p0.p0.i32(ptr {to}, ptr {source}, i32 {size}, i1 0)")


def function(number):
    print(f"define void @f{number}(ptr %outside, i8 %byte) {{")
    types = rng.choices(list(SLOTS), k=3)
    slots = [(emit(f"alloca {name}"), SLOTS[name]) for name in types]
    for name, size in slots:
        copy(name, "%outside", size)
    print("  br label %b0")
    for block in range(5):
        print(f"b{block}:")
        for _ in range(rng.randint(0, 3)):
            step([*slots, ("%outside", 64)])
        test = emit("call i1 @coin()")
        print(f"  br i1 {test}, label %b{rng.randint(0, 5)}, label %b{block + 1}")
    print("b5:")
    for name, size in rng.sample(slots, 2):
        copy("%outside", name, rng.randint(1, size))
        print("  call void @show(ptr %outside)")
    print("  ret void\n}")


print("declare i1 @coin()\ndeclare void @show(ptr)\ndeclare ptr @fresh()")
for number in range(30):
    function(number)
print("define i32 @main() {")
for number in range(30):
    print(f"  call void @f{number}(ptr {emit('call ptr @fresh()')}, i8 {number + 100})")
print("  ret i32 0\n}")
