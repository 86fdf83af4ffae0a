"""A further form of input, such as multilabel, meets the axes and sizes of the plain one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...model.case import WEIGHTS, Case
from ...model.outcome import Demand
from ..axes import PLAIN, Feature
from ..checks import Cases, Check
from ..domain import Domain
from ..further import Further
from ..generator import features, handling
from ..generator.dimensions import dimensions
from ..option import Option
from ..scope import Scope
from . import sizes
from .bands import OF_A_TABLE
from .combining import Axes, combined

Options = Mapping[str, Any]
WEIGHTS_TRIED = ("fractional", "partly zero")


@dataclass(frozen=True)
class Form:
    further: Further
    domain: Domain
    name: str  # in the ids of its checks
    variants: Sequence[Options] = ()  # that only this form can have
    always: Options | None = None  # if it is given, the metric's other options do not apply
    sized: Sequence[Option] = ()  # options that grow with this form alone
    is_weighted: bool = True
    more: Callable[[Scope], Iterable[Case]] = lambda scope: ()
    is_quick: Callable[[Case], bool] = lambda case: True  # to answer

    def checks(self) -> Iterator[Check]:
        words = self.further.name.capitalize()
        law = f"{words} input is right at each size, for any two kinds of content and options."
        cases = self.further.if_claimed(self._of_content, otherwise=self._large)
        yield Check(f"extremes.large_{self.name}", law, cases, Demand.NO_WORSE)
        law = f"{words} input is right for any two of content, dtype, delivery and weights."
        cases = self.further.if_claimed(self._of_handling, otherwise=lambda scope: ())
        yield Check(f"interface.combined_{self.name}", law, cases, Demand.NO_WORSE)

    def _large(self, scope: Scope) -> Cases:
        """Very many rows, and then very many columns."""
        cases = [self.domain.sample(scope, rows) for rows in scope.some(OF_A_TABLE)]
        for dimension in dimensions(self.domain, scope.setting.classes):
            cases.append(sizes.grown(self.domain, scope, dimension, min(600, dimension.most), 601))
        return (self._with_options(scope, case) for case in cases)

    def _of_content(self, scope: Scope) -> Cases:
        yield from self.more(scope)
        for dimension in dimensions(self.domain, scope.setting.classes):
            cases = sizes.along(self.domain, dimension, scope)
            yield from filter(self.is_quick, (self._with_options(scope, case) for case in cases))
        yield from self._combined(scope, "extremes", [])

    def _of_handling(self, scope: Scope) -> Cases:
        if not scope.passes(f"extremes.large_{self.name}"):
            return
        axes = [handling.delivery(self.domain, is_further=True).features]
        if self.is_weighted and scope.setting.takes(WEIGHTS) and scope.passes("weights.with_*"):
            axes.append([PLAIN, *(handling.weights(kind, self.domain) for kind in WEIGHTS_TRIED)])
        yield from self._combined(scope, "interface", axes)

    def _combined(self, scope: Scope, group: str, more: Axes) -> Cases:
        own = [a for a in features.axes(self.domain, scope) if a.group in ("extremes", group)]
        axes = [*self._of_options(scope), *(axis.features for axis in own), *more]
        axes += handling.of_sized_options(scope, [*scope.setting.options, *self.sized])
        return filter(self.is_quick, combined(scope, self.domain, axes, group, is_further=True))

    def _of_options(self, scope: Scope) -> Iterator[Sequence[Feature]]:
        setting = scope.setting
        for axis in handling.of_options(scope, setting.options if self.always is None else ()):
            # A value that needs its own steps is for plain input, unless it is the only one.
            yield [each for each in axis.features if not each.steps] or axis.features
        taken = [
            v
            for v in self.variants
            if all(setting.takes(k) and setting.supports(k, v[k]) for k in v)
        ]
        yield [Feature(options={**(self.always or {}), **each}) for each in [{}, *taken]]

    def _with_options(self, scope: Scope, case: Case) -> Case:
        chosen = [scope.pick(axis) for axis in self._of_options(scope)][
            : -1 if case.rows > 3000 else None
        ]
        given = {k: v for each in chosen if not each.is_left_out for k, v in each.options.items()}
        return case.given(**{**given, **(self.always or {})})
