"""Fit a user's options to one metric. A setting that all kernels share need not fit each."""

from dataclasses import replace

from ...model.errors import CannotRun
from ...properties import metrics
from ...properties.metric import Metric
from ...properties.setting import Interface
from ..answering.known_metric import KnownMetric
from ..answering.oracle import Oracle
from ..options import Options
from .conventions import refuse_unsound
from .suite import Suite


def for_metric(oracle: Oracle, options: Options) -> Options:
    """Without what is meant for other kernels. What fits none of them is left in, or an error."""
    metric, shared = oracle.metric, options.shared

    def is_for_others(name: str) -> bool:
        if name in (*metric.keywords, *metric.conventions) or not shared.has("option", name):
            return False
        return any(name in other.keywords for other in _all(options))

    has_no_classes = shared.has("classes") and not metric.domain.classes
    return replace(
        options,
        option={name: v for name, v in options.option.items() if not is_for_others(name)},
        powers=options.powers if _takes_ranges(metric, options) else (),
        classes=None if has_no_classes else options.classes,
    )


def with_sound_expectations(oracle: Oracle, options: Options, takes: frozenset[str]) -> Options:
    """A function that takes fewer keywords never gives some results, so more can be expected."""
    expect = {
        check: expected
        for check, expected in options.expect.items()
        if _applies(Suite(oracle, options), takes, check, expected)
    }
    return replace(options, expect=expect)


def unused_notes(metric: Metric, options: Options) -> list[str]:
    others = _all(options) if options.shared.has("powers") else []
    if any(_takes_ranges(each, options) for each in (metric, *others)):
        return []
    return [f"--powers was ignored, since {metric.name} takes no {n}." for n in options.ranges]


def _all(options: Options) -> list[Metric]:
    return list(map(metrics.load, options.shared.metrics))


def _takes_ranges(metric: Metric, options: Options) -> bool:
    return all(name in metric.keywords for name in options.ranges)


def _applies(suite: Suite, takes: frozenset[str], check: str, expected: str) -> bool:
    own = Suite(suite.oracle, suite.options, Interface(takes))
    if not (problem := _problem(suite, check, expected) and _problem(own, check, expected)):
        return True
    if not suite.options.shared.has("expect", check):
        raise CannotRun(problem)
    others = (Suite(KnownMetric(metric), Options(strict=True)) for metric in _all(suite.options))
    if all(_problem(other, check, expected) for other in others):
        raise CannotRun(f"The shared expectation for {check} fits no kernel. {problem}")
    return False


def _problem(suite: Suite, check: str, expected: str) -> str:
    try:
        refuse_unsound(suite, check, expected)
    except CannotRun as error:
        return str(error)
    return ""
