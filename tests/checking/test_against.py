"""One function against another: right rewrites pass, wrong ones differ, and nothing is assumed."""

import itertools
import json
import math
import time
from pathlib import Path

import numpy as np
import projects
import pytest
import rivals
import streams
from hypothesis import strategies as st
from suites import run_pasted_test

import metricgate
from metricgate.engine.plan.pace import STEPS, Pace
from metricgate.model.case import Case
from metricgate.model.observation import Observation
from metricgate.properties import inputs
from metricgate.properties.input_names import DOMAINS

SOURCE = Path(rivals.__file__).read_text()
OF_NUMBERS = ["values", "invariants", "extremes", "degenerate"]


def compared(new, old, inputs="amounts", only="values", **options):
    options = {"budget": "quick", "isolate": False, "only": only} | options
    return metricgate.check(new, against=old, inputs=inputs, **options)


def failing(result):
    return {check.id for check in result.checks if check.status == "fail"}


def status_of(result, check_id):
    return next(check for check in result.checks if check.id == check_id)


def mean_error(y, p):
    return np.mean(np.abs(np.subtract(*rivals.checked(y, p))))


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("new", "old", "inputs"),
    [
        (rivals.bias_of_the_means, rivals.old_bias, "amounts"),
        (rivals.bias_backwards, rivals.old_bias, "amounts"),
        (rivals.correlation, rivals.old_correlation, "amounts"),
        (rivals.deviance_in_three_sums, rivals.old_deviance, "counts"),
        (rivals.information_of_entropies, rivals.old_information, "partitions"),
        (rivals.trimmed, rivals.old_trimmed, rivals.to_trim),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_another_order_of_summation_passes_also_where_terms_cancel(new, old, inputs):
    result = compared(new, old, inputs, OF_NUMBERS)
    assert result.passed, result


@pytest.mark.parametrize(
    ("old", "inputs"),
    [
        (rivals.old_bias, "amounts"),
        (rivals.old_correlation, "amounts"),
        (rivals.old_deviance, "counts"),
        (rivals.old_information, "class_labels"),
        (rivals.gini, "binary_scores"),
        (lambda y, p: np.mean((y - p) ** 2) / (np.var(y) + 1e-12), "amounts"),
    ],
)
def test_one_part_in_a_million_differs(old, inputs):
    result = compared(lambda y, p: old(y, p) * (1 + 1e-6), old, inputs)
    assert result.failures[0].failure.kind == "differs"
    assert sum(check.examples for check in result.failures) < 10


@pytest.mark.parametrize(
    ("new", "old", "inputs", "check"),
    [
        (rivals.gini_without_ties, rivals.gini, "binary_scores", "values.tied_scores"),
        (rivals.gini_that_overflows, rivals.gini, "binary_scores", "extremes.large_inputs"),
        (rivals.hits_strictly, rivals.old_hits, "amounts", "values.small_inputs"),
        (rivals.variance_in_one_pass, rivals.old_variance, "amounts", "extremes.large_offset"),
        (lambda y, p: np.abs(y - p).mean(), mean_error, "amounts", "interface.integer_dtypes"),
    ],
)
def test_a_wrong_rewrite_differs_and_its_pasted_test_holds_the_old_answer(new, old, inputs, check):
    result = compared(lambda y, p: new(y, p), old, inputs, check, budget="default")
    [outcome] = result.failures
    with pytest.raises(AssertionError):
        run_pasted_test(outcome.failure.test, new)
    run_pasted_test(outcome.failure.test, old)


@pytest.mark.sampled
@pytest.mark.parametrize("domain", DOMAINS)
def test_each_domain_passes_a_copy_and_finds_a_dropped_row(domain):
    def old(first, second):
        rows = [np.array(each, dtype=float).reshape(len(each), -1) for each in (first, second)]
        return np.tanh(rows[0].sum(axis=1) + 1) @ np.cos(rows[1]).sum(axis=1) / len(first)

    def without_a_row(first, second):
        return old(first[:-1], second[:-1]) if len(first) > 100 else old(first, second)

    result = compared(lambda a, b: old(a, b), old, domain, ["values", "degenerate", "*.lists"])
    assert result.passed, result
    assert sum(check.examples for check in result.checks if check.group == "values") >= 30
    assert not compared(without_a_row, old, domain, "extremes.block_boundaries", budget="default")


def test_the_domains_that_are_listed_are_those_that_load(cli):
    assert DOMAINS.keys() == inputs.DOMAINS.keys()
    assert DOMAINS.keys() <= set(cli("list").out.split())
    assert "errors.outside_the_contract" in cli("list counts").out
    assert "streaming.reset" in cli("list streaming").out


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("shape", "same"),
    [
        (lambda a, b: (a, b), lambda a, b: np.array([a, b])),
        (lambda a, b: np.array([[a], [b]]), lambda a, b: [[a], [b]]),
        (lambda a, b: {"x": a, "y": [a, b]}, lambda a, b: {"y": (a, b), "x": np.float64(a)}),
        (lambda a, b: bool(a > b), lambda a, b: np.bool_(a > b)),
    ],
)
def test_results_may_have_parts(shape, same):
    def old(y, p):
        return shape(y.mean(), p.mean())

    assert compared(lambda y, p: same(y.mean(), p.mean()), old)
    assert not compared(lambda y, p: same(y.mean(), np.median(p)), old)


