"""Ingest and publish behind the pages.

Each job has a process of its own: ingest forks workers, which a server with threads cannot, and a swap relies on a
file lock that any other reader in its process would drop.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.pipeline.messages import one_line


@dataclass(frozen=True)
class Upload:
    """How far a dropped file has come."""

    key: str  # its report_id, or the name of a file that was refused
    name: str
    state: str  # waiting, reading, published, blocked or failed
    detail: str = ""
    share: float = 0.0


Job = Callable[[Path, list[str], Callable[[Upload], None]], None]  # takes the home, report ids, and whom to tell


class Background:
    def __init__(self, root: Path, ingest: Job, publish: Job) -> None:
        self.uploads: dict[str, Upload] = {}
        self.problem = ""  # why the last publication failed
        self._root, self._ingest, self._publish = root, ingest, publish
        self._lock = threading.Lock()
        self._ingesting, self._publishing = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._unpublished: set[str] | None = None
        self._running: dict[Job, BaseProcess] = {}

    def ingest(self, upload: Upload) -> None:
        with self._lock:
            self.uploads[upload.key] = upload
        self._ingesting.submit(self._ingest_waiting)

    def publish(self, report_ids: list[str]) -> None:
        """Decisions that are made during one swap share the next."""
        with self._lock:
            if self._unpublished is None:
                self._unpublished = set()
                self._publishing.submit(self._publish_waiting)
            self._unpublished.update(report_ids)

    def close(self) -> None:
        """Decisions are published first. An ingest is broken off, and goes on when its files are dropped again."""
        self._ingesting.shutdown(wait=False, cancel_futures=True)
        if process := self._running.get(self._ingest):
            process.terminate()
        self._publishing.shutdown()

    def _ingest_waiting(self) -> None:
        with self._lock:
            ids = [key for key, upload in self.uploads.items() if upload.state == "waiting"]
        try:
            for upload in self._run(self._ingest, ids) if ids else ():
                self.uploads[upload.key] = upload
        except FinnoteError as error:
            for key in ids:
                if self.uploads[key].state in ("waiting", "reading"):
                    self.uploads[key] = Upload(key, self.uploads[key].name, "failed", str(error))

    def _publish_waiting(self) -> None:
        with self._lock:
            ids, self._unpublished = sorted(self._unpublished or ()), None
        try:
            list(self._run(self._publish, ids))
            self.problem = ""
        except FinnoteError as error:
            self.problem = str(error)

    def _run(self, job: Job, report_ids: list[str]) -> Iterator[Upload]:
        context = multiprocessing.get_context("spawn")
        reader, writer = context.Pipe(duplex=False)
        process = self._running[job] = context.Process(target=_work, args=(job, self._root, report_ids, writer))
        process.start()
        writer.close()
        error = ""
        with reader, suppress(EOFError):
            while not isinstance(message := reader.recv(), str):
                yield message
            error = message
        process.join()
        if error or process.exitcode:
            raise FinnoteError(error or "it was interrupted")


def _work(job: Job, root: Path, report_ids: list[str], parent: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # at Ctrl-C the server ends an ingest, and waits for a swap
    try:
        job(root, report_ids, parent.send)
        parent.send("")
    except (FinnoteError, OSError) as error:
        parent.send(one_line(error))
