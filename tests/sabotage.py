"""Run `finnote` in a process that something goes wrong for. Forked from a server, so that imports are paid once."""

import multiprocessing
import os
import resource
import signal
import sys
import threading

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["dagster", "great_expectations", "pymupdf", "duckdb"])


def run(*arguments, fault=None):
    """The exit code, and what was printed. `fault` is a function of this module and its arguments."""
    reader, writer = CONTEXT.Pipe(duplex=False)
    process = CONTEXT.Process(target=_main, args=([str(argument) for argument in arguments], fault, writer))
    process.start()
    writer.close()
    with open(reader.fileno(), encoding="utf-8", closefd=False) as output:
        printed = output.read()
    process.join()
    return process.exitcode, printed


def _main(arguments, fault, output):
    from finnote_pipeline.cli import app

    os.setsid()
    multiprocessing.set_start_method(None, force=True)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    if fault:
        fault[0](*fault[1:])
    app(arguments)


def kill(after_touching, times, delay):
    """Kill the ingest and its workers, a moment after the nth use of a file whose path holds some text."""
    left = multiprocessing.get_context("fork").RawValue("i", times)

    def count(event, arguments):
        if event in ("open", "os.rename", "os.remove") and after_touching in str(arguments[0]):
            left.value -= 1
            if left.value == 0:
                threading.Timer(delay, os.killpg, (0, signal.SIGKILL)).start()

    sys.addaudithook(count)


def cap_files(size):
    """Writing past this size fails, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
