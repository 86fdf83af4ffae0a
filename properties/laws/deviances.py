"""The laws of the Tweedie deviances, at the powers that the function supports."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from ...model.case import Case
from ...model.outcome import Demand
from ...oracles.regression.deviances import TWEEDIE
from .. import strategies
from ..checks import Cases, Checklist, Pair, Pairs
from ..domains.counts import POWER, amounts, powers_for
from ..scope import Scope
from .every_metric import INTEGER_TYPES, invalid, with_value
from .real_predictions import long_and_narrow

checks = Checklist()


def branch(scope: Scope, low: float, high: float) -> Cases:
    """200 draws, at the listed powers of a branch and at others inside it."""
    listed = powers_for(scope, lambda power: low < power < high or low == power == high)
    pool = scope.ordinary(200)
    for index in scope.times(200) if listed else ():
        between = round(scope.random.uniform(max(low, -4), min(high, 7)), 3)
        is_free = index % 3 == 2 and low < between < high
        usual = listed[index // 3 % len(listed)]
        power = scope.pick([float(usual), usual])
        power = between if is_free and scope.setting.supports(POWER.name, between) else power
        yield amounts(scope, 5000, power) if index % 100 == 99 else pool[index].given(power=power)


@checks.add("values", Demand.RIGHT_VALUE)
def power_0(scope: Scope) -> Cases:
    """At power 0 the deviance is the squared error."""
    return branch(scope, 0, 0)


@checks.add("values", Demand.RIGHT_VALUE)
def power_1(scope: Scope) -> Cases:
    """At power 1 it is 2 (y log(y / mu) - y + mu)."""
    return branch(scope, 1, 1)


@checks.add("values", Demand.RIGHT_VALUE)
def power_1_to_2(scope: Scope) -> Cases:
    """Between powers 1 and 2 it is the generic formula."""
    return branch(scope, 1, 2)


@checks.add("values", Demand.RIGHT_VALUE)
def power_2(scope: Scope) -> Cases:
    """At power 2 it is 2 (log(mu / y) + y / mu - 1)."""
    return branch(scope, 2, 2)


@checks.add("values", Demand.RIGHT_VALUE)
def power_above_2(scope: Scope) -> Cases:
    """Above power 2 it is the generic formula."""
    return branch(scope, 2, np.inf)


@checks.add("values", Demand.RIGHT_VALUE)
def power_below_0(scope: Scope) -> Cases:
    """Below power 0 it is the generic formula."""
    return branch(scope, -np.inf, 0)


@checks.add("values", Demand.RIGHT_VALUE)
def zero_truth(scope: Scope) -> Cases:
    """Below power 2 the truth may be 0, and such a row counts."""
    for power, rows in product(powers_for(scope, lambda power: power < 2), (2, 5, 50, 5000)):
        yield amounts(scope, rows, power, zeros=0.5)
        yield amounts(scope, 2, power, zeros=1.0)
        yield Case.of(*scope.draw(strategies.counts())).given(power=power)


@checks.add("values", Demand.RIGHT_VALUE)
def negative_truth(scope: Scope) -> Cases:
    """At power 0 and below the truth may be negative, and at 0 so may the prediction."""
    yield from (Case.of(*drawn).given(power=0) for drawn in scope.drawn(strategies.amounts(), 20))
    for power, rows in product(powers_for(scope, lambda power: power <= 0), (1, 2, 5, 50)):
        case = amounts(scope, rows, power)
        yield case.but(y_true=case.y_true * (-1) ** np.arange(1, rows + 1))
        if power == 0:
            yield case.but(y_pred=case.y_pred * (np.arange(rows) % 3 - 1))


@checks.add("values", Demand.RIGHT_VALUE)
def count_truth(scope: Scope) -> Cases:
    """Counts, as int64, give the same number as floats."""
    for power, rows in product(powers_for(scope), (2, 20)):
        yield amounts(scope, rows, power, size=4).but(y_true=scope.random.randint(1, 30, rows))


@checks.add("values", Demand.RIGHT_VALUE)
def perfect_prediction(scope: Scope) -> Cases:
    """Where y equals mu the deviance is 0, and the other rows still count."""
    for power in powers_for(scope):
        case = amounts(scope, 4, power)
        yield case.but(y_pred=case.y_true)
        yield case.but(y_pred=np.append(case.y_true[:2], case.y_pred[2:]))


@checks.add("values", Demand.EXACTLY_ZERO, strict=True)
def exact_zero(scope: Scope) -> Cases:
    """A row where y equals mu contributes exactly 0."""
    for power, size in product(powers_for(scope), (1e-6, 1, 1e6)):
        case = amounts(scope, 7, power, size=size)
        yield case.but(y_pred=case.y_true)


@checks.add("values", Demand.EXACTLY_RIGHT)
def small_inputs(scope: Scope) -> Cases:
    """Single rows and pairs are right, from y far below mu to y far above it."""
    powers, grid = powers_for(scope), [1.0, 2.0, 0.5, 3.0, 0.1, 10.0, 1e-3, 1e3]
    yield from (
        Case.of([y], [mu]).given(power=p) for p, y, mu in product(powers, grid[-4:], grid[-4:])
    )
    for _ in scope.times(max(100, 900 // len(powers))):
        y_true, y_pred = scope.random.choice(grid, (2, 2))
        yield Case.of(y_true, y_pred).given(power=scope.pick(powers))


@checks.add("values", Demand.RIGHT_VALUE)
def whole_domain(scope: Scope) -> Cases:
    """Any mix of values in the domain of a power is right."""
    powers = strategies.tweedie_powers()
    if powers_for(scope) != [*POWER.values, *POWER.more_values]:
        powers = st.sampled_from(powers_for(scope))
    inputs = powers.flatmap(lambda p: st.tuples(st.just(p), strategies.tweedie_inputs(p)))
    return (Case.of(*arrays).given(power=power) for power, arrays in scope.drawn(inputs, 80))


@checks.add("values", Demand.RIGHT_VALUE)
def ensembles(scope: Scope) -> Cases:
    """N rows by 1, 10 and 100 members give the mean over all N * S pairs."""
    for power, members in product(powers_for(scope), (1, 10, 100)):
        yield amounts(scope, scope.pick([5, 50]), power, members=members)


@checks.add("invariants", Demand.OBEYS)
def homogeneity(scope: Scope) -> Pairs:
    """Scaling y and mu by c scales the deviance by c ** (2 - power)."""
    for case in scope.ordinary(100):
        factor = scope.pick([0.25, 0.5, 2.0, 4.0])
        scaled = case.but(y_true=case.y_true * factor, y_pred=case.y_pred * factor)
        yield Pair(case, scaled, factor ** (2 - case.options["power"]))


@checks.add("invariants", Demand.OBEYS)
def continuity_in_power(scope: Scope) -> Pairs:
    """The formulas of neighbouring branches meet at powers 0, 1 and 2."""
    for (power, step), _ in product([(0, -1e-5), (1, 1e-5), (2, -1e-5), (2, 1e-5)], scope.times(8)):
        case = amounts(scope, 4, power, size=1.0)
        # d is an integral of (y - t) / t ** p between y and mu, and here 1/5 <= t <= 5.
        slack = float(TWEEDIE.exact(case)) * (5 ** abs(step) - 1)
        yield Pair(case, case.given(power=power + step), slack=slack)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def common_scales(scope: Scope) -> Cases:
    """Values near 1e6 and near 1e-6 are right to the same relative bound."""
    return (amounts(scope, 4, p, size=size) for p, size in product(powers_for(scope), (1e6, 1e-6)))


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def far_scales(scope: Scope) -> Cases:
    """Huge and tiny values are right, as long as no term overflows or underflows."""
    for power, size in product(powers_for(scope), (1e12, 1e-12, 1e40, 1e-40, 1e100, 1e-100)):
        yield amounts(scope, 2, power, size=size)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def tiny_predictions(scope: Scope) -> Cases:
    """A prediction far below the truth, or far above it, is not clipped."""
    for power, far in product(powers_for(scope), (1e-7, 1e-12, 1e-20, 1e-60, 1e-200, 1e9, 1e20)):
        yield from (
            Case.of([1.0], [far]).given(power=power),
            Case.of([far], [1.0]).given(power=power),
        )


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def near_perfect(scope: Scope) -> Cases:
    """Predictions next to the truth, down to one ulp, are right within the bound."""
    for power, gap in product(powers_for(scope), (1e-3, 1e-5, 1e-6, 2.0**-52)):
        case = amounts(scope, 2, power)
        yield case.but(y_pred=case.y_true * (1 + gap))


@checks.add("extremes", Demand.TO_THE_DIGIT)
def large_offset(scope: Scope) -> Cases:
    """At power 0 a small error on a large value keeps its digits."""
    for offset in (1e6, 1e9, 1e12):
        case = amounts(scope, 3, 0, size=1.0)
        yield case.but(y_true=case.y_true + offset, y_pred=case.y_pred + offset)


@checks.add("extremes", Demand.EXACTLY_RIGHT)
def powers_near_edges(scope: Scope) -> Cases:
    """A power next to 0, 1 or 2 is not rounded to it."""
    for (edge, side), gap in product([(0, -1), (1, 1), (2, -1), (2, 1)], 10.0 ** -np.arange(2, 10)):
        power = float(edge + side * gap)
        yield amounts(scope, 2, power)
        # Far apart, a change of power moves the result most.
        yield from (Case.of([y], [mu]).given(power=power) for y, mu in ((1e9, 1.0), (1.0, 1e9)))


@checks.add("extremes", Demand.RIGHT_VALUE)
def zeros_at_extremes(scope: Scope) -> Cases:
    """A truth of 0 or -0.0 is right beside any prediction, and among very many rows."""
    for power in powers_for(scope, lambda power: power < 2):
        yield from (
            Case.of([y], [mu]).given(power=power) for y in (0.0, -0.0) for mu in (1e-30, 1e30)
        )
        yield amounts(scope, 20_011, power, zeros=0.9)


@checks.add("extremes", Demand.RIGHT_VALUE)
def large_at_each_power(scope: Scope) -> Cases:
    """Each branch is right on 140,001 rows."""
    return (amounts(scope, 140_001, power) for power in scope.some(powers_for(scope)[:6]))


@checks.add("interface", Demand.EXACTLY_RIGHT)
def integer_dtypes(scope: Scope) -> Cases:
    """Integers of any width are computed in float64, and do not wrap."""
    yield Case.of(np.array([0], "uint8"), np.array([16], "uint8")).given(power=0)
    for dtype, power in product(INTEGER_TYPES, powers_for(scope)[:6]):
        top = min(np.iinfo(dtype).max, scope.pick([100, 2**40]))
        y_true, y_pred = np.array([[1, top, 7], [top, 3, 20]], dtype=dtype)
        yield Case.of(y_true, y_pred).given(power=power)
        yield Case.of(y_true, [2.5, 0.7, 6.0]).given(power=power)


@checks.add("interface", Demand.NO_WORSE)
def narrow_sums(scope: Scope) -> Cases:
    """Losses of a narrow float type are summed in a wider one."""
    for case in long_and_narrow(scope, y_true=[3.0, 1.0, 2.5], y_pred=[0.75, 4.0, 0.5]):
        yield from (case.given(power=power) for power in scope.some(powers_for(scope)[:6]))


@checks.add("degenerate", Demand.RIGHT_VALUE)
def one_row(scope: Scope) -> Cases:
    """A single row gives its own deviance."""
    return (amounts(scope, 1, power) for power in powers_for(scope))


@checks.add("errors", Demand.REFUSED)
def outside_domain(scope: Scope) -> Cases:
    """A truth or prediction on or past the edge of its power's domain is refused."""
    if not (powers := powers_for(scope, lambda power: power != 0)):
        return
    for power, (name, value) in product(powers, product(("y_true", "y_pred"), (0.0, -0.5))):
        yield with_value(amounts(scope, 3, power), name, scope.pick([0, 1, 2]), value)
        yield with_value(amounts(scope, 2, float(power)), name, 1, value * 1e-300)
    yield with_value(amounts(scope, 9000, powers[0]), "y_pred", 8999, 0.0)
    inputs = st.sampled_from(powers).flatmap(
        lambda power: st.tuples(st.just(power), strategies.outside_tweedie_domain(power))
    )
    yield from (Case.of(*arrays).given(power=power) for power, arrays in scope.drawn(inputs, 30))


