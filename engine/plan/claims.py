"""Read from a user's settings which values of each option a function claims."""

import math
from collections.abc import Sequence
from typing import Any

from ...model.errors import CannotRun, refuse_unknown
from ...oracles.libraries import refuse_lacking
from ...properties.claims import Claim, Claims, Exactly
from ...properties.metric import Metric
from ...properties.option import Option
from ..options import Options


def claims_of(metric: Metric, options: Options) -> Claims:
    known = [option.name for option in metric.options if option.name not in metric.fixed]
    for name in (name for name in metric.lacking if name in options.option):
        refuse_lacking(f"option {name} of {metric.name}")
    if options.option and not (known or metric.conventions):
        raise CannotRun(f"{metric.name} has no options, so --option does not apply.")
    refuse_unknown(options.option, [*known, *metric.conventions], f"option of {metric.name}:")
    claims: dict[str, list[Claim]] = {}
    for name, ranges in options.ranges.items():
        if name in known:
            claims[name] = list(ranges)
    for name in (name for name in options.option if name not in metric.conventions):
        exact = map(Exactly, _several(metric.option(name), options.option[name]))
        claims[name] = [*claims.get(name, []), *exact]
    for name, value in metric.assumed.items():
        if not Claims(claims).supports(name, value):
            raise CannotRun(f"{metric.name} is checked only at {name}={value!r}.")
    for name, value in {**metric.fixed, **metric.assumed}.items():
        claims[name] = [Exactly(value)]
    if options.classes:
        _refuse_classes(metric, options.classes)
        if metric.labels_option:
            every = Exactly(list(range(options.classes)))
            claims.setdefault(metric.labels_option, [every])
    return Claims(claims)


def _several(option: Option, values: Sequence[Any]) -> Sequence[Any]:
    """In a table, a list is several values, unless a value of this option is itself a list."""
    takes_lists = option.is_a_list or any(isinstance(v, list | tuple) for v in option.values)
    are_lists = all(isinstance(value, list | tuple | None) or value == "None" for value in values)
    if takes_lists and not are_lists:
        return [list(values)]
    # TOML has no None, and Python has no literal for NaN or infinity.
    words = {"None": None, "nan": math.nan, "inf": math.inf}
    values = [words.get(value, value) if isinstance(value, str) else value for value in values]
    return [list(value) if isinstance(value, tuple) else value for value in values]


def _refuse_classes(metric: Metric, count: int) -> None:
    possible = metric.domain.classes
    if not possible:
        raise CannotRun(f"{metric.name} has no classes, so --classes does not apply.")
    if count not in possible:
        how_many = f"{possible[0]} to {possible[-1]:,}" if len(possible) > 1 else possible[0]
        raise CannotRun(f"{metric.name} is checked with {how_many} classes, not {count}.")
