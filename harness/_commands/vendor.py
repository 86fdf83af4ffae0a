"""Write some shipped kernels to one module of your own, which needs only numpy."""

import argparse
import keyword
import os
import sys
from pathlib import Path

from .._reports.printable import printable
from .._switch import vendored
from .._switch.bundling import shipped
from ..model.errors import CannotRun, refuse_unknown
from ..properties import metrics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="such as roc_auc_score")
    parser.add_argument("--to", type=Path, required=True, metavar="FILE", help="a new .py file")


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
    if dropped := vendored.write(names, path):
        print(printable(f"{path} no longer holds {', '.join(dropped)}."), file=sys.stderr)
    # Only the tables go to stdout, so that `>> pyproject.toml` adds them.
    said = f"Wrote {path}. With its tables in pyproject.toml, run `metricgate gate`."
    print(printable(said), file=sys.stderr)
    print(f"\n{vendored.tables(names, path)}")
    return 0
