"""The one comparison of two results."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from metricgate.model.value import WHOLE, Bound, Record, excess, excesses, flattened, is_finite

NAN, INF = math.nan, math.inf
WIDE = Bound.of(1e9)


def apart(got, right, bound=WIDE):
    return excess(flattened(got), flattened(right), bound)


def test_a_nested_result_becomes_leaves_by_path():
    result = {"steps": [(1, None), {"name": "a"}], "total": np.float32(0.5)}
    assert flattened(result) == {
        "steps.0.0": 1.0,
        "steps.0.1": None,
        "steps.1.name": "a",
        "total": 0.5,
    }
    assert flattened(Record(low=1.0, high=2.0)) == flattened((1.0, 2.0))


def test_the_gap_is_measured_in_bounds():
    assert apart(1.5, Fraction(1), Bound.of(0.25)) == 2
    assert apart(np.array([0.0, 1.0]), np.zeros(2), Bound.of(np.array([0.0, 4.0]))) == 0.25
    assert apart(101.0, 100.0, Bound({}, share=0.02)) == 0.5
    assert apart(101.0, 100.0, Bound({WHOLE: 0.02}, grows=True)) == 0.5


def test_a_bound_of_zero_allows_equality_alone():
    assert apart(1.0, 1.0, Bound({})) == 0
    assert apart(math.nextafter(1, 2), 1.0, Bound({})) == INF


def test_each_part_has_its_own_bound_and_the_worst_decides():
    got, right, bound = (1.0, 1.0), (0.0, 0.0), Bound({WHOLE: 2.0, "1": 0.25})
    assert excesses(flattened(got), flattened(right), bound) == {"0": 0.5, "1": 4}
    assert apart(got, right, bound) == 4


@pytest.mark.parametrize("bound", [WIDE, Bound({WHOLE: 1.0}, share=0.5, grows=True)])
@pytest.mark.parametrize(
    "held", [float, lambda x: np.array([0.0, x]), lambda x: (0.0, x), lambda x: {"a": x}]
)
def test_nan_and_infinity_match_only_themselves(held, bound):
    for got, right in product([NAN, INF, -INF, 1.0], repeat=2):
        assert apart(held(got), held(right), bound) == (0 if got is right else INF)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (np.zeros(3), np.zeros(2)),
        (np.zeros((2, 1)), np.zeros(2)),
        (np.zeros(1), np.zeros(2)),
        (0.0, np.zeros(2)),
        ((0.0, 0.0), (0.0, 0.0, 0.0)),
        ((0.0, None), (0.0, 0.0)),
        ((0.0,), 0.0),
        ((), 0.0),
        ({"a": 0.0}, {"b": 0.0}),
        ({"a": 0.0}, {"a": 0.0, "b": 0.0}),
        ("0.0", 0.0),
        ("a", "b"),
    ],
    ids=repr,
)
def test_another_shape_or_a_missing_part_is_beyond_any_bound(one, other):
    assert apart(one, other) == apart(other, one) == INF
    assert apart(one, one) == apart(other, other) == 0


def test_a_call_that_did_not_return_matches_nothing():
    assert excess({}, flattened(0.0), WIDE) == INF


def test_an_array_of_one_cell_stands_for_a_number_but_not_the_reverse():
    assert apart(np.array([[1.5]]), 1.0, Bound.of(1.0)) == 0.5
    assert apart(1.0, np.array([[1.0]])) == INF


def test_an_array_unpacks_as_a_tuple():
    rows = np.arange(4.0).reshape(2, 2)
    assert apart(rows, tuple(rows), Bound({})) == 0
    assert apart(rows.T, tuple(rows), Bound({})) == INF


def test_a_value_is_finite_if_it_has_numbers_and_all_of_them_are():
    assert is_finite(flattened((1.0, None, np.ones(2))))
    assert not any(is_finite(flattened(r)) for r in [None, (1.0, np.array([1, INF])), NAN])
