"""Errors of real predictions, for one output or several."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.case import WEIGHTS, Array, Case
from ..arithmetic import FLOATS, Arithmetic, mean, same_shape
from ..bounds import (
    FLOAT64,
    FloatType,
    in_range,
    mean_magnitude,
    relative_error,
    root_magnitude,
    sums_are_exact,
)
from ..definitions import from_definition
from ..libraries import metrics
from ..oracle import OracleSpec

EPSILON = float(FLOAT64.eps)
Loss = Callable[..., Array]  # of truth, predictions, an arithmetic and options
Terms = Callable[[Array, Array], Array]  # what a right formula may add or cancel in each cell


def outputs(case: Case, number: Arithmetic) -> tuple[Array, Array]:
    """With a column for each output."""
    same_shape(case)
    y, predicted = (number.of(rows).reshape(case.rows, -1) for rows in (case.y_true, case.y_pred))
    return y, predicted


def over_outputs(values: Any, multioutput: Any, number: Arithmetic = FLOATS) -> Any:
    if values is None or multioutput == "raw_values":
        return values
    weights = number.of(multioutput if isinstance(multioutput, list) else np.ones(len(values)))
    return values @ weights / weights.sum()


def mean_magnitudes(terms: Array, case: Case, floats: FloatType) -> Array | None:
    """Of each output."""
    sizes = [mean_magnitude(column, case, floats) for column in terms.T]
    values = np.concatenate([side.ravel() for side in outputs(case, FLOATS)])
    is_held = in_range(values[values != 0], floats, case.rows) or floats.bits == 16
    # A term that has underflowed to 0 is out of range too.
    is_lost = ((terms == 0) & (outputs(case, FLOATS)[0] != 0)).any()
    return np.array(sizes) if is_held and None not in sizes and not is_lost else None


def _mean_error(
    reference: Any, loss: Loss, terms: Terms, is_root: bool = False, **rest: Any
) -> OracleSpec:
    def errors(case: Case, number: Arithmetic, multioutput: Any = None, **options: Any) -> Any:
        found = mean(loss(*outputs(case, number), number, **options), case, number)
        return over_outputs(number.sqrt(found) if is_root else found, multioutput, number)

    def magnitude(case: Case, floats: FloatType, value: Any) -> Any:
        sizes = mean_magnitudes(terms(*outputs(case, FLOATS)), case, floats)
        if is_root and sizes is not None:
            sizes = root_magnitude(sizes, errors(case, FLOATS, "raw_values"), case, floats)
        return over_outputs(sizes, case.options.get("multioutput"))

    return from_definition(reference, errors, magnitude, **rest)


def _squared(y: Array, predicted: Array, number: Arithmetic) -> Any:
    return (y - predicted) ** 2


def _squared_logs(y: Array, predicted: Array, number: Arithmetic) -> Any:
    return (number.log1p(y) - number.log1p(predicted)) ** 2


def pinball(y: Array, predicted: Any, number: Arithmetic, alpha: float = 0.5) -> Any:
    return np.maximum(number.of(alpha) * (y - predicted), (1 - number.of(alpha)) * (predicted - y))


def _relative(y: Array, predicted: Array, number: Arithmetic) -> Any:
    return np.abs(y - predicted) / np.maximum(np.abs(y), number.of(EPSILON))


def sizes(y: Array, predicted: Any) -> Any:
    return np.abs(y) + np.abs(predicted)


def squares(y: Array, predicted: Any) -> Any:
    """The square may be expanded."""
    return sizes(y, predicted) ** 2


def _log_terms(y: Array, predicted: Array) -> Any:
    """1 may be added before the logarithm is taken, which rounds it by up to one eps."""
    logs = np.log1p(y), np.log1p(predicted)
    return squares(*logs) + np.abs(logs[0] - logs[1]) + EPSILON


SQUARED = _mean_error(metrics.mean_squared_error, _squared, squares)
ROOT_SQUARED = _mean_error(metrics.root_mean_squared_error, _squared, squares, is_root=True)
ABSOLUTE = _mean_error(metrics.mean_absolute_error, lambda y, p, number: np.abs(y - p), sizes)
PINBALL = _mean_error(metrics.mean_pinball_loss, pinball, sizes)
SQUARED_LOG = _mean_error(metrics.mean_squared_log_error, _squared_logs, _log_terms)
ROOT_SQUARED_LOG = _mean_error(metrics.root_mean_squared_log_error, _squared_logs, _log_terms, True)
PERCENTAGE = _mean_error(
    metrics.mean_absolute_percentage_error,
    _relative,
    lambda y, predicted: sizes(y, predicted) / np.maximum(np.abs(y), EPSILON),
    defined=lambda case: bool((np.abs(case.y_true.astype(float)) >= EPSILON).all()),
    exact_size=300,  # the denominators multiply
)


def quantiles(column: Array, case: Case, level: float, number: Arithmetic) -> Array:
    """The least value with that share of the weight at or below it, and the greatest such."""
    order = np.argsort(column)
    order = order[case.weights[order] != 0]
    below = number.of(case.weights[order]).cumsum()
    wanted = number.of(level) * below[-1]
    places = np.count_nonzero(below < wanted), np.count_nonzero(below <= wanted)
    return np.asarray(column[order[np.minimum(places, len(order) - 1)]])


def _gaps(case: Case, number: Arithmetic) -> Any:
    return np.abs(np.subtract(*outputs(case, number))).T


def _median(case: Case, number: Arithmetic, multioutput: Any = None) -> Any:
    medians = [quantiles(gaps, case, 0.5, number).sum() / 2 for gaps in _gaps(case, number)]
    return over_outputs(np.array(medians), multioutput, number)


def _has_one_median(case: Case) -> bool:
    """Releases differ on weights that split evenly between two errors."""
    ends = (quantiles(gaps, case, 0.5, FLOATS) for gaps in _gaps(case, FLOATS))
    return WEIGHTS not in case.arrays or all(low == high for low, high in ends)


def _nearly_splits(case: Case, floats: FloatType) -> bool:
    if sums_are_exact(case.weights, floats):
        return False
    slack = relative_error(case.rows, floats)
    ends = [
        {*quantiles(gaps, case, 0.5 - slack, FLOATS), *quantiles(gaps, case, 0.5 + slack, FLOATS)}
        for gaps in _gaps(case, FLOATS)
    ]
    return WEIGHTS in case.arrays and any(len(values) > 1 for values in ends)


def _largest(case: Case, floats: FloatType, value: Any) -> Any:
    """Nothing is summed, so the rows add no error."""
    terms = sizes(*outputs(case, FLOATS))
    if mean_magnitudes(terms, case, floats) is None:
        return None
    return over_outputs(terms.max(axis=0), case.options.get("multioutput"))


MEDIAN = from_definition(
    metrics.median_absolute_error, _median, _largest, _has_one_median, _nearly_splits
)
MAXIMUM = from_definition(
    metrics.max_error, lambda case, number: _gaps(case, number).max(), _largest
)
