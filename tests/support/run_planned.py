"""usage: run_planned.py FILE|FIRST-LAST flags

Compares a planned program with the same one after deallocation alone. Each chunk of FILE defines
`@test(%c: i1, %n: index, %m: index)` for shape_driver.mlir, and may use `%c8` and the like without
defining them. Seeds stand for the steady programs of shape_programs.py.

The planned program must give the same checksum and leak nothing, and `tenure check --strict` must
prove it. Its peak may be higher only by the planner's slack, and by each buffer's alignment.

A line `// AT-MOST: KEY=N ...` sets bounds, as for run_checked.py; one on `peak` replaces that rule.
A line `// SAYS: TEXT` expects the text among the remarks.
"""

import re
import sys
from collections import Counter
from dataclasses import asdict

import native
import shape_programs
from harness import CheckError, attempt, check_each_chunk, check_each_seed, pipe
from run_checked import DEALLOCATION, count_ops, stated_bounds

MALLOC_ALIGNMENT = 16
LEAST_SLACK = 128


def allowed_peak(text: str, unplanned: int) -> int:
    alignments = re.findall(r"memref\.alloc\(.*?\)(?: \{alignment = (\d+))?", text)
    padding = sum(int(alignment or MALLOC_ALIGNMENT) for alignment in alignments)
    return unplanned + max(unplanned // 100, LEAST_SLACK) + padding


def check(text: str, flags: list[str]) -> None:
    done = attempt(["tenure-opt", "--remarks", *flags], text)
    if done.returncode != 0:
        raise CheckError(f"tenure-opt exits with {done.returncode}\n{done.stderr}")
    for remark in re.findall(r"^// SAYS: (.*)", text, re.MULTILINE):
        if not re.search(f"remark: .*{re.escape(remark)}", done.stderr):
            raise CheckError(f"no remark says '{remark}'\n{done.stderr}")
    pipe("proving", ["tenure", "check", "--strict"], done.stdout)
    freed = pipe("deallocating", ["tenure-opt", DEALLOCATION], text)
    (before,) = native.run("the unplanned program", freed, ["guard"])
    (after,) = native.run("the planned program", done.stdout, ["guard"])
    if after.result != before.result:
        raise CheckError(f"the checksum is {after.result}, not {before.result}")
    bounds = {"leaks": 0, "peak": allowed_peak(text, before.peak)} | stated_bounds(text)
    figures = Counter(asdict(after))
    if any("." in key for key in bounds):
        figures += count_ops(done.stdout)
    for key, most in bounds.items():
        if figures[key] > most:
            raise CheckError(f"{key} is {figures[key]}, above {most}; unplanned: {before}")


def main() -> int:
    source, *flags = sys.argv[1:]
    if re.fullmatch(r"[\d-]+", source):
        return check_each_seed(
            source,
            "shape_programs.py --steady",
            lambda seed: check(shape_programs.program(seed, steady=True), flags),
        )
    return check_each_chunk(lambda case, flags: check(shape_programs.with_driver(case), flags))


if __name__ == "__main__":
    sys.exit(main())
