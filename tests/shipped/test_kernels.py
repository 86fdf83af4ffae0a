"""Where the kernels differ from scikit-learn on purpose, and their edges. Parity is elsewhere."""

import doctest
import importlib
import pkgutil
import warnings
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn import exceptions
from sklearn import metrics as scikit_learn
from suites import quick_result

from metricgate import kernels

pytestmark = pytest.mark.filterwarnings("error")

LARGEST = np.finfo(float).max
RANKINGS = [kernels.average_precision_score, kernels.roc_auc_score]
CLASSIFICATION = [*RANKINGS, kernels.brier_score_loss]
DEVIANCES = [
    kernels.mean_tweedie_deviance,
    kernels.mean_poisson_deviance,
    kernels.mean_gamma_deviance,
]
CALIBRATIONS = [kernels.isotonic_calibration, kernels.platt_calibration]
MULTILABEL = [
    *("accuracy_score", "zero_one_loss", "roc_auc_score", "average_precision_score", "f1_score"),
    *("precision_score", "recall_score", "jaccard_score", "precision_recall_fscore_support"),
]
POWERS = [-2, -1, -0.5, 0, 1, 1.0001, 1.5, 1.9999, 2, 2.0001, 3, 5]


def test_the_examples_in_the_docstrings_hold():
    modules = pkgutil.iter_modules(kernels.__path__, f"{kernels.__name__}.")
    results = [doctest.testmod(importlib.import_module(module.name)) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("power", POWERS)
def test_deviance_is_computed_in_float64(power, dtype):
    y, mu = np.array([1000, 0.3], dtype), np.array([1001, 0.7], dtype)
    wide = kernels.mean_tweedie_deviance(y.astype(float), mu.astype(float), power=power)
    assert kernels.mean_tweedie_deviance(y, mu, power=power) == wide


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="long floats are float64 here")
def test_small_cases_give_the_float_nearest_to_the_right_value():
    def of_ranking(y):
        found = np.cumsum(y).tolist()
        return sum(Fraction(found[i], i + 1) for i in range(len(y)) if y[i]) / found[-1]

    def kappa(y, predicted):
        agreed = Fraction(sum(a == b for a, b in zip(y, predicted, strict=True)), len(y))
        chance = Fraction(sum(a == b for a in y for b in predicted), len(y) ** 2)
        return (agreed - chance) / (1 - chance)

    predicted = [1, 1, 0, 1, 0, 0, 0, 0, 0]
    for y in list(product([0, 1], repeat=9))[1:]:
        assert kernels.average_precision_score(y, -np.arange(9)) == float(of_ranking(y))
        assert kernels.cohen_kappa_score(y, predicted) == float(kappa(y, predicted))
    y, scores = [[0, 1, 1, 0, 0], [0, 0, 1, 1, 1]], [[1, 9, 8, 1, 1], [8, 2, 3, 7, 4]]
    assert kernels.average_precision_score(y, scores, average="micro") == 0.81


def test_brier_is_computed_in_float64():
    proba = np.array([0.1], np.float32)
    assert kernels.brier_score_loss([0], proba) == float(proba[0]) ** 2


def test_float16_scores_do_not_overflow_the_counts():
    y = np.append(np.ones(65_520), 0)
    assert kernels.average_precision_score(y, y.astype(np.float16)) == 1


@pytest.mark.parametrize("weight", [None, [1, 2]])
@pytest.mark.parametrize("metric", RANKINGS)
def test_scores_are_ranked_in_their_own_dtype(metric, weight):
    equal_as_floats = np.array([2**53, 2**53 + 1])
    assert metric([0, 1], equal_as_floats, sample_weight=weight) == 1


@pytest.mark.parametrize(
    "kernel", [*CLASSIFICATION, *DEVIANCES, *CALIBRATIONS, kernels.crps_ensemble]
)
def test_empty_input_is_refused(kernel):
    with pytest.raises(ValueError, match="y_true is empty"):
        kernel([], [])


