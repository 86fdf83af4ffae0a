import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import candidates
import pytest

AP = "check m.py:ap --as average_precision_score --budget quick"
TWEEDIE = "check m.py:f --as mean_tweedie_deviance --budget quick --only values"
KERNEL = "from metricgate.kernels import mean_tweedie_deviance as d\nimport numpy as np\n"


def strict_json(name):
    return json.loads(Path(name).read_text(), parse_constant=pytest.fail)


def statuses(name="out.json"):
    return {check["id"]: check["status"] for check in strict_json(name)["checks"]}


def pytest_on(name):
    return subprocess.run([sys.executable, "-m", "pytest", "-q", name], capture_output=True).stdout


def test_a_tie_fault_is_shown_once_with_its_cause(cli, write):
    write("m.py", candidates.TIES_BY_ROW_ORDER)
    ran = cli(f"{AP} --only values --only invariants")
    assert ran.status == 1
    assert ran.out.count("\nFAIL ") == 1
    assert (
        "FAIL values.tied_scores   wrong value\n"
        "  y_true  = [1, 0]\n"
        "  y_score = [0.5, 0.5]\n"
        "  yours         1.0\n"
        "  scikit-learn  0.5\n"
        "  exact         1/2\n"
        "  Likely cause: tied scores are ranked by row order."
    ) in ran.out
    assert "\x1b" not in ran.out + ran.err


def test_the_pasted_tests_fail_now_and_pass_once_fixed(cli, write):
    write("m.py", candidates.TIES_BY_ROW_ORDER)
    out = cli(AP).out
    [saved] = re.findall("^Regression tests: pytest (.*)", out, re.MULTILINE)
    write("test_pasted.py", Path(saved).read_text())
    count = out.count("\nFAIL ")
    assert f"\n{count} failed".encode() in pytest_on("test_pasted.py")
    write("m.py", candidates.RIGHT)
    assert f"\n{count} passed".encode() in pytest_on("test_pasted.py")


def test_reports_are_strict_json_and_junit(cli, write):
    write("m.py", candidates.TIES_BY_ROW_ORDER)
    cli(f"{AP} --json out.json --junit out.xml")
    document = strict_json("out.json")
    assert (document["schema"], document["verdict"]) == (1, "fail")
    assert statuses()["weights.weighted_value"] == "skipped"
    assert all(check["examples"] for check in document["checks"] if check["status"] == "pass")
    failed = ElementTree.parse("out.xml").findall(".//testcase[failure]")
    assert {case.get("name") for case in failed} == {
        i for i, s in statuses().items() if s == "fail"
    }


def test_a_run_with_no_verdict_leaves_no_earlier_green_report(cli, write):
    write("m.py", candidates.RIGHT)
    assert cli(f"{AP} --only degenerate --json out.json").status == 0
    write("m.py", "raise RuntimeError")
    assert cli(f"{AP} --json out.json").status == 2
    assert not Path("out.json").exists()


@pytest.mark.slow
def test_one_allowance_covers_one_convention_and_is_shown(cli, write):
    write("m.py", candidates.NAN_WITHOUT_POSITIVES)
    assert cli(AP).status == 1
    ran = cli(
        f"{AP} --json out.json --junit out.xml --allow", "degenerate.no_positives=no <events>"
    )
    assert ran.status == 0
    assert [i for i, s in statuses().items() if s == "allowed"] == ["degenerate.no_positives"]
    assert "no <events>" in ran.out
    assert "no <events>" in Path("out.json").read_text()
    assert "no &lt;events&gt;" in Path("out.xml").read_text()


def test_useless_allowances_are_reported(cli, write):
    write("m.py", candidates.RIGHT)
    ran = cli(f"{AP} --only degenerate --allow degenerate.no_positives=a --allow values.typo=b")
    assert "degenerate.no_positives is no longer needed" in ran.out
    assert "values.typo matches no check" in ran.out


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("f = lambda a, b, p: d(a, b, power=p)", ""),
        ("f = lambda a, b, *, power: np.array(d(a, b, power=power))", ""),
        ("f = lambda a, b, power: d(b, a, power=power)", "--swap"),
        ("f = lambda a, b: d(a, b, power=1.5)", "--powers 1.5"),
        ("f = lambda a, b, p: d(a, b, power=p) if 1 < p < 2 else 1 / 0", "--powers (1..2)"),
        ("f = lambda a, b, p: d(np.repeat(a, b.shape[1]), b.ravel(), power=p)", "--ensemble"),
        ("f = lambda a, b, p: np.float32(d(a, b, power=p))", "--float32"),
    ],
)
@pytest.mark.slow
def test_a_calling_convention_passes_with_its_option_and_not_without(cli, write, source, options):
    write("m.py", KERNEL + source)
    assert cli(f"{TWEEDIE} {options}").status == 0
    cannot_be_called = options == "--powers 1.5"  # it has no parameter for the power
    assert not options or cli(TWEEDIE).status == (2 if cannot_be_called else 1)


@pytest.mark.parametrize(
    "target", ["pkg.m:roc_auc_score", "src/pkg/m.py:roc_auc_score", "pkg.m:Metrics.roc_auc_score"]
)
def test_targets_whose_name_is_the_metric(cli, write, target):
    write("src/pkg/__init__.py", "from metricgate import kernels")
    write(
        "src/pkg/m.py",
        """
        from . import kernels
        roc_auc_score = kernels.roc_auc_score
        class Metrics:
            roc_auc_score = staticmethod(roc_auc_score)
        """,
    )
    assert cli(f"check {target} --only degenerate").status == 0


@pytest.mark.parametrize(
    ("source", "words", "message"),
    [
        ("", AP, "Cannot find m.py:ap"),
        ("import missing", AP, "No module named 'missing'"),
        ("import sys; sys.exit(0)", AP, "SystemExit"),
        ("import os; os._exit(0)", AP, "ended its process"),
        ("def ap(only): pass", AP, "Cannot call the signature (only)"),
        ("ap = 3", AP, "not a function"),
        ("", "check m.py", "Cannot read the target"),
        ("", "check other.py:ap", "There is no file other.py"),
        ("", "check m.py:ap", "--as METRIC"),
        ("", "check m.py:ap --as roc_auc", "Did you mean 'roc_auc_score'?"),
        (candidates.RIGHT, f"{AP} --only valuez", "Did you mean 'values'?"),
        (candidates.RIGHT, f"{AP} --allow values", "needs a reason"),
        (candidates.RIGHT, f"{AP} --json m.py", "would overwrite an input"),
        (candidates.RIGHT, f"{AP} --truth y", "needs --data"),
        (candidates.NAN_WITHOUT_POSITIVES, f"{AP} --only weights", "No check could run"),
    ],
)
def test_what_cannot_be_run_gives_one_message_and_status_2(cli, write, source, words, message):
    write("m.py", source)
    ran = cli(words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_list_states_each_law(cli):
    assert len(cli("list").out.splitlines()) < 50
    assert "degenerate.no_positives" in cli("list average_precision_score").out
    assert "no_positives" not in cli("list crps_ensemble").out


def test_help_and_the_certificate_check_load_nothing_heavy(write, tmp_path):
    write("pyproject.toml", '[[tool.metricgate.kernel]]\ntarget = "m:roc_auc_score"')
    code = "import sys, metricgate._cli as c; c.main(['gate', '--check']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "argparse" in loaded
    assert not {"numpy", "sklearn", "hypothesis", "mutmut"}.intersection(loaded)
