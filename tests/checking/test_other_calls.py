"""Options as numpy values, other containers, lookalike labels, and tables of one row."""

import inspect

import numpy as np
import pandas as pd
import pytest
from suites import failure_of, quick_result, run_of, run_pasted_test

from metricgate import kernels
from metricgate._reports import severity
from metricgate.engine.plan import example_reading
from metricgate.properties import forms

pytestmark = pytest.mark.filterwarnings("ignore")
MAE = "mean_absolute_error"


def labels_only_as_a_list(y_true, y_pred, labels=None):
    labels = labels if isinstance(labels, list | tuple) else None
    return kernels.confusion_matrix(y_true, y_pred, labels=labels)


def compares_by_identity(y_true, y_pred, normalize=True):
    return kernels.accuracy_score(y_true, y_pred, normalize=normalize is not False)


def weighs_outputs_only_by_a_list(y_true, y_pred, multioutput="uniform_average"):
    multioutput = multioutput if isinstance(multioutput, str | list) else "uniform_average"
    return kernels.mean_absolute_error(y_true, y_pred, multioutput=multioutput)


def pairs_columns_by_name(y_true, y_pred):
    if hasattr(y_true, "columns") and y_true.shape[1] > 1:
        y_pred = y_pred[y_true.columns]
    return kernels.mean_absolute_error(y_true, y_pred)


def subtracts_frames(y_true, y_pred):
    if hasattr(y_true, "columns") and hasattr(y_pred, "columns"):
        return float((y_true - y_pred).abs().sum().sum() / y_true.size)
    return kernels.mean_absolute_error(y_true, y_pred)


def joins_batches(y_true, y_pred):
    if isinstance(y_true, list) and isinstance(y_true[0], np.ndarray):
        y_true, y_pred = np.concatenate(y_true), np.concatenate(y_pred)
    return kernels.r2_score(y_true, y_pred)


def takes_no_table_but_joins_batches(y_true, y_pred):
    if isinstance(y_true, np.ndarray) and y_true.shape[1:] not in ((), (1,)):
        raise ValueError("One output.")
    return joins_batches(y_true, y_pred)


def compares_codes(y_true, y_pred):
    if hasattr(y_true, "cat") and hasattr(y_pred, "cat"):
        y_true, y_pred = y_true.cat.codes, y_pred.cat.codes
    return kernels.accuracy_score(y_true, y_pred)


def casts_to_the_type_of_the_truth(y_true, y_pred):
    y_true = np.asarray(y_true)
    return kernels.accuracy_score(y_true, np.asarray(y_pred).astype(y_true.dtype))


def ignores_case(y_true, y_pred):
    if np.asarray(y_true).dtype.kind == "U":
        y_true, y_pred = np.char.lower(y_true), np.char.lower(y_pred)
    return kernels.accuracy_score(y_true, y_pred)


def compares_tuples_whole(y_true, y_pred):
    if isinstance(y_true, tuple):
        return np.mean(y_true == y_pred)
    return kernels.accuracy_score(y_true, y_pred)


def heeds_the_mask(y_true, y_pred):
    if np.ma.isMaskedArray(y_true):
        return np.abs(y_true - y_pred).mean()
    return kernels.mean_absolute_error(y_true, y_pred)


def takes_nullable_for_objects(y_true, y_pred):
    if not isinstance(getattr(y_true, "dtype", np.dtype(int)), np.dtype):
        y_true = np.asarray(y_true).astype(int)
    return kernels.mean_absolute_error(y_true, y_pred)


def flattens_in_place(y_true, y_pred, multioutput="uniform_average"):
    y_pred = y_pred.ravel("K").reshape(y_pred.shape, order="F" if np.isfortran(y_true) else "C")
    return kernels.r2_score(y_true, y_pred, multioutput=multioutput)


def wraps_only_an_array(y_true, y_pred):
    if isinstance(y_true, pd.Series) and isinstance(y_pred, np.ndarray):
        y_pred = pd.Series(y_pred).reindex(y_true.index)
    return kernels.mean_absolute_error(y_true, y_pred)


def takes_no_table_but_squeezes(y_true, y_pred):
    y_true, y_pred = (np.atleast_1d(np.squeeze(each)) for each in (y_true, y_pred))
    if y_true.ndim > 1:
        raise ValueError("one output only")
    return kernels.root_mean_squared_error(y_true, y_pred)


def r2_takes_no_table_but_squeezes(y_true, y_pred):
    y_true, y_pred = (np.atleast_1d(np.squeeze(each)) for each in (y_true, y_pred))
    if y_true.ndim > 1:
        raise ValueError("one output only")
    return kernels.r2_score(y_true, y_pred)


