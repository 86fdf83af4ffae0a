"""Programs of calls on a class, the protocols of River and ignite, and slow functions."""

import time

import numpy as np
import pytest
from sharpness import by_kind
from suites import failure_of, quick_result, run_pasted_test

import metricgate
from metricgate.engine.storage.stored import decoded, encoded

MAE = "mean_absolute_error"


@pytest.mark.parametrize(
    ("kind", "check", "cause", "most_calls"),
    [
        (by_kind.MergeAliasesItsSource, "programs", "share their state", 7),
        (by_kind.ResetHandsOutItsDefault, "programs", "reset() does not forget", 8),
        (by_kind.SpoiledByAnEmptyBatch, "empty_batches", "a batch with no rows", 4),
        (by_kind.SpoiledByAnEmptyShard, "empty_shards", "a shard with no rows", 5),
        (by_kind.SpoiledByAWeightlessBatch, "weightless_batches", "a batch with no weight", 4),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_program_is_shrunk_named_saved_and_written_as_a_test(kind, check, cause, most_calls):
    failure = failure_of(kind, MAE, f"streaming.{check}")
    assert cause in failure.cause.text and len(failure.calls) <= most_calls
    assert decoded(encoded(failure.case)).key == failure.case.key
    with pytest.raises(AssertionError):
        run_pasted_test(failure.test, kind)


def test_a_class_may_refuse_what_is_empty():
    class Refuses(by_kind.Sums):
        def add(self, errors, weights):
            if not weights.sum():
                raise ValueError("There is nothing to add.")
            super().add(errors, weights)

    result = quick_result(Refuses, MAE, "streaming", contract="kernel")
    assert {check.status for check in result.checks} == {"pass"}


class OneRow:
    def __init__(self):
        self.rows, self.mean = 0, 0.0

    def update(self, y_true, y_pred):
        self.rows += 1
        self.mean += (abs(y_true - y_pred) - self.mean) / self.rows

    def get(self):
        return self.mean


class OneTuple:
    def __init__(self):
        self.errors = []

    def update(self, output):
        y_pred, y_true = output
        self.errors += list(np.abs(1 - y_pred / y_true))

    def compute(self):
        return np.mean(self.errors)


def test_an_update_may_take_one_row():
    class Late(OneRow):
        def get(self):
            return self.mean * (self.rows < 100)

    result = quick_result(OneRow, MAE, "values", "streaming")
    assert result.passed and result.options.arrays == "row"
    test = failure_of(Late, MAE, "values.ordinary_amounts").test
    with pytest.raises(AssertionError):
        run_pasted_test(test, Late)
    run_pasted_test(test, OneRow)


def test_a_class_with_get_that_takes_batches_is_given_them():
    class MeanOfMeans(OneRow):
        def update(self, y_true, y_pred):
            super().update(np.mean(np.abs(y_true - y_pred)), 0)

    assert "batch means" in failure_of(MeanOfMeans, MAE, "streaming.uneven_batches").cause.text


def test_an_update_may_take_one_tuple_with_the_predictions_first():
    only = "values.small_inputs", "streaming.uneven_batches"
    assert quick_result(OneTuple, "mean_absolute_percentage_error", *only).passed
    test = failure_of(OneTuple, MAE, only[0]).test
    with pytest.raises(AssertionError):
        run_pasted_test(test, OneTuple)


def quadratic(y_true, y_pred):
    time.sleep(2e-9 * len(y_true) ** 2)
    return np.mean(np.abs(y_true - y_pred))


def hangs_when_long(y_true, y_pred):
    time.sleep(60 * (len(y_true) > 30_000))
    return np.mean(np.abs(y_true - y_pred))


def test_a_slow_function_is_left_and_one_that_hangs_unforetold_fails():
    settings = {"only": ["values.small_inputs", "extremes.large_inputs"], "timeout": 0.5}
    result = metricgate.check(quadratic, MAE, budget="quick", **settings)
    assert result and "is slow, so it was given" in repr(result)
    assert "Some valid input was not compared" in result.to_dict()["answer"]
    settings["timeout"] = 3  # so that a busy machine does not make it look slow on few rows
    [failure] = metricgate.check(hangs_when_long, MAE, budget="quick", **settings).failures
    assert failure.failure.kind == "hang"


def test_max_rows_is_reached_kept_and_stated():
    def bounded(y_true, y_pred):
        rows.add(len(y_true))
        return np.mean(np.abs(y_true - y_pred))

    rows = set()
    result = metricgate.check(
        bounded, MAE, max_rows=777, only="extremes", budget="quick", isolate=False
    )
    assert result and max(rows) == 777 and "up to 777 rows" in result.to_dict()["answer"]


def test_a_line_that_needs_three_features_is_searched_for():
    def odd(y_true, y_pred):
        right = np.mean(np.abs(np.asarray(y_true, float) - np.asarray(y_pred, float)))
        if len(y_true) == 13 and np.asarray(y_true).dtype == np.float32:
            return 2 * right
        return right

    only = ["interface.search"]
    [failure] = metricgate.check(odd, MAE, only=only, isolate=False).failures
    assert failure.failure.case.rows == 13
