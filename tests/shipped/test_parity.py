"""The shipped kernels pass every check. `make matrix` and a plain `mutmut run` run this file."""

import importlib
import re

import pytest
from suites import right_function, run_of

from metricgate import kernels
from metricgate._reports import brief, check_text
from metricgate.properties import metrics

SHIPPED = [name for name in metrics.names() if name in kernels.__all__]
# scikit-learn's own contract moves, so a release may give these nothing to judge.
MAY_BE_SKIPPED = {"errors.empty", "errors.two_columns"}
# Exact arithmetic shows that scikit-learn is wrong here. docs/reference/metrics.md has the inputs.
ITS_FAULTS = {
    "extremes.narrow_counters": ["det_curve", "confusion_matrix_at_thresholds"],
    "interface.integer_dtypes": ["max_error", "median_absolute_error"],
    "interface.integer_scores": [
        "dcg_score",
        "ndcg_score",
        "label_ranking_average_precision_score",
    ],
    "weights.scale": ["median_absolute_error", "d2_absolute_error_score", "d2_pinball_score"],
    "extremes.scales": [
        "cosine_similarity",
        "davies_bouldin_score",
        "silhouette_score",
        "silhouette_samples",
    ],
}
# The quick budget meets none of these, so it is allowed none.
ITS_RARER_FAULTS = {
    "weights.weight_types": ["label_ranking_average_precision_score"],
    "weights.unusual_input": ["label_ranking_average_precision_score"],
    "weights.wide_range": ["class_likelihood_ratios"],
}


@pytest.mark.parametrize("metric", SHIPPED)
def test_kernel_passes(metric, pytestconfig):
    kernel = getattr(importlib.import_module(pytestconfig.getoption("kernels")), metric)
    run = run_of(kernel, metric, strict=True, budget=pytestconfig.getoption("budget"))
    assert set(run.suite.metric.keywords) <= run.trial.adapter.takes  # or its checks are skipped
    # Until kappa took this option, scikit-learn had no warning of its own for an undefined result.
    warns_otherwise = "replace_undefined_by" in run.suite.metric.lacking
    checks = [check for check in run.checks if not (warns_otherwise and check.group == "warnings")]
    for check in checks:  # one at a time, so that a mutant ends at its first failure
        outcome = run.judged(check)
        assert not outcome.failure, check_text.failure(outcome, run.suite.metric.names)
        is_excused = check.id in MAY_BE_SKIPPED or re.search(
            "takes no|refuses|keywords", outcome.reason
        )
        assert outcome.status == "pass" or is_excused, (check.id, outcome.reason)


@pytest.mark.slow
@pytest.mark.parametrize("metric", sorted(set(metrics.names()) - set(SHIPPED)))
def test_scikit_learn_passes_where_no_kernel_is_shipped(metric, pytestconfig):
    budget = pytestconfig.getoption("budget")
    faults = ITS_FAULTS | ({} if budget == "quick" else ITS_RARER_FAULTS)
    allow = {check: "its fault" for check, names in faults.items() if metric in names}
    result = run_of(right_function(metric), metric, budget=budget, allow=allow).result()
    assert result.passed, brief.render(result)
