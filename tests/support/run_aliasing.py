"""usage: run_aliasing.py FIRST-LAST flags

Puts each seed's program of colliding accesses (aliasing.py) through the checks of run_checked.py.
"""

import sys

from aliasing import program
from harness import check_each_seed
from run_checked import check

if __name__ == "__main__":
    span, *flags = sys.argv[1:]
    sys.exit(check_each_seed(span, "aliasing.py", lambda seed: check(program(seed), flags)))
