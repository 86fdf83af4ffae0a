"""For each metric, right formulas pass and wrong ones fail with their cause.

CORPUS=whole runs them at the default budget, as `make corpus` does.
"""

import os

import pytest
from families import RIGHT, WRONG
from suites import first_failing, run_of

from metricgate._reports import check_text

pytestmark = pytest.mark.filterwarnings("ignore")

IS_WHOLE = os.environ.get("CORPUS") == "whole"
BUDGET = "default" if IS_WHOLE else "quick"
SEEDS = range(int(os.environ.get("CORPUS_SEEDS", "1")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("entry", RIGHT, ids=str)
def test_a_right_one_passes(entry, seed):
    only = entry.options.get("only", "values") if IS_WHOLE else "values"
    options = entry.options | {"only": only, "budget": BUDGET, "seed": seed}
    result = run_of(entry.function, entry.metric, **options).result()
    assert result.passed, check_text.render(result)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("entry", WRONG, ids=str)
def test_a_wrong_one_fails_with_its_cause(entry, seed):
    options = {"only": entry.check, "budget": BUDGET, "seed": seed} | entry.options
    run = run_of(entry.function, entry.metric, **options)
    check = first_failing(run)
    assert check, "No check catches it."
    if entry.cause:
        assert entry.cause in run.explained(check, run.outcome(check)).failure.cause, check.id
