"""Which reference judges, in which configuration, and what reports call it."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sklearn
from sklearn.metrics import mean_absolute_error
from suites import quick_result

import metricgate
from metricgate import kernels
from metricgate._reports import check_text, json_report

NAN = "errors.nan_prediction"
RIGHT = "check metricgate.kernels:roc_auc_score --budget quick --only values.small_inputs"


def test_the_oracle_ignores_the_callers_configuration_and_leaves_it_alone():
    def swallowing(y, p):
        return np.nanmean((y - p) ** 2)

    with sklearn.config_context(assume_finite=True):
        result = metricgate.check(swallowing, "brier_score_loss", only=NAN, isolate=False)
        assert sklearn.get_config()["assume_finite"]
    assert [check.failure.kind for check in result.failures] == ["accepts invalid input"]


def test_the_oracle_ignores_the_configuration_in_the_environment(write):
    folder = write("m.py", "def brier_score_loss(y, p):\n    return ((y - p) ** 2).mean()").parent
    command = [sys.executable, "-m", "metricgate", "check", "m.py:brier_score_loss", "--only", NAN]
    environment = os.environ | {"SKLEARN_ASSUME_FINITE": "1"}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 1
    assert f"FAIL {NAN}   accepts invalid input" in ran.stdout


def test_an_old_scikit_learn_gives_status_2(cli, monkeypatch):
    monkeypatch.setattr(sklearn, "__version__", "1.5.2")
    ran = cli(RIGHT)
    assert (ran.status, ran.out) == (2, "")
    assert "scikit-learn 1.5.2 is installed, and the checks need 1.7.2" in ran.err


def test_reports_name_the_version_that_judged(cli):
    ran = cli(f"{RIGHT} --json r.json --junit r.xml")
    assert f"Judged by scikit-learn {sklearn.__version__}" in ran.out
    assert json.loads(Path("r.json").read_text())["versions"]["scikit-learn"] == sklearn.__version__
    assert sklearn.__version__ in Path("r.xml").read_text()


def test_a_reference_of_our_own_is_not_called_scikit_learn():
    def doubled(y_true, y_pred):
        return 2 * kernels.crps_ensemble(y_true, y_pred)

    result = quick_result(doubled, "crps_ensemble", "values.small_inputs", "errors.nan_prediction")
    [check] = result.failures
    shown = "\n".join(check_text.findings(result))
    assert check.failure.label in shown
    assert "scikit-learn" not in shown
    assert check.failure.label in json_report.dumped(json_report.of_check(result))


@pytest.mark.parametrize(
    ("metric", "helper"),
    [
        ("crps_ensemble", "sklearn.utils.column_or_1d"),
        ("isotonic_calibration", "sklearn.isotonic.IsotonicRegression"),
        ("isotonic_calibration", "sklearn.isotonic.isotonic_regression"),
    ],
)
def test_a_helper_that_our_reference_lacks_gives_status_2_and_no_pass(
    cli, write, monkeypatch, metric, helper
):
    result = "0.0" if metric == "crps_ensemble" else "lambda scores: 0 * scores"
    write("m.py", f"def {metric}(y_true, y_pred):\n    return {result}")
    monkeypatch.delattr(helper)
    ran = cli(f"check m.py:{metric}")
    assert (ran.status, ran.out) == (2, "")
    assert f"has no {helper}" in ran.err


@pytest.mark.parametrize("error", [MemoryError(), OSError(12, "Cannot allocate memory")])
def test_a_reference_that_runs_out_of_memory_excuses_nothing(cli, write, monkeypatch, error):
    def runs_out(*arguments, **keywords):
        raise error

    write("m.py", "def mean_absolute_error(y, p):\n    return abs(y - p).mean() + (len(y) > 999)\n")
    command = "check m.py:mean_absolute_error --only extremes.large_inputs --budget quick"
    with monkeypatch.context() as patch:
        patch.setattr(
            "sklearn.metrics.mean_absolute_error", functools.wraps(mean_absolute_error)(runs_out)
        )
        ran = cli(command)
    assert ran.status == 2 and "scikit-learn gave no answer" in ran.err
    assert cli(command).status == 1


def test_an_old_function_that_runs_out_of_memory_excuses_nothing(cli, write):
    body = "def f(y, p):\n    {}\n    return abs(y - p).mean()\n"
    write("old.py", body.format("if len(y) == 32_769: raise MemoryError"))
    write("new.py", body.format("if len(y) == 32_769: return -1.0"))
    command = "check new.py:f --against old.py:f --inputs amounts --only extremes.large_inputs"
    ran = cli(command, "--budget", "quick")
    assert ran.status == 2 and "raised MemoryError" in ran.err
