"""Modules that each stretch one dimension, to expose steps that are worse than linear."""

from workloads import BUF, CONSTANTS, Lines, assign, declare, fresh, pick, positive, prologue

CALL = f"({BUF}, index) -> {BUF}"


def many_buffers(n: int) -> Lines:
    for i in range(1, n + 1):
        yield from fresh(f"%b{i}", "%in")


def use_all(n: int, name: str = "%b") -> Lines:
    """Ends the function with a use of each buffer."""
    for i in range(1, n + 1):
        yield f"  func.call @read({name}{i}) : ({BUF}) -> ()"
    yield f"  return %b0 : {BUF}\n}}"
    yield f"""\
func.func private @read(%b: {BUF}) {{
  %c0 = arith.constant 0 : index
  %x = memref.load %b[%c0] : {BUF}
  vector.print %x : f32
  return
}}"""


def across_tests(name: str, n: int, taken: str, body: str, onward: str) -> Lines:
    """N buffers, and a test of each: `body` is the block `taken`, and `onward` is the other way."""
    yield from prologue(name)
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^{taken}{i}, ^{onward}{i}\n^{taken}{i}:"
        yield f"{body.format(i=i, BUF=BUF)}\n^{onward}{i}:"
    yield from use_all(n)


def listed(pattern: str, n: int) -> str:
    return ", ".join(pattern.format(i) for i in range(1, n + 1))


def block(n: int) -> Lines:
    """One block of N short-lived buffers."""
    yield from prologue("block")
    for i in range(n):
        yield from fresh(f"%b{i + 1}", f"%b{i}")
        yield f"  %v{i} = memref.load %b{i}[%c0] : {BUF}"
        yield f"  memref.store %v{i}, %b{i + 1}[%c1] : {BUF}"
    yield f"  return %b{n} : {BUF}\n}}"


def alive(n: int) -> Lines:
    """N buffers alive at once in one block."""
    yield from prologue("alive")
    yield from many_buffers(n)
    yield from use_all(n)


def staggered(n: int) -> Lines:
    """N buffers of many sizes, whose lifetimes overlap at random."""
    kinds = [f"memref<{512 + 16 * pick(i, 0, 64)}xf32>" for i in range(n)]
    yield f"func.func @staggered(%x: f32, %i: index) {{\n{CONSTANTS}"
    for i, kind in enumerate(kinds):
        old = pick(i, 1, i + 1)
        yield f"  %b{i} = memref.alloc() : {kind}\n  memref.store %x, %b{i}[%c0] : {kind}"
        yield f"  %v{i} = memref.load %b{old}[%i] : {kinds[old]}\n  vector.print %v{i} : f32"
    yield "  return\n}"


def across_loops(n: int) -> Lines:
    """N buffers alive across N loops."""
    yield from prologue("across_loops")
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield "  scf.for %i = %c0 to %n step %c1 {"
        yield f"    memref.store %zero, %b{i}[%i] : {BUF}\n  }}"
    yield from use_all(n)


def across_branches(n: int) -> Lines:
    """N buffers alive across N branches."""
    body = "  memref.store %zero, %b{i}[%c1] : {BUF}\n  cf.br ^join{i}"
    return across_tests("across_branches", n, "then", body, "join")


def loop_body(n: int) -> Lines:
    """One loop with N temporary buffers and N invariant loads."""
    yield from prologue("loop_body")
    yield "  %c8 = arith.constant 8 : index\n  scf.for %i = %c0 to %c8 step %c1 {"
    for i in range(n):
        yield from fresh(f"%t{i}", "%b0")
        yield f"  %k{i} = arith.constant {i % 64} : index"
        yield f"  %v{i} = memref.load %in[%k{i}] : {BUF}"
        yield f"  memref.store %v{i}, %t{i}[%i] : {BUF}"
        yield f"  memref.copy %t{i}, %b0 : {BUF} to {BUF}"
    yield f"  }}\n  return %b0 : {BUF}\n}}"


