"""The scikit-learn that judges: one that we support, in its default configuration.

It is imported on first use, so that the function's process can start up meanwhile.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def versions() -> dict[str, str]:
    import sklearn

    return {"scikit-learn": sklearn.__version__, "numpy": np.__version__}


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
