"""usage: run_random.py FAMILY FIRST-LAST [flags]

Puts each seed's random program (programs.py) through the checks of run_checked.py. The family
"slots" comes from slot_programs.py.
"""

import sys

import slot_programs
from harness import check_each_seed
from programs import program
from run_checked import check


def main() -> int:
    family, span, *flags = sys.argv[1:]
    if family == "slots":
        return check_each_seed(
            span, "slot_programs.py", lambda seed: check(slot_programs.program(seed), flags)
        )
    return check_each_seed(
        span, f"programs.py {family}", lambda seed: check(program(family, seed), flags)
    )


if __name__ == "__main__":
    sys.exit(main())
