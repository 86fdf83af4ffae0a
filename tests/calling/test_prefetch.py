"""The function works ahead of the judges, on the same calls in every run, and wastes few."""

from metricgate._candidate import Candidate
from metricgate._running import started
from metricgate.engine.code.targets import Target
from metricgate.engine.judges.prefetch import FIRST_BATCH
from metricgate.engine.options import Options

LOGGED = """
import time, zlib
from metricgate import kernels

def brier(y_true, y_proba):
    with open({log!r}, "a") as log:
        print(zlib.crc32(repr((y_true, y_proba)).encode()), file=log)
    time.sleep({pause})
    return {factor} * kernels.brier_score_loss(y_true, y_proba)
"""
CHECK = "check m.py:brier --as brier_score_loss --budget quick"


def calls_of(cli, write, tmp_path, only, pause=0):
    log = tmp_path / f"{pause}.log"
    write("m.py", LOGGED.format(log=str(log), pause=pause, factor=1))
    ran = cli(f"{CHECK} {only}")
    return ran.status, log.read_text().split()


def test_the_calls_depend_neither_on_the_functions_pace_nor_on_kept_answers(cli, write, tmp_path):
    only = "--only values --only invariants --only extremes.block_boundaries"
    status, calls = calls_of(cli, write, tmp_path, only)
    assert status == 0 and len(calls) > 200
    assert calls_of(cli, write, tmp_path, only, pause=0.003) == (0, calls)


def test_a_function_that_fails_at_once_is_spared_most_inputs(write, tmp_path):
    write("m.py", LOGGED.format(log=str(log := tmp_path / "log"), pause=0, factor=2))
    options = Options(only=("values",))
    with started(
        Candidate(Target.parse("m.py:brier", tmp_path), "brier_score_loss", options)
    ) as run:
        before = len(log.read_text().split())
        result = run.result(explain=False)
        inputs = sum(len(run.items(check)) for check in run.checks)
    failed = [check for check in result.checks if check.status == "fail"]
    wasted = len(log.read_text().split()) - before - result.inputs
    assert failed and wasted <= 2 * FIRST_BATCH * len(failed) < inputs / 4
