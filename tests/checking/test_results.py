"""Against an old function, all that a caller can read from a result is compared."""

import enum
from collections import Counter, namedtuple
from dataclasses import dataclass
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import strategies as st
from scipy import sparse, stats
from suites import run_pasted_test

import metricgate

Errors, Swapped = namedtuple("Errors", "mae bias"), namedtuple("Swapped", "bias mae")
Grade = enum.Enum("Grade", ["LOW", "HIGH"])


def with_property(read):
    class Report:
        __slots__ = ("_a", "_b")

        def __init__(self, a, b):
            self._a, self._b = a, b

        total = property(lambda self: read(self._a, self._b))

    return Report


def with_method(sign):
    @dataclass
    class Report:
        a: float
        b: float

        def total(self):
            return self.a + sign * self.b

    return Report


class Score(float):
    def __new__(cls, value, error):
        score = super().__new__(cls, value)
        score.error = error
        return score


def nested(value, depth):
    return nested({"in": value}, depth - 1) if depth else value


def compared(new, old):
    def of(shape):
        return lambda y, p: shape(float(np.abs(y - p).mean()) + 1, float((y - p).mean()) - 1e9)

    given = {"inputs": "amounts", "only": "values.small_inputs", "budget": "quick"}
    return metricgate.check(of(new), against=of(old), isolate=False, **given), of(new), of(old)


DIFFERENT = {
    "labels of a Series": (
        lambda a, b: pd.Series({"bias": a, "mae": b}),
        lambda a, b: pd.Series({"mae": a, "bias": b}),
    ),
    "whole labels": (lambda a, b: pd.Series([a, b], [1, 0]), lambda a, b: pd.Series([a, b])),
    "columns": (
        lambda a, b: pd.DataFrame([[a, b]], columns=["y", "x"]),
        lambda a, b: pd.DataFrame([[a, b]], columns=["x", "y"]),
    ),
    "rows": (
        lambda a, b: pd.DataFrame({"x": [a, b]}, [5, 7]),
        lambda a, b: pd.DataFrame({"x": [a, b]}, [7, 5]),
    ),
    "polars": (
        lambda a, b: pl.DataFrame({"y": [a], "x": [b]}),
        lambda a, b: pl.DataFrame({"x": [a], "y": [b]}),
    ),
    "property": (with_property(lambda a, b: a - b), with_property(lambda a, b: a + b)),
    "property that raises": (with_property(lambda a, b: a / 0), with_property(lambda a, b: a)),
    "fields": (Swapped, Errors),
    "lost fields": (lambda a, b: (a, b), Errors),
    "attribute for a key": (lambda a, b: SimpleNamespace(x=a), lambda a, b: {"x": a}),
    "attribute of a number": (lambda a, b: Score(a, a), Score),
    "type of a key": (lambda a, b: {"1": a}, lambda a, b: {1: a}),
    "dot in a key": (lambda a, b: {"x": {"y": a}}, lambda a, b: {"x.y": a}),
    "new key": (lambda a, b: {"x": a, "y": b}, lambda a, b: {"x": a}),
    "text for a truth": (lambda a, b: (a, "True"), lambda a, b: (a, True)),
    "end of a text": (lambda a, b: (a, "x" * 5000 + "y"), lambda a, b: (a, "x" * 5001)),
    "depth": (lambda a, b: nested(np.arange(9e3) * a, 9), lambda a, b: nested(np.arange(9e3), 9)),
    "mask": (lambda a, b: np.ma.array([a, b]), lambda a, b: np.ma.array([a, b], mask=[0, 1])),
    "imaginary part": (lambda a, b: np.array([a - 1j]), lambda a, b: np.array([a + 1j])),
    "members": (lambda a, b: (a, {"ant"}), lambda a, b: (a, {"ant", "bee"})),
    "set for a list": (lambda a, b: (a, {1, 2}), lambda a, b: (a, [1, 2])),
    "generator": (lambda a, b: (x for x in (a, a)), lambda a, b: (x for x in (a, b))),
    "names of an IntEnum": (
        lambda a, b: enum.IntEnum("Grade", ["LOW", "HIGH"])(1 + (a > b)),
        lambda a, b: enum.IntEnum("Grade", ["HIGH", "LOW"])(1 + (a > b)),
    ),
    "sparse": (lambda a, b: sparse.csr_array([[a, 0]]), lambda a, b: sparse.csr_array([[0, a]])),
    "enum": (lambda a, b: (a, Grade.LOW), lambda a, b: (a, Grade.HIGH)),
    "date": (lambda a, b: (a, date(2020, 1, 1)), lambda a, b: (a, date(2020, 1, 2))),
    "duration": (lambda a, b: (a, timedelta(1)), lambda a, b: (a, timedelta(2))),
    "record": (
        lambda a, b: np.array([(a, b)], [("y", float), ("x", float)]),
        lambda a, b: np.array([(a, b)], [("x", float), ("y", float)]),
    ),
}
SAME = {
    "order of a Series": (
        lambda a, b: pd.Series({"bias": b, "mae": a}),
        lambda a, b: pd.Series({"mae": a, "bias": b}),
    ),
    "order of a frame": (
        lambda a, b: pd.DataFrame({"y": [b, a], "x": [a, b]}, [1, 0]),
        lambda a, b: pd.DataFrame({"x": [b, a], "y": [a, b]}),
    ),
    "Series for a dict": (lambda a, b: pd.Series({3: a, 9: b}), lambda a, b: {9: b, np.int8(3): a}),
    "order of a set": (lambda a, b: (a, {8, 0, "x"}), lambda a, b: (a, {"x", 0, 8})),
    "new fields": (Errors, lambda a, b: (a, b)),
    "new IntEnum": (
        lambda a, b: enum.IntEnum("Sign", ["A", "B"])(1 + (a > b)),
        lambda a, b: 1 + (a > b),
    ),
    "new attribute": (Score, lambda a, b: a),
    "property for a field": (
        with_property(max),
        lambda a, b: SimpleNamespace(total=max(a, b)),
    ),
    "rounding in a property": (
        with_property(lambda a, b: a / 3 * 3),
        with_property(lambda a, b: a),
    ),
    "copy of a method": (with_method(1), with_method(1)),
    "counter": (lambda a, b: {"x": a}, lambda a, b: Counter(x=a)),
    "result that holds a module": (lambda a, b: stats.ttest_1samp([a, b, 1], 0.5),) * 2,
    "time with a zone": (lambda a, b: (a, pd.Timestamp("2020-01-01", tz="UTC")),) * 2,
    "library's result": (lambda a, b: stats.pearsonr([a, b, 1], [1, 2, 4]),) * 2,
}


