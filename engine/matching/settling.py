"""Set a run up under the reading that was found, and put that reading into words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...model.cause import Hint, as_flags, option_hint
from ...model.errors import CannotRun
from ...model.value import excess
from ...properties.derived import words_of
from ..adapt.array_kinds import WORDS
from ..answering.derived_metric import DerivedMetric
from ..hints import with_hints
from ..inference.settling import SetUp
from ..options import NUMPY, QUERY, ROW, Options
from ..process.runner import Runner
from ..results import Inferred, Matched
from ..setup import set_up
from .choices import ALIKE, UNIT, Choice, Fit
from .search import Reading, Search


def as_matched(
    runner: Runner, oracle: DerivedMetric, options: Options, name: str, needs_writing: bool
) -> SetUp:
    """With `needs_writing`, a convention that the settings leave out is the first of its kind."""
    search = Search(runner, oracle, options, name)
    reading, others = search.best()
    probe, part, defaults = reading.probe, reading.part, _defaults(oracle)
    reading = search.on_many_inputs(reading)
    fit = reading.fit
    chosen, implied = {**probe.fixed, **fit.choices[0]}, probe.binding.shape.implies
    unusual = {k: v for k, v in chosen.items() if v != defaults[k] and k not in options.option}
    is_first = probe.binding.shape is oracle.metric.shapes[0]
    hints = [hint for hint in probe.hints if not (is_first and hint.name == "shape")]
    hints += [Hint("pick", part.key)] * (part.key != options.pick)
    if needs_writing:
        unwritten = [name for name in unusual if name not in implied]
        is_right = reading.is_right and not fit.cost.misses
        _demand_writing(hints, {name: chosen[name] for name in unwritten if is_right})
        chosen |= {name: defaults[name] for name in unwritten}
        unusual = {name: value for name, value in unusual.items() if name in implied}
    telling = {
        k: chosen[k]
        for k in oracle.metric.conventions
        if _matters(k, reading, fit, oracle, options)
    }
    stated = {k: v for k, v in (telling | unusual).items() if k not in options.option}
    hints += [option_hint(*pair) for pair in stated.items()]
    trial, prober = set_up(runner, oracle, with_hints(options, hints))
    told = {
        k: v
        for k, v in telling.items()
        if k in options.option or _shows(k, reading, chosen, search)
    }
    matched = Matched(
        _given(
            reading,
            {k: v for k, v in chosen.items() if k in oracle.metric.keywords and k not in implied},
        ),
        [words_of(oracle.definition, *pair) for pair in told.items()],
        list(_of_peers(oracle, told)),
        [*chosen],
    )
    rivals = tuple((Hint("pick", each.part.key),) for each in others)
    return trial, prober, Inferred(tuple(hints), False, rivals, matched)


def _defaults(oracle: DerivedMetric) -> dict[str, Any]:
    options = {option.name: option.default for option in oracle.metric.options}
    return options | oracle.definition.default_conventions


def _demand_writing(hints: Sequence[Hint], unusual: Mapping[str, Any]) -> None:
    """A certificate must say by itself what it is about."""
    needed = [hint for hint in hints if hint.name in ("pick", "float32")]
    if needed := [*needed, *(option_hint(*pair) for pair in unusual.items())]:
        raise CannotRun(
            f"It needs {as_flags(needed)}, and the gate takes that only in writing. "
            "`metricgate check` prints the table to paste."
        )


def _matters(
    name: str, reading: Reading, fit: Fit, oracle: DerivedMetric, options: Options
) -> bool:
    """Some other value of this convention would not have fitted as well."""
    if name in reading.probe.binding.shape.implies:
        return False
    fitting = {choice[name] for choice in fit.choices}
    return name in options.option or not fitting.issuperset(oracle.metric.conventions[name])


def _shows(name: str, reading: Reading, chosen: Choice, search: Search) -> bool:
    """In the function's own results. The mean of its results for single rows is ours."""
    probe = reading.probe
    if probe.binding.arrays != QUERY or probe.adapter.methods:
        return True
    others = probe.suite.metric.conventions[name]
    for case in (case.take(np.array([row % case.rows])) for case in probe.many for row in (0, 1)):
        values = [search.chooser.value(reading.formula, {**chosen, name: v}, case) for v in others]
        if any(each and values[0] and excess(each, values[0], UNIT) > ALIKE for each in values):
            return True
    return False


def _given(reading: Reading, fixed: Mapping[str, Any]) -> str:
    binding, key = reading.probe.binding, reading.part.key
    kind = WORDS[ROW if binding.arrays == QUERY else binding.arrays]
    is_of_rows = binding.arrays in (QUERY, ROW)
    given = [
        binding.shape.words,
        *[kind if is_of_rows else f"as {kind}"] * (binding.arrays != NUMPY),
    ]
    given = [each for each in given if each] or [kind]
    judged = [f"at {name}={value!r}" for name, value in fixed.items() if value is not None]
    judged += [f"by `{key}` of its result"] * bool(key)
    text = f"It was given {', '.join(given).removeprefix('as ')}"
    return text + f", and judged {' and '.join(judged)}" * bool(judged) + "."


def _of_peers(oracle: DerivedMetric, followed: Mapping[str, Any]) -> Iterator[str]:
    for peer, theirs in oracle.definition.peers.items():
        others = [
            words_of(oracle.definition, k, v) for k, v in theirs.items() if followed.get(k, v) != v
        ]
        if others:
            yield f"{peer} has {', and '.join(others)}."
        elif not theirs or theirs.keys() & followed.keys():
            yield f"{peer} agrees."
