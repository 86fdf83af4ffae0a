"""Check a function from Python."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from ._job import metric_for
from ._reports import check_text, json_report
from .engine import results
from .engine.answers import Answers
from .engine.options import Options
from .engine.pasted.regression import Import
from .engine.process.caller import Caller, InProcess
from .engine.process.isolation import Isolated
from .engine.process.pickling import pickled
from .engine.run import Run
from .engine.suite import Suite
from .model.errors import CannotRun
from .properties import metrics

Function = Callable[..., Any]


class Result(results.Result):
    """True if the function passed. It prints as `metricgate check` does."""

    def __repr__(self) -> str:
        return check_text.render(self)

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` writes."""
        return json_report.of_check(self)


def check(
    function: Function, metric: str | None = None, *, isolate: bool = True, **options: Any
) -> Result:
    """Run the checks of `metric` on `function`. The options are those of `metricgate check`.

    >>> from metricgate.kernels import roc_auc_score
    >>> check(roc_auc_score, only="values", budget="quick").verdict
    'pass'
    """
    with running(function, suite_for(function, metric, options), isolate) as run:
        return Result(**vars(run.result()))


def suite_for(function: Function, metric: str | None, options: dict[str, Any]) -> Suite:
    if not callable(function):
        raise CannotRun(f"Pass the function itself, not {function!r}.")
    name = metric_for(getattr(function, "__name__", "this function"), metric, "metric=")
    checked = Options.of(options)
    return Suite(Answers(metrics.load(name, checked.classes), checked.strict), checked)


@contextmanager
def running(function: Function, suite: Suite, isolate: bool) -> Iterator[Run]:
    subject = Import.of_function(function)
    if suite.options.without and not isolate:
        raise CannotRun(
            "without needs isolate=True, since this process may have the module already."
        )
    caller: Caller = (
        Isolated(pickled(function), subject.name, suite.options) if isolate else InProcess(function)
    )
    with closing(caller):
        yield Run(caller, suite.answers, suite.options, subject)
