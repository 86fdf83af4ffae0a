"""The reference passes every vector, and each known mistake fails at least one."""

import inspect
from collections import defaultdict

import corpus
import families
import pytest
from corpora import checked

from metricgate._judging import metric_of, oracle_of
from metricgate._vectors.answers import can_be_written
from metricgate._vectors.choosing import DEMANDS
from metricgate.engine.answering.oracle import CANNOT_TELL
from metricgate.engine.options import Options
from metricgate.engine.plan.suite import Suite
from metricgate.model.case import Case
from metricgate.properties import definitions, metrics, wrong

from .reading import call_of, is_near, passes, written

pytestmark = pytest.mark.filterwarnings("ignore")
ALWAYS = ("roc_auc_score", "recall_at_k")
NAMES = [name for name in (*metrics.names(), *definitions.names()) if name != "learning_curve"]
WRONG = [*corpus.WRONG, *families.WRONG]
# How many spellings of a cause, named by its start, are no mistake in this metric.
OF_ONE_POWER = {"the power is": 1}  # float32 holds that power
BELOW_EPS = {"probabilities are clipped": 4}  # floors that scikit-learn's own clip covers
NEGATIVES_FIRST = {"ties are split": 1}  # in that order a tie is best at its end, as it should be
NO_MISTAKE = {
    "mean_poisson_deviance": OF_ONE_POWER,
    "mean_gamma_deviance": {**OF_ONE_POWER, "rows whose truth is 0": 1},  # no truth is 0
    "brier_score_loss": {"predictions are clipped": 5},  # floors within the bound
    "log_loss": BELOW_EPS,
    "d2_log_loss_score": BELOW_EPS,
    "best_f1": NEGATIVES_FIRST,
    "tpr_at_fpr": NEGATIVES_FIRST,
    # These are mistakes under the other convention.
    "ks_statistic": {"low scores": 1},
    "equal_error_rate": {"one rate": 4, "the nearest point": 1},
}


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[pytest.mark.slow] * (name not in ALWAYS)) for name in NAMES],
)
def name(request):
    return request.param


def oracle_named(name):
    return oracle_of(metric_of(name, Options(), None), Options())


def fails_by_formula(oracle, formula, vector):
    inputs, options = call_of(vector, texts_are_objects=bool(oracle.metric.definition))
    columns = {theirs: ours for ours, theirs in oracle.metric.names.items()}
    case = Case({columns.get(name, name): v for name, v in inputs.items()}, options)
    try:
        got = formula(oracle.right, oracle.spec.read(case))
    except CANNOT_TELL:
        return False
    return not is_near(got, vector["value"], vector["tolerance"])


def takes(function, vector, file):
    try:
        more = [name for name in vector["inputs"] if name not in file["arguments"]]
        inspect.signature(function).bind(
            *file["arguments"], **dict.fromkeys([*more, *vector["options"]])
        )
    except TypeError:
        return False
    return True


def is_caught(entry):
    """By a wrong number, unless the fault lies in what it refuses."""
    file = written(entry.metric)
    check = entry.check if isinstance(entry, families.Wrong) else entry.only[0]
    is_of_input = check.startswith(("errors", "degenerate", "interface"))
    vectors = [
        vector
        for vector in file["vectors"]
        if takes(entry.function, vector, file)
        if vector["id"].startswith(check) or not (is_of_input or vector["refused"])
        if vector["id"].startswith((check, "values", "weights", "invariants", "extremes"))
        if vector["id"].startswith(check) or not vector["convention"]
    ]
    return not all(passes(entry.function, file, vector) for vector in vectors)


def needs_more_than_json(entry):
    """Its smallest failure is large, of a narrow type or a container, or about no outcome."""
    check = entry.check if isinstance(entry, families.Wrong) else entry.only
    failure = checked(entry, only=check, fail_fast=True).failures[0].failure
    suite = Suite(oracle_named(entry.metric), Options())
    kinds = {v.dtype.name if v.dtype.kind != "U" else "text" for v in failure.case.outline.values()}
    is_plain = kinds <= {"int64", "float64", "text"} and can_be_written(suite, failure.case)
    return not is_plain or failure.demand not in DEMANDS


def test_the_vectors_tell_right_from_wrong(name):
    file, oracle = written(name), oracle_named(name)
    valued = [vector for vector in file["vectors"] if not vector["refused"]]
    assert len(valued) >= 50 and len({v["id"] for v in file["vectors"]}) == len(file["vectors"])
    if oracle.spec.reference.is_precise:
        right = oracle.spec.reference.function
        assert [v["id"] for v in file["vectors"] if not passes(right, file, v)] == []
    small_first = sorted(valued, key=lambda vector: vector["repeats"])
    by_cause = defaultdict(list)
    for cause, formula in wrong.listed(oracle.metric.wrong):
        is_shown = any(fails_by_formula(oracle, formula, vector) for vector in small_first)
        by_cause[cause.text].append(is_shown)
    missed = [
        cause
        for cause, shown in by_cause.items()
        if shown.count(False)
        > sum(n for start, n in NO_MISTAKE.get(name, {}).items() if cause.startswith(start))
    ]
    # One that is called in another way needs a runner of its own.
    entries = [entry for entry in WRONG if entry.metric == name and not entry.options]
    missed += [str(e) for e in entries if not (is_caught(e) or needs_more_than_json(e))]
    assert not missed, "; ".join(missed)
