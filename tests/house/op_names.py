"""usage: op_names.py ROOT

Finds where ROOT's analyses and passes spell the name of an op, or compare one with a string.
To compare it with a name that a definition gives, such as a resource's free, is no fault.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ("src/analysis", "src/memory", "src/pass", "src/inspect")

# These look like the names of ops, but are MLIR's attributes, which any op may carry.
ATTRIBUTES = {
    "bufferization.manual_deallocation",
    "bufferize.result",
    "dlti.dl_spec",
    "llvm.allocptr",
    "llvm.data_layout",
    "llvm.emit_c_interface",
    "llvm.linkage",
    "llvm.noalias",
    "llvm.nocapture",
    "llvm.readonly",
    "llvm.bareptr",
    "llvm.writeonly",
    "tenure.alignment",
}

COMMENT_OR_INCLUDE = re.compile(r"/\*.*?\*/|^#include[^\n]*", re.DOTALL | re.MULTILINE)
DOTTED_STRING = re.compile(r'"([a-z]\w*\.[\w.]*)"')
NAME = r"(?:(?:\w*def|op_def\([^;\"]*?\))->name(?:\.at)?|def_dialect\([^;\"]*?\))"
COMPARISON = re.compile(rf'(?:text_\w+|\w+cmp)\(\s*{NAME},\s*(?:text_of\()?"')


def find_faults(root: Path, file: Path) -> Iterator[str]:
    code = COMMENT_OR_INCLUDE.sub(lambda match: "\n" * match[0].count("\n"), file.read_text())
    spelled = [match for match in DOTTED_STRING.finditer(code) if match[1] not in ATTRIBUTES]
    for match in (*spelled, *COMPARISON.finditer(code)):
        line = code.count("\n", 0, match.start()) + 1
        yield f"{file.relative_to(root)}:{line}: error: ask the op's definition, not its name"


def main(root: Path) -> str | None:
    faults: list[str] = []
    for folder in FOLDERS:
        files = sorted((root / folder).rglob("*.[ch]"))
        if not files:
            faults.append(f"{folder}: error: it has no source")
        faults += (fault for file in files for fault in find_faults(root, file))
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
