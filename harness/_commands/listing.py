"""List the metrics by family, or the law that each check of one states."""

import argparse
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from .._candidate import definition_of, installed_metrics
from ..properties import definitions, metrics
from ..properties.aliases import refuse_unknown_metric
from ..properties.input_names import DOMAINS

if TYPE_CHECKING:
    from ..properties.checks import Check
    from ..properties.metric import Metric

WIDTH, INDENT = 100, 15
MORE = (
    "`metricgate list NAME` states the law of each check of a metric or a domain.\n"
    "`metricgate list streaming` states those that a class gets as well."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("metric", nargs="?", metavar="METRIC", help="show its checks")
    parser.add_argument("--all", action="store_true", help="show the checks of every metric")


def run(args: argparse.Namespace) -> int:
    if args.metric or args.all:
        print("\n\n".join(map(_laws, [args.metric] if args.metric else _every())))
    else:
        families = [_families("metrics", metrics), _families("beyond scikit-learn", definitions)]
        print("\n".join([*families, *_installed(), _domains(), MORE]))
    return 0


def _every() -> list[str]:
    return [*filter(metrics.is_available, metrics.names()), *definitions.names()]


def _families(title: str, source: ModuleType) -> str:
    lines = [title]
    for family in source.FAMILIES:
        names, first = "  ".join(source.members(family)), f"  {family}".ljust(INDENT)
        lines += textwrap.wrap(names, WIDTH, initial_indent=first, subsequent_indent=" " * INDENT)
    return "\n".join(lines)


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
    if metric := _defined(name):
        return metric.checks
    if name not in DOMAINS:
        refuse_unknown_metric(name, [*metrics.names(), *definitions.names()])
        return metrics.load(name).checks
    from ..engine.against.checks import GATHERING
    from ..properties import inputs
    from ..properties.checks import Checklist

    checks = inputs.to_compare(inputs.load(name), {}).checks
    return Checklist((check for check in checks if not check.strict), GATHERING)


@cache
def _defined(name: str) -> "Metric | None":
    if not (text := definition_of(name)) and name not in definitions.names():
        return None
    from ..engine.code.targets import Target
    from ..properties import defined

    found = Target.parse(text, Path()).borrow() if text else definitions.load(name)
    return defined.metric_of(found, name)


def _choices(metric: "Metric") -> Iterator[str]:
    yield from ["shapes, for --shape, with their arguments, for --with"] * bool(metric.shapes)
    for shape in metric.shapes:
        yield f"  {shape.name}({', '.join(shape.arguments)}): {shape.words}".rstrip(": ")
    yield from ["conventions, for --option"] * bool(metric.conventions)
    for name, values in metric.conventions.items():
        yield from (f"  {name}={value}: {words.format(value)}" for value, words in values.items())


def _laws(name: str) -> str:
    checks = list(_checks(name))
    width = max(len(check.id) for check in checks)
    laws = (f"  {c.id:{width}}  {c.law}{' (only with --strict)' * c.strict}" for c in checks)
    metric = None if name == "streaming" else _defined(name)
    return "\n".join([name, *laws, *(_choices(metric) if metric else ())])
