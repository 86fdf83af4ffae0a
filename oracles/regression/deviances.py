"""Mean Tweedie deviance, and the share of it that a model explains."""

from fractions import Fraction
from typing import Any

import numpy as np

from ...model.case import Array, Case
from ..arithmetic import EXACT, FLOATS, Arithmetic, demand, mean, ratio
from ..bounds import WIDEST_SHARE, FloatType, Rounding, in_range, mean_magnitude
from ..definitions import from_definition, skill_magnitude
from ..libraries import metrics
from ..losses import average
from ..oracle import OracleSpec, Reference
from ..rational import Exact, from_precise, precise, rationals, to_precise, weighted_mean


def _exact(case: Case) -> Fraction | None:
    power = float(case.options.get("power", 0))
    rows = zip(rationals(case.y_true), rationals(case.y_pred), strict=True)
    return weighted_mean((_unit_deviance(y, mu, power) for y, mu in rows), case)


def _unit_deviance(truth: Exact, predicted: Exact, power: float) -> Exact:
    if power == 0 or truth == predicted:
        return (truth - predicted) ** 2
    y, mu = _precise(truth), _precise(predicted)
    if power == 1:
        half = (y * precise.log(y / mu) if y else 0) - y + mu
    elif power == 2:
        half = precise.log(mu / y) + y / mu - 1
    else:
        one, two = 1 - precise.mpf(power), 2 - precise.mpf(power)
        first = y**two / (one * two) if truth > 0 else 0
        half = first + mu**one * (mu / two - y / one)
    return from_precise(2 * half)


def _precise(value: Exact) -> Any:
    """The denominator of a float is a power of two, which spares a division."""
    if value.denominator.bit_count() > 1:
        return to_precise(value)
    return precise.mpf((value.numerator, 1 - value.denominator.bit_length()))


def _quick(case: Case) -> float:
    y, mu = np.asarray(case.y_true, np.float64), np.asarray(case.y_pred, np.float64)
    p = float(case.options.get("power", 0))
    if p == 0:
        losses = (y - mu) ** 2
    elif p == 1:
        losses = 2 * (np.where(y == 0, 0, y * np.log(y / mu)) - y + mu)
    elif p == 2:
        losses = 2 * (np.log(mu / y) + y / mu - 1)
    else:
        first = np.where(y > 0, _raised(np.abs(y), 2 - p), 0) / ((1 - p) * (2 - p))
        losses = 2 * (first + _raised(mu, 1 - p) * (mu / (2 - p) - y / (1 - p)))
    return average(losses, case)


def _raised(base: Array, exponent: float) -> Array:
    """numpy takes roots and squares many times faster than their inverses."""
    return 1 / base**-exponent if exponent in (-0.5, -2) else base**exponent


def _magnitude(case: Case, floats: FloatType) -> float | None:
    y, mu = np.asarray(case.y_true, np.float64), np.asarray(case.y_pred, np.float64)
    p = float(case.options.get("power", 0))
    both = np.concatenate([y, mu])
    if not in_range(both[both != 0], floats, len(y)):
        return None
    if p == 0:
        # The generic formula is right at power 0 too, and it expands the square.
        return mean_magnitude((np.abs(y) + np.abs(mu)) ** 2, case, floats)
    if p not in (1, 2) and float(floats.eps) > WIDEST_SHARE**2 * min(abs(1 - p), abs(2 - p)):
        return None  # in this float type the power can hardly be told from the pole
    factors, terms = _terms(y, mu, p)
    if not in_range(np.concatenate(factors), floats, len(y)):
        return None
    return mean_magnitude(2 * terms, case, floats)


def _terms(y: Array, mu: Array, p: float) -> tuple[list[Array], Array]:
    """The partial results that must stay in range, and each row's summed magnitudes."""
    size = np.where(y == 0, mu, np.abs(y))
    # log(y / mu) may be taken as a difference, and x ** a as exp(a log x).
    logs = np.log(size), np.log(mu)
    log_y, log_mu = map(np.abs, logs)
    # Any term may also be written through z = log(y / mu), as in expm1(z) - z.
    through_ratio = 1 + max(abs(1 - p), abs(2 - p)) * np.abs(logs[0] - logs[1])
    if p == 1:
        return [size / mu, mu / size], y * (1 + log_y + log_mu) + y + mu * through_ratio
    if p == 2:
        return [y / mu, mu / y], log_y + log_mu + y / mu * through_ratio + 2
    factors = [size ** (2 - p), size * mu ** (1 - p), mu ** (2 - p)]
    first = (y > 0) * factors[0] / abs((1 - p) * (2 - p)) * (through_ratio + abs(2 - p) * log_y)
    second = (y != 0) * factors[1] / abs(1 - p) * (through_ratio + abs(1 - p) * log_mu)
    third = factors[2] / abs(2 - p) * (through_ratio + abs(2 - p) * log_mu)
    # With mu ** (2 - p) taken out, expm1(z) / (1 - p) keeps a term of that size however small y is.
    fourth = factors[2] / abs(1 - p)
    ends = np.array([end for base in (size, mu, size / mu) for end in (base.min(), base.max())])
    return [*factors, *(ends**a for a in (1, 1 - p, 2 - p))], first + second + third + fourth


TWEEDIE = OracleSpec(
    Reference(metrics.mean_tweedie_deviance),
    Rounding(_magnitude),
    _exact,
    exact_size=2000,
    exact_first=2,
    quick=_quick,
)


def _with_mean_predicted(case: Case, number: Arithmetic) -> Case:
    truth = case.y_true[case.weights != 0]
    demand(truth.max() != truth.min())
    return case.but(y_pred=np.full(case.rows, mean(number.of(case.y_true), case, number)))


def _explained(case: Case, number: Arithmetic, power: float = 0) -> Any:
    deviance: Any = _exact if number is EXACT else _quick
    null = _with_mean_predicted(case, number)
    demand(power == 0 or null.y_pred[0] > 0)
    return 1 - ratio(deviance(case), deviance(null))


def _explained_magnitude(case: Case, floats: FloatType, value: Any) -> Any:
    null = _with_mean_predicted(case, FLOATS)
    return skill_magnitude(_magnitude(case, floats), _magnitude(null, floats), _quick(null), value)


D2_TWEEDIE = from_definition(
    metrics.d2_tweedie_score, _explained, _explained_magnitude, exact_size=1000
)
