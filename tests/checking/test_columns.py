"""Any metric is checked from its columns: named, read from a table, or defined."""

import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import strategies as st
from sharpness.by_kind import SUBJECTS, concordance, error_rate
from suites import run_pasted_test

import metricgate
from metricgate import define_metric
from metricgate.properties import inputs
from metricgate.properties.column import KINDS, columns_in
from metricgate.properties.domains.long_draws import long_draw

SURVIVAL = "time=positive,event=binary,risk=score"
QUICK = {"budget": "quick", "isolate": False}
OLD = """
def spread(cohort, value):
    means = [sum(v for c, v in zip(cohort, value) if c == key) / list(cohort).count(key)
             for key in set(cohort)]
    return max(means) - min(means)

def of_a_frame(table):
    return spread(table["cohort"].tolist(), table["value"].tolist())
"""
NEW = """
import numpy as np

def spread(cohort, value):
    codes = np.unique(cohort, return_inverse=True)[1]
    return np.ptp(np.bincount(codes, value) / np.bincount(codes))

def needs_runs(cohort, value):
    return spread(np.cumsum(np.append(0, cohort[1:] != cohort[:-1])), value)

def of_a_frame(table):
    return needs_runs(table["cohort"].to_numpy(), table["value"].to_numpy())
"""
DEFINITIONS = """
from metricgate import define_metric

def worst_fall(returns):
    wealth = peak = 1
    fall = 0
    for change in returns:
        wealth *= 1 + change
        peak = max(peak, wealth)
        fall = max(fall, 1 - wealth / peak)
    return fall

MAX_DRAWDOWN = define_metric("max_drawdown", worst_fall, columns={"returns": "amount:-0.5..0.5"})
"""
FAST = """
import numpy as np

def max_drawdown(returns):
    wealth = np.cumsum(np.log1p(returns))
    return -np.expm1(np.min(wealth - np.maximum.accumulate(wealth).clip(0)))
"""


def first_failure(result):
    return next(c["failure"] for c in result.to_dict()["checks"] if c["status"] == "fail")


@pytest.mark.parametrize("kind", [*KINDS, "amount:-1..1", "count:2..5", "probability[classes]"])
def test_the_ordinary_inputs_of_each_kind_are_of_that_kind(kind):
    seen = []

    def old(x):
        seen.append(x)
        return len(x)

    settings = {"against": old, "inputs": f"x={kind}", "only": "values", **QUICK}
    assert metricgate.check(lambda x: sum(1 for _ in x), **settings)
    metric = inputs.of_columns(columns_in(f"x={kind}"))
    if kind in ("text", "ids", "id_set"):
        cell = {"text": str, "ids": list, "id_set": set}[kind]
        assert {type(x) for x in seen} == {list} and {type(c) for x in seen for c in x} == {cell}
    else:
        assert all(metric.oracle.reference.function(x) is None for x in seen)
    assert len(set(map(repr, seen))) > 20


def test_three_columns_fail_under_their_own_names_with_a_test_that_tells():
    def ignores_ties(time, event, risk):
        return concordance(time, event, np.argsort(risk, kind="stable").argsort())

    result = metricgate.check(
        ignores_ties, against=concordance, inputs=SURVIVAL, only="values", **QUICK
    )
    failure = first_failure(result)
    assert list(failure["input"]["arrays"]) == ["time", "event", "risk"] and failure["size"] <= 4
    with pytest.raises(AssertionError):
        run_pasted_test(failure["regression_test"], ignores_ties)
    run_pasted_test(failure["regression_test"], concordance)


def test_columns_go_by_name_and_another_order_is_a_lost_parameter():
    def reordered(risk, time, *, event):
        return concordance(time, event, risk)

    only = ["values", "interface.parameters"]
    result = metricgate.check(reordered, against=concordance, inputs=SURVIVAL, only=only, **QUICK)
    assert [check.id for check in result.failures] == ["interface.parameters"]


