"""Laws that every metric obeys, whatever it measures."""

from dataclasses import replace

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.outcome import Demand
from ...model.value import WHOLE, Bound, Value
from .. import forms
from ..checks import Cases, Check, Checklist, Pair, Pairs, Rule, Rules
from ..scope import Scope
from .bands import past_every_threshold

checks = Checklist()

INTEGER_TYPES = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
OF_VALID_INPUT = (Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, Demand.NO_WORSE)
LARGEST_DRAWN = 120  # rows; a longer input is made by a recipe, and not by Hypothesis
BOUNDARIES = (32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096, 8192, 10_000, 16_384)
LARGE_SIZES = (20_011, 32_769, 65_537, 140_001)
LARGEST_SIZE = {"quick": [], "default": [1_100_003], "deep": [1_100_003, 4_200_007]}


def invalid(case: Case, says: str) -> Case:
    return replace(case, says=says)


def with_value(case: Case, name: str, row: int, value: object) -> Case:
    rows = case.arrays[name].astype(np.float64)
    rows.flat[row] = value
    return case.but(**{name: rows})


def prediction_name(scope: Scope) -> str:
    return scope.setting.names[PREDICTION]


def truth_name(scope: Scope) -> str:
    return scope.setting.names[TRUTH]


def within(low: float, high: float) -> Check:
    def holds(value: Value, case: Case, bound: Bound) -> bool:
        leaf, slack = value.get(WHOLE), bound.at(WHOLE)
        if not isinstance(leaf, float | np.ndarray) or np.shape(slack) not in ((), np.shape(leaf)):
            return False
        return bool(np.all((low - slack <= leaf) & (leaf <= high + slack)))

    def rules(scope: Scope) -> Rules:
        return (Rule(case, holds) for case in scope.ordinary(300))

    law = f"lies between {low:g} and {high:g}" if high < np.inf else f"is never below {low:g}"
    law = law if low > -np.inf else f"is never above {high:g}"
    return Check("invariants.bounds", f"The result {law}.", rules, Demand.OBEYS)


@checks.add("invariants", Demand.OBEYS)
def row_order(scope: Scope) -> Pairs:
    """The order of the rows does not matter."""
    for case in scope.ordinary(100):
        yield Pair(case, case.take(scope.random.permutation(case.rows)))
    for case in scope.ordinary(20):
        columns = (rows for rows in case.arrays.values() if rows.dtype != object)
        for key in (rows.reshape(case.rows, -1)[:, 0] for rows in columns):
            yield Pair(case, case.take(np.argsort(key, kind="stable")))
            yield Pair(case, case.take(np.argsort(key, kind="stable")[::-1]))


@checks.add("invariants", Demand.OBEYS)
def replication(scope: Scope) -> Pairs:
    """Repeating every row the same number of times changes nothing."""
    for case in scope.ordinary(60):
        rows = np.tile(np.arange(case.rows), scope.pick([2, 3, 7]))
        yield Pair(case, case.take(scope.pick([rows, np.sort(rows)])))


@checks.add("extremes", Demand.RIGHT_VALUE)
def block_boundaries(scope: Scope) -> Cases:
    """The value is right one row below, at and above sizes at which work is cut into blocks."""
    for size in scope.some([edge + step for edge in BOUNDARIES for step in (-1, 0, 1)]):
        yield scope.sample(size)


@checks.add("extremes", Demand.RIGHT_VALUE)
def large_inputs(scope: Scope) -> Cases:
    """The value is right at sizes where counters overflow and approximations switch on."""
    for rows in [*LARGE_SIZES, *LARGEST_SIZE[scope.setting.budget]]:
        yield scope.sample(min(rows, scope.setting.max_rows or rows))


@checks.add("interface", Demand.RIGHT_VALUE)
def lists(scope: Scope) -> Cases:
    """Plain lists give the same number."""
    return (case.delivered(forms.as_list) for case in scope.ordinary(30))


