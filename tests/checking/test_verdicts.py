"""What was not judged is never green, and what is no fault is never red."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from suites import failure_of, quick_result

import metricgate
from metricgate import CannotRun, kernels
from metricgate.engine.answering.known_metric import KnownMetric
from metricgate.engine.judges.by_definition import UNSETTLED
from metricgate.engine.options import Options
from metricgate.engine.process.runner import InProcess
from metricgate.engine.reproducer.regression import Import
from metricgate.engine.run import Run
from metricgate.model.observation import CUT_SHORT, HANG, Observation
from metricgate.oracles.oracle import OracleSpec
from metricgate.properties import metrics

BRIER, SMALL = "brier_score_loss", "values.small_inputs"
CHECK = f"check m.py:f --as {BRIER} --budget quick"
MEAN_SQUARE = "def f(y, p):\n    {}\n    return ((y - p) ** 2).mean()"


def result_of(runner, metric, **options):
    checked = Options.of({"budget": "quick", **options})
    with closing(runner):
        return Run(runner, KnownMetric(metric), checked, Import("f", "", "f")).result()


@pytest.mark.parametrize("factor", [1, 2, np.nan])
def test_a_difference_that_no_exact_value_can_settle_fails(factor):
    brier = metrics.load(BRIER)
    metric = replace(brier, oracle=OracleSpec(brier.oracle.reference, brier.oracle.rounding))
    runner = InProcess(lambda y, p: factor * kernels.brier_score_loss(y, p))
    [check] = result_of(runner, metric, only=SMALL).checks
    found = check.status, check.failure and check.failure.note
    assert found == (("pass", None) if factor == 1 else ("fail", UNSETTLED))


NO_VALUE = {"only": ["values.power_2", "errors.nan_prediction"], "powers": "1", "isolate": False}


def test_a_run_that_judged_no_value_has_no_verdict():
    with pytest.raises(CannotRun, match="No value was judged"):
        metricgate.check(kernels.mean_tweedie_deviance, **NO_VALUE)


def test_nor_is_it_a_skip_under_pytest():
    mark = metricgate.parametrize_with_checks(kernels.mean_tweedie_deviance, **NO_VALUE)
    tests = {test.id: test.values[0] for test in mark.args[1]}
    tests["errors.nan_prediction"]()
    with pytest.raises((CannotRun, pytest.skip.Exception)) as raised:
        tests["values.power_2"]()
    assert raised.match("No value was judged")


def test_a_run_that_asked_for_no_value_has_a_verdict():
    assert quick_result(kernels.brier_score_loss, BRIER, "errors.nan_prediction").passed


def test_a_refusal_does_not_hide_a_later_wrong_value():
    def function(y_true, y_score):
        if len(y_true) < 3:
            raise ValueError("too few rows")
        return kernels.roc_auc_score(y_true, y_score) / 2

    failure = failure_of(function, "roc_auc_score", SMALL)
    assert (failure.kind, failure.refusal.kind) == ("wrong value", "refuses valid input")


class Hanging(InProcess):
    """It hangs on a NaN, and the call after that is cut short, as in another process."""

    trouble = ""

    def __call__(self, call):
        has_nan = any(values.dtype.kind == "f" and np.isnan(values).any() for values in call.arrays)
        self.trouble = HANG if has_nan else CUT_SHORT if self.trouble else ""
        return Observation(trouble=self.trouble) if self.trouble else super().__call__(call)


def hanging_result(**options):
    only = ["errors.nan_prediction", "interface.inputs_untouched"]
    return result_of(Hanging(kernels.brier_score_loss), metrics.load(BRIER), only=only, **options)


def test_a_slow_check_does_not_fail_the_one_that_it_cut_short():
    assert {check.id: check.status for check in hanging_result().checks} == {
        "errors.nan_prediction": "fail",
        "interface.inputs_untouched": "skipped",
    }


def test_an_allowed_hang_that_cuts_another_check_short_is_no_pass():
    with pytest.raises(CannotRun, match=r"no verdict on interface\.inputs_untouched"):
        hanging_result(allow={"errors.nan_prediction": "callers never pass one"})


def test_a_module_that_is_missing_inside_the_function_gives_status_2(cli, write):
    write("m.py", MEAN_SQUARE.format("import no_such_accelerator"))
    ran = cli(CHECK)
    assert (ran.status, ran.out) == (2, "")
    assert "needs a module that is not installed" in ran.err
    assert "no_such_accelerator" in ran.err


def test_the_check_of_ones_own_data_needs_a_file(cli, write):
    write("m.py", MEAN_SQUARE.format("pass"))
    ran = cli(f"{CHECK} --only values.your_data")
    assert (ran.status, ran.out) == (2, "")
    assert "values.your_data needs --data FILE." in ran.err


def test_lines_that_no_input_reached_are_printed_beside_a_pass(cli, write):
    write("m.py", MEAN_SQUARE.format("if y is None:\n        y = p\n        p = 0"))
    ran = cli(f"{CHECK} --only {SMALL}")
    assert ran.status == 0
    assert "NOT REACHED by any input: m.py, lines 3-4, in f" in ran.out


def test_an_accepted_mutant_that_a_check_now_kills_is_a_note(cli, write):
    write("m.py", "def f(y, p):\n    return ((y - p) ** 2).mean()")
    write(
        "pyproject.toml",
        f"""
        [[tool.metricgate.kernel]]
        target = "m.py:f"
        metric = "{BRIER}"
        only = "{SMALL}"
        budget = "quick"
        json = "r.json"

        [[tool.metricgate.kernel.accept]]
        file = "m.py"
        function = "f"
        diff = '''
        - return ((y - p) ** 2).mean()
        + return ((y + p) ** 2).mean()
        '''
        reason = "no check told them apart"
        """,
    )
    ran = cli("gate")
    assert ran.status == 0, ran
    assert "NOTE m.py: this mutant needs no entry now" in ran.out
    assert json.loads(Path("r.json").read_text())["verdict"] == "pass"
