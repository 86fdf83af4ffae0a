"""Cut a failing input down, keeping the kind of the failure and what the reference makes of it."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..model.case import ROW, Case
from ..model.observation import HANG
from ..model.outcome import Demand, Differs
from ..model.recipe import Recipe
from ..model.value import is_finite
from .example_tables import Example
from .judges import first_failure
from .trial import Trial

TRIES = 120
TRIES_AFTER_A_CRASH = 6  # each costs a new process
CELLS_A_TRY = 5000  # a larger input counts as several tries
LARGE_TRIES = 28
SMALL_SIZES = (2, 3, 5, 8, 20, 100)
BISECTIONS = 10


def shrunk(trial: Trial, demand: Demand, differs: Differs) -> Differs:
    # Only `says` makes a strict check's input invalid, and a smaller one might be valid.
    if differs.kind == HANG or (trial.strict and differs.case.says):
        return differs
    if isinstance(differs.case, Example) and differs.case.expected:  # of that very input
        return differs
    search = _Search(trial, demand, differs)
    search.drop_delivery_and_options()
    if not search.smaller_by_recipe():
        search.drop_columns_and_types()
        search.drop_along_each_axis()
        search.simplify_values()
    return search.best


class _Search:
    """What is left is what the failure needs, so failures with one cause come to look alike."""

    def __init__(self, trial: Trial, demand: Demand, differs: Differs) -> None:
        self.trial, self.demand, self.best = trial, demand, differs
        self.metric, self.domain = trial.suite.metric, trial.suite.metric.domain
        self.tries: float = TRIES_AFTER_A_CRASH if differs.got.trouble else TRIES
        if not differs.got.trouble:
            self.tries += LARGE_TRIES * differs.case.size / CELLS_A_TRY
        self.signature = self.domain.signature(differs.case)
        self.verdict = self._verdict(differs.case)

    @property
    def case(self) -> Case:
        return self.best.case

    def drop_delivery_and_options(self) -> None:
        self._take(self.case.delivered(before=self.case.delivery.before))
        self._take(self.case.delivered(self.case.delivery.form))
        for option in self.metric.options:
            if option.name in self.case.options and not option.everywhere:
                self._take(_both(self.case, lambda case, name=option.name: case.without(name)))  # type: ignore[misc]

    def smaller_by_recipe(self) -> bool:
        """Whether the input is still large, and so best given by its recipe."""
        if not self.case.recipe or self.case.rows <= SMALL_SIZES[-1]:
            return False
        if self._take_any_small_size():
            return False
        for step in self.case.recipe.steps[:0:-1]:
            # A step may be all that gave the labels, which the signature would otherwise keep.
            self._remake(lambda r, gone=step: Recipe(tuple(s for s in r.steps if s != gone)), False)  # type: ignore[misc]
        low, high = SMALL_SIZES[-1], self.case.rows
        for _ in range(0 if self.best.got.trouble else BISECTIONS):
            if (middle := math.isqrt(low * high)) > low:
                low, high = (low, middle) if self._resize(middle) else (middle, high)
        return not self._take_any_small_size()

    def drop_columns_and_types(self) -> None:
        if not self.trial.suite.options.ensemble:
            self._take(self.case.flat())
        for name in self.metric.columns:
            if name in self.case.arrays:
                self._take(_both(self.case, lambda case, name=name: case.without(name)))  # type: ignore[misc]
        for name, values in self.case.arrays.items():
            is_label = name in self.domain.labels
            if values.dtype.kind in "biuf" and not (is_label and values.dtype.kind == "f"):
                self._take(self.case.but(**{name: values.astype(np.int64 if is_label else float)}))
            if values.shape[1:] == (1,):
                self._take(self.case.but(**{name: self.case.arrays[name].ravel()}))

    def drop_along_each_axis(self) -> None:
        if self.case.delivery.before:
            return
        others = (axis for name in self.case.arrays for axis in self.case.axes_of(name))
        for axis in dict.fromkeys([ROW, *others]):
            if len(self.case.lengths(axis)) == 1:
                self._drop_along(axis)

    def simplify_values(self) -> None:
        for name in () if self.case.delivery.before else self.case.arrays:
            for simpler in self.domain.simpler(self.case, name):
                if self._take(simpler):
                    break

    def _take_any_small_size(self) -> bool:
        return any(map(self._resize, SMALL_SIZES))

    def _resize(self, rows: int) -> bool:
        return self._remake(lambda recipe: recipe.starting_with(rows=rows))

    def _remake(self, change: Callable[[Recipe], Recipe], keep_signature: bool = True) -> bool:
        try:
            case = _both(self.case, lambda c: c.following(change(c.recipe)) if c.recipe else c)
            signature = self.domain.signature(case)
        except (LookupError, TypeError, ValueError):  # a later step needed what is gone
            return False
        if keep_signature or not self.trial.answers.defined(case):
            return self._take(case)
        before, self.signature = self.signature, signature
        if not (is_taken := self._take(case)):
            self.signature = before
        return is_taken

    def _drop_along(self, axis: str) -> None:
        chunk = max(self.case.lengths(axis)) // 2
        while chunk and self.tries > 0:
            start = 0
            while start < (count := max(self.case.lengths(axis))) and self.tries > 0:
                kept = np.delete(np.arange(count), slice(start, start + chunk))
                if not (kept.size and self._take(self.case.take(kept, axis))):
                    start += chunk
            chunk = max(1, min(chunk // 2, count // 2)) if chunk > 1 else 0

    def _take(self, case: Case) -> bool:
        """Keep this input if it fails as the first did."""
        if case.key == self.case.key:
            return True
        if self.tries <= 0 or self.domain.signature(case) != self.signature:
            return False
        self.tries -= 1 + case.size / CELLS_A_TRY
        differs = first_failure(self.trial, self.demand, self.trial.suite.fitted([case])).differs
        if not differs or _look(differs) != _look(self.best):
            return False
        if self._verdict(differs.case) != self.verdict:
            return False
        self.best = replace(differs, note=differs.note or self.best.note)
        return True

    def _verdict(self, case: Case) -> object:
        answers = self.trial.answers
        raised = answers.reference(case).raised
        return without_numbers(raised.message) if raised else answers.defined(case)


def without_numbers(message: str) -> str:
    return re.sub(r"[-+.e ,]*\d[\d.e ,+-]*", " ", message)[:80]


def _both(case: Case, change: Callable[[Case], Case]) -> Case:
    """The earlier call changes alike, so that its buffers still fit."""
    form, before = case.delivery
    return change(case).delivered(form, before and change(before))


def _look(differs: Differs) -> tuple[object, ...]:
    got = differs.got
    return differs.kind, differs.expected, got.raised and got.raised.lineage, is_finite(got.value)