@checks.add("interface", Demand.RIGHT_VALUE)
def series(scope: Scope) -> Cases:
    """pandas Series give the same number. Rows pair up by position, whatever the index."""
    for form in (forms.as_series, forms.as_series_with_own_index):
        yield from (case.delivered(form) for case in scope.ordinary(20))


@checks.add("interface", Demand.RIGHT_VALUE)
def columns(scope: Scope) -> Cases:
    """A column of shape (n, 1) is read as a vector, and does not broadcast against one."""
    for case in scope.ordinary(8):
        y_true, y_pred = (rows.reshape(len(rows), -1) for rows in (case.y_true, case.y_pred))
        yield from (case.but(y_pred=y_pred), case.but(y_true=y_true))
        yield case.but(y_true=y_true, y_pred=y_pred)


@checks.add("interface", Demand.RIGHT_VALUE)
def strided_views(scope: Scope) -> Cases:
    """Views that skip or run backwards through memory, also of one buffer, give the same."""
    for form in (forms.as_strided_view, forms.as_reversed_view, forms.as_interleaved):
        yield from (case.delivered(form) for case in scope.ordinary(20))


@checks.add("interface", Demand.RIGHT_VALUE)
def read_only(scope: Scope) -> Cases:
    """Read-only arrays give the same number."""
    return (case.delivered(forms.as_read_only) for case in scope.ordinary(20))


@checks.add("interface", Demand.RIGHT_IF_ANSWERED)
def byte_order(scope: Scope) -> Cases:
    """Big-endian arrays, as some file formats give, are refused or give the same number."""
    cases = [*scope.ordinary(8), *map(scope.sample, past_every_threshold(scope))]
    return (case.delivered(forms.as_big_endian) for case in cases)


@checks.add("interface", Demand.OBEYS)
def repeated_calls(scope: Scope) -> Pairs:
    """No state is kept: another call, even in the same buffers, changes no result."""
    for case in scope.ordinary(20):
        rows = np.arange(case.rows)
        others = [case, *(case.but(**{k: v[::-1]}) for k, v in reversed([*case.arrays.items()]))]
        for before in [*others, case.take(np.tile(rows, 2)), scope.sample(len(rows))]:
            yield Pair(case, case.delivered(before=before))


@checks.add("interface", Demand.UNTOUCHED)
def inputs_untouched(scope: Scope) -> Cases:
    """The caller's arrays are left as they were."""
    return scope.judged_by(*OF_VALID_INPUT, Demand.RIGHT_IF_ANSWERED)


@checks.add("interface", Demand.IS_NUMBER)
def returns_a_number(scope: Scope) -> Cases:
    """The result is a float, a numpy scalar or a 0-d array."""
    return scope.judged_by(*OF_VALID_INPUT)


@checks.add("errors", Demand.REFUSED)
def unequal_lengths(scope: Scope) -> Cases:
    """Arguments of unequal length are refused, also when one could broadcast."""
    says = rf"\b{prediction_name(scope)} has length \d+, but {truth_name(scope)} has \d+"
    for case in (scope.sample(rows) for rows in (3, 6, 40)):
        yield invalid(case.but(y_pred=case.y_pred[:-1]), says)
        yield invalid(case.but(y_pred=np.concatenate([case.y_pred, case.y_pred[:1]])), says)
        yield invalid(case.but(y_pred=case.y_pred[:1]), says)
        yield invalid(case.but(y_true=case.y_true[:1]), says)


@checks.add("errors", Demand.REFUSED_WITH_VALUE_ERROR)
def exception_type(scope: Scope) -> Cases:
    """What is refused is refused with a ValueError."""
    return scope.judged_by(Demand.REFUSED)


@checks.add("errors", Demand.REFUSED_WITH_CAUSE, strict=True)
def names_the_cause(scope: Scope) -> Cases:
    """The message names the argument and what is wrong with it."""
    return scope.judged_by(Demand.REFUSED)


@checks.add("warnings", Demand.SILENT)
def none_stray(scope: Scope) -> Cases:
    """Valid input gives no warning that scikit-learn does not give."""
    return scope.judged_by(*OF_VALID_INPUT)
