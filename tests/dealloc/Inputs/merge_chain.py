"""usage: merge_chain.py plain|shifted

Prints a @test in which a buffer dies while the last of a long chain of merges may still hold it.
With `shifted`, the buffer enters the chain through a memref.view, which changes its address.
"""

import sys

LINKS = 120

START = """
// AT-MOST: memref.copy=0 peak=96
func.func private @test(%c: i1, %n: index) {
  %shift = arith.constant 16 : index
  %a = memref.alloc() : memref<32xi8>"""
ENTRIES = {
    "plain": """
  %m0 = memref.reinterpret_cast %a to offset: [0], sizes: [16], strides: [1]
      : memref<32xi8> to memref<16xi8>""",
    "shifted": """
  %m0 = memref.view %a[%shift][] : memref<32xi8> to memref<16xi8>""",
}
LINK = """
  %k{this} = arith.constant {count} : index
  %keeps{this} = arith.cmpi ne, %n, %k{this} : index
  %m{this} = scf.if %keeps{this} -> memref<16xi8> {{
    scf.yield %m{last} : memref<16xi8>
  }} else {{
    %new = memref.alloc() : memref<16xi8>
    scf.yield %new : memref<16xi8>
  }}"""
END = """
  %mark = arith.constant 1 : i8
  affine.store %mark, %a[0] : memref<32xi8>
  affine.store %mark, %a[16] : memref<32xi8>
  %byte = affine.load %m{last}[0] : memref<16xi8>
  %value = arith.extui %byte : i8 to i64
  func.call @mix(%value) : (i64) -> i64
  return
}}"""

links = "".join(LINK.format(this=i + 1, last=i, count=i + 2) for i in range(LINKS))
print(START + ENTRIES[sys.argv[1]] + links + END.format(last=LINKS))
