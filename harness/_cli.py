"""The command line. Exit status: 0 passed, 1 failed, 2 could not be run."""

import argparse
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from ._commands import check, curve, gate, listing, mutate, scan, vectors, vendor
from .model.errors import CannotRun

COMMANDS = {
    "check": check,
    "scan": scan,
    "vendor": vendor,
    "mutate": mutate,
    "gate": gate,
    "vectors": vectors,
    "list": listing,
    "curve": curve,
}
COULD_NOT_RUN = 2
INTERRUPTED = 130
OUT_OF_MEMORY = (
    "metricgate: it ran out of memory, so there is no result. If you gave it a file, keep only "
    "the rows that are needed. Otherwise allow it more memory."
)


class _Output:
    """A stream whose reader may leave, as `head` does. The command still runs on to its status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            encoding = self._stream.encoding or "utf-8"  # a label need not fit the terminal's
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            self._stream.flush()  # or the error would come as Python exits
        except OSError as error:
            os.dup2(nowhere := os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            os.close(nowhere)
            if not isinstance(error, BrokenPipeError):
                raise
        return len(text)


def main(arguments: Sequence[str] | None = None) -> int:
    # A stream is None if the shell has closed it.
    out, err = (stream and cast(TextIO, _Output(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        return _run(list(sys.argv[1:] if arguments is None else arguments))


def _run(words: list[str]) -> int:
    parsed = _parser().parse_args(words, argparse.Namespace(words=words))
    # Unwind on SIGTERM as on Ctrl-C, so that child processes are ended.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for word in words:  # a shell cannot pass one, but a caller of `main` can
            if "\0" in word:
                raise CannotRun(f"The argument {word!r} holds a NUL character.")
        return int(COMMANDS[parsed.command].run(parsed))
    except (CannotRun, OSError) as error:
        print(f"metricgate: {error}", file=sys.stderr)
    except MemoryError:
        print(OUT_OF_MEMORY, file=sys.stderr)
    except KeyboardInterrupt:
        print("metricgate: interrupted, so there is no verdict.", file=sys.stderr)
        return INTERRUPTED
    except Exception:
        traceback.print_exc()
        print("metricgate: this is a fault in metricgate, and no verdict.", file=sys.stderr)
    return COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="metricgate",
        description="Tells you whether your own metric kernel can safely replace scikit-learn's.",
        epilog="Exit status: 0 passed, 1 failed, 2 could not be run.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.add_arguments(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    return parser
