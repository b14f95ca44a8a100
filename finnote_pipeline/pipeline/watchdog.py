"""Bound the time and memory of native code, which cannot be interrupted and may hold the interpreter's lock."""

import faulthandler
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

EXIT_CODE = 1  # what faulthandler exits with


@contextmanager
def deadline(seconds: float) -> Iterator[Callable[[], None]]:
    """Exit unless the block ends, or calls the function that it is given, within the time."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123

        def renew() -> None:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)

        renew()
        try:
            yield renew
        finally:
            faulthandler.cancel_dump_traceback_later()


@contextmanager
def memory_allowance(more_bytes: int) -> Iterator[None]:
    """On Linux, let allocations fail once the block has taken this much, before the whole machine runs short."""
    if sys.platform != "linux":
        yield
        return
    import resource

    import psutil

    earlier, most = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = psutil.Process().memory_info().data + more_bytes
    resource.setrlimit(
        resource.RLIMIT_DATA, (wanted if earlier == resource.RLIM_INFINITY else min(wanted, earlier), most)
    )
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (earlier, most))