@pytest.mark.sampled
@pytest.mark.parametrize("name", DIFFERENT)
def test_a_part_that_differs_fails_and_so_does_its_pasted_test(name):
    result, new, old = compared(*DIFFERENT[name])
    [check] = result.failures
    assert check.failure.kind == "differs"
    with pytest.raises((AssertionError, TypeError)):
        run_pasted_test(check.failure.test, new)
    run_pasted_test(check.failure.test, old)


@pytest.mark.sampled
@pytest.mark.parametrize("name", SAME)
def test_results_that_read_the_same_pass(name):
    assert compared(*SAME[name])[0]


@pytest.mark.parametrize(
    ("new", "old", "part"),
    [
        (with_method(-1), with_method(1), "@total"),
        (lambda a, b: SimpleNamespace(a=a, b=b), with_method(1), "@total"),
        (lambda a, b: {"x": a, "f": lambda: a}, lambda a, b: {"x": a, "f": lambda: b}, "f"),
        (lambda a, b: [a, memoryview(b"").hex], lambda a, b: [a, memoryview(b"1").hex], "1"),
    ],
)
def test_a_part_that_only_a_call_could_read_gives_no_verdict(new, old, part):
    with pytest.raises(metricgate.CannotRun, match=f"only a call could read {part},"):
        compared(new, old)


def test_a_result_that_is_hard_to_read_is_not_taken_for_a_refusal():
    class Fields:
        def __init__(self, **fields):
            self.__dict__.update(fields)

        def __getattr__(self, name):
            raise KeyError(name)

    result, *_ = compared(lambda a, b: Fields(x=a), lambda a, b: Fields(x=b))
    assert [check.failure.kind for check in result.failures] == ["differs"]


def test_properties_that_make_new_objects_without_end_are_read_to_an_end():
    class Pair:
        def __init__(self, a, b):
            self.a, self.b = a, b

        swapped = property(lambda self: Pair(self.b, self.a))
        doubled = property(lambda self: Pair(2 * self.a, 2 * self.b))

    assert compared(Pair, lambda a, b: Pair(a, b))[0]
    assert not compared(lambda a, b: Pair(a + 1, b), Pair)[0]


def test_what_lies_under_a_mask_is_no_answer():
    def masked(y_true, y_pred):
        return np.ma.array(np.abs(y_true - y_pred).mean(), mask=True)

    options = {"only": "values.small_inputs", "isolate": False}
    assert not metricgate.check(masked, "mean_absolute_error", **options)


@pytest.mark.parametrize("size", [1001.0, 2.0**133, 1e40])
def test_a_difference_below_the_last_place_of_a_term_passes_and_one_above_it_does_not(size):
    def old(y, p):
        return np.mean(y) - np.mean(p)

    def compared_with(new):
        inputs = st.just(([size, 0.0], [size, size * 1e-20]))
        return metricgate.check(new, against=old, inputs=inputs, only="values", isolate=False)

    assert compared_with(lambda y, p: np.mean(np.subtract(y, p)))
    assert not compared_with(lambda y, p: old(y, p) + size * 1e-12)
