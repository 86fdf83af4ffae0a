"""One of each way of being called, with the settings that must be found."""

from dataclasses import dataclass

import numpy as np

from metricgate import kernels


def _counts(y_true, y_pred, classes):
    table = np.zeros((classes, classes))
    np.add.at(table, (y_true, y_pred), 1)
    return table.diagonal(), table.sum(axis=1), table.sum(axis=0)


def _ratio(part, whole):
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def report(y_true, y_pred, num_classes):
    hits, true, predicted = _counts(y_true, y_pred, num_classes)
    precision, recall = _ratio(hits, predicted).mean(), _ratio(hits, true).mean()
    scores = _ratio(2 * hits, true + predicted)
    macro = 2 * precision * recall / (precision + recall or 1)
    return {"macro_f1": macro, "per_class": dict(zip("abc", scores, strict=False))}


def macro_f1(predictions, labels, class_names):
    hits, true, predicted = _counts(labels, predictions, len(class_names))
    return _ratio(2 * hits, true + predicted).mean()


def f1_of_true_classes(y_true, y_pred):
    return kernels.f1_score(y_true, y_pred, labels=np.unique(y_true), average="macro")


def two_averages(y_true, y_pred):
    weighted = kernels.f1_score(y_true, y_pred, average="weighted")
    return {"f1_micro": np.mean(y_true == y_pred), "f1_macro": weighted}


def four_keys(y_true, y_pred):
    errors = y_true - y_pred
    squared = np.mean(errors**2)
    fit = 1 - squared / np.var(y_true, ddof=1)
    return {"mae": np.abs(errors).mean(), "mse": squared, "rmse": squared**0.5, "r2_score": fit}


@dataclass
class Errors:
    bias: float
    rmse: float


def errors_of(actual, forecast):
    return Errors(np.mean(forecast - actual), np.sqrt(np.mean((forecast - actual) ** 2)))


def auc(scores, labels):
    return kernels.roc_auc_score(labels, scores)


def one_against_the_rest(y_true, probabilities):
    columns = enumerate(probabilities.T[: probabilities.shape[1]])
    return np.mean([kernels.roc_auc_score(y_true == at, column) for at, column in columns])


def mae_of_columns(y_true, y_pred):
    return np.abs(y_true[:, 0] - y_pred[:, 0]).mean()


def mae_of_lists(y_true, y_pred):
    if not y_true:
        raise ValueError("There are no rows.")
    return sum(abs(a - b) for a, b in zip(y_true, y_pred, strict=True)) / len(y_true)


def mae_with_weight(y_true, y_pred, weight):
    return np.average(np.abs(y_true - y_pred), weights=weight)


def mae_divides_by_rows(y_true, y_pred, w=None):
    return np.mean(np.abs(y_true - y_pred) * (1 if w is None else w))


def pinball(y, forecast, quantile=0.9):
    return np.mean(np.maximum(quantile * (y - forecast), (quantile - 1) * (y - forecast)))


def roc_points(y_true, y_score):
    fpr, tpr, _ = kernels.roc_curve(y_true, y_score, drop_intermediate=False)
    return list(zip(fpr, tpr, strict=True))


def roc_table(y_true, y_score):
    fpr, tpr, thresholds = kernels.roc_curve(y_true, y_score)
    return {"thresholds": thresholds, "tpr": tpr, "fpr": fpr}


def dcg_of_one_query(relevance, scores):
    _, places, counts = np.unique(-scores, return_inverse=True, return_counts=True)
    discounts = np.append(0, np.cumsum(1 / np.log2(np.arange(len(scores)) + 2)))
    shared = np.diff(discounts[np.append(0, counts.cumsum())]) / counts
    return np.bincount(places, relevance) @ shared


def three_scores(y_true, y_pred):
    hits = np.sum(y_true * y_pred)
    precision, recall = hits / max(y_pred.sum(), 1), hits / max(y_true.sum(), 1)
    f1 = (precision + recall) / 2
    return precision, recall, f1


def swallows(y_true, y_pred, **kwargs):
    return kernels.f1_score(y_true, y_pred, average="macro")


def recall_is_precision(y_true, y_pred):
    return kernels.precision_score(y_true, y_pred)


def top5(y_true, y_score):
    own, places = y_score[np.arange(len(y_true)), y_true, None], np.arange(y_score.shape[1])
    above = (y_score > own) | ((y_score == own) & (places > y_true[:, None]))
    return np.mean(above.sum(axis=1) < 5)


def binary_mcc(y_true, y_pred):
    (tp, fn), (fp, tn) = ([np.sum((y_true == a) & (y_pred == b)) for b in (1, 0)] for a in (1, 0))
    spread = np.sqrt(1.0 * (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return (tp * tn - fp * fn) / spread if spread else 0.0


def f_beta(y_true, y_pred, beta):
    hits, square = np.sum((y_true == 1) & (y_pred == 1)), beta**2
    whole = square * np.sum(y_true == 1) + np.sum(y_pred == 1)
    return (1 + square) * hits / whole if whole else 0.0


MAE, MACRO = "mean_absolute_error", ["average=macro"]
THREE = {"option": MACRO, "classes": 3}
SWALLOWED = ["average", "labels", "pos_label", "sample_weight", "zero_division"]
CASES = [
    (report, "f1_score", False, {**THREE, "with": ["num_classes=3"], "pick": "macro_f1"}),
    (macro_f1, "f1_score", True, {"swap": True, **THREE, "with": ["class_names=[0,1,2]"]}),
    (f1_of_true_classes, "f1_score", False, {"option": MACRO}),
    (two_averages, "f1_score", False, {"option": MACRO, "pick": "f1_macro"}),
    (four_keys, "r2_score", False, {"pick": "r2_score"}),
    (errors_of, "root_mean_squared_error", True, {"pick": "rmse"}),
    (auc, "roc_auc_score", True, {"swap": True}),
    (one_against_the_rest, "roc_auc_score", True, {"option": ["multi_class=ovr"], "classes": 3}),
    (mae_of_columns, MAE, True, {"arrays": "column"}),
    (mae_of_lists, MAE, True, {"arrays": "list"}),
    (mae_with_weight, MAE, True, {"with": ["weight=@sample_weight"]}),
    (mae_divides_by_rows, MAE, False, {"with": ["w=@sample_weight"]}),
    (pinball, "mean_pinball_loss", True, {"with": ["quantile=@alpha"]}),
    (roc_points, "roc_curve", True, {"option": ["drop_intermediate=False"], "pick": "*.0,*.1,_"}),
    (roc_table, "roc_curve", True, {"pick": "fpr,tpr,thresholds"}),
    (dcg_of_one_query, "dcg_score", True, {"arrays": "query"}),
    (three_scores, "f1_score", False, {"pick": "2"}),
    (swallows, "f1_score", True, {"option": MACRO, "ignores": SWALLOWED}),
    (recall_is_precision, "recall_score", False, {}),
    (top5, "top_k_accuracy_score", True, {"option": ["k=5"]}),
    (binary_mcc, "matthews_corrcoef", True, {"classes": 2}),
]