def branch_nest(n: int) -> Lines:
    """Loops made of branches, N deep, with a buffer at each level."""
    yield from prologue("branch_nest")
    for i in range(n):
        yield f"  cf.br ^head{i}\n^head{i}:"
        yield from fresh(f"%b{i + 1}", f"%b{i}")
    for i in reversed(range(n)):
        yield f"  memref.copy %b{i + 1}, %b{i} : {BUF} to {BUF}"
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^head{i}, ^exit{i}\n^exit{i}:"
    yield f"  return %b0 : {BUF}\n}}"


def selects(n: int) -> Lines:
    """A chain of N choices between a new buffer and the last choice."""
    yield from prologue("selects")
    for i in range(n):
        yield from positive(f"%p{i}", f"%b{i}")
        yield from fresh(f"%t{i}", f"%b{i}")
        yield f"  %b{i + 1} = arith.select %p{i}, %t{i}, %b{i} : {BUF}"
    yield f"  return %b{n} : {BUF}\n}}"


def views(n: int) -> Lines:
    """A chain of N views, each of which is read and written."""
    kind = "memref<?xf32, strided<[1], offset: ?>>"
    yield from prologue("views")
    yield f"  %w0 = memref.cast %b0 : {BUF} to {kind}"
    for i in range(n):
        yield f"  %w{i + 1} = memref.subview %w{i}[1] [%n] [1] : {kind} to {kind}"
        yield f"  %v{i} = memref.load %w{i + 1}[%c1] : {kind}"
        yield f"  memref.store %v{i}, %w{i + 1}[%c0] : {kind}"
    yield f"  return %b0 : {BUF}\n}}"


def call_chain(n: int) -> Lines:
    """N private functions, each of which returns what the next returns."""
    for i in range(n):
        yield f"func.func {'private ' * bool(i)}@f{i}(%in: {BUF}, %n: index) -> {BUF} {{"
        yield from fresh("%b", "%in")
        if i + 1 < n:
            yield f"  %r = call @f{i + 1}(%b, %n) : {CALL}"
        yield f"  return {'%r' if i + 1 < n else '%b'} : {BUF}\n}}"


def call_cycle(n: int) -> Lines:
    """N private functions in one cycle, of which only one may return its argument."""
    for i in range(n):
        yield f"func.func private @f{i}(%in: {BUF}, %n: index) -> {BUF} {{\n{CONSTANTS}"
        yield from positive("%p", "%in")
        yield f"  %r = scf.if %p -> ({BUF}) {{"
        yield f"  %t = func.call @f{(i + 1) % n}(%in, %n) : {CALL}\n  scf.yield %t : {BUF}"
        yield "  } else {"
        yield from fresh("%t", "%in")
        yield f"  scf.yield {'%t' if i else '%in'} : {BUF}\n  }}\n  return %r : {BUF}\n}}"
    yield from prologue("call_cycle")
    yield f"  %r = call @f0(%b0, %n) : {CALL}\n  return %r : {BUF}\n}}"


def branch_switch(n: int) -> Lines:
    """A cf.switch of N cases, each of which passes a new buffer to one block."""
    yield from prologue("branch_switch")
    yield "  %k = arith.index_cast %n : index to i32"
    yield f"  cf.switch %k : i32, [default: ^join(%b0 : {BUF}), {listed('{0}: ^case{0}', n)}]"
    for i in range(1, n + 1):
        yield f"^case{i}:"
        yield from fresh(f"%b{i}", "%b0")
        yield f"  cf.br ^join(%b{i} : {BUF})"
    yield f"^join(%r: {BUF}):\n  return %r : {BUF}\n}}"


def region_switch(n: int) -> Lines:
    """An scf.index_switch of N cases, each of which yields a new buffer."""
    yield from prologue("region_switch")
    yield f"  %r = scf.index_switch %n -> {BUF}"
    for i in range(n):
        yield f"  case {i} {{"
        yield from fresh("%t", "%b0")
        yield f"  scf.yield %t : {BUF}\n  }}"
    yield f"  default {{\n  scf.yield %in : {BUF}\n  }}\n  return %r : {BUF}\n}}"


