"""What each release offered is still offered. The lists in released/ are never regenerated."""

import inspect
import json
import re
from importlib import import_module
from inspect import Parameter
from pathlib import Path

import pytest

import metricgate
from metricgate import kernels

RELEASED = Path(__file__).parents[1] / "released"
FOLDERS = {"first": RELEASED, "second": RELEASED / "second"}


def pinned(name):
    return {
        (release, key): value
        for release, folder in FOLDERS.items()
        for key, value in json.loads((folder / f"{name}.json").read_text("utf-8")).items()
    }


FLAGS, CHECK_IDS, SIGNATURES = map(pinned, ("flags", "check_ids", "signatures"))
FLAG_AND_CHOICES = re.compile(r"^  (?:-\w, )?(--[\w-]+)(?: \{(.*?)\})?", re.MULTILINE)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
DEFAULT_OPTIONS = {
    "swap": False,
    "ensemble": False,
    "float32": False,
    "strict": False,
    "powers": [],
    "only": [],
    "allow": {},
    "seed": 0,
    "budget": "default",
    "timeout": 10,
    "memory": 2048,
    "output": 1,
}


@pytest.mark.parametrize(("release", "command"), FLAGS)
def test_a_command_keeps_its_flags_and_their_choices(release, command, cli, capsys):
    with pytest.raises(SystemExit) as stopped:
        cli(f"{command} --help")
    assert stopped.value.code == 0
    today = dict(FLAG_AND_CHOICES.findall(capsys.readouterr().out))
    assert FLAGS[release, command].keys() <= today.keys()
    for flag, choices in FLAGS[release, command].items():
        assert set(choices) <= set(today[flag].split(",")), flag


@pytest.mark.parametrize(("formula", "status"), [("errors.mean()", 0), ("errors.sum()", 1)])
def test_a_pass_exits_with_0_and_a_failure_with_1(formula, status, cli, write):
    write("mine.py", f"def brier(y, p):\n    errors = (y - p) ** 2\n    return {formula}\n")
    ran = cli("check mine.py:brier --as brier_score_loss --budget quick --only values.all_tied")
    assert ran.status == status, ran


@pytest.mark.parametrize(
    "words",
    [
        "check absent.py:brier_score_loss",
        "mutate absent.py:brier_score_loss",
        "gate",
        "gate --check",
        "list no_such_metric",
        "curve absent.csv",
    ],
)
def test_no_verdict_exits_with_2(words, cli):
    ran = cli(words)
    assert ran.status == 2
    assert ran.err


def test_an_unknown_flag_exits_with_2(cli):
    with pytest.raises(SystemExit) as stopped:
        cli("gate --no-such-flag")
    assert stopped.value.code == 2


def test_every_metric_is_listed(cli):
    names = {metric for _, metric in CHECK_IDS}
    assert names <= set(cli("list").out.replace(",", " ").split())
    assert names <= set(cli("list --all").out.splitlines())


@pytest.mark.parametrize(("release", "metric"), CHECK_IDS)
def test_no_check_vanishes_or_becomes_strict_only(release, metric, cli):
    ran = cli(f"list {metric}")
    assert ran.status == 0
    laws = dict(re.findall(r"^ +(\w+\.\w+) +(.*)", ran.out, re.MULTILINE))
    always = {check for check, law in laws.items() if "--strict" not in law}
    assert set(CHECK_IDS[release, metric]["always"]) - always == set()
    assert set(CHECK_IDS[release, metric]["strict_only"]) - laws.keys() == set()


def public(path):
    module_name, name = path.split(":")
    module = import_module(module_name)
    assert name in module.__all__
    return getattr(module, name)


@pytest.mark.parametrize(("release", "path"), [key for key, old in SIGNATURES.items() if not old])
def test_a_class_or_a_function_without_parameters_is_still_public(release, path):
    if SIGNATURES[release, path] is None:
        assert inspect.isclass(public(path))
    else:
        assert public(path)() is not None


@pytest.mark.parametrize(("release", "path"), [key for key, old in SIGNATURES.items() if old])
def test_a_function_takes_every_call_that_it_took(release, path):
    today = inspect.signature(public(path)).parameters
    # A catch-all may be spelled out. The keywords that it took are tested below.
    released = [old for old in SIGNATURES[release, path] if old["kind"] != "VAR_KEYWORD"]
    for position, old in enumerate(released):
        new = today[old["name"]]
        assert new.kind.name in (old["kind"], "POSITIONAL_OR_KEYWORD"), new
        if old["kind"] != "KEYWORD_ONLY":
            assert list(today).index(new.name) == position, new
        if "default" in old:
            assert json.loads(json.dumps(new.default)) == old["default"], new
        if "optional" in old:  # its default is a strategy, which JSON cannot hold
            assert new.default is not Parameter.empty, new
    required = {p.name for p in today.values() if p.default is p.empty and p.kind not in VARIADIC}
    assert required <= {old["name"] for old in released}


def test_the_exception_and_the_warning_are_caught_as_before():
    assert issubclass(kernels.UndefinedMetricWarning, UserWarning)
    with pytest.raises(metricgate.CannotRun):
        metricgate.check(kernels.roc_auc_score, "no_such_metric")


EVERY_OPTION = {
    "swap": True,
    "ensemble": True,
    "float32": True,
    "strict": True,
    "powers": ["0"],
    "only": ["values.power_0"],
    "allow": {"errors": "the caller validates"},
    "seed": 7,
    "budget": "quick",
    "timeout": 30,
    "memory": 1024,
    "output": 0.5,
}


def squared_error(members, truth):
    return float(((members - truth[:, None]) ** 2).mean())


def test_check_takes_every_keyword():
    result = metricgate.check(
        function=squared_error, metric="mean_tweedie_deviance", isolate=False, **EVERY_OPTION
    )
    assert result.passed is True
    assert result.verdict == "pass"
    assert result
    assert not result.failures
    assert EVERY_OPTION.items() <= result.to_dict()["options"].items()


def test_parametrize_with_checks_takes_every_keyword():
    decorator = metricgate.parametrize_with_checks(
        function=squared_error, metric="mean_tweedie_deviance", isolate=False, **EVERY_OPTION
    )
    name, tests = decorator.args
    assert (name, [test.id for test in tests]) == ("check", ["values.power_0"])


def test_the_options_keep_their_defaults():
    result = metricgate.check(kernels.brier_score_loss, isolate=False, only="errors.empty")
    expected = DEFAULT_OPTIONS | {"only": ["errors.empty"]}
    assert expected.items() <= result.to_dict()["options"].items()


def test_a_failed_result_keeps_its_attributes():
    result = metricgate.check(
        lambda y, p: ((y - p) ** 2).sum(),
        "brier_score_loss",
        only=["values.distinct_scores", "weights.scale"],
        budget="quick",
    )
    assert isinstance(result, metricgate.Result)
    assert not result
    assert result.passed is False
    assert result.verdict == result.to_dict()["verdict"] == "fail"
    assert "FAIL values.distinct_scores" in str(result)
    assert [(check.id, check.group, check.status) for check in result.checks] == [
        ("values.distinct_scores", "values", "fail"),
        ("weights.scale", "weights", "skipped"),
    ]
    [failed] = result.failures
    assert (failed.id, failed.group, failed.status) == ("values.distinct_scores", "values", "fail")
    assert failed.examples >= 1
    assert result.checks[1].examples == 0
