"""What the curves of binary truth have in common."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....model.case import Case
from ....model.outcome import Demand
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Cases, Check, Checklist, Pair, Pairs
from ...domains.binary_scores import POS_LABEL, ranked
from ...laws import binary
from ...laws.every_metric import invalid
from ...laws.reused import ONE_ROW
from ...metric import Metric
from ...option import Option
from ...scope import Scope
from ...wrong import Right, WrongFormulas

ONLY_ABOVE = "a score that equals the threshold is not flagged. It must be."
checks, of_one_class, warned = Checklist(), Checklist(), Checklist()


def _a_point_a_row(sign: int, right: Right, case: Case) -> Any:
    order = np.argsort(sign * case.y_pred.astype(np.float64), kind="stable")[::-sign]
    *parts, places = right(case.take(order).but(y_pred=-np.arange(case.rows)))
    scores = np.append(case.y_pred[order], np.inf)
    return *parts, scores[np.where(np.isinf(places), case.rows, -places).astype(int)]


def _first_of_each_tie(right: Right, case: Case) -> Any:
    *parts, thresholds = _a_point_a_row(-1, right, case.given(drop_intermediate=False))
    step = 1 if thresholds[0] >= thresholds[-1] else -1
    kept = np.sort(np.arange(len(thresholds))[::step][np.unique(thresholds[::step], True)[1]])
    return *(np.append(part[kept], part[len(thresholds) :]) for part in parts), thresholds[kept]


def _but_for_thresholds(oracle: OracleSpec, check: Check) -> Check:
    """They are the last part of any curve, and move with the scores."""

    def pairs(scope: Scope) -> Pairs:
        *others, _ = range(len(oracle.quick(Case.of([0, 1], [0.25, 0.75]))))
        fields = f"^({'|'.join(map(str, others))})$"
        return (p._replace(fields=fields) for p in check.cases(scope) if isinstance(p, Pair))

    return replace(check, law=f"{check.law.removesuffix('.')} but the thresholds.", cases=pairs)


def curve(
    name: str,
    oracle: OracleSpec,
    drops: bool | None,
    *laws: Iterable[Check],
    formulas: WrongFormulas,
) -> Metric:
    """`drops` is the default of `drop_intermediate`, if it has that option."""
    dropping = Option(
        "drop_intermediate", drops, (False, True), ("no",), "values", is_a_variant=True
    )
    domain = ranked((-1, 1))
    shared = domain.checks.amended(
        "invariants.increasing_maps", partial(_but_for_thresholds, oracle)
    )
    return Metric(
        name,
        replace(domain, checks=shared),
        oracle,
        ("y_true", "y_score"),
        options=[POS_LABEL, *[dropping] * (drops is not None)],
        laws=[binary.named_positive, checks, *laws],
        without=["interface.returns_a_number", "errors.object_labels", ONE_ROW]
        + ["invariants.replication", "weights.scale"] * (drops is None),
        wrong={
            "tied scores give a point each. They must form one threshold.": [
                partial(_a_point_a_row, sign) for sign in (-1, 1)
            ],
            "a tie's point is taken at its first row. It is at its last.": _first_of_each_tie,
            "the points run the other way.": lambda right, c: [v[::-1] for v in right(c)],
            "the first two parts have changed places.": (
                lambda right, case: (*right(case)[1::-1], *right(case)[2:])
            ),
            **formulas,
            **wrong.OF_WEIGHTS,
        },
    )


@checks.add("interface", Demand.RIGHT_VALUE)
def other_labels(scope: Scope) -> Cases:
    """Of the labels -1 and 1, the second is the positive class."""
    for labels in ((-1, 1), (-1.0, 1.0)):
        yield from (binary.relabelled(case, *labels) for case in scope.ordinary(6))
    yield binary.many_labelled(scope, -1, 1)


@checks.add("interface", Demand.RIGHT_VALUE, strict=True)
def one_against_the_rest(scope: Scope) -> Cases:
    """With `pos_label`, the truth may have any number of classes, and the others are negative."""
    for case in scope.ordinary(10):
        labels = np.where(case.y_true, 1, 2 * (np.arange(case.rows) % 2))
        yield case.but(y_true=labels).given(pos_label=1)


@checks.add("errors", Demand.REFUSED)
def positive_label_unknown(scope: Scope) -> Cases:
    """Labels other than 0 and 1, or -1 and 1, are refused unless `pos_label` is given."""
    for labels in ((1, 2), (0, 2), (-1, 0), (-2, 1), (2, 2), ("a", "b")):
        yield invalid(binary.relabelled(scope.sample(4), *labels), r"\bpos_label\b")


@of_one_class.add("degenerate", Demand.SAME_CONVENTION)
def one_class(scope: Scope) -> Cases:
    """With one class, be it a single row, the curve is scikit-learn's."""
    for rows in (2, 1, 20):
        for label in (0, 1, -1):
            yield Case.of([label] * rows, (8 * scope.random.rand(rows)).round() / 8)
    for y_true in ([0, 1, 0], [1, 0, 1]):
        yield Case.of(y_true, [0.25, 0.5, 0.75], sample_weight=[1.0, 0.0, 2.0])


@warned.add("warnings", Demand.SOME_WARNING)
def one_class_warning(scope: Scope) -> Cases:
    """A rate that has no value comes with a warning."""
    return scope.judged_by(Demand.SAME_CONVENTION)
