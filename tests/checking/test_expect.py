"""A convention of the user's own is checked, wherever its situation is met."""

import functools
import json
import math
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics as reference

import metricgate
from metricgate import kernels
from metricgate._api import GivenCandidate
from metricgate.engine.judges import first_failure
from metricgate.engine.observe import observe

AP, AUC, PRFS = "average_precision_score", "roc_auc_score", "precision_recall_fscore_support"


class Undefined(ArithmeticError):
    pass


def check(function, metric, **options):
    return metricgate.check(function, metric, isolate=False, budget="quick", **options)


def failed(result):
    return {check.id for check in result.checks if check.status == "fail"}


def give(outcome):
    if isinstance(outcome, type):
        raise outcome("our own words")
    return outcome


def when_it_warns(function, outcome, most_rows=math.inf):
    """The function, with another outcome where it announces its convention."""

    @functools.wraps(function)
    def changed(y_true, y_pred, **keywords):
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = function(y_true, y_pred, **keywords)
        is_meant = any(issubclass(each.category, UserWarning) for each in caught)
        is_meant |= isinstance(result, float) and math.isnan(result)
        return give(outcome) if is_meant and len(y_true) <= most_rows else result

    return changed


def when_it_says(function, words, outcome, most_rows=math.inf):
    @functools.wraps(function)
    def changed(y_true, y_pred, **keywords):
        try:
            return function(y_true, y_pred, **keywords)
        except ValueError as error:
            if words(str(error), np.asarray(y_pred)) and len(y_true) <= most_rows:
                return give(outcome)
            raise

    return changed


def is_nan(message, y_pred):
    return y_pred.dtype.kind == "f" and y_pred.shape[1:] < (2,) and np.isnan(y_pred).any()


def is_third_class(message):
    return "binary" in message and "nan" not in message and "inf" not in message


def binary_roc_auc(y_true, y_score, sample_weight=None):
    return kernels.roc_auc_score(y_true, y_score, sample_weight=sample_weight)


def rand_or_nan(labels_true, labels_pred):
    result = reference.adjusted_rand_score(labels_true, labels_pred)
    parts = {len(np.unique(labels)) for labels in (labels_true, labels_pred)}
    return math.nan if parts in ({1}, {len(labels_true)}) else result


def curve_with_zeros(y_true, y_score):
    *rates, thresholds = reference.roc_curve(y_true, y_score)
    return *map(np.nan_to_num, rates), thresholds


def scores_or_error(y_true, y_pred, average=None):
    return when_it_warns(getattr(reference, PRFS), Undefined)(y_true, y_pred, average=average)


def precision_with(outcome, **limit):
    return when_it_warns(kernels.average_precision_score, outcome, **limit)


def with_every_convention():
    function = when_it_says(precision_with(math.nan), is_nan, TypeError)
    return when_it_says(function, lambda message, y_pred: "empty" in message, math.nan)


@pytest.mark.parametrize(
    ("function", "metric", "expect"),
    [
        (
            with_every_convention(),
            AP,
            {
                "degenerate.no_positives": math.nan,
                "errors.empty": "nan",
                "errors.nan_prediction": TypeError,
            },
        ),
        (precision_with(Undefined), AP, {"degenerate.no_positives": "ArithmeticError"}),
        (
            when_it_says(
                when_it_warns(binary_roc_auc, 0.5),
                lambda m, _: is_third_class(m),
                KeyError,
            ),
            AUC,
            {"degenerate.one_class": 0.5, "errors.not_binary": "KeyError"},
        ),
        (rand_or_nan, "adjusted_rand_score", {"degenerate.no_room_for_chance": "nan"}),
        (curve_with_zeros, "roc_curve", {"degenerate.one_class": 0}),
        (scores_or_error, PRFS, {"degenerate.absent_classes": Undefined}),
        (
            when_it_says(kernels.mean_gamma_deviance, lambda m, _: "strictly" in m, math.inf),
            "mean_gamma_deviance",
            {"errors.outside_domain": "inf"},
        ),
        (
            when_it_says(kernels.brier_score_loss, lambda *_: True, Undefined),
            "brier_score_loss",
            {"errors.exception_type": "Undefined"},
        ),
    ],
)
@pytest.mark.slow
def test_a_convention_that_is_held_everywhere_passes_every_group(function, metric, expect):
    result = check(function, metric, expect=expect)
    assert result.passed, result
    assert {c.id for c in result.checks if c.expected and c.status == "pass"} == set(expect)
    assert all(f"EXPECTED {name}: " in str(result) for name in expect)


def test_one_that_is_held_only_on_few_rows_fails():
    function = when_it_says(precision_with(math.nan, most_rows=100), is_nan, 0.0, most_rows=100)
    expect = {"degenerate.no_positives": "nan", "errors.nan_prediction": 0}
    result = check(function, AP, expect=expect, only=["degenerate", "errors"])
    assert failed(result) == {"degenerate.many_rows", "errors.nan_prediction"}


def test_one_that_is_not_held_on_a_column_of_a_table_fails():
    def function(y_true, y_score):
        outcome = 7.0 if np.shape(y_true)[1:] > (1,) else math.nan
        return precision_with(outcome)(y_true, y_score)

    result = check(function, AP, expect={"degenerate.no_positives": "nan"})
    assert failed(result) == {"degenerate.your_conventions"}