def returns(n: int) -> Lines:
    """N early returns, each of a new buffer."""
    yield from prologue("returns")
    for i in range(n):
        yield from fresh(f"%b{i + 1}", f"%b{i}")
        yield from positive(f"%p{i}", f"%b{i + 1}")
        yield f"  cf.cond_br %p{i}, ^leave{i}, ^next{i}\n^leave{i}:"
        yield f"  return %b{i + 1} : {BUF}\n^next{i}:"
    yield f"  return %b{n} : {BUF}\n}}"


def exits(n: int) -> Lines:
    """N buffers alive across N early returns."""
    return across_tests("exits", n, "leave", "  return %b0 : {BUF}", "next")


def failures(n: int) -> Lines:
    """N allocations that all live to the end, after each of which a failure returns."""
    yield from prologue("failures")
    for i in range(1, n + 1):
        yield from fresh(f"%b{i}", "%in")
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^failed, ^next{i}\n^next{i}:"
    yield f"  cf.br ^done\n^failed:\n  return %b0 : {BUF}\n^done:"
    yield from use_all(n)


def exposed_exits(n: int) -> Lines:
    """N buffers alive across N early returns, each of which unseen code is given."""
    yield f"func.func private @submit({BUF}) -> i1"
    yield from prologue("exposed_exits")
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield f"  %p{i} = func.call @submit(%b{i}) : ({BUF}) -> i1"
        yield f"  cf.cond_br %p{i}, ^leave{i}, ^next{i}\n^leave{i}:"
        yield f"  return %b0 : {BUF}\n^next{i}:"
    yield from use_all(n)


def switch_exits(n: int) -> Lines:
    """N buffers alive across one cf.switch, whose N cases each return."""
    yield from prologue("switch_exits")
    yield from many_buffers(n)
    yield "  %k = arith.index_cast %n : index to i32"
    yield f"  cf.switch %k : i32, [default: ^next, {listed('{0}: ^case{0}', n)}]"
    for i in range(1, n + 1):
        yield f"^case{i}:\n  memref.copy %b{i}, %b0 : {BUF} to {BUF}\n  return %b0 : {BUF}"
    yield "^next:"
    yield from use_all(n)


def freed_ladder(n: int) -> Lines:
    """N allocations, after each of which a failure jumps into a ladder of the input's own frees."""
    yield from prologue("freed_ladder")
    for i in range(1, n + 1):
        yield from fresh(f"%b{i}", "%in")
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^undo{i}, ^next{i}\n^next{i}:"
    yield from (f"  memref.copy %b{i}, %b0 : {BUF} to {BUF}" for i in range(1, n + 1))
    for i in range(n, 0, -1):
        yield f"  cf.br ^undo{i}\n^undo{i}:\n  memref.dealloc %b{i} : {BUF}"
    yield f"  return %b0 : {BUF}\n}}"


def loop_nest(n: int) -> Lines:
    """Structured loops N deep, with a buffer at each level."""
    yield from prologue("loop_nest")
    for i in range(n):
        yield f"  scf.for %i{i} = %c0 to %n step %c1 {{"
        yield from fresh(f"%b{i + 1}", f"%b{i}")
        yield f"  %v{i} = memref.load %in[%i{i}] : {BUF}"
        yield f"  memref.store %v{i}, %b{i + 1}[%i{i}] : {BUF}"
    for i in reversed(range(n)):
        yield f"  memref.copy %b{i + 1}, %b{i} : {BUF} to {BUF}\n  }}"
    yield f"  return %b0 : {BUF}\n}}"


def nested_calls(n: int) -> Lines:
    """Structured loops N deep, with a call at each level, and N buffers that they write."""
    yield from prologue("nested_calls")
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield f"  scf.for %i{i} = %c0 to %n step %c1 {{"
        yield f"  memref.store %zero, %b{i}[%i{i}] : {BUF}"
        yield f"  func.call @read(%b{i}) : ({BUF}) -> ()"
    yield "  }" * n
    yield from use_all(n)


def tasks(n: int) -> Lines:
    """N tasks that are all started before any is awaited."""
    yield from prologue("tasks")
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield f"  %t{i} = async.execute {{"
        yield f"    memref.store %zero, %b{i}[%c0] : {BUF}\n    async.yield\n  }}"
    yield from (f"  async.await %t{i} : !async.token" for i in range(1, n + 1))
    yield from use_all(n)


