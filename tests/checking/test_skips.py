"""A skip hides no wrong number, and a pass says what the function cannot replace."""

import functools
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from suites import run_of, run_pasted_test

import metricgate
from metricgate import kernels
from metricgate._reports import severity
from metricgate.properties import metrics

pytestmark = pytest.mark.filterwarnings("ignore")
MAE = "mean_absolute_error"


def statuses(function, metric, *only, **options):
    result = run_of(function, metric, only=only, budget="quick", **options).result()
    return {check.id: check.status for check in result.checks}, severity.answer(result)


def flattens(y_true, y_score, *, sample_weight=None):
    if np.shape(y_true) == np.shape(y_score):
        y_true, y_score = np.ravel(y_true), np.ravel(y_score)
    return kernels.average_precision_score(y_true, y_score, sample_weight=sample_weight)


def flattens_only_long_input(y_true, y_score):
    return (flattens if len(y_true) > 1000 else kernels.average_precision_score)(y_true, y_score)


def flattens_only_two_labels(y_true, y_pred):
    if np.shape(y_true)[1:] == (2,):
        y_true, y_pred = np.ravel(y_true), np.ravel(y_pred)
    if np.ndim(y_true) > 1:
        raise ValueError("One label a row.")
    return kernels.accuracy_score(y_true, y_pred)


@pytest.mark.parametrize(
    ("function", "metric", "check"),
    [
        (flattens, "average_precision_score", "interface.multilabel"),
        (flattens_only_long_input, "average_precision_score", "extremes.large_multilabel"),
        (flattens_only_two_labels, "accuracy_score", "interface.multilabel"),
    ],
)
def test_a_wrong_number_on_a_further_form_fails(function, metric, check):
    assert statuses(function, metric, check)[0] == {check: "fail"}


def test_a_refused_form_and_a_lacking_keyword_are_named_in_the_first_lines():
    def binary(y_true, y_score):
        if np.ndim(y_score) > 1:
            raise ValueError("One score a row.")
        return kernels.average_precision_score(y_true, y_score)

    only = ("values.tied_scores", "interface.multi*")
    found, answer = statuses(binary, "average_precision_score", *only)
    assert found["interface.multilabel"] == "skipped"
    assert answer.endswith(
        "It cannot replace calls that pass average, pos_label or sample_weight, or that have "
        "multiclass or multilabel input."
    )
    _, answer = statuses(flattens, "average_precision_score", *only, contract="kernel")
    assert answer.endswith("It was not asked for multiclass or multilabel input.")


def test_a_function_that_takes_everything_lacks_nothing():
    _, answer = statuses(kernels.mean_absolute_error, MAE, "values", "interface.*output*")
    assert answer == "Right on ordinary input. No check fails."


def plain(y_true, y_pred):
    return np.mean(np.abs(y_true - y_pred))


def has_a_typo(y, p, **more):
    if "sample_weight" in more:
        return np.average(np.abs(y - p), weight=more["sample_weight"])
    return plain(y, p)


def hands_numpy_the_wrong_name(y, p, **more):
    if "sample_weight" in more:
        return np.average(np.abs(y - p), sample_weight=more["sample_weight"])
    return plain(y, p)


def refuses_only_short_input(y, p, **more):
    return plain(y, p) if len(y) > 50_000 else plain(y, p, **more)


def forwards(y, p, **more):
    return plain(y, p, **more)


def refuses_any(y, p, **more):
    if more:
        raise ValueError(f"Unknown: {list(more)}")
    return plain(y, p)


def refuses_by_name(y, p, sample_weight=None):
    if sample_weight is not None:
        raise NotImplementedError("No weights.")
    return plain(y, p)


def takes_only_counts(y, p, sample_weight=None):
    if sample_weight is not None and sample_weight.dtype.kind != "i":
        raise TypeError("Weights must be counts.")
    return np.mean(np.abs(y - p) * (1 if sample_weight is None else sample_weight))


def takes_only_shares(y, p, sample_weight=None):
    if sample_weight is not None and not np.isclose(sample_weight.sum(), 1):
        raise NotImplementedError("Weights must add up to 1.")
    return np.mean(np.abs(y - p) * (1 if sample_weight is None else sample_weight))


