"""List the metrics, and the law that each check states."""

import argparse

from ..properties import metrics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("metric", nargs="?", metavar="METRIC", help="default: all of them")


def run(args: argparse.Namespace) -> int:
    sections = []
    for metric in map(metrics.load, [args.metric] if args.metric else metrics.names()):
        width = max(len(check.id) for check in metric.checks)
        laws = [
            f"  {check.id:{width}}  {check.law}{' (only with --strict)' * check.strict}"
            for check in metric.checks
        ]
        sections.append("\n".join([metric.name, *laws]))
    print("\n\n".join(sections))
    return 0
