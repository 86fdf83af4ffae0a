"""The benchmark runs, and its baselines agree with the kernels. No time is judged."""

import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.mark.slow
def test_a_quick_run_prints_every_table_and_accounts_for_every_peer():
    command = [sys.executable, BENCHMARKS / "speed.py", "--quick"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("\n## ") == run.stdout.count("| learning curve") == 3
    for peer in (BENCHMARKS / "peers.txt").read_text().split():
        assert f"peer {peer}: " in run.stdout


@pytest.mark.parametrize(
    ("script", "option", "printed"),
    [("profiles.py", "--quick", "| np.sort |"), ("reading.py", "--runs=1", "| too little: ")],
)
def test_the_other_benchmarks_run(script, option, printed):
    assert printed in subprocess.check_output(
        [sys.executable, BENCHMARKS / script, option], text=True
    )