def test_a_declared_tolerance_takes_the_place_of_the_default():
    def near(y, p):
        return mean_error(y, p) * (1 + 1e-11)

    def far(y, p):
        return mean_error(y, p) + 1e-4

    assert compared(near, mean_error)
    assert not compared(near, mean_error, rtol=1e-13, atol=0)
    assert not compared(far, mean_error, rtol=1e-3)
    assert "atol 0.001" in str(result := compared(far, mean_error, atol=1e-3))
    assert result


def test_input_that_the_reference_refuses_is_a_finding_of_errors_alone():
    def old(y, p):
        if len(y) == 3:
            raise KeyError("three")
        return mean_error(y, p)

    result = compared(mean_error, old, only=["values", "errors.outside_the_contract"])
    assert failing(result) == {"errors.outside_the_contract"}
    test = str(result.failures[0].failure.test).replace("from test_against import mean_error", "")
    run_pasted_test(test, old, "mean_error")
    assert not compared(lambda y, p: old(y, p), mean_error)


def test_where_the_reference_has_no_number_that_is_a_convention():
    def zero_for_nan(y, p):
        return np.nan_to_num(rivals.correlation(y, p))

    only = ["values", "degenerate.no_finite_value"]
    assert failing(compared(zero_for_nan, rivals.correlation, only=only)) == {only[1]}
    assert compared(zero_for_nan, rivals.correlation, only=only, expect={only[1]: 0})


def test_nan_must_not_become_a_number_and_rows_that_were_left_out_must_stay_so():
    def plain(y, p):
        return np.mean(np.abs(y - p))

    def skipping(y, p):
        return np.nanmean(np.abs(y - p))

    only = ["errors.nan_prediction", "interface.nan_rows"]
    assert failing(compared(skipping, plain, only=only)) == {only[0]}
    assert failing(compared(plain, skipping, only=only)) == {only[1]}


@pytest.mark.parametrize(
    "old",
    [
        lambda y, p: 1 / 0,
        lambda y, p: math.nan,
        lambda y, p: None,
        lambda y, p: object(),
        lambda y, p: mean_error(y, p) if len(y) == 3 else [][0],
    ],
)
def test_a_reference_that_answers_almost_nothing_gives_no_verdict(old):
    with pytest.raises(metricgate.CannotRun, match="of 50 ordinary inputs"):
        compared(lambda y, p: old(y, p), old)


def test_a_law_is_demanded_only_if_the_reference_obeys_it():
    def total(y, p):
        return np.abs(y - p).sum()

    result = compared(lambda y, p: total(y, p), total, only="invariants")
    assert status_of(result, "invariants.row_order").status == "pass"
    assert "does not obey" in status_of(result, "invariants.replication").reason
    assert "faulty" not in str(result)
    assert not compared(lambda y, p: total(y[1:], p[1:]), total, only="invariants")


