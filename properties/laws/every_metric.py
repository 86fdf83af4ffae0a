"""Laws that every metric obeys, whatever it measures."""

from dataclasses import replace

import numpy as np

from ...engine.judges import (
    exactly_right,
    is_number,
    obeys,
    refused,
    refused_with_cause,
    refused_with_value_error,
    right_value,
    silent,
    untouched,
)
from ...model.case import Case
from .. import forms
from ..checks import Cases, Checklist, Pair, Pairs
from ..scope import Scope

checks = Checklist()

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
    return scope.suite.metric.arguments[1]


@checks.add("invariants", obeys)
def row_order(scope: Scope) -> Pairs:
    """The order of the rows does not matter."""
    for case in scope.ordinary(100):
        yield Pair(case, case.take(scope.random.permutation(len(case.y_true))))
    for case in scope.ordinary(20):
        for key in (case.y_true, case.y_pred.reshape(len(case.y_true), -1)[:, 0]):
            yield Pair(case, case.take(np.argsort(key, kind="stable")))
            yield Pair(case, case.take(np.argsort(key, kind="stable")[::-1]))


@checks.add("invariants", obeys)
def replication(scope: Scope) -> Pairs:
    """Repeating every row the same number of times changes nothing."""
    for case in scope.ordinary(60):
        rows = np.tile(np.arange(len(case.y_true)), scope.pick([2, 3, 7]))
        yield Pair(case, case.take(scope.pick([rows, np.sort(rows)])))


@checks.add("extremes", right_value)
def block_boundaries(scope: Scope) -> Cases:
    """The value is right one row below, at and above sizes at which work is cut into blocks."""
    for size in scope.some([edge + step for edge in BOUNDARIES for step in (-1, 0, 1)]):
        yield scope.sample(size)


@checks.add("extremes", right_value)
def large_inputs(scope: Scope) -> Cases:
    """The value is right at sizes where counters overflow and approximations switch on."""
    for rows in [*LARGE_SIZES, *LARGEST_SIZE[scope.options.budget]]:
        yield scope.sample(rows)


@checks.add("interface", right_value)
def float32(scope: Scope) -> Cases:
    """float32 input gives the same number, within float32's bound."""
    for case in [*scope.ordinary(15), scope.sample(2000)]:
        yield case.but(y_pred=case.y_pred.astype(np.float32))
        yield case.each_array(lambda rows: rows.astype(np.float32))


@checks.add("interface", right_value)
def float16(scope: Scope) -> Cases:
    """float16 input gives the same number, within float16's bound."""
    for case in scope.ordinary(12):
        yield case.but(y_pred=case.y_pred.astype(np.float16))
        yield case.each_array(lambda rows: rows.astype(np.float16))


@checks.add("interface", right_value)
def longdouble(scope: Scope) -> Cases:
    """Extended-precision input gives the same number."""
    for case in scope.ordinary(4):
        yield case.each_array(lambda rows: rows.astype(np.longdouble))


@checks.add("interface", right_value)
def lists(scope: Scope) -> Cases:
    """Plain lists give the same number."""
    return (replace(case, form=forms.as_list) for case in scope.ordinary(30))


@checks.add("interface", right_value)
def series(scope: Scope) -> Cases:
    """pandas Series give the same number. Rows pair up by position, whatever the index."""
    for form in (forms.as_series, forms.as_series_with_own_index):
        yield from (replace(case, form=form) for case in scope.ordinary(20))


@checks.add("interface", right_value)
def columns(scope: Scope) -> Cases:
    """A column of shape (n, 1) is read as a vector, and does not broadcast against one."""
    for case in scope.ordinary(8):
        y_true, y_pred = case.y_true[:, np.newaxis], case.y_pred[:, np.newaxis]
        yield from (case.but(y_pred=y_pred), case.but(y_true=y_true))
        yield case.but(y_true=y_true, y_pred=y_pred)


@checks.add("interface", right_value)
def strided_views(scope: Scope) -> Cases:
    """Views that skip or run backwards through memory give the same number."""
    for form in (forms.as_strided_view, forms.as_reversed_view):
        yield from (replace(case, form=form) for case in scope.ordinary(20))


@checks.add("interface", right_value)
def read_only(scope: Scope) -> Cases:
    """Read-only arrays give the same number."""
    return (replace(case, form=forms.as_read_only) for case in scope.ordinary(20))


@checks.add("interface", obeys)
def repeated_calls(scope: Scope) -> Pairs:
    """No state is kept: an earlier call, even in the same buffers, changes nothing."""
    for case in scope.ordinary(20):
        rows = np.arange(len(case.y_true))
        others = [case, case.but(y_pred=case.y_pred[::-1]), case.but(y_true=case.y_true[::-1])]
        for before in [*others, case.take(np.tile(rows, 2)), scope.sample(len(rows))]:
            yield Pair(case, replace(case, before=before))


