"""The installed commands work on ordinary code. `make matrix` runs this on each Python."""

import subprocess
import sys
from pathlib import Path

import pytest

HISTORY = Path(__file__).parents[2] / "examples" / "history.csv"
# Before 3.14 an annotation is evaluated at once, so there it needs its quotes.
ANNOTATION = "ArrayLike" if sys.version_info >= (3, 14) else '"ArrayLike"'


@pytest.fixture
def metricgate(write, tmp_path):
    write(
        "mine.py",
        f"""
        import logging
        from typing import TYPE_CHECKING

        import numpy as np
        import pandas
        import scipy.special

        if TYPE_CHECKING:
            from numpy.typing import ArrayLike

        def mean_gamma_deviance(y_true: {ANNOTATION}, y_pred: {ANNOTATION}):
            return 2 * np.mean(y_true / y_pred - np.log(y_true / y_pred) - 1)
        """,
    )

    def run(*words):
        command = [Path(sys.executable).with_name("metricgate"), *words]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_check_loads_a_file_that_imports_the_usual_libraries(metricgate):
    out = metricgate("check", "mine.py:mean_gamma_deviance", "--only", "values")
    assert "PASSED" in out


def test_gate_certifies_it(metricgate, write):
    write(
        "pyproject.toml",
        """
        [[tool.metricgate.kernel]]
        target = "mine:mean_gamma_deviance"
        only = "values"
        budget = "quick"
        """,
    )
    assert "GREEN" in metricgate("gate")
    assert "COVERED" in metricgate("gate", "--check")


def test_curve_draws_a_history(metricgate, tmp_path):
    metricgate("curve", HISTORY, "--plot", "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
