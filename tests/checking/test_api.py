import py_compile
import subprocess
import sys
import threading

import candidates
import pytest
from sklearn import metrics as scikit_learn

import metricgate
from metricgate import kernels

QUICK = {"budget": "quick", "only": "values"}


def test_a_lambda_is_checked_and_the_result_prints_as_the_report():
    half = lambda y, mu: kernels.mean_poisson_deviance(y, mu) / 2  # noqa: E731
    result = metricgate.check(half, "mean_poisson_deviance", **QUICK)
    assert not result
    assert "Likely cause: the factor 2 is missing." in repr(result)
    assert result.to_dict()["verdict"] == result.verdict == "fail"


def test_the_same_seed_gives_the_same_result():
    one, other = (metricgate.check(kernels.roc_auc_score, **QUICK) for _ in range(2))
    assert one.passed
    assert one.to_dict() == other.to_dict()


def test_a_function_that_cannot_be_sent_runs_in_this_process():
    lock = threading.Lock()

    def roc_auc_score(y_true, y_score):
        with lock:
            return kernels.roc_auc_score(y_true, y_score)

    with pytest.raises(metricgate.CannotRun, match="isolate=False"):
        metricgate.check(roc_auc_score, **QUICK)
    assert metricgate.check(roc_auc_score, isolate=False, **QUICK)


@pytest.mark.parametrize(
    "metric",
    ["average_precision_score", "mean_gamma_deviance", "roc_auc_score", "brier_score_loss"],
)
@pytest.mark.slow
def test_scikit_learn_passes(metric):
    result = metricgate.check(getattr(scikit_learn, metric), budget="quick", isolate=False)
    assert result, result


def test_one_test_for_each_check_with_strict_expected_failures(write, tmp_path):
    write(
        "test_mine.py",
        candidates.NAN_WITHOUT_POSITIVES
        + """
import metricgate

@metricgate.parametrize_with_checks(
    ap,
    "average_precision_score",
    only=["degenerate", "errors.nan_prediction", "weights.weighted_value"],
    allow={"degenerate.no_positives": "ours", "errors.nan_prediction": "stale"},
)
def test_parity(check):
    check()
""",
    )
    command = [sys.executable, "-m", "pytest", "-v", "test_mine.py"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "[degenerate.no_positives] XFAIL" in out
    assert "[degenerate.no_negatives] PASSED" in out
    assert "[errors.nan_prediction] FAILED" in out
    assert "[weights.weighted_value] SKIPPED" in out


@pytest.mark.parametrize(
    "source",
    [
        "import sklearn",
        "def f():\n    from sklearn.metrics import auc",
        "try:\n    import sklearn\nexcept ImportError:\n    pass",
        "import importlib\nimportlib.import_module('sk' + 'learn')",
        "def f():\n    import_module(name='sklearn.metrics')",
        "import neighbour",
    ],
)
def test_any_import_of_scikit_learn_is_found(write, tmp_path, monkeypatch, source):
    monkeypatch.syspath_prepend(tmp_path)
    write("neighbour.py", "import sklearn")
    write("shop/__init__.py", "")
    write("shop/deep/__init__.py", "")
    module = write("shop/deep/m.py", "# import sklearn")
    # A cached copy that no later edit outdates, as after an edit within the same second.
    py_compile.compile(module, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    metricgate.assert_never_imports("shop")
    write("shop/deep/m.py", source)
    with pytest.raises(AssertionError, match=r"\.py:\d+ imports sklearn"):
        metricgate.assert_never_imports("shop")


def test_every_import_is_reported_at_once_even_beside_an_absent_backend(
    write, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    write("store/__init__.py", "")
    write("store/backend.py", "import a_backend_that_nobody_has")
    with pytest.warns(UserWarning, match="store.backend, which needs a_backend_that_nobody_has"):
        metricgate.assert_never_imports("store")
    write("store/a.py", "import sklearn\ndef f():\n    from sklearn.metrics import auc, r2_score")
    write("store/z.py", "__import__('sk' + 'learn')")
    with pytest.raises(AssertionError) as error:
        metricgate.assert_never_imports("store")
    places = [line.split()[0].rpartition("/")[2] for line in str(error.value).splitlines()]
    assert sorted(places) == ["a.py:1", "a.py:3", "z.py:1"]


@pytest.mark.parametrize("source", ["1 / 0", "import stall.absent", "import os; os._exit(0)"])
def test_a_module_that_breaks_for_a_reason_of_its_own_is_no_pass(
    write, tmp_path, monkeypatch, source
):
    monkeypatch.syspath_prepend(tmp_path)
    write("stall/__init__.py", "")
    write("stall/m.py", source)
    with pytest.raises(AssertionError, match="Importing"):
        metricgate.assert_never_imports("stall")


def test_an_installed_library_is_not_compiled_again(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    library = write("site-packages/theirs.py", "")
    py_compile.compile(library, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    write("site-packages/theirs.py", "raise SystemExit('compiled again')")
    write("kiosk.py", "import theirs")
    metricgate.assert_never_imports("kiosk")
