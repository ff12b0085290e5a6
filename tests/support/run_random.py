"""usage: run_random.py FAMILY FIRST-LAST [flags]

Puts each seed's random program (programs.py) through the checks of run_checked.py. The family
"slots" comes from slot_programs.py, "lifetimes" from lifetime_programs.py, "shapes" from
shape_programs.py, "containers" from container_programs.py, and "kernels" and "run-time-kernels"
from kernel_programs.py. Where frees are inserted, the checker must prove the output, or for
containers find no fault in it.
"""

import sys
from collections.abc import Callable

import container_programs
import kernel_programs
import lifetime_programs
import shape_programs
import slot_programs
from harness import check_each_seed
from programs import program
from run_checked import check

OWN_GENERATORS: dict[str, tuple[str, Callable[[int], str]]] = {
    "slots": ("slot_programs.py", slot_programs.program),
    "containers": ("container_programs.py", container_programs.program),
    "kernels": ("kernel_programs.py", kernel_programs.program),
    "run-time-kernels": (
        "kernel_programs.py --run-time-shapes",
        lambda seed: kernel_programs.program(seed, dynamic=True),
    ),
    "shapes": ("shape_programs.py", shape_programs.program),
    "lifetimes": ("lifetime_programs.py", lifetime_programs.program),
}


def main() -> int:
    family, span, *flags = sys.argv[1:]
    if family in OWN_GENERATORS:
        script, write = OWN_GENERATORS[family]
        return check_each_seed(
            span, script, lambda seed: check(write(seed), flags, must_prove=family != "containers")
        )
    return check_each_seed(
        span,
        f"programs.py {family}",
        lambda seed: check(program(family, seed), flags, must_prove=True),
    )


if __name__ == "__main__":
    sys.exit(main())
