"""Laws for the further forms of a binary metric: a score for each class, or for each label."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...model.case import PREDICTION, TRUTH, Case
from ...model.outcome import Demand
from ..checks import Cases, Check, Checklist
from ..column import BINARY, CLASSES, LABEL, PROBABILITY, SCORE, Column
from ..domain import Domain
from ..domains.samples import class_probabilities
from ..further import Further
from ..scope import Scope
from .every_metric import invalid, prediction_name, with_value
from .further_forms import Form
from .labels import WORDS
from .weighted import fractions

Options = Mapping[str, Any]


def scored_indicators(rows: int, seed: int, classes: int, is_coarse: bool) -> Any:
    """Each row and each label has both a positive and a negative."""
    chance, noise = np.random.RandomState(seed).rand(2, rows, classes)
    places = (np.arange(rows)[:, np.newaxis] - np.arange(classes)) % classes
    truth = (places == 0) | ((places > 1) & (chance < 0.4))
    scores = (noise + 0.3 * truth) / 1.3
    return {"y_true": truth.astype(np.int64), "y_pred": scores.round(1 if is_coarse else 15)}


def checks(
    name: str,
    widths: Sequence[int] = (3, 4, 7),
    variants: Sequence[Options] = (),
    always: Options | None = None,
    is_multilabel: bool = False,
    refused: Options | None = None,
) -> Iterator[Check]:
    """Each input has the options `always`, and is tried again with each of `variants`.

    Each of `refused` is an option that has no meaning for this form.
    """
    is_weighted = always != {"multi_class": "ovo"}
    maker = scored_indicators if is_multilabel else class_probabilities

    def made(scope: Scope, rows: int) -> Case:
        settings = {"classes": scope.pick(widths), "is_coarse": scope.pick([False, True])}
        return Case.made_by(maker, rows=rows, seed=scope.seed(), **settings).given(**always or {})

    def varied(case: Case) -> Cases:
        return (case.given(**options) for options in [{}, *variants])

    def plain(scope: Scope) -> Cases:
        for case in (made(scope, rows) for rows in scope.some([7, 8, 12, 30, 300] * 3)):
            yield from varied(case)
            if not is_multilabel:
                yield from (each for one in _with_other_labels(case) for each in varied(one))

    def weighted(scope: Scope) -> Cases:
        for case in (made(scope, rows) for rows in scope.some([7, 12, 30] * 3)):
            yield from varied(case.but(sample_weight=fractions(scope, case)))

    def malformed(scope: Scope) -> Cases:
        case = made(scope, 9)
        yield invalid(with_value(case, "y_pred", -1, np.nan), rf"\b{prediction_name(scope)} .*NaN")
        yield invalid(case.but(y_pred=case.y_pred[1:]), "has length")
        yield from () if is_multilabel else _with_other_classes(case)

    def unfit(scope: Scope) -> Cases:
        case = made(scope, 9)
        for option, value in (refused or {}).items():
            if scope.setting.takes(option):
                yield invalid(case.given(**{option: value}), rf"\b{option} ")
        if is_multilabel:
            yield invalid(with_value(case, "y_true", -1, 2), r"\by_true .*0 or 1")
            yield invalid(case.but(y_pred=case.y_pred[:, 1:]), "as many columns")
        if not is_weighted:
            yield invalid(case.but(sample_weight=np.ones(case.rows)), r"\bsample_weight")

    def unused(scope: Scope) -> Cases:
        case = made(scope, 9)
        some, weights = np.arange(case.y_pred.shape[1]) > 0, np.arange(case.rows) % 3 / 2
        for truth in (case.y_true * some, 0 * case.y_true, (case.y_true.T * weights.astype(int)).T):
            yield from varied(case.but(y_true=truth))
            yield from varied(case.but(y_true=truth, sample_weight=weights))

    further = Further(
        name.replace("_", "-"), lambda scope: [made(scope, 9)], owner=f"interface.{name}"
    )
    words = further.name.capitalize()
    for check, law, cases, demand in (
        (f"interface.{name}", f"{words} input is right at each option.", plain, Demand.RIGHT_VALUE),
        (f"weights.with_{name}", "Each column has the row's weight.", weighted, Demand.RIGHT_VALUE),
        (
            f"errors.invalid_{name}",
            "Columns that do not fit are refused.",
            malformed,
            Demand.REFUSED,
        ),
    ):
        if cases is not weighted or is_weighted:
            yield Check(check, law, further.if_claimed(partial(cases)), demand)
    if refused or is_multilabel:
        law = "Options and labels that have no meaning for such input are refused."
        yield Check(f"errors.unfit_{name}", law, further.if_claimed(unfit), Demand.REFUSED, True)
    if is_multilabel:
        law = "A label or a row with no positive counts as it does for scikit-learn."
        yield Check(
            "degenerate.unused_labels",
            law,
            further.if_claimed(unused),
            Demand.SAME_CONVENTION,
            True,
        )
    columns = [Column(TRUTH, LABEL, dimension=CLASSES), Column(PREDICTION, PROBABILITY, CLASSES)]
    if is_multilabel:
        columns = [Column(TRUTH, BINARY, CLASSES), Column(PREDICTION, SCORE, CLASSES)]
    # The answer goes through the columns one by one, or through every two.
    most = {CLASSES: 300 if is_weighted else 70}
    domain = Domain(columns, Checklist(), made, plainest={CLASSES: 3}, most=most, in_pairs_to=5000)
    yield from Form(
        further, domain, name, variants, always or {}, is_weighted=is_weighted, is_quick=_is_quick
    ).checks()


def _is_quick(case: Case) -> bool:
    """An average over the rows takes a curve for each."""
    return case.rows < 1000 or "samples" not in case.options.values()


def _with_other_labels(case: Case) -> Cases:
    count = case.y_pred.shape[1]
    yield case.but(y_true=3 * case.y_true - 2)
    yield case.but(y_true=3 * case.y_true).given(labels=list(range(0, 3 * count, 3)))
    for lost in (0, count - 1):  # its score is NaN or 0, as the reference has it
        yield case.take(case.y_true != lost).given(labels=list(range(count)))
    if count <= len(WORDS):
        yield case.but(y_true=np.array(sorted(WORDS))[case.y_true])


def _with_other_classes(case: Case) -> Cases:
    count = case.y_pred.shape[1]
    yield from (case.but(y_true=case.y_true.clip(1)), case.but(y_pred=case.y_pred * 1.0001))
    yield case.but(
        y_true=np.append(case.y_true, count), y_pred=case.y_pred[np.arange(-1, case.rows)]
    )
    for labels in (range(1, count + 1), range(count + 1), range(count)[::-1]):
        yield case.given(labels=list(labels))
    yield case.given(average="samples")
    yield case.but(y_true=case.y_true % 2, y_pred=np.full((case.rows, 2), 0.5))
