"""Wrong functions are caught with no flag, and right ones in any shape pass."""

import pytest
from corpora import assert_its_test_fails

import metricgate
from metricgate.properties import definitions

from . import faults, written_blind

pytestmark = pytest.mark.filterwarnings("ignore")


def by_name(cases):
    return [pytest.param(*case, id=case[0].__name__) for case in cases]


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "metric", "cause"), by_name(faults.FAULTS))
def test_a_fault_of_public_code_is_caught_with_its_cause(function, metric, cause):
    contract = "drop-in" if function is faults.psnr else "kernel"  # which has no uint8
    result = metricgate.check(function, metric, isolate=False, contract=contract, fail_fast=True)
    [failure] = [check["failure"] for check in result.to_dict()["checks"] if "failure" in check]
    assert cause in failure["likely_cause"]
    assert_its_test_fails(failure, function)


@pytest.mark.corpus
@pytest.mark.parametrize(("function", "metric", "is_right", "about"), by_name(written_blind.CASES))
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
        verdicts = [is_right for _, metric, is_right, _ in written_blind.CASES if metric == name]
        assert verdicts.count(True) >= 2 and False in verdicts
