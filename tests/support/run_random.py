"""usage: run_random.py FAMILY FIRST-LAST [flags]

Puts each seed's random program (programs.py) through the checks of run_checked.py.
"""

import sys

from harness import CheckError, seeds_in
from programs import program
from run_checked import check


def main() -> int:
    family, span, *flags = sys.argv[1:]
    status = 0
    for seed in seeds_in(span):
        try:
            check(program(family, seed), flags)
        except CheckError as error:
            print(f"python3 tests/support/programs.py {family} {seed}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