@pytest.mark.parametrize("weight", [None, []])
def test_an_empty_history_gives_an_empty_curve(weight):
    assert kernels.learning_curve([], [], sample_weight=weight).steps == []


@pytest.mark.parametrize("power", POWERS)
def test_an_exact_prediction_contributes_exactly_zero(power):
    y = [1e-6, 0.1, 3, 1e6]
    assert kernels.mean_tweedie_deviance(y, y, power=power) == 0


@pytest.mark.parametrize("kernel", [kernels.roc_auc_score, *CALIBRATIONS, kernels.learning_curve])
def test_negative_weights_are_refused(kernel):
    with pytest.raises(ValueError, match="sample_weight must not be negative, but holds -1"):
        kernel([0, 1, 1], [0.1, 0.5, 0.9], sample_weight=[1, -1, 2])


@pytest.mark.parametrize(
    ("y", "predicted"), [([0, 1, 2], np.eye(3)), (np.eye(2), np.eye(2))], ids=["classes", "outputs"]
)
@pytest.mark.parametrize("kernel", [*DEVIANCES, *CALIBRATIONS])
def test_multiclass_and_multi_output_input_is_refused(kernel, y, predicted):
    with pytest.raises(ValueError, match=r"(?i)multiclass.* not supported"):
        kernel(y, predicted)


def test_roc_auc_of_one_class_warns_with_a_class_of_its_own():
    with pytest.warns(kernels.UndefinedMetricWarning, match="Only one class") as caught:
        assert np.isnan(kernels.roc_auc_score([1, 1], [0.2, 0.8]))
    [warning] = caught
    assert issubclass(warning.category, UserWarning)
    assert not issubclass(warning.category, exceptions.UndefinedMetricWarning)


@pytest.mark.parametrize("metric", [kernels.brier_score_loss, *DEVIANCES])
def test_weights_that_sum_to_zero_are_a_value_error(metric):
    with pytest.raises(ValueError, match="sample_weight sums to 0"):
        metric([1, 2], [0.2, 0.8], sample_weight=[1, -1])


@pytest.mark.parametrize("metric", CLASSIFICATION)
def test_labels_as_bytes_are_a_value_error(metric):
    with pytest.raises(ValueError, match="whole-number or string labels"):
        metric([b"a", b"b"], [0.2, 0.8])


@pytest.mark.parametrize("metric", RANKINGS)
def test_scores_as_text_are_a_value_error(metric):
    with pytest.raises(ValueError, match="y_score must hold numbers, not text"):
        metric([0, 1], ["0.2", "0.8"])


@pytest.mark.parametrize("metric", RANKINGS)
def test_huge_scores_leak_no_runtime_warning(metric):
    assert metric([0, 1], [-LARGEST, LARGEST]) == 1


def test_a_running_weight_of_zero_leaks_no_runtime_warning():
    assert kernels.average_precision_score([1, 0, 1], [3, 2, 1], sample_weight=[1, -1, 1]) == 1.5


@pytest.mark.parametrize("calibration", CALIBRATIONS)
def test_calibration_takes_classes_and_gives_float64_probabilities(calibration):
    scores = np.float32([0.2, 0.8])
    proba = calibration([1, 2], scores)(scores)
    np.testing.assert_array_equal(proba, calibration([0, 1], scores)(scores))
    assert proba.dtype == np.float64
    with pytest.raises(ValueError, match="y_true must be binary"):
        calibration([0.1, 0.9], scores)


@pytest.mark.parametrize("bad", [[0.5, np.nan], [0.5, np.inf], [0.5], ["a", "b"], [1j, 2j]])
@pytest.mark.parametrize(
    ("kernel", "argument"),
    [
        (kernels.average_precision_score, "y_score"),
        (kernels.roc_auc_score, "y_score"),
        (kernels.brier_score_loss, "y_proba"),
        (kernels.mean_tweedie_deviance, "y_pred"),
        (kernels.isotonic_calibration, "y_score"),
        (kernels.platt_calibration, "y_score"),
        (kernels.learning_curve, "y_score"),
    ],
)
def test_a_message_names_the_argument(kernel, argument, bad):
    with pytest.raises(ValueError, match=f"^{argument} "):
        kernel([0, 1], bad)
    with pytest.raises(ValueError, match=r"^sample_weight "):
        kernel([0, 1], [0.2, 0.8], sample_weight=bad)


