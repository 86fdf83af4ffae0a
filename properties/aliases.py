"""What people call the metrics, and what to suggest for a name that is none of ours."""

import difflib
import re
from collections.abc import Sequence

from ..model.errors import CannotRun

NEAR = 0.8  # difflib's measure, which a slip of a letter or two stays above
# Beside each name without its ending "_score".
ALIASES = {
    "accuracy_score": "acc",
    "adjusted_mutual_info_score": "ami adjusted_mutual_information",
    "adjusted_rand_score": "ari adjusted_rand_index",
    "average_precision_score": "ap auprc aupr pr_auc auc_pr",
    "balanced_accuracy_score": "bacc balanced_acc mean_acc mean_accuracy macc mca uar",
    "cohen_kappa_score": "kappa cohens_kappa qwk quadratic_weighted_kappa",
    "cosine_similarity": "cosine",
    "crps_ensemble": "crps",
    "euclidean_distances": "euclidean",
    "f1_score": "f_score f_measure dice",
    "fbeta_score": "f_score f_measure f2",
    "jaccard_score": "iou miou jaccard_index",
    "label_ranking_average_precision_score": "lrap",
    "log_loss": "cross_entropy binary_cross_entropy bce nll",
    "matthews_corrcoef": "mcc matthews",
    "mean_absolute_error": "mae",
    "mean_absolute_percentage_error": "mape",
    "mean_gamma_deviance": "gamma gamma_deviance",
    "mean_pinball_loss": "pinball pinball_loss quantile_loss",
    "mean_poisson_deviance": "poisson poisson_deviance",
    "mean_squared_error": "mse",
    "mean_squared_log_error": "msle",
    "mean_tweedie_deviance": "tweedie tweedie_deviance",
    "median_absolute_error": "medae mdae",
    "mutual_info_score": "mutual_information",
    "normalized_mutual_info_score": "nmi normalized_mutual_information",
    "precision_recall_curve": "pr_curve",
    "precision_recall_fscore_support": "prf prfs",
    "precision_score": "ppv",
    "r2_score": "r_squared r²",
    "rand_score": "rand_index",
    "recall_score": "sensitivity tpr",
    "roc_auc_score": "auroc auc_roc auc_score",
    "roc_curve": "roc",
    "root_mean_squared_error": "rmse",
    "root_mean_squared_log_error": "rmsle",
    # Beyond scikit-learn.
    "recall_at_k": "recall@k recall",
    "precision_at_k": "precision@k precision p@k",
    "hit_rate_at_k": "hit_rate hit_rate@k hits@k hit@k hr@k hr hit hits hit_ratio success",
    "reciprocal_rank": "mrr mrr@k rr mean_reciprocal_rank recip_rank",
    "average_precision_at_k": "map map@k ap@k apk mean_average_precision ap average_precision",
    "ndcg_at_k": "ndcg@k ndcg",
    "expected_calibration_error": "ece",
    "maximum_calibration_error": "mce",
    "calibration_curve": "reliability_curve reliability_diagram",
    "ks_statistic": "ks kolmogorov_smirnov ks_2samp",
    "equal_error_rate": "eer",
    "best_f1": "max_f1 f1_max fmax f1",
    "tpr_at_fpr": "tpr@fpr recall_at_fpr tar_at_far tpr",
    "pearsonr": "pearson pearson_correlation pcc plcc",
    "spearmanr": "spearman spearman_correlation srcc rho",
    "kendalltau": "kendall kendalls_tau krcc tau",
    "smape": "symmetric_mape",
    "wape": "wmape",
    "interval_coverage": "picp coverage",
    "interval_score": "winkler winkler_score",
    "population_stability_index": "psi",
    "concordance_index": "c_index concordance harrell_c",
    "dice_score": "dice_coefficient dsc",
    "mean_iou": "miou",
    "box_iou": "iou bbox_iou",
    "psnr": "peak_signal_noise_ratio",
    "word_error_rate": "wer",
    "character_error_rate": "cer",
    "token_f1": "squad_f1 f1",
    "perplexity": "ppl",
}
# The parts of a result that has several, each with its names.
THRESHOLDS = "thresholds|threshold|thresh|thr|cutoffs|cutoff"
FPR, TPR = "fprs|fpr|false_positive_rate", "tprs|tpr|true_positive_rate|sensitivity"
PRECISION, RECALL = "precisions|precision|prec|p", "recalls|recall|rec|r"
PARTS = {
    "calibration_curve": "prob_true|true|fraction|frac|observed|accuracy|accuracies|acc|"
    "actual|rate prob_pred|predicted|pred|confidence|confidences|conf|mean_prob",
    "class_likelihood_ratios": "positive|plus|pos negative|minus|neg",
    "confusion_matrix_at_thresholds": f"tns|tn fps|fp fns|fn tps|tp {THRESHOLDS}",
    "det_curve": f"{FPR}|far fnrs|fnr|false_negative_rate|frr {THRESHOLDS}",
    "homogeneity_completeness_v_measure": "homogeneity|h completeness|c v_measure|v",
    "precision_recall_curve": f"{PRECISION} {RECALL} {THRESHOLDS}",
    "precision_recall_fscore_support": f"{PRECISION} {RECALL} fscore|f1|fbeta|f support",
    "roc_curve": f"{FPR}|x {TPR}|y {THRESHOLDS}",
}
# The cells of a result that is a square table, row by row.
CELLS = {
    "confusion_matrix": "tn|true_negative|true_negatives fp|false_positive|false_positives "
    "fn|false_negative|false_negatives tp|true_positive|true_positives"
}
# The last point of a curve, where it has no threshold and many leave it out.
ENDS = {"precision_recall_curve": (1, 0)}
# Other names of a keyword, and words in a name that state the value of one.
KEYWORDS = {
    "sample_weight": ("w", "weight", "weights", "sample_weights", "wts", "row_weights", "exposure"),
    "alpha": ("q", "quantile", "tau", "level"),
    "average": ("avg", "averaging", "mode", "reduction"),
    "beta": ("b",),
    "k": ("top_k", "top_n", "n", "at", "cutoff"),
    "metric": ("distance",),
    "pos_label": ("positive", "positive_label", "positive_class", "pos_class", "pos"),
    "weights": ("weighting", "weight_type"),
}
VALUES: dict[tuple[str, object], tuple[str, ...]] = {
    ("average", None): ("per_class", "per_label", "by_class", "classwise"),
    ("average", "macro"): ("macro", "miou", "mean_iou"),
    ("weights", "quadratic"): ("quadratic", "qwk"),
    ("normalize", "true"): ("normalized", "normalised"),
}
# Words in the name of a result that do not say which metric it is.
FILLERS = {
    *("value", "score", "scores", "result", "overall", "estimate", "point", "statistic", "coef"),
    *("mean", "avg", "average", "averaged", "error", "loss", "index", "at", "k", "m"),
    *("test", "val", "eval", "metric", "metrics", "summary"),
}


def refuse_unknown_metric(name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise CannotRun(f"Unknown metric {name!r}. {advice(name, known)}")


def advice(name: str, known: Sequence[str]) -> str:
    spelled: dict[str, list[str]] = {}
    for metric in known:
        for each in dict.fromkeys(map(_bare, spellings(metric))):
            spelled.setdefault(each, []).append(metric)
    near = difflib.get_close_matches(_bare(name), spelled, n=1, cutoff=NEAR)
    # One letter makes another abbreviation, so a short name must match whole.
    if near and (near[0] == _bare(name) or len(near[0]) > 6):
        return f"Did you mean {' or '.join(map(repr, spelled[near[0]]))}?"
    return "`metricgate list` shows the metrics."


def spellings(metric: str) -> list[str]:
    short = metric.partition("_score")[0]
    return [metric, short, *ALIASES.get(metric, "").split()]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"@\d+$", "@k", str(name)).rpartition(".")[2].lower())
