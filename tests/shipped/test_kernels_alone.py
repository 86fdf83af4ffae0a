"""The kernels need numpy and nothing else. Each test starts a fresh interpreter."""

import shutil
import subprocess
import sys
from pathlib import Path

from metricgate import kernels

# What the interpreter loads at start-up, and what numpy loads, is not the kernels' doing.
PACKAGES_LOADED = """
import sys, numpy.random, numpy.typing
before = set(sys.modules)
{code}
loaded = {{name.partition(".")[0] for name in set(sys.modules) - before}}
print(*sorted(loaded - sys.stdlib_module_names - {{"numpy"}}))
"""

USE_EVERY_KERNEL = """
import our_metrics as m
y, scores = [0, 1] * 45, [0.25, 0.75] * 45
assert m.average_precision_score(y, scores) == m.roc_auc_score(y, scores) == 1
assert m.brier_score_loss(y, scores) == m.mean_tweedie_deviance(y, scores) == 1 / 16
assert m.mean_poisson_deviance([2], [2]) == m.mean_gamma_deviance([2], [2]) == 0
assert m.crps_ensemble([0], [[0, 1]]) == 1 / 4
assert m.isotonic_calibration(y, scores)([0.5]) == 1 / 2
assert m.platt_calibration(y, scores)([0.75]) > 0.9
assert m.f1_score(y, y) == m.matthews_corrcoef(y, y) == m.r2_score(y, y) == 1
assert m.auc(*m.roc_curve(y, scores)[:2]) == 1 > m.log_loss(y, scores)
assert len(m.learning_curve(y, scores).steps) == 10
"""


def packages_loaded_by(code, folder):
    command = [sys.executable, "-c", PACKAGES_LOADED.format(code=code)]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


def test_importing_the_kernels_loads_no_sklearn_scipy_hypothesis_or_other_package(tmp_path):
    assert packages_loaded_by("import metricgate.kernels", tmp_path) == ["metricgate"]


def test_a_copy_works_alone_under_another_name(tmp_path):
    shutil.copytree(Path(kernels.__file__).parent, tmp_path / "our_metrics")
    assert packages_loaded_by(USE_EVERY_KERNEL, tmp_path) == ["our_metrics"]
