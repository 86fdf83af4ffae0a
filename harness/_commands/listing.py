"""List the metrics by family, or the law that each check of one states."""

import argparse
import textwrap

from ..properties import metrics

WIDTH = 100
MORE = "`metricgate list METRIC` states the law of each of its checks."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("metric", nargs="?", metavar="METRIC", help="show its checks")
    parser.add_argument("--all", action="store_true", help="show the checks of every metric")


def run(args: argparse.Namespace) -> int:
    if args.metric or args.all:
        names = [args.metric] if args.metric else filter(metrics.is_available, metrics.names())
        print("\n\n".join(map(_laws, names)))
    else:
        print("\n\n".join([*map(_family, metrics.FAMILIES), MORE]))
    return 0


def _family(family: str) -> str:
    names = "  ".join(metrics.members(family))
    return "\n".join([family, *(f"  {line}" for line in textwrap.wrap(names, WIDTH - 2))])


def _laws(name: str) -> str:
    checks = list(metrics.load(name).checks)
    width = max(len(check.id) for check in checks)
    laws = (f"  {c.id:{width}}  {c.law}{' (only with --strict)' * c.strict}" for c in checks)
    return "\n".join([name, *laws])
