"""Find the wrong formula that fits a failure, and try to refute it on other inputs."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, permutations
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.cause import Cause, Hint, by_design
from ...model.outcome import Agrees, Demand, Differs, Outcome
from ...model.value import WHOLE, Bound, Value, excess, flattened, has_nan, is_finite
from ...oracles.bounds import FLOAT32
from ...properties import metrics, wrong
from ...properties.checks import Item
from ...properties.metric import Metric
from ...properties.option import Option
from ..adapt.trial import Trial
from ..answering.known_metric import right_formula
from ..answering.oracle import CANNOT_TELL
from ..judges import outcome_of
from ..results import Failure
from .dependence import untied
from .experiments import FEW_ROWS, Experiments, layout

EXCHANGED = Cause("the truth and the predictions have changed places in the formula.")
IN_FLOAT32 = by_design("the result is computed in float32.", Hint("float32", True))
PANEL, PANEL_SIZE = 10, 20
LARGEST_CASE, LARGEST_FOR_A_FORMULA = 2000, 300_000
FEW_SPELLINGS = 4
CLOSE = 1e-9
UNIT = Bound.of(1.0)


class Inquiry:
    """One input can match a formula by chance, so a panel of others must match it too."""

    def __init__(
        self, trial: Trial, differs: Differs, items: Sequence[Item], first: Failure | None
    ) -> None:
        self.trial, self.suite, self.oracle = trial, trial.suite, trial.oracle
        self.differs, self.case, self.first = differs, differs.case, first
        self.tried = Experiments(trial, differs, items)
        self._is_of_a_convention = differs.demand is Demand.SAME_CONVENTION
        self.panel = [self.case, *self._others(items)] if self.case.size <= LARGEST_CASE else []

    def formula(self) -> Cause | None:
        """One of the metric's own wrong formulas, one of any metric, or another of its family."""
        if not self._has_a_value or self.case.size > LARGEST_FOR_A_FORMULA:
            return None
        for formulas in (own := self._formulas(), self._relatives(), self._of_any_metric()):
            fitting = [
                (cause, each)
                for cause, each in formulas
                if self._goes_with_the_first(cause, each) and self._fits(each)
                if self._holds_at_other_options(each, is_own=formulas is own)
            ]
            if fitting and (best := self._best(fitting)):
                return best
        return None

    def _goes_with_the_first(self, cause: Cause, formula: wrong.Formula) -> bool:
        """Beside a fault that spoils ordinary input, another formula would fit only by chance."""
        if not (first := self.first):
            return True
        if first.cause:
            return cause.text == first.cause.text
        return first.case.size <= LARGEST_CASE and self._matches(formula, first.case) is True

    def _holds_at_other_options(self, formula: wrong.Formula, is_own: bool) -> bool:
        """A metric's own formula need only hold where it says that the result is wrong."""
        others = [] if self._is_long else self._at_other_options
        if not is_own:
            return all(self._matches(formula, case) is not False for case in others)
        values = ((case, self._value(formula, case)) for case in others)
        claimed = [case for case, value in values if value and not self._is_right(case, value)]
        return 2 * sum(self._matches(formula, case) is False for case in claimed) <= len(claimed)

    @cached_property
    def _at_other_options(self) -> list[Case]:
        return self._judged(self.suite.fitted(self.tried.failures_at_other_options))

    @property
    def _has_a_value(self) -> bool:
        return bool(self.differs.got.value) and not has_nan(self.differs.got.value)

    def _fits(self, formula: wrong.Formula) -> bool:
        """A long input may take a path that short ones do not, so a longer one tests the match."""
        if not self._matches(formula, self.case) or not self._explains(formula, self.case):
            return False
        if any(self._matches(formula, case) is False for case in self._mended):
            return False
        fresh = self._longer if self._is_long else self.panel
        is_narrow = any(v.dtype.kind == "f" and v.itemsize < 8 for v in self.case.outline.values())
        if self._is_long and is_narrow:  # its bound is so wide that a near miss matches too
            return bool(fresh) and all(self._explains(formula, case) for case in fresh)
        is_unrefuted = all(self._matches(formula, case) is not False for case in fresh)
        return is_unrefuted and (self._is_long or self._is_of_a_convention or self._recurs(formula))

    def _recurs(self, formula: wrong.Formula) -> bool:
        """It fits most other failures. A few may have a second fault."""
        # On a layout of its own, the ordinary inputs of the panel say nothing for a formula.
        others = () if self.has_a_usual_layout else self.tried.of_its_layout
        failures = self._judged(self.suite.fitted([*self.tried.fresh_failures, *others]))
        verdicts = [self._matches(formula, case) for case in failures]
        is_tested = self.has_a_usual_layout or any(verdicts)
        return is_tested and verdicts.count(False) <= verdicts.count(True) / 3

    @cached_property
    def has_a_usual_layout(self) -> bool:
        return layout(self.case) in map(layout, self.suite.ordinary(PANEL))

    @property
    def _is_long(self) -> bool:
        return self.case.rows > FEW_ROWS

    @cached_property
    def _mended(self) -> list[Case]:
        """A long input without its ties, if the function is then right. So must the formula be."""
        is_mended = self._is_long and self.tried.is_mended_by(untied)
        return self._judged(self.suite.fitted([untied(self.case)])) if is_mended else []

    @cached_property
    def _longer(self) -> list[Case]:
        """A counter that has only just wrapped looks like a flipped sign, but not for long."""
        if self.case.recipe or not self.suite.setting.has_rows:
            cases = self.tried.fresh_failures[:1] * self.tried.is_long
        else:
            cases = [self.case.take(np.arange(self.case.rows * 11 // 8) % self.case.rows)]
        cases += self.tried.as_found
        return list(filter(self.tried.is_wrong, self._judged(self.suite.fitted(cases))))

    def _of_any_metric(self) -> Iterator[tuple[Cause, wrong.Formula]]:
        yield from wrong.listed(wrong.OF_ANY_METRIC)
        yield from wrong.listed(wrong.OF_A_RESULT if self.differs.got.is_number else {})
        yield from wrong.listed(wrong.in_chunks(self.case.rows, self.suite.plan.numbers.sizes))
        if self.suite.setting.has_labels and self.case.y_pred.dtype.kind == "f":
            yield from wrong.listed(wrong.in_buckets(self.suite.plan.numbers.sizes))

    def two_faults(self) -> Cause | None:
        """Only a pair that accounts for a whole panel, and that no other pair rivals."""
        if not self._has_a_value or self._is_long or len(self.panel) < PANEL // 2:
            return None
        formulas = [*self._formulas(), *wrong.listed(wrong.OF_ANY_METRIC)]
        spellings = Counter(cause for cause, _ in formulas)
        few = [(cause, each) for cause, each in formulas if spellings[cause] <= FEW_SPELLINGS]
        largest = max(self.panel, key=lambda case: case.size)
        found = {
            tuple(sorted([one[0], other[0]]))
            for one, other in permutations(few, 2)
            if one[0] != other[0] and self._matches(pair := wrong.both(one[1], other[1]), largest)
            if self._fits(pair) and all(self._matches(pair, c) is not False for c in self._alike)
            if self._holds_at_other_options(pair, is_own=False)
        }
        if len(found) != 1 or any(cause.hints and not cause.may_be_meant for cause in min(found)):
            return None
        [causes] = found
        first, second = (cause.text.partition(". ")[0].removesuffix(".") for cause in causes)
        return Cause(f"two faults at once: {first}, and {second}.")

    @cached_property
    def _alike(self) -> list[Case]:
        return self._judged([case for case in self._wider_panel if self._is_alike(case)])

    def exchanged(self) -> Cause | None:
        is_often_wrong = any(isinstance(self._outcome(c), Differs) for c in self.panel[1:])
        can_swap = self.suite.metric.positional[1:] and not self.trial.adapter.packing
        is_swapped = (
            can_swap and is_often_wrong and all(map(self._is_right_when_swapped, self.panel))
        )
        # Where the metric is symmetric, a swap may hide a fault and explains none.
        return EXCHANGED if is_swapped and not all(map(self._is_symmetric, self.panel)) else None

    def _formulas(self) -> Iterator[tuple[Cause, wrong.Formula]]:
        metric = self.suite.metric
        yield from wrong.listed(metric.wrong)
        for option in metric.options:
            if not option.not_judged and option.name not in metric.fixed:
                is_taken = self.suite.setting.takes(option.name)
                is_idle = is_taken and self._is_idle(option)
                formulas = wrong.of_option(metric.name, option, self.case, is_taken, is_idle)
                yield from wrong.listed(formulas)

    def _is_idle(self, option: Option) -> bool:
        """On the failing input, no value of this option changes the result."""
        if option.name not in self.case.options:
            return False
        cases = self.suite.fitted(self.case.given(**{option.name: v}) for v in option.values)
        results = (self.trial.ask(case).value for case in cases if isinstance(case, Case))
        got = self.differs.got.value
        return all(excess(each, got, Bound({}, CLOSE)) <= 1 for each in results if each)

    def _relatives(self) -> Iterator[tuple[Cause, wrong.Formula]]:
        own = self.suite.metric
        # Another metric shows on small input. On large input it may need a table of all pairs.
        is_known = own.name in metrics.names() and self.oracle.has_a_definition and self.panel
        family = metrics.family_of(own.name) if is_known else metrics.OWN
        names = metrics.members(family) if family != metrics.OWN else []
        for name in (name for name in names if name != own.name and metrics.is_available(name)):
            other = metrics.load(name)
            if other.positional == own.positional:
                yield Cause(f"This is {name}.", (Hint("as", name),)), partial(_of_another, other)

    def _outcome(self, case: Case) -> Outcome:
        demand = Demand.SAME_CONVENTION if self._is_of_a_convention else Demand.RIGHT_VALUE
        return outcome_of(self.trial, demand, case)

    def _judged(self, items: Sequence[Item]) -> list[Case]:
        cases = (item for item in items if isinstance(item, Case) and not item.delivery.before)
        return [case for case in cases if isinstance(self._outcome(case), Agrees | Differs)]

    def _others(self, items: Sequence[Item]) -> list[Case]:
        """Small valid inputs with the same options: the check's own, then ordinary ones."""
        own = [item for item in items if isinstance(item, Case) and self._is_alike(item)]
        small = (c for c in self.suite.plan.ordinary(5 * PANEL) if c.size <= 2 * PANEL_SIZE)
        ordinary = list(map(self.tried.with_its_options, small))
        return self._judged(self.suite.fitted([*own[:: 1 + len(own) // PANEL], *ordinary[:PANEL]]))

    def _is_alike(self, case: Case) -> bool:
        return case.size <= PANEL_SIZE and repr(case.options) == repr(self.case.options)

    @cached_property
    def _wider_panel(self) -> list[Case]:
        """A few inputs of each check of values, and all the small extreme ones."""
        items: list[Item] = []
        for check in self.suite.checks:
            if check.group in ("values", "extremes") and check.demand is not Demand.NO_WORSE:
                items += self.suite.items(check)[: PANEL if check.group == "values" else None]
        small = [case for case in items if isinstance(case, Case) and case.size <= PANEL_SIZE]
        return small if self._is_of_a_convention else list(filter(self.oracle.defined, small))

    def _best(self, fitting: Sequence[tuple[Cause, wrong.Formula]]) -> Cause | None:
        """The cause that fits most of the other checks' inputs, unless one of them refutes it."""
        # A wrong answer may come from a second fault, so only a right one refutes.
        alike = [] if self._is_long else self._alike
        right = [case for case in alike if isinstance(self._outcome(case), Agrees)]
        standing = [
            (cause, formula)
            for cause, formula in fitting
            if all(self._matches(formula, other) is not False for other in right)
        ]
        if len({cause for cause, _ in standing}) <= 1:
            return standing[0][0] if standing else None
        judged = self._judged(self._wider_panel) + ([] if self._is_long else self._at_other_options)
        fits = [sum(bool(self._matches(formula, c)) for c in judged) for _, formula in standing]
        return standing[fits.index(max(fits))][0]

    def _got(self, case: Case) -> Value:
        return self.trial.observed[case.key].value

    def _is_right(self, case: Case, value: Value) -> bool:
        return excess(value, self.oracle.reference(case).value, self.trial.bound(case) * 2) <= 1

    def _is_right_when_swapped(self, case: Case) -> bool:
        if self.trial.observed[case.key].trouble:
            return False
        options = replace(self.suite.options, swap=not self.suite.options.swap)
        call = replace(self.trial.adapter, options=options).call(case)
        return self._is_right(case, self.oracle.read(self.trial.send(call)).value)

    def _is_symmetric(self, case: Case) -> bool:
        first, second = self.suite.metric.positional[:2]
        swapped = case.but(**{first: case.arrays[second], second: case.arrays[first]})
        return self._is_right(case, self.oracle.reference(swapped).value)

    def _value(self, formula: wrong.Formula, case: Case) -> Value | None:
        """None if the wrong formula has no value here."""
        try:
            with warnings.catch_warnings(action="ignore"):
                value = flattened(formula(self.oracle.right, self.oracle.spec.read(case)))
        except CANNOT_TELL:
            return None
        return None if has_nan(value) or (WHOLE in value and not is_finite(value)) else value

    def _matches(self, formula: wrong.Formula, case: Case) -> bool | None:
        is_open = has_nan(self._got(case)) and not self.oracle.defined(case)
        if is_open or (value := self._value(formula, case)) is None:
            return None
        bound = self.trial.bound(case) + Bound({}, CLOSE)
        others = (self._value(formula, each) for each in self.oracle.variants(case))
        return any(
            each and excess(self._got(case), each, bound) <= 1 for each in chain([value], others)
        )

    def _explains(self, formula: wrong.Formula, case: Case) -> bool:
        """It accounts for the error itself, and is not merely near a nearly right answer."""
        differs = self.differs if case is self.case else self.tried.outcome(case)
        assert isinstance(differs, Differs)
        got, right = differs.got.value, self.oracle.exact(case) or differs.right
        value = self._value(formula, case)
        return bool(right and value and excess(got, value, UNIT) <= excess(got, right, UNIT) / 100)

    def float32(self) -> Cause | None:
        return IN_FLOAT32 if self.panel and all(map(self._is_float32, self.panel)) else None

    def _is_float32(self, case: Case) -> bool:
        value, bound = self._got(case), self.oracle.bound(case, FLOAT32, by_design=True)
        number = value.get(WHOLE)
        if not isinstance(number, float) or not bound or not is_finite(value):
            return False
        is_held = abs(number) <= FLOAT32.max and float(np.float32(number)) == number
        is_near = excess(value, self.oracle.reference(case).value, bound) <= 1
        return bool(is_held and is_near and not self.suite.options.float32)


def _of_another(metric: Metric, right: wrong.Right, case: Case) -> Any:
    options = {name: value for name, value in case.options.items() if name in metric.keywords}
    return right_formula(metric.oracle, replace(case, options={**options, **metric.fixed}))
