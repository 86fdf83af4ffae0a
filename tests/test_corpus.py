"""Every wrong implementation is caught by the expected check, and no right one is flagged."""

import json
from pathlib import Path

import pytest
from corpus import RIGHT, WRONG
from suites import of_the_corpus, run_of, run_pasted_test

from metricgate import kernels
from metricgate._reports import brief

pytestmark = pytest.mark.filterwarnings("ignore")  # the wrong ones divide by zero

RELEASED = json.loads((Path(__file__).parent / "released" / "corpus_outcomes.json").read_text())
# Checks about something else, one of whose inputs happened to show the fault in that release.
BY_LUCK = json.loads((Path(__file__).parent / "data" / "caught_by_luck.json").read_text())
# What a pasted test raises when its assertion, and nothing else, goes wrong.
ASSERTIONS = (AssertionError, pytest.fail.Exception)


def result_of(entry, seed, **options):
    run = run_of(entry.function, entry.metric, seed=seed, **options | dict(entry.options))
    return run.result()


@of_the_corpus(RIGHT, always=RIGHT[::7], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    result = result_of(entry, seed, only=entry.only, budget=budget)
    assert result.passed, brief.render(result)


@of_the_corpus(WRONG, always=WRONG[::3])
def test_a_wrong_one_is_caught_explained_and_given_a_failing_test(entry, seed, budget):
    [check] = result_of(entry, seed, only=entry.only, budget=budget).checks
    assert check.status == "fail"
    # A false cause is worse than none, so an entry that expects none must get none.
    assert entry.cause in check.failure.cause if entry.cause else not check.failure.cause

    test, raised = check.failure.test._replace(imports=""), check.failure.got.raised
    name = entry.function.__qualname__ if "<" not in entry.function.__qualname__ else "function"
    with pytest.raises((Exception, *ASSERTIONS)) as error:
        run_pasted_test(test, entry.function, name)
    own = {signal.lineage[0] for signal in (raised, *check.failure.got.warned) if signal}
    assert isinstance(error.value, ASSERTIONS) or type(error.value).__name__ in own, error.value
    if not {"swap", "ensemble", "powers"} & dict(entry.options).keys():
        run_pasted_test(test, getattr(kernels, entry.metric), name)


@pytest.mark.corpus
@pytest.mark.parametrize("entry", [e for e in WRONG if str(e) in RELEASED], ids=str)
def test_each_check_that_caught_a_wrong_one_in_the_first_release_still_does(entry):
    run = run_of(entry.function, entry.metric, **dict(entry.options))
    checks = [check for check in run.checks if check.id in RELEASED[str(entry)]["fail"]]
    lost = {check.id for check in checks if run.outcome(check).status != "fail"}
    assert lost <= set(BY_LUCK.get(str(entry), ()))
