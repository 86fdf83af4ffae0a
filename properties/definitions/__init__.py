"""The metrics that scikit-learn lacks. Each file is named for one, and defines it as METRIC."""

import importlib

from ..definition import Definition
from ..families import members_in

FAMILIES = (
    *("retrieval", "calibration", "thresholds", "correlation", "forecasts"),
    *("drift", "survival", "vision", "text"),
)


def members(family: str) -> list[str]:
    return members_in(__path__[0], family)


def names() -> list[str]:
    return [name for family in FAMILIES for name in members(family)]


def load(name: str) -> Definition:
    family = next(family for family in FAMILIES if name in members(family))
    found: Definition = importlib.import_module(f"{__name__}.{family}.{name}").METRIC
    return found
