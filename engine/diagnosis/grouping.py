"""Show each distinct failure once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.case import PREDICTION
from ...model.outcome import FAIL, OF_THE_VALUE, REFUSES_VALID
from ...model.value import is_finite
from ...properties.check_ids import ONE_STATE
from ..plan.selection import YOURS
from ..results import CheckResult, Failure
from ..streams.causes import SHARED
from .shrink import without_numbers

LARGE = 500


def grouped(checks: Sequence[CheckResult]) -> list[CheckResult]:
    """The same results, with each repeat of a failure pointing at the check that shows it."""
    failures = {
        check.id: check.failure for check in checks if check.failure and check.status == FAIL
    }
    root = next((id for id, f in failures.items() if f.cause and f.cause.spoils_all), None)
    if ONE_STATE in failures and sum(f.cause == SHARED for f in failures.values()) > 2:
        root = ONE_STATE
    first: dict[object, str] = {}
    shown_by = {}
    for id, failure in failures.items():
        if root and failure.kind in (*OF_THE_VALUE, REFUSES_VALID):
            shown_by[id] = root
        elif any(id == check.id for check in YOURS):
            shown_by[id] = id
        else:
            shown_by[id] = first.setdefault(failure.cause or _look(id, failure), id)
            first.setdefault(_look(id, failure), shown_by[id])
    return [
        replace(check, same_as=shown_by[check.id])
        if shown_by.get(check.id, check.id) != check.id
        else check
        for check in checks
    ]


def _look(check_id: str, failure: Failure) -> object:
    case, got = failure.case, failure.got
    if case.delivery.feeding and failure.cause:
        return failure.cause
    if got.trouble:
        return without_numbers(got.detail), case.size > LARGE
    if failure.kind == REFUSES_VALID and got.raised:
        return got.raised.lineage[0], without_numbers(got.raised.message)
    if failure.kind not in OF_THE_VALUE:
        return check_id
    # Shrinking has left only the features that the failure needs.
    layout = [(name, v.dtype.kind, v.itemsize, v.ndim) for name, v in case.arrays.items()]
    predicted = case.arrays.get(PREDICTION, np.empty(0))
    numbers = predicted[predicted != 0] if predicted.dtype.kind in "fiu" else np.empty(0)
    sizes = np.abs(numbers.astype(np.float64))
    ordinary = bool(((sizes >= 1e-3) & (sizes <= 1e3)).all())
    feeding = case.delivery.feeding
    features = (*layout, *case.options, case.delivery.form, feeding and feeding.twists)
    return features, case.size > LARGE, ordinary, is_finite(got.value)
