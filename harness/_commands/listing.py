"""List the metrics by family, or the law that each check of one states."""

import argparse
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from .._candidate import definition_of, installed_metrics
from ..properties import metrics
from ..properties.input_names import DOMAINS

if TYPE_CHECKING:
    from ..properties.checks import Check

WIDTH = 100
MORE = (
    "`metricgate list NAME` states the law of each check of a metric or a domain.\n"
    "`metricgate list streaming` states those that a class gets as well."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("metric", nargs="?", metavar="METRIC", help="show its checks")
    parser.add_argument("--all", action="store_true", help="show the checks of every metric")


def run(args: argparse.Namespace) -> int:
    if args.metric or args.all:
        names = [args.metric] if args.metric else filter(metrics.is_available, metrics.names())
        print("\n\n".join(map(_laws, names)))
    else:
        print("\n\n".join([*map(_family, metrics.FAMILIES), *_installed(), _domains(), MORE]))
    return 0


def _family(family: str) -> str:
    names = "  ".join(metrics.members(family))
    return "\n".join([family, *(f"  {line}" for line in textwrap.wrap(names, WIDTH - 2))])


def _installed() -> list[str]:
    lines = textwrap.wrap("  ".join(installed_metrics()), WIDTH - 2)
    return ["\n  ".join(["of installed packages", *lines])] * bool(lines)


def _domains() -> str:
    width = max(map(len, DOMAINS))
    lines = (f"  {name:{width}}  {what}" for name, what in DOMAINS.items())
    return "\n".join(
        ["domains, for --against with --inputs, which also takes NAME=KIND,...", *lines]
    )


def _checks(name: str) -> Iterable["Check"]:
    if name == "streaming":
        from ..properties.laws import programs

        return programs.every_check
    if text := definition_of(name):
        from ..engine.code.targets import Target
        from ..properties import defined

        return defined.metric_of(Target.parse(text, Path()).borrow(), name).checks
    if name not in DOMAINS:
        return metrics.load(name).checks
    from ..engine.against.checks import GATHERING
    from ..properties import inputs
    from ..properties.checks import Checklist

    checks = inputs.to_compare(inputs.load(name), {}).checks
    return Checklist((check for check in checks if not check.strict), GATHERING)


def _laws(name: str) -> str:
    checks = list(_checks(name))
    width = max(len(check.id) for check in checks)
    laws = (f"  {c.id:{width}}  {c.law}{' (only with --strict)' * c.strict}" for c in checks)
    return "\n".join([name, *laws])