def squeezes(y_true, y_pred, multioutput="uniform_average"):
    y_true, y_pred = (np.atleast_1d(np.squeeze(each)) for each in (y_true, y_pred))
    multioutput = multioutput if y_true.ndim == 2 else "uniform_average"
    return kernels.root_mean_squared_error(y_true, y_pred, multioutput=multioutput)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("function", "metric", "check", "contract"),
    [
        (labels_only_as_a_list, "confusion_matrix", "numpy_options", "kernel"),
        (compares_by_identity, "accuracy_score", "numpy_options", "drop-in"),
        (weighs_outputs_only_by_a_list, MAE, "numpy_options", "kernel"),
        (pairs_columns_by_name, MAE, "data_frames", "drop-in"),
        (subtracts_frames, MAE, "data_frames", "drop-in"),
        (joins_batches, "r2_score", "lists_of_rows", "drop-in"),
        (takes_no_table_but_joins_batches, "r2_score", "several_outputs", "drop-in"),
        (compares_tuples_whole, "accuracy_score", "other_containers", "drop-in"),
        (heeds_the_mask, MAE, "other_containers", "drop-in"),
        (takes_nullable_for_objects, MAE, "other_containers", "drop-in"),
        (compares_codes, "accuracy_score", "categories", "drop-in"),
        (casts_to_the_type_of_the_truth, "accuracy_score", "string_labels", "drop-in"),
        (casts_to_the_type_of_the_truth, "accuracy_score", "label_types", "drop-in"),
        (ignores_case, "accuracy_score", "string_labels", "drop-in"),
        (flattens_in_place, "r2_score", "memory_order", "kernel"),
        (wraps_only_an_array, MAE, "other_containers", "drop-in"),
        (takes_no_table_but_squeezes, "root_mean_squared_error", "several_outputs", "drop-in"),
        (r2_takes_no_table_but_squeezes, "r2_score", "several_outputs", "drop-in"),
        (squeezes, "root_mean_squared_error", "table_of_one_row", "kernel"),
    ],
)
def test_a_wrong_number_fails_with_a_test_that_shows_it(function, metric, check, contract):
    failure = failure_of(function, metric, f"interface.{check}", contract=contract)
    test = failure.test._replace(imports="")
    with pytest.raises(AssertionError):
        run_pasted_test(test, function, function.__name__)
    run_pasted_test(test, getattr(kernels, metric), function.__name__)


@pytest.mark.parametrize("mishandled", [np.abs, lambda weights: np.maximum(weights, 0)])
def test_a_negative_weight_counts_with_its_sign(mishandled):
    def mse(y_true, y_pred, sample_weight=None):
        weights = None if sample_weight is None else mishandled(sample_weight)
        return kernels.mean_squared_error(y_true, y_pred, sample_weight=weights)

    assert failure_of(mse, "mean_squared_error", "weights.partly_negative").kind == "wrong value"


def test_minus_one_among_indicators_is_no_label():
    def accuracy(y_true, y_pred):
        if np.ndim(y_true) == 2:
            return np.mean((y_true.astype(bool) == y_pred.astype(bool)).all(axis=1))
        return kernels.accuracy_score(y_true, y_pred)

    failure = failure_of(accuracy, "accuracy_score", "interface.signed_indicators")
    assert failure.kind == "wrong value"


def test_a_function_that_gets_no_table_passes_no_check_of_its_memory_order():
    def auc(y_true, y_score):
        assert y_score.ndim == 1
        return kernels.roc_auc_score(y_true, y_score)

    only = "values.ensembles", "interface.memory_order"
    checks = quick_result(auc, "roc_auc_score", *only, contract="kernel").checks
    assert [check.status for check in checks] == ["pass", "skipped"]


def test_scores_in_cells_of_one_element_are_read_as_scikit_learn_reads_them():
    scores = pd.Series(list(np.array([[0.25], [0.75], [0.5]])))
    assert kernels.precision_recall_curve([0, 1, 0], scores)[2].tolist() == [0.25, 0.5, 0.75]


def test_each_form_can_be_named_in_an_example():
    defined = {name for name, each in vars(forms).items() if inspect.isfunction(each)}
    unnamed = defined - {form.__name__ for form in example_reading.FORMS.values()}
    of_arrays = {"frame_of", "records_of", "tuples_of", "joined", "keyed"}  # which a flag chooses
    assert {name for name in unnamed if "tensor" not in name} == {"numpy_option", *of_arrays}


def test_a_table_may_be_returned_as_nested_lists():
    def as_lists(y_true, y_pred):
        return kernels.confusion_matrix(y_true, y_pred).tolist()

    assert quick_result(as_lists, "confusion_matrix", "values").passed


def test_a_pass_says_that_an_array_of_labels_is_refused():
    def refuses(y_true, y_pred, labels=None):
        return kernels.confusion_matrix(y_true, y_pred, labels=labels or None)

    result = run_of(refuses, "confusion_matrix", contract="kernel", budget="quick").result()
    assert result.passed and "like that of interface.numpy_options" in severity.answer(result)


def test_an_array_of_labels_is_not_changed():
    def sorts(y_true, y_pred, labels=None):
        result = kernels.confusion_matrix(y_true, y_pred, labels=labels)
        if isinstance(labels, np.ndarray):
            labels.sort()
        return result

    only = ("interface.numpy_options", "interface.inputs_untouched")
    assert not quick_result(sorts, "confusion_matrix", *only).passed
    assert quick_result(kernels.confusion_matrix, "confusion_matrix", *only).passed
