"""The wheel, built from the sdist, works in a clean venv outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILT_FROM = ("engine", "harness", "kernels", "model", "mutation", "oracles", "properties")
OPTIONS = ("--as", "mean_gamma_deviance", "--budget", "quick", "--only", "values")


@pytest.mark.slow
def test_every_command_runs_beside_a_kernels_folder_of_the_users_own(write, tmp_path):
    def run(*command):
        ran = subprocess.run(command, cwd=tmp_path / "work", capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr

    write("work/kernels/__init__.py", "")
    write(
        "work/kernels/mine.py",
        """
        import numpy as np
        def gamma(y, mu):
            return 2 * np.mean(y / mu - np.log(y / mu) - 1)
        """,
    )
    write(
        "work/pyproject.toml",
        """
        [[tool.metricgate.kernel]]
        target = "kernels.mine:gamma"
        metric = "mean_gamma_deviance"
        only = "values"
        """,
    )
    for name in BUILT_FROM:
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    run(sys.executable, "-m", "build", "--outdir", tmp_path, tmp_path / "source")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    [wheel] = tmp_path.glob("*.whl")
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", wheel)

    metricgate = tmp_path / "venv/bin/metricgate"
    run(metricgate, "check", "kernels.mine:gamma", *OPTIONS)
    run(metricgate, "mutate", "kernels.mine:gamma", *OPTIONS)
    run(metricgate, "gate", "--html", "gate.html")
    run(metricgate, "gate", "--check")
    run(metricgate, "curve", ROOT / "examples/history.csv", "--plot", "curve.png")
