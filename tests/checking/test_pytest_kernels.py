"""pytest runs what pyproject.toml lists."""

import re
import subprocess
import sys

import pytest

import metricgate

KERNELS = """
import os
from pathlib import Path

from metricgate import kernels

for earlier in Path().glob("*.pid"):
    assert not Path("/proc", earlier.stem).exists(), "an earlier kernel still has its process"
Path(f"{os.getpid()}.pid").touch()


def roc_auc_score(y_true, y_score):
    result = kernels.roc_auc_score(y_true, y_score)
    return 0.5 if result != result else result


def brier_score_loss(y_true, y_proba):
    return kernels.brier_score_loss(y_true, y_proba)
"""
CONFIG = """
[tool.metricgate]
budget = "quick"
only = "degenerate.one_class"
expect = { "degenerate.one_class" = 0.5 }
allow = { "errors.outside_unit_interval" = "only the Brier score has this check" }

[[tool.metricgate.kernel]]
target = "m:roc_auc_score"
data = "d.csv"
[[tool.metricgate.kernel.example]]
y_true = [1, 1, 1]
y_score = [0.5, 0.25, 0.125]

[[tool.metricgate.kernel]]
target = "m:roc_auc_score"
expect = { "degenerate.one_class" = nan }

[[tool.metricgate.kernel]]
target = "m:roc_auc_score"
allow = { degenerate = "ours" }

[[tool.metricgate.kernel]]
target = "m:brier_score_loss"

[[tool.metricgate.kernel]]
target = "m:broken"
sed = 1
"""
TEST = """
import metricgate

@metricgate.parametrize_with_kernels()
def test_kernels(check):
    check()
"""


def test_each_kernel_and_check_is_a_test(write, tmp_path):
    write("m.py", KERNELS), write("pyproject.toml", CONFIG)
    write("d.csv", "y,score\n1,0.9\n0,0.2\n")
    write("tests/pyproject.toml", "[tool.other]"), write("tests/test_it.py", TEST)

    def run(*flags):
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *flags]
        return subprocess.run(
            command, cwd=tmp_path / "tests", capture_output=True, text=True
        ).stdout

    assert "7 tests collected" in run("--collect-only")
    assert not list(tmp_path.glob("*.pid"))
    out = run("-v")
    assert dict(re.findall(r"::test_kernels\[(\S+)\] ([A-Z]+)", out)) == {
        "m:roc_auc_score-values.your_data": "PASSED",
        "m:roc_auc_score-values.your_examples": "PASSED",
        "m:roc_auc_score-degenerate.one_class": "PASSED",
        "m:roc_auc_score#2-degenerate.one_class": "FAILED",
        "m:roc_auc_score#3-degenerate.one_class": "XFAIL",
        "m:brier_score_loss-degenerate.one_class": "PASSED",
        "m:broken-configuration": "FAILED",
    }, out
    assert "Unknown key 'sed'" in out
    assert "allowance for" not in out
    assert len(list(tmp_path.glob("*.pid"))) == 4


def collected(write, shared):
    table = '[[tool.metricgate.kernel]]\ntarget = "m:roc_auc_score"'
    path = write("pyproject.toml", f"[tool.metricgate]\n{shared}\n{table}")
    return metricgate.parametrize_with_kernels(path.parent).args[1]


@pytest.mark.parametrize(
    ("shared", "message"),
    [("seed = -1", "seed must be"), ('expect = { "errors.no_members" = 0 }', "fits no kernel")],
)
def test_a_mistake_in_the_shared_settings_is_one_failing_test(write, shared, message):
    [test] = collected(write, shared)
    with pytest.raises(pytest.fail.Exception, match=message):
        test.values[0]()


def test_a_shared_allowance_that_fits_no_kernel_is_pointed_out(write):
    with pytest.warns(UserWarning, match="errors.no_members matches no kernel's check"):
        collected(write, 'allow = { "errors.no_members" = "why" }')
