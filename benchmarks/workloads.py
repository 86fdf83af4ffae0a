"""The work that is measured: seeded input, our call, the baseline's, and the targets."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import baselines
import numpy as np
import peer_calls
from sklearn import metrics

from metricgate import kernels

Input = tuple[np.ndarray, np.ndarray]
Call = Callable[[], Any]

MEMBERS, CLASSES = 20, 10
HALF_THE_MEMORY = 0.5


@dataclass(frozen=True)
class Workload:
    name: str
    make_input: Callable[[int], Input]  # from a number of rows to the two arrays
    ours: Callable
    baseline: Callable
    target: float | None = None  # the least speed-up over the baseline, at a million rows
    memory_target: float | None = None  # the greatest share of the baseline's peak memory
    peers: dict[str, Callable] = field(default_factory=dict)
    weighted: bool = False
    tolerance: float = 1e-9
    ranks: bool = False  # so a bare sort of its scores is timed too
    sorts_target: float | None = None  # the most time, in such sorts

    def bound(self, function: Callable, rows_of_input: Input) -> Call:
        """`function` as a call with no arguments."""
        if not self.weighted:
            return partial(function, *rows_of_input)
        weight = np.random.default_rng(1).uniform(0.5, 2, len(rows_of_input[0]))
        return partial(function, *rows_of_input, sample_weight=weight)


def scored(rows: int, prevalence: float = 0.5, decimals: int | None = None) -> Input:
    """Labels, and probabilities from a scorer with a ROC AUC near 0.76."""
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < prevalence).astype(np.int64)
    scores = 1 / (1 + np.exp(0.5 - rng.normal(y)))
    return y, scores if decimals is None else scores.round(decimals)


def amounts(rows: int, zeros: bool) -> Input:
    """Truth and predicted means. With `zeros`, the truth is counts, about 40% of them 0."""
    rng = np.random.default_rng(0)
    mu = rng.lognormal(0, 0.5, rows)
    return rng.poisson(mu).astype(float) if zeros else rng.gamma(2, mu / 2), mu


def ensemble(rows: int) -> Input:
    """`rows` predictions in all, so that the input is as large as the other metrics'."""
    rng = np.random.default_rng(0)
    return rng.normal(size=rows // MEMBERS), rng.normal(size=(rows // MEMBERS, MEMBERS))


def predicted_classes(rows: int, classes: int = CLASSES) -> Input:
    rng = np.random.default_rng(0)
    y, guess = rng.integers(classes, size=(2, rows))
    return y, np.where(rng.random(rows) < 0.7, y, guess)


def class_probabilities(rows: int) -> Input:
    rng = np.random.default_rng(0)
    return rng.permutation(rows) % CLASSES, rng.dirichlet(np.ones(CLASSES), rows)


def scored_labels(rows: int) -> Input:
    """`rows` cells in all. Each row has a positive and a negative."""
    y, scores = (each.reshape(-1, CLASSES) for each in scored(rows))
    y[::2, :2], y[1::2, :2] = (0, 1), (1, 0)
    return y, scores


def predicted_labels(rows: int) -> Input:
    y, scores = scored_labels(rows)
    return y, (scores > 0.5).astype(np.int64)


def one_hot(rows: int) -> Input:
    y, proba = class_probabilities(rows // CLASSES)
    return np.eye(CLASSES, dtype=np.int64)[y], proba


def point_sets(rows: int, dtype: type = np.float64, queries: int = 0) -> Input:
    """`rows` pairs of points with 64 features."""
    rng, first = np.random.default_rng(0), queries or math.isqrt(rows)
    x, y = (rng.normal(size=(count, 64)).astype(dtype) for count in (first, rows // first))
    return x, y


def curve_points(rows: int) -> Input:
    x, y = np.random.default_rng(0).random((2, rows))
    return np.sort(x), y


def namesake(
    name: str, make_input: Callable[[int], Input], target: float = 1, **options: Any
) -> Workload:
    """No slower than scikit-learn's function of the same name, and in no more memory."""
    theirs = metrics if hasattr(metrics, name) else metrics.pairwise
    both = (partial(getattr(home, name), **options) for home in (kernels, theirs))
    shown = ", ".join([name, *(f"{option}={value}" for option, value in options.items())])
    return Workload(shown, make_input, *both, target, 1)


def average_precision(name: str, sorts: float | None, **scoring: float) -> Workload:
    return Workload(
        f"AP, {name}",
        partial(scored, **scoring),
        kernels.average_precision_score,
        metrics.average_precision_score,
        memory_target=HALF_THE_MEMORY,
        peers={
            "scors": peer_calls.scors_average_precision,
            "polars-ds": peer_calls.polars_average_precision,
        },
        ranks=True,
        sorts_target=sorts,
    )


def roc_auc(name: str, sorts: float | None, **scoring: float) -> Workload:
    return Workload(
        f"ROC AUC, {name}",
        partial(scored, **scoring),
        kernels.roc_auc_score,
        metrics.roc_auc_score,
        peers={"scors": peer_calls.scors_roc_auc, "polars-ds": peer_calls.polars_roc_auc},
        ranks=True,
        sorts_target=sorts,
    )


def tweedie(power: float, target: float | None) -> Workload:
    return Workload(
        f"Tweedie, power {power}",
        partial(amounts, zeros=1 <= power < 2),
        partial(kernels.mean_tweedie_deviance, power=power),
        partial(metrics.mean_tweedie_deviance, power=power),
        target,
        HALF_THE_MEMORY,
    )


def weighted(work: Workload) -> Workload:
    # polars-ds takes no weights.
    peers = {name: call for name, call in work.peers.items() if name != "polars-ds"}
    name = f"{work.name}, weighted"
    return replace(work, name=name, target=None, sorts_target=None, peers=peers, weighted=True)


def isotonic(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return kernels.isotonic_calibration(y, scores)(scores)


def platt(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return kernels.platt_calibration(y, scores)(scores)


def learning_curve(y: np.ndarray, scores: np.ndarray) -> list[list[float | None]]:
    fitted = [step for step in kernels.learning_curve(y, scores).steps if step.fit]
    arms = [arm for step in fitted for arm in (step.train, step.ahead)]
    return [[arm.roc, arm.pr, arm.brier, arm.tn, arm.fp, arm.fn, arm.tp] for arm in arms]


AP_RARE = average_precision("5% positives", 2, prevalence=0.05)
AP = average_precision("50% positives", 4)
AP_TIED = average_precision("5% positives, 2 decimals", None, prevalence=0.05, decimals=2)
AP_TIED_EVEN = average_precision("50% positives, 2 decimals", None, decimals=2)
ROC_RARE = roc_auc("5% positives", 2, prevalence=0.05)
ROC = roc_auc("50% positives", 4)
TWEEDIE = [tweedie(0, None), tweedie(1, 1.5), tweedie(1.5, 1.3), tweedie(2, 1.5)]
BRIER = Workload("Brier", scored, kernels.brier_score_loss, metrics.brier_score_loss)
CRPS = Workload(
    f"CRPS, {MEMBERS} members (against numpy)",
    ensemble,
    kernels.crps_ensemble,
    baselines.crps,
    peers={"scoringrules": peer_calls.scoringrules_crps},
)
ISOTONIC = Workload("isotonic, fit and apply", scored, isotonic, baselines.isotonic)
# scikit-learn's optimiser stops early, so the two fits agree to a few digits only.
PLATT = Workload("Platt, fit and apply", scored, platt, baselines.platt, 2, 1, tolerance=1e-3)
CURVE = Workload(
    "learning curve, 10 isotonic steps", scored, learning_curve, baselines.learning_curve, 3
)

AVERAGED = ("precision_score", "recall_score", "f1_score", "jaccard_score")
OF_A_TABLE = (
    "balanced_accuracy_score",
    "confusion_matrix",
    "matthews_corrcoef",
    "cohen_kappa_score",
)
ERRORS = (
    *("mean_squared_error", "root_mean_squared_error", "mean_absolute_error", "r2_score"),
    *("mean_absolute_percentage_error", "mean_squared_log_error", "mean_pinball_loss"),
)
NAMESAKES = [
    namesake("accuracy_score", predicted_classes, 5),
    *(namesake(name, predicted_classes, 12) for name in OF_A_TABLE),
    *(namesake(name, predicted_classes, 12, average="macro") for name in AVERAGED),
    namesake("fbeta_score", predicted_classes, 12, beta=2, average="macro"),
    namesake("precision_recall_fscore_support", predicted_classes, 12),
    namesake("log_loss", class_probabilities, 4),
    namesake("roc_auc_score", class_probabilities, multi_class="ovr"),
    *(namesake(name, partial(amounts, zeros=False)) for name in ERRORS),
    *(
        replace(namesake(name, scored), ranks=True)
        for name in ("roc_curve", "precision_recall_curve")
    ),
    namesake("auc", curve_points),
]


def of_form(form: str, name: str, make_input: Callable[[int], Input], **options: Any) -> Workload:
    work = namesake(name, make_input, **options)
    tolerance = 1e-5 if "float32" in form else work.tolerance
    return replace(work, name=f"{work.name}, {form}", memory_target=None, tolerance=tolerance)


def fewer(make_input: Callable[[int], Input], share: int = CLASSES) -> Callable[[int], Input]:
    return lambda rows: make_input(max(rows // share, 100))


POINTS = {
    "square": point_sets,
    "square, float32": partial(point_sets, dtype=np.float32),
    "10 queries": partial(point_sets, queries=10),
    "10 queries, float32": partial(point_sets, dtype=np.float32, queries=10),
}
RANKINGS = ("roc_auc_score", "average_precision_score")
NAMESAKES += [
    namesake("zero_one_loss", predicted_classes, 5),
    namesake("roc_auc_score", scored, max_fpr=0.1),
    of_form("multilabel", "accuracy_score", predicted_labels),
    *(of_form("multilabel", "f1_score", predicted_labels, average=a) for a in ("macro", "samples")),
    *(of_form("multilabel", name, scored_labels) for name in RANKINGS),
    *(
        of_form("1,000 rows", name, fewer(scored_labels, 100), average="samples")
        for name in RANKINGS
    ),
    of_form("multiclass", "roc_auc_score", fewer(class_probabilities), multi_class="ovo"),
    *(
        of_form("multiclass", n, fewer(class_probabilities))
        for n in (RANKINGS[1], "brier_score_loss")
    ),
    of_form("one-hot", "log_loss", one_hot),
    *(
        of_form("10 items", name, scored_labels, **ties)
        for name in ("dcg_score", "ndcg_score")
        for ties in ({}, {"ignore_ties": True})
    ),
    *(
        of_form(form, name, make_input)
        for name in ("cosine_similarity", "euclidean_distances")
        for form, make_input in POINTS.items()
    ),
]

METRICS = [AP, ROC, *TWEEDIE, BRIER]
WEIGHTED = [weighted(work) for work in METRICS]
OTHERS = [CRPS, ISOTONIC, PLATT, CURVE]

LARGE = [AP_RARE, AP, AP_TIED, AP_TIED_EVEN, ROC_RARE, ROC, *TWEEDIE, BRIER, *WEIGHTED, *OTHERS]
LARGE += NAMESAKES
SMALL = [
    *(replace(work, target=10, memory_target=None, ranks=False) for work in METRICS + WEIGHTED),
    *(replace(work, target=None, memory_target=None) for work in OTHERS),
]
SCALED = [AP_RARE, *METRICS, weighted(AP), *OTHERS]
