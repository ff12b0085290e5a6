"""usage: large.py SHAPE N

Writes a module that grows with N, to meet one of the checker's limits.
"""

import sys

TYPE = "memref<f32>"


def alloc(name: str) -> str:
    return f"{name} = memref.alloc() : {TYPE}"


def free(name: str) -> str:
    return f"memref.dealloc {name} : {TYPE}"


def function(name: str, flags: int, body: list[str]) -> list[str]:
    arguments = ", ".join(f"%c{i}: i1" for i in range(flags))
    return [f"func.func @{name}({arguments}) {{", *body, "return", "}"]


def unfreed(n: int) -> list[str]:
    return [line for i in range(n) for line in function(f"f{i}", 0, [alloc("%a")])]


def leaks(n: int) -> list[str]:
    return function("f", 0, [alloc(f"%a{i}") for i in range(n)])


def plain(n: int) -> list[str]:
    """All are live at once, but none needs a flag."""
    names = [f"%a{i}" for i in range(n)]
    return function("f", 0, [*map(alloc, names), *map(free, names)])


def flagged(n: int) -> list[str]:
    """All are live at once, and a condition decides where each is freed."""
    body = [alloc(f"%a{i}") for i in range(n)]
    body += [f"%b{i} = arith.select %c0, %a{i}, %a{i} : {TYPE}" for i in range(n)]
    return function("f", 1, body + [free(f"%b{i}") for i in range(n)])


def branches(n: int) -> list[str]:
    """A long way from an allocation to its second free."""
    way = [f"cf.cond_br %c{i}, ^b{i}, ^b{i}\n^b{i}:" for i in range(n)]
    return function("f", n, [alloc("%a"), *way, free("%a"), free("%a")])


def banks(n: int) -> list[str]:
    """Each buffer has its own allocator, of the dialect in examples/accel.ops."""
    pair = '%a{0} = accel.alloc in "b{0}" () : {1}\naccel.free %a{0} in "b{0}" : {1}'
    return function("f", 0, [pair.format(i, TYPE) for i in range(n)])


def rotated(n: int) -> list[str]:
    """A loop replaces one buffer on each trip, and moves the rest along. None is freed."""
    names, types = [f"%p{i}" for i in range(n)], ", ".join([TYPE] * n)
    passed = ", ".join([*names[1:], "%new"])
    return function(
        "f",
        1,
        [
            *(alloc(f"%a{i}") for i in range(n)),
            f"cf.br ^loop({', '.join(f'%a{i}' for i in range(n))} : {types})",
            f"^loop({', '.join(f'{name}: {TYPE}' for name in names)}):",
            alloc("%new"),
            f"memref.copy %p0, %new : {TYPE} to {TYPE}",
            f"cf.cond_br %c0, ^loop({passed} : {types}), ^done",
            "^done:",
        ],
    )


def carried(n: int) -> list[str]:
    """A loop replaces all its buffers on each trip. None is freed."""
    types = ", ".join([TYPE] * n)
    inits = ", ".join(f"%p{i} = %x" for i in range(n))
    body = [f"%x = memref.alloca() : {TYPE}", "%k = arith.index_castui %c0 : i1 to index"]
    body += [f"%r:{n} = scf.for %i = %k to %k step %k iter_args({inits}) -> ({types}) {{"]
    body += [alloc(f"%a{i}") + f"\nmemref.copy %p{i}, %a{i} : {TYPE} to {TYPE}" for i in range(n)]
    body += [f"scf.yield {', '.join(f'%a{i}' for i in range(n))} : {types}", "}"]
    return function("f", 1, body)


def tasks(n: int) -> list[str]:
    """All run at once, each with its own buffer."""
    start = "%t{0} = async.execute {{\nmemref.copy %a{0}, %a{0} : {1} to {1}\nasync.yield\n}}"
    body = [alloc(f"%a{i}") + "\n" + start.format(i, TYPE) for i in range(n)]
    body += [f"async.await %t{i} : !async.token\n" + free(f"%a{i}") for i in range(n)]
    return function("f", 0, body)


def externals(n: int) -> list[str]:
    """One buffer is lent to each of many functions that have no body."""
    calls = [f"call @e{i}(%a) : ({TYPE}) -> ()" for i in range(n)]
    declarations = [f"func.func private @e{i}({TYPE})" for i in range(n)]
    return declarations + function("f", 0, [alloc("%a"), *calls, free("%a")])


def nested(n: int) -> list[str]:
    """The innermost of many tasks uses ten times as many buffers."""
    names = [f"%a{i}" for i in range(10 * n)]
    body = [*map(alloc, names), *(f"%t{i} = async.execute {{" for i in range(n))]
    body += [f"memref.copy {name}, {name} : {TYPE} to {TYPE}" for name in names]
    body += [f"async.yield\n}}\nasync.await %t{i} : !async.token" for i in reversed(range(n))]
    return function("f", 0, [*body, *map(free, names)])


SHAPES = {
    shape.__name__: shape
    for shape in (
        *(unfreed, leaks, plain, flagged, branches, banks, rotated, carried, tasks),
        *(externals, nested),
    )
}

if __name__ == "__main__":
    print(*SHAPES[sys.argv[1]](int(sys.argv[2])), sep="\n")
