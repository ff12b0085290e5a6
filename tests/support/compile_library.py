"""usage: compile_library.py LIBRARY [NEEDED...] < FILE

Compiles a program, as it is, to a shared library that allocates on the instrumented heap.
"""

import sys

import native
from harness import CheckError

if __name__ == "__main__":
    library, *needed = sys.argv[1:]
    try:
        native.compile_library("the input", sys.stdin.read(), library, needed)
    except CheckError as error:
        sys.exit(str(error))
