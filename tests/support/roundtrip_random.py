"""usage: roundtrip_random.py FIRST-LAST

Puts each seed's random module (random_modules.py) through the checks of roundtrip.py.
"""

import sys

from harness import CheckError, seeds_in
from random_modules import module, shows_locations
from roundtrip import check


def main() -> int:
    status = 0
    for seed in seeds_in(sys.argv[1]):
        locations = ["--mlir-print-debuginfo"] if shows_locations(seed) else []
        try:
            check(module(seed), ["--allow-unregistered-dialect", *locations])
        except CheckError as error:
            print(f"python3 tests/support/random_modules.py {seed}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
