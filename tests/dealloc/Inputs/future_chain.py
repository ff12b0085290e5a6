"""Prints a program in which a future's buffer passes through many choices."""

LENGTH = 120

print("""func.func private @pick(%c: i1) -> i64 {
  %seven = arith.constant 7 : i64
  %token, %future = async.execute -> !async.value<memref<i64>> {
    %a = memref.alloc() : memref<i64>
    memref.store %seven, %a[] : memref<i64>
    async.yield %a : memref<i64>
  }
  %m0 = async.await %future : !async.value<memref<i64>>
  %other = memref.alloca() : memref<i64>
  memref.store %seven, %other[] : memref<i64>""")
for i in range(LENGTH):
    print(f"  %m{i + 1} = arith.select %c, %m{i}, %other : memref<i64>")
print(f"""  %x = memref.load %m0[] : memref<i64>
  %y = memref.load %m{LENGTH}[] : memref<i64>
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}}
func.func @main() -> i64 {{
  %yes = arith.constant true
  %no = arith.constant false
  %x = call @pick(%yes) : (i1) -> i64
  %y = call @pick(%no) : (i1) -> i64
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}}""")
