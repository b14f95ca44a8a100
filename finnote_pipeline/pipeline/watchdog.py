"""Bound the time and memory of native code, which cannot be interrupted and may hold the interpreter's lock."""

import faulthandler
import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

EXIT_CODE = 1  # what faulthandler exits with
_RENEWAL_SECONDS = 0.2


@contextmanager
def deadline(seconds: float) -> Iterator[Callable[[], bool]]:
    """Exit unless the block ends, or calls the function that it is given, within the time.

    Each renewal starts a thread, so calls in quick succession share one. The function says whether it renewed.
    """
    renewed_at = -math.inf
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123

        def renew() -> bool:
            nonlocal renewed_at
            if is_due := time.monotonic() - renewed_at >= _RENEWAL_SECONDS:
                renewed_at = time.monotonic()
                faulthandler.dump_traceback_later(seconds + _RENEWAL_SECONDS, exit=True, file=nowhere)
            return is_due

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
