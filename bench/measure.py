"""Runs commands, and says what they cost."""

import os
import resource
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class RunError(Exception):
    """A command failed, so there is nothing to measure."""


class TooSlowError(RunError):
    """A command used up its CPU time."""


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float


def cost(command: Command, cpu_limit: int = 60) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (cpu_limit, cpu_limit + 1))
        _, status, usage = os.wait4(child.pid, 0)
        spent = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start)
        child.returncode = os.waitstatus_to_exitcode(status)
        words = shlex.join(map(str, command))
        if child.returncode == -signal.SIGXCPU:
            raise TooSlowError(f"{words} takes more than {cpu_limit} s")
        if child.returncode:
            messages.seek(0)
            raise RunError(f"{words} exits with {child.returncode}\n{messages.read(400)}")
    return spent


def least_costs(commands: Sequence[Command], runs: int) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[cost(command) for command in commands] for _ in range(runs)]
    return [
        Cost(min(each.cpu for each in costs), min(each.wall for each in costs))
        for costs in zip(*rounds, strict=True)
    ]


def peak_bytes(command: Command) -> int:
    """Asks GNU time, since a child of this process would start from Python's own size."""
    with tempfile.NamedTemporaryFile("r") as usage:
        cost(["time", "-f", "%M", "-o", usage.name, *command])
        return int(usage.read()) * 1024
