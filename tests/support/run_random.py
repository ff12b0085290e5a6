"""usage: run_random.py FAMILY FIRST-LAST [flags]

Puts each seed's random program (programs.py) through the checks of run_checked.py.
"""

import sys

from harness import CheckError
from programs import program
from run_checked import check


def main() -> int:
    family, span, *flags = sys.argv[1:]
    first, _, last = span.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        sys.exit(f"'{span}' holds no seed")
    status = 0
    for seed in seeds:
        try:
            check(program(family, seed), flags)
        except CheckError as error:
            print(f"python3 tests/support/programs.py {family} {seed}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
