"""Prints a @test in which a buffer dies amid many branches, which its heir lives right through."""

START = """
func.func private @test(%c: i1, %n: index) {
  %other = memref.alloca() : !m
  %a = memref.alloc() : !m
  %heir = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }"""
BRANCH = """
  scf.if %c {{
    func.call @fill({}) : (!m) -> ()
  }}"""
END = """
  func.call @use(%heir) : (!m) -> ()
  return
}"""

others = BRANCH.format("%other") * 20
print(START + others + BRANCH.format("%a") + others + END)
