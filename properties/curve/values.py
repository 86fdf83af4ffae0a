"""The values of the learning curve: its split, its fits, and each field of its reports."""

from itertools import product

import numpy as np

from ...model.case import Case
from ...model.outcome import Demand
from ...oracles.curve.report import TIE
from .. import forms
from ..checks import Cases, Checklist, Pair, Pairs
from ..scope import Scope
from .histories import (
    HIGH,
    LOW,
    groups,
    histories,
    history,
    informative,
    joined,
    layout,
    long_history,
    weights,
    with_everything,
)

checks = Checklist()

COSTS = ((1, 1), (5, 1), (1, 4), (0.7, 0.3), (0, 1), (1, 0), (0, 0))
# Counts of rows, and what is drawn by row, are not those of the weight.
WEIGHED = r"\.(train|ahead)\.(?!rows|judged|productive|brier_margin)|\.fit$"


def priced(case: Case, costs: tuple[float, float]) -> Case:
    return case.given(miss_cost=costs[0], false_alarm_cost=costs[1])


@checks.add("values", Demand.RIGHT_VALUE)
def split_sizes(scope: Scope) -> Cases:
    """The cut is n - n // (steps + 1), at most n - 1; step i has cut * i // steps rows, if any."""
    for rows in range(2, 6):
        yield from (history(scope, rows, steps=steps) for steps in (1, 2, 3, 7))
    for rows in scope.some(range(6, 41)):
        yield history(scope, rows, steps=scope.pick([1, 2, 3, 4, 6, 12]))


@checks.add("values", Demand.RIGHT_VALUE)
def short_histories(scope: Scope) -> Cases:
    """Every pattern of 0, 1 and unjudged over up to six rows reports just what can be measured."""
    patterns = [labels for rows in range(2, 7) for labels in product((0, 1, np.nan), repeat=rows)]
    for labels in scope.some(patterns):
        scores = scope.random.choice([-0.5, LOW, HIGH], len(labels))
        yield Case.of(np.array(labels, dtype=float), scores).given(steps=1)


@checks.add("values", Demand.RIGHT_VALUE)
def enough_labels(scope: Scope) -> Cases:
    """A fit needs 20 judged rows and 5 of each class, and unjudged rows do not help."""
    for classes in ((10, 9), (10, 10), (4, 16), (5, 15), (16, 4), (15, 5), (2, 3)):
        yield joined(informative(*classes), informative(11, 12))


@checks.add("values", Demand.RIGHT_VALUE)
def refused_at_zero(scope: Scope) -> Cases:
    """A refused step reports both arms at threshold 0, which a score of 0 reaches."""
    rows = groups((-1, 1, 2), (0, 2, 1), (0.5, 1, 1), (2, 2, 1))
    yield joined(rows, rows)
    for case in histories(scope, 10):
        yield case.but(y_pred=case.y_pred - 0.5).take(slice(22))


@checks.add("values", Demand.RIGHT_VALUE)
def operating_point(scope: Scope) -> Cases:
    """The threshold is the lowest judged score of the prefix whose probability reaches 0.5."""
    window = groups((0.1, 1, 2), (LOW, 1, 3), (0.4, 2, 1), (0.5, 2, 2), (0.6, 1, 1), (2, 4, 1))
    for middle in ((2, 2), (2, 3), (3, 2)):
        yield joined(groups((LOW, 1, 7), (0.5, *middle), (HIGH, 7, 1)), window)
    yield joined(groups((LOW, 1, 8), (0.4, 1, 0), (0.5, 0, 1), (HIGH, 8, 1)), window)
    for method in ("isotonic", "platt"):
        yield joined(groups((LOW, 1, 9), (HIGH, 4, 8)), window, method=method)  # none does
        yield joined(groups((LOW, 8, 4), (HIGH, 9, 1)), window, method=method)  # all do


@checks.add("values", Demand.RIGHT_VALUE)
def isotonic(scope: Scope) -> Cases:
    """Every field is right under isotonic calibration, which is the default."""
    yield from histories(scope, 30, method="isotonic")
    for index in scope.times(90):
        yield history(scope, 40 + 3 * index % 400, scope.pick([0, 0.1, 0.5]), steps=2)


@checks.add("values", Demand.RIGHT_VALUE)
def platt(scope: Scope) -> Cases:
    """Every field is right under Platt calibration, with its smoothed targets."""
    for case in histories(scope, 30, method="platt"):
        yield case.but(y_pred=case.y_pred * scope.pick([1, 8]) - scope.pick([0, 4]))


@checks.add("values", Demand.RIGHT_VALUE)
def costs(scope: Scope) -> Cases:
    """With costs, a report adds the cost and the lowest cost, at the higher threshold on a tie."""
    tied = groups((LOW, 1, 2), (0.5, 1, 1), (HIGH, 2, 1))
    for rows in (tied, groups((LOW, 1, 1), (HIGH, 1, 1)), groups((LOW, 2, 0), (HIGH, 0, 3))):
        yield from (priced(joined(rows, tied), costs) for costs in COSTS)
    yield from (priced(case, scope.pick(COSTS)) for case in histories(scope, 40))


