"""For each metric, right formulas pass and wrong ones fail with their cause."""

from collections import Counter

import pytest
from corpora import (
    assert_its_test_fails,
    checked,
    failures,
    is_right_if_called_otherwise,
    of_the_corpus,
)
from families import RIGHT, WRONG

from metricgate.properties import metrics

pytestmark = pytest.mark.filterwarnings("ignore")

IN_THE_CORPUS = {"average_precision_score", "roc_auc_score", "brier_score_loss"}
IN_THE_CORPUS |= {f"mean_{name}_deviance" for name in ("tweedie", "poisson", "gamma")}


def test_each_metric_has_two_right_formulas():
    counts = Counter(entry.metric for entry in RIGHT)
    names = set(metrics.names()) - set(metrics.members(metrics.OWN)) - IN_THE_CORPUS
    assert {name for name in names if counts[name] < 2} == set()


@pytest.mark.sampled
@of_the_corpus(RIGHT, always=RIGHT[::4], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    result = checked(entry, only="values", budget=budget, seed=seed)
    assert result.passed, result
    assert sum(check.examples for check in result.checks) >= 20


@pytest.mark.sampled
@of_the_corpus(WRONG, always=WRONG, budget="quick")
def test_a_wrong_one_fails_with_its_cause_and_a_test_that_tells(entry, seed, budget):
    if entry.cause.startswith("--"):
        assert is_right_if_called_otherwise(entry, only=entry.check, budget=budget, seed=seed)
        return
    [failure] = failures(entry, only=entry.check, budget=budget, seed=seed, fail_fast=True)
    assert entry.cause in (failure["likely_cause"] or ""), failure
    assert_its_test_fails(failure, entry.function)
