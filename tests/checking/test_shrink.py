"""A failing input is cut down to what the failure needs."""

import fast_paths
import numpy as np
from suites import run_of

from metricgate import kernels
from metricgate.engine.diagnosis.shrink import TRIES, shrunk
from metricgate.engine.judges import outcome_of
from metricgate.model.case import MEMBER, Case
from metricgate.model.outcome import WRONG_VALUE, Demand
from metricgate.model.recipe import Step
from metricgate.properties import forms
from metricgate.properties.domains import samples
from metricgate.properties.generator import steps

SCORED = Case.made_by(samples.scored_labels, rows=60, seed=0)


def wrong_if(holds):
    def function(y_true, y_pred, sample_weight=None):
        right = kernels.roc_auc_score(y_true, y_pred, sample_weight=sample_weight)
        return right + bool(holds(np.asarray(y_pred), sample_weight))

    return function


def smallest(function, case, metric="roc_auc_score", demand=Demand.RIGHT_VALUE):
    trial = run_of(function, metric, budget="quick").trial
    differs = shrunk(trial, demand, outcome_of(trial, demand, case))
    assert outcome_of(trial, demand, differs.case).kind == differs.kind
    return differs


def test_all_that_the_failure_does_not_need_is_dropped_but_both_classes_stay():
    case = SCORED.but(y_pred=SCORED.y_pred.astype(np.float32), sample_weight=np.arange(1.0, 61))
    case = case.delivered(forms.as_read_only, before=SCORED)
    found = smallest(wrong_if(lambda scores, weights: True), case).case
    assert sorted(found.y_true) == [0, 1]
    assert sorted(found.y_pred) == [0.1, 0.2]
    assert (list(found.arrays), found.delivery) == (["y_true", "y_pred"], (None, None, None))


def test_the_weights_dtype_and_delivery_that_it_needs_are_kept():
    def holds(scores, weights):
        return weights is not None and scores.dtype == np.float32 and not scores.flags.writeable

    case = SCORED.but(y_pred=SCORED.y_pred.astype(np.float32), sample_weight=np.ones(60))
    found = smallest(wrong_if(holds), case.delivered(forms.as_read_only)).case
    assert (found.rows, found.y_pred.dtype) == (2, np.float32)
    assert ("sample_weight" in found.arrays, found.delivery.form) == (True, forms.as_read_only)


def test_only_the_option_that_it_needs_is_kept():
    def ignores_the_scale(y_true, y_proba, pos_label=None, scale_by_half="auto"):
        return kernels.brier_score_loss(y_true, y_proba, pos_label=pos_label)

    case = SCORED.given(pos_label=1, scale_by_half=False)
    assert smallest(ignores_the_scale, case, "brier_score_loss").case.options == {
        "scale_by_half": False
    }


def test_a_wrong_value_does_not_shrink_into_a_refusal():
    function = wrong_if(lambda scores, weights: scores[6] >= 0)
    differs = smallest(function, SCORED)
    assert (differs.kind, differs.case.rows) == (WRONG_VALUE, 7)


def test_an_invalid_input_stays_invalid():
    case = SCORED.but(y_pred=np.where(np.arange(60) == 41, np.nan, SCORED.y_pred))
    found = smallest(lambda y_true, y_score: 0.5, case, demand=Demand.REFUSED).case
    assert found.rows <= 3
    assert np.isnan(found.y_pred).sum() == 1


def test_rows_and_members_are_cut_apart():
    def function(y_true, y_pred):
        return kernels.crps_ensemble(y_true, y_pred) + (y_pred.shape[1] > 2)

    case = Case.made_by(samples.forecasts, rows=9, seed=0, members=9).with_axis("y_pred", MEMBER)
    assert smallest(function, case, "crps_ensemble").case.y_pred.shape == (1, 3)


def test_a_large_input_keeps_a_recipe_of_the_size_and_the_steps_that_it_needs():
    ascending = Step(steps.sorted_by, {"column": "y_pred"}, "ascending")
    narrow = Step(steps.as_type, {"column": "y_pred", "dtype": "float32"}, "float32")
    case = Case.made_by(samples.scored_labels, rows=20_000, seed=0).then(ascending, narrow)
    function = wrong_if(lambda scores, weights: len(scores) > 6000 and scores.dtype == np.float32)
    found = smallest(function, case).case
    assert 6000 < found.rows < 6100
    assert found.recipe.features == ["float32"]


def test_the_search_gives_up_on_a_failure_that_needs_every_row():
    calls = []
    case = SCORED.take(np.arange(300) % 60)
    function = wrong_if(lambda scores, weights: calls.append(1) or len(scores) == 300)
    assert smallest(function, case).case.rows == 300
    assert len(calls) < TRIES + 10


def test_a_step_that_a_later_one_needs_is_not_dropped_from_a_large_input():
    [entry] = [e for e in fast_paths.WRONG if "integer_weights_totalled" in str(e)]
    result = run_of(entry.function, entry.metric, only="weights.combined", **entry.options).result()
    assert "sample_weight" in result.failures[0].failure.case.arrays
