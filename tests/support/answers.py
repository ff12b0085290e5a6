"""Remembers what MLIR's and LLVM's programs answered, in the folder that TENURE_ANSWERS names.

They take most of the suite's time, and a run on another build of Tenure asks them the same
questions. Tenure itself always runs. If its output changes, that is a new question.
"""

import hashlib
import os
import pickle
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def remembered(command: Sequence[str], **settings: Any) -> subprocess.CompletedProcess[Any]:
    """subprocess.run, for a command that reads only its input and writes only its output."""
    folder, program = os.environ.get("TENURE_ANSWERS"), shutil.which(command[0])
    if not folder or not program:
        return subprocess.run(command, **settings)
    installed = Path(program).stat()
    question = (program, installed.st_size, installed.st_mtime_ns, list(command), settings)
    path = Path(folder, hashlib.sha256(ascii(question).encode()).hexdigest())
    if path.exists():
        known: subprocess.CompletedProcess[Any] = pickle.loads(path.read_bytes())
        return known

    done = subprocess.run(command, **settings)
    # A failure may be the machine's, and not the answer.
    if done.returncode == 0:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(done))
        draft.replace(path)
    return done
