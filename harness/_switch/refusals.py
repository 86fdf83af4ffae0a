"""What scikit-learn takes and a shipped kernel refuses. The tests of `scan` hold it to both."""

import ast
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from ..properties import metrics
from .literals import UNKNOWN

ORDINARY = ([0, 1, 1], [0, 1, 1])  # data on which to try a call's options
AVERAGED = ("f1_score", "fbeta_score", "jaccard_score", "precision_score", "recall_score")
TAKE_NEGATIVE_WEIGHTS = (
    "average_precision_score",
    "brier_score_loss",
    "dcg_score",
    "mean_gamma_deviance",
    "mean_poisson_deviance",
    "mean_tweedie_deviance",
    "ndcg_score",
)
# scikit-learn takes a sparse matrix of points, or of indicators if `average` allows several labels.
OF_MATRICES = (
    *AVERAGED,
    *("precision_recall_fscore_support", "accuracy_score", "zero_one_loss"),
    *("cosine_similarity", "euclidean_distances"),
)
SPARSE, NOT_FINITE, NEGATIVE_WEIGHT = "a sparse matrix", "NaN", "a negative weight"


class Refusal(NamedTuple):
    message: str  # the kernel's
    is_shared: bool  # scikit-learn refuses the call too


def refused_data(name: str, keywords: Mapping[str, ast.expr]) -> list[str]:
    """The forms of data that a call with these keywords may pass."""
    options = {k: v.value if isinstance(v, ast.Constant) else v for k, v in keywords.items()}
    forms = [NOT_FINITE] * (name == "auc")
    average = options.get(
        "average", "binary" if name in AVERAGED and UNKNOWN not in options else None
    )
    if name in OF_MATRICES and average != "binary":
        forms.append(SPARSE)
    if name not in TAKE_NEGATIVE_WEIGHTS and options.get("sample_weight") is not None:
        forms.append(NEGATIVE_WEIGHT)
    return forms


def refusal(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Refusal | None:
    """Runs the shipped kernel. None if it answers."""
    kernel = getattr(import_module("..kernels", __package__), name)
    if (message := _error(kernel, arguments, keywords)) is None:
        return None
    return Refusal(
        message, _error(metrics.load(name).oracle.reference.source, arguments, keywords) is not None
    )


def _error(
    function: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            function(*arguments, **keywords)
    except Exception as error:
        return str(error)
    return None