@checks.add("interface", untouched)
def inputs_untouched(scope: Scope) -> Cases:
    """The caller's arrays are left as they were."""
    return scope.judged_by(right_value, exactly_right)


@checks.add("interface", is_number)
def returns_a_number(scope: Scope) -> Cases:
    """The result is a float, a numpy scalar or a 0-d array."""
    return scope.judged_by(right_value, exactly_right)


@checks.add("errors", refused)
def unequal_lengths(scope: Scope) -> Cases:
    """Arguments of unequal length are refused, also when one could broadcast."""
    says = rf"\b{prediction_name(scope)} has length \d+, but y_true has \d+"
    for case in (scope.sample(rows) for rows in (3, 6, 40)):
        yield invalid(case.but(y_pred=case.y_pred[:-1]), says)
        yield invalid(case.but(y_pred=np.concatenate([case.y_pred, case.y_pred[:1]])), says)
        yield invalid(case.but(y_pred=case.y_pred[:1]), says)
        yield invalid(case.but(y_true=case.y_true[:1]), says)


def spoiled(scope: Scope, name: str, values: list[float], says: str) -> Cases:
    """One bad value, first, last or inside, in short input and in long."""
    for rows in (2, 3, 5, 9, 40, 40, 9000):
        case = scope.sample(rows)
        size = case.arrays[name].size
        for value in values:
            for row in {0, size - 1, scope.random.randint(size)}:
                yield invalid(with_value(case, name, row, value), says)


@checks.add("errors", refused)
def nan_prediction(scope: Scope) -> Cases:
    """A NaN prediction is refused."""
    return spoiled(scope, "y_pred", [np.nan], rf"\b{prediction_name(scope)} .*NaN")


@checks.add("errors", refused)
def infinite_prediction(scope: Scope) -> Cases:
    """An infinite prediction is refused."""
    return spoiled(scope, "y_pred", [np.inf, -np.inf], rf"\b{prediction_name(scope)} .*infinity")


@checks.add("errors", refused)
def non_finite_truth(scope: Scope) -> Cases:
    """NaN or infinity in the truth is refused."""
    return spoiled(scope, "y_true", [np.nan, np.inf], r"\by_true ")


@checks.add("errors", refused)
def empty(scope: Scope) -> Cases:
    """Empty input is refused, where scikit-learn means to refuse it."""
    yield invalid(scope.sample(2).take(slice(0)), r"\by_true is empty")


@checks.add("errors", refused)
def two_columns(scope: Scope) -> Cases:
    """Two predictions a row are refused, where scikit-learn refuses them."""
    for case in (scope.sample(2), scope.sample(5)):
        doubled = case.but(y_pred=np.column_stack([case.y_pred, case.y_pred]))
        yield invalid(doubled, rf"\b{prediction_name(scope)} .*multi-output")


@checks.add("errors", refused, strict=True)
def malformed(scope: Scope) -> Cases:
    """Text, complex numbers, scalars and several outputs are refused."""
    case, name = scope.sample(4), rf"\b{prediction_name(scope)} "
    yield invalid(case.but(y_pred=np.full(case.y_pred.shape, "x")), name + "must hold numbers")
    yield invalid(case.but(y_pred=case.y_pred + 1j), name + ".*complex")
    yield invalid(case.but(y_pred=np.array(0.5)), name + ".*shape")
    yield invalid(case.but(y_true=np.array(1)), r"\by_true .*shape")
    yield invalid(case.but(y_true=np.column_stack([case.y_true] * 2)), r"\by_true .*multi-output")
    ragged = np.array([[1.0], [1.0, 0.0], [1.0], [0.0]], dtype=object)
    for argument, says in (("y_true", r"\by_true "), ("y_pred", name)):
        uneven = replace(case.but(**{argument: ragged}), form=forms.as_list)
        yield invalid(uneven, says + ".*unequal length")


@checks.add("errors", refused_with_value_error)
def exception_type(scope: Scope) -> Cases:
    """What is refused is refused with a ValueError."""
    return scope.judged_by(refused)


@checks.add("errors", refused_with_cause, strict=True)
def names_the_cause(scope: Scope) -> Cases:
    """The message names the argument and what is wrong with it."""
    return scope.judged_by(refused)


@checks.add("warnings", silent)
def none_stray(scope: Scope) -> Cases:
    """Valid input gives no warning that scikit-learn does not give."""
    return scope.judged_by(right_value, exactly_right)