@checks.add("values", Demand.RIGHT_VALUE)
def default_steps(scope: Scope) -> Cases:
    """There are 10 steps by default, and also when 0 or fewer are asked for."""
    for rows in (23, 230):
        case = history(scope, rows)
        yield from (case, case.given(steps=0), case.given(steps=-1), case.given(steps=-3))


@checks.add("values", Demand.PARITY, strict=True)
def scikit_learn(scope: Scope) -> Cases:
    """The curve is within 1e-10 of one built from scikit-learn's own estimator and metrics."""
    for case in histories(scope, 8, method="isotonic"):
        yield from (case, with_everything(scope, case))


@checks.add("values", Demand.CONVERGED, strict=True)
def convergence(scope: Scope) -> Cases:
    """Under Platt calibration every field is right to 1e-9."""
    return scope.judged_by(Demand.RIGHT_VALUE, among=["values.platt", "weights.weighted_value"])


@checks.add("extremes", Demand.RIGHT_VALUE, strict=True)
def rounded_ties(scope: Scope) -> Cases:
    """A probability within 1e-12 of one half reaches it, and costs as close as that are a tie."""
    rows = groups((LOW, 1, 9), (0.5, 1, 1), (HIGH, 9, 1))
    for short in (2**-53, TIE, 1e-9):
        shares = [1] * 10 + [0.5 - short, 1 - (0.5 - short)] + [1] * 10
        yield joined(rows.but(sample_weight=shares), rows)
    rows = groups((0.5, 3, 1), (HIGH, 1, 0))
    yield from (priced(joined(rows, rows), (0.1, cost)) for cost in (0.3, 0.3 - 1e-9))


@checks.add("extremes", Demand.RIGHT_VALUE)
def near_ties(scope: Scope) -> Cases:
    """Scores that float32 would merge stay apart, and the two zeros are one score."""
    for case in histories(scope, 8, method="isotonic"):
        ranks = np.unique(case.y_pred, return_inverse=True)[1]
        yield priced(case.but(y_pred=0.5 + ranks * 2.0**-40), (2, 1))
    zeros = groups((-1, 1, 6), (-0.0, 1, 2), (0.0, 4, 1), (1, 6, 1))
    yield joined(zeros.take(slice(12)), zeros, zeros)


@checks.add("extremes", Demand.RIGHT_VALUE)
def any_scale(scope: Scope) -> Cases:
    """The curve is right however large or small the scores are, and however far from 0."""
    for case in histories(scope, 6):
        yield from (case.but(y_pred=case.y_pred * size) for size in (1e-6, 1e6, 1e100))
        yield case.but(y_pred=case.y_pred - 1e4)


@checks.add("extremes", Demand.RIGHT_VALUE)
def many_steps(scope: Scope) -> Cases:
    """There may be far more steps than rows."""
    return (history(scope, rows, steps=steps) for rows, steps in ((2, 1000), (3, 60), (50, 49)))


@checks.add("extremes", Demand.RIGHT_VALUE)
def long_histories(scope: Scope) -> Cases:
    """The curve is right at sizes where counters overflow and work is cut into blocks."""
    for rows in scope.some([1025, 4097, 8193, 20_011, 90_001]):
        yield long_history(scope, rows, steps=4)
    yield long_history(scope, 3000, method="platt")


@checks.add("interface", Demand.RIGHT_VALUE)
def containers(scope: Scope) -> Cases:
    """Lists, Series with any index, strided views and read-only arrays give the same curve."""
    shapes = (forms.as_list, forms.as_series, forms.as_series_with_own_index, forms.as_read_only)
    for case in histories(scope, 6):
        for rows in (case, with_everything(scope, case)):
            for form in (*shapes, forms.as_strided_view, forms.as_reversed_view):
                yield rows.delivered(form)


@checks.add("interface", Demand.RIGHT_VALUE)
def dtypes(scope: Scope) -> Cases:
    """Labels may be booleans or narrow integers, scores float32 or integers, times dates."""
    case = joined(informative(150, 140), informative(160, 130))
    yield from (case.but(y_true=case.y_true.astype(kind)) for kind in (bool, np.int8, np.uint8))
    yield from (case.but(y_pred=(case.y_pred * 4).astype(kind)) for kind in (np.int64, np.uint8))
    for case in histories(scope, 6, method="isotonic"):
        yield case.each_array(lambda rows: rows.astype(np.float32))
        days = np.arange(case.size) // 3
        yield case.but(times=days.astype("datetime64[D]"), entities=(days % 7).astype(str))


