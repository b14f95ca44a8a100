"""End the process when a stage hangs. Native code cannot be interrupted, and may hold the interpreter's lock."""

import faulthandler
import os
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
