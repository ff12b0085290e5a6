"""usage: signals.py FOLDER

Ends tenure-opt with each signal while its temporary file exists. The tool is held there by its
messages about a second piece of input, which fill a pipe that is not read.
"""

import resource
import signal
import subprocess
import sys
from pathlib import Path

FOLDER = Path(sys.argv[1], "out")
OUTPUT = FOLDER / "a.mlir"
SOURCE = Path(sys.argv[1], "in.mlir")
COMMAND = ["tenure-opt", str(SOURCE), "-o", str(OUTPUT), "--split-input-file"]
NAMES = ("INT", "TERM", "HUP", "QUIT", "PIPE", "XFSZ", "XCPU", "ALRM", "USR1", "RTMIN")


def status_after(number: signal.Signals, action: signal.Handlers) -> int:
    signal.signal(number, action)
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, restore_signals=False) as child:
        assert child.stderr and child.stderr.read(1)
        assert len(list(FOLDER.iterdir())) == 2
        child.send_signal(number)
        child.stderr.read()
    assert list(FOLDER.iterdir()) == [OUTPUT], number
    assert OUTPUT.read_text() == "old", number
    return child.returncode


FOLDER.mkdir()
OUTPUT.write_text("old")
SOURCE.write_text("func.func private @f()\n" + f"// -----\n{'wrong ' * 20}\n" * 10000)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
for name in NAMES:
    sent = signal.Signals[f"SIG{name}"]
    assert status_after(sent, signal.SIG_DFL) == -sent, name
assert status_after(signal.SIGHUP, signal.SIG_IGN) == 1
