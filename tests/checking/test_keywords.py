"""Every keyword that a function accepts is tried, or else named."""

import pytest
from suites import failure_of, quick_result

from metricgate import CannotRun, kernels
from metricgate._reports import check_text

BRIER, TWEEDIE, SMALL = "brier_score_loss", "mean_tweedie_deviance", "values.small_inputs"
brier, tweedie = kernels.brier_score_loss, kernels.mean_tweedie_deviance
each_keyword = pytest.mark.parametrize(
    ("keyword", "check"),
    [
        ("sample_weight", "weights.weighted_value"),
        ("pos_label", "interface.pos_label"),
        ("scale_by_half", "interface.scale_by_half"),
    ],
)


@each_keyword
def test_a_keyword_that_is_swallowed_fails(keyword, check):
    case = failure_of(lambda y, p, **kwargs: brier(y, p), BRIER, check).case
    assert keyword in {*case.arrays, *case.options}


@each_keyword
def test_a_keyword_that_is_passed_on_and_refused_is_skipped(keyword, check):
    def inner(y, p):
        return brier(y, p)

    [outcome] = quick_result(lambda y, p, **kw: inner(y, p, **kw), BRIER, SMALL, check).checks[1:]
    assert (outcome.status, outcome.reason) == ("skipped", f"the function takes no {keyword}")


def test_a_keyword_that_is_passed_on_and_heeded_passes():
    result = quick_result(lambda y, p, **kw: brier(y, p, **kw), BRIER, "weights.weighted_value")
    assert result.counts == {"pass": 1}


def test_another_default_than_the_reference_has_fails():
    def function(y_true, y_pred, power=1.5):
        return tweedie(y_true, y_pred, power=power)

    assert failure_of(function, TWEEDIE, "interface.default_power").case.options == {}


def test_the_verdict_names_each_keyword_that_was_not_judged():
    def function(y_true, y_proba, sample_weight=None, fast=False):
        return brier(y_true, y_proba, sample_weight=sample_weight)

    verdict = check_text.verdict(quick_result(function, BRIER, SMALL))
    assert verdict.endswith("Keywords not judged: fast, sample_weight.")
    result = quick_result(function, BRIER, "weights.weighted_value", with_="fast=True")
    assert "not judged" not in check_text.verdict(result)


def test_arguments_with_other_names_than_the_references_get_a_note():
    [note] = quick_result(lambda y_true, p: brier(y_true, p), BRIER, SMALL).notes
    assert note.endswith("by keyword would break: here y_proba is p.")
    assert not quick_result(lambda y_true, y_proba: brier(y_true, y_proba), BRIER, SMALL).notes


def test_the_power_is_not_passed_into_a_third_parameter_that_is_something_else():
    def poisson(y, mu, target=None):
        return tweedie(y, mu, power=1)

    with pytest.raises(CannotRun, match="no third argument that acts as one"):
        quick_result(poisson, TWEEDIE, SMALL)


def test_a_function_of_one_power_keeps_the_default_of_its_third_parameter():
    def poisson(y, mu, target="mean"):
        return {"mean": tweedie(y, mu, power=1)}[target]

    assert quick_result(poisson, TWEEDIE, SMALL, powers="1").counts == {"pass": 1}


def test_the_power_is_passed_into_a_third_parameter_of_any_name_that_acts_as_it():
    result = quick_result(lambda y, mu, knob: tweedie(y, mu, power=knob), TWEEDIE, "values.power_?")
    assert result.counts == {"pass": 3}
