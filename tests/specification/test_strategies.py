"""The strategies produce what they promise."""

import numpy as np
import pytest
from hypothesis import strategies as st
from sklearn.metrics import mean_tweedie_deviance
from suites import shared_suite

from metricgate.properties import strategies

POWERS = (-1, 1, 1.5, 2, 3)


def drawn(strategy, count=200):
    return shared_suite("roc_auc_score").plan.scope("strategies").drawn(strategy, count)


def share(examples, holds):
    return np.mean([bool(holds(example)) for example in examples])


def test_ranking_inputs_have_both_classes_and_mostly_a_tie_across_them():
    examples = drawn(strategies.ranking_inputs())
    assert all(set(y) == {0, 1} and len(set(scores)) < len(scores) for y, scores in examples)
    assert share(examples, lambda e: set(e[1][e[0] == 0]) & set(e[1][e[0] == 1])) > 0.7
    assert share(examples, lambda e: len(set(e[1])) > 1) > 0.3


def test_labels_are_the_given_two_and_invalid_ones_never_binary():
    assert all(set(y) == {"a", "b"} for y in drawn(strategies.binary_labels(5, ("a", "b"))))
    examples = drawn(strategies.invalid_labels(5))
    assert all(len(y) == 5 and len(set(y)) == 3 for y in examples)
    assert 0 < share(examples, lambda y: (y % 1).any()) < 1


def test_weights_are_whole_or_fractional_and_never_all_zero():
    assert all((w > 0).all() for w in drawn(strategies.weights(4)))
    examples = drawn(strategies.weights(4, zeros=True))
    assert all(w.any() and (w >= 0).all() for w in examples)
    assert share(examples, lambda w: (w == 0).any()) > 0.3
    assert 0 < share(examples, lambda w: (w % 1).any()) < 1


def test_powers_reach_every_branch_and_never_the_gap():
    powers = np.array(drawn(strategies.tweedie_powers()))
    branches = np.searchsorted([0, 1, 2], powers) + np.searchsorted([0, 1, 2], powers, "right")
    assert set(branches) == {0, 1, 3, 4, 5, 6}


@pytest.mark.parametrize("power", [0, *POWERS])
def test_tweedie_inputs_lie_in_the_domain_and_reach_its_edge(power):
    examples = drawn(strategies.tweedie_inputs(power), 80)
    assert all(np.isfinite(mean_tweedie_deviance(*pair, power=power)) for pair in examples)
    assert (share(examples, lambda pair: (pair[0] == 0).any()) > 0.2) == (power < 2)
    assert (share(examples, lambda pair: (pair[0] < 0).any()) > 0.2) == (power <= 0)


@pytest.mark.parametrize("power", POWERS)
def test_scikit_learn_refuses_all_that_lies_outside_the_domain(power):
    for pair in drawn(strategies.outside_tweedie_domain(power), 50):
        with pytest.raises(ValueError, match="can only be used on"):
            mean_tweedie_deviance(*pair, power=power)


def test_an_ensemble_flattens_row_by_row():
    examples = drawn(strategies.ensembles(st.just(np.array([0, 1, 1]))), 50)
    assert {members.shape for _, members in examples} == {(3, s) for s in range(1, 6)}
    y, flat = strategies.flatten(np.array([0, 1]), np.array([[1, 2], [3, 4]]))
    assert (y.tolist(), flat.tolist()) == ([0, 0, 1, 1], [1, 2, 3, 4])


def has_a_tie(values):
    return len(np.unique(values)) < values.size


@pytest.mark.parametrize(
    "name",
    [
        "amounts",
        "binary_scores",
        "class_labels",
        "counts",
        "forecasts",
        "partitions",
        "probabilities",
    ],
)
def test_a_domain_gives_finite_columns_of_each_length_that_is_asked_for(name):
    examples = drawn(getattr(strategies, name)(min_size=4, max_size=6), 40)
    assert {(len(y), len(p)) for y, p in examples} == {(4, 4), (5, 5), (6, 6)}
    assert all(np.isfinite(column).all() for example in examples for column in example)


@pytest.mark.parametrize("name", ["probabilities", "binary_scores"])
def test_scores_have_both_classes_and_often_tie(name):
    examples = drawn(getattr(strategies, name)())
    assert all(set(y) == {0, 1} for y, _ in examples)
    assert 0.3 < share(examples, lambda e: has_a_tie(e[1])) < 0.9
    scores = np.concatenate([scores for _, scores in examples])
    assert (scores.min() >= 0) == (scores.max() <= 1) == (name == "probabilities")


@pytest.mark.parametrize("zeros", [True, False])
def test_counts_lie_near_their_size_and_only_the_truth_may_be_zero(zeros):
    truth, predicted = np.hstack(drawn(strategies.counts(zeros=zeros, size=100), 50))
    values = np.append(truth[truth != 0], predicted)
    assert 20 <= values.min() < values.max() <= 500
    assert (truth == 0).any() == zeros


def test_amounts_have_both_signs_zeros_and_perfect_predictions():
    truth, predicted = np.hstack(drawn(strategies.amounts(), 50))
    assert set(np.sign(truth)) == set(np.sign(predicted)) == {-1, 0, 1}
    assert 0 < np.mean(truth == predicted) < 0.5


def test_forecasts_have_their_members_near_the_truth_and_often_tied():
    examples = drawn(strategies.forecasts(members=4), 50)
    assert all(p.shape == (len(y), 4) and abs(p.T - y).max() <= 5 for y, p in examples)
    assert 0.3 < share(examples, lambda e: any(map(has_a_tie, e[1]))) < 0.9


@pytest.mark.parametrize("classes", [2, 5, 60])
def test_each_class_is_both_true_and_predicted(classes):
    examples = drawn(strategies.class_labels(classes, 3 * classes, classes), 40)
    assert all(set(y) == set(p) == set(range(classes)) for y, p in examples)
    assert 0.1 < np.mean(np.equal(*np.hstack(examples))) < 0.9


def test_partitions_number_their_parts_from_zero_and_may_differ_in_how_many():
    examples = drawn(strategies.partitions(parts=4), 100)
    assert all(set(labels) == set(range(labels.max() + 1)) for e in examples for labels in e)
    assert max(labels.max() for example in examples for labels in example) == 3
    assert share(examples, lambda e: e[0].max() != e[1].max()) > 0.3
