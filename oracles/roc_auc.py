"""ROC AUC: the share of pairs of a positive and a negative that are in order, a tie as half."""

from fractions import Fraction

from sklearn.metrics import roc_auc_score

from ..model.case import Case
from .bounds import FloatType, share_magnitude
from .oracle import Oracle
from .rational import Exact, greater_label, weight_by_score


def _exact(case: Case) -> Fraction | None:
    positives: Exact = 0
    negatives: Exact = 0
    twice_in_order: Exact = 0
    for _, hits, misses in weight_by_score(greater_label(case), case):
        twice_in_order += hits * (2 * negatives + misses)
        positives, negatives = positives + hits, negatives + misses
    pairs = positives * negatives
    return Fraction(twice_in_order) / (2 * pairs) if pairs else None


def _magnitude(case: Case, floats: FloatType) -> float:
    positive, weights = greater_label(case), case.weights
    positives, negatives = weights[positive].sum(), weights[~positive].sum()
    if not positives or not negatives:
        return 1.0
    # The rank-sum formula subtracts P (P + 1) / 2 from a sum of ranks, and divides by P N.
    rank_sum = 1 + max(positives / negatives, negatives / positives)
    return share_magnitude(weights, min(positives, negatives), floats, least=float(rank_sum))


ORACLE = Oracle(roc_auc_score, _exact, _magnitude)
