"""The scikit-learn that judges: one that we support, in its default configuration.

It is imported on first use: the function's process starts up meanwhile, and a run that finds all
its answers kept does without it.
"""

import inspect
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from typing import Any, NoReturn

import numpy as np

from ..model.errors import CannotRun

OLDEST = (1, 7, 2)  # as in pyproject.toml
# A user's program or environment may have changed these, and with them what is refused.
DEFAULTS = {
    "assume_finite": False,
    "skip_parameter_validation": False,
    "array_api_dispatch": False,
    "enable_metadata_routing": False,
    "transform_output": "default",
}


@dataclass(frozen=True)
class Deferred:
    """A function of a module that need not be imported yet."""

    module: str
    name: str

    def found(self) -> Any:
        try:
            return getattr(_imported(self.module), self.name)
        except (AttributeError, ImportError):
            refuse_lacking(f"{self.module}.{self.name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.found()(*arguments, **keywords)


class DeferredModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Deferred:
        return Deferred(self._name, name)


metrics, utils = DeferredModule("sklearn.metrics"), DeferredModule("sklearn.utils")
monotone, linear = DeferredModule("sklearn.isotonic"), DeferredModule("sklearn.linear_model")


@cache
def _imported(module: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # none of them is about the input at hand
        return import_module(module)


def versions() -> dict[str, str]:
    sklearn = sys.modules.get("sklearn")
    version = sklearn.__version__ if sklearn else metadata.version("scikit-learn")
    return {"scikit-learn": version, "numpy": np.__version__}


def refuse_unsupported() -> None:
    import sklearn

    numbers = [*map(int, re.findall(r"\d+", sklearn.__version__)), 0, 0]
    if tuple(numbers[:3]) < OLDEST:
        oldest = ".".join(map(str, OLDEST))
        raise CannotRun(
            f"scikit-learn {sklearn.__version__} is installed, and the checks need {oldest} or "
            "later. Upgrade it, or run metricgate in an environment of its own."
        )


def has_metric(name: str) -> bool:
    import sklearn.metrics

    return hasattr(sklearn.metrics, name) or hasattr(sklearn.metrics.pairwise, name)


def refuse_lacking(what: str) -> NoReturn:
    raise CannotRun(
        f"scikit-learn {versions()['scikit-learn']} is installed, and has no {what}. "
        "Checking it needs a release that has."
    )


def parameters_of(function: Callable[..., Any]) -> tuple[str, ...]:
    """Releases add some, and rename others."""
    return tuple(inspect.signature(function).parameters)


@contextmanager
def default_configuration() -> Iterator[None]:
    import sklearn

    with sklearn.config_context(**DEFAULTS), np.errstate(all="warn", under="ignore"):
        yield
