"""A function is judged as it is meant to be called, and that never gives a pass by itself."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from shapes import (
    by_kind,
    written_blind_4,
    written_blind_5,
    written_blind_6,
    written_blind_10,
    written_blind_11,
)
from suites import failure_of, run_pasted_test

import metricgate
from metricgate import kernels
from metricgate.model.errors import CannotRun

pytestmark = pytest.mark.filterwarnings("ignore")
MAE = "mean_absolute_error"
ONLY = ["values", "weights"]


def checked(function, metric=None, **options):
    options = {"isolate": False, "budget": "quick", "only": "values"} | options
    return metricgate.check(function, metric, **options)


@pytest.mark.parametrize("case", by_kind.CASES, ids=lambda case: case[0].__name__)
def test_the_settings_are_found_and_give_the_right_verdict(case):
    function, metric, is_right, settings = case
    only = ONLY if "sample_weight" in str(settings.get("with")) else "values"
    first = checked(function, metric, only=only)
    assert first.to_dict()["inferred"] == settings and not first.passed
    assert checked(function, metric, only=only, contract="kernel", **settings).passed == is_right


def test_the_first_run_opens_with_the_reading_and_ends_with_a_command_and_a_table(cli, write):
    write("m.py", Path(by_kind.__file__).read_text())
    ran = cli("check m.py:macro_f1 --as f1_score --budget quick --json out.json --junit out.xml")
    opening = "As macro f1_score with 3 classes, with the predictions first, it is right on"
    assert ran.status == 1 and ran.out.splitlines()[1].startswith(opening)
    [_, *words] = json.loads(Path("out.json").read_text())["next"]["command"]
    assert "That hides the wrong values of" in " ".join(ran.out.split())
    assert cli(" ".join(words)).status == 0

    table = ran.out.partition("For the gate, in pyproject.toml:")[2]
    assert tomllib.loads(table)["tool"]["metricgate"]["kernel"][0]["swap"] is True
    write("pyproject.toml", table + 'budget = "quick"\n')
    assert cli("gate --checks-only").status == 0


def test_the_gate_takes_only_written_settings_and_advises_the_others(cli, write):
    write("m.py", Path(by_kind.__file__).read_text())
    table = '[[tool.metricgate.kernel]]\ntarget = "m.py:auc"\nmetric = "roc_auc_score"\n'
    write("pyproject.toml", table + 'budget = "quick"\nonly = "values"\n')
    ran = cli("gate --checks-only")
    assert ran.status == 1 and "swap = true" in ran.out


def test_no_command_is_advised_where_the_function_needs_an_edit(cli, write):
    write("m.py", Path(by_kind.__file__).read_text())
    cli("check m.py:recall_is_precision --as recall_score --budget quick --json out.json")
    assert json.loads(Path("out.json").read_text())["next"]["command"] is None


def test_a_swap_that_no_name_suggests_is_only_another_reading():
    result = checked(lambda a, b: kernels.precision_score(a, b), "recall_score")
    assert not result.inferred.hints and result.inferred.rivals == ((("swap", True),),)
    assert "Another reading fits too, and was not judged: --swap" in repr(result)


def test_a_right_part_does_not_hide_a_wrong_one_of_the_same_name():
    result = checked(by_kind.two_averages, "f1_score")
    assert result.options.pick == "f1_macro" and "--pick f1_micro" in repr(result)


def test_nothing_is_inferred_where_the_written_settings_could_pass():
    assert checked(by_kind.auc, "roc_auc_score", allow={"values": "it is meant"}).passed


def test_an_optional_parameter_is_judged_if_it_acts_as_a_keyword():
    def by_impressions(y_true, y_pred, impressions=None):
        return by_kind.mae_divides_by_rows(y_true, y_pred, impressions)

    def by_scale(y_true, y_pred, scale=None):
        return np.mean(np.abs(y_true - y_pred) / (1 if scale is None else scale))

    def other_side(y_true, y_pred, q=0.5):
        return by_kind.pinball(y_true, y_pred, 1 - q)

    assert not checked(by_impressions, MAE, only=ONLY, contract="kernel")
    assert checked(by_scale, MAE, only=ONLY, contract="kernel").unjudged == ["scale"]
    assert not checked(other_side, "mean_pinball_loss")


@pytest.mark.parametrize(
    ("function", "metric", "options"),
    [
        (by_kind.mae_divides_by_rows, MAE, {"with_": "w=@sample_weight"}),
        (by_kind.dcg_of_one_query, "ndcg_score", {"arrays": "query"}),
        (by_kind.roc_points, "roc_curve", {"pick": "*.1,*.0,_"}),
    ],
)
def test_a_regression_test_makes_the_same_call(function, metric, options):
    result = checked(function, metric, only=ONLY, fail_fast=True, **options)
    with pytest.raises(AssertionError):
        run_pasted_test(result.failures[0].failure.test, function)


def test_a_part_of_a_librarys_result_is_compared_with_a_number():
    def rank_correlation(x, y):
        return np.corrcoef(stats.rankdata(x), stats.rankdata(y))[0, 1]

    settings = {"against": stats.spearmanr, "inputs": "amounts", "only": "values.ordinary_amounts"}
    first = checked(rank_correlation, **settings)
    assert first.to_dict()["inferred"] == {"pick": "statistic"} and not first.failures
    assert checked(rank_correlation, **settings, pick="statistic").passed


def test_an_ignored_keyword_is_stated():
    def swallowing(y_true, y_pred, **kwargs):
        return kernels.mean_absolute_error(y_true, y_pred)

    advice = checked(swallowing, MAE, only=ONLY).to_dict()["next"]
    assert "sample_weight" in advice["settings"]["ignores"] and advice["hides"]
    result = checked(swallowing, MAE, only=ONLY, **advice["settings"])
    assert result.passed and "It ignores multioutput, sample_weight." in repr(result)


@pytest.mark.parametrize(
    "options", [{"ignores": "sample_wieght"}, {"with_": "w=@weight"}, {"pick": "_,_"}]
)
def test_a_setting_that_names_nothing_is_refused(options):
    with pytest.raises(CannotRun):
        checked(by_kind.mae_divides_by_rows, MAE, **options)


def test_a_wrong_value_on_input_that_has_one_is_no_convention():
    def one_without_hits(y_true, y_pred, zero_division="warn"):
        right = kernels.f1_score(y_true, y_pred, zero_division=zero_division)
        return 1.0 if zero_division == 1 and right == 0 else right

    result = checked(one_without_hits, "f1_score", only="degenerate")
    assert "wrong value" in {check.failure.kind for check in result.failures}
    assert "allow" not in result.to_dict()["next"]["settings"]


def argmax_in_uint8(y_true, y_score, k=1):
    best = (y_score.shape[1] - 1 - y_score[:, ::-1].argmax(axis=1)).astype(np.uint8)
    return np.mean(best == y_true)


def clipped_deviance(y_true, y_pred):
    return kernels.mean_gamma_deviance(y_true, y_pred + 3e-4)


def one_rank_off(y_true, y_score):
    ranks = stats.rankdata(y_score)[y_true == 1]
    return (ranks.sum() - len(ranks) * (len(ranks) - 1) / 2) / (len(ranks) * (y_true == 0).sum())


def counted_once(y_true, y_pred):
    table = np.zeros((3, 3))
    table[y_true, y_pred] += 1
    return table


@pytest.mark.parametrize(
    ("function", "metric", "check", "options", "cause"),
    [
        (
            argmax_in_uint8,
            "top_k_accuracy_score",
            "extremes.many_classes",
            {"option": "k=1"},
            "8-bit",
        ),
        (clipped_deviance, "mean_gamma_deviance", "values", {}, "the constant 0.0003"),
        (one_rank_off, "roc_auc_score", "values", {}, "right with `len(ranks) * (len(ranks) + 1)`"),
        (counted_once, "confusion_matrix", "values", {"classes": 3}, "np.add.at"),
    ],
)
def test_a_cause_is_the_edit_that_mends_it(function, metric, check, options, cause):
    result = checked(function, metric, only=check, budget="default", fail_fast=True, **options)
    failure = result.failures[0].failure
    assert cause in failure.cause.text and "test_inference.py, line" in failure.cause.text
    assert bool(failure.wraps_at) == (function is argmax_in_uint8)


def test_the_line_at_which_the_inputs_type_wraps_is_named():
    def absolute(y_true, y_pred):
        rows = len(y_true)
        gaps = y_true - y_pred
        return np.abs(gaps).sum() / rows

    failure = failure_of(absolute, MAE, "interface.integer_dtypes")
    assert failure.wraps_at == f"test_inference.py, line {absolute.__code__.co_firstlineno + 2}"


def test_rows_that_are_dropped_are_not_blamed_on_a_logarithm_of_zero():
    def drops_zeros(y_true, y_pred):
        y, mu = y_true[y_true > 0], y_pred[y_true > 0]
        return 2 * np.mean(y * np.log(y / mu) - y + mu)

    result = checked(drops_zeros, "mean_poisson_deviance")
    assert result.failures and "leave those terms out" not in repr(result)


def test_a_fault_at_one_value_is_not_said_to_need_ties():
    def fails_at_one(y_true, y_proba):
        return kernels.brier_score_loss(y_true, y_proba) * np.exp(np.sum(y_proba == 1))

    assert "with ties" not in repr(checked(fails_at_one, "brier_score_loss", verbose=True))


def test_no_result_can_stand_for_a_part_that_is_not_judged():
    def text(y_true, y_score):
        return {"a": "(not returned)", "b": None}

    assert checked(text, "roc_curve", pick="a,a,a").failures
    assert checked(text, "roc_curve", pick="b,b,_").failures


def test_a_pass_on_some_parts_says_so_in_its_first_sentence():
    def thresholds(y_true, y_score):
        return kernels.roc_curve(y_true, y_score)

    answer = checked(thresholds, "roc_curve", pick="_,_,2").to_dict()["answer"]
    assert answer.startswith("Right on ordinary input, in 1 of the result's 3 parts.")


@pytest.mark.parametrize(
    ("function", "metric"),
    [
        (written_blind_4.ndcg_at_k, "ndcg_score"),  # its k is 10 by default
        (written_blind_4.binary_stats, "precision_score"),  # it takes only 0 and 1
        (by_kind.f_beta, "fbeta_score"),  # it has no branch for an infinite beta
    ],
)
@pytest.mark.sampled
def test_one_advised_command_takes_a_right_function_to_a_pass(function, metric):
    options = {"isolate": False, "budget": "quick", "max_rows": 2000}
    advised = metricgate.check(function, metric, **options).to_dict()["next"]["settings"]
    assert metricgate.check(function, metric, **options, **advised).passed


@pytest.mark.parametrize(
    ("function", "metric"),
    [
        (written_blind_4.query_ndcg, "ndcg_score"),
        (written_blind_4.average_precision, "average_precision_score"),
    ],
)
@pytest.mark.sampled
def test_beside_a_fault_on_ordinary_input_no_formula_is_named_by_chance(function, metric):
    result = checked(function, metric, only=["values", "extremes"], max_rows=120)
    causes = {check.failure.cause for check in result.failures} - {None}
    assert len(causes) == 1


@pytest.mark.parametrize(
    ("function", "metric", "is_right"),
    [
        (written_blind_5.top_hits, "top_k_accuracy_score", False),  # no fixed k=1, but off by one
        (written_blind_5.quantile_loss, "mean_pinball_loss", True),  # symmetric at its default
        (written_blind_5.pr_table, "precision_recall_curve", True),  # downwards, with no end
        (written_blind_11.alert_quality, "fbeta_score", False),  # F2 with terms exchanged, not F0.5
    ],
)
def test_a_reading_neither_hides_a_fault_nor_makes_one(function, metric, is_right):
    assert bool(checked(function, metric).failures) != is_right


def test_no_contract_is_advised_that_hides_a_wrong_branch():
    only = ["values", "interface.positive_class_only", "errors.empty"]
    result = checked(written_blind_6.evaluate_probabilities, "log_loss", only=only)
    assert result.failures and "contract" not in result.to_dict()["next"]["settings"]


@pytest.mark.parametrize(
    ("function", "metric", "key"),
    [
        (written_blind_10.f_measure, "fbeta_score", "fscore"),  # three metrics, not three classes
        (written_blind_10.db_index, "davies_bouldin_score", "0"),  # not the nearest of a list
        (written_blind_11.mean_class_accuracy, "balanced_accuracy_score", "mean_acc"),
    ],
)
def test_a_wrong_function_is_judged_by_the_part_that_it_means(function, metric, key):
    assert checked(function, metric, fail_fast=True).to_dict()["inferred"]["pick"] == key