@checks.add("interface", Demand.RIGHT_VALUE, strict=True)
def other_spellings(scope: Scope) -> Cases:
    """None marks an unjudged row, a column is a vector, and numpy's scalars are numbers."""
    case = with_everything(scope, history(scope, 60, steps=2))
    yield case.but(y_true=np.where(np.isnan(case.y_true), np.array(None), case.y_true))
    yield case.each_array(lambda rows: rows[:, np.newaxis])
    yield case.given(steps=np.int8(4), miss_cost=np.float32(0.1), false_alarm_cost=np.uint8(200))
    yield from (case.but(y_pred=case.y_pred.astype(kind)) for kind in (np.float16, np.longdouble))


@checks.add("interface", Demand.OBEYS)
def repeated_calls(scope: Scope) -> Pairs:
    """No state is kept: an earlier call, even in the same buffers, changes nothing."""
    for case in histories(scope, 8):
        for before in (case, case.but(y_pred=case.y_pred[::-1]), case.but(y_true=1 - case.y_true)):
            yield Pair(case, case.delivered(before=before))


@checks.add("interface", Demand.UNTOUCHED)
def inputs_untouched(scope: Scope) -> Cases:
    """The caller's arrays are left as they were."""
    return scope.judged_by(Demand.RIGHT_VALUE, Demand.NO_WORSE, Demand.SAME_CONVENTION)


@checks.add("degenerate", Demand.SAME_CONVENTION)
def fewer_than_two_rows(scope: Scope) -> Cases:
    """Fewer than 2 rows give an empty curve."""
    for case in (Case.of([1.0], [0.5]), Case.of([np.nan], [0.5]), Case.of([], [])):
        yield from (case, with_everything(scope, case))


@checks.add("degenerate", Demand.SAME_CONVENTION)
def absent_never_zero(scope: Scope) -> Cases:
    """What one class, no alarm or no label leaves unmeasured is absent, and never 0."""
    arms = [groups((score, *classes)) for score in (-1, 1) for classes in ((0, 2), (2, 0), (1, 1))]
    for arm in [*arms, groups()]:
        yield priced(joined(arm, groups((1, 1, 1))), (2, 1))
        yield joined(informative(), arm)


@checks.add("degenerate", Demand.SAME_CONVENTION)
def uninformative_scores(scope: Scope) -> Cases:
    """Scores that are all equal, or that point the wrong way, still give a curve."""
    for past in (groups((0.5, 12, 8)), groups((0.5, 8, 12)), groups((LOW, 9, 2), (HIGH, 3, 9))):
        yield from (joined(past, informative(), method=method) for method in ("isotonic", "platt"))


@checks.add("warnings", Demand.SILENT)
def none_stray(scope: Scope) -> Cases:
    """Valid input gives no warning, even where a metric cannot be measured."""
    return scope.judged_by(Demand.RIGHT_VALUE, Demand.NO_WORSE, Demand.SAME_CONVENTION)


@checks.add("weights", Demand.RIGHT_VALUE)
def weighted_value(scope: Scope) -> Cases:
    """Weights enter every fit, metric, confusion count and cost, but no count of rows."""
    for total in (0.01, 100):  # a fit needs so many rows, whatever they weigh
        for rows in (informative(), informative(4, 16)):
            yield joined(rows.but(sample_weight=np.full(20, total)), informative())
    for case in histories(scope, 40):
        yield priced(case.but(sample_weight=weights(scope, case)), scope.pick(COSTS[:4]))


@checks.add("weights", Demand.OBEYS)
def integers_repeat_rows(scope: Scope) -> Pairs:
    """A whole weight counts as that many copies of its row, on the same side of the cut."""
    for index in scope.times(16):
        case = history(scope, 120, steps=1, method="platt" if index % 2 else "isotonic")
        half = scope.random.randint(1, 4, 60)
        counts = np.append(half, scope.random.permutation(half))
        repeated = case.take(np.repeat(np.arange(120), counts))
        yield Pair(repeated, case.but(sample_weight=counts), fields=WEIGHED)


@checks.add("weights", Demand.OBEYS)
def zero_removes(scope: Scope) -> Pairs:
    """A row of weight 0 enters no fit and no metric, as if it were unjudged."""
    for index in scope.times(16):
        case = history(scope, 200, steps=1, method="platt" if index % 2 else "isotonic")
        case = priced(case.but(sample_weight=weights(scope, case)), (2, 1))
        zero = (scope.random.rand(200) < 0.2) | (
            case.y_pred == case.y_pred[layout(case)[0] :].max()
        )
        unjudged = case.but(y_true=np.where(zero, np.nan, case.y_true))
        yield Pair(unjudged, case.but(sample_weight=case.weights * ~zero), fields=WEIGHED)


@checks.add("weights", Demand.RIGHT_VALUE, strict=True)
def zero_is_no_evidence(scope: Scope) -> Cases:
    """A judged row of weight 0 is counted as judged, but does not help towards a fit or a band."""
    for rows in (informative(), informative(5, 16), informative(16, 5)):
        for row in (0, rows.size - 1):
            light = rows.but(sample_weight=np.arange(rows.size) != row)
            yield from (joined(light, rows), joined(rows, light))
    yield joined(informative(), informative().but(sample_weight=np.zeros(20)))
