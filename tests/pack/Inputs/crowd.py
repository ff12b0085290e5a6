"""Prints a problem whose mixed alignments keep the search from reaching its bound."""

print("id,lower,upper,size,alignment")
for i in range(200):
    print(f"b{i},{i},{i + 1 + i * 7 % 31},{1 + i * 13 % 50},{(1, 16, 64)[i % 3]}")
