"""usage: many_buffers.py SHAPE COUNT

Writes a function with COUNT buffers, each of which is freed.
"""

import sys
from collections.abc import Iterator


def scratch(i: int) -> str:
    return (
        f"%a{i} = memref.alloc() : !m\n"
        f"func.call @use(%a{i}) : (!m) -> ()\n"
        f"memref.dealloc %a{i} : !m"
    )


def one_loop(count: int) -> Iterator[str]:
    yield "affine.for %i = 0 to %n {"
    yield from (f"scf.if %c {{\n{scratch(i)}\n}}" for i in range(count))
    yield "}"


def loops_of_branches(count: int) -> Iterator[str]:
    yield "cf.br ^b0"
    yield from (f"^b{i}:\n{scratch(i)}\ncf.cond_br %c, ^b{i}, ^b{i + 1}" for i in range(count))
    yield f"^b{count}:"


def nest(count: int) -> Iterator[str]:
    yield from (f"affine.for %i{i} = 0 to %n {{\n{scratch(i)}" for i in range(count))
    yield "}\n" * count


def held_throughout(count: int) -> Iterator[str]:
    yield from (f"%a{i} = memref.alloc() : !m" for i in range(count))
    yield from (f"scf.if %c {{\nfunc.call @use(%a{i}) : (!m) -> ()\n}}" for i in range(count))
    yield from (f"memref.dealloc %a{i} : !m" for i in range(count))


def chain(count: int) -> Iterator[str]:
    yield "affine.for %i = 0 to %n {\n%r0 = memref.alloc() : !m"
    for i in range(1, count):
        yield f"%r{i} = scf.if %c -> !m {{\nmemref.dealloc %r{i - 1} : !m"
        yield f"%a{i} = memref.alloc() : !m\nscf.yield %a{i} : !m"
        yield f"}} else {{\nscf.yield %r{i - 1} : !m\n}}"
    yield f"memref.dealloc %r{count - 1} : !m\n}}"


def one_merge(count: int) -> Iterator[str]:
    yield "%first = memref.alloc() : !m\ncf.br ^head(%first : !m)\n^head(%old: !m):\ncf.br ^b0"
    for i in range(count):
        yield f"^b{i}:\ncf.cond_br %c, ^new{i}, ^b{i + 1}\n^new{i}:\nmemref.dealloc %old : !m"
        yield f"%a{i} = memref.alloc() : !m\ncf.br ^head(%a{i} : !m)"
    yield f"^b{count}:\nfunc.call @use(%old) : (!m) -> ()\nmemref.dealloc %old : !m"


def ladder(count: int) -> Iterator[str]:
    for i in range(count):
        yield f"%a{i} = memref.alloc() : !m\nfunc.call @use(%a{i}) : (!m) -> ()"
        yield f"cf.cond_br %c, ^undo{i}, ^next{i}\n^next{i}:"
    yield from (f"func.call @use(%a{i}) : (!m) -> ()" for i in range(count))
    for i in reversed(range(count)):
        yield f"cf.br ^undo{i}\n^undo{i}:\nmemref.dealloc %a{i} : !m"


SHAPES = {
    shape.__name__: shape
    for shape in (one_loop, loops_of_branches, nest, held_throughout, chain, one_merge, ladder)
}
print("!m = memref<2xi64>\nfunc.func private @use(!m {llvm.nocapture})")
print("func.func @f(%c: i1, %n: index) {")
print(*SHAPES[sys.argv[1]](int(sys.argv[2])), "return\n}", sep="\n")
