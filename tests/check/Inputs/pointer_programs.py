"""usage: pointer_programs.py SEEDS

Writes random programs that call C's allocator and keep pointers in slots. Each is run on every
input, and with every outcome of `realloc`. `tenure check` must prove none that has a fault, and
must both prove and refute a fair share. A branch may repeat the condition of an earlier one.
"""

import itertools
import random
import subprocess
import sys

SLOTS, FLAGS, PTR = 2, 3, "!llvm.ptr"
KINDS = ["new", "release", "release", "use", "use", "copy", "pick", "grow", "if", "loop", "free"]


def block(rng, depth):
    return [statement(rng, depth) for _ in range(rng.randint(1, 3))]


def statement(rng, depth):
    kind = rng.choice(KINDS[:-3] if depth > 1 else KINDS)
    bodies = [block(rng, depth + 1) for _ in range({"if": 2, "loop": 1}.get(kind, 0))]
    return kind, rng.randrange(SLOTS), rng.randrange(SLOTS), rng.randrange(FLAGS), bodies


class Writer:
    def __init__(self):
        self.lines, self.count = [], 0

    def value(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def load(self, slot):
        return self.value(f"llvm.load %s{slot} : {PTR} -> {PTR}")

    def store(self, value, slot):
        self.lines.append(f"llvm.store {value}, %s{slot} : {PTR}, {PTR}")

    def free(self, slot):
        self.lines.append(f"llvm.call @free({self.load(slot)}) : ({PTR}) -> ()")

    def if_not_null(self, value):
        test = self.value(f'llvm.icmp "ne" {value}, %null : {PTR}')
        self.lines.append(f"scf.if {test} {{")

    def write(self, statements):
        out = self.lines.append
        for kind, a, b, flag, bodies in statements:
            if kind in ("new", "release", "free"):
                self.free(a)
            if kind == "new":
                self.store(self.value(f"llvm.call @malloc(%n) : (i64) -> {PTR}"), a)
            elif kind == "release":
                self.store("%null", a)
            elif kind == "use":
                self.if_not_null(pointer := self.load(a))
                out(f"llvm.store %n, {pointer} : i64, {PTR}\n}}")
            elif kind == "copy":
                self.store(self.load(b), a)
            elif kind == "pick":
                x, y = self.load(0), self.load(1)
                self.store(self.value(f"arith.select %c{flag}, {x}, {y} : {PTR}"), 0)
                out(f"%r{x[1:]} = scf.if %c{flag} -> {PTR} {{ scf.yield {y} : {PTR} }}")
                out(f"else {{ scf.yield {x} : {PTR} }}")
                self.store(f"%r{x[1:]}", 1)
            elif kind == "grow":
                new = self.value(f"llvm.call @realloc({self.load(a)}, %n) : ({PTR}, i64) -> {PTR}")
                self.if_not_null(new)
                self.store(new, a)
                out("}")
            elif kind == "if":
                out(f"scf.if %c{flag} {{")
                self.write(bodies[0])
                out("} else {")
                self.write(bodies[1])
                out("}")
            elif kind == "loop":
                self.count += 1
                out(f"scf.for %i{self.count} = %zero to %trips step %one {{")
                self.write(bodies[0])
                out("}")


def text_of(program):
    writer = Writer()
    writer.write(program)
    flags = "".join(f"%c{i}: i1, " for i in range(FLAGS))
    slots = "".join(
        f"%s{i} = llvm.alloca %n x {PTR} : (i64) -> {PTR}\nllvm.store %null, %s{i} : {PTR}, {PTR}\n"
        for i in range(SLOTS)
    )
    return f"""llvm.func @malloc(i64) -> {PTR}
llvm.func @realloc({PTR}, i64) -> {PTR}
llvm.func @free({PTR})
func.func @f({flags}%n: i64, %trips: index) {{
%zero = arith.constant 0 : index
%one = arith.constant 1 : index
%null = llvm.mlir.zero : {PTR}
{slots}{chr(10).join(writer.lines)}
return
}}"""


def step(state, kind, a, b, truth):
    """A state is the slots and the set of live allocations, or None after a fault."""
    slots, live = list(state[0]), set(state[1])
    old, fresh = slots[a], max([0, *slots, *live]) + 1
    if kind not in ("copy", "pick") and old and old not in live:
        return {None}
    if kind in ("new", "release", "free", "grow"):
        live.discard(old)
    if kind in ("new", "grow"):
        live.add(fresh)
    slots[a] = {"new": fresh, "grow": fresh, "release": 0, "copy": slots[b]}.get(kind, old)
    if kind == "pick" and not truth:
        slots.reverse()
    if not live <= set(slots):
        return {None}
    return {(tuple(slots), frozenset(live))} | ({state} if kind == "grow" else set())


def has_dead_code(statements, known):
    """An error is a fault whenever its op is reached, which says nothing if it never is."""
    return any(
        (kind == "if" and flag in known)
        or any(has_dead_code(body, known | {flag} if kind == "if" else known) for body in bodies)
        for kind, _, _, flag, bodies in statements
    )


def run(statements, states, flags, trips):
    for kind, a, b, flag, bodies in statements:
        if None in states:
            break
        if kind == "if":
            states = run(bodies[not flags[flag]], states, flags, trips)
        elif kind == "loop":
            for _ in range(trips):
                states = run(bodies[0], states, flags, trips)
        else:
            states = set().union(*(step(s, kind, a, b, flags[flag]) for s in states))
    return states


def has_fault(program):
    for *flags, trips in itertools.product(*[(False, True)] * FLAGS, range(4)):
        ends = run(program, {((0,) * SLOTS, frozenset())}, flags, trips)
        if any(end is None or end[1] for end in ends):
            return True
    return False


def main():
    seeds, proved, refuted, faulty = int(sys.argv[1]), 0, 0, 0
    for seed in range(seeds):
        rng = random.Random(seed)
        program = block(rng, 0) + block(rng, 0)
        program += [("release", slot, 0, 0, []) for slot in range(SLOTS) if rng.random() < 0.9]
        text, is_faulty = text_of(program), has_fault(program)
        done = subprocess.run(
            ["tenure", "check", "-"], input=text, capture_output=True, text=True, check=False
        )
        is_proved = done.stdout.startswith("Proved")
        is_false_error = done.returncode and not has_dead_code(program, set())
        if done.returncode > 1 or (is_proved if is_faulty else is_false_error):
            sys.exit(f"seed {seed}, faulty: {is_faulty}\n{text}\n{done.stdout}{done.stderr}")
        faulty += is_faulty
        proved += is_proved
        refuted += is_faulty and done.returncode
    print(f"{proved} proved of {seeds - faulty} right, {refuted} refuted of {faulty} faulty")
    if 4 * proved < 3 * (seeds - faulty) or 3 * refuted < faulty or not faulty:
        sys.exit("too few verdicts are sure")


main()