def test_one_that_is_held_only_in_one_dtype_fails():
    def in_float64(message, y_pred):
        return is_nan(message, y_pred) and y_pred.dtype == np.float64

    function = when_it_says(binary_roc_auc, in_float64, 0.0)
    result = check(function, AUC, expect={"errors.nan_prediction": 0}, only="errors")
    assert failed(result) == {"errors.combined"}


def test_one_that_is_not_held_on_another_checks_input_fails():
    def function(labels_true, labels_pred):
        is_list = isinstance(labels_true, list)
        return (reference.adjusted_rand_score if is_list else rand_or_nan)(labels_true, labels_pred)

    expect = {"degenerate.no_room_for_chance": "nan"}
    result = check(function, "adjusted_rand_score", expect=expect, only=["degenerate", "interface"])
    assert failed(result) == {"degenerate.your_conventions"}


@pytest.mark.parametrize(
    ("wrong", "right", "metric", "name", "value", "shown"),
    [
        (precision_with(0.0), precision_with(math.nan), AP, "degenerate.no_positives", "nan", ""),
        (precision_with(KeyError), precision_with(0.5), AP, "degenerate.no_positives", "0.5", ""),
        (
            precision_with(KeyError),
            precision_with(Undefined),
            AP,
            "degenerate.no_positives",
            "Undefined",
            "raises ",
        ),
        (
            precision_with(0.0),
            with_every_convention(),
            AP,
            "errors.nan_prediction",
            "TypeError",
            "raises ",
        ),
        (reference.roc_curve, curve_with_zeros, "roc_curve", "degenerate.one_class", "0.0", ""),
        (scores_or_error, lambda *_, **__: (0, 0, 0, None), PRFS, "errors.nan_label", "0.0", ""),
    ],
)
def test_a_failure_shows_it_and_has_a_test_that_tells(wrong, right, metric, name, value, shown):
    result = check(
        lambda y_true, y_pred: wrong(y_true, y_pred), metric, expect={name: value}, only=name
    )
    [failure] = [each.failure for each in result.failures]
    assert failure.kind == "different convention"
    assert f"expected {shown}{value}" in " ".join(str(result).split())
    pasted = {}
    exec(str(failure.test), pasted)
    test = pasted[f"test_{name.replace('.', '_')}"]
    pasted["function"] = right
    test()
    pasted["function"] = wrong
    with (
        warnings.catch_warnings(action="ignore"),
        pytest.raises((Exception, pytest.fail.Exception)),
    ):
        test()


def test_it_kills_a_variant_where_an_allowance_does_not():
    name, original = "degenerate.no_positives", precision_with(math.nan)
    request = GivenCandidate(original, AP, {"expect": {name: "nan"}, "only": name})
    with request.running(isolate=False) as run:
        assert run.result().passed
        [only] = run.checks
        variant = run.trial.of(functools.partial(observe, precision_with(0.0)))
        assert first_failure(variant, only.demand, run.items(only)).differs.expected == "nan"


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        (AP, {"expect": {"values.tied_scores": 1}}, "have a right value"),
        (AP, {"expect": {"invariants.bounds": "ValueError"}}, "have a right value"),
        ("brier_score_loss", {"expect": {"degenerate.one_class": "nan"}}, "have a right value"),
        (PRFS, {"expect": {"degenerate.absent_classes": "nan"}}, "--option"),
        (AP, {"expect": {"degenerate.many_rows": "nan"}}, "name one of those"),
        (AP, {"expect": {"degenerate": "nan"}}, "names one check"),
        (AP, {"expect": {"degenerate.no_positive": "nan"}}, "Did you mean"),
        (AP, {"expect": {"errors.empty": "None"}}, "name of an exception"),
        (AP, {"expect": {"errors": {"empty": 1}}}, "in quotes"),
        (AP, {"expect": {"errors.empty": 1}, "allow": {"errors": "why"}}, "Keep one"),
    ],
)
def test_what_cannot_be_expected_is_an_error(metric, options, message):
    with pytest.raises(metricgate.CannotRun, match=message):
        check(lambda y_true, y_pred: 0.0, metric, **options)


def test_the_flag_covers_groups_of_data_and_saved_failures(cli, write):
    write(
        "m.py",
        """
        from metricgate import kernels
        def roc_auc_score(y_true, y_score):
            result = kernels.roc_auc_score(y_true, y_score)
            return 0.5 if result != result else result
        """,
    )
    write("d.csv", "g,y,score\na,1,0.9\na,0,0.2\nb,0,0.4\nb,0,0.3\n")
    words = "check m:roc_auc_score --data d.csv --group g --only values.your_data --budget quick"
    assert cli(words).status == 1
    assert cli(f"{words} --expect degenerate.one_class=0.5 --json r.json").status == 0
    report = json.loads(Path("r.json").read_text())
    assert report["options"]["expect"] == {"degenerate.one_class": "0.5"}
    assert [check.get("expected") for check in report["checks"]] == [None, "0.5"]
    assert "CHECK=VALUE" in cli(f"{words} --expect degenerate.one_class").err


def test_powers_on_a_metric_without_one_get_a_note():
    text = str(check(kernels.roc_auc_score, AUC, powers="1..2", only="degenerate.one_class"))
    assert "--powers was ignored" in text
    assert "Only these powers" not in text
