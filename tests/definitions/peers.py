"""The libraries that each definition is held to, each as a function of plain arguments."""

import numpy as np


def _trec_eval(measure, of_all):
    def peer(retrieved, grades, k=None):
        import pytrec_eval

        name = of_all if k is None else f"{measure}.{k}"
        ranked = [*dict.fromkeys(retrieved)]  # a run cannot repeat an id
        if not ranked or not grades:
            return 0.0  # such a query has no line in the files
        if measure == "recip_rank":  # it has no cut-off
            name, ranked = measure, ranked[:k]
        run = {str(each): -float(at) for at, each in enumerate(ranked)}
        judged = {str(each): int(grade) for each, grade in grades.items()}
        name = name.format(len(ranked))
        [value] = (
            pytrec_eval.RelevanceEvaluator({"q": judged}, {name}).evaluate({"q": run}).values()
        )
        return next(iter(value.values()))

    return peer


def calibration_curve(y_true, y_prob, n_bins=10):
    from sklearn.calibration import calibration_curve

    return calibration_curve(y_true, y_prob, n_bins=n_bins, pos_label=1)


def _gaps(y_true, y_prob, n_bins):
    return np.abs(np.subtract(*calibration_curve(y_true, y_prob, n_bins)))


def expected_calibration_error(y_true, y_prob, n_bins=10):
    bins = np.searchsorted(np.linspace(0, 1, n_bins + 1)[1:-1], y_prob)
    rows = np.unique(bins, return_counts=True)[1]
    return np.average(_gaps(y_true, y_prob, n_bins), weights=rows)


def maximum_calibration_error(y_true, y_prob, n_bins=10):
    return _gaps(y_true, y_prob, n_bins).max()


def ks_statistic(y_true, y_score):
    from scipy.stats import ks_2samp

    return ks_2samp(y_score[y_true == 1], y_score[y_true == 0], method="asymp").statistic


def _scipy(name):
    def peer(x, y):
        from scipy import stats

        return getattr(stats, name)(x, y).statistic

    return peer


def _series(**columns):
    import pandas as pd

    frame = pd.DataFrame(columns)
    return frame.assign(unique_id=0, ds=frame.index)


def _forecast(name):
    def peer(y_true, y_pred):
        from utilsforecast import losses

        return getattr(losses, name)(_series(y=y_true, model=y_pred), ["model"])["model"].item()

    return peer


def _scaled_forecast(name):
    def peer(y_true, y_pred, y_train, season=1):
        from utilsforecast import losses

        frame = _series(y=y_true, model=y_pred)
        return getattr(losses, name)(frame, ["model"], season, _series(y=y_train))["model"].item()

    return peer


def interval_coverage(y_true, lower, upper):
    from utilsforecast import losses

    frame = _series(**{"y": y_true, "model-lo-90": lower, "model-hi-90": upper})
    return losses.coverage(frame, ["model"], 90)["model"].item()


def interval_score(y_true, lower, upper, alpha=0.1):
    import scoringrules

    return np.mean(scoringrules.interval_score(y_true, lower, upper, alpha, backend="numpy"))


def concordance_index(time, event, score):
    from lifelines.utils import concordance_index

    return concordance_index(time, score, event)


def _jiwer(name):
    def peer(references, hypotheses):
        import jiwer

        return getattr(jiwer, name)(references, hypotheses)

    return peer


def _tensors(*arrays):
    import torch

    return [torch.tensor(np.array(array)) for array in arrays]


def _segmentation(name, **options):
    def peer(y_true, y_pred, num_classes=2):
        from torchmetrics.functional import segmentation

        masks = [mask.long() for mask in _tensors(y_pred, y_true)]
        scores = getattr(segmentation, name)(*masks, num_classes, input_format="index", **options)
        return scores.mean().numpy()

    return peer


def psnr(y_true, y_pred, data_range=255):
    from torchmetrics.functional.image import peak_signal_noise_ratio

    return peak_signal_noise_ratio(*_tensors(y_pred, y_true), float(data_range)).numpy()


def perplexity(logits, target, ignore_index=None):
    from torchmetrics.functional.text import perplexity

    return perplexity(*_tensors(logits, target), ignore_index).numpy()


def token_f1(references, hypotheses):
    from torchmetrics.functional.text import squad

    given = [{"prediction_text": text, "id": str(at)} for at, text in enumerate(hypotheses)]
    right = [{"answers": {"text": [text]}, "id": str(at)} for at, text in enumerate(references)]
    return (squad(given, right)["f1"] / 100).numpy()


# By the module that each needs.
PEERS = {
    "pytrec_eval": {
        "recall_at_k": _trec_eval("recall", "set_recall"),
        "precision_at_k": _trec_eval("P", "set_P"),
        "hit_rate_at_k": _trec_eval("success", "success.{}"),
        "reciprocal_rank": _trec_eval("recip_rank", ""),
        "average_precision_at_k": _trec_eval("map_cut", "map"),
        "ndcg_at_k": _trec_eval("ndcg_cut", "ndcg"),
    },
    "sklearn": {
        each.__name__: each
        for each in (calibration_curve, expected_calibration_error, maximum_calibration_error)
    },
    "scipy": {"ks_statistic": ks_statistic}
    | {name: _scipy(name) for name in ("pearsonr", "spearmanr", "kendalltau")},
    "utilsforecast": {
        "smape": _forecast("smape"),
        "wape": _forecast("nd"),
        "mase": _scaled_forecast("mase"),
        "rmsse": _scaled_forecast("rmsse"),
        "interval_coverage": interval_coverage,
    },
    "scoringrules": {"interval_score": interval_score},
    "lifelines": {"concordance_index": concordance_index},
    "jiwer": {"word_error_rate": _jiwer("wer"), "character_error_rate": _jiwer("cer")},
    "torchmetrics": {
        "dice_score": _segmentation("dice_score", average="macro"),
        "mean_iou": _segmentation("mean_iou"),
        "psnr": psnr,
        "perplexity": perplexity,
        "token_f1": token_f1,
    },
}
