"""Set a job up, with the user's function in a process of its own."""

import gc
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from ._job import Job
from ._outputs import SAVED
from .engine.answers import Answers
from .engine.example_tables import Examples
from .engine.pasted.regression import Import
from .engine.process.caller import Caller
from .engine.process.isolation import Isolated, wanted_early
from .engine.run import Run
from .engine.stored import SavedFailures
from .engine.suite import Suite
from .engine.user_data import Data
from .properties import metrics


@contextmanager
def started(job: Job, caller: Caller | None = None) -> Iterator[Run]:
    """A `caller` that is given is used in place of a new one, and is closed at the end too."""
    target = job.target
    # Started first, so that it imports the user's code while we import scikit-learn.
    if caller is None:
        caller = Isolated(target, target.text, job.options, wanted_early(job.options))
    with closing(caller):
        gc.set_threshold(200_000)  # a run makes many small objects, and hardly any cycles
        answers = Answers(metrics.load(job.metric, job.options.classes), job.options.strict)
        gc.freeze()  # scikit-learn's objects stay, so no collection need look at them again
        saved = SavedFailures(target.project / SAVED, target.text, job.metric)
        subject, examples = Import.of_target(target), Examples(job.examples, target.project)
        yield Run(caller, answers, job.options, subject, partial(_data, job), saved, examples)


def _data(job: Job, suite: Suite) -> list[Data]:
    if not job.data:
        return []
    from ._tables.inputs import read_data  # its libraries are slow to import

    return [each for file in job.data for each in read_data(file, suite)]
