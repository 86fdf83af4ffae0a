"""--option, --with, --classes and --pick, on results that are tuples, curves and numbers."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics as scikit_learn
from suites import failure_of, quick_result, run_pasted_test

import metricgate
from metricgate._gate.config import read_kernels
from metricgate.engine.options import Options

PRF, CURVE, RAND = "precision_recall_fscore_support", "roc_curve", "adjusted_rand_score"
SMALL = "values.small_inputs"
SOME = SMALL, "values.perfect_*"
QUICK = f"--budget quick --only {SMALL}"
SOURCES = {
    PRF: """
        import numpy as np

        def f(y_true, y_pred, classes):
            counts = np.bincount(y_true * classes + y_pred, minlength=classes**2)
            table = counts.reshape(classes, classes)
            hits, predicted, true = table.diagonal(), table.sum(0), table.sum(1)
            wholes = np.array([predicted, true, (predicted + true) / 2])
            return {"macro": (*(hits / np.where(wholes, wholes, 1)).mean(1), None)}
    """,
    CURVE: """
        from types import SimpleNamespace
        import numpy as np

        def f(y_true, y_score, *, start):
            thresholds = np.append(float(start), np.unique(y_score)[::-1])
            rates = [(y_score[y_true == c, None] >= thresholds).mean(0) for c in (0, 1)]
            return SimpleNamespace(points=(*rates, thresholds))
    """,
    RAND: """
        import numpy as np

        def pairs(counts):
            return (counts * (counts - 1)).sum() / 2

        def f(labels_true, labels_pred, parts):
            table = np.zeros((parts, parts))
            np.add.at(table, (labels_true, labels_pred), 1)
            one, other = pairs(table.sum(0)), pairs(table.sum(1))
            chance = one * other / max(pairs(table.sum()), 1)
            room = (one + other) / 2 - chance
            return table, (pairs(table) - chance) / room if room else 1.0
    """,
}
FLAGS = {
    PRF: "--option average=macro --with classes=3 --classes 3 --pick macro",
    CURVE: "--option drop_intermediate=False --with start=inf --classes 2 --pick points",
    RAND: "--with parts=4 --classes 4 --pick 1",
}
KEYWORDS = {
    PRF: {"option": {"average": "macro"}, "with": {"classes": 3}, "classes": 3, "pick": "macro"},
    CURVE: {
        "option": {"drop_intermediate": False},
        "with": {"start": "inf"},
        "classes": 2,
        "pick": "points",
    },
    RAND: {"with": {"parts": 4}, "classes": 4, "pick": 1},
}
TABLES = {
    PRF: 'option = {average = "macro"}\nwith = {classes = 3}\nclasses = 3\npick = "macro"',
    CURVE: 'option.drop_intermediate = false\nwith = ["start=inf"]\nclasses = 2\npick = "points"',
    RAND: "with = {parts = 4}\nclasses = 4\npick = 1",
}
each_metric = pytest.mark.parametrize("metric", SOURCES)


@pytest.fixture
def function(write, metric):
    return runpy.run_path(str(write("m.py", SOURCES[metric])))["f"]


def checked(function, metric, **options):
    return metricgate.check(function, metric, isolate=False, budget="quick", only=SMALL, **options)


def configure(write, metric, table):
    head = f'[[tool.metricgate.kernel]]\ntarget = "m.py:f"\nmetric = "{metric}"'
    return write("pyproject.toml", f"{head}\n{table}").parent


@each_metric
def test_on_the_command_line_with_data_of_ones_own(cli, write, function, metric):
    scale = 10 if metric == CURVE else 1
    rows = [f"{row % 2},{row % 3 / scale:g},{row % 5 > 1}" for row in range(30)]
    write("d.csv", "\n".join(["y_true,y_pred,shop", *rows]))
    more = "--data d.csv --group shop --json r.json"
    ran = cli(f"check m.py:f --as {metric} {QUICK} {FLAGS[metric]} {more}")
    assert ran.status == 0, ran
    assert "NOTE Only the labels 0 to " in ran.out
    checks = {check["id"]: check for check in json.loads(Path("r.json").read_text())["checks"]}
    assert checks[SMALL]["status"] == checks["values.your_data"]["status"] == "pass"
    assert checks["values.your_data"]["examples"] == 3


@each_metric
@pytest.mark.parametrize("spelling", ["with", "with_"])
def test_in_python(function, metric, spelling):
    options = {spelling if name == "with" else name: v for name, v in KEYWORDS[metric].items()}
    assert checked(function, metric, **options).counts == {"pass": 1}


@each_metric
def test_in_pyproject(write, metric):
    write("m.py", SOURCES[metric])
    [kernel] = read_kernels(configure(write, metric, TABLES[metric]))
    assert kernel.candidate.options == Options.of(KEYWORDS[metric])


@pytest.mark.parametrize(
    ("metric", "flag"),
    [(PRF, "option"), (PRF, "classes"), (CURVE, "option"), (CURVE, "pick"), (RAND, "classes")],
)
def test_without_a_flag_that_it_needs_the_function_fails(function, metric, flag):
    options = {name: value for name, value in KEYWORDS[metric].items() if name != flag}
    assert quick_result(function, metric, *SOME, **KEYWORDS[metric]).passed
    assert not quick_result(function, metric, *SOME, **options).passed


@pytest.mark.parametrize(("metric", "key"), [(PRF, "macro"), (RAND, "1")])
def test_the_key_to_pick_is_suggested(function, metric, key):
    options = KEYWORDS[metric] | {"pick": ""}
    assert failure_of(function, metric, SMALL, **options).cause.hints == (("pick", str(key)),)


def test_a_claimed_option_is_passed_on_at_the_claimed_values_alone():
    asked = set()

    def function(y_true, y_pred, average):
        asked.add(average)
        return scikit_learn.precision_recall_fscore_support(y_true, y_pred, average=average)

    result = checked(function, PRF, option=["average=micro", "average=None"])
    assert (result.passed, asked) == (True, {"micro", None})
    assert "NOTE average was only tried at 'micro', None." in repr(result)


@pytest.mark.parametrize(
    ("metric", "old", "new", "message"),
    [
        (PRF, "average=", "avrage=", "Did you mean 'average'?"),
        (PRF, "average=macro", "average", "Write option as NAME=VALUE"),
        (PRF, "average=macro", "average=mean", "refuses average='mean'"),
        (PRF, "--pick", "--option average=micro --pick", "cannot implement 2 values"),
        (PRF, "--with classes=3", "", "--with NAME=VALUE passes a keyword"),
        (PRF, "--pick macro", "--pick micro", "--pick micro finds nothing"),
        (CURVE, "--classes 2", "--classes 3", "checked with 2 classes, not 3"),
        (CURVE, "--pick", "--with start=1 --pick", "one value only"),
        (CURVE, "--pick", "--with stop=1 --pick", "unexpected keyword argument 'stop'"),
        (RAND, "--pick", "--option average=macro --pick", "has no options"),
        (RAND, "--classes 4", "--classes 1", "a whole number from 2"),
        (RAND, "--pick 1", "--pick 2", "--pick 2 finds nothing"),
    ],
)
def test_a_flag_that_cannot_apply_gives_status_2(cli, function, metric, old, new, message):
    ran = cli(f"check m.py:f --as {metric} {QUICK} {FLAGS[metric].replace(old, new)}")
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("option", 3, "option must be a table"),
        ("with", ["a b=1"], "'a b' is not the name of a keyword"),
        ("classes", "4", "classes must be a whole number"),
        ("pick", [1], "pick must be a key"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_in_python_and_pyproject(write, key, value, message):
    with pytest.raises(metricgate.CannotRun, match=message):
        checked(scikit_learn.roc_curve, CURVE, **{key: value})
    write("m.py", SOURCES[CURVE])
    with pytest.raises(metricgate.CannotRun, match=f"kernel 1: .*{message}"):
        read_kernels(configure(write, CURVE, f"{key} = {json.dumps(value)}"))


def test_classes_do_not_apply_to_amounts():
    with pytest.raises(metricgate.CannotRun, match="--classes does not apply"):
        checked(scikit_learn.mean_gamma_deviance, "mean_gamma_deviance", classes=3)


@pytest.mark.parametrize("metric", [CURVE])
def test_mutate_takes_the_flags_and_kills_the_mutants_of_a_curve(cli, function, metric):
    ran = cli(f"mutate m.py:f --as {metric} {QUICK} {FLAGS[metric]} --json r.json")
    counts = json.loads(Path("r.json").read_text())["mutation"]["counts"]
    assert counts["killed"] == counts["mutants"] > 10, ran.out
    assert ran.status == 0


@pytest.mark.parametrize("metric", [CURVE])
def test_the_gate_certifies_a_function_with_its_flags(cli, write, function, metric):
    table = f'{TABLES[metric]}\nbudget = "quick"\nonly = "{SMALL}"'
    configure(write, metric, table)
    assert (cli("gate").status, cli("gate --check").status) == (0, 0)
    configure(write, metric, table.replace("start=inf", "start=9"))
    assert cli("gate --check").status == 1


@pytest.mark.parametrize(
    ("metric", "part"), [(PRF, 0), (PRF, 2), (PRF, 3), (CURVE, 0), (CURVE, 1), (CURVE, 2)]
)
def test_a_tuple_with_one_part_set_to_7_fails_and_so_does_its_pasted_test(metric, part):
    right = getattr(scikit_learn, metric)

    def sevens(y_true, y_pred):
        parts = list(right(y_true, y_pred))
        parts[part] = np.full_like(parts[part], 7)
        return tuple(parts)

    assert_fails_now_and_passes_once_fixed(failure_of(sevens, metric, SMALL).test, sevens, right)


def assert_fails_now_and_passes_once_fixed(test, wrong, right):
    with pytest.raises(AssertionError):
        run_pasted_test(test, wrong)
    run_pasted_test(test, right)


@each_metric
def test_a_pasted_test_calls_the_function_as_the_flags_say(function, metric):
    def rolled(y_true, y_pred, **keywords):
        if set(keywords) - set(KEYWORDS[metric]["with"]):
            raise TypeError("unexpected keyword")
        return function(y_true, np.roll(y_pred, 1), **keywords)

    test = failure_of(rolled, metric, SMALL, **KEYWORDS[metric]).test
    assert_fails_now_and_passes_once_fixed(test, rolled, function)


@each_metric
def test_a_pasted_test_makes_a_large_input_by_its_recipe(metric):
    right = getattr(scikit_learn, metric)

    def truncating(y_true, y_pred):
        return right(y_true[:800], y_pred[:800])

    failure = failure_of(truncating, metric, "extremes.block_boundaries")
    assert failure.case.rows > 800
    assert len(str(failure.test)) < 5000
    assert_fails_now_and_passes_once_fixed(failure.test, truncating, right)


@each_metric
def test_a_pasted_test_makes_the_earlier_call(metric):
    right, last = getattr(scikit_learn, metric), []

    def caching(y_true, y_pred):
        if not last or last[0] is not y_pred:
            last[:] = y_pred, right(y_true, y_pred)
        return last[1]

    assert quick_result(caching, metric, SMALL).passed
    failure = failure_of(caching, metric, "interface.repeated_calls")
    assert "keeps state" in failure.cause.text
    assert_fails_now_and_passes_once_fixed(failure.test, caching, right)
