"""Write test vectors as JSON, for a kernel in another language."""

import argparse
from pathlib import Path

from .._outputs import refuse_bad_outputs
from .._reports.printable import printable
from ..engine.files import write_report
from ..engine.options import DROP_IN, KERNEL
from ..model.errors import CannotRun

OF_A_NEW_FILE = ("metric", "option", "contract", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s METRIC --to FILE [options]\n       %(prog)s --check FILE"
    add = parser.add_argument
    add("metric", nargs="?", metavar="METRIC", help="or FILE.py:NAME, for one of your own")
    one = parser.add_mutually_exclusive_group(required=True).add_argument
    one("--to", type=Path, metavar="FILE", help="the file to write")
    one("--check", type=Path, metavar="FILE", help="say whether this one is stale")
    add("--option", action="append", metavar="NAME=VALUE", help="only this value; repeat for more")
    add("--contract", choices=(DROP_IN, KERNEL), help="with kernel, only valid and plain input")
    add("--seed", type=int, help="default: 0")


def run(args: argparse.Namespace) -> int:
    from .._vectors import files, model

    if args.check:
        if any(getattr(args, name) is not None for name in OF_A_NEW_FILE):
            raise CannotRun("--check takes the metric and the settings from the file.")
        stale = files.staleness(model.read(args.check), args.check)
        print(*map(printable, stale or [f"{args.check} is up to date."]), sep="\n")
        return int(bool(stale))
    if not args.metric:
        raise CannotRun("Name a metric, as in `metricgate vectors roc_auc_score --to FILE`.")
    refuse_bad_outputs({"--to": args.to}, [])
    settings = model.Settings(args.option or [], args.contract or "drop-in", args.seed or 0)
    file = files.made(args.metric, settings)
    write_report(args.to, model.text_of(file))
    if not args.to.is_relative_to("/dev"):
        print(printable(f"Wrote {len(file.vectors)} vectors to {args.to}."))
    return 0