@pytest.mark.parametrize("kernel", CLASSIFICATION + CALIBRATIONS)
def test_a_message_names_the_first_labels_seen(kernel):
    with pytest.raises(ValueError, match=r"^y_true .* has 9, starting with \[0, 1, 2, 3, 4\]"):
        kernel(range(9), [0.5] * 9)


@pytest.mark.parametrize("dtype", [np.float16, np.float64, np.longdouble])
@pytest.mark.parametrize("kernel", [*CLASSIFICATION, *CALIBRATIONS, kernels.learning_curve])
def test_an_infinite_label_is_refused_without_a_warning(kernel, dtype):
    with pytest.raises(ValueError, match=r"^y_true .*inf"):
        kernel(np.array([0, np.inf], dtype), [0.2, 0.8])


@pytest.mark.parametrize("weight", [None, [1, 2]])
@pytest.mark.parametrize("metric", CLASSIFICATION + DEVIANCES)
def test_a_result_is_a_python_float(metric, weight):
    assert type(metric([1, 2], np.float32([0.2, 0.8]), sample_weight=weight)) is float


def test_crps_is_a_python_float():
    assert type(kernels.crps_ensemble([1], [[0, 2]])) is float


@pytest.mark.parametrize("calibration", CALIBRATIONS)
def test_a_map_refuses_another_shape(calibration):
    fit = calibration([0, 1], [0.2, 0.8], shape="forest")
    assert fit([0.5], shape="forest") == pytest.approx([0.5])
    with pytest.raises(ValueError, match=r"fitted for shape='forest' .* under shape='tree'"):
        fit([0.5], shape="tree")
    with pytest.raises(ValueError, match="fitted for shape='forest'"):
        fit([0.5])


@pytest.mark.parametrize(
    "scores",
    [
        [-LARGEST, 0, LARGEST],
        [1.5e308, 1.6e308, 1.7e308],
        [0, 5e-324, 1e-323],
        [2**52, 2**52 + 1, 2**52 + 2],
    ],
)
@pytest.mark.parametrize(
    ("calibration", "expected"),
    [
        (kernels.isotonic_calibration, [0, 1 / 2, 1]),
        (kernels.platt_calibration, [1 / 3, 1 / 2, 2 / 3]),
    ],
)
def test_calibration_is_right_at_any_scale_and_offset(calibration, expected, scores):
    fit = calibration([0, 1], scores[::2])
    assert fit(scores) == pytest.approx(expected)
    lowest, highest = fit([-LARGEST, LARGEST])
    assert 0 <= lowest < highest <= 1


@pytest.mark.parametrize("calibration", CALIBRATIONS)
def test_a_map_of_one_tiny_score_is_level_everywhere(calibration):
    fit = calibration([0, 1], [1e-300, 1e-300])
    assert fit([-LARGEST, 0, LARGEST]) == pytest.approx([0.5] * 3)


@pytest.mark.parametrize(("negatives", "positives"), [(1.25e6, 150), (530, 4.5e6), (6.4e7, 5120)])
def test_platt_reaches_its_targets_when_one_class_is_rare(negatives, positives):
    fit = kernels.platt_calibration([0, 1], [0, 1], sample_weight=[negatives, positives])
    assert fit([0, 1]) == pytest.approx([1 / (negatives + 2), (positives + 1) / (positives + 2)])


def test_isotonic_pools_a_long_rise_that_one_heavy_row_undoes():
    rates = np.linspace(0.1, 0.9, 50)
    y = [1] * 50 + [0] * 51
    scores = [*range(50), *range(51)]
    fit = kernels.isotonic_calibration(y, scores, sample_weight=[*rates, *(1 - rates), 950])
    assert fit(range(51)) == pytest.approx([25 / 1000] * 51)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("rows", [1000, 100_000])
