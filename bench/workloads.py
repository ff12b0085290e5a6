"""Large modules in the shapes that compilers produce. None frees a buffer, and the length of each
is linear in N."""

from collections.abc import Callable, Iterator
from pathlib import Path

Lines = Iterator[str]
Shape = Callable[[int], Lines]

BUF = "memref<64xf32>"
CONSTANTS = """\
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32"""


def pick(i: int, salt: int, bound: int) -> int:
    """Return a scattered but repeatable number below bound."""
    x = (i * 0x9E3779B1 + salt * 0x85EBCA6B) & 0xFFFFFFFF
    return (((x ^ x >> 15) * 0x2C1B3C6D & 0xFFFFFFFF) >> 8) % bound


def fresh(name: str, source: str, indent: int = 2) -> Lines:
    """Allocate a buffer and initialise it from another."""
    yield f"{' ' * indent}{name} = memref.alloc() : {BUF}"
    yield f"{' ' * indent}memref.copy {source}, {name} : {BUF} to {BUF}"


def positive(name: str, source: str) -> Lines:
    """Compute a condition that depends on the contents of a buffer."""
    yield f"  {name}_v = memref.load {source}[%c0] : {BUF}"
    yield f"  {name} = arith.cmpf ogt, {name}_v, %zero : f32"


def prologue(name: str) -> Lines:
    """Open a function whose first buffer is %b0."""
    yield f"func.func @{name}(%in: {BUF}, %n: index) -> {BUF} {{\n{CONSTANTS}"
    yield from fresh("%b0", "%in")


def functions(n: int) -> Lines:
    """N medium functions with loops, conditionals, subviews and calls."""
    view = "memref<16xf32, strided<[1], offset: 16>>"
    for i in range(n):
        yield from prologue(f"f{i}")
        yield f"""\
  %k = arith.constant {i}.5 : f32
  %tile = memref.alloc() : memref<16xf32>
  %view = memref.subview %b0[16] [16] [1] : {BUF} to {view}
  memref.copy %view, %tile : {view} to memref<16xf32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %b0) -> ({BUF}) {{"""
        yield from fresh("%next", "%acc", 4)
        yield f"""\
    %x = memref.load %tile[%c1] : memref<16xf32>
    %y = memref.load %acc[%c0] : {BUF}
    %scaled = arith.mulf %x, %k : f32
    %z = arith.addf %scaled, %y : f32
    memref.store %z, %next[%c0] : {BUF}
    scf.yield %next : {BUF}
  }}"""
        yield from positive("%p", "%sum")
        yield f"  %r = scf.if %p -> ({BUF}) {{"
        if i % 8:
            yield f"    %t = func.call @f{pick(i, 0, i)}(%sum, %n) : ({BUF}, index) -> {BUF}"
        else:
            yield from fresh("%t", "%in", 4)
        yield f"    scf.yield %t : {BUF}\n  }} else {{\n    scf.yield %sum : {BUF}\n  }}"
        yield f"  return %r : {BUF}\n}}"


def layers(n: int) -> Lines:
    """N dense layers in a straight line, with reshapes and residual connections."""
    mat, cube, weights = "memref<8x64xf32>", "memref<2x4x64xf32>", "memref<64x64xf32>"
    yield "#id = affine_map<(d0, d1, d2) -> (d0, d1, d2)>"
    for i in range(n):
        yield f'memref.global "private" constant @w{i} : {weights} = dense<{i % 7 + 1}.0e-03>'
    yield f"func.func @layers(%x0: {cube}) -> {cube} {{\n  %zero = arith.constant 0.0 : f32"
    for i in range(n):
        yield f"""\
  %w{i} = memref.get_global @w{i} : {weights}
  %flat{i} = memref.collapse_shape %x{i} [[0, 1], [2]] : {cube} into {mat}
  %mm{i} = memref.alloc() {{alignment = 64 : i64}} : {mat}
  linalg.fill ins(%zero : f32) outs(%mm{i} : {mat})
  linalg.matmul ins(%flat{i}, %w{i} : {mat}, {weights}) outs(%mm{i} : {mat})
  %e{i} = memref.expand_shape %mm{i} [[0, 1], [2]] output_shape [2, 4, 64] : {mat} into {cube}
  %x{i + 1} = memref.alloc() {{alignment = 64 : i64}} : {cube}
  linalg.generic {{indexing_maps = [#id, #id, #id],
      iterator_types = ["parallel", "parallel", "parallel"]}}
      ins(%e{i}, %x{i - i % 4} : {cube}, {cube}) outs(%x{i + 1} : {cube}) {{
  ^bb0(%value: f32, %residual: f32, %out: f32):
    %relu = arith.maximumf %value, %zero : f32
    %sum = arith.addf %relu, %residual : f32
    linalg.yield %sum : f32
  }}"""
    yield f"  return %x{n} : {cube}\n}}"


