"""What the Python probes share: a list of checks, and a way to run them."""
import json
import os
import signal
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

HOST, PORT, USER, DATABASE = (os.environ["PG" + k] for k in ("HOST", "PORT", "USER", "DATABASE"))
# Each type, with a value as PostgreSQL prints it.
SAMPLES = json.loads(Path(__file__).with_name("types.json").read_text(encoding="utf-8"))
CHECKS = []


def check(fn):
    CHECKS.append(fn)
    return fn


def same(got, want):
    if got != want:
        raise AssertionError(f"got {got!r}, want {want!r}")


@contextmanager
def cancelling(cancel):
    """Calls cancel until the block ends, because a request that arrives before its query does nothing."""
    ended = threading.Event()

    def repeat():
        while not ended.wait(0.3):
            cancel()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def isolated(run, fn, report=True):
    """Runs fn in a child process, so a hang or a driver crash fails only that check."""
    pid = os.fork()
    if pid == 0:
        signal.alarm(20)
        try:
            run(fn)
            line, code = f"ok {fn.__name__}", 0
        except BaseException as e:
            line, code = f"FAIL {fn.__name__}: {type(e).__name__}: {' '.join(str(e).split())[:200]}", 1
        if report:
            print(line, flush=True)
        os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if code < 0 and report:
        print(f"FAIL {fn.__name__}: timed out or crashed ({signal.Signals(-code).name})", flush=True)
    return code == 0


def main(run, cleanup=None):
    """Passes each check to run, which gives it a connection, and exits."""
    passed = [isolated(run, fn) for fn in CHECKS]
    if cleanup:
        isolated(run, cleanup, report=False)
    sys.exit(0 if all(passed) else 1)
