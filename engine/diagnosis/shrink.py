"""Cut a failing input down, keeping the kind of the failure and what the reference makes of it."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...model.case import ROW, Array, Case
from ...model.feeding import MERGES, Action, Feeding
from ...model.observation import HANG
from ...model.outcome import Demand, Differs
from ...model.recipe import Recipe
from ...model.value import is_finite
from ...properties.domain import OwnInputs
from ..adapt.trial import Trial
from ..judges import first_failure
from ..plan.example_reading import Example

TRIES, OWN_TRIES = 120, 400
MOST_CHUNKS = 4  # of the cuts, that are tried at each length
TRIES_AFTER_A_CRASH = 6  # each costs a new process
CELLS_A_TRY = 5000  # a larger input counts as several tries
LARGE_TRIES = 28
SMALL_SIZES = (2, 3, 5, 8, 20, 100)
BISECTIONS = 10
CUTS = 6  # of the lists or texts in one column


def shrunk(trial: Trial, demand: Demand, differs: Differs) -> Differs:
    # Only `says` makes a strict check's input invalid, and a smaller one might be valid.
    if differs.kind == HANG or (trial.strict and differs.case.says):
        return differs
    if isinstance(differs.case, Example) and differs.case.expected:  # of that very input
        return differs
    # Each try would cost the reference's timeout, or meet what the tries before it left behind.
    if trial.leaks or (
        not trial.oracle.has_a_definition and trial.oracle.reference(differs.case).trouble
    ):
        return differs
    search = _Search(trial, demand, differs)
    if differs.case.delivery.feeding and differs.case.delivery.feeding.program:
        search.shorten_program()
        return search.best
    if differs.case.delivery.feeding:
        search.drop_calls()
    if own := trial.suite.metric.domain.own:
        search.within(own)
        return search.best
    search.drop_delivery_and_options()
    search.smaller_dimension()
    if not search.smaller_by_recipe():
        search.drop_columns_and_types()
        search.drop_along_each_axis()
        search.simplify_values()
    if differs.case.delivery.feeding:
        search.drop_calls()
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

    def drop_calls(self) -> None:
        """Of a streaming class: the twists, the cuts, and the rows that must not count."""
        self.tries += TRIES if not self.best.got.trouble else 0
        for twist in self._feeding.twists:
            kept = tuple(each for each in self._feeding.twists if each != twist)
            if (
                not self._take(self.case.fed(self._feeding._replace(twists=kept)))
                and twist in MERGES
            ):
                self._take(self.case.fed(self._feeding._replace(twists=(*kept, MERGES[0]))))
        chunk = len(self._feeding.cuts)
        while chunk and self.tries > 0:
            start = 0
            while start < len(cuts := self._feeding.cuts) and start < MOST_CHUNKS * chunk:
                fewer = self._feeding._replace(cuts=cuts[:start] + cuts[start + chunk :])
                start += 0 if self._take(self.case.fed(fewer)) else chunk
            chunk = min(chunk, len(self._feeding.cuts) + 1) // 2
        form, other, _ = self.case.delivery
        for rows in (slice(1), slice(-1, None), slice(2), slice(3)) if other else ():
            if other and self._take(self.case.delivered(form, other.take(rows))):
                break

    def shorten_program(self) -> None:
        """Drops each call that it can, and then the rows of each batch."""
        self.tries += TRIES if not self.best.got.trouble else 0

        def take(program: tuple[Action, ...], rows: int = 0) -> bool:
            pool, feeding = self.case.delivery.before, self._feeding._replace(program=program)
            assert pool
            if rows:
                batches = [np.arange(pool.rows)[span][:rows] for span in feeding.spans(pool.rows)]
                cuts = np.cumsum(list(map(len, batches)))[:-1].tolist()
                pool, feeding = (
                    pool.take(np.concatenate(batches)),
                    feeding._replace(cuts=tuple(cuts)),
                )
            case = pool.running(feeding)
            return bool(case.rows) and self._take(case)

        for at in [*range(len(self._feeding.program))][::-1] * 2:
            if at < len(program := self._feeding.program) - 1:
                take(program[:at] + program[at + 1 :])
        for at, action in enumerate(self._feeding.program):
            low, high = 0, action.times
            while (middle := 1 if not low else (low + high) // 2) < high and middle > low:
                program = self._feeding.program
                is_taken = take((*program[:at], action._replace(times=middle), *program[at + 1 :]))
                low, high = (low, middle) if is_taken else (middle, high)
        any(take(self._feeding.program, rows) for rows in (1, 2, 3))

    def within(self, own: OwnInputs) -> None:
        form, before, feeding = self.case.delivery
        options = {k: v for k, v in self.case.options.items() if k not in self.metric.positional}

        def fails(case: Case) -> bool:
            case = case.given(**options).delivered(case.delivery.form, before)
            return self._take(case.fed(feeding) if feeding else case)

        self.tries = OWN_TRIES if not self.best.got.trouble else self.tries
        if before and not feeding and self._take(self.case.delivered(form)):
            before = None
        drawn = (c for c in (*own.cases, *own.long) if self._is_drawn_as(c.given(**options)))
        if (start := next(drawn, None)) and (simplest := own.shrink(start, fails)):
            self.tries = 1  # the last that was taken need not be the simplest
            fails(simplest)

    def _is_drawn_as(self, case: Case) -> bool:
        fitted = self.trial.suite.fitted([case])
        return any(isinstance(each, Case) and each.digest == self.case.digest for each in fitted)

    @property
    def _feeding(self) -> Feeding:
        return self.case.delivery.feeding or Feeding()

    def drop_delivery_and_options(self) -> None:
        self._take(self.case.delivered(before=self.case.delivery.before))
        if not self.case.delivery.feeding:
            self._take(self.case.delivered(self.case.delivery.form))
        for option in self.metric.options:
            if option.name in self.case.options and not option.everywhere:
                self._take(_both(self.case, lambda case, name=option.name: case.without(name)))  # type: ignore[misc]

    def smaller_dimension(self) -> None:
        """The size other than the rows that was made large."""
        for name, high in self.case.recipe.grown.items() if self.case.recipe else ():
            low = SMALL_SIZES[1]
            high = low if self._resize(low, name) else high
            for _ in range(0 if self.best.got.trouble else BISECTIONS):
                if (middle := math.isqrt(low * high)) > low:
                    low, high = (low, middle) if self._resize(middle, name) else (middle, high)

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
        if self._has_an_earlier_call:
            return
        others = (axis for name in self.case.arrays for axis in self.case.axes_of(name))
        for axis in dict.fromkeys([ROW, *others]):
            if len(self.case.lengths(axis)) == 1 and not axis.isdecimal():  # that is its width
                self._drop_along(axis)

    def simplify_values(self) -> None:
        for name in () if self._has_an_earlier_call else self.case.arrays:
            for _ in range(CUTS if self.case.arrays[name].dtype == object else 1):
                before, simpler = self.case.key, self.domain.simpler(self.case, name)
                is_cut = self.case.arrays[name].dtype == object
                if not any(self._take(c) for c in simpler if not is_cut or c.key != before):
                    break

    @property
    def _has_an_earlier_call(self) -> bool:
        return bool(self.case.delivery.before and not self.case.delivery.feeding)

    def _take_any_small_size(self) -> bool:
        return any(map(self._resize, SMALL_SIZES))

    def _resize(self, size: int, setting: str = "rows") -> bool:
        return self._remake(lambda recipe: recipe.starting_with(**{setting: size}))

    def _remake(self, change: Callable[[Recipe], Recipe], keep_signature: bool = True) -> bool:
        try:
            case = _both(self.case, lambda c: c.following(change(c.recipe)) if c.recipe else c)
            _, signature = case.outline, self.domain.signature(case)
        except (LookupError, StopIteration, TypeError, ValueError):  # a step needed what is gone
            return False
        if keep_signature or not self.trial.oracle.defined(case):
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
                if not (kept.size and self._take(_part(self.case, kept, axis))):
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
        oracle = self.trial.oracle
        raised = oracle.reference(case).raised
        return without_numbers(raised.message) if raised else oracle.defined(case)


def without_numbers(message: str) -> str:
    return re.sub(r"[-+.e ,]*\d[\d.e ,+-]*", " ", message)[:80]


def _part(case: Case, kept: Array, axis: str) -> Case:
    """Each row that is kept stays in its batch."""
    part, feeding = case.take(kept, axis), case.delivery.feeding
    if not feeding or axis != ROW:
        return part
    cuts = {*kept.searchsorted(feeding.cuts).tolist()} - {0, len(kept)}
    return part.fed(feeding._replace(cuts=tuple(sorted(cuts))))


def _both(case: Case, change: Callable[[Case], Case]) -> Case:
    """The earlier call changes alike, so that its buffers still fit."""
    form, before, _ = case.delivery
    return change(case).delivered(form, before and change(before))


def _look(differs: Differs) -> tuple[object, ...]:
    got = differs.got
    return differs.kind, differs.expected, got.raised and got.raised.lineage, is_finite(got.value)
