"""usage: planned_load.py FIRST-LAST

Writes a seeded function whose buffers can all be planned, with loops, branches, merges and tasks.
The report's least possible must be the planner's load, unless no path holds that much.
"""

import json
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "support"))

from harness import CheckError, attempt, check_each_seed, pipe

ANY = "memref<?xf32>"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.count = 0

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def use(self, buffer):
        self.lines.append(f"linalg.fill ins(%x : f32) outs({buffer} : {ANY})")

    def allocate(self):
        made, cast = self.name(), self.name()
        exact = f"memref<{self.random.randint(1, 300)}xf32>"
        self.lines.append(f"{made} = memref.alloc() : {exact}")
        self.lines.append(f"{cast} = memref.cast {made} : {exact} to {ANY}")
        return cast

    def merge(self, scope, depth):
        merged = self.name()
        for start in (f"{merged} = scf.if %c -> {ANY} {{", "} else {"):
            self.lines.append(start)
            self.lines.append(f"scf.yield {self.block(scope, depth + 1)[-1]} : {ANY}")
        self.lines.append("}")
        return merged

    def task(self, scope):
        token = self.name()
        self.lines.append(f"{token} = async.execute {{")
        self.use(self.random.choice(scope))
        self.lines.append("async.yield }")
        self.use(self.random.choice(scope))
        self.lines.append(f"async.await {token} : !async.token")

    def block(self, outer, depth):
        scope = list(outer)
        for _ in range(self.random.randint(1, 4) if depth else 12):
            kind = self.random.randrange(8 if depth < 2 else 5)
            if kind < 2:
                scope.append(self.allocate())
            elif kind < 5:
                self.use(self.random.choice(scope[-3:]))
            elif kind == 5:
                scope.append(self.merge(scope, depth))
            elif kind == 6:
                self.task(scope)
            else:
                self.lines.append(f"affine.for {self.name()} = 0 to 3 {{")
                self.block(scope, depth + 1)
                self.lines.append("}")
        return scope


def check(seed):
    writer = Writer(seed)
    writer.block([writer.allocate(), writer.allocate()], 0)
    text = "\n".join(["func.func @f(%c: i1, %x: f32) {", *writer.lines, "return }"])
    text = pipe("splitting", ["tenure-opt", "--split-buffers"], text)
    # A global has no budget, which would keep some buffers out of the arena.
    command = ["tenure-opt", "--plan-memory=report=true arena=global", "-o", "/dev/null"]
    remark = attempt(command, text).stderr
    planned, load = map(int, re.search(r"holds (\d+) buffers; the load is (\d+)", remark).groups())
    (heap,) = json.loads(pipe("reporting", ["tenure", "report", "--json"], text))["usages"]
    if planned != heap["allocations"]:
        raise CheckError(f"only {planned} of {heap['allocations']} buffers are planned")
    if heap["least"] != min(load, heap["peak"]):
        raise CheckError(f"the least possible is {heap['least']}, and the load {load}\n{text}")


if __name__ == "__main__":
    sys.exit(check_each_seed(sys.argv[1], "planned_load.py", check))
