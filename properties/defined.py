"""Turn a user's definition into a metric."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..model.case import Case
from ..model.errors import CannotRun
from . import derived, inputs, wrong
from .checks import Checklist
from .claims import distinct
from .definition import Definition, several
from .laws import any_function
from .metric import Metric
from .option import Option
from .own_laws import own_laws


def metric_of(found: Any, spelled: str) -> Metric:
    """It has no callers, so nobody is asked to refuse what it refuses."""
    if not isinstance(found, Definition):
        raise CannotRun(f"{spelled} is a {type(found).__name__}, and no result of define_metric.")
    if found.magnitude:
        return derived.metric_of(found)
    options = [
        Option(name, default, distinct([*values, default]), everywhere=True)
        for name, values in found.options.items()
        for default in [found.default(name)]
    ]
    own = own_laws(found)
    metric = inputs.of_columns(found.columns)
    for check in (check for check in own if check.id in metric.checks):
        raise CannotRun(f"In the definition of {found.name}: there is a law {check.id} already.")
    formulas: wrong.WrongFormulas = {
        cause: [partial(_wrong, found, each) for each in several(spellings)]
        for cause, spellings in found.wrong.items()
    }
    return replace(
        metric,
        name=found.name,
        options=options,
        laws=[any_function.checks.without("*.parameters", "*.nan_rows"), own],
        without=["errors"],
        wrong={**formulas, **wrong.OF_REAL_INPUT},
        definition=found,
        _own=Checklist(),
    )


def keywords(found: Definition, case: Case) -> dict[str, Any]:
    """For the formula: each column as a list, and every option."""
    options = {name: case.options.get(name, found.default(name)) for name in found.options}
    return {name: values.tolist() for name, values in case.arrays.items()} | options


def _wrong(found: Definition, formula: Callable[..., Any], right: Any, case: Case) -> Any:
    result = formula(**keywords(found, case))
    return np.array(result, float) if isinstance(result, list) else result
