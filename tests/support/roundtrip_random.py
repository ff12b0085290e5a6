"""usage: roundtrip_random.py FIRST-LAST

Puts each seed's random module (random_modules.py) through the checks of roundtrip.py.
"""

import sys

from harness import check_each_seed
from random_modules import module, shows_locations
from roundtrip import check


def check_seed(seed: int) -> None:
    locations = ["--mlir-print-debuginfo"] if shows_locations(seed) else []
    check(module(seed), ["--allow-unregistered-dialect", *locations])


if __name__ == "__main__":
    sys.exit(check_each_seed(sys.argv[1], "random_modules.py", check_seed))
