"""Helpers whose source goes into regression tests, so each stands alone and has no annotations."""

# mypy: disable-error-code="no-untyped-def, no-untyped-call"


def ends_cleanly(call, seconds, megabytes):
    """Whether the call returns, or raises an ordinary exception, within these limits."""
    import contextlib
    import multiprocessing
    import os
    import resource
    import sys
    import threading
    import time

    def peak():
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit

    def watch(most):
        while peak() <= most:
            time.sleep(0.01)
        os._exit(1)

    def child():
        most = peak() + megabytes
        threading.Thread(target=watch, args=[most], daemon=True).start()
        with contextlib.suppress(ValueError):
            call()
        os._exit(42 if peak() <= most else 1)  # a status that sys.exit is unlikely to give

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(seconds)
    process.kill()
    return process.exitcode == 42


def field(result, path):
    """The part of a report at a dotted path, or None."""
    for name in path.split("."):
        if name.isdecimal():
            result = result[int(name)] if int(name) < len(result or ()) else None
        else:
            result = result.get(name) if isinstance(result, dict) else getattr(result, name, None)
    return len(result) if isinstance(result, list | tuple) else result
