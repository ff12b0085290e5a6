"""usage: run_random.py FAMILY FIRST-LAST [flags]

Puts each seed's random program (programs.py) through the checks of run_checked.py. The family
"slots" comes from slot_programs.py.
"""

import sys

import slot_programs
from harness import CheckError, seeds_in
from programs import program
from run_checked import check


def main() -> int:
    family, span, *flags = sys.argv[1:]
    status = 0
    for seed in seeds_in(span):
        is_slots = family == "slots"
        try:
            check(slot_programs.program(seed) if is_slots else program(family, seed), flags)
        except CheckError as error:
            script = "slot_programs.py" if is_slots else f"programs.py {family}"
            print(f"python3 tests/support/{script} {seed}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
