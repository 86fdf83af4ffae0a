"""Set a job up, with the user's function in a process of its own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from ._job import Job
from .engine.adapter import convention_for
from .engine.pasted.regression import Import
from .engine.process.isolation import Isolated
from .engine.run import Run
from .engine.stored import SavedFailures
from .engine.suite import Suite
from .properties import metrics

SAVED = ".metricgate"


@contextmanager
def started(job: Job) -> Iterator[Run]:
    target = job.target
    # Started first, so that it imports the user's code while we import scikit-learn.
    with closing(Isolated(target, target.text, job.options)) as caller:
        suite = Suite(metrics.load(job.metric), job.options)
        convention = convention_for(caller.signature, caller, suite)
        data = []
        if job.data:
            from ._tables.inputs import read_data

            data = [each for file in job.data for each in read_data(file, suite)]
        saved = SavedFailures(target.project / SAVED, target.text, job.metric)
        yield Run(caller, convention, Import.of_target(target), data, saved)
