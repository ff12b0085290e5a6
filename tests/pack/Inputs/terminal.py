"""Runs a command with a terminal for its standard error, and prints what that gets."""

import contextlib
import os
import subprocess
import sys

screen, terminal = os.openpty()
with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=terminal) as command:
    os.close(terminal)
    with contextlib.suppress(OSError):
        while text := os.read(screen, 4096):
            sys.stdout.buffer.write(text.replace(b"\r", b"\n"))
sys.exit(command.returncode)
