"""Wrong functions are caught with no flag, and right ones in any shape pass."""

import pytest
from corpora import assert_its_test_fails

import metricgate
from metricgate.properties import definitions

from . import faults, written_blind_1, written_blind_2

pytestmark = pytest.mark.filterwarnings("ignore")
WRITTEN = [*written_blind_1.CASES, *written_blind_2.CASES]


def by_name(cases):
    ids = (f"{case[0].__module__.rpartition('.')[2]}.{case[0].__name__}" for case in cases)
    return [pytest.param(*case, id=name) for case, name in zip(cases, ids, strict=True)]


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "metric", "cause"), by_name(faults.FAULTS))
def test_a_fault_of_public_code_is_caught_with_its_cause(function, metric, cause):
    contract = "drop-in" if function is faults.psnr else "kernel"  # which has no uint8
    result = metricgate.check(function, metric, isolate=False, contract=contract, fail_fast=True)
    [failure] = [check["failure"] for check in result.to_dict()["checks"] if "failure" in check]
    assert cause in failure["likely_cause"]
    assert_its_test_fails(failure, function)


@pytest.mark.corpus
@pytest.mark.parametrize(("function", "metric", "is_right", "about"), by_name(WRITTEN))
def test_a_function_as_people_write_it_gets_its_verdict(function, metric, is_right, about):
    result = metricgate.check(function, metric, isolate=False, fail_fast=True)
    assert result.passed == is_right, (about, result)
    for check in result.to_dict()["checks"]:
        if "failure" in check:
            assert_its_test_fails(check["failure"], function)


def test_a_number_of_the_source_does_not_turn_a_right_function_into_a_known_fault():
    result = metricgate.check(faults.psnr, "psnr", isolate=False, contract="kernel", only="values")
    assert result.passed, result


def test_each_metric_has_two_right_functions_and_a_wrong_one():
    for name in definitions.names():
        verdicts = [is_right for _, metric, is_right, _ in WRITTEN if metric == name]
        assert verdicts.count(True) >= 2 and False in verdicts


def test_arithmetic_on_a_variable_does_not_give_a_part_its_name():
    options = {"isolate": False, "budget": "quick", "only": "values"}
    result = metricgate.check(written_blind_2.get_ks, "ks_statistic", **options)
    assert result.passed and result.options.pick == "0", result


def test_ties_that_any_sort_splits_are_named():
    result = metricgate.check(
        written_blind_2.ks_stat, "ks_statistic", isolate=False, fail_fast=True
    )
    assert "tie" in result.failures[0].failure.cause.text
