"""The laws that a definition declares."""

from collections.abc import Callable, Mapping
from inspect import getdoc
from typing import Any

import numpy as np

from ..model.case import Case
from ..model.errors import CannotRun
from ..model.outcome import Demand
from .checks import Check, Pair, Pairs
from .definition import Definition
from .scope import Scope


def declared_laws(found: Definition) -> set[str]:
    return {f"invariants.{law if isinstance(law, str) else law.__name__}" for law in found.laws}


def own_laws(found: Definition) -> list[Check]:
    return [_law(found, law) for law in found.laws if not isinstance(law, str)]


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
