"""What a user asks to have checked. Importing this loads neither numpy nor scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .engine.code.targets import Target
from .engine.options import Options
from .model.errors import CannotRun
from .properties import metrics
from .properties.aliases import advice, refuse_unknown_metric


@dataclass(frozen=True)
class DataFile:
    path: Path
    truth: str | None = None
    prediction: Sequence[str] = ()  # several columns are the members of an ensemble
    weight: str | None = None
    group: str | None = None
    power: float | None = None
    pos_label: str | None = None

    @property
    def options(self) -> dict[str, float | str]:
        """Those of the metric's that have a flag here. Text names one of the file's labels."""
        given = {"power": self.power, "pos_label": self.pos_label}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Job:
    target: Target
    metric: str
    options: Options
    data: Sequence[DataFile] = ()
    examples: Sequence[Mapping[str, Any]] = ()  # as they were written


def metric_for(function: str, given: str | None, spelling: str) -> str:
    """The metric that was named, or else the one that the function is named after."""
    name = function.rpartition(".")[2]
    if given is None and name not in metrics.names():
        hint = advice(name, metrics.names())
        raise CannotRun(f"Say which metric {name} computes, with {spelling}. {hint}")
    refuse_unknown_metric(name if given is None else given, metrics.names())
    return given or name