def test_it_says_so_if_the_reference_depends_on_row_order_or_keeps_state():
    def steps(y, p):
        return np.abs(np.diff(y - p)).sum()

    result = compared(lambda y, p: steps(y, p), steps)
    assert result.passed
    assert "depends on the order of the rows" in str(result)
    calls = itertools.count()
    result = compared(mean_error, lambda y, p: mean_error(y, p) + next(calls))
    assert "keeps state" in result.failures[0].failure.cause.text


def test_where_the_reference_is_of_two_minds_either_answer_passes_and_a_note_says_so():
    result = compared(mean_error, lambda y, p: np.abs(y - p).mean(), only="*.integer_dtypes")
    assert result.passed
    assert "answers otherwise on uint8 input" in str(result)


def test_as_a_metric_its_options_are_tried_and_the_reference_decides():
    def old(y, p, alpha=0.5):
        return 2 * np.maximum(alpha * (y - p), (alpha - 1) * (y - p)).mean()

    settings = {"against": old, "only": "values", "budget": "quick", "isolate": False}
    assert metricgate.check(lambda y, p, alpha: old(y, p, alpha), "mean_pinball_loss", **settings)
    result = metricgate.check(lambda y, p, alpha: old(y, p), "mean_pinball_loss", **settings)
    assert "alpha is ignored" in str(result)


def test_an_option_of_their_own_goes_to_both():
    def old(y, p, k):
        return np.sort(np.abs(y - p))[-k:].mean()

    assert compared(lambda y, p, k: old(y, p, k), old, option={"k": [1, 3]})
    assert not compared(lambda y, p, k: old(y, p, 1), old, option={"k": [1, 3]})
    with pytest.raises(metricgate.CannotRun, match="--option NAME=VALUE"):
        compared(mean_error, old)


def test_a_failure_is_shrunk_within_the_users_strategy():
    [outcome] = compared(
        rivals.trimmed_without_repeats, rivals.old_trimmed, rivals.to_trim
    ).failures
    [values] = outcome.failure.case.arrays.values()
    assert sorted(map(abs, values)) == [0, 0, 0, 0, 1]
    test = str(outcome.failure.test).replace("from rivals import trimmed_without_repeats", "")
    with pytest.raises(AssertionError):
        run_pasted_test(test, rivals.trimmed_without_repeats, "trimmed_without_repeats")
    run_pasted_test(test, rivals.trimmed, "trimmed_without_repeats")


def test_a_strategy_may_draw_scalars_text_and_ragged_lists():
    def old(words, name, factor):
        return factor * sum(len(each) for each in words) + len(name)

    words = st.lists(st.lists(st.integers(0, 3), max_size=3), max_size=4)
    drawn = st.tuples(words, st.text(max_size=3), st.floats(0, 1))
    assert compared(lambda a, b, c: old(a, b, c), old, drawn, only=())
    [outcome] = compared(lambda a, b, c: old(a, b[:2], c), old, drawn).failures
    assert outcome.failure.case.options["argument_2"] == "000"


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (st.floats(), "tuple of arguments"),
        (st.tuples(st.builds(object)), "drew a object"),
        (st.nothing(), "draws nothing"),
        (st.just(0).map(lambda zero: 1 / zero), "ZeroDivisionError"),
        (3, "no Hypothesis strategy"),
    ],
)
def test_a_strategy_that_cannot_be_used_is_refused(strategy, message):
    with pytest.raises(metricgate.CannotRun, match=message):
        compared(mean_error, rivals.old_bias, strategy)


def test_a_class_is_compared_with_a_function():
    def old(y, p):
        return np.mean((y - p) ** 2)

    assert compared(streams.Squares, old, only=["values", "streaming"])
    result = compared(streams.MeanOfMeans, old, only="streaming.uneven_batches")
    assert "mean of batch means" in result.failures[0].failure.cause.text


def paced(seconds):
    def sample(cells):
        return Case.made_by(rivals_rows, rows=cells, seed=0)

    pace = Pace(10, sample, lambda case: Observation(seconds=seconds(case.size)))
    made = (Case.made_by(rivals_rows, rows=rows, seed=seed) for rows in STEPS for seed in range(99))
    return pace, [case.rows for case in made if pace.affords(case)]


def rivals_rows(rows, seed):
    return {"y_true": np.full(rows, seed)}


