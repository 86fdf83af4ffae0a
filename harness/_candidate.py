"""The function under test, with its metric and settings.

Importing this loads neither numpy nor scikit-learn.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .engine.code.sources import source_files
from .engine.code.targets import Target
from .engine.options import Options
from .model.errors import CannotRun, refuse_unknown
from .properties import definitions, metrics
from .properties.aliases import advice, refuse_unknown_metric
from .properties.column import columns_in
from .properties.input_names import DOMAINS, OWN_COLUMNS, OWN_DATA, OWN_STRATEGY

if TYPE_CHECKING:
    from .engine.process.runner import Runner


@dataclass(frozen=True)
class DataFile:
    path: Path
    truth: str | None = None
    prediction: Sequence[str] = ()  # several columns are the members of an ensemble
    weight: str | None = None
    group: str | None = None
    qrels: str | None = None  # the judgements, if `path` is a TREC run
    power: float | None = None
    pos_label: str | None = None

    @property
    def paths(self) -> list[Path]:
        return [self.path, *map(Path, filter(None, [self.qrels]))]

    @property
    def options(self) -> dict[str, float | str]:
        """Those of the metric's that have a flag here. Text names one of the file's labels."""
        given = {"power": self.power, "pos_label": self.pos_label}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Candidate:
    target: Target
    metric: str
    options: Options
    data: Sequence[DataFile] = ()
    examples: Sequence[Mapping[str, Any]] = ()  # as they were written
    against: Target | None = None
    strategy: Target | None = None
    definition: Target | None = None
    is_gated: bool = False  # it stands in pyproject.toml

    def isolated(self) -> "Runner":
        """Starts the function's process."""
        from .engine.process.isolation import Isolated, wanted_early

        return Isolated(self.target, self.target.text, self.options, wanted_early(self.options))

    @classmethod
    def of(
        cls,
        target: Target,
        metric: str,
        options: Options,
        data: Sequence[DataFile],
        examples: Sequence[Mapping[str, Any]] = (),
    ) -> "Candidate":
        against = Target.parse(options.against, target.project) if options.against else None
        if against and against.is_the_same_as(target):
            raise CannotRun(
                f"{target.text} is named twice. A function against itself has no verdict."
            )
        strategy = Target.parse(options.inputs, target.project) if metric == OWN_STRATEGY else None
        definition = Target.parse(text, target.project) if (text := definition_of(metric)) else None
        options = settled(options)
        return cls(target, metric, options, data, examples, against, strategy, definition)

    @property
    def data_files(self) -> list[Path]:
        return [path for file in self.data for path in file.paths]

    @property
    def stem(self) -> str:
        """The metric, for the name of a file."""
        return re.sub(r"\W", "_", self.metric)[-60:]

    @property
    def files(self) -> set[Path]:
        """The project's sources that it may import, on either side."""
        targets = filter(None, (self.target, self.against, self.strategy, self.definition))
        return {file for target in targets for file in source_files(target)}


def installed_metrics() -> dict[str, str]:
    """Where each is defined, by its name."""
    from importlib.metadata import entry_points

    return {each.name: each.value for each in entry_points(group="metricgate.metrics")}


def definition_of(metric: str) -> str:
    """The target that defines it. Empty if it is one of ours."""
    if metric in (*metrics.names(), *DOMAINS, OWN_COLUMNS, OWN_DATA, OWN_STRATEGY):
        return ""
    return metric if ":" in metric else installed_metrics().get(metric, "")


def metric_for(function: str, given: str | None, spelling: str) -> str:
    """The metric that was named, or else the one that the function is named after."""
    name = function.rpartition(".")[2]
    if definition_of(name if given is None else given):
        return given or name
    known = [*metrics.names(), *definitions.names()]
    if given is None and name not in known:
        hint = advice(name, known)
        raise CannotRun(f"Say which metric {name} computes, with {spelling}. {hint}")
    refuse_unknown_metric(name if given is None else given, known)
    return given or name


def inputs_for(
    function: str, given: str | None, spelling: str, against: str, inputs: str, has_data: bool
) -> str:
    """The metric, or else the domain, or a name for the user's own strategy or data."""
    if not against:
        return metric_for(function, given, spelling)
    if inputs and given:
        raise CannotRun(f"Say either inputs or {spelling}: a metric brings its own inputs.")
    if "=" in inputs:
        columns_in(inputs)
        return OWN_COLUMNS
    if ":" in inputs:
        return OWN_STRATEGY
    if inputs:
        if inputs in metrics.names():
            raise CannotRun(f"{inputs} is a metric. For its inputs, name it with {spelling}.")
        refuse_unknown([inputs.lower()], list(DOMAINS), "domain of inputs:")
        return inputs.lower()
    if given or function.rpartition(".")[2] in metrics.names():
        return metric_for(function, given, spelling)
    if not has_data:
        raise CannotRun(
            f"Say on which inputs to compare the two, with --inputs DOMAIN or {spelling}. The "
            f"domains: {', '.join(DOMAINS)}. --inputs also takes columns, as in "
            "time=positive,event=binary, or a Hypothesis strategy, as in strategies.py:pairs."
        )
    return OWN_DATA


def settled(options: Options) -> Options:
    """Without what does not apply, if it is a setting that all kernels share."""
    if options.against:  # what only the shipped kernels promise is no part of a comparison
        return replace(options, strict=False)
    for name in ("inputs", "rtol", "atol"):
        if getattr(options, name) not in (None, "") and not options.shared.has(name):
            why = "" if name == "inputs" else " For a known metric the tolerance is derived."
            raise CannotRun(f"{name} needs a function of your own to compare against.{why}")
    return replace(options, inputs="", rtol=None, atol=None)