def test_a_function_of_one_text_is_called_for_each_row():
    def old(reference, hypothesis):
        return error_rate(reference.split(), hypothesis.split())

    def new(reference, hypothesis):
        return old(reference.lower(), hypothesis.lower())

    settings = {"against": old, "inputs": {"reference": "text", "hypothesis": "text"}, **QUICK}
    failure = first_failure(metricgate.check(new, only="values", **settings))
    with pytest.raises(AssertionError):
        run_pasted_test(failure["regression_test"], new)
    run_pasted_test(failure["regression_test"], old)


@pytest.mark.parametrize(
    ("spelled", "said"),
    [
        ("time=positiv", "Did you mean 'positive'"),
        ("time=positive,event", "NAME=KIND"),
        ("time=positive,time=score", "named twice"),
        ("time=amount:2..1", "no room"),
        ("time=binary:0..1", "no range"),
        ("2x=score", "cannot be the name"),
    ],
)
def test_a_mistake_in_the_columns_is_named(spelled, said):
    with pytest.raises(metricgate.CannotRun, match=said):
        metricgate.check(len, against=concordance, inputs=spelled)


@pytest.fixture
def table(cli, write):
    write("old.py", OLD), write("new.py", NEW)
    rows = [f"{'abc'[row // 10]};{row * 7 % 11 + 0.5};x" for row in range(30)]
    write("runs.csv", "\n".join(["Runs of May", "Cohort;value;unused", *rows]))
    duckdb.sql(
        "COPY (SELECT Cohort AS cohort, value FROM read_csv('runs.csv', skip=1)) TO 'runs.parquet'"
    )
    return lambda words: cli(f"check {words} --budget quick --json out.json")


def test_a_table_alone_shows_a_fault_that_its_own_rows_hide(table):
    ran = table("new.py:needs_runs --against old.py:spread --data runs.csv")
    checks = {check["id"]: check for check in json.loads(Path("out.json").read_text())["checks"]}
    assert (ran.status, checks["values.your_data"]["status"]) == (1, "pass")
    assert checks["values.thinned_rows"]["failure"]["size"] <= 4
    assert "cohort=group, value=positive" in ran.out and "  cohort = [" in ran.out
    assert table("new.py:spread --against old.py:spread --data runs.csv").status == 0


def test_a_table_is_handed_over_whole(table):
    both = "new.py:of_a_frame --against old.py:of_a_frame --data runs.parquet --only values"
    assert "say --arrays frame" in table(both).err
    assert table(f"{both} --arrays frame").status == 1
    checks = json.loads(Path("out.json").read_text())["checks"]
    with pytest.raises(AssertionError):
        run_pasted_test(
            next(c["failure"] for c in checks if "failure" in c)["regression_test"], None
        )


def test_a_table_is_held_to_the_kinds_that_are_named(table):
    ran = table(
        "new.py:spread --against old.py:spread --data runs.csv "
        "--inputs cohort=group,value=amount:0..1"
    )
    assert ran.status == 2 and "row 4, column 'value'" in ran.err


def test_a_definition_is_gated_and_its_file_is_hashed(cli, write):
    write("definitions.py", DEFINITIONS), write("fast.py", FAST)
    write(
        "pyproject.toml",
        '[[tool.metricgate.kernel]]\ntarget = "fast.py:max_drawdown"\nbudget = "quick"\n'
        'metric = "definitions.py:MAX_DRAWDOWN"\ncontract = "kernel"\nmax_rows = 2000\n',
    )
    ran = cli("gate")
    assert ran.status == 0, ran.out
    assert "up to 2,000 rows" in cli("gate --check").out
    write("definitions.py", DEFINITIONS.replace("0.5..0.5", "0.9..0.9"))
    assert "definitions.py has changed" in "".join(cli("gate --check")[1:])


