"""Prints a function that returns a new buffer or its argument, and then thousands of numbers."""

COUNT = 5000
types = ", ".join(["memref<f32>"] + ["index"] * COUNT)
values = ", ".join(["%either"] + ["%n"] * COUNT)
print(f"""
func.func private @many(%c: i1, %m: memref<f32>, %n: index) -> ({types}) {{
  %either = scf.if %c -> memref<f32> {{
    %new = memref.alloc() : memref<f32>
    scf.yield %new : memref<f32>
  }} else {{
    scf.yield %m : memref<f32>
  }}
  return {values} : {types}
}}""")