def task_group(n: int) -> Lines:
    """N tasks that are awaited as one group."""
    yield from prologue("task_group")
    yield from many_buffers(n)
    yield "  %group = async.create_group %n : !async.group"
    for i in range(1, n + 1):
        yield f"  %t{i} = async.execute {{"
        yield f"    memref.store %zero, %b{i}[%c0] : {BUF}\n    async.yield\n  }}"
        yield f"  %rank{i} = async.add_to_group %t{i}, %group : !async.token"
    yield "  async.await_all %group"
    yield from use_all(n)


def transfers(n: int) -> Lines:
    """N transfers pending at once, each with its own element of one buffer of tags."""
    tags = f"memref<{n + 1}xi32>"
    yield from prologue("transfers")
    yield from many_buffers(n)
    yield f"  %tags = memref.alloc() : {tags}"
    for i in range(1, n + 1):
        yield f"  %k{i} = arith.constant {i} : index"
        yield f"  memref.dma_start %in[%c0], %b{i}[%c0], %n, %tags[%k{i}] : {BUF}, {BUF}, {tags}"
    yield from (f"  memref.dma_wait %tags[%k{i}], %n : {tags}" for i in range(1, n + 1))
    yield from use_all(n)


def one_tag(n: int) -> Lines:
    """N transfers in turn, which all use one tag."""
    tag = "memref<1xi32>"
    yield from prologue("one_tag")
    yield f"  %tag = memref.alloc() : {tag}"
    for i in range(n):
        yield f"  %b{i + 1} = memref.alloc() : {BUF}"
        yield f"  memref.dma_start %b{i}[%c0], %b{i + 1}[%c0], %n, %tag[%c0] : {BUF}, {BUF}, {tag}"
        yield f"  memref.dma_wait %tag[%c0], %n : {tag}"
    yield f"  return %b{n} : {BUF}\n}}"


def results(n: int) -> Lines:
    """A private function that returns N new buffers."""
    types = listed(BUF, n)
    yield f"func.func private @make(%in: {BUF}) -> ({types}) {{"
    yield from many_buffers(n)
    yield f"  return {listed('%b{}', n)} : {types}\n}}"
    yield from prologue("results")
    yield f"  {listed('%b{}', n)} = call @make(%in) : ({BUF}) -> ({types})"
    yield from use_all(n)


def arguments(n: int) -> Lines:
    """A private function that takes N buffers, writes to each and returns them all."""
    types = listed(BUF, n)
    yield f"func.func private @pass({listed('%a{}: ' + BUF, n)}) -> ({types}) {{\n{CONSTANTS}"
    yield from (f"  memref.store %zero, %a{i}[%c0] : {BUF}" for i in range(1, n + 1))
    yield f"  return {listed('%a{}', n)} : {types}\n}}"
    yield from prologue("arguments")
    yield from many_buffers(n)
    yield f"  {listed('%r{}', n)} = call @pass({listed('%b{}', n)}) : ({types}) -> ({types})"
    yield from use_all(n, "%r")


def carried(n: int) -> Lines:
    """A loop that carries N buffers, and replaces each on every trip."""
    types = listed(BUF, n)
    yield from prologue("carried")
    yield from many_buffers(n)
    yield f"  {listed('%r{}', n)} = scf.for %i = %c0 to %n step %c1"
    yield f"      iter_args({listed('%x{0} = %b{0}', n)}) -> ({types}) {{"
    for i in range(1, n + 1):
        yield from fresh(f"%t{i}", f"%x{i}")
    yield f"  scf.yield {listed('%t{}', n)} : {types}\n  }}"
    yield from use_all(n, "%r")


def tiles(n: int) -> Lines:
    """N views of one buffer, side by side, which are all written and then all read."""
    whole = f"memref<{64 * n}xf32>"
    kinds = [f"memref<64xf32, strided<[1], offset: {64 * i}>>" for i in range(n)]
    yield from prologue("tiles")
    yield f"  %whole = memref.alloc() : {whole}"
    for i, kind in enumerate(kinds):
        yield f"  %w{i} = memref.subview %whole[{64 * i}] [64] [1] : {whole} to {kind}"
        yield f"  memref.copy %in, %w{i} : {BUF} to {kind}"
    for i, kind in enumerate(kinds):
        yield f"  %v{i} = memref.load %w{i}[%c1] : {kind}\n  vector.print %v{i} : f32"
    yield f"  return %b0 : {BUF}\n}}"


