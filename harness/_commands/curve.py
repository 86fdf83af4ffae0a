"""Show whether more labels would improve the calibration of a history of scores."""

import argparse
import math
from pathlib import Path
from typing import Any

from .._outputs import refuse_bad_outputs
from ..engine.files import write_report, writing
from ..model.errors import CannotRun

COLUMNS = {
    "score": "the scores, higher for a likelier positive",
    "label": "1, 0, or empty for an unjudged row",
    "time": "dates or numbers that only rise, or only fall",
    "weight": "the weight of each row",
    "entity": "what each row is about, such as a customer id",
}
REQUIRED = ("score", "label")
PICTURES = (".png", ".svg", ".pdf")
MOST_STEPS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a CSV, Parquet or npz history, in time order")
    add("--method", choices=("isotonic", "platt"), default="isotonic", help="default: isotonic")
    add("--steps", type=int, default=10, metavar="N", help="how many fits (default: 10)")
    add("--json", type=Path, metavar="FILE", help="write every field, unrounded")
    add("--plot", type=Path, metavar="FILE", help=f"draw the curve ({', '.join(PICTURES)})")
    add("--miss-cost", type=_cost, metavar="COST", help="of a positive that is not flagged")
    add("--false-alarm-cost", type=_cost, metavar="COST", help="of a negative that is flagged")
    add("--shape", default="default", metavar="NAME", help="the scorer that made these scores")

    add = parser.add_argument_group("columns").add_argument
    for role, meaning in COLUMNS.items():
        default = role if role in REQUIRED else f"{role}, if present"
        add(f"--{role}", metavar="COLUMN", help=f"{meaning} (default: {default})")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read a date like 01/02/2025")


def run(args: argparse.Namespace) -> int:
    from .._reports.curve import json_report, text
    from .._tables.history import read_history
    from ..kernels import learning_curve
    from ..kernels.curve._report import Costs

    _check_options(args)
    chosen = {role: getattr(args, role) for role in COLUMNS}
    history = read_history(args.file, chosen, args.date_order)
    arrays: dict[str, Any] = history.arrays
    curve = learning_curve(
        **arrays,
        method=args.method,
        steps=args.steps,
        miss_cost=args.miss_cost,
        false_alarm_cost=args.false_alarm_cost,
        shape=args.shape,
    )
    costs = None if args.miss_cost is None else Costs(args.miss_cost, args.false_alarm_cost)
    try:
        document = json_report.render(curve, args.method, args.shape, history)
    except ValueError:  # strict JSON refuses what the table and the plot must not show either
        raise CannotRun(
            "The curve leaves the range of float64. Scale the weights and costs closer to 1."
        ) from None
    if args.json:
        write_report(args.json, document)
    if args.plot:
        from .._reports.curve import plot

        figure = plot.draw(
            curve, f"{args.file.name}, {args.method} calibration", costs, arrays.get("times")
        )
        with writing(args.plot):
            plot.save(figure, args.plot)
    print(text.render(curve, args.method, history, costs))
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