@pytest.mark.parametrize(
    "function",
    [
        has_a_typo,
        hands_numpy_the_wrong_name,
        refuses_only_short_input,
        takes_only_counts,
        takes_only_shares,
    ],
)
def test_an_accident_is_no_refusal_of_a_keyword(function):
    found, _ = statuses(function, MAE, "values.small_inputs", "weights", contract="kernel")
    assert "fail" in found.values()


@pytest.mark.parametrize("function", [forwards, refuses_any, refuses_by_name])
def test_a_keyword_that_is_refused_on_purpose_is_named(function):
    found, answer = statuses(function, MAE, "values", "weights", contract="kernel")
    assert "fail" not in found.values()
    assert "cannot replace calls that pass sample_weight or multioutput" in answer


def old(y, p, sample_weight=None, scale=1):
    return scale * np.average(np.abs(y - p), weights=sample_weight)


def old_with_any_keyword(y, p, **more):
    return np.average(np.abs(y - p), weights=more.get("sample_weight"))


def moves_one(y, p, scale=1, sample_weight=None):
    return scale * np.average(np.abs(y - p), weights=sample_weight)


def loses_one(y, p, sample_weight=None):
    return np.average(np.abs(y - p), weights=sample_weight)


def names_one(y, p, sample_weight=None, *, scale=1):
    return old(y, p, sample_weight, scale)


def swallows_one(y, p, sample_weight=None, **more):
    return old(y, p, sample_weight)


def drops_one(y, p, *others, **more):
    return old(y, p, more.get("sample_weight"), more.get("scale", 1))


@functools.wraps(old)
def hides_one(y, p, sample_weight=None):
    return old(y, p, sample_weight)


def old_that_reads_one(y, p, **more):
    return more.get("scale", 1) * np.abs(y - p).mean()


def compared(new, reference, **options):
    only = ["interface.parameters", "values.small_inputs"]
    given = {"inputs": "amounts", "only": only, "budget": "quick"} | options
    return metricgate.check(new, against=reference, isolate=False, **given)


@pytest.mark.parametrize(
    ("new", "reference", "said"),
    [
        (plain, old, "takes sample_weight, and the function does not"),
        (loses_one, old, "takes scale, and the function does not"),
        (plain, old_with_any_keyword, "takes sample_weight, and the function does not"),
        (moves_one, old, "passes sample_weight as argument 3"),
        (names_one, old, "passes scale as argument 4"),
        (drops_one, old, "passes sample_weight as argument 3"),
        (swallows_one, old, "takes scale, and the function does not"),
        (plain, old_that_reads_one, "takes scale, and the function does not"),
    ],
)
def test_losing_a_parameter_of_the_old_function_fails(new, reference, said):
    result = compared(new, reference)
    [failed] = result.failures
    assert failed.id == "interface.parameters" and said in str(result)
    test = failed.failure.test._replace(imports="")
    with pytest.raises(AssertionError):
        run_pasted_test(test, new, new.__name__)
    run_pasted_test(test, old, new.__name__)


def test_a_parameter_that_was_only_swallowed_or_is_claimed_at_one_value_is_not_lost():
    assert compared(plain, lambda y, p, **more: np.abs(y - p).mean())
    result = compared(loses_one, old, option={"scale": 1})
    assert result and "cannot replace calls that pass scale" in result.to_dict()["answer"]


def test_a_result_that_the_next_call_overwrites_fails():
    shared = {}

    def fresh(y, p):
        return {"error": plain(y, p)}

    def refills(y, p):
        shared["error"] = np.abs(y - p).mean()
        return shared

    [failed] = compared(refills, fresh, only="interface.repeated_calls").failures
    assert "keeps state" in failed.failure.cause.text
    test = failed.failure.test._replace(imports="")
    with pytest.raises(AssertionError):
        run_pasted_test(test, refills, "function")
    run_pasted_test(test, fresh, "function")


def graded(order, ordered):
    def grade(y, p):
        grades = np.where(np.abs(y - p) > 1, "high", "low")
        return pd.Series(pd.Categorical(grades, order, ordered))

    return grade


