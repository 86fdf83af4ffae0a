from churn.dispatch import METRICS


def test_a_perfect_ranking_scores_1():
    assert METRICS["average_precision"]([0, 1], [0.2, 0.9]) == 1
