"""Long-lived worker processes. One that crashes or hangs fails the task in its hands, and is replaced."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection, wait
from typing import Any

from finnote_pipeline.pipeline import watchdog
from finnote_pipeline.pipeline.messages import one_line

_SECONDS_TO_END = 5
_MOST_KEPT_BYTES = 800 << 20  # a process seldom gives memory back, so one that has grown past this is replaced

Notify = Callable[..., None]
Start = Callable[[Notify], Callable[[Any], None]]  # sets a worker up, and returns the function that does one task


def can_fork() -> bool:
    """A forked worker inherits the imports, which take longer than reading a report. It does not inherit threads."""
    return sys.platform == "linux" and threading.active_count() == 1 and "polars" not in sys.modules


@dataclass(frozen=True)
class Note:
    task: Any
    content: tuple[Any, ...]


@dataclass(frozen=True)
class Done:
    task: Any
    error: str | None
    died: bool = False


class _Worker:
    def __init__(self, start: Start, forks: bool) -> None:
        context: Any = multiprocessing.get_context("fork" if forks else "spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(start, theirs), daemon=True)
        self.process.start()
        theirs.close()
        self.task: Any = None

    def give(self, task: Any) -> None:
        self.task = task
        with suppress(ConnectionError):  # `receive` will find it dead
            self.connection.send(task)

    def receive(self) -> Note | Done:
        try:
            kind, content = self.connection.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            return Done(self.task, _cause_of_death(self.process.exitcode), died=True)
        return Note(self.task, content) if kind == "note" else Done(self.task, content)

    def has_grown(self) -> bool:
        import psutil

        with suppress(psutil.Error):  # `receive` will find it dead
            return bool(psutil.Process(self.process.pid).memory_info().rss > _MOST_KEPT_BYTES)
        return False

    def dismiss(self) -> None:
        """Let it end by itself. Where a worker is spawned, Python warns of the locks that a killed one leaves."""
        self.give(None)
        self.process.join(_SECONDS_TO_END)
        self.stop()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def run_tasks(tasks: Iterable[Any], count: int, start: Start, *, forks: bool) -> Iterator[Note | Done]:
    waiting = deque(tasks)
    busy: dict[Any, _Worker] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < count:
                worker = _Worker(start, forks)
                busy[worker.connection] = worker
                worker.give(waiting.popleft())
            for connection in wait(list(busy)):
                event = busy[connection].receive()
                if isinstance(event, Done):
                    if waiting and not event.died and not busy[connection].has_grown():
                        busy[connection].give(waiting.popleft())
                    else:
                        busy.pop(connection).dismiss()
                yield event
    finally:
        for worker in busy.values():
            worker.stop()


def run_tasks_here(tasks: Iterable[Any], start: Start) -> Iterator[Done]:
    """One at a time in this process, which a crash or a time limit then ends."""
    perform = start(lambda *content: None)
    for task in tasks:
        yield Done(task, _error_of(perform, task))


def _error_of(perform: Callable[[Any], None], task: Any) -> str | None:
    try:
        perform(task)
    except Exception as error:
        return one_line(error)
    return None


def _serve(start: Start, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    threading.Thread(target=_end_with_parent, daemon=True).start()
    started = cache(lambda: start(lambda *content: connection.send(("note", content))))
    for given in iter(connection.recv, None):
        connection.send(("done", _error_of(lambda task: started()(task), given)))
    gc.freeze()  # or Python would search all that is left on its way out


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def _cause_of_death(exit_code: int) -> str:
    if exit_code == watchdog.EXIT_CODE:
        return "stopped at the time limit (FINNOTE_MAX_PAGE_SECONDS, FINNOTE_MAX_STAGE_SECONDS)"
    cause = signal.Signals(-exit_code).name if exit_code < 0 else f"exit code {exit_code}"
    return f"its worker crashed or was killed ({cause})"