def array(n: int) -> Lines:
    """One array on the stack, each of whose N elements is written under a condition."""
    kind = f"memref<{n}xf32>"
    yield from prologue("array")
    yield f"  %a = memref.alloca() : {kind}\n  linalg.fill ins(%zero : f32) outs(%a : {kind})"
    for i in range(n):
        yield f"  %k{i} = arith.constant {i} : index"
        yield f"  %p{i} = arith.cmpi ult, %k{i}, %n : index\n  scf.if %p{i} {{"
        yield f"    %v = memref.load %in[%k{i}] : {BUF}"
        yield f"    memref.store %v, %a[%k{i}] : {kind}\n  }}"
    for i in range(n):
        yield f"  %v{i} = memref.load %a[%k{i}] : {kind}\n  vector.print %v{i} : f32"
    yield f"  return %b0 : {BUF}\n}}"


def interpreter(n: int) -> Lines:
    """A loop around a switch of N cases, each of which has a variable of its own."""
    yield from declare("interpreter", n + 1)
    yield "  cf.br ^next\n^next:\n  %k = memref.load %s0[] : memref<i32>"
    yield f"  cf.switch %k : i32, [default: ^done, {listed('{0}: ^case{0}', n)}]"
    for i in range(1, n + 1):
        yield f"^case{i}:"
        yield from assign(f"a{i}", i, 0)
        yield from assign(f"b{i}", 0, i)
        yield "  cf.br ^next"
    yield "^done:\n  return %k : i32\n}"


def ladder(n: int) -> Lines:
    """N allocations, after each of which a failure jumps into a ladder of clean-up code."""
    yield from prologue("ladder")
    for i in range(1, n + 1):
        yield from fresh(f"%b{i}", "%in")
        yield from positive(f"%p{i}", f"%b{i}")
        yield f"  cf.cond_br %p{i}, ^undo{i}, ^next{i}\n^next{i}:"
    for i in range(n, 0, -1):
        yield f"  cf.br ^undo{i}\n^undo{i}:\n  memref.copy %b{i}, %b0 : {BUF} to {BUF}"
    yield f"  return %b0 : {BUF}\n}}"


def known_branches(n: int) -> Lines:
    """N branches, each of whose conditions is known once the last has been folded."""
    yield from prologue("known_branches")
    yield "  cf.br ^test0(%c0 : index)"
    for i in range(n):
        yield f"^test{i}(%k{i}: index):\n  %p{i} = arith.cmpi eq, %k{i}, %c0 : index"
        yield f"  cf.cond_br %p{i}, ^test{i + 1}(%k{i} : index), ^other{i}\n^other{i}:"
        yield f"  memref.store %zero, %b0[%n] : {BUF}\n  cf.br ^test{i + 1}(%n : index)"
    yield f"^test{n}(%last: index):\n  return %b0 : {BUF}\n}}"


def reallocs(n: int) -> Lines:
    """One buffer that is resized N times."""
    kind = "memref<?xf32>"
    yield from prologue("reallocs")
    yield f"  %r0 = memref.alloc(%n) : {kind}"
    for i in range(n):
        yield f"  %r{i + 1} = memref.realloc %r{i}(%n) : {kind} to {kind}"
        yield f"  memref.store %zero, %r{i + 1}[%c0] : {kind}"
    yield f"  memref.copy %r{n}, %b0 : {kind} to {BUF}\n  return %b0 : {BUF}\n}}"


def free_set(n: int) -> Lines:
    """One bufferization.dealloc of N buffers, which retains N others."""
    types = listed(BUF, n)
    yield f"func.func @free_set(%in: {BUF}) -> ({types}) {{\n  %true = arith.constant true"
    yield from many_buffers(n)
    for i in range(1, n + 1):
        yield from fresh(f"%t{i}", f"%b{i}")
    yield f"  %owned:{n} = bufferization.dealloc ({listed('%b{}', n)} : {types})"
    yield f"      if ({listed('%true', n)}) retain ({listed('%t{}', n)} : {types})"
    yield f"  return {listed('%t{}', n)} : {types}\n}}"


