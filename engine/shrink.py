"""Cut a failing input down, keeping the kind of the failure and what scikit-learn makes of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model.case import Array, Case
from ..model.observation import HANG
from ..properties.checks import Judge
from .results import Failure
from .trial import Trial

TRIES = 120
TRIES_AFTER_A_CRASH = 6  # each costs a new process
ROWS_A_TRY = 5000  # a larger input counts as several tries
SMALL_SIZES = (2, 3, 5, 8, 20, 100, 1000)
BISECTIONS = 8
FEW_VALUES = 12


def shrunk(trial: Trial, judge: Judge, failure: Failure) -> Failure:
    # Only `says` makes a strict check's input invalid, and a smaller one might be valid.
    if failure.kind == HANG or (trial.strict and failure.case.says):
        return failure
    search = _Search(trial, judge, failure)
    search.drop_features()
    if not search.fewer_rows_by_recipe():
        search.drop_rows()
        search.round_values()
    return search.best


class _Search:
    def __init__(self, trial: Trial, judge: Judge, failure: Failure) -> None:
        self.trial, self.judge, self.best = trial, judge, failure
        self.tries: float = TRIES_AFTER_A_CRASH if failure.got.trouble else TRIES
        if not failure.got.trouble:
            self.tries += 12 * failure.case.size / ROWS_A_TRY
        self.labels, self.verdict = self._labels(failure.case), self._verdict(failure.case)

    def drop_features(self) -> None:
        """What is left is what the failure needs, so failures with one cause come to look alike."""
        self._take(replace(self.best.case, form=None))
        self._take(replace(self.best.case, before=None))
        if not self.trial.suite.options.ensemble:
            self._take(self.best.case.flat())
        self._take(self.best.case.but(sample_weight=...))
        for name, rows in self.best.case.arrays.items():
            is_label = name == "y_true" and self.trial.suite.metric.binary
            if rows.dtype.kind in "biuf" and not (is_label and rows.dtype.kind == "f"):
                plain = rows.astype(np.int64 if is_label else np.float64)
                self._take(self.best.case.but(**{name: plain}))
            if self.trial.suite.metric.flattens and rows.shape[1:] == (1,):
                self._take(self.best.case.but(**{name: self.best.case.arrays[name].ravel()}))

    def fewer_rows_by_recipe(self) -> bool:
        """Whether the input is still large, and so best given by its recipe."""
        case = self.best.case
        if not case.recipe or "rows" not in case.recipe.settings or len(case.y_true) <= 100:
            return False
        low, high = SMALL_SIZES[-1], len(case.y_true)
        if any(self._take(_remade(case, rows)) for rows in SMALL_SIZES if rows < high):
            return False
        for _ in range(0 if self.best.got.trouble else BISECTIONS):
            if (middle := (low + high) // 2) > low:
                low, high = (low, middle) if self._take(_remade(case, middle)) else (middle, high)
        return high > SMALL_SIZES[-1]

    def drop_rows(self) -> None:
        arrays = self.best.case.arrays.values()
        if self.best.case.before or len({rows.shape[:1] for rows in arrays}) > 1:
            return
        if self.best.case.y_true.ndim:
            self._drop_along(axis=0)
        if self.best.case.y_pred.ndim == 2:
            self._drop_along(axis=1)

    def round_values(self) -> None:
        if self.best.case.before:
            return
        for name, rows in self.best.case.arrays.items():
            if rows.dtype.kind == "f" and np.isfinite(rows).any():
                any(self._take(self.best.case.but(**{name: r})) for r in _rounder(rows))

    def _drop_along(self, axis: int) -> None:
        chunk = self.best.case.y_pred.shape[axis] // 2
        while chunk and self.tries > 0:
            start = 0
            while start < (count := self.best.case.y_pred.shape[axis]) and self.tries > 0:
                case, kept = (
                    self.best.case,
                    np.delete(np.arange(count), slice(start, start + chunk)),
                )
                smaller = case.but(y_pred=case.y_pred[:, kept]) if axis else case.take(kept)
                if not (kept.size and self._take(smaller)):
                    start += chunk
            chunk = min(chunk // 2, max(1, count // 2))

    def _take(self, case: Case) -> bool:
        """Keep this input if it fails as the first did."""
        if case.key == self.best.case.key:
            return True
        if self.tries <= 0 or self._labels(case) != self.labels:
            return False
        self.tries -= 1 + case.size / ROWS_A_TRY
        fitted = self.trial.suite.fitted([case], "")
        _, failure = self.trial.first_failure(self.judge, fitted)
        if not failure or _look(failure) != _look(self.best):
            return False
        if self._verdict(failure.case) != self.verdict:
            return False
        self.best = failure
        return True

    def _labels(self, case: Case) -> object:
        """An input that lost a class would show a convention, and not the fault."""
        if not self.trial.suite.metric.binary or case.y_true.dtype.kind not in "biufU":
            return None
        weighs = case.weights != 0 if case.weights.shape == case.y_true.shape else ...
        labels = np.unique(case.y_true[weighs])
        return {str(label) if label != label else label for label in labels.tolist()}

    def _verdict(self, case: Case) -> object:
        raised = self.trial.answers.reference(case).raised
        return raised and without_numbers(raised.message)


def without_numbers(message: str) -> str:
    return re.sub(r"[-+.e ,]*\d[\d.e ,+-]*", " ", message)[:80]


def _look(failure: Failure) -> tuple[object, ...]:
    got = failure.got
    is_finite = isinstance(got.value, float) and bool(np.isfinite(got.value))
    return failure.kind, failure.demand, got.raised and got.raised.lineage, is_finite


def _remade(case: Case, rows: int) -> Case:
    assert case.recipe
    made = Case.made_by(case.recipe.function, **{**case.recipe.settings, "rows": rows})
    return replace(made.but(**case.settings), ensemble=case.ensemble, form=case.form)


def _rounder(rows: Array) -> Iterator[Array]:
    """Plainer values in the same order, then the same ones to ever more digits."""
    if rows.size > FEW_VALUES:
        yield from (rows.round(digits) for digits in (1, 2, 4) if np.abs(rows).max() < 1e4)
        return
    if np.isfinite(rows).all() and any(len(f"{value:.15g}") > 4 for value in rows.flat):
        ranks = np.unique(rows, return_inverse=True)[1].reshape(rows.shape) + 1
        yield (ranks / (10 if np.abs(rows).max() <= 1 else 1)).astype(rows.dtype)
    for digits in (1, 2, 3, 6):
        with np.errstate(over="ignore"):
            short = np.array([float(f"{value:.{digits}g}") for value in rows.flat], rows.dtype)
        yield short.reshape(rows.shape)
