"""The kernel contract asks for less, but for no less of the numbers."""

import json
from functools import wraps

import numpy as np
import projects
import pytest
from suites import each_metric, first_failing, right_function, run_of

from metricgate import kernels
from metricgate.properties import metrics

pytestmark = pytest.mark.filterwarnings("ignore")

MSE, AUC, ACCURACY = "mean_squared_error", "roc_auc_score", "accuracy_score"


def bare_mse(y_true, y_pred):
    return np.mean((1.0 * y_true - y_pred) ** 2)


def long_input_in_float32(y_true, y_pred):
    return bare_mse(y_true, y_pred.astype(np.float32) if len(y_true) > 70_000 else y_pred)


def weights_ignored(y_true, y_pred, sample_weight=None):
    return bare_mse(y_true, y_pred)


def squashed_scores(y_true, y_score):
    return kernels.roc_auc_score(y_true, np.tanh(y_score / 100))


def hits_in_int16(y_true, y_pred):
    return int((y_true == y_pred).sum(dtype=np.int16)) / len(y_true)


def errors_in_place(y_true, y_pred):
    if y_pred.dtype.kind == "f":
        y_pred -= y_true
        return np.mean(y_pred**2)
    return bare_mse(y_true, y_pred)


@pytest.mark.parametrize(
    ("function", "metric"),
    [
        (long_input_in_float32, MSE),
        (weights_ignored, MSE),
        (errors_in_place, MSE),
        (squashed_scores, AUC),
        (hits_in_int16, ACCURACY),
    ],
)
def test_a_fault_on_plain_arrays_still_fails(function, metric):
    assert first_failing(run_of(function, metric, contract="kernel", budget="quick"))


def test_a_bare_formula_passes_it_and_fails_the_default():
    assert not first_failing(run_of(bare_mse, MSE, contract="kernel", budget="quick"))
    assert first_failing(run_of(bare_mse, MSE, budget="quick"))


@pytest.mark.sampled
@pytest.mark.parametrize("metric", each_metric(*metrics.members(metrics.OWN)))
def test_only_valid_plain_arrays_are_handed_over(metric):
    right = right_function(metric)

    @wraps(right)
    def guarded(first, second, **keywords):
        for column in (first, second):
            assert type(column) is np.ndarray and column.dtype in (np.float64, np.int64)
        return right(first, second, **keywords)

    run = run_of(guarded, metric, contract="kernel", budget="quick")
    for check in run.checks:
        run.judged(check)
    raised = {str(got.raised) for got in run.trial.observed.values() if got.raised}
    assert not [text for text in raised if "AssertionError" in text]
    assert any(got.value for got in run.trial.observed.values())


def test_the_gate_and_the_certificate_name_the_contract(cli, project):
    project('contract = "kernel"\n')
    ran = cli("gate")
    assert ran.status == 0 and "the kernel contract" in projects.verdict(ran)
    assert json.loads(projects.LOCK.read_text())["kernels"][0]["contract"] == "kernel"
    assert "the kernel contract" in cli("gate --check").out
