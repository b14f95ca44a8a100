"""`finnote ui`: Dagster's web server and daemon, one of each for a home, which end when the command does."""

import _thread
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from filelock import FileLock, Timeout

from finnote_pipeline.errors import FinnoteError
from finnote_pipeline.storage.home import Home

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 150  # Dagster gives its two services a minute each


def serve(home: Home, port: int, announce: Callable[[str], None]) -> int:
    """Serve until interrupted, and return Dagster's exit code. `announce` is given the URL."""
    try:
        with FileLock(home.scratch("ui.lock"), timeout=0):
            with _services_lock(home):  # those of a command that was killed may still be stopping
                _prepare(home, port)
            announce(f"http://{_LOOPBACK}:{port}")
            return _supervise(port)
    except Timeout as error:
        raise FinnoteError(f"another `finnote ui` is serving {home.root}; use that one, or stop it") from error


def _services_lock(home: Home) -> FileLock:
    return FileLock(home.scratch("services.lock"), timeout=_SECONDS_TO_STOP)


def _prepare(home: Home, port: int) -> None:
    """Find what would make Dagster fail, which it would show only as a traceback and an empty page."""
    if home.store.is_in_memory:
        raise FinnoteError("FINNOTE_STORE: Dagster's processes cannot share a store in memory")
    try:
        with socket.socket() as probe:  # it does not listen, or whoever waits for the UI would take it for that
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((_LOOPBACK, port))
    except OSError as error:
        raise FinnoteError(f"port {port}: {os.strerror(error.errno or 0).lower()}; give another --port") from error

    from finnote_pipeline.assets.build import build_definitions
    from finnote_pipeline.assets.instance import open_instance
    from finnote_pipeline.assets.runs import close_abandoned_runs

    build_definitions(home)
    home.inbox.mkdir(parents=True, exist_ok=True)
    with open_instance(home) as instance:
        close_abandoned_runs(instance, patience=timedelta(0))  # nothing is left that could start them


def _supervise(port: int) -> int:
    """The services stop when their input closes, as it does too when this process is killed."""
    command = [sys.executable, "-P", "-W", "ignore:Function `dev_command`", "-m", __name__, str(port)]
    services = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    assert services.stdin
    for ending in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs with SIGINT ignored
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        return services.wait() or 1
    services.stdin.close()
    return services.wait()


def _run_services(port: str) -> None:
    def stop_when_input_closes(descriptor: int) -> None:
        os.read(descriptor, 1)
        _thread.interrupt_main()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=stop_when_input_closes, args=(sys.stdin.fileno(),), daemon=True).start()
    sys.argv[1:] = ["dev", "--host", _LOOPBACK, "--port", port, "--log-level", "warning"]
    sys.argv += ["--module-name", "finnote_pipeline.assets.definitions"]
    with suppress(KeyboardInterrupt), _services_lock(Home.open()):
        os.chdir(os.environ["DAGSTER_HOME"])
        runpy.run_module("dagster", run_name="__main__")


if __name__ == "__main__":
    _run_services(sys.argv[1])
