"""The metrics that scikit-learn lacks. Each file is named for one, and defines it as METRIC."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from ..definition import Definition

FAMILIES = (
    *("retrieval", "calibration", "thresholds", "correlation", "forecasts"),
    *("drift", "survival", "vision", "text"),
)


@cache
def members(family: str) -> list[str]:
    modules = pkgutil.iter_modules([str(Path(__path__[0], family))])
    return [module.name for module in modules if not module.name.startswith("_")]


def names() -> list[str]:
    return [name for family in FAMILIES for name in members(family)]


def load(name: str) -> Definition:
    family = next(family for family in FAMILIES if name in members(family))
    found: Definition = importlib.import_module(f"{__name__}.{family}.{name}").METRIC
    return found
