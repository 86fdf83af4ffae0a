"""One file a metric, named for it, that defines METRIC. Nothing else lists them."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from ...model.errors import refuse_unknown

if TYPE_CHECKING:
    from ..metric import Metric


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def load(name: str) -> "Metric":
    refuse_unknown([name], names(), "metric")
    from ...oracles.libraries import refuse_unsupported

    refuse_unsupported()
    metric: Metric = importlib.import_module(f"{__name__}.{name}").METRIC
    return metric
