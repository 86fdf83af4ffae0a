"""Each threshold in a function's source gets sizes of its own."""

from itertools import pairwise

import pytest
from suites import oracle_of

from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.numbers import Numbers
from metricgate.properties import metrics
from metricgate.properties.laws.bands import MOST_ROWS, bands, past_every_threshold
from metricgate.properties.needs import NUMBERS


def scope_of(*sizes, budget="default", is_readable=True):
    plan = Suite(oracle_of("roc_auc_score"), Options(budget=budget)).plan
    plan.learn(NUMBERS, Numbers(sizes, is_whole=is_readable))
    return plan.scope("bands")


def rows_of(scope, is_plain=False, in_pairs=False):
    found = bands(scope, metrics.load("roc_auc_score").domain, is_plain)
    return [[s.start["rows"] for s in band.sizes] for band in found if band.in_pairs >= in_pairs]


@pytest.mark.parametrize("threshold", [300, 7777, 400_000])
def test_both_sides_of_a_threshold_and_a_multiple_of_it_are_tried(threshold):
    edges = {threshold - 1, threshold, threshold + 1, 2 * threshold}
    assert edges <= {rows for band in rows_of(scope_of(threshold)) for rows in band}
    assert not edges & {rows for band in rows_of(scope_of()) for rows in band}


def test_every_two_features_meet_in_each_stretch_between_thresholds():
    thresholds = (200, 500, 9000, 40_000, 300_000)
    found = rows_of(scope_of(*thresholds), in_pairs=True)
    for low, high in pairwise([*thresholds, MOST_ROWS]):
        assert any(low < min(band) and max(band) < high for band in found), low


def test_code_that_cannot_be_read_meets_every_pair_at_a_large_size():
    assert max(map(min, rows_of(scope_of(is_readable=False), in_pairs=True))) > 100_000


def test_neighbouring_numbers_are_one_threshold():
    assert rows_of(scope_of(255, 256)) == rows_of(scope_of(256))


def test_the_quick_budget_leaves_out_pairs_and_the_largest_sizes():
    scope = scope_of(1_000_000, budget="quick")
    assert not rows_of(scope, in_pairs=True)
    assert max(map(max, rows_of(scope))) < 1_000_000


def test_a_single_feature_is_tried_past_the_largest_threshold():
    assert max(past_every_threshold(scope_of(300, 400_000))) == 400_001