@pytest.mark.parametrize("metric", RANKINGS)
def test_many_tied_negative_float16_scores_are_ranked_rightly(metric, rows, is_weighted):
    random = np.random.RandomState(0)
    y, weights = random.rand(rows) < 0.4, random.rand(rows) if is_weighted else None
    for levels in (3, 30, 1000):
        scores = (-random.randint(levels, size=rows) / 8 - ~y).astype(np.float16)
        right = getattr(scikit_learn, metric.__name__)(y, np.float64(scores), sample_weight=weights)
        assert metric(y, scores, sample_weight=weights) == pytest.approx(right, abs=1e-11)


TAGS, OTHER_TAGS = [[1, 0, 1], [0, 1, 1], [1, 1, 0]], [[1, 0, 0], [0, 1, 1], [0, 1, 1]]
SHARES = [[0.5, 0.25, 0.25], [0.125, 0.75, 0.125], [0.25, 0.25, 0.5]]
DATA = [([0, 1, 1], [0, 1, 0]), ([0, 1, 2], SHARES), (TAGS, OTHER_TAGS), (TAGS, SHARES)]
OPTIONS = [
    {},
    *({"average": average} for average in (None, "macro", "samples")),
    *({"multi_class": kind} for kind in ("ovr", "ovo")),
    *({"sample_weight": weights} for weights in ([1, 2, 3], [0.5, 2.0, 1.0])),
    {"multioutput": "raw_values"},
    {"max_fpr": 0.5},
    {"normalize": False},
]
NAMESAKES = {
    name: function
    for name in kernels.__all__
    if (function := getattr(scikit_learn, name, getattr(scikit_learn.pairwise, name, None)))
}


def types_of(result):
    if isinstance(result, tuple):
        return list(map(types_of, result))
    if isinstance(result, np.ndarray):
        return result.dtype, result.shape
    return float if isinstance(result, np.float64) else type(result)


@pytest.mark.parametrize("name", NAMESAKES)
def test_it_answers_whatever_scikit_learn_answers_and_with_the_same_types(name):
    warnings.simplefilter("ignore")
    answered = 0
    for data, options in product(DATA, OPTIONS):
        options = options | ({"beta": 2} if name == "fbeta_score" else {})
        data = [np.array(each) + any(w in name for w in ("gamma", "poisson")) for each in data]
        try:
            theirs = NAMESAKES[name](*data, **options)
        except (TypeError, ValueError):
            continue
        if name != "auc" or np.ndim(data[0]) == 1:
            assert types_of(getattr(kernels, name)(*data, **options)) == types_of(theirs), options
            answered += 1
    assert answered


@pytest.mark.parametrize("kernel", [kernels.cosine_similarity, kernels.euclidean_distances])
def test_points_give_float32_only_if_both_sets_have_it(kernel):
    narrow = np.float32(SHARES)
    assert kernel(narrow).dtype == kernel(narrow, narrow[:1]).dtype == np.float32
    assert kernel(narrow, SHARES).dtype == kernel(SHARES, narrow).dtype == np.float64


def test_float32_points_are_squared_in_float64():
    far = np.float32([[0, 0], [3, 4]]) + 100_001
    for second in (None, far.copy()):
        assert kernels.euclidean_distances(far, second).tolist() == [[0, 5], [5, 0]]
    huge_and_tiny = np.float32([[2.0**80, 0], [0, 2.0**-90]])
    assert kernels.cosine_similarity(huge_and_tiny).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("name", NAMESAKES)
def test_a_sparse_matrix_is_refused_in_plain_words(name):
    options = {"beta": 2} if name == "fbeta_score" else {}
    with pytest.raises(ValueError, match=r"Sparse input is not supported: pass its .toarray\(\)"):
        getattr(kernels, name)(csr_array(TAGS), csr_array(TAGS), **options)


def test_the_area_of_narrow_integers_does_not_wrap():
    assert kernels.auc(np.int8([0, 100]), np.int8([126, 2])) == 6400


