"""For each metric, right formulas pass and wrong ones fail with their cause."""

from collections import Counter

import pytest
from families import RIGHT, WRONG
from suites import first_failing, of_the_corpus, run_of, run_pasted_test

from metricgate._reports import brief, check_text
from metricgate.properties import metrics

pytestmark = pytest.mark.filterwarnings("ignore")

IN_THE_CORPUS = {"average_precision_score", "roc_auc_score", "brier_score_loss"}
IN_THE_CORPUS |= {f"mean_{name}_deviance" for name in ("tweedie", "poisson", "gamma")}


def test_each_metric_has_two_right_formulas():
    counts = Counter(entry.metric for entry in RIGHT)
    names = set(metrics.names()) - set(metrics.members(metrics.OWN)) - IN_THE_CORPUS
    assert {name for name in names if counts[name] < 2} == set()


@of_the_corpus(RIGHT, always=RIGHT[::4], budget="quick")
def test_a_right_one_passes(entry, seed, budget):
    options = entry.options | {"only": "values", "budget": budget, "seed": seed}
    result = run_of(entry.function, entry.metric, **options).result()
    assert result.passed, brief.render(result)
    assert sum(check.examples for check in result.checks) >= 20


@of_the_corpus(WRONG, always=WRONG, budget="quick")
def test_a_wrong_one_fails_with_its_cause_and_a_test_that_tells(entry, seed, budget):
    options = {"only": entry.check, "budget": budget, "seed": seed} | entry.options
    run = run_of(entry.function, entry.metric, **options)
    check = first_failing(run)
    assert check, "No check catches it."
    failure = run.explained(check, run.outcome(check)).failure
    assert entry.cause in failure.cause, check_text.failure(run.outcome(check), run.suite.names)
    name, raised = run.subject.expression, failure.got.raised
    with pytest.raises(Exception) as error:
        run_pasted_test(failure.test._replace(imports=""), entry.function, name)
    assert type(error.value).__name__ in (
        raised.lineage if raised else ("AssertionError", "TypeError")
    )
