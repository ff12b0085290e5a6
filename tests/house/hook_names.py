"""usage: hook_names.py ROOT

Finds where ROOT's src/inspect spells the name of a hook. The names are those that dialects/ calls.
What a hook means is for the hook to say, through a member of its struct in src/ir/hook.h.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from op_names import COMMENT_OR_INCLUDE

CALL = re.compile(r"(?<![\w.])([a-z]\w*)\(")
STRING = re.compile(r'"(\w+)"')
# A Call has the name of its hook, which could be compared with a part of one.
NAME_OF_CALL = re.compile(r"\b(?:folds\.at\[[^]]*\]\.|picks(?:\.|->)|(?:call|fold|hook)->)name\b")


def find_faults(root: Path) -> Iterator[str]:
    hooks = {
        name for file in root.glob("dialects/*.ops") for name in CALL.findall(file.read_text())
    }
    # A name of one word, such as `type`, is also plain English.
    hooks = {name for name in hooks if "_" in name}
    files = sorted(root.glob("src/inspect/**/*.[ch]"))
    if not hooks or not files:
        yield f"{root}: error: it has no hooks, or no source"
    for file in files:
        code = COMMENT_OR_INCLUDE.sub(lambda match: "\n" * match[0].count("\n"), file.read_text())
        for number, line in enumerate(code.splitlines(), 1):
            if hooks.intersection(STRING.findall(line)) or NAME_OF_CALL.search(line):
                yield f"{file.relative_to(root)}:{number}: error: ask the hook, not its name"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
