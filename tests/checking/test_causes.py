"""A cause is named only if it accounts for the answers, and each listed one can be."""

import warnings
from functools import partial

import mishandling
import numpy as np
import pytest
from suites import failure_of, oracle_of, run_of, trial_of

from metricgate import kernels
from metricgate._reports.causes import worded
from metricgate.engine.answering.known_metric import right_formula
from metricgate.engine.answering.oracle import CANNOT_TELL
from metricgate.engine.diagnosis import causes, inquiry
from metricgate.engine.diagnosis.shrink import shrunk
from metricgate.engine.judges import OF_OTHERS, first_failure
from metricgate.model.case import Case
from metricgate.model.value import flattened, has_nan
from metricgate.properties import metrics, wrong
from metricgate.properties.checks import cases_of

AUC, AP, SMALL = "roc_auc_score", "average_precision_score", "values.small_inputs"
CELLS = 200  # a larger input takes long, and a wrong formula is wrong on small ones too


def first_of_each_cause():
    """One that several metrics share is tried on the first of each family. CI tries a share."""
    seen = set()
    for name in metrics.names():
        metric, family = metrics.load(name), metrics.family_of(name)
        # A metric with fixed options has the list of the one that it is made from.
        for text, formulas in ({} if metric.fixed else metric.wrong).items():
            [(cause, formula), *_] = wrong.listed({text: formulas})
            if (family, cause) not in seen:
                marks = [pytest.mark.slow] * bool(len(seen) % 4)
                yield pytest.param(
                    name, cause, formula, id=f"{name}-{cause.text[:50]}", marks=marks
                )
            seen.add((family, cause))


def as_function(name, formula):
    """The wrong formula wherever it has a value, and elsewhere the reference."""
    metric = metrics.load(name)
    oracle = metric.oracle

    def right(case):
        quick = oracle.quick(case)
        return right_formula(oracle, case) if quick is None else quick

    def function(*given, **keywords):
        columns = dict(zip(metric.positional, given, strict=False))
        columns |= {key: keywords[key] for key in metric.columns if key in keywords}
        options = {key: value for key, value in keywords.items() if key not in columns}
        try:
            with warnings.catch_warnings(action="ignore"):
                case = oracle.read(Case({}).but(**columns).given(**options))
                has_value = oracle.quick(case) is not None or oracle.defined(case)
                if has_value and not has_nan(flattened(result := formula(right, case))):
                    return result
        except CANNOT_TELL:
            pass
        return oracle.reference.function(*given, **keywords)

    return function


@pytest.mark.sampled
@pytest.mark.parametrize(("metric", "cause", "formula"), list(first_of_each_cause()))
def test_a_listed_formula_is_caught_and_given_its_own_cause(metric, cause, formula):
    trial = trial_of(as_function(metric, formula), metric, budget="quick")
    groups = (
        ["weights"]
        if "sample_weight" in cause.text or "total weight" in cause.text
        else ["values", "extremes", "interface", "degenerate"]
    )
    for check in (c for group in groups for c in trial.suite.checks if c.group == group):
        if check.demand in OF_OTHERS or check.matches("*.combined"):
            continue
        items = [item for item in trial.suite.items(check) if cases_of(item)[0].size <= CELLS]
        if differs := first_failure(trial, check.demand, items).differs:
            smallest = shrunk(trial, check.demand, differs)
            assert causes.likely_cause(trial, smallest, items) == cause, check.id
            return
    pytest.fail("No check catches it.")


def test_scores_merged_within_a_small_gap_are_not_blamed_on_float16():
    def merging(y_true, y_score):
        levels, places = np.unique(y_score, return_inverse=True)
        return kernels.roc_auc_score(y_true, np.append(0, np.diff(levels) > 1e-8).cumsum()[places])

    cause = failure_of(merging, AUC, "extremes.near_ties").cause
    assert cause.text == "close scores are merged, as by rounding."


def test_a_wrong_value_on_strings_held_as_objects_is_explained_without_a_crash():
    def wrong_on_objects(y_true, y_score, pos_label=1):
        right = kernels.average_precision_score(y_true, y_score, pos_label=pos_label)
        return right - 0.123 * (np.asarray(y_true).dtype == object)

    failure = failure_of(wrong_on_objects, AP, "interface.pos_label")
    assert (failure.kind, failure.case.y_true.dtype) == ("wrong value", object)
    assert failure.cause is None or failure.cause.text.endswith("and is right with `right`.")


def test_a_formula_that_fits_one_input_by_chance_is_not_named():
    assert failure_of(lambda y_true, y_score: 0.5, AUC, SMALL).cause is None


def test_the_order_of_the_arguments_is_named_in_both_directions():
    swapped = lambda y_score, y_true: kernels.roc_auc_score(y_true, y_score)  # noqa: E731
    assert failure_of(swapped, AUC, SMALL).cause.hints == (("swap", True),)
    assert failure_of(kernels.roc_auc_score, AUC, SMALL, swap=True).cause.hints == (
        ("swap", False),
    )


def test_a_result_in_float32_is_named():
    narrow = lambda y_true, y_score: np.float32(kernels.roc_auc_score(y_true, y_score))  # noqa: E731
    assert failure_of(narrow, AUC, SMALL).cause == inquiry.IN_FLOAT32


def test_another_value_of_an_option_is_named_with_its_flag():
    metric = "precision_recall_fscore_support"
    micro = partial(oracle_of(metric).spec.reference.function, average="micro")
    failure = failure_of(lambda y, p: micro(y, p), metric, SMALL, option="average=macro")
    assert worded(failure.cause).endswith("say --option average=micro.")


def test_an_ignored_option_is_not_blamed_on_the_labels():
    def halved(y_true, y_proba, scale_by_half="auto"):
        return kernels.brier_score_loss(y_true, y_proba)

    failure = failure_of(halved, "brier_score_loss", "interface.scale_by_half")
    assert failure.cause.text == "scale_by_half is ignored."


@pytest.mark.sampled
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("entry", mishandling.ENTRIES, ids=lambda entry: entry.function.__name__)
def test_mishandled_input_is_given_its_cause_or_what_it_depends_on(entry):
    result = run_of(entry.function, entry.metric, only=entry.check).result()
    failures = [check.failure for check in result.failures]
    said = [(worded(f.cause) if f.cause else "", f.depends_on) for f in failures]
    assert any(
        (entry.cause in cause if entry.cause else not cause) and entry.depends_on in depends_on
        for cause, depends_on in said
    ), said


def test_a_fault_that_the_reference_shares_is_not_blamed_on_what_it_does_not_need():
    dcg = oracle_of("dcg_score").spec.reference.function  # it negates unsigned scores
    failure = failure_of(lambda y, score: dcg(y, score), "dcg_score", "interface.integer_scores")
    assert "uint8" in failure.depends_on and "zeros" not in failure.depends_on
    index = oracle_of("davies_bouldin_score").spec.reference.function  # 0 on tiny points
    failure = failure_of(lambda x, y: index(x, y), "davies_bouldin_score", "extremes.scales")
    assert not failure.cause
