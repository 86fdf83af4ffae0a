"""A binary ranking metric, averaged over several classes or labels."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from ...model.case import PREDICTION, WEIGHTS, Array, Case
from ..arithmetic import EXACT, FLOATS, Arithmetic, demand, total
from ..bounds import FloatType
from ..classification.class_scores import indicators
from ..definitions import by_form, from_definition
from ..oracle import OracleSpec


def has_columns(case: Case) -> bool:
    return case.outline[PREDICTION].ndim == 2


def _parts(case: Case, number: Arithmetic) -> Iterator[tuple[Case, Any]]:
    """The binary problems, each with its weight in the average."""
    is_of, scores, given = indicators(case), case.y_pred, case.options.get
    average, options = given("average", "macro"), {"max_fpr": given("max_fpr")}

    def binary(y_true: Array, y_pred: Array, weights: Array | None = None) -> Case:
        columns = {WEIGHTS: weights} if WEIGHTS in case.arrays and weights is not None else {}
        return Case.of(y_true.astype(int), y_pred, **columns).given(**options)

    if case.y_true.ndim == 1 and given("multi_class") == "ovo":
        for one, other in permutations(range(is_of.shape[1]), 2):
            rows = is_of[:, one] | is_of[:, other]
            part = binary(is_of[rows, one], scores[rows, one], case.weights[rows])
            yield part, total(rows.astype(int), case, number) if average == "weighted" else 1
    elif average == "micro":
        yield binary(is_of.ravel(), scores.ravel(), np.repeat(case.weights, is_of.shape[1])), 1
    elif average == "samples":
        yield from zip(map(binary, is_of, scores), case.weights.tolist(), strict=True)
    else:
        for column, support in enumerate(total(is_of.astype(int), case, number)):
            part = binary(is_of[:, column], scores[:, column], case.weights)
            yield part, support if average == "weighted" else 1


def with_averages(binary: OracleSpec) -> OracleSpec:
    def averaged(case: Case, number: Arithmetic, average: Any = "macro", **ignored: Any) -> Any:
        parts, weights = zip(*_parts(case, number), strict=True)
        demand(all(part.rows and binary.defined(part) for part in parts))  # a pair may have no row
        values = np.array(list(map(binary.exact if number is EXACT else binary.quick, parts)))
        shares = number.of(np.array(weights))
        return values if average is None else values @ shares / shares.sum()

    def magnitude(case: Case, floats: FloatType, value: Any) -> Any:
        return max(binary.rounding.magnitude(part, floats) for part, _ in _parts(case, FLOATS))

    further = from_definition(binary.reference.source, averaged, magnitude, rounded=())
    return by_form(has_columns, binary, further)
