"""Prints two functions whose long names differ only at the end."""

for size in (8, 80):
    print(f"func.func @{'x' * 300}{size}() {{")
    print(f"  %a = memref.alloc() : memref<{size}xi8>")
    print("  return\n}")