@pytest.mark.parametrize(
    ("weight", "kind"),
    [(True, "i"), (np.uint8(200), "i"), (2**53 - 1, "i"), (2**53, "f"), (1.0, "f")],
)
def test_whole_weights_give_whole_counts_while_floats_hold_them(weight, kind):
    cells = kernels.confusion_matrix([0, 1], [0, 1], sample_weight=[weight] * 2)
    assert (cells.dtype.kind, cells[1, 1]) == (kind, weight)


@pytest.mark.parametrize(
    ("metric", "check"),
    [
        *product(["roc_auc_score"], ["interface.one_vs_rest", "interface.one_vs_one"]),
        *product(["average_precision_score", "brier_score_loss"], ["interface.multiclass"]),
        *product(MULTILABEL, ["interface.multilabel"]),
        ("brier_score_loss", "interface.two_column"),
        ("log_loss", "interface.one_hot_truth"),
        ("log_loss", "interface.several_classes"),
        ("log_loss", "interface.two_columns"),
        ("log_loss", "interface.positive_class_only"),
        ("mean_squared_error", "interface.several_outputs"),
        ("r2_score", "interface.several_outputs"),
    ],
)
def test_further_input_that_the_manual_promises_is_judged_and_not_skipped(metric, check):
    """A refusal of it would only skip its checks, and so pass them."""
    [outcome] = quick_result(getattr(kernels, metric), metric, check).checks
    assert outcome.status == "pass"


@pytest.mark.parametrize("name", ["precision_score", "recall_score", "f1_score", "jaccard_score"])
def test_a_number_names_the_class_that_is_its_text(name):
    kernel, numbers, text = getattr(kernels, name), [0, 1, 1], ["0", "1", "1"]
    assert kernel(text, text, labels=[0, 1], average="macro") == 1
    assert kernel(numbers, numbers, labels=["0", "1"], average="macro") == 1
    assert kernel(["1", "1"], ["1", "1"]) == kernel([1, 1], [1, 1], pos_label="1") == 1


@pytest.mark.parametrize("kernel", [kernels.confusion_matrix, kernels.cohen_kappa_score])
def test_a_table_refuses_labels_of_the_other_kind(kernel):
    for y, labels in (([0, 1], ["0", "1"]), (["0", "1"], [0, 1]), ([0, 1], [0, "other"])):
        with pytest.raises(ValueError, match="At least one of labels must occur"):
            kernel(y, y, labels=labels)


def test_a_repeated_label_counts_at_its_last_place():
    y_true, y_pred, labels = [0, 1, 0, 0], [1, 1, 0, 1], [0, 1, 0]
    cells = kernels.confusion_matrix(y_true, y_pred, labels=labels)
    assert cells.tolist() == [[0, 0, 0], [0, 1, 0], [0, 2, 1]]
    assert kernels.cohen_kappa_score(y_true, y_pred, labels=labels) == pytest.approx(1 / 5)


def test_a_table_of_two_among_many_classes_is_small():
    y = np.arange(100_000)
    assert kernels.confusion_matrix(y, y, labels=[0, 1]).tolist() == [[1, 0], [0, 1]]
    assert kernels.cohen_kappa_score(y, y, labels=[0, 1]) == 1


def test_r2_takes_none_for_the_uniform_average():
    y_true, y_pred = [[0, 0], [1, 1], [2, 2]], [[0, 0], [1, 1], [1, 2]]
    assert kernels.r2_score(y_true, y_pred, multioutput=None) == 0.75


def test_log_loss_sorts_its_labels_and_warns():
    with pytest.warns(UserWarning, match="labels do not ascend"):
        assert kernels.log_loss(["a"], [[0.25, 0.75]], labels=["b", "a"]) == np.log(4)


def test_a_tiny_beta_leaves_the_f_of_a_class_that_is_never_predicted_at_zero():
    assert kernels.fbeta_score([0, 1], [0, 0], beta=1e-9, zero_division=1) == 0