def callees(n: int) -> Lines:
    """One function that calls N others, each of which writes a global of its own."""
    for i in range(n):
        yield f'memref.global "private" @g{i} : {BUF} = uninitialized'
        yield f"func.func private @f{i}(%in: {BUF}, %n: index) -> {BUF} {{"
        yield f"  %g = memref.get_global @g{i} : {BUF}\n  memref.copy %in, %g : {BUF} to {BUF}"
        yield from fresh("%b", "%in")
        yield f"  return %b : {BUF}\n}}"
    yield from prologue("callees")
    yield from (f"  %b{i + 1} = call @f{i}(%b{i}, %n) : {CALL}" for i in range(n))
    yield f"  return %b{n} : {BUF}\n}}"


def task_chain(n: int) -> Lines:
    """N tasks that each wait for the last, and read its buffer."""
    yield from prologue("task_chain")
    yield "  %t0 = async.execute {\n    async.yield\n  }"
    for i in range(n):
        yield f"  %b{i + 1} = memref.alloc() : {BUF}\n  %t{i + 1} = async.execute [%t{i}] {{"
        yield f"    memref.copy %b{i}, %b{i + 1} : {BUF} to {BUF}\n    async.yield\n  }}"
    yield f"  async.await %t{n} : !async.token\n  return %b{n} : {BUF}\n}}"


def merges_alive(n: int) -> Lines:
    """N conditionals that may each give a new buffer, all of which are used at the end."""
    yield from prologue("merges_alive")
    for i in range(1, n + 1):
        yield from positive(f"%p{i}", "%b0")
        yield f"  %b{i} = scf.if %p{i} -> ({BUF}) {{"
        yield from fresh("%t", "%in", 4)
        yield f"    scf.yield %t : {BUF}\n  }} else {{\n    scf.yield %in : {BUF}\n  }}"
    yield from use_all(n)


def rotation(n: int) -> Lines:
    """A loop that carries N buffers, and moves each along by one place on every trip."""
    types = listed(BUF, n)
    yield from prologue("rotation")
    yield from many_buffers(n)
    yield f"  {listed('%r{}', n)} = scf.for %i = %c0 to %n step %c1"
    yield f"      iter_args({listed('%x{0} = %b{0}', n)}) -> ({types}) {{"
    yield from fresh("%t", f"%x{n}")
    yield f"  scf.yield %t, {listed('%x{}', n - 1)} : {types}\n  }}"
    yield from use_all(n, "%r")


def fields(n: int) -> Lines:
    """A C struct of N fields, each reached through a pointer that is kept in a slot."""
    yield f"!record = !llvm.struct<({listed('i32', n)})>"
    yield "llvm.func @fields(%v0: i32) -> i32 {\n  %one = llvm.mlir.constant(1 : i32) : i32"
    yield "  %record = llvm.alloca %one x !record : (i32) -> !llvm.ptr"
    for i in range(n):
        yield f"""\
  %s{i} = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  %f{i} = llvm.getelementptr %record[0, {i}] : (!llvm.ptr) -> !llvm.ptr, !record
  llvm.store %f{i}, %s{i} : !llvm.ptr, !llvm.ptr
  %p{i} = llvm.load %s{i} : !llvm.ptr -> !llvm.ptr
  llvm.store %v{i}, %p{i} : i32, !llvm.ptr
  %v{i + 1} = llvm.load %f{i} : !llvm.ptr -> i32"""
    yield f"  llvm.return %v{n} : i32\n}}"


EXTREMES = [
    *(block, alive, staggered, across_loops, across_branches, loop_body, branch_nest),
    *(selects, views, call_chain, call_cycle, branch_switch, region_switch, returns),
    *(tasks, task_group, transfers, one_tag, results, arguments, carried),
    *(tiles, array, interpreter, ladder, known_branches, reallocs, free_set, callees, task_chain),
    *(merges_alive, rotation, fields, exits, failures, switch_exits, freed_ladder),
    *(exposed_exits, loop_nest, nested_calls),
]