@checks.add("errors", Demand.REFUSED_WITH_SENTENCE)
def domain_message(scope: Scope) -> Cases:
    """The refusal begins with scikit-learn's sentence, with the power as it was written."""
    return scope.judged_by(Demand.REFUSED, among=["errors.outside_domain"])


@checks.add("errors", Demand.REFUSED)
def invalid_power(scope: Scope) -> Cases:
    """A power between 0 and 1, NaN or infinite is refused."""
    for power in (0.5, 1e-9, 1 - 1e-9, np.nan, np.inf, -np.inf):
        yield invalid(
            Case.of([1.0, 2.0], [2.0, 3.0]).given(power=power), rf"\bpower must.*{power!r}"
        )


@checks.add("weights", Demand.RIGHT_VALUE)
def with_zero_truth(scope: Scope) -> Cases:
    """A truth of 0 keeps its weight."""
    for power in powers_for(scope, lambda power: power < 2):
        yield amounts(scope, 8, power, zeros=0.5).but(sample_weight=scope.random.uniform(0.1, 3, 8))


@checks.add("weights", Demand.RIGHT_VALUE)
def with_ensembles(scope: Scope) -> Cases:
    """The weight of a row goes to each of its members."""
    for power in powers_for(scope):
        yield amounts(scope, 4, power, members=3).but(sample_weight=scope.random.uniform(0.1, 3, 4))