def calls(n: int) -> Lines:
    """N calls, each returning a fresh buffer that the next consumes."""
    yield f"func.func private @step(%in: {BUF}) -> {BUF} {{"
    yield from fresh("%out", "%in")
    yield f"  return %out : {BUF}\n}}"
    yield from prologue("calls")
    for i in range(n):
        yield f"  %b{i + 1} = call @step(%b{i}) : ({BUF}) -> {BUF}"
    yield f"  return %b{n} : {BUF}\n}}"


def diamonds(n: int) -> Lines:
    """N cf.cond_br diamonds, each merging a fresh buffer with an older one."""
    yield from prologue("diamonds")
    for i in range(n):
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^then{i}, ^else{i}\n^then{i}:"
        yield from fresh(f"%t{i}", f"%b{i}")
        yield f"""\
  cf.br ^join{i}(%t{i} : {BUF})
^else{i}:
  memref.store %zero, %b{i}[%c1] : {BUF}
  cf.br ^join{i}(%b{i} : {BUF})
^join{i}(%b{i + 1}: {BUF}):"""
    yield f"  return %b{n} : {BUF}\n}}"


def ifs(n: int) -> Lines:
    """N scf.if ops, each yielding a fresh buffer or an older one."""
    yield from prologue("ifs")
    for i in range(n):
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  %b{i + 1} = scf.if %p{i} -> ({BUF}) {{"
        yield from fresh("%t", f"%b{i}", 4)
        yield f"    scf.yield %t : {BUF}\n  }} else {{"
        yield f"    memref.store %zero, %b{i}[%c1] : {BUF}\n    scf.yield %b{i} : {BUF}\n  }}"
    yield f"  return %b{n} : {BUF}\n}}"


def recurrence(i: int, indent: int) -> Lines:
    """Compute %t from the two buffers, %x and %y, that loop i carries."""
    yield from fresh(f"%t{i}", f"%x{i}", indent)
    yield f"{' ' * indent}%v{i} = memref.load %y{i}[%c0] : {BUF}"
    yield f"{' ' * indent}memref.store %v{i}, %t{i}[%c1] : {BUF}"


def loops(n: int) -> Lines:
    """N scf.for loops that carry two buffers and replace one on each trip."""
    yield from prologue("loops")
    yield from fresh("%a0", "%in")
    for i in range(n):
        yield f"  %a{i + 1}, %b{i + 1} = scf.for %i = %c0 to %n step %c1"
        yield f"      iter_args(%x{i} = %a{i}, %y{i} = %b{i}) -> ({BUF}, {BUF}) {{"
        yield from recurrence(i, 4)
        yield f"    scf.yield %y{i}, %t{i} : {BUF}, {BUF}\n  }}"
    yield f"  return %b{n} : {BUF}\n}}"


def cfloops(n: int) -> Lines:
    """The program of `loops`, lowered to branches."""
    yield from prologue("cfloops")
    yield from fresh("%a0", "%in")
    carried = "%a0, %b0"
    for i in range(n):
        yield f"""\
  cf.br ^head{i}(%c0, {carried} : index, {BUF}, {BUF})
^head{i}(%i{i}: index, %x{i}: {BUF}, %y{i}: {BUF}):
  %more{i} = arith.cmpi slt, %i{i}, %n : index
  cf.cond_br %more{i}, ^body{i}, ^exit{i}
^body{i}:"""
        yield from recurrence(i, 2)
        yield f"  %next{i} = arith.addi %i{i}, %c1 : index"
        yield f"  cf.br ^head{i}(%next{i}, %y{i}, %t{i} : index, {BUF}, {BUF})\n^exit{i}:"
        carried = f"%x{i}, %y{i}"
    yield f"  return %y{n - 1} : {BUF}\n}}"


def wide(n: int) -> Lines:
    """N buffers that all stay live across a graph of 50 blocks with 10 conditional branches."""
    yield from prologue("wide")
    for i in range(1, n):
        yield from fresh(f"%b{i}", "%in")
    for i in range(49):
        yield f"  memref.store %zero, %b{pick(i, 0, n)}[%c1] : {BUF}"
        if i % 5:
            yield f"  cf.br ^bb{i + 1}"
        else:
            yield from positive(f"%p{i}", f"%b{pick(i, 1, n)}")
            yield f"  cf.cond_br %p{i}, ^bb{i + 1}, ^bb{i + 4}"
        yield f"^bb{i + 1}:"
    for i in range(1, n):
        yield f"  memref.copy %b{i}, %b0 : {BUF} to {BUF}"
    yield f"  return %b0 : {BUF}\n}}"


def nest(n: int) -> Lines:
    """Alternate scf.if and scf.for N deep, with a fresh buffer at each level."""
    yield from prologue("nest")
    for i in range(n):
        if i % 2:
            yield f"  %r{i} = scf.for %i{i} = %c0 to %n step %c1"
            yield f"      iter_args(%x{i} = %b{i}) -> ({BUF}) {{"
        else:
            yield from positive(f"%p{i}", f"%b{i}")
            yield f"  %r{i} = scf.if %p{i} -> ({BUF}) {{"
        yield from fresh(f"%b{i + 1}", f"%x{i}" if i % 2 else f"%b{i}")
    for i in reversed(range(n)):
        yield f"  scf.yield %{'b' if i == n - 1 else 'r'}{i + 1} : {BUF}"
        yield "  }" if i % 2 else f"  }} else {{\n  scf.yield %b{i} : {BUF}\n  }}"
    yield f"  return %r0 : {BUF}\n}}"


def declare(name: str, n: int) -> Lines:
    """Open a C function with N initialised `int` variables."""
    yield f"func.func @{name}(%arg: i32, %n: index) -> i32 {{\n{CONSTANTS}"
    yield "  %one = arith.constant 1 : i32"
    yield from (f"  %s{i} = memref.alloca() : memref<i32>" for i in range(n))
    yield from (f"  memref.store %arg, %s{i}[] : memref<i32>" for i in range(n))


def less(tag: str, slot: int, indent: int = 2) -> Lines:
    """Evaluate `slot < 1` into %tag."""
    yield f"{' ' * indent}%{tag}_v = memref.load %s{slot}[] : memref<i32>"
    yield f"{' ' * indent}%{tag} = arith.cmpi slt, %{tag}_v, %one : i32"


def assign(tag: str, slot: int, source: int, indent: int = 2) -> Lines:
    """Execute `slot = source + 1`."""
    yield f"{' ' * indent}%{tag}_v = memref.load %s{source}[] : memref<i32>"
    yield f"{' ' * indent}%{tag} = arith.addi %{tag}_v, %one : i32"
    yield f"{' ' * indent}memref.store %{tag}, %s{slot}[] : memref<i32>"


def slots(n: int) -> Lines:
    """N scalar allocas used by about N blocks of if/else and while statements."""
    yield from declare("slots", n)
    for i in range(0, n, 3):
        if i % 2:
            yield f"  cf.br ^head{i}\n^head{i}:"
            yield from less(f"p{i}", i)
            yield f"  cf.cond_br %p{i}, ^body{i}, ^end{i}\n^body{i}:"
            yield from assign(f"a{i}", (i + 1) % n, pick(i, 0, n))
            yield from assign(f"b{i}", i, i)
            yield f"  cf.br ^head{i}\n^end{i}:"
        else:
            yield from less(f"p{i}", i)
            yield f"  cf.cond_br %p{i}, ^then{i}, ^else{i}\n^then{i}:"
            yield from assign(f"a{i}", (i + 1) % n, pick(i, 0, n))
            yield f"  cf.br ^end{i}\n^else{i}:"
            yield from assign(f"b{i}", (i + 2) % n, i)
            yield f"  cf.br ^end{i}\n^end{i}:"
        yield from assign(f"d{i}", (i + 3) % n, (i + 1) % n)
    yield f"  %result = memref.load %s{n - 1}[] : memref<i32>\n  return %result : i32\n}}"


def scfslots(n: int) -> Lines:
    """N scalar allocas used inside scf.if, scf.for and scf.while regions."""
    yield from declare("scfslots", n)
    for i in range(0, n, 3):
        if i % 9 == 0:
            yield from less(f"p{i}", i)
            yield f"  scf.if %p{i} {{"
            yield from assign("a", (i + 2) % n, i, 4)
            yield "  } else {"
        elif i % 9 == 3:
            yield "  scf.for %i = %c0 to %n step %c1 {"
        else:
            yield "  scf.while : () -> () {"
            yield from less("p", i, 4)
            yield "    scf.condition(%p)\n  } do {"
        yield from assign("a", (i + 1) % n, pick(i, 0, n), 4)
        yield from assign("b", i, i, 4)
        yield "    scf.yield\n  }"
        yield from assign(f"d{i}", (i + 3) % n, (i + 1) % n)
    yield f"  %result = memref.load %s{n - 1}[] : memref<i32>\n  return %result : i32\n}}"


def redundant(n: int) -> Lines:
    """About N loads, stores and arithmetic ops, many repeated, in four long blocks."""
    groups = max(n // 7, 1)
    yield f"func.func @redundant(%a: {BUF}, %b: {BUF}, %k: f32) -> f32 {{"
    yield from (f"  %c{i} = arith.constant {i} : index" for i in range(64))
    yield "  %sum0 = arith.constant 0.0 : f32"
    for i in range(groups):
        if i and i % (groups // 4 + 1) == 0:
            yield f"  cf.br ^bb{i}\n^bb{i}:"
        yield f"""\
  %x{i} = memref.load %a[%c{pick(i, 0, 8)}] : {BUF}
  %y{i} = memref.load %b[%c{pick(i, 1, 64)}] : {BUF}
  %m{i} = arith.mulf %x{i}, %k : f32
  %q{i} = arith.mulf %x{i}, %x{i} : f32
  %t{i} = arith.addf %m{i}, %q{i} : f32
  %u{i} = arith.subf %t{i}, %y{i} : f32
  %sum{i + 1} = arith.addf %sum{i}, %u{i} : f32"""
        if i % 16 == 15:
            yield f"  memref.store %sum{i + 1}, %b[%c{pick(i, 2, 64)}] : {BUF}"
    yield f"  return %sum{groups} : f32\n}}"


def constants(n: int) -> Lines:
    """N weights of 1 MB of hexadecimal text each, and a function that reads them."""
    kind = "memref<131072xf32>"
    digits = "".join(f"{pick(i, 0, 1 << 16):04X}803F" for i in range(131071))
    for i in range(n):
        yield f'memref.global "private" constant @w{i} : {kind} = dense<"0x{i:08X}{digits}">'
    yield f"func.func @constants(%out: {kind}) {{"
    for i in range(n):
        yield f"""\
  %w{i} = memref.get_global @w{i} : {kind}
  %b{i} = memref.alloc() : {kind}
  memref.copy %w{i}, %b{i} : {kind} to {kind}
  memref.copy %b{i}, %out : {kind} to {kind}"""
    yield "  return\n}"


def write(shape: Shape, n: int, folder: Path) -> Path:
    path = folder / f"{shape.__name__}-{n}.mlir"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in shape(n))
    return path


def size_for(shape: Shape, length: int) -> int:
    """The N at which the shape's text has about this many bytes."""
    sample = 400
    return max(length * sample // sum(len(line) + 1 for line in shape(sample)), 4)
