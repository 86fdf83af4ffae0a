"""Set a run up, with the candidate in a process of its own."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial

from ._candidate import Candidate
from ._judging import OldSignature, metric_of, oracle_for
from ._outputs import SAVED
from .engine.answering.answer_cache import AnswerCache
from .engine.code.sources import installed_as
from .engine.code.targets import Target
from .engine.plan.example_reading import Examples
from .engine.plan.suite import Suite
from .engine.plan.user_data import Data
from .engine.process.isolation import Unwatched
from .engine.process.runner import Runner
from .engine.process.traced import Traced
from .engine.reproducer.regression import Import
from .engine.run import Run
from .engine.storage.stored import SavedFailures
from .properties import metrics
from .properties.metric import Metric

LACKING = ("lacking",)


@contextmanager
def started(
    candidate: Candidate, runner: Runner | None = None, is_a_check: bool = False
) -> Iterator[Run]:
    """A `runner` that is given is used in place of a new one, and is closed at the end too.

    A run that `is_a_check`, and no gate, uses the right answers of earlier runs and keeps its own.
    It also finds out how the function is called.
    """
    target = candidate.target
    # Started first, so that it imports the user's code while we import scikit-learn.
    runner = runner or candidate.isolated()
    is_traced = isinstance(runner, Traced)
    start_old_function = (
        partial(_old_function, candidate.against, candidate, is_traced)
        if candidate.against
        else None
    )
    metric = partial(metric_of_candidate, candidate)
    gc.set_threshold(200_000)  # a run makes many small objects, and hardly any cycles
    with ExitStack() as stack:
        stack.enter_context(closing(runner))
        # A reference of the user's may change at any time.
        is_ours = not candidate.against and candidate.metric in metrics.names()
        answer_cache = _answer_cache(candidate) if is_a_check and is_ours else None
        metric = partial(_with_kept_lacks, candidate, answer_cache) if answer_cache else metric
        oracle = stack.enter_context(
            oracle_for(runner, target.text, candidate.options, metric, start_old_function)
        )
        oracle.answer_cache = answer_cache
        gc.freeze()  # scikit-learn's objects stay, so no collection need look at them again
        # An input of an earlier strategy may lie outside the present one.
        saved = (
            None
            if candidate.strategy
            else SavedFailures(target.project / SAVED, target.text, candidate.stem)
        )
        imported, examples = Import.of_target(target), Examples(candidate.examples, target.project)
        data = partial(_data, candidate)
        settings = (candidate.options, imported, data, saved, examples)
        yield Run(runner, oracle, *settings, is_a_check, candidate.is_gated)
        if answer_cache:
            answer_cache.save()


def metric_of_candidate(candidate: Candidate, old: OldSignature = lambda: None) -> Metric:
    def brought() -> object:
        if target := candidate.strategy or candidate.definition:
            return target.borrow()
        from ._tables.inputs import metric_of_table

        return metric_of_table(candidate.data[0], old(), candidate.options)

    return metric_of(candidate.metric, candidate.options, brought)


def _old_function(against: Target, candidate: Candidate, is_traced: bool) -> Runner:
    """The gate traces it to learn which files it rests on, unless it is an installed library's."""
    kind = Traced if is_traced and not installed_as(against) else Unwatched
    return kind(against, against.text, replace(candidate.options, without=()))


def _data(candidate: Candidate, suite: Suite) -> list[Data]:
    if not candidate.data:
        return []
    from ._tables.inputs import read_data  # its libraries are slow to import

    return [each for file in candidate.data for each in read_data(file, suite)]


def _answer_cache(candidate: Candidate) -> AnswerCache:
    options = candidate.options
    name = (
        candidate.metric + "-multiclass" * ((options.classes or 0) > 2) + "-strict" * options.strict
    )
    return AnswerCache(candidate.target.project / SAVED / "answers" / name)


def _with_kept_lacks(candidate: Candidate, answer_cache: AnswerCache, old: OldSignature) -> Metric:
    """Finding what the installed reference lacks takes its import, so that is kept too."""
    if kept := answer_cache.take(LACKING):
        return metrics.load(candidate.metric, candidate.options.classes, *kept)
    metric = metrics.load(candidate.metric, candidate.options.classes)
    answer_cache.put(LACKING, metric.lacking)
    return metric
