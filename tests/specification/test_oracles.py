"""The oracles agree with known values and with each other, and every check can fail."""

import json
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special
from suites import each_metric, oracle_of, shared_suite

from metricgate import kernels
from metricgate.model.case import Case
from metricgate.model.value import WHOLE, Bound, excess
from metricgate.oracles.bounds import FLOAT64, float_type
from metricgate.oracles.calibration.newton import BLOCK_ROWS
from metricgate.oracles.classes import score_order
from metricgate.properties import metrics
from metricgate.properties.domains.samples import scored_labels
from metricgate.properties.generator.steps import sorted_by

KNOWN_FAULTS = Path(__file__).parents[1] / "data" / "known_faults.jsonl"
SMALL = 30  # cells
WRAPPING = ("max_error", "median_absolute_error", "auc")  # in scikit-learn, on narrow integers


def case_of(row):
    y_true = np.array(row["y_true"], row.get("true_dtype"))
    y_pred = np.array(row["y_pred"], row.get("pred_dtype", float))
    keywords = {name: row[name] for name in metrics.load(row["metric"]).keywords if name in row}
    columns = {name: keywords.pop(name) for name in ["sample_weight"] if name in keywords}
    return Case.of(y_true, y_pred, **columns).given(**keywords)


@pytest.mark.parametrize(
    "row",
    list(map(json.loads, KNOWN_FAULTS.read_text().splitlines())),
    ids=lambda row: f"{row['metric']}-{row['check']}",
)
def test_a_known_fault_has_its_right_value_in_the_oracle_and_the_kernel(row):
    oracle, case = oracle_of(row["metric"]), case_of(row)
    assert row["check"] in oracle.metric.checks

    def call():
        y_true, y_pred, *_ = case.arrays.values()
        columns = dict(list(case.arrays.items())[2:])
        return getattr(kernels, row["metric"])(y_true, y_pred, **columns, **case.options)

    if row["right"] == "ValueError":
        assert oracle.reference(case).raised_a(ValueError)
        with pytest.raises(ValueError):
            call()
        return
    right = pytest.approx(float(row["right"]), rel=1e-9, abs=0, nan_ok=True)
    assert float((oracle.exact(case) or oracle.reference(case).value)[WHOLE]) == right
    with warnings.catch_warnings(action="ignore"):
        assert call() == right


def varied_inputs(suite):
    """Ordinary ones, and the small ones of the checks that combine features or set options."""
    patterns = ["*.combined", *(f"*.{option.name}" for option in suite.metric.options)]
    checks = [c for c in suite.checks if any(map(c.matches, patterns)) and c.group != "errors"]
    cases = [case for check in checks for case in suite.items(check) if isinstance(case, Case)]
    return [
        case for case in [*suite.fitted(suite.plan.ordinary(100)), *cases] if case.size <= SMALL
    ]


@pytest.mark.parametrize("metric", each_metric("learning_curve"))
def test_the_quick_value_the_exact_one_and_the_reference_agree_within_the_bound(metric):
    suite = shared_suite(metric, budget="quick")
    oracle, compared = suite.oracle, 0
    for case in varied_inputs(suite):
        bound, exact = oracle.bound(case, FLOAT64), oracle.exact(case)
        if not (bound and exact and oracle.defined(case)):
            continue
        compared += 1
        if quick := oracle.quick(case):
            assert excess(quick, exact, bound) <= 1, case
        # scikit-learn's Platt solver may stop early. The next tests stand in for it.
        wraps = any(
            values.dtype.kind in "iu" and values.itemsize < 8 for values in case.arrays.values()
        )
        if (
            metric != "platt_calibration"
            and not oracle.reference(case).raised
            and not (wraps and metric in WRAPPING)
        ):
            assert excess(oracle.reference(case).value, exact, bound) <= 1, case
    assert compared > 20
    assert not list(wrong_conventions(suite))


def wrong_conventions(suite):
    """Where the definition has no value, and the quick one is not the reference's."""
    oracle = suite.oracle
    degenerate = (i for c in suite.checks if c.group == "degenerate" for i in suite.items(c))
    for case in [*varied_inputs(suite), *(i for i in degenerate if isinstance(i, Case))]:
        bound = oracle.bound(case, float_type(case) if oracle.heeds_types(case) else FLOAT64)
        if bound and not oracle.defined(case) and (quick := oracle.quick(case)):
            reference = oracle.reference(case)
            if not reference.raised and excess(quick, reference.value, bound * 2) > 1:
                yield case


