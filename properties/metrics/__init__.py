"""A folder for each family, and in it a file for each metric, named for it, that defines METRIC."""

import importlib
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ..aliases import refuse_unknown_metric
from ..families import members_in

if TYPE_CHECKING:
    from ..metric import Metric

OWN = "others"  # the family whose references are ours
FAMILIES = ("labels", "regression", "scores", "curves", "rankings", "partitions", "points", OWN)


def members(family: str) -> list[str]:
    return members_in(__path__[0], family)


def names() -> list[str]:
    return [name for family in FAMILIES for name in members(family)]


def family_of(name: str) -> str:
    refuse_unknown_metric(name, names())
    return next(family for family in FAMILIES if name in members(family))


def is_available(name: str) -> bool:
    """An older scikit-learn lacks a few."""
    from ...oracles.libraries import has_metric

    return family_of(name) == OWN or has_metric(name)


def load(name: str, classes: int | None = None, lacking: tuple[str, ...] | None = None) -> "Metric":
    """With the `lacking` that an earlier run found in this scikit-learn, that is not imported."""
    family = family_of(name)
    from ...oracles.libraries import refuse_lacking, refuse_unsupported

    if lacking is None:
        refuse_unsupported()
        if not is_available(name):
            refuse_lacking(f"sklearn.metrics.{name}")
    return _as_installed(family, name, bool(classes and classes > 2), lacking)


@cache
def _as_installed(
    family: str, name: str, is_multiclass: bool, lacking: tuple[str, ...] | None = None
) -> "Metric":
    from ...oracles.libraries import parameters_of

    metric: Metric = importlib.import_module(f"{__name__}.{family}.{name}").METRIC
    metric = metric.multiclass if is_multiclass and metric.multiclass else metric
    if family == OWN:
        return metric
    if lacking is None:
        known = parameters_of(metric.oracle.reference.function)
        lacking = tuple(option.name for option in metric.options if option.name not in known)
    options = [option for option in metric.options if option.name not in lacking]
    return replace(metric, options=options, lacking=lacking)