def test_a_slow_reference_gets_few_large_inputs_and_a_quick_one_all():
    pace, granted = paced(lambda cells: 1e-7 * cells**2)
    assert (granted.count(600), granted.count(3100), max(granted)) == (99, 8, 5100)
    assert pace.limit() == "only some inputs of more than 600 values and none of more than 5,100"
    pace, granted = paced(lambda cells: 1e-9 * cells)
    assert (len(granted), pace.limit()) == (99 * len(STEPS), "")


def test_beyond_a_slow_reference_copies_of_a_few_rows_are_still_judged():
    def old(y, s):
        time.sleep(len(y) ** 2 / 8e6)
        return rivals.gini(y, s)

    only = ["extremes.large_inputs", "extremes.replicated_rows", "errors.outside_the_contract"]
    result = compared(lambda y, s: rivals.gini(y, s), old, "binary_scores", only, timeout=1.5)
    assert result.passed
    assert "is slow, so it was asked about" in str(result)
    assert "too slow" in status_of(result, only[0]).reason
    result = compared(rivals.gini_that_overflows, old, "binary_scores", only, timeout=1.5)
    assert failing(result) == {only[1]}


@pytest.fixture
def pair(write):
    write("old.py", SOURCE)
    write(
        "new.py", SOURCE + "\nfrom old import gini as again\ndef wrapper(y, s): return again(y, s)"
    )


def test_the_command_names_both_functions_and_states_the_tolerance(cli, pair):
    words = "--inputs binary_scores --only values --budget quick --json out.json"
    ran = cli(f"check new.py:gini_without_ties --against old.py:gini {words}")
    assert ran.status == 1
    assert "FAIL values.tied_scores   differs" in ran.out
    assert "  new.py:gini_without_ties  -1.0\n  old.py:gini               0.0\n" in ran.out
    assert "rtol 1e-09" in ran.out
    assert "scikit-learn" not in ran.out
    assert json.loads(Path("out.json").read_text())["options"]["against"] == "old.py:gini"
    ran = cli(f"check new.py:wrapper --against old.py:gini {words}")
    assert "It calls the very function" in ran.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("old.py:gini --against old.py:gini --inputs amounts", "against itself"),
        ("old.py:gini --against old:gini --inputs amounts", "against itself"),
        ("new.py:again --against old.py:gini --inputs amounts", "against itself"),
        ("new.py:gini --against old.py:gini", "binary_scores"),
        ("new.py:gini --against old.py:gini --inputs binary", "Did you mean 'binary_scores'"),
        ("new.py:gini --against old.py:absent --inputs amounts", "Cannot find old.py:absent"),
        ("new.py:gini --against old.py:gini --inputs old.py:gini", "no Hypothesis strategy"),
        ("new.py:gini --against old.py:gini --inputs amounts --as auc", "either"),
        ("new.py:gini --against old.py:gini --inputs amounts --rtol -1", "a number from 0"),
        ("new.py:gini --as roc_auc_score --rtol 0.1", "the tolerance is derived"),
    ],
)
def test_what_cannot_be_compared_gets_no_verdict(words, message, cli, pair):
    ran = cli(f"check {words}")
    assert ran.status == 2
    assert message in ran.err


SHIM = """
import numpy as np
def gap(y, p):
    if {}:
        from fast import gap as fast
        return fast(np.asarray(y), np.asarray(p))
    return np.mean(y - p)
"""


@pytest.mark.sampled
@pytest.mark.parametrize(
    "made", ["partial(general, k=2)", "lambda y, p: general(y, p, 2)", "make(2)", "Metric()"]
)
@pytest.mark.parametrize(("called", "status"), [("new.f(y, p)", 2), ("new.general(y, p, 2)", 0)])
def test_a_new_function_with_no_name_is_recognised_in_the_old_one(cli, write, made, called, status):
    write(
        "new.py",
        f"""
        from functools import partial
        def general(y, p, k): return float(k * sum(abs(a - b) for a, b in zip(y, p)))
        def make(k): return lambda y, p: general(y, p, k)
        class Metric:
            def __call__(self, y, p): return general(y, p, 2)
        f = {made}
        """,
    )
    write("old.py", f"import new\ndef f(y, p): return {called}")
    ran = cli("check new.py:f --against old.py:f --inputs amounts --only values.small_inputs")
    assert (ran.status, "old.py:f calls new.py:f" in ran.err) == (status, bool(status))


