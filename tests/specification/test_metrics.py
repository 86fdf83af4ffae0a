"""Every function of sklearn.metrics is covered or left out for a reason, and passes as itself."""

import inspect

import numpy as np
import pytest
import sklearn.metrics
from suites import oracle_of, run_of

from metricgate._reports import brief
from metricgate.engine.judges import first_failure
from metricgate.model.errors import CannotRun
from metricgate.model.value import each_number
from metricgate.mutation.run.perturbations import PERTURBATIONS
from metricgate.oracles import libraries
from metricgate.properties import metrics

pytestmark = pytest.mark.filterwarnings("ignore")

NOT_COVERED = {
    "it serves an estimator": "check_scoring get_scorer get_scorer_names make_scorer",
    "it applies another metric, which is what is checked": "metric_at_thresholds",
    "it dispatches to one of some twenty distances or kernels": (
        "pairwise_distances pairwise_distances_argmin pairwise_distances_argmin_min "
        "pairwise_distances_chunked pairwise_kernels"
    ),
    "it is made for NaN, which every check counts as invalid": "nan_euclidean_distances",
    "it compares biclusters, which are no columns of rows": "consensus_score",
}
# They tune speed, draw at random, format text, stand in for the input, or are being retired.
NOT_JUDGED = {
    *("sample_size", "random_state", "kwds", "X_norm_squared", "Y_norm_squared", "dense_output"),
    *("digits", "contingency", "y_pred", "raise_warning", "sparse"),
}
OF_SCIKIT_LEARN = [
    name
    for name in metrics.names()
    if metrics.family_of(name) != metrics.OWN and metrics.is_available(name)
]


def function_of(name):
    return getattr(sklearn.metrics, name, None) or getattr(sklearn.metrics.pairwise, name)


def test_each_public_function_is_covered_or_has_a_reason():
    public = {n for n in sklearn.metrics.__all__ if inspect.isfunction(getattr(sklearn.metrics, n))}
    excused = set(" ".join(NOT_COVERED.values()).split())
    assert public - set(metrics.names()) - excused == set()
    assert excused.isdisjoint(metrics.names())


@pytest.mark.parametrize("name", OF_SCIKIT_LEARN)
def test_each_parameter_is_judged_or_known_not_to_be(name):
    metric, parameters = metrics.load(name), inspect.signature(function_of(name)).parameters
    assert set(parameters) - {*metric.arguments, *metric.keywords} <= NOT_JUDGED
    assert set(metric.keywords) <= set(parameters)
    for option in (o for o in metric.options if o.name not in metric.fixed):
        default = parameters[option.name].default
        # "warn" also stands for a default that a later release will change.
        assert default in (inspect.Parameter.empty, "warn") or repr(default) == repr(option.default)


@pytest.mark.parametrize("name", OF_SCIKIT_LEARN)
def test_scikit_learn_passes_values_and_each_perturbation_of_it_fails(name):
    def wrapper(*columns, **keywords):
        return function_of(name)(*columns, **keywords)

    run = run_of(wrapper, name, only="values", budget="quick")
    result = run.result()
    assert result.passed, brief.render(result)
    for perturbation, change in PERTURBATIONS.items():
        spoiled = run.trial.of(run.trial.send)
        spoiled.observed = {
            key: got._replace(value=each_number(got.value, change))
            for key, got in run.trial.observed.items()
        }
        findings = (first_failure(spoiled, c.demand, run.items(c)) for c in run.checks)
        assert any(finding.differs for finding in findings) or _is_whole(run, change), perturbation


def _is_whole(run, change):
    """Rounding leaves a table of counts as it is."""
    leaves = [leaf for got in run.trial.observed.values() for leaf in got.value.values()]
    return all(np.array_equal(change(leaf), leaf) for leaf in leaves)


def test_a_metric_that_the_installed_release_lacks_is_named_with_the_version(monkeypatch):
    monkeypatch.delattr(sklearn.metrics, "max_error")
    with pytest.raises(CannotRun, match=f"{sklearn.__version__} .* no sklearn.metrics.max_error"):
        metrics.load("max_error")


def test_an_option_that_the_installed_release_lacks_is_named_with_the_version(monkeypatch):
    monkeypatch.setattr(libraries, "parameters_of", lambda function: ("y_true", "y_pred"))
    older = metrics._as_installed.__wrapped__("labels", "accuracy_score", False)
    assert "interface.normalize" not in older.checks
    monkeypatch.setattr(oracle_of("accuracy_score"), "metric", older)
    with pytest.raises(CannotRun, match=f"{sklearn.__version__} .* no option normalize"):
        run_of(np.equal, "accuracy_score", option="normalize=False")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mse", "mean_squared_error"),
        ("f1", "f1_score"),
        ("AUROC", "roc_auc_score"),
        ("acuracy_score", "accuracy_score"),
        ("bleu", None),
        ("f2", "fbeta_score"),
        ("top_secret", None),
    ],
)
def test_a_name_is_suggested_only_if_it_is_near_or_usual(typed, meant):
    with pytest.raises(CannotRun, match=f"Did you mean '{meant}'" if meant else "metricgate list"):
        metrics.load(typed)
