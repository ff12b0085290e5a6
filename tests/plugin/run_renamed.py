"""usage: run_renamed.py FAMILY FIRST-LAST COMMAND...

Gives the control flow, calls and accesses of each seed's random program the names of the dialect
`probe`, so that the command knows them only by their interfaces. With the names put back, its
output must give the same checksum, and free no buffer early or twice. It may leak only if it warns.
"""

import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

import native
from harness import GENERIC, PEER, CheckError, attempt, check_each_seed, pipe
from programs import program

ORIGINALS = {
    "for": "scf",
    "if": "scf",
    "yield": "scf",
    "br": "cf",
    "cond_br": "cf",
    "select": "arith",
    "cast": "memref",
    "load": "memref",
    "store": "memref",
    "call": "func",
}
OP = re.compile(r'^( *)(?:%\S+(?:, %\S+)* = )?"(\w+)\.(\w+)"\(')


def renamed(text: str) -> str:
    """A yield changes its name only with the op around it."""
    lines = []
    is_probe_at: dict[int, bool] = {}
    for line in text.splitlines():
        found = OP.match(line)
        if not found:
            lines.append(line)
            continue
        indent, dialect, name = len(found[1]), found[2], found[3]
        changes = ORIGINALS.get(name) == dialect and (name != "yield" or is_probe_at[indent - 2])
        is_probe_at[indent] = changes
        lines.append(line.replace(f'"{dialect}.', '"probe.', 1) if changes else line)
    return "\n".join(lines)


def check(text: str, command: list[str]) -> None:
    disguised = renamed(pipe("printing", [*PEER, GENERIC], text))
    if "probe." not in disguised:
        raise CheckError("no op was renamed")
    done = attempt([*command, GENERIC], disguised)
    if done.returncode or "uses no interfaces" in done.stderr:
        raise CheckError(f"the plugin objects\n{done.stderr}")
    output = re.sub(r'"probe\.(\w+)"', lambda op: f'"{ORIGINALS[op[1]]}.{op[1]}"', done.stdout)
    (before,) = native.run("the input", text, ["guard"], "")
    for after in native.run("the output", output, ["guard", "reuse"], ""):
        if after.result != before.result:
            raise CheckError(f"the checksum is {after.result}, not {before.result}")
        if after.leaks and "warning" not in done.stderr:
            raise CheckError(f"{after.leaks} buffers leak")


def main() -> int:
    family, span, *command = sys.argv[1:]
    return check_each_seed(
        span, f"programs.py {family}", lambda seed: check(program(family, seed), command)
    )


if __name__ == "__main__":
    sys.exit(main())
