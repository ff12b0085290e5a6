"""usage: run_reported.py FILE [flags]
       run_reported.py FAMILY FIRST-LAST [flags]

Compares the peak that `tenure report` gives for `@main` with a run on the checked heap, for each
chunk of a file or each seed's random program, after tenure-opt with the flags. A peak that is
called exact must be the run's, and a bound must not be below it. A chunk with the line `// TIGHT`
takes its worst path, so its bound must be the run's too.
"""

import json
import re
import sys

import native
from harness import CheckError, check_each_chunk, check_each_seed, pipe
from programs import program

# No random program has a longer dimension, or the fuel for more trips.
ASSUMPTIONS = ["--assume-size=4096", "--assume-trips=401"]
BOUNDED = {"upper-bound", "assumed"}


def check(text: str, flags: list[str]) -> None:
    is_tight = "// TIGHT" in text
    text = pipe("transforming", ["tenure-opt", *flags], text)
    command = ["tenure", "report", "--json", "--function=main", *ASSUMPTIONS]
    usages = json.loads(pipe("reporting", command, text))["usages"]
    (heap,) = (u for u in usages if (u["function"], u["memory"]) == ("@main", "heap"))
    # The lowering pads an aligned buffer, and the report leaves that out.
    unpadded = re.sub(r"(memref\.alloc\(.*\)) \{alignment = \d+ : i64\}", r"\1", text)
    (run,) = native.run("the program", unpadded, ["guard"])
    peak, caveats = heap["peak"], set(heap["caveats"])
    if not caveats <= BOUNDED:
        raise CheckError(f"the peak is not bounded: {sorted(caveats)}")
    if peak < run.peak or (peak != run.peak and (is_tight or not caveats)):
        raise CheckError(f"the report says {peak} {sorted(caveats)}, and the run {run.peak}")
    if heap["least"] > peak or sum(buffer["at_peak"] for buffer in heap["buffers"]) != peak:
        raise CheckError("the least peak, or the buffers at the peak, do not agree with the peak")


def main() -> int:
    if sys.argv[1].endswith(".mlir"):
        return check_each_chunk(check)
    family, span, *flags = sys.argv[1:]
    return check_each_seed(
        span, f"programs.py {family}", lambda seed: check(program(family, seed), flags)
    )


if __name__ == "__main__":
    sys.exit(main())
