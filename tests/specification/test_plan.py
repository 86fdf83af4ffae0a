"""The plan is data: it is made with no function, and lists what it has assumed."""

from graphlib import TopologicalSorter

import numpy as np
import pytest
from suites import each_metric, oracle_of, run_of

from metricgate import kernels
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.numbers import Numbers
from metricgate.properties.checks import cases_of
from metricgate.properties.needs import NUMBERS, Status


def plan_of(metric, **options):
    return Suite(oracle_of(metric), Options.of({"budget": "quick"} | options)).plan


def cases(plan, check):
    return [case for item in plan.of(plan.checks[check]).items for case in cases_of(item)]


def has_float32(plan, check):
    return any(case.outline["y_pred"].dtype == np.float32 for case in cases(plan, check))


@pytest.mark.parametrize("metric", each_metric())
def test_it_is_listed_with_no_function_and_no_check_needs_itself(metric):
    plan = plan_of(metric, strict=True)
    needs = {c.id: [n.check for n in of.needs if isinstance(n, Status)] for c, of in plan}
    assert set(TopologicalSorter(needs).static_order()) == set(plan.checks)
    assert sum(len(planned.items) for _, planned in plan) > 100 and any(needs.values())


@pytest.mark.parametrize("status", ["fail", "allowed", "skipped"])
def test_a_check_is_planned_again_without_a_feature_whose_own_check_does_not_pass(status):
    plan = plan_of("brier_score_loss")
    unrelated = plan.of(plan.checks["interface.lists"])
    assert has_float32(plan, "interface.combined")
    plan.learn(Status("interface.float32"), status)
    assert cases(plan, "interface.combined") and not has_float32(plan, "interface.combined")
    assert plan.was_narrowed(plan.checks["interface.combined"]) == (status != "skipped")
    assert plan.of(plan.checks["interface.lists"]) is unrelated


def test_the_order_of_planning_and_learning_does_not_change_the_inputs():
    early, late = plan_of("brier_score_loss"), plan_of("brier_score_loss")
    list(late)
    for plan in (early, late):
        plan.learn(Status("interface.series"), "fail")
        plan.learn(NUMBERS, Numbers([777], [777.0], is_whole=True))
    for check in reversed(early.checks):
        assert [c.key for c in cases(early, check)] == [c.key for c in cases(late, check)], check
    assert 778 in {case.rows for case in cases(late, "extremes.combined")}


def test_a_run_finds_out_what_a_selected_check_needs_and_reports_only_that_check():
    def wrong_on_float32(y_true, y_proba):
        return kernels.brier_score_loss(y_true, y_proba) + (np.asarray(y_proba).dtype == np.float32)

    run = run_of(wrong_on_float32, "brier_score_loss", only="interface.combined", budget="quick")
    assert [(check.id, check.status) for check in run.result().checks] == [
        ("interface.combined", "pass")
    ]
    assert run.suite.plan.known[Status("interface.float32")] == "fail"


@pytest.mark.parametrize("seed", range(5))
def test_a_column_that_is_too_long_and_one_too_short_are_both_enlarged_at_any_seed(seed):
    enlarged = cases(plan_of("roc_auc_score", seed=seed), "errors.combined")
    extra = {len(case.y_pred) - len(case.y_true) for case in enlarged if case.rows > 1000}
    assert min(extra) < 0 < max(extra)