def test_the_order_of_categories_counts():
    rising, by_name = ["low", "high"], ["high", "low"]
    only = {"only": "values"}
    assert compared(graded(rising, True), graded(rising, True), **only)
    assert not compared(graded(by_name, True), graded(rising, True), **only)
    result = compared(graded(by_name, False), graded(rising, False), **only)
    assert result and "list of categories" in result.to_dict()["answer"]


def test_columns_that_are_only_taken_by_position_move_no_parameter():
    def by_position(y, p, /, sample_weight=None, scale=1):
        return scale * np.average(np.abs(y - p), weights=sample_weight)

    result = compared(by_position, old)
    assert result and any("y has no keyword, p has no keyword" in note for note in result.notes)


def test_an_integer_too_large_for_a_float_in_the_source_is_no_crash():
    def capped(y_true, y_pred, most=10**400):
        return np.abs(y_true[:most] - y_pred).mean()

    found, _ = statuses(capped, MAE, "values", contract="kernel")
    assert "pass" in found.values() and "fail" not in found.values()


def test_a_wrapper_takes_only_what_it_names():
    assert "takes scale, and the function does not" in str(compared(hides_one, old))


def test_a_number_in_place_of_one_for_each_output_is_explained_without_a_crash():
    def pooled(y_true, y_pred, **more):
        return float(np.average(np.abs(y_true - y_pred), weights=more.get("sample_weight")))

    assert not metricgate.check(pooled, MAE, contract="kernel", budget="quick", isolate=False)


def old_that_passes_them_on(y, p, **more):
    return np.mean(np.abs(y - p), **more)


def with_attrs(series):
    series.attrs["n"] = 1
    return series


def has_another_default(y, p, sample_weight=None, scale=2):
    return old(y, p, sample_weight, scale)


def test_a_default_among_gathered_keywords_is_compared():
    def capped(y, p, **more):
        return min(plain(y, p), more.get("cap", 10)) if more.get("clip") else plain(y, p)

    def capped_later(y, p, **more):
        return min(plain(y, p), more.get("cap", 100)) if more.get("clip") else plain(y, p)

    assert "The default of cap is 100" in str(compared(capped_later, capped, only="values"))


def test_a_pass_names_the_calls_whose_keywords_would_act_otherwise():
    result = compared(plain, old_that_passes_them_on)
    assert result and "calls that pass other keywords (**more)" in result.to_dict()["answer"]
    result = compared(plain, lambda y, p, *more: np.mean(np.abs(y - p), *more))
    assert result and "calls that pass more arguments" in result.to_dict()["answer"]
    result = compared(has_another_default, old, option={"scale": 3})
    assert result and "calls that leave out scale" in result.to_dict()["answer"]
    assert "The default of scale is 2" in str(result)
    result = compared(lambda truth, p: np.abs(truth - p).mean(), lambda y, p: np.abs(p - y).mean())
    assert result and any("would break: here y is truth." in note for note in result.notes)


def converting(function):
    @functools.wraps(function)
    def wrapper(*columns, **keywords):
        return function(*(np.asarray(each)[:, None] for each in columns), **keywords)

    return wrapper


