"""Call a function under one binding, on inputs that are made for it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.cause import Hint, option_hint
from ...model.observation import Observation
from ...model.outcome import Demand
from ...model.value import WHOLE, Unjudged, Value, excess, flattened
from ...properties.check_ids import COMBINED, OF_MANY_ROWS, SEARCH
from ...properties.setting import Interface
from ..adapt.adapter import filled
from ..adapt.signature import Prober
from ..answering.oracle import CANNOT_TELL, Oracle
from ..hints import with_hints
from ..inference.parts import Part, parts_of
from ..options import TORCH, Options
from ..plain_data import plain, with_gaps
from ..plan.suite import Suite
from ..process.runner import Runner
from ..reproducer.helpers import picked
from .bindings import Binding
from .choices import ALIKE, NOTHING, UNIT, Answers

ROWS = (12, 8, 20, 30, 5, 12, 50, 3)
A_CHECK, MOST_CELLS, MOST_PARTS, MOST_LINES = 16, 1300, 60, 7
MEAN = "mean()"


class Probe:
    def __init__(
        self,
        runner: Runner,
        oracle: Oracle,
        options: Options,
        binding: Binding,
        fixed: Mapping[str, Any],
    ) -> None:
        """`fixed` are values of options that the function lacks, and on which the input depends."""
        self.binding, self.fixed, self._runner, self._oracle = binding, fixed, runner, oracle
        self.hints = binding.hints(options)
        if binding.arrays == TORCH and not options.float32:  # as its callers' tensors are
            self.hints.append(Hint("float32", True))
        hints = [*self.hints, *(option_hint(*pair) for pair in fixed.items())]
        options = replace(with_hints(options, hints), seed=0, budget="quick", pick="")
        prober = Prober(runner, Suite(oracle, options))
        self.adapter = prober.adapter()
        interface = Interface(self.adapter.takes, self.adapter.takes, prober.declined(self.adapter))
        self.suite = Suite(oracle, options, interface)
        self._known: dict[object, Observation] = {}

    def ask(self, case: Case) -> Observation:
        if case.key not in self._known:
            self._known[case.key] = self._runner(self.adapter.call(case))
        return self._known[case.key]

    @cached_property
    def first(self) -> tuple[Case, Observation]:
        """An input that it answers, if one is soon found. It may refuse a large option."""
        scope = self.suite.plan.scope("matching")
        case = scope.sample(ROWS[0])
        for option in self.suite.metric.options:
            for value in [v for v in self.suite.setting.choices(option) if v is not None][:1]:
                case = option.set(case, value)
        for each in self._fitted([case, scope.sample(ROWS[-1])]):
            if not (got := self.ask(each)).raised:
                break
        return each, got

    @cached_property
    def few(self) -> list[Case]:
        """Ordinary inputs."""
        samples = map(self.suite.plan.scope("few").sample, ROWS)
        return [self.first[0], *self._fitted(list(samples))]

    @cached_property
    def many(self) -> list[Case]:
        """Some small inputs of each check of values."""
        found = list(self.few)
        for check in self.suite.checks:
            is_of_values = check.demand in (Demand.RIGHT_VALUE, Demand.SAME_CONVENTION)
            is_costly = any(map(check.matches, ("interface", COMBINED, SEARCH, *OF_MANY_ROWS)))
            if is_of_values and not is_costly:
                small = [
                    c
                    for c in self.suite.items(check)
                    if isinstance(c, Case) and c.size <= MOST_CELLS
                ]
                found += small[:: 1 + len(small) // A_CHECK]
        return found

    def _fitted(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case in self.suite.fitted(cases) if isinstance(case, Case)]

    def parts(self, written: str) -> list[Part]:
        """Of its result, those that could be the metric."""
        case, got = self.first
        if written:
            return [Part(written, written)]
        found = parts_of(got.result, self._oracle.metric, self._runner.description.returns)
        found += [Part(MEAN, "")] * (isinstance(got.result, np.ndarray | dict))
        if len(self._kind) == 2:  # a curve, whose two parts may come in any order among others
            lines = [p.key for p in found if np.ndim(self.value(case, p.key).get(WHOLE)) == 1]  # type: ignore[arg-type]
            found += [Part(",".join(pair), "") for pair in permutations(lines[:MOST_LINES], 2)]
        found = [Part("", ""), *(each for part in found for each in self._templates(part, case))]
        fitting = [part for part in found if self._is_of_its_kind(self.value(case, part.key))]
        if isinstance(got.result, float):
            return fitting
        most = max((part.evidence for part in fitting), default=0)
        return [p for p in fitting if p.evidence == most or (p.evidence >= 0 and most < 1)][
            :MOST_PARTS
        ]

    def _templates(self, part: Part, case: Case) -> Iterator[Part]:
        """A key that ends in the value of an option may change with it."""
        for name in self.adapter.takes:
            template = re.sub(
                rf"(?<!\d){re.escape(str(case.options[name]))}(?=\D*$)", f"{{{name}}}", part.key
            )
            others = (c for c in self.few if c.options[name] != case.options[name])
            if template != part.key and any(
                self.value(c, part.key) is NOTHING and self.value(c, template) is not NOTHING
                for c in others
            ):
                part = part._replace(key=template)
        yield part

    def _is_of_its_kind(self, got: Value) -> bool:
        is_numeric = all(isinstance(leaf, float | np.ndarray | Unjudged) for leaf in got.values())
        return got is not NOTHING and is_numeric and got.keys() == self._kind.keys()

    @cached_property
    def _kind(self) -> Value:
        return next(
            filter(None, (self._oracle.reference(case).value for case in self.few)), NOTHING
        )

    def value(self, case: Case, key: str) -> Value:
        got = self.ask(case)
        with suppress(*CANNOT_TELL):
            key = filled(key, self.adapter.completed(case).options)
            part = with_gaps(plain(picked(got.result, key), None), key) if key else got.result  # type: ignore[no-untyped-call]
            if part is not None:
                return flattened(part)
        return NOTHING

    def answers(self, cases: Sequence[Case], key: str) -> Answers:
        """Up to a hang or a crash, which the checks will report."""
        found = []
        for case in cases:
            if self.ask(case).trouble:
                break
            found.append((case, self.value(case, key)))
        return found

    def heeds_what(self, poorer: "Probe", key: str) -> bool:
        """Its results move when an input loses what that other shape cannot say."""
        pairs = ((case, other) for case in self.few for other in poorer._fitted([case]))
        values = [(self.value(one, key), self.value(other, key)) for one, other in pairs]
        is_answered = all(one is not NOTHING for one, _ in values)
        return is_answered and any(excess(one, other, UNIT) > ALIKE for one, other in values)
