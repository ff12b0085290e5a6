"""usage: run_lending.py FIRST-LAST flags

Puts each seed's program of lent buffers (lending.py) through the checks of run_checked.py.
"""

import sys

from harness import check_each_seed
from lending import program
from run_checked import check

if __name__ == "__main__":
    span, *flags = sys.argv[1:]
    sys.exit(check_each_seed(span, "lending.py", lambda seed: check(program(seed), flags)))
