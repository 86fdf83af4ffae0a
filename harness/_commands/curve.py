"""Show whether more labels would improve the calibration of a history of scores."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._outputs import refuse_bad_outputs
from ..engine.files import write_report, writing
from ..model.errors import CannotRun

if TYPE_CHECKING:
    from .._tables.csv_file import Array
    from .._tables.table import Table

COLUMNS = {
    "score": "the scores, higher for a likelier positive",
    "label": "1, 0, or empty for an unjudged row",
    "time": "dates or numbers that never go backwards",
    "weight": "the weight of each row",
    "entity": "what each row is about, such as a customer id",
}
OPTIONAL = ("time", "weight", "entity")
PICTURES = (".png", ".svg", ".pdf")
MOST_STEPS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, Parquet or npz history, oldest row first")
    add("--method", choices=("isotonic", "platt"), default="isotonic", help="default: isotonic")
    add("--steps", type=int, default=10, metavar="N", help="how many fits (default: 10)")
    add("--json", type=Path, metavar="FILE", help="write every field, unrounded")
    add("--plot", type=Path, metavar="FILE", help=f"draw the Brier arms ({', '.join(PICTURES)})")
    add("--miss-cost", type=_cost, metavar="COST", help="of a positive that is not flagged")
    add("--false-alarm-cost", type=_cost, metavar="COST", help="of a negative that is flagged")
    add("--shape", default="default", metavar="NAME", help="the scorer that made these scores")

    add = parser.add_argument_group("columns").add_argument
    for role, meaning in COLUMNS.items():
        default = f"{role}, if present" if role in OPTIONAL else role
        add(f"--{role}", metavar="COLUMN", help=f"{meaning} (default: {default})")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read a date like 01/02/2025")


def run(args: argparse.Namespace) -> int:
    from .._reports.curve import json_report, text
    from .._tables.table import read_table
    from ..kernels import learning_curve

    _check_options(args)
    table = read_table(args.file)
    columns = _columns(table, args)
    curve = learning_curve(
        **_history(table, columns, args.date_order),
        method=args.method,
        steps=args.steps,
        miss_cost=args.miss_cost,
        false_alarm_cost=args.false_alarm_cost,
        shape=args.shape,
    )
    try:
        document = json_report.render(curve, args.method, args.shape, columns)
    except ValueError:  # strict JSON refuses what the table and the plot must not show either
        raise CannotRun(
            "The curve leaves the range of float64. Scale the weights and costs closer to 1."
        ) from None
    if args.json:
        write_report(args.json, document)
    if args.plot:
        from .._reports.curve import plot

        figure = plot.draw(curve, f"{args.file.name}, {args.method} calibration")
        with writing(args.plot):
            figure.savefig(args.plot)
    print(text.render(curve, args.method, columns))
    return 0


def _cost(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number of 0 or more, not {text!r}")


def _check_options(args: argparse.Namespace) -> None:
    if (args.miss_cost is None) != (args.false_alarm_cost is None):
        raise CannotRun("Give both --miss-cost and --false-alarm-cost, or neither.")
    if args.steps > MOST_STEPS:
        raise CannotRun(f"--steps is {args.steps}, and the limit is {MOST_STEPS}.")
    if args.plot and args.plot.suffix.lower() not in PICTURES:
        raise CannotRun(f"--plot needs a name that ends in one of {', '.join(PICTURES)}.")
    refuse_bad_outputs({"--json": args.json, "--plot": args.plot}, [args.file])


def _columns(table: "Table", args: argparse.Namespace) -> dict[str, str]:
    """The column for each role. One that was asked for by name is never optional."""
    chosen = {role: getattr(args, role) for role in COLUMNS}
    return {
        role: name or role
        for role, name in chosen.items()
        if name or role not in OPTIONAL or table.has(role)
    }


def _history(table: "Table", columns: dict[str, str], date_order: str | None) -> dict[str, Any]:
    """The arrays of `learning_curve`, checked here so that a message can name the user's row."""
    history: dict[str, Any] = {
        "y_score": table.vector(columns["score"]),
        "y_true": table.judgements(columns["label"]),
    }
    if name := columns.get("time"):
        history["times"] = _in_order(table, name, date_order)
    if name := columns.get("weight"):
        history["sample_weight"] = table.weights(name)
    if (name := columns.get("entity")) and any(ids := table.text(name)):
        # An empty id is unknown, so it gets one that no other row has.
        codes: dict[str | int, int] = {}
        history["entities"] = [codes.setdefault(id_ or row, row) for row, id_ in enumerate(ids)]
    return history


def _in_order(table: "Table", name: str, date_order: str | None) -> "Array":
    times = table.times(name, date_order)
    backwards = (times[1:] < times[:-1]).nonzero()[0]
    if backwards.size:
        before, cells = int(backwards[0]), table.text(name)
        raise CannotRun(
            f"{table.path}, {table.where(before + 1)}, column {name!r}: the history is out of "
            f"order, since {cells[before + 1]!r} is earlier than {cells[before]!r} in "
            f"{table.where(before)}. Correct the time, or sort the file oldest first. It is not "
            "sorted for you, because that could hide a leak from the future."
        )
    return times
