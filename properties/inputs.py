"""What `--inputs` names: a kind of input, with no metric's definition behind it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ..model.case import PREDICTION, TRUTH, WEIGHTS, Array, Case
from ..model.outcome import Demand
from ..oracles.bounds import Rounding
from ..oracles.oracle import OracleSpec, Reference
from . import metrics, strategies, wrong
from .check_ids import OF_A_DEFAULT, SEARCH
from .checks import Cases, Check, Checklist
from .column import Column
from .domain import Domain, read_any
from .domains import (
    amounts,
    binary_scores,
    class_labels,
    inferred,
    layouts,
    named,
    points,
    rankings,
)
from .domains.class_scores import scores_by_class
from .domains.ensembles import ENSEMBLES
from .domains.multilabel import MULTILABEL
from .domains.own_strategy import Drawer, length_of
from .domains.partitions import PARTITIONS
from .domains.probabilities import PROBABILITIES
from .domains.samples import positive_amounts
from .input_names import OWN_COLUMNS, OWN_DATA, OWN_STRATEGY
from .laws import any_function, reused
from .metric import Metric
from .option import Option, Unknown
from .scope import Scope

Holds = Callable[[Array, Array], Any]  # of the truth and the predictions
# They are about an option, or about the conventions of one metric.
PARTICULAR = ("*.pos_label", "*.labels", "*.unknown_label", "*_pos_label", "*.one_other_label")
_counts = cache(strategies.counts)


def _oracle(holds: Holds) -> OracleSpec:
    """It knows no value. Its reference only refuses what lies outside the domain."""

    def refuse_outside(*columns: Any, **keywords: Any) -> None:
        if not holds(*columns):
            raise ValueError("The input lies outside the domain.")

    return OracleSpec(Reference(refuse_outside, "the domain"), Rounding(lambda case, floats: None))


def _of(
    name: str,
    domain: Domain,
    second: str,
    *laws: Iterable[Check],
    holds: Holds = lambda truth, predicted: True,
    **settings: Any,
) -> Metric:
    own = Checklist(any_function.of_two_columns, *laws)
    kept = (c for c in domain.checks if c.id not in own and not any(map(c.matches, PARTICULAR)))
    domain = replace(domain, checks=Checklist(kept))
    return Metric(name, domain, _oracle(holds), ("y_true", second), laws=[own], **settings)


def _are_probabilities(truth: Array, predicted: Array) -> Any:
    sums_to_one = predicted.shape[1:] in ((), (1,)) or np.allclose(predicted.sum(axis=1), 1, 0.01)
    return ((predicted >= 0) & (predicted <= 1)).all() and sums_to_one


def _with_zeros(scope: Scope, rows: int) -> Case:
    size = scope.pick(amounts.SIZES)
    return Case.made_by(positive_amounts, rows=rows, seed=scope.seed(), size=size, zeros=0.3)


def _within(holds: Holds, checks: Iterable[Check]) -> Checklist:
    """Without the small inputs that lie outside. Large ones are looked at only if they differ."""

    def narrowed(check: Check) -> Check:
        def cases(scope: Scope) -> Cases:
            made = (item for item in check.cases(scope) if isinstance(item, Case))
            return (c for c in made if c.recipe or holds(c.y_true, c.y_pred))

        is_of_values = check.demand in (Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT)
        return replace(check, cases=cases) if is_of_values else check

    return Checklist(map(narrowed, checks))


def _counts_domain() -> Metric:
    def holds(truth: Array, predicted: Array) -> Any:
        return (truth >= 0).all() and (predicted > 0).all()

    domain = replace(
        amounts.POSITIVE_AMOUNTS,
        strategy=lambda scope, rows: _counts(rows, rows, size=scope.pick(amounts.SIZES)),
        sample=_with_zeros,
        checks=_within(holds, amounts.POSITIVE_AMOUNTS.checks),
    )
    return _of("counts", domain, "y_pred", _within(holds, any_function.of_amounts), holds=holds)


def _ensembles() -> Metric:
    """The CRPS is the one metric of this domain, and its file holds the inputs."""
    checks = metrics.load("crps_ensemble").checks
    added = (check.id for check in (*reused.of_columns, *reused.of_tables))  # to every metric
    checks = checks.without("*.combined", "*.many_members", SEARCH, "invariants.bounds", *added)
    return _of("ensembles", replace(ENSEMBLES, checks=checks), "y_pred", columns=())


def _points() -> Metric:
    metric = _of("points", points.CLUSTERS, "", positional=(PREDICTION, TRUTH), columns=())
    return replace(metric, arguments=("X", "labels"))


DOMAINS: Mapping[str, Callable[[], Metric]] = {
    "binary_scores": lambda: _of(
        "binary_scores", binary_scores.BINARY_SCORES, "y_score", any_function.of_binary_truth
    ),
    "probabilities": lambda: _of(
        "probabilities",
        PROBABILITIES,
        "y_proba",
        any_function.of_binary_truth,
        holds=_are_probabilities,
    ),
    "class_labels": lambda: _of("class_labels", class_labels.CLASS_LABELS, "y_pred"),
    "class_scores": lambda: _of(
        "class_scores", scores_by_class(layouts.TABLE), "y_proba", holds=_are_probabilities
    ),
    "multilabel": lambda: _of("multilabel", MULTILABEL, "y_pred"),
    "amounts": lambda: _of("amounts", amounts.AMOUNTS, "y_pred", any_function.of_amounts),
    "counts": _counts_domain,
    "ensembles": _ensembles,
    "rankings": lambda: _of(
        "rankings",
        rankings.GRADED,
        "y_score",
        holds=lambda truth, predicted: ((truth >= 0) & (truth % 1 == 0)).all(),
    ),
    "partitions": lambda: _of("partitions", PARTITIONS, "y_pred", columns=()),
    "points": _points,
}


@cache
def load(name: str, classes: int | None = None) -> Metric:
    """A domain, or else a metric."""
    return DOMAINS[name]() if name in DOMAINS else metrics.load(name, classes)


def of_strategy(drawer: Drawer) -> Metric:
    oracle, columns = _oracle(lambda *arguments: True), drawer.columns
    longest = max(map(length_of, [*drawer.cases, *drawer.long]))
    notes = [f"The longest argument that your strategy drew has {longest:,} items."]
    return Metric(
        OWN_STRATEGY, drawer.domain, oracle, columns, positional=columns, columns=(), notes=notes
    )


def of_columns(columns: Sequence[Column]) -> Metric:
    domain, names = named.domain_of(columns), tuple(column.name for column in columns)
    oracle = _oracle(lambda *arrays: domain.holds(Case(dict(zip(names, arrays, strict=True)))))
    return Metric(OWN_COLUMNS, domain, oracle, names, positional=names, columns=())


def of_table(table: Mapping[str, Array], titles: Sequence[str] = ()) -> Metric:
    """With `titles`, the file's names for them, its columns are the truth and the predictions."""
    names = tuple(table)
    domain = replace(inferred.domain_of(table, titles or names), read=read_any if titles else None)
    pairs = zip(titles or names, domain.columns, strict=True)
    kinds = ", ".join(f"{title}={column.kind}" for title, column in pairs)
    return Metric(
        OWN_DATA,
        domain,
        _oracle(lambda *arrays: True),
        names,
        without=["interface.combined", "errors", *["weights"] * (WEIGHTS not in names)],
        positional=names,
        columns=(WEIGHTS,) * (WEIGHTS not in names),
        notes=[f"Further inputs were made from the rows of your table, read as {kinds}."],
    )


def to_compare(metric: Metric, claimed: Mapping[str, Sequence[Any]]) -> Metric:
    """For a reference of the user's, which may have options of its own: those that are claimed."""
    known = {*(option.name for option in metric.options), *metric.lacking}
    own = {name: values for name, values in claimed.items() if name not in known}
    validate = metric.oracle.reference.function

    def without_own(*arguments: Any, **keywords: Any) -> Any:
        return validate(*arguments, **{k: v for k, v in keywords.items() if k not in own})

    options = [Option(name, Unknown.DEFAULT, v, everywhere=True) for name, v in own.items()]
    return replace(
        metric,
        oracle=replace(metric.oracle, reference=Reference(without_own)),
        options=[*metric.options, *options],
        laws=[*([] if metric.definition else metric.laws), any_function.checks],
        without=[
            *metric.without,
            *(OF_A_DEFAULT + name for name in own),
            *["*.nan_rows"] * metric.domain.is_inferred,
        ],
        definition=None,
        formulas=None,
        shapes=(),
        wrong={**wrong.OF_WEIGHTS, **wrong.OF_REAL_INPUT},
        symptoms={},
    )
