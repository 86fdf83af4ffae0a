"""Lists in place of arrays. tests/checking/test_torch.py has the tensors."""

import importlib.util

import numpy as np
import pytest
from suites import failure_of, quick_result, run_of, run_pasted_test

import metricgate

MAE = "mean_absolute_error"


def of_lists(y_true, y_pred):
    if not y_true or type(y_pred) is not list:
        raise ValueError("Two lists are needed.")
    return sum(abs(y - p) for y, p in zip(y_true, y_pred, strict=True)) / len(y_true)


def test_a_function_of_lists_passes_and_what_cannot_apply_is_skipped_with_the_reason():
    only = ["values", "*.series", "*.float32", "*.lists"]
    result = quick_result(of_lists, MAE, *only, arrays="list")
    assert result.passed
    assert {check.id: check.reason for check in result.checks if check.reason} == {
        "interface.series": "it is about other containers, and the function is handed lists",
        "interface.float32": "it is about types that lists do not have",
    }


def test_a_function_that_fails_everywhere_for_want_of_lists_is_told_the_flag():
    with pytest.raises(metricgate.CannotRun, match="Say --arrays list"):
        run_of(of_lists, MAE)
    with pytest.raises(metricgate.CannotRun, match="Say --arrays numpy"):
        run_of(lambda y, p: abs(y - p).mean(), MAE, arrays="list")
    assert not quick_result(lambda y, p: [][0], MAE, "values")


def test_a_list_that_is_changed_is_found_and_the_pasted_test_hands_over_lists():
    def sorting(y_true, y_pred):
        error = of_lists(y_true, y_pred)
        y_pred.sort()
        return error

    test = failure_of(sorting, MAE, "interface.inputs_untouched", arrays="list").test
    with pytest.raises(AssertionError):
        run_pasted_test(test, sorting)
    run_pasted_test(test, of_lists)


def test_a_reference_that_needs_lists_is_handed_them():
    result = metricgate.check(
        lambda y, p: np.abs(y - p).mean(), against=of_lists, inputs="amounts", only="values"
    )
    assert result.passed


@pytest.mark.skipif(bool(importlib.util.find_spec("torch")), reason="it is installed")
def test_tensors_without_torch_get_no_verdict():
    with pytest.raises(metricgate.CannotRun, match="needs torch"):
        run_of(of_lists, MAE, arrays="torch")
    with pytest.raises(metricgate.CannotRun, match="--arrays torch"):
        run_of(lambda y, p: (y - p).abs().mean(), MAE)
