"""Every law is true of the right values, and a false one gives no verdict."""

import os
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as scikit_learn
from suites import each_metric, oracle_of, quick_result, trial_of

from metricgate import kernels
from metricgate.engine.adapt.adapter import Adapter
from metricgate.engine.adapt.trial import Trial
from metricgate.engine.answering.known_metric import KnownMetric
from metricgate.engine.judges import outcome_of
from metricgate.engine.judges.laws import obey_together, right_values_obey
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.engine.process.runner import InProcess
from metricgate.engine.reproducer.regression import Import
from metricgate.engine.run import Run
from metricgate.model.case import Case
from metricgate.model.errors import CannotRun, NotApplicable
from metricgate.model.outcome import Demand, Differs
from metricgate.properties import metrics
from metricgate.properties.checks import Check, Pair, Rule
from metricgate.properties.laws import programs

SEEDS = range(int(os.environ.get("LAW_SEEDS", "1")))  # LAW_SEEDS=5 tries more


def false_laws(oracle, **options):
    """The ids of those that the right values break, or that apply to no input."""
    suite = Suite(oracle, Options.of(options))
    trial, found = (
        Trial(suite, Adapter(oracle, suite.options, placed=suite.metric.positional), send=None),
        [],
    )
    for check in (check for check in suite.checks if check.demand is Demand.OBEYS):
        verdicts = []
        for item in suite.items(check):
            with suppress(NotApplicable):
                verdicts.append(right_values_obey(trial, item))
        if suite.items(check) and set(verdicts) != {True}:
            found.append(check.id)
    return found


@pytest.mark.sampled
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("budget", ["quick", pytest.param("default", marks=pytest.mark.slow)])
@pytest.mark.parametrize("metric", each_metric())
def test_the_right_values_obey_every_law(metric, budget, seed):
    plain = metrics.load(metric)
    for classes in [None, *[3] * bool(plain.multiclass or 3 in plain.domain.classes)]:
        oracle = oracle_of(metric, strict=True, classes=classes)
        assert false_laws(oracle, strict=True, classes=classes, budget=budget, seed=seed) == []


@pytest.mark.parametrize(
    "metric",
    ["confusion_matrix_at_thresholds", "mean_absolute_percentage_error", "top_k_accuracy_score"],
)
def test_a_law_that_others_share_is_true_of_a_metric_that_is_an_exception_to_it(metric):
    assert false_laws(oracle_of(metric), budget="quick") == []


def test_no_streaming_law_escapes_these_tests():
    assert Demand.OBEYS not in {check.demand for check in programs.every_check}


def pairs(scope):
    return (Pair(case, case, factor=-3, offset=1000) for case in scope.ordinary(50))


def rules(scope):
    return (Rule(case, lambda value, case, bound: value[""] < 0) for case in scope.ordinary(50))


def with_a_false_law(cases):
    metric = metrics.load("mean_squared_error")
    law = Check("invariants.untrue", "This is not so.", cases, Demand.OBEYS)
    return replace(metric, laws=[*metric.laws, [law]])


def result_under(cases, function, **options):
    options = Options.of({"only": ["invariants.untrue"], "budget": "quick", **options})
    with closing(InProcess(function, watch=False)) as runner:
        oracle = KnownMetric(with_a_false_law(cases))
        return Run(runner, oracle, options, Import.of_function(function)).result()


@pytest.mark.parametrize("cases", [pairs, rules])
def test_a_false_law_is_found_and_gives_no_verdict(cases):
    assert false_laws(KnownMetric(with_a_false_law(cases)), budget="quick") == ["invariants.untrue"]
    said = r"invariants\.untrue of mean_squared_error is false.*This is not so.*not in your func"
    with pytest.raises(CannotRun, match=said):
        result_under(cases, kernels.mean_squared_error)


@pytest.mark.parametrize("options", [{"float32": True}, {"option": {"multioutput": "raw_values"}}])
def test_a_false_law_is_no_pass_where_the_settings_may_be_the_cause(options):
    with pytest.raises(CannotRun, match="its law applied to no input"):
        result_under(pairs, kernels.mean_squared_error, **options)


@pytest.mark.parametrize("command", ["check m.py:mean_squared_error", "gate"])
def test_a_command_ends_with_status_2_on_a_false_law(command, cli, write, monkeypatch):
    write("m.py", "def mean_squared_error(y, p):\n    return ((y - p) ** 2).mean()\n")
    write(
        "pyproject.toml",
        '[[tool.metricgate.kernel]]\ntarget = "m.py:mean_squared_error"\n'
        'contract = "kernel"\nbudget = "quick"\n',
    )
    metric = with_a_false_law(pairs)
    monkeypatch.setattr(metrics, "_as_installed", lambda *names: metric)
    ran = cli(command)
    assert ran.status == 2
    assert "invariants.untrue of mean_squared_error is false" in " ".join(ran.err.split())


def test_an_option_that_makes_a_law_false_skips_it():
    checks = "invariants.replication", "invariants.row_order"
    result = quick_result(
        kernels.accuracy_score, "accuracy_score", *checks, option={"normalize": False}
    )
    assert {check.id: check.status for check in result.checks} == dict(
        zip(checks, ("skipped", "pass"), strict=True)
    )


def test_a_law_that_is_off_by_little_more_than_rounding_ends_no_run():
    trial = trial_of(kernels.mean_squared_error, "mean_squared_error")
    case = Case.of([1.0, 2.0], [2.0, 4.0])
    pair = Pair(case, case, offset=5 * float(trial.bound(case).at("")))
    assert isinstance(outcome_of(trial, Demand.OBEYS, pair), NotApplicable)


def test_a_law_says_nothing_of_input_that_the_reference_refuses():
    trial = trial_of(lambda y_true, y_pred, **keywords: 1.0, "accuracy_score")
    case = Case.of([0.5, 1.5], [0.5, 1.5])
    assert isinstance(outcome_of(trial, Demand.OBEYS, Pair(case, case, 2)), NotApplicable)


def test_nan_in_the_same_places_obeys_where_the_definition_has_no_value():
    trial = trial_of(scikit_learn.class_likelihood_ratios, "class_likelihood_ratios")
    case = Case.of([0, 0, 1, 1], [0, 0, 0, 1])  # NaN and 1/2
    assert obey_together(trial, Pair(case, case.take(np.arange(4)[::-1])))
    assert not obey_together(trial, Pair(case, case.but(y_pred=[1, 1, 0, 1])))  # 1/2 and NaN
    assert not obey_together(trial, Pair(case, case.but(y_pred=[0, 0, 0, 0])))  # NaN and 1


@pytest.mark.parametrize("result", [np.nan, np.inf, "text"])
def test_no_number_on_both_sides_is_wrong_where_there_is_a_value(result):
    trial = trial_of(lambda y_true, y_pred: result, "mean_squared_error")
    case = Case.of([1.0, 2.0], [2.0, 4.0])
    assert isinstance(outcome_of(trial, Demand.OBEYS, Pair(case, case)), Differs)