@pytest.mark.parametrize(
    ("old", "new", "swap", "misread"),
    [
        (lambda y, p: np.mean(y - p), lambda p, y: np.mean(p - y), False, ("y", "p")),
        (lambda y, p: np.mean(y - p), lambda p, x: np.mean(p - x), False, ("p",)),
        (lambda y, p: np.mean(y - p), lambda *a, **k: np.mean(a[0] - a[1]), False, ("y", "p")),
        (lambda y, p: np.mean(y - p), lambda *a, p=0: np.mean(a[0] - [*a, p][1]), False, ()),
        (lambda y, p: np.mean(y * p), converting(lambda y, p: np.mean(y * p)), False, ("p",)),
        (lambda y, p: np.mean(y - p), lambda p, y: np.mean(y - p), True, ()),
        (lambda y, p: np.mean(y + p), lambda p, y: np.mean(p + y), False, ("p",)),
    ],
)
def test_columns_that_act_otherwise_by_name_are_stated(old, new, swap, misread):
    result = compared(new, old, swap=swap)
    assert result.passed and tuple(result.lacks.misread) == misread
    assert ("by name" in result.to_dict()["answer"]) == bool(misread)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("was", "now", "lost"),
    [
        (Counter, dict, "type Counter"),
        (dict, Counter, ""),
        (dict, lambda d: dict(reversed(d.items())), "order of labels"),
        (lambda d: pd.Series(d, name="n"), pd.Series, "name 'n'"),
        (lambda d: pd.Series(d).rename_axis("k"), pd.Series, "index name 'k'"),
        (
            lambda d: pd.DataFrame([d]).rename_axis(index="k"),
            lambda d: pd.DataFrame([d]).rename_axis(columns="k"),
            "index name 'k'",
        ),
        (
            lambda d: pd.Series({(0, 1): d["a"]}).rename_axis(["k", None]),
            lambda d: pd.Series({(0, 1): d["a"]}).rename_axis([None, "k"]),
            "index name 'k'",
        ),
        (pd.Series, lambda d: pd.Series(d, name="n"), ""),
        (
            lambda d: {"at": np.array([d["a"]])},
            lambda d: {"at": np.ones(1) * d["a"]},
            "dtype int64",
        ),
        (lambda d: np.array([d["a"] > 0]), lambda d: np.array([d["a"] > 0]) * 1, "dtype bool"),
        (lambda d: np.array([d["a"]]), lambda d: np.array([d["a"]], np.uint32), "dtype int64"),
        (lambda d: d["a"], lambda d: d["a"] / 1, "integers"),
        (lambda d: defaultdict(list, d), lambda d: defaultdict(int, d), "default for other keys"),
        (lambda d: with_attrs(pd.Series(d)), pd.Series, "attrs['n']"),
        (lambda d: d["a"] / 1, lambda d: np.float32(d["a"]), ""),
    ],
)
def test_a_pass_names_what_the_result_has_lost_beside_its_values(was, now, lost):
    def counts(y, p):
        return {"a": int(np.sum(y > p)), "b": len(y)}

    result = compared(lambda y, p: now(counts(y, p)), lambda y, p: was(counts(y, p)))
    assert result and result.lacks.traits == (lost,) * bool(lost)
    assert (f"rely on the result's {lost}" in result.to_dict()["answer"]) == bool(lost)


def test_counts_as_floats_are_named_beside_scikit_learn_too():
    def floats(y, p):
        return kernels.confusion_matrix(y, p) / 1

    _, answer = statuses(floats, "confusion_matrix", "values", contract="kernel")
    assert "rely on the result's dtype int64" in answer


def test_an_error_of_another_class_is_named():
    def raising(error):
        def function(y, p):
            if len(y) < 2:
                raise error
            return plain(y, p)

        return function

    result = compared(raising(KeyError), raising(ValueError), only="errors.outside_the_contract")
    assert result and "calls that catch ValueError" in result.to_dict()["answer"]


def test_inputs_that_only_the_new_function_answers_are_never_passed_over_in_silence():
    def up_to(error):
        def function(y, p):
            if len(y) > 500:
                raise error
            return np.abs(y - p).sum() / len(y)

        return function

    given = {"contract": "kernel", "only": ["values.small_inputs", "extremes.large_inputs"]}
    result = compared(plain, up_to(ValueError), **given)
    assert result and "raises on some valid inputs, so nothing was compared there" in str(result)
    with pytest.raises(metricgate.CannotRun, match="raised RecursionError"):
        compared(plain, up_to(RecursionError), **given)
    with pytest.raises(metricgate.CannotRun, match="raised ModuleNotFoundError"):
        compared(plain, up_to(ModuleNotFoundError), **given)


def test_a_keyword_that_the_reference_lacks_too_is_not_named():
    _, answer = statuses(kernels.mean_gamma_deviance, "mean_gamma_deviance", "values")
    assert "cannot replace" not in answer


def test_a_copy_of_a_metric_has_all_its_checks():
    for metric in map(metrics.load, metrics.names()):
        assert [check.id for check in metric.checks] == [c.id for c in replace(metric).checks]
