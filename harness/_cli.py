"""The command line. Exit status: 0 passed, 1 failed, 2 could not be run."""

import argparse
import signal
import sys
import traceback
from collections.abc import Sequence

from ._commands import check, curve, gate, listing, mutate, scan, vendor
from .model.errors import CannotRun

COMMANDS = {
    "check": check,
    "scan": scan,
    "vendor": vendor,
    "mutate": mutate,
    "gate": gate,
    "list": listing,
    "curve": curve,
}
COULD_NOT_RUN = 2
INTERRUPTED = 130
OUT_OF_MEMORY = (
    "metricgate: it ran out of memory, so there is no result. If you gave it a file, keep only "
    "the rows that are needed. Otherwise allow it more memory."
)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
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
