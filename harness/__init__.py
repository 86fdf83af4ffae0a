"""Tells you whether your own metric kernel can safely replace scikit-learn's."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._api import Result, check
    from ._imports import assert_never_imports
    from ._pytest import parametrize_with_checks
    from ._pytest_kernels import parametrize_with_kernels
    from .model.errors import CannotRun
    from .properties.definition import define_metric

__all__ = [
    "CannotRun",
    "Result",
    "assert_never_imports",
    "check",
    "define_metric",
    "parametrize_with_checks",
    "parametrize_with_kernels",
]

# Imported on first use, so that `import metricgate.kernels` loads only numpy.
_HOMES = {
    "CannotRun": ".model.errors",
    "Result": "._api",
    "assert_never_imports": "._imports",
    "check": "._api",
    "define_metric": ".properties.definition",
    "parametrize_with_checks": "._pytest",
    "parametrize_with_kernels": "._pytest_kernels",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