@pytest.mark.parametrize(
    ("switch", "status"), [("True", 2), ("len(y) > 5000", 2), ("len(y) < 50", 2), ("False", 0)]
)
def test_an_old_function_that_hands_over_to_the_new_one_proves_nothing(switch, status, cli, write):
    write("fast.py", "def gap(y, p): return (y - p).mean()")
    write("old.py", SHIM.format(switch))
    only = "--only values --only extremes.large_inputs --budget quick"
    ran = cli(f"check fast.py:gap --against old.py:gap --inputs amounts {only}")
    assert ran.status == status
    assert ("old.py:gap calls fast.py:gap" in ran.err) == bool(status)


def test_a_reference_that_hangs_or_crashes_is_isolated(cli, write):
    old = """
        import os, time
        def f(y, p):
            if len(y) == 3 and y[0] == p[0] == 100: time.sleep(60)
            if len(y) == 4 and y[0] == p[0] == 100: os._exit(3)
            return abs(y - p).mean()
    """
    write("old.py", old)
    write("new.py", "def f(y, p): return abs(p - y).mean()")
    only = "--only values --only errors.outside_the_contract"
    ran = cli(f"check new.py:f --against old.py:f --inputs amounts --timeout 0.3 {only}")
    assert ran.status == 1
    assert ran.out.count("\nFAIL ") == ran.out.count("FAIL errors.outside_the_contract") == 1


def test_data_is_compared_with_a_domain_or_without(cli, write):
    write("old.py", "def f(y, p): return abs(y - p).mean()")
    write("new.py", "def f(y, p): return abs(y - p)[y != 777].mean()")
    write("rows.csv", "Y;Prediction\n1;2,5\n777;3\n2;2\n")
    for flags in ("", "--inputs amounts --only values"):
        ran = cli(f"check new.py:f --against old.py:f --data rows.csv {flags}")
        assert ran.status == 1
        assert "FAIL values.your_data   differs" in ran.out


def test_the_gate_mutates_the_new_side_and_hashes_both(cli, write):
    write("new.py", "def error(y, p):\n    return abs(y - p).mean()\n")
    old = "from helper import size\ndef error(y, p):\n    return size(y - p) / len(y)\n"
    write("old.py", old)
    write(
        "helper.py", "def size(errors):\n    return sum(abs(errors)) * int(open('one.txt').read())"
    )
    write("one.txt", "1")
    table = projects.TABLE.format("new:error", "").replace('metric = ""', 'against = "old:error"')
    write("pyproject.toml", f'{table}inputs = "amounts"\n')
    ran = cli("gate --html out.html --markdown out.md")
    assert ran.status == 0, ran
    [kernel] = json.loads(projects.LOCK.read_text())["kernels"]
    assert kernel["functions"].keys() == {"new.py:error"}
    for name in ("old.py", "helper.py", "one.txt"):
        assert cli("gate --check").status == 0
        text = Path(name).read_text()
        projects.append(name, "\n")
        assert f"{name} has changed" in cli("gate --check").out
        Path(name).write_text(text)


def test_mutate_works_on_a_strategy_of_the_users(cli, write):
    write("new.py", "def f(a, b):\n    return a * b if a < 10**9 else 0\n")
    write("old.py", "def f(a, b):\n    return b * a\n")
    write("draw.py", "from hypothesis.strategies import *\npairs = tuples(*[integers(0, 9)] * 2)")
    ran = cli("mutate new:f --against old:f --inputs draw:pairs --json out.json")
    counts = projects.mutation()["counts"]
    assert ran.status == 1
    assert counts["killed"] and counts["survived"]


def test_pytest_gets_a_test_for_each_check():
    decorator = metricgate.parametrize_with_checks(
        rivals.hits_strictly,
        against=rivals.old_hits,
        inputs="amounts",
        only="values.small_inputs",
        isolate=False,
    )
    [test] = decorator.args[1]
    with pytest.raises(pytest.fail.Exception, match="differs"):
        test.values[0]()
