"""usage: same_with_threads.py PATH... [flags]

Runs tenure-opt on each file, or on each .mlir file in a folder, with one thread and with several.
The output, the messages, the statistics and the exit status must be the same.
"""

import sys
from pathlib import Path

from harness import attempt

TOOL = [
    "tenure-opt",
    "--threads-on-small-input",
    "--allow-unregistered-dialect",
    "--split-input-file",
    "--remarks",
    "--mlir-pass-statistics",
]


def outcome(file: Path, flags: list[str], threads: int) -> tuple[int, str, str]:
    done = attempt([*TOOL, *flags, f"--threads={threads}", str(file)])
    return done.returncode, done.stdout, done.stderr


def main() -> None:
    flags = [word for word in sys.argv[1:] if word.startswith("-")]
    paths = [Path(word) for word in sys.argv[1:] if word not in flags]
    has_output = False
    for file in (f for path in paths for f in sorted(path.glob("*.mlir")) or [path]):
        alone = outcome(file, flags, 1)
        has_output |= bool(alone[1])
        for threads in (2, 5):
            shared = outcome(file, flags, threads)
            if shared != alone or shared[0] not in (0, 1):
                sys.exit(f"{file}: {threads} threads give another result\n{shared[2]}")
    if not has_output:
        sys.exit("no input gave any output")


if __name__ == "__main__":
    main()