def test_an_installed_package_offers_a_metric_by_name(cli, write, monkeypatch, tmp_path):
    write("site/risk.py", DEFINITIONS), write("fast.py", FAST)
    write("site/risk-1.dist-info/METADATA", "Name: risk\nVersion: 1\n")
    write(
        "site/risk-1.dist-info/entry_points.txt",
        "[metricgate.metrics]\nmax_drawdown = risk:MAX_DRAWDOWN\n",
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "max_drawdown" in cli("list").out
    assert cli("check fast.py:max_drawdown --only values --budget quick").status == 0


def variance(x, ddof=0):
    return (sum(each * each for each in x) - sum(x) ** 2 / len(x)) / (len(x) - ddof)


def reversal(x):
    """The rows may run backwards."""
    return {"x": x[::-1]}


VARIANCE = define_metric(
    "variance",
    variance,
    columns={"x": "amount"},
    options={"ddof": [1]},
    laws=["row_order", reversal],
    wrong={"ddof is ignored.": lambda x, ddof: variance(x)},
)


def test_a_definition_on_fractions_is_exact_where_floats_cancel():
    def in_one_pass(x, ddof=0):
        return variance(np.asarray(x, float), ddof)

    assert metricgate.check(lambda x, ddof=0: np.var(x, ddof=ddof, dtype=float), VARIANCE, **QUICK)
    result = metricgate.check(in_one_pass, VARIANCE, only="extremes.large_offset", **QUICK)
    assert first_failure(result)["exact"] is not None


def test_a_wrong_formula_names_the_cause_and_a_class_is_checked_too():
    class Running:
        def __init__(self, ddof=0):
            self.rows = []

        def update(self, x):
            self.rows += list(x)

        def compute(self):
            return np.var(self.rows)

    result = metricgate.check(Running, VARIANCE, only="values", **QUICK)
    assert first_failure(result)["likely_cause"] == "ddof is ignored."
    assert metricgate.check(Running, VARIANCE, only="streaming", option={"ddof": 0}, **QUICK)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"columns": {"y": "amount"}}, "The formula cannot be given y by name"),
        ({"columns": {"x": "amout"}}, "kind of the column x: 'amout'"),
        ({"columns": ["x"]}, "`columns` must be a dict"),
        ({"options": {"ddof": 1}}, "ddof needs a list"),
        ({"laws": ["row_oder"]}, "Did you mean 'row_order'"),
        ({"wrong": {"why": 3}}, "must be a function"),
        ({"options": {"ddof": [1]}, "laws": ["replication"]}, "breaks its law"),
        ({"columns": {"x": "text"}}, "answers only 0 of"),
    ],
)
def test_a_mistake_in_a_definition_is_named(settings, said):
    with pytest.raises(metricgate.CannotRun, match=said):
        metric = define_metric("v", variance, **{"columns": {"x": "amount"}, **settings})
        metricgate.check(lambda x, ddof=0: np.var(x, ddof=ddof), metric, only="invariants", **QUICK)


def test_a_steered_draw_is_long_and_within_the_strategy():
    lists = st.lists(st.floats(0, 1), max_size=900, unique=True)
    drawn = [each for seed in range(8) for each in long_draw(lists, 1100, seed)]
    assert max(map(len, drawn)) == 900 and all(len(set(each)) == len(each) for each in drawn)


def test_a_strategy_may_draw_a_frame_and_its_longest_is_stated():
    def old(subjects):
        return concordance(*(subjects[name] for name in "abc"))

    def new(subjects):
        return old(subjects.iloc[:200])

    frames = SUBJECTS.map(lambda columns: pd.DataFrame(dict(zip("abc", columns, strict=True))))
    result = metricgate.check(new, against=old, inputs=frames, **QUICK)
    assert [check.id for check in result.failures] == ["extremes.long_draws"]
    assert "drew has 1,000 items" in repr(result) and "subjects = pd.DataFrame(" in repr(result)
    with pytest.raises(AssertionError):
        run_pasted_test(first_failure(result)["regression_test"], new)


def test_a_box_is_not_taken_for_rows():
    def area(box):
        lengths.add(len(box))
        return (box[2] - box[0]) * (box[3] - box[1])

    lengths = set()
    boxes = st.tuples(st.lists(st.integers(0, 9), min_size=4, max_size=4).map(np.array))
    result = metricgate.check(
        lambda box: np.prod(box[2:] - box[:2]), against=area, inputs=boxes, **QUICK
    )
    assert result and lengths == {4} and "faulty" not in repr(result)
