"""usage: symbols.py ARCHIVE

Finds the mutable globals in a static library, and its calls that exit, print or keep hidden state.
Assertions are for the library's own faults, and may stay.
"""

import re
import subprocess
import sys
from collections.abc import Iterator

# The loader writes .data.rel.ro, which holds constant pointers, and then protects it.
WRITABLE = re.compile(r"\.(?!data\.rel\.ro)[st]?(data|bss)|\*COM\*")
INSTRUMENTATION = re.compile(r"_+(gcov|odr_asan|asan|llvm|sancov|unnamed)|\.L")
FORBIDDEN = re.compile(
    r"_*(exit|Exit|quick_exit|pthread_exit|abort|raise|kill|v?errx?|error"
    r"|v?[fd]?printf|f?puts|f?putc|putchar|fwrite|write|perror|v?warnx?|syslog|stdout|stderr"
    r"|strtok|s?rand|setlocale|setenv|signal|sigaction)(_chk|_unlocked)?"
)


def find_faults(archive: str) -> Iterator[str]:
    listing = subprocess.check_output(["nm", "-A", "--format=sysv", archive], text=True)
    rows = [line.split("|") for line in listing.splitlines() if "|" in line]
    if not any(row[-1].startswith(".text") for row in rows):
        yield f"{archive}: error: nm finds no machine code in it"
    for row in rows:
        member, name = row[0].strip().split(":")[-2:]
        section = row[-1].strip()
        if WRITABLE.match(section) and not INSTRUMENTATION.match(name):
            yield f"{member}: error: {name} is a mutable global"
        elif section == "*UND*" and FORBIDDEN.fullmatch(name):
            yield f"{member}: error: the library must not use {name}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(sys.argv[1])) or None)
