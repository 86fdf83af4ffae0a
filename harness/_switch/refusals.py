"""What scikit-learn takes and a shipped kernel refuses. The tests of `scan` hold it to both."""

import warnings
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

# The values of an option that every shipped kernel refuses.
REFUSED = {"average": "samples", "multi_class": "ovo"}
ORDINARY = ([0, 1, 1], [0, 1, 1])  # data on which to try a call's options
AVERAGED = ("f1_score", "fbeta_score", "jaccard_score", "precision_score", "recall_score")
ALL_SCORES = "precision_recall_fscore_support"
TAKE_NEGATIVE_WEIGHTS = (
    "average_precision_score",
    "brier_score_loss",
    "mean_gamma_deviance",
    "mean_poisson_deviance",
    "mean_tweedie_deviance",
)
MULTILABEL, MULTICLASS, ONE_HOT = "multilabel input", "multiclass input", "one-hot truth"
TWO_COLUMNS, NOT_FINITE, NEGATIVE_WEIGHT = (
    "two columns of probabilities",
    "NaN",
    "a negative weight",
)
ALWAYS = {
    "accuracy_score": (MULTILABEL,),
    "auc": (NOT_FINITE,),
    "average_precision_score": (MULTILABEL, MULTICLASS),
    "brier_score_loss": (MULTICLASS, ONE_HOT, TWO_COLUMNS),
    "log_loss": (ONE_HOT,),
    "roc_auc_score": (MULTILABEL,),
}


class Refusal(NamedTuple):
    message: str  # the kernel's
    is_shared: bool  # scikit-learn refuses the call too


def refused_data(name: str, options: Mapping[str, object]) -> list[str]:
    """The forms of data, given these options. Any other object stands for an unknown value."""
    forms = list(ALWAYS.get(name, ()))
    average = options.get("average", "binary" if name in AVERAGED else None)
    if name in (*AVERAGED, ALL_SCORES) and average != "binary":
        forms.append(MULTILABEL)
    if name in ("precision_recall_curve", "roc_curve") and options.get("pos_label") is not None:
        forms.append(MULTICLASS)
    if name not in TAKE_NEGATIVE_WEIGHTS and options.get("sample_weight") is not None:
        forms.append(NEGATIVE_WEIGHT)
    return forms


def refusal(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Refusal | None:
    """Runs the shipped kernel. None if it answers."""
    if (message := _error("..kernels", name, arguments, keywords)) is None:
        return None
    return Refusal(message, _error("sklearn.metrics", name, arguments, keywords) is not None)


def _error(
    module: str, name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> str | None:
    functions = import_module(module, __package__)
    try:
        with warnings.catch_warnings(action="ignore"):
            getattr(functions, name)(*arguments, **keywords)
    except Exception as error:
        return str(error)
    return None
