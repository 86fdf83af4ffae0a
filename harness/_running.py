"""Set a job up, with the user's function in a process of its own."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial

from ._job import Job
from ._judging import answers_for, metric_of
from ._outputs import SAVED
from .engine.answering.answer_cache import AnswerCache
from .engine.code.sources import installed_as
from .engine.code.targets import Target
from .engine.plan.example_reading import Examples
from .engine.plan.suite import Suite
from .engine.plan.user_data import Data
from .engine.process.caller import Caller
from .engine.process.isolation import Unwatched
from .engine.process.traced import Traced
from .engine.reproducer.regression import Import
from .engine.run import Run
from .engine.storage.stored import SavedFailures
from .properties import metrics
from .properties.metric import Metric

LACKING = ("lacking",)


@contextmanager
def started(job: Job, caller: Caller | None = None, keeps_answers: bool = False) -> Iterator[Run]:
    """A `caller` that is given is used in place of a new one, and is closed at the end too.

    With `keeps_answers`, the right answers of earlier runs serve this one, and its own are kept.
    """
    target = job.target
    # Started first, so that it imports the user's code while we import scikit-learn.
    caller = caller or job.isolated()
    is_traced = isinstance(caller, Traced)
    start_old_function = (
        partial(_old_function, job.against, job, is_traced) if job.against else None
    )
    metric = partial(metric_of, job.metric, job.options, partial(borrowed_strategy, job))
    gc.set_threshold(200_000)  # a run makes many small objects, and hardly any cycles
    with ExitStack() as stack:
        stack.enter_context(closing(caller))
        # A reference of the user's may change at any time.
        answer_cache = _answer_cache(job) if keeps_answers and not job.against else None
        metric = partial(_with_kept_lacks, job, answer_cache) if answer_cache else metric
        answers = stack.enter_context(
            answers_for(caller, target.text, job.options, metric, start_old_function)
        )
        answers.answer_cache = answer_cache
        gc.freeze()  # scikit-learn's objects stay, so no collection need look at them again
        # An input of an earlier strategy may lie outside the present one.
        saved = (
            None if job.strategy else SavedFailures(target.project / SAVED, target.text, job.metric)
        )
        subject, examples = Import.of_target(target), Examples(job.examples, target.project)
        yield Run(caller, answers, job.options, subject, partial(_data, job), saved, examples)
        if answer_cache:
            answer_cache.save()


def borrowed_strategy(job: Job) -> object:
    assert job.strategy
    return job.strategy.borrow()


def _old_function(against: Target, job: Job, is_traced: bool) -> Caller:
    """The gate traces it to learn which files it rests on, unless it is an installed library's."""
    kind = Traced if is_traced and not installed_as(against) else Unwatched
    return kind(against, against.text, replace(job.options, without=()))


def _data(job: Job, suite: Suite) -> list[Data]:
    if not job.data:
        return []
    from ._tables.inputs import read_data  # its libraries are slow to import

    return [each for file in job.data for each in read_data(file, suite)]


def _answer_cache(job: Job) -> AnswerCache:
    options = job.options
    name = job.metric + "-multiclass" * ((options.classes or 0) > 2) + "-strict" * options.strict
    return AnswerCache(job.target.project / SAVED / "answers" / name)


def _with_kept_lacks(job: Job, answer_cache: AnswerCache) -> Metric:
    """Finding what the installed reference lacks takes its import, so that is kept too."""
    if kept := answer_cache.take(LACKING):
        return metrics.load(job.metric, job.options.classes, *kept)
    metric = metrics.load(job.metric, job.options.classes)
    answer_cache.put(LACKING, metric.lacking)
    return metric
