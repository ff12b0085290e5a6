"""Looks for steps that are worse than linear.

Runs every pass, the checker and the report on each shape at sizes N and 4N, and lists those whose
CPU time grows too much. Linear growth is 4 times, and quadratic growth 16.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import workloads as w
from extremes import EXTREMES
from measure import Command, RunError, TooSlowError, cost

USUAL = [w.functions, w.layers, w.calls, w.diamonds, w.ifs, w.loops, w.cfloops, w.wide, w.nest]
SHAPES = {each.__name__: each for each in [*EXTREMES, *USUAL, w.slots, w.scfslots, w.redundant]}
NOISE_SECONDS = 0.04
CPU_LIMIT = 3
# These need frees to work on.
AFTER_DEALLOCATION = {"check", "report", "optimize-allocation-liveness", "verify-memory"}


def all_steps(tools: Path) -> list[str]:
    usage = subprocess.check_output([tools / "tenure-opt", "--help"], text=True)
    passes = re.findall(r"^  --(\S+) +(?! |The same)", usage.partition("\nPasses")[2], re.MULTILINE)
    passes.remove("verify-no-heap")  # It rightly refuses these programs, which allocate.
    return ["reprint", *passes, "check", "report"]


def command(tools: Path, step: str, source: Path) -> Command:
    opt: Command = [tools / "tenure-opt", "--mlir-disable-threading"]
    if step in AFTER_DEALLOCATION:
        freed = source.with_suffix(".freed")
        if not freed.exists():
            cost([*opt, "--buffer-deallocation-pipeline", source, "-o", freed], CPU_LIMIT)
        source = freed
    if step in ("check", "report"):
        return [tools / "tenure", step, source]
    return [*opt, source] if step == "reprint" else [*opt, f"--{step}", source]


def finding(tools: Path, step: str, sources: list[Path], most: float) -> str | None:
    """What is wrong with the step's growth. Only a result that repeats counts."""
    small = large = float("inf")
    for _ in range(2):
        large = min(large, cost(command(tools, step, sources[1]), CPU_LIMIT).cpu)
        if large < NOISE_SECONDS:
            return None
        small = min(small, cost(command(tools, step, sources[0]), CPU_LIMIT).cpu)
        if large <= most * small:
            return None
    return f"{small:.3f} s, then {large:.3f} s: {large / small:.1f} times"


def first_finding(tools: Path, step: str, pairs: list[list[Path]], most: float) -> str | None:
    """A step may be slow and yet linear, so one that runs out of time gets the smaller pair."""
    try:
        return finding(tools, step, pairs[0], most)
    except TooSlowError:
        return finding(tools, step, pairs[1], most)


def write_pair(name: str, n: int, folder: Path) -> list[Path]:
    return [w.write(SHAPES[name], size, folder) for size in (n, 4 * n)]


def hunt(name: str, options: argparse.Namespace, folder: Path) -> int:
    n = w.size_for(SHAPES[name], options.bytes)
    pairs = [write_pair(name, size, folder) for size in (n, max(n // 4, 4))]
    steps = options.step or all_steps(options.tools)
    found = 0
    for step in steps:
        try:
            problem = first_finding(options.tools, step, pairs, options.most)
        except TooSlowError:
            problem = f"more than {CPU_LIMIT} s"
        except RunError as error:
            problem = f"failed: {error}"
        if problem:
            print(f"{name} {step}: {problem}", flush=True)
            found += 1
    print(f"{name} at {n} and {4 * n}: {len(steps) - found} of {len(steps)} pass", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--tools", type=Path, default=Path("build/bin"), metavar="FOLDER")
    parser.add_argument("--step", action="append", help="a pass, reprint, check or report")
    parser.add_argument("--bytes", type=int, default=200_000, help="the smaller input's length")
    parser.add_argument("--most", type=float, default=7, help="the growth to allow")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs there")
    options = parser.parse_args()
    for name in set(options.shapes) - set(SHAPES):
        parser.error(f"there is no shape named '{name}'")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return int(sum(hunt(name, options, folder) for name in options.shapes or SHAPES) > 0)


if __name__ == "__main__":
    sys.exit(main())
