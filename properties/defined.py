"""Turn a user's definition into a metric."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from inspect import getdoc
from typing import Any

import numpy as np

from ..model.case import Case
from ..model.errors import CannotRun
from ..model.outcome import Demand
from . import inputs, wrong
from .checks import Check, Checklist, Pair, Pairs
from .claims import distinct
from .definition import Definition
from .laws import any_function
from .metric import Metric
from .option import Option
from .scope import Scope


def metric_of(found: Any, spelled: str) -> Metric:
    """It has no callers, so nobody is asked to refuse what it refuses."""
    if not isinstance(found, Definition):
        raise CannotRun(f"{spelled} is a {type(found).__name__}, and no result of define_metric.")
    options = [
        Option(name, default, distinct([*values, default]), everywhere=True)
        for name, values in found.options.items()
        for default in [found.default(name)]
    ]
    own = [_law(found, law) for law in found.laws if not isinstance(law, str)]
    metric = inputs.of_columns(found.columns)
    for check in (check for check in own if check.id in metric.checks):
        raise CannotRun(f"In the definition of {found.name}: there is a law {check.id} already.")
    formulas: wrong.WrongFormulas = {
        cause: partial(_wrong, found, each) for cause, each in found.wrong.items()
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


def declared_laws(found: Definition) -> set[str]:
    return {f"invariants.{law if isinstance(law, str) else law.__name__}" for law in found.laws}


def keywords(found: Definition, case: Case) -> dict[str, Any]:
    """For the formula: each column as a list, and every option."""
    options = {name: case.options.get(name, found.default(name)) for name in found.options}
    return {name: values.tolist() for name, values in case.arrays.items()} | options


def _wrong(found: Definition, formula: Callable[..., Any], right: Any, case: Case) -> Any:
    result = formula(**keywords(found, case))
    return np.array(result, float) if isinstance(result, list) else result


def _law(found: Definition, law: Callable[..., Any]) -> Check:
    about = f"In the definition of {found.name}: the law {law.__name__}"

    def twin(case: Case) -> Case:
        try:
            changed = law(**{name: values.tolist() for name, values in case.arrays.items()})
        except Exception as error:
            raise CannotRun(f"{about} raised {type(error).__name__}: {error}") from None
        if not isinstance(changed, Mapping) or not changed.keys() <= case.arrays.keys():
            raise CannotRun(f"{about} must return a dict of changed columns, not {changed!r:.80}.")
        objects = {
            k: np.fromiter(v, object) for k, v in changed.items() if case.arrays[k].dtype == object
        }
        return case.but(**{**changed, **objects})

    def pairs(scope: Scope) -> Pairs:
        return (Pair(case, twin(case)) for case in scope.ordinary(60))

    text = " ".join((getdoc(law) or f"{law.__name__} changes nothing.").split())
    return Check(f"invariants.{law.__name__}", text, pairs, Demand.OBEYS)
