"""Runs a command with a terminal for its standard error, and prints what it wrote, escaped."""

import os
import subprocess
import sys

reader, terminal = os.openpty()
subprocess.run(sys.argv[1:], stderr=terminal, check=False)
print(os.read(reader, 4096))
