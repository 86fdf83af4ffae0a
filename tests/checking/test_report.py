"""The report opens with the answer, goes by harm, and ends with a step that works."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from suites import quick_result

from metricgate import kernels
from metricgate._reports import brief, next_step, severity
from metricgate.model.cause import Hint

pytestmark = pytest.mark.filterwarnings("ignore")

MSE, AUC = "mean_squared_error", "roc_auc_score"
BARE = """
import numpy as np

def f1(y_true, y_pred):
    hits = np.sum((y_true == 1) & (y_pred == 1))
    return 2 * hits / (np.sum(y_true == 1) + np.sum(y_pred == 1))

def summed(y_true, y_pred):
    return np.sum((y_true - y_pred) ** 2)

def swapped_and_blind_to_ties(scores, labels):
    hits = labels[np.argsort(-scores)]
    return np.sum(np.cumsum(hits) / np.arange(1, len(hits) + 1) * hits) / hits.sum()
"""


def last_command(out):
    return shlex.split(re.findall(r"^  metricgate (.*)", out.replace("\\\n", ""), re.M)[-1])


def test_a_bare_formula_gets_a_short_report_whose_last_command_passes(cli, write):
    write("m.py", BARE)
    ran = cli("check m.py:f1 --as f1_score --budget quick --json out.json")
    lines = ran.out.splitlines()
    assert ran.status == 1 and len(lines) <= 50
    assert lines[1].startswith("Right on ordinary input. Silently wrong on ")
    kinds = re.findall(r"^FAIL \S+ +(wrong|accepts|different)", ran.out, re.M)
    assert kinds == sorted(kinds, key=["wrong", "accepts", "different"].index)
    assert "Contract: drop-in." in ran.out and "def test_" not in ran.out

    failed = [c for c in json.loads(Path("out.json").read_text())["checks"] if "failure" in c]
    assert all("def test_" in check["failure"]["regression_test"] for check in failed)
    [tests] = re.findall(r"^Regression tests: pytest (.*)", ran.out, re.M)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", tests], capture_output=True)
    assert re.search(rb"\n%d failed(,| in)" % len(kinds), done.stdout), done.stdout
    assert b" passed" not in done.stdout.splitlines()[-1]

    again = cli("", *last_command(ran.out))
    assert again.status == 0 and "Contract: kernel." in again.out


def test_verbose_shows_every_failure_whole_with_its_test(cli, write):
    write("m.py", BARE)
    out = cli("check m.py:f1 --as f1_score --only errors --verbose").out
    assert "Ordinary input was not tried." in out
    assert out.count("\nFAIL ") == out.count("\n  yours ") == out.count("\ndef test_") > 3


def test_a_wrong_formula_is_told_its_cause_and_offered_no_way_round(cli, write):
    write("m.py", BARE)
    out = cli(f"check m.py:summed --as {MSE} --budget quick").out
    assert out.splitlines()[1].startswith("Wrong on ordinary input.")
    step = out.rpartition("\n\n")[2]
    assert "summed, not averaged" in " ".join(step.split()) and "--" not in step


def test_swapped_arguments_are_hinted_at_beside_another_fault(cli, write):
    write("m.py", BARE)
    words = "check m.py:swapped_and_blind_to_ties --as average_precision_score --only values"
    assert last_command(cli(words).out) == [*words.split(), "--swap"]


def test_the_powers_that_are_hinted_at_pass():
    def between(y, mu, power):
        one, two = 1 - power, 2 - power
        terms = y**two / (one * two) - y * mu**one / one + mu**two / two
        return 2 * terms.mean() if 1 < power < 2 else 0.25

    metric = "mean_tweedie_deviance"
    hints = quick_result(between, metric, "values").right_at
    assert [hint[:2] for hint in hints] == [("powers", "(1..2)")]
    assert quick_result(between, metric, "values", powers="(1..2)").passed


def test_the_answer_never_calls_right_what_was_allowed_or_not_tried():
    def doubled(y_true, y_pred):
        return 2 * kernels.mean_squared_error(y_true, y_pred)

    small, right = "values.small_inputs", kernels.mean_squared_error
    allowed = quick_result(doubled, MSE, small, allow={small: "on purpose"})
    assert severity.answer(allowed).startswith("Wrong on ordinary input, which you allow.")
    assert severity.answer(quick_result(right, MSE, "errors.empty")).startswith(
        "Ordinary input was not"
    )
    assert "ordinary input that was tried" in severity.answer(quick_result(right, MSE, small))


def test_a_wrong_value_comes_before_a_refusal_that_was_found_earlier():
    def fussy(y_true, y_pred, sample_weight=None):
        return np.mean((y_true - y_pred) ** 2)

    out = brief.render(quick_result(fussy, MSE, "interface.lists", "weights.weighted_value"))
    assert re.findall(r"^FAIL (\S+)", out, re.M) == ["weights.weighted_value", "interface.lists"]


def test_hints_are_spelled_for_the_command_line_the_table_and_python():
    hints = [Hint("swap", False), Hint("option", "average=micro"), Hint("expect", "a.b=nan")]
    typed = ["check", "m.py:f", "--swap", "--option=average=macro", "--option", "beta=2"]
    assert next_step.as_command(typed)(hints) == [
        "metricgate check m.py:f --option beta=2 --option average=micro --expect a.b=nan"
    ]
    assert next_step.as_command([])([Hint("powers", "-2..0")]) == ["metricgate --powers=-2..0"]
    settings = {"swap": False, "option": ["average=micro"], "expect": {"a.b": "nan"}}
    assert tomllib.loads("\n".join(next_step.as_table(hints))) == settings
    assert eval(f"dict({''.join(next_step.as_keywords(hints))})") == settings
