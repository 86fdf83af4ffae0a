"""Write some shipped kernels to one module of your own, which needs only numpy."""

import argparse
import keyword
import os
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .._reports.printable import printable
from .._switch import vendored
from .._switch.bundling import shipped
from .._switch.edits import dotted_parts, edits
from .._switch.refusals import OF_MATRICES
from .._switch.resolving import LIBRARY
from ..model.errors import CannotRun, refuse_unknown
from ..properties import metrics

CONFIGURATION = "pyproject.toml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="such as roc_auc_score")
    parser.add_argument(
        "--to",
        type=Path,
        required=True,
        metavar="FILE",
        help="a new .py file, or one that it wrote",
    )


def run(args: argparse.Namespace) -> int:
    words = (word for given in args.names for word in given.replace(",", " ").split())
    names = list(dict.fromkeys(word.rpartition(".")[2] for word in words))
    for name in (name for name in names if name in metrics.names() and name not in shipped()):
        raise CannotRun(
            f"There is no shipped kernel for {name}. Write one, and check it with "
            f"`metricgate check yours.py:{name}`."
        )
    refuse_unknown(names or [""], list(shipped()), "kernel")
    path = Path(os.path.relpath(args.to))
    if path.suffix != ".py" or not path.stem.isidentifier() or keyword.iskeyword(path.stem):
        raise CannotRun(
            f"--to needs a file that Python can import, such as kernels.py, not {path}."
        )
    held = vendored.write(names, path)
    unlisted = [name for name in held if name not in _listed(path)]
    # Only the tables go to stdout, so that `>> pyproject.toml` adds them.
    if unlisted:
        print(f"\n{vendored.tables(unlisted, path)}", flush=True)
    for line in _advice(path, held, bool(unlisted)):
        print(printable(line), file=sys.stderr)
    return 0


def _listed(path: Path) -> Iterator[str]:
    """The kernels of this file that have a table already."""
    with suppress(OSError, LookupError, TypeError, ValueError):  # the gate names such a mistake
        settings = tomllib.loads(Path(CONFIGURATION).read_text("utf-8-sig"))
        for table in settings["tool"]["metricgate"]["kernel"]:
            place, _, name = str(table["target"]).rpartition(":")
            if Path(place) == path or place == ".".join(dotted_parts(path)):
                yield name


def _advice(path: Path, held: Sequence[str], has_tables: bool) -> Iterator[str]:
    yield f"Wrote {path}, with {', '.join(held)}."
    if changes := list(edits(path, vendored.offered(path))):
        yield "Make these edits, so that your code uses it:"
    for place, old, new in changes:
        yield from (f"  {place}", f"    - {old}", *(f"    + {line}" for line in new))
    if any(LIBRARY in line for change in changes for line in change.new):
        yield "An import of scikit-learn stays, for what this file lacks. See `metricgate scan`."
    if dense := [name for name in held if name in OF_MATRICES]:
        yield f"Unlike scikit-learn's, these refuse a sparse matrix: {', '.join(dense)}."
    tables = "With the printed tables in" if has_tables else "Each kernel has its table in"
    yield f"{tables} {CONFIGURATION}{',' if has_tables else ', so'} run `metricgate gate`."
    yield "Then run your own tests, since the gate does not see what data your calls pass."
