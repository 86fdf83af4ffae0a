"""Laws are found, and not assumed: each is tried on the old function before it is demanded."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from ...model.case import Case
from ...model.cause import Cause
from ...model.observation import Observation
from ...model.value import Bound, Value, each_number, parts_of
from ...properties.check_ids import NO_STATE, ROW_ORDER
from ...properties.checks import Check, Item, Pair, Rule
from ...properties.metric import Metric
from ..answering.oracle import CANNOT_TELL
from .tolerance import apart

MAY_BE_FAULTY = "The old code may be the faulty one."


class Answering(Protocol):
    label: str
    metric: Metric

    def reference(self, case: Case) -> Observation: ...
    def ask(self, case: Case) -> Observation: ...
    def defined(self, case: Case) -> bool: ...
    def wider_bounds(self, case: Case, got: Value) -> Iterator[Bound]: ...


class FoundLaws:
    def __init__(self, old_function: Answering) -> None:
        self._old_function = old_function
        self.held: set[str] = set()
        self.broken: dict[str, Item] = {}  # each with the first input that breaks it

    def hold(self, check: Check, items: Sequence[Item]) -> bool:
        verdicts = []
        for item in items:
            try:
                verdicts.append(self._obeys(item))
            except CANNOT_TELL:  # the law is about a result of another shape
                verdicts.append(False)
            if verdicts[-1] is False:
                self.broken[check.id] = item
                return False
        # A law that the old function mostly leaves unanswered is none of its own.
        if items and 4 * verdicts.count(True) < len(items):
            return False
        self.held.add(check.id)
        return True

    def keeps_state(self) -> Cause | None:
        what = f"{self._old_function.label} keeps state from one call to the next, or is random."
        return Cause(f"{what} {MAY_BE_FAULTY}") if NO_STATE in self.broken else None

    def notes(self) -> Iterator[str]:
        label, pair = self._old_function.label, self.broken.get(ROW_ORDER)
        if cause := self.keeps_state():
            yield cause.text
        elif isinstance(pair, Pair) and not self._has_a_result_a_row(pair):
            domain = self._old_function.metric.domain
            # Of a user's own columns, the order may well be meant to count.
            doubt = f" {MAY_BE_FAULTY}" * (not domain.is_named)
            yield from [
                f"{label} depends on the order of the rows, so the function was compared with it "
                f"in each order.{doubt}"
            ] * (not domain.own)

    def _obeys(self, item: Item) -> bool | None:
        """None if the old function has no answer here."""
        old_function = self._old_function
        if isinstance(item, Case) or not old_function.defined(item.case):
            return True if isinstance(item, Case) else None
        value = old_function.reference(item.case).value
        if isinstance(item, Rule):
            return any(
                item.holds(value, item.case, b) for b in old_function.wider_bounds(item.case, value)
            )
        if not old_function.defined(item.twin):
            return None
        twin = (old_function.ask if item.twin.delivery.before else old_function.reference)(
            item.twin
        ).value
        due = each_number(value, lambda number: item.factor * number + item.offset)
        due, twin = parts_of(due, item.fields), parts_of(twin, item.fields)
        slack = Bound.of(item.slack)
        bounds = zip(*(old_function.wider_bounds(case, value) for case in item[:2]), strict=False)
        return any(
            apart(twin, due, own * abs(item.factor) + other + slack) <= 1 for own, other in bounds
        )

    def _has_a_result_a_row(self, pair: Pair) -> bool:
        leaves = self._old_function.reference(pair.case).value.values()
        return any(isinstance(v, np.ndarray) and len(v) == pair.case.rows for v in leaves)