def test_the_learning_curve_agrees_with_its_reference_within_the_bound():
    suite = shared_suite("learning_curve", budget="quick")
    oracle = suite.oracle
    for case in suite.plan.ordinary(3):
        values = [oracle.reference(case).value, oracle.exact(case), oracle.quick(case)]
        pairs = list(combinations(filter(None, values), 2))
        assert max(excess(*pair, oracle.bound(case, FLOAT64)) for pair in pairs) <= 1


def platt_by_root_finding(case, at):
    positive, weights = case.y_true == 1, case.weights
    high, low = 1 - 1 / (weights[positive].sum() + 2), 1 / (weights[~positive].sum() + 2)
    design = np.vander(case.y_pred, 2)

    def gradient(line):
        return (weights * (special.expit(design @ line) - np.where(positive, high, low))) @ design

    line = optimize.root(gradient, np.zeros(2), method="lm", tol=1e-15).x
    return special.expit(np.vander(at, 2) @ line)


def test_a_long_platt_fit_is_that_of_an_independent_solver():
    suite = shared_suite("platt_calibration")
    case = Case.made_by(scored_labels, rows=2 * BLOCK_ROWS + 1, seed=0)
    theirs = {WHOLE: platt_by_root_finding(case, suite.oracle.probe(case).at)}
    assert excess(theirs, suite.oracle.quick(case), Bound.of(1e-9)) <= 1


def test_the_exact_platt_map_is_that_of_an_independent_solver():
    suite = shared_suite("platt_calibration")
    cases = [case for case in suite.plan.ordinary(30) if np.ptp(case.y_pred)]
    assert len(cases) > 20
    for case in [*cases, *(c.but(sample_weight=0.5 + np.arange(c.rows) % 3) for c in cases)]:
        theirs = {WHOLE: platt_by_root_finding(case, suite.oracle.probe(case).at)}
        assert excess(theirs, suite.oracle.exact(case), Bound.of(1e-9)) <= 1, case


SLOPED_AT_ONE_SCORE = """
import dataclasses
import numpy as np
from metricgate import kernels

def platt_calibration(y_true, y_score):
    fit = kernels.platt_calibration(y_true, y_score)
    return fit if np.ptp(np.asarray(y_score, float)) else dataclasses.replace(fit, slope=1.0)
"""


def test_only_a_strict_platt_map_must_be_level_at_one_score(cli, write):
    write("m.py", SLOPED_AT_ONE_SCORE)
    check = "check m.py:platt_calibration --budget quick"
    assert cli(check).status == 0
    strict = cli(f"{check} --strict --only degenerate")
    assert strict.status == 1 and "degenerate.one_score" in strict.out


def test_scikit_learn_gives_the_platt_map_on_standardised_scores():
    suite = shared_suite("platt_calibration")
    cases = [case for case in suite.plan.ordinary(30) if np.ptp(case.y_pred)]
    for case in (c.but(y_pred=(c.y_pred - c.y_pred.mean()) / c.y_pred.std()) for c in cases):
        exact, bound = suite.oracle.exact(case), suite.oracle.bound(case, FLOAT64)
        assert excess(suite.oracle.reference(case).value, exact, bound) <= 1, case


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
def test_the_bound_follows_the_scale_of_the_terms(size):
    oracle = oracle_of("mean_tweedie_deviance")
    case = Case.of([size, 3 * size], [2 * size, size]).given(power=-2)
    assert 1e-15 < oracle.bound(case, FLOAT64).at(WHOLE) / oracle.exact(case)[WHOLE] < 1e-11


def test_every_kernel_has_checks():
    assert {name for name in kernels.__all__ if name.islower()} <= set(metrics.names())


@pytest.mark.parametrize("dtype", ["float64", "float32", "int64"])
def test_the_quick_sorts_order_scores_that_differ_in_their_last_bits(dtype):
    random = np.random.RandomState(0)
    if dtype == "int64":
        scores = 2**62 + random.randint(50, size=5000)
    else:
        scores = 1 + random.randint(50, size=5000) * float(np.finfo(dtype).eps)
    scores = (scores * random.randint(-1, 2, 5000) * random.choice([-1, 1], 5000)).astype(dtype)
    assert (scores[score_order(scores)] == np.sort(scores)).all()
    rows = sorted_by({"y_pred": scores, "row": np.arange(5000)}, "y_pred")["row"]
    assert (rows == np.argsort(scores, kind="stable")).all()
