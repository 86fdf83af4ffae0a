"""Limits on one call of edited code, which may loop or allocate without end."""

import resource
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

MORE_BYTES = 2**30


class Runaway(Exception):
    """An ordinary exception, so that the call counts as a refusal and not as a crash."""


@contextmanager
def bounded(seconds: float) -> Iterator[None]:
    """`seconds` are those of the processor. Outside the main thread it raises ValueError."""
    import psutil  # only a failure is worth its import

    def stop(*_: object) -> None:
        raise Runaway

    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
        with suppress(ValueError, OSError):  # not every system lets it be set
            limits = resource.getrlimit(resource.RLIMIT_AS)
            most = psutil.Process().memory_info().vms + MORE_BYTES
            resource.setrlimit(resource.RLIMIT_AS, (most, limits[1]))
            stack.callback(resource.setrlimit, resource.RLIMIT_AS, limits)
        stack.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
        try:
            yield
        except MemoryError:
            raise Runaway from None
