"""Which check's convention an input falls under, wherever that input comes from.

An input is in a check's situation if it looks like one of that check's own inputs: it has the same
flaw, the reference refuses it in the same words, or the reference fills in the same answer.
"""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from ...model.case import DRAW, Case
from ...model.outcome import Demand
from ...model.value import WHOLE
from ...properties.check_ids import BORROWING
from ...properties.checks import Check
from .suite import Suite

ORDINARY = 20
FIRST_WORDS = 6


@dataclass
class _Known:
    """The inputs of the checks that make one demand."""

    by_digest: dict[bytes, list[str]] = field(default_factory=dict)
    by_look: dict[Hashable, dict[str, set[str]]] = field(default_factory=dict)  # with their options
    by_warning: dict[Hashable, set[str]] = field(default_factory=dict)  # of the reference


_KNOWN: WeakKeyDictionary[Suite, dict[Demand, _Known]] = WeakKeyDictionary()


def has_no_value(suite: Suite, case: Case) -> bool:
    """The input is valid, and the metric's definition gives it no result."""
    oracle = suite.oracle
    return not (oracle.defined(case) or oracle.has_a_limit(case) or oracle.reference(case).raised)


def owners(suite: Suite, case: Case, demand: Demand) -> list[str]:
    """The checks that it may fall under, of those that demand a convention or a refusal."""
    known = _known(suite, demand)
    if case.digest in known.by_digest:
        return known.by_digest[case.digest]
    alike = known.by_look.get(_look(suite, case, demand), {})
    # Of two checks that look alike, one may be about a value of an option.
    marks = {
        check: options.difference(*(alike[other] for other in alike if other != check))
        for check, options in alike.items()
    }
    marked = [check for check in alike if marks[check] & _options(case)]
    return marked or [check for check in alike if not marks[check]] or list(alike)


def owners_of_a_part(suite: Suite, case: Case) -> set[str]:
    """An average over columns hides a column's filled-in answer, but the reference still warns."""
    demand = Demand.SAME_CONVENTION
    known = _known(suite, demand).by_warning
    warnings = _warnings(suite, case, demand) if case.y_pred.shape[1:] > (1,) else ()
    return {check for warning in warnings for check in known.get(warning, ())}


def _warnings(suite: Suite, case: Case, demand: Demand) -> Iterable[Hashable]:
    return suite.oracle.reference(case).warned if demand is Demand.SAME_CONVENTION else ()


def falls_under(suite: Suite, case: Case) -> list[str]:
    """The same, for any input. It is empty for an ordinary one."""
    if suite.oracle.reference(case).raised:
        return owners(suite, case, Demand.REFUSED)
    if not suite.oracle.defined(case):
        return owners(suite, case, Demand.SAME_CONVENTION)
    # A lone class is a matter of convention even where it has a value.
    signature = suite.metric.domain.signature
    if not any(len(labels) == 1 for labels in signature(case)):  # type: ignore[attr-defined]
        return []
    return [
        check.id
        for check in suite.checks
        if check.group == "degenerate" and check.id not in BORROWING
        if any(isinstance(c, Case) and signature(c) == signature(case) for c in suite.items(check))
    ]


def with_a_situation(suite: Suite) -> list[Check]:
    """The checks that an input may fall under."""
    checks = (c for c in suite.checks if c.demand in (Demand.SAME_CONVENTION, Demand.REFUSED))
    return [check for check in checks if check.id not in BORROWING]


def _known(suite: Suite, demand: Demand) -> _Known:
    if demand not in _KNOWN.setdefault(suite, {}):
        known = _Known()
        for check in (check for check in with_a_situation(suite) if check.demand is demand):
            for case in (item for item in suite.items(check) if isinstance(item, Case)):
                if demand is Demand.REFUSED or has_no_value(suite, case):
                    known.by_digest.setdefault(case.digest, []).append(check.id)
                    alike = known.by_look.setdefault(_look(suite, case, demand), {})
                    alike.setdefault(check.id, set()).update(_options(case))
                    for warning in _warnings(suite, case, demand):
                        known.by_warning.setdefault(warning, set()).add(check.id)
        _KNOWN[suite][demand] = known
    return _KNOWN[suite][demand]


def _look(suite: Suite, case: Case, demand: Demand) -> Hashable:
    if demand is Demand.SAME_CONVENTION:
        answer = suite.oracle.reference(case).value.get(WHOLE)
        return repr(round(answer, 9) + 0.0) if isinstance(answer, float) else None
    if flaws := _flaws(case).difference(*map(_flaws, suite.plan.ordinary(ORDINARY))):
        return flaws
    if _has_too_many_classes(suite, case):
        return "too many classes"  # the reference's words for this depend on the options
    raised = suite.oracle.reference(case).raised
    # What follows a bracket or a colon, like a number, is mostly a quotation of the input.
    said = re.split(r"[\[{(:]", raised.message)[0] if raised else ""
    return tuple(re.findall(r"[A-Za-z_]{2,}", said)[:FIRST_WORDS])


def _flaws(case: Case) -> frozenset[tuple[str, str]]:
    """Those for which the reference has one message, whichever column they are in."""
    flaws, first = set(), next(iter(case.arrays.values()))
    for name, values in case.arrays.items():
        is_float = values.dtype.kind == "f"
        found = {
            "nan": is_float and np.isnan(values).any(),
            "infinite": is_float and np.isinf(values).any(),
            "wide": values.shape[1:] not in ((), (1,)) and DRAW not in case.axes_of(name),
            "other length": values.shape[:1] != first.shape[:1],
        }
        flaws |= {(name, flaw) for flaw, is_there in found.items() if is_there}
    return frozenset(flaws if first.size else {*flaws, ("", "empty")})


def _has_too_many_classes(suite: Suite, case: Case) -> bool:
    domain = suite.metric.domain
    columns = (case.arrays[name] for name in domain.labels if len(domain.classes) == 1)
    known = (values[values == values] for values in columns if values.dtype.kind in "iufU")
    return any(len(np.unique(values)) > domain.classes[0] for values in known)


def _options(case: Case) -> set[str]:
    return {f"{name}={value}" for name, value in case.options.items()}
