"""The answers of a reference of the user's. Nothing is known of it but what it does."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...model.case import LARGE, WEIGHTS, Case
from ...model.cause import Cause
from ...model.errors import CannotRun, NotApplicable
from ...model.observation import CRASH, CUT_SHORT, HANG, Observation
from ...model.outcome import DIFFERS, Demand
from ...model.value import WHOLE, Bound, Value, each_number
from ...oracles.bounds import FLOAT32, FloatType, float_type, relative_error
from ...properties.check_ids import NO_STATE, REPLICATION, ROW_ORDER
from ...properties.checks import Check, Item, Pair, cases_of
from ...properties.generator import steps
from ...properties.input_names import OWN_DATA
from ...properties.metric import Metric
from ..adapt.array_kinds import plain_copy
from ..answering.known_metric import KnownMetric
from ..answering.oracle import Oracle
from ..options import Options
from ..plan.pace import Pace
from ..plan.suite import Suite
from . import neighbours
from .checks import OF_VALUES
from .laws import FoundLaws
from .tolerance import Tolerance, apart, has_a_number, of_nudges, of_slope, of_terms

PANEL, LEAST_ANSWERED = 50, 10
UNTRIED = Observation(trouble=CUT_SHORT, detail="is too slow for so large an input")
ANSWERS, GIVES_NO_NUMBER, REFUSES, IS_SILENT = "answers", "gives no number", "refuses", "is silent"
OF_AN_ANSWER = (Demand.SILENT, Demand.UNTOUCHED, Demand.IS_NUMBER)
# It has no exact value, and its words are its own.
IN_PLACE_OF = {
    **dict.fromkeys(OF_VALUES, Demand.RIGHT_VALUE),
    Demand.AS_THE_EXAMPLE: Demand.AS_THE_REFERENCE,
    Demand.SAME_WARNING: Demand.SOME_WARNING,
}


class ReferenceFunction(Oracle):
    mismatch = DIFFERS  # the kind of a failure
    remedy: str  # if it answers hardly any input
    has_a_definition = False
    tested_by = (ROW_ORDER, NO_STATE)

    def __init__(self, metric: Metric, options: Options, label: str) -> None:
        super().__init__(metric, label, strict=False)
        self.options = options
        self.tolerance = Tolerance(options.rtol, options.atol)
        self.pace = Pace(options.timeout, self._to_time, self._timed)
        self.laws = FoundLaws(self)
        self.of_two_minds = ""  # input on which it answers otherwise than on a plain copy
        self.has_refused_some = False  # valid input, which the function need not refuse too
        self._largest: Case | None = None  # of the inputs that it has answered
        self._domain = KnownMetric(metric)
        self._suite = Suite(self._domain, options)

    def _refuse_useless(self) -> None:
        if self.metric.name == OWN_DATA:
            return
        cases = self._panel
        answered = [case for case in cases if self.defined(case) and not self._is_opaque(case)]
        if len(answered) >= len(cases) * LEAST_ANSWERED / PANEL:
            return
        unanswered = next(case for case in cases if case not in answered)
        got = self.reference(unanswered)
        what = got.detail or (
            f"raised {got.raised}" if got.raised else f"gave {next(iter(got.value.values()))}"
        )
        raise CannotRun(
            f"{self.label} answers only {len(answered)} of {len(cases)} ordinary inputs, so there "
            f"is no verdict. On one it {what:.200}. {self.remedy}"
        )

    def reference(self, case: Case, as_given: bool = True) -> Observation:
        def ask() -> Observation:
            asked = self._stand_in(case)
            if not self.pace.can_wait_for(asked.size):
                return UNTRIED
            got = self.ask(asked.fed(None))
            # Running out of memory may be the machine's doing.
            return self.ask(asked.fed(None)) if got.trouble == CRASH else got

        observation: Observation = self._once(ask, "reference", case.key[:2])
        return observation

    @abstractmethod
    def ask(self, case: Case) -> Observation:
        """Calls it, and keeps no record."""

    def stance(self, case: Case) -> str:
        def find() -> str:
            got = self.reference(case)
            if got.value:
                self._largest = max(self._largest or case, case, key=lambda each: each.size)
                return ANSWERS if has_a_number(got.value) else GIVES_NO_NUMBER
            # Running out of memory on a large input is its limit, and no part of its contract.
            is_limit = got.trouble == CUT_SHORT or (
                case.size > LARGE and got.trouble not in ("", HANG)
            )
            return IS_SILENT if is_limit else REFUSES

        return str(self._once(find, "stance", case.key[:2]))

    def defined(self, case: Case) -> bool:
        return self.stance(case) == ANSWERS

    def quick(self, case: Case) -> Value | None:
        return self.reference(case).value or None

    def right(self, case: Case) -> Any:
        return self.reference(case).value[WHOLE]

    def bound(self, case: Case, floats: FloatType, by_design: bool = False) -> Bound | None:
        if self.stance(case) in (REFUSES, IS_SILENT):
            return None
        return self.tolerance.plain(case.size, self.floats(case))

    def floats(self, case: Case) -> FloatType:
        """The coarsest type in the input, that of the weights included."""
        types = [float_type(case), float_type(Case({"": case.outline.get(WEIGHTS, np.zeros(0))}))]
        return min([*types, *[FLOAT32] * self.options.float32], key=lambda floats: floats.bits)

    def wider_bounds(self, case: Case, got: Value) -> Iterator[Bound]:
        """Ever wider, and ever more costly to find. The last is the tolerance."""
        floats, right = self.floats(case), self.reference(case).value
        yield (bound := self.tolerance.plain(case.size, floats))
        if not self.tolerance.allows_cancelling(floats):
            return
        cells, case, labels = case.size, self._stand_in(case).fed(None), self.metric.domain.labels
        others = [self.reference(each).value for each in neighbours.rearranged(case)]
        others += [self._usual] * self._is_as_at_usual_size(case, right)
        yield (bound := bound + of_terms(right, others, cells, floats))
        is_far = case.size > LARGE and apart(got, right, bound) > 1e5
        is_usual = is_far and neighbours.is_of_usual_size(case, labels)
        if not is_usual or neighbours.has_a_constant_column(case, labels):
            case = case if self.metric.domain.own else neighbours.with_floats(case, labels)
            results = [self.reference(each).value for each in self.nudged(case)]
            if results and not any(apart(each, right, Bound({})) for each in results):
                # Its own rounding swallows the nudges, so its terms may dwarf its result.
                others = [self.reference(each).value for each in neighbours.halved(case, labels)]
                bound += of_terms(right, others, cells, floats)
            yield (bound := bound + of_nudges(right, results, cells))
            step = float(floats.eps) ** 0.5
            for cases in neighbours.largest_lowered(case, step, labels):
                results = [self.reference(each).value for each in cases]
                bound += of_slope(right, results, 2 * relative_error(cells, floats) / step)
            yield bound

    def _is_as_at_usual_size(self, case: Case, right: Value) -> bool:
        """The input is of usual size, or the result does not depend on its scale."""
        labels = self.metric.domain.labels
        if neighbours.is_of_usual_size(case, labels):
            return True
        scaled = self.reference(neighbours.of_usual_size(case, labels)).value
        # A result of 0 says nothing of that.
        is_zero = not apart(each_number(right, np.zeros_like), right, Bound({}))
        return not is_zero and not apart(scaled, right, Bound({}))

    def widened(self, bound: Bound, case: Case, got: Value) -> Bound:
        return [*self.wider_bounds(case, got)][-1]

    def nudged(self, case: Case) -> Iterator[Case]:
        return neighbours.nudged(case, self.floats(case), self.metric.domain.labels)

    def second_opinion(self, case: Case) -> Value:
        """Another answer that is as good: that on a plain copy. Empty if there is none."""
        given = self._stand_in(case).fed(None)
        plain = plain_copy(given, self.metric)
        return {} if plain.key == given.each_array(np.asarray).key else self.reference(plain).value

    def is_valid(self, case: Case) -> bool:
        """Some inputs leave the domain, since a reference that validates would refuse them."""
        return not self._domain.reference(case).raised

    def kept(self, check: Check, items: Sequence[Item]) -> list[Item]:
        kept = [item for item in items if all(map(self._affords, cases_of(item)))]
        if items and not kept:
            raise NotApplicable(
                f"{self.label} is too slow, or needs too much memory, for its inputs"
            )
        if check.demand is not Demand.OBEYS or (not kept and self.laws.hold(check, kept)):
            return kept
        variants: dict[str, list[Item]] = {}
        for item in kept:
            variants.setdefault(item.variant if isinstance(item, Pair) else "", []).append(item)
        if not (held := [each for each in variants.values() if self.laws.hold(check, each)]):
            raise NotApplicable(f"{self.label} does not obey this law")
        return [item for each in held for item in each]

    def asks(self, demand: Demand, item: Item) -> Demand:
        if demand is Demand.REFUSED_WITH_SENTENCE:
            raise NotApplicable("the wording of a message is not compared")
        for case in cases_of(item) if demand in OF_AN_ANSWER else ():
            is_changed = demand is Demand.UNTOUCHED and self.reference(case).changed_input
            if is_changed or self.stance(case) != ANSWERS:
                raise NotApplicable
        return IN_PLACE_OF.get(demand, demand)

    def own_fault(self) -> Cause | None:
        return self.laws.keeps_state()

    def limits(self) -> list[str]:
        limit = self.pace.limit()
        refusal = (
            f"{self.label} raises on some valid inputs, so nothing was compared there. The largest "
            f"that it answered has {self._largest.size if self._largest else 0:,} values"
        )
        found = [f"{self.label} {self.pace.excuse}, so it was asked about {limit}"] * bool(limit)
        return found + [refusal] * self.has_refused_some

    @cached_property
    def _panel(self) -> list[Case]:
        """A strategy's first draws are its tiniest, so these are spread over all of them."""
        own = self.metric.domain.own
        cases = self._suite.ordinary(len(own.cases) if own else PANEL)
        return cases[:: max(1, len(cases) // PANEL)]

    def _note_on_one_result(self) -> Iterator[str]:
        answered = filter(self.defined, self._panel)
        if len({repr(self.reference(case).value) for case in answered}) == 1:
            yield f"{self.label} gives one result on all ordinary inputs. Do they suit it?"

    @cached_property
    def _usual(self) -> Value:
        """The size of each part of the result on ordinary input."""
        sizes: dict[str, list[float]] = {}
        for case in self._panel:
            for path, leaf in self.reference(case).value.items():
                if isinstance(leaf, float | np.ndarray) and np.isfinite(leaf).any():
                    sizes.setdefault(path, []).append(np.median(np.abs(leaf)[np.isfinite(leaf)]))
        return {path: float(np.median(each)) for path, each in sizes.items()}

    def _is_opaque(self, case: Case) -> bool:
        """The result is an object of which nothing can be read."""
        got = self.reference(case)
        return bool(got.unread) and isinstance(got.value.get(WHOLE), str)

    def _affords(self, case: Case) -> bool:
        return self._stand_in(case) is not case or self.pace.affords(case)

    def _stand_in(self, case: Case) -> Case:
        """For copies of a few rows that would take too long: those rows, if the law allows."""
        if not case.recipe or case.recipe.steps[0].function is not steps.repeated:
            return case
        lengths = {len(values) for values, _ in case.recipe.steps[0].settings["columns"].values()}
        is_whole = len(lengths) == 1 and not case.rows % min(lengths) and not case.recipe.features
        if not is_whole or REPLICATION not in self.laws.held or self.pace.can_wait_for(case.size):
            return case
        return case.following(case.recipe.starting_with(rows=min(lengths)))

    def _to_time(self, cells: int) -> Case | None:
        return self._suite.to_time(cells)

    def _timed(self, case: Case) -> Observation:
        got: Observation = self._once(lambda: self.ask(case), "reference", case.key[:2])
        return got
