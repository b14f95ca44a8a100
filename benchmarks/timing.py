"""Time a command, with all the processes that it starts. Linux and macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # seconds
    wall: float
    memory: int  # bytes, of the largest process

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s, largest process {self.memory / 1e6:.0f} MB"


def cost_of(*arguments: object, cores: int | None = None) -> Cost:
    """Run Python with some arguments, on at most so many cores."""

    def pin() -> None:
        if cores:
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, preexec_fn=pin)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"the command failed: {arguments}")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, memory)


def cost_of_ingest(files: list[Path], home: Path, cores: int | None = None) -> Cost:
    return cost_of("-m", "finnote_pipeline", "ingest", *files, "--home", home, cores=cores)
