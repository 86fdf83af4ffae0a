"""Check a function from Python."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ._candidate import definition_of, inputs_for, settled
from ._judging import metric_of, oracle_for
from ._reports import brief, json_report
from .engine import results
from .engine.code.call_graph import CallGraph
from .engine.code.ownership import OwnCode
from .engine.code.targets import Target
from .engine.options import Options
from .engine.process.description import description_of
from .engine.process.isolation import Isolated, Unwatched
from .engine.process.pickling import pickled
from .engine.process.runner import InProcess, Runner
from .engine.reproducer.regression import Import
from .engine.run import Run
from .engine.streams.protocol import why_unusable
from .model.errors import CannotRun
from .properties.definition import Definition
from .properties.metric import Metric

Function = Callable[..., Any]


class Result(results.Result):
    """True if the function passed. It prints as `metricgate check` does."""

    def __repr__(self) -> str:
        return brief.render(self)

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` writes."""
        return json_report.of_check(self)


def check(
    function: Function,
    metric: str | Definition | None = None,
    *,
    isolate: bool = True,
    **options: Any,
) -> Result:
    """Run the checks of `metric` on `function`. The options are those of `metricgate check`.

    >>> from metricgate.kernels import roc_auc_score
    >>> check(roc_auc_score, only="values", budget="quick").verdict
    'pass'
    """
    with GivenCandidate(function, metric, options).running(isolate, infers=True) as run:
        return Result(**vars(run.result()))


class GivenCandidate:
    """One that is handed over as an object. So may `against` be, and the strategy of `inputs`."""

    def __init__(
        self, function: Function, metric: str | Definition | None, given: dict[str, Any]
    ) -> None:
        against, inputs = given.get("against") or "", given.get("inputs", "")
        for each in [function, *([] if isinstance(against, str) else [against])]:
            if why := why_unusable(each):
                raise CannotRun(f"Pass the function itself: {each!r:.80} {why}")
        if against is function:
            raise CannotRun("A function against itself has no verdict.")
        if not isinstance(against, str) and _hides_a_call(against, function):
            raise CannotRun(
                "The reference holds the function under test, and may call it. Give that a "
                "top-level name, so that a call of it can be seen."
            )
        self.function, self.imported = function, Import.of_function(function)
        self._against: Function | str = against
        if isinstance(inputs, Mapping):
            inputs = ",".join(f"{name}={kind}" for name, kind in inputs.items())
        self._strategy = None if isinstance(inputs, str | None) else inputs
        self._definition = None if isinstance(metric, str | None) else metric
        metric = metric if isinstance(metric, str | None) else "metric:"
        if not isinstance(against, str):
            name = Import.of_function(against).name
            against = f"{name} (the reference)" if name == self.imported.name else name
        inputs = "the strategy:" if self._strategy is not None else inputs or ""
        options = Options.of(given | {"against": against, "inputs": inputs})
        name = getattr(function, "__name__", "this function")
        self._name = inputs_for(name, metric, "metric=", options.against, options.inputs, False)
        self.options = settled(replace(options, inputs=inputs.removesuffix(":")))

    @cached_property
    def metric(self) -> Metric:
        def brought() -> object:
            given = [each for each in (self._strategy, self._definition) if each is not None]
            text = definition_of(self._name) or self.options.inputs
            return given[0] if given else Target.parse(text, Path()).borrow()

        return metric_of(self._name, self.options, brought)

    @contextmanager
    def running(self, isolate: bool, infers: bool = False) -> Iterator[Run]:
        options, name = self.options, self.imported.name
        if options.without and not isolate:
            raise CannotRun(
                "without needs isolate=True, since this process may have the module already."
            )
        _ = self.metric
        runner: Runner = (
            Isolated(pickled(self.function), name, options) if isolate else InProcess(self.function)
        )
        start_old_function = partial(self._old_function, isolate) if options.against else None
        with (
            closing(runner),
            oracle_for(
                runner, name, options, lambda old: self.metric, start_old_function
            ) as oracle,
        ):
            yield Run(runner, oracle, options, self.imported, infers=infers)

    def _old_function(self, isolate: bool) -> Runner:
        against, options = self._against, replace(self.options, without=())
        if isinstance(against, str):
            return Unwatched(Target.parse(against, Path()), against, options)
        if isolate:
            return Unwatched(pickled(against), options.against, options)
        return InProcess(against, watch=False)


def _hides_a_call(old: Function, new: Function) -> bool:
    """Another process cannot recognise a function that has no name."""
    return not description_of(new).place and CallGraph(OwnCode.around(old), old).holds(new)
