"""The optional parameters that are keywords of the metric's under other names.

A function passes without them, so they would go unjudged.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...model.case import WEIGHTS, Case
from ...model.cause import Hint
from ...model.value import Value, excess, is_finite
from ...properties.option import same_value
from ..adapt.adapter import Adapter
from ..adapt.signature import Prober
from ..adapt.trial import Trial
from ..hints import with_hints
from . import ways
from .names import is_called
from .panel import ALIKE


def under_other_names(trial: Trial, prober: Prober) -> Iterator[Hint]:
    options, start = trial.suite.options, trial.adapter
    names = [name for name in ways.own(prober, options) if name in prober.foreign_keywords(start)]
    free = ways.free_keywords(prober, options)
    for keyword in (k for k in free if k in trial.oracle.takes - {*start.takes, *options.option}):
        for name in names:
            hint, by_name = ways.handing(name, keyword), start.by_name | {keyword}
            adapter = replace(start, options=with_hints(options, [hint]), by_name=by_name)
            default, is_named = prober.parameters[name].default, is_called(name, keyword)
            if keyword == WEIGHTS:
                fits = default is None and _weighs(prober, start, adapter, is_named)
            else:
                fits = is_named and _acts_as(prober, start, adapter, keyword, default)
            if fits:
                names.remove(name)
                yield hint
                break


def _weighs(prober: Prober, start: Adapter, adapter: Adapter, is_named: bool) -> bool:
    """Weights of 1 change nothing. Under any other name, a row must count by its weight."""
    answered = (case for case in prober.all_answered(start) if case.rows >= 4)
    right = (case for case in answered if prober.is_right(case, prober.ask(start, case)))
    case = next((c for c in right if is_finite(prober.ask(start, c).value)), prober.answered(start))

    def result(case: Case, weight: float) -> Value:
        weights = np.where(np.arange(case.rows) < case.rows // 2, weight, 1.0)
        return prober.ask(adapter, case.but(**{WEIGHTS: weights})).value

    plain = prober.ask(start, case).value
    if not plain or not _is_alike(result(case, 1), plain):
        return False
    if is_named or not prober.metric.domain.has_rows:
        return is_named
    half = np.arange(case.rows // 2, case.rows)
    others = case.take(np.append(half[: case.rows // 2], half))
    is_dropped = is_finite(result(case, 0)) and _is_alike(result(case, 0), result(others, 0))
    return is_dropped and bool(result(case, 2.5)) and not _is_alike(result(case, 2.5), plain)


def _acts_as(prober: Prober, start: Adapter, adapter: Adapter, name: str, default: object) -> bool:
    """It has the keyword's default, and answers each of its values."""
    if name in prober.metric.columns or not same_value(default, prober.metric.option(name).default):
        return False
    option, case = prober.metric.option(name), prober.answered(start)
    return all(prober.ask(adapter, option.set(case, value)).value for value in option.values)


def _is_alike(one: Value, other: Value) -> bool:
    return excess(one, other, ALIKE) <= 1
