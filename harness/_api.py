"""Check a function from Python."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import cloudpickle

from ._job import metric_for
from ._reports import check_text, json_report
from .engine import results
from .engine.adapter import convention_for
from .engine.options import Options
from .engine.pasted.regression import Import
from .engine.process.isolation import Isolated
from .engine.process.worker import Pickled, signature_of
from .engine.run import Run
from .engine.suite import Suite
from .model.errors import CannotRun
from .model.observation import observe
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
    return Suite(metrics.load(name), Options.of(options))


@contextmanager
def running(function: Function, suite: Suite, isolate: bool) -> Iterator[Run]:
    subject = Import.of_function(function)
    if not isolate:
        direct = partial(observe, function)
        yield Run(direct, convention_for(signature_of(function), direct, suite), subject)
        return
    source = Pickled(_pickled(function), list(sys.path))
    with closing(Isolated(source, subject.name, suite.options)) as caller:
        run = Run(caller, convention_for(caller.signature, caller, suite), subject)
        caller.meanwhile = run.rehearsal()
        yield run


def _pickled(function: Function) -> bytes:
    """By value if it can be: the file may have changed, or be a test that cannot be imported."""
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    is_library = "site-packages" in (getattr(module, "__file__", None) or "")
    if module and not is_library:
        with suppress(Exception):
            cloudpickle.register_pickle_by_value(module)
            try:
                return bytes(cloudpickle.dumps(function))
            finally:
                cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise CannotRun(
            f"The function cannot be sent to another process ({error}). "
            "Pass isolate=False to run it in this one."
        ) from None
