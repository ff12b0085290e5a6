"""usage: mutate_frees.py FILE [flags]

Deletes, and then doubles, each `fir.freemem` of FILE in turn, and prints what `tenure check` finds.
"""

import re
import subprocess
import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text().splitlines(keepends=True)
function = ""
for place, line in enumerate(lines):
    function = next(iter(re.findall(r"func.func @(\w+)", line)), function)
    if "fir.freemem" not in line:
        continue
    verdicts = []
    for copies in (0, 2):
        text = "".join(lines[:place] + [line] * copies + lines[place + 1 :])
        command = ["tenure", "check", *sys.argv[2:], "-"]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        errors = sorted(set(re.findall(r": error: .* \[([a-z-]+)\]", done.stdout)))
        verdicts.append("+".join(errors) or done.stdout.splitlines()[-1].split(":")[0])
    print(function, *verdicts)
