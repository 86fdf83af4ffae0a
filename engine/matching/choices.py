"""Which values of the conventions, and of the options that a function lacks, fit its answers."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...model.case import Case
from ...model.value import WHOLE, Bound, Value, excess, flattened, has_nan
from ...properties.definition import Function
from ...properties.formulas import Formulas

Choice = Mapping[str, Any]
Answers = Sequence[tuple[Case, Value]]  # a refusal has NaN for its value
NOTHING: Value = {WHOLE: math.nan}
UNIT = Bound.of(1.0) + Bound({}, share=1.0)
ALIKE, ROUNDING = 1e-4, 1e-13  # float32 is no other convention


class Cost(NamedTuple):
    misses: float = math.inf
    rounding: float = 0.0  # the sum of the gaps where it does not miss
    distance: float = 0.0  # and where it does

    def is_as_good_as(self, best: "Cost") -> bool:
        is_as_near = self.distance <= 1.01 * best.distance
        return (
            self.misses == best.misses
            and is_as_near
            and self.rounding <= 2 * best.rounding + ROUNDING
        )


class Fit(NamedTuple):
    cost: Cost
    choices: Sequence[Choice]  # all that fit as well, in the order in which they were given


class Chooser:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas = formulas
        self._known: dict[object, Value] = {}
        self._leeway: dict[object, list[Choice]] = {}

    def best(
        self, formula: Function, choices: Iterable[Choice], answers: Answers, most: float = math.inf
    ) -> Fit:
        """None of them fits if each has more than `most` misses."""
        costs = []
        for choice in choices:
            costs.append((self._cost(formula, choice, answers, most), choice))
            most = min(most, costs[-1][0].misses)
        best = min((cost for cost, _ in costs), key=lambda c: (c.misses, c.distance, c.rounding))
        if best.misses == math.inf:
            return Fit(best, [])
        return Fit(best, [choice for cost, choice in costs if cost.is_as_good_as(best)])

    def _cost(self, formula: Function, choice: Choice, answers: Answers, most: float) -> Cost:
        misses, judged, telling, rounding, distance = 0, 0, 0, 0.0, 0.0
        for case, got in answers:
            gaps = []
            for gap in self._gaps(formula, choice, case, got):
                gaps.append(gap)
                if gap <= ALIKE:
                    break
            judged += bool(gaps)
            # To give no number where there is none says little.
            telling += bool(gaps) and (min(gaps) > ALIKE or not has_nan({WHOLE: got.get(WHOLE)}))
            if (gap := min(gaps, default=0.0)) <= ALIKE:
                rounding += gap
            elif (misses := misses + 1) > most:
                return Cost()
            else:
                distance += min(gap, 1.0)
        # Inputs that all have one value, such as masks of one class, would let anything pass.
        if 4 * telling < len(answers) or (
            not misses and len({repr(got) for _, got in answers}) < 2
        ):
            return Cost()
        return Cost(misses * len(answers) / judged, rounding, distance * len(answers) / judged)

    def _gaps(self, formula: Function, choice: Choice, case: Case, got: Value) -> Iterator[float]:
        for more in self._readings(choice, case):
            if not (right := self.value(formula, {**choice, **more}, case)):
                return
            yield excess(got, right, UNIT)

    def _readings(self, choice: Choice, case: Case) -> Iterator[Choice]:
        """The plain one mostly fits, so the others are found only once they are needed."""
        yield {}
        if (key := (case.digest, *choice.items())) not in self._leeway:
            self._leeway[key] = list(self._formulas.leeway(case, **choice))
        yield from self._leeway[key]

    def value(self, formula: Function, choice: Choice, case: Case) -> Value:
        """Empty if there is none."""
        if (key := (formula, case.digest, *choice.items())) not in self._known:
            try:
                self._known[key] = flattened(self._formulas.result(formula, case, **choice))
            except (ArithmeticError, ValueError):
                self._known[key] = {}
        return self._known[key]
