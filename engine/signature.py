"""Find out how a function is called: from its signature, and by trying where that says little."""

from collections.abc import Iterator
from dataclasses import replace
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from ..model.case import Case
from ..model.errors import CannotRun
from ..model.observation import Observation
from ..model.value import WHOLE, excess
from ..oracles.bounds import FLOAT32
from ..properties.option import Option, same_value
from ..properties.scope import Scope
from .adapter import Adapter
from .process.caller import Caller
from .suite import Suite

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
NAMED = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
ADAPTER = "Point the check at a small function that calls yours as scikit-learn's is called."
SAMPLE_ROWS = 12
PROBES = 50


class Interview:
    """`suite` need not know the function yet. It only supplies an ordinary input."""

    def __init__(self, caller: Caller, suite: Suite) -> None:
        self.caller, self.suite, self.metric = caller, suite, suite.metric
        self.signature, self.constants = caller.signature, suite.options.with_
        self.parameters = dict(self.signature.parameters) if self.signature else {}
        self.sample = Scope(suite, "interview").sample(max(SAMPLE_ROWS, suite.classes or 0))
        self.bare = Adapter(suite.answers, suite.options)

    def adapter(self) -> Adapter:
        keywords = [name for name in self.metric.keywords if name not in self.constants]
        named = {name for name in keywords if name in self._named()}
        adapter = replace(self.bare, by_name=frozenset(named))
        for option in self.metric.options:
            if option.also_called and option.name in keywords and option.name not in named:
                adapter = self._with_place_for(option, adapter)
        self._refuse_unusable(adapter)
        if not self.signature or self._has(Parameter.VAR_KEYWORD):
            others = {name for name in keywords if name not in adapter.takes}
            accepted = {name for name in sorted(others) if self._accepts(adapter, name)}
            adapter = replace(adapter, by_name=adapter.by_name | accepted)
        declined = {o.name for o in self.metric.options if self._declines(adapter, o)}
        adapter = replace(adapter, by_name=adapter.by_name - declined)
        self._refuse_unmet_claims(adapter)
        self._refuse_useless_pick(adapter)
        return replace(adapter, required=frozenset(self._required(adapter)))

    def declined(self, adapter: Adapter) -> dict[str, list[Any]]:
        """For each main option, the values that the function refuses while it takes others."""
        found = {}
        for option in (option for option in self.metric.options if option.may_be_partial):
            if option.name in adapter.takes and option.name not in self.suite.claims.names:
                values = [*option.values, *option.more_values]
                start = self._answered(adapter)
                refused = [v for v in values if self._alone_refuses(adapter, option.set(start, v))]
                found[option.name] = refused if len(refused) < len(values) else []
        return found

    def _alone_refuses(self, adapter: Adapter, case: Case) -> bool:
        """A chain of conditions that has no branch for a value gives None."""
        got = self._ask(adapter, case)
        is_refused = bool(got.raised) or got.value.get(WHOLE, 0) is None
        return is_refused and not self.suite.answers.reference(case).raised

    def _answered(self, adapter: Adapter) -> Case:
        """An ordinary input that the function takes, if one is soon found."""
        cases = (case for case in self.suite.ordinary(PROBES) if case.rows >= SAMPLE_ROWS)
        return next((case for case in cases if not self._ask(adapter, case).raised), self.sample)

    def foreign_keywords(self, adapter: Adapter) -> list[str]:
        """The function's own, which the checks know nothing of."""
        by_position = self._positional()[: len(adapter.positional) + bool(adapter.third)]
        known = {*(p.name for p in by_position), *adapter.takes, *self.constants}
        return [name for name in self._named() if name not in known]

    def notes(self, adapter: Adapter) -> Iterator[str]:
        reference = self.metric.oracle.reference
        if not self.signature or not reference.function.__module__.startswith("sklearn"):
            return
        theirs = [self.metric.names[column] for column in adapter.positional]
        theirs += [adapter.third] * bool(adapter.third)
        renamed = [
            f"{name} is {ours.name}" if ours.name != name else f"{name} has no keyword"
            for name, ours in zip(theirs, self._positional(), strict=False)
            if ours.kind is not ours.VAR_POSITIONAL
            and (ours.name != name or ours.kind not in NAMED)
        ]
        if renamed:
            yield (
                f"Callers that pass {reference.label}'s arguments by keyword would break: "
                f"here {', '.join(renamed)}."
            )

    def _named(self) -> list[str]:
        arguments = [p.name for p in self._positional()[: len(self.metric.positional)]]
        named = (p.name for p in self.parameters.values() if p.kind in NAMED)
        return [name for name in named if name not in arguments]

    def _positional(self) -> list[Parameter]:
        return [p for p in self.parameters.values() if p.kind in POSITIONAL]

    def _third(self) -> Parameter | None:
        later = self._positional()[len(self.metric.positional) :]
        return next((p for p in later if p.kind is not p.VAR_POSITIONAL), None)

    def _has(self, kind: object) -> bool:
        return any(parameter.kind is kind for parameter in self.parameters.values())

    def _ask(self, adapter: Adapter, case: Case) -> Observation:
        return self.suite.answers.read(self.caller(adapter.call(case)))

    def _with_place_for(self, option: Option, adapter: Adapter) -> Adapter:
        """For an option that functions spell in many ways, and mostly take third."""
        as_third = replace(adapter, third=option.name)
        third = self._third()
        if not self.signature:  # compiled, so all that is known is the order
            return as_third
        if third:
            is_free = third.name not in (*self.metric.keywords, *self.constants)
            is_spelling = third.name.lower() in (option.name, *option.also_called)
            if is_free and (is_spelling or self._heeds(as_third, option)):
                return as_third
        if self._has(Parameter.VAR_KEYWORD):
            return replace(adapter, by_name=adapter.by_name | {option.name})
        if third is None and self._has(Parameter.VAR_POSITIONAL):
            return as_third
        if len(self.suite.claims.landmarks(option.name)) != 1:
            raise CannotRun(
                f"The signature {self._shown()} has no `{option.name}`, and no third argument that "
                f"acts as one. If the function has one fixed {option.name}, say so, as in "
                f"--option {option.name}={option.values[0]}. Otherwise: {ADAPTER}"
            )
        return adapter

    def _heeds(self, adapter: Adapter, option: Option) -> bool:
        """Under a name that says nothing, only a right answer shows what a parameter is."""
        cases = [option.set(self.sample, value) for value in self.suite.choices(option)]
        if len(cases) == 1 and self._is_right(cases[0], self._ask(self.bare, cases[0])):
            return False
        answers = [self._ask(adapter, case) for case in cases]
        # A parameter that is ignored is right at one value, that of the function's fixed formula.
        is_ignored = len(cases) > 1 and len({repr(got.value) for got in answers}) == 1
        return not is_ignored and any(map(self._is_right, cases, answers))

    def _is_right(self, case: Case, got: Observation) -> bool:
        right, bound = self.suite.answers.reference(case), self.suite.answers.bound(case, FLOAT32)
        return bool(bound and not right.raised and excess(got.value, right.value, bound) <= 1)

    def _accepts(self, adapter: Adapter, name: str) -> bool:
        """Only a TypeError says no. A keyword that is swallowed is tried, and then fails."""
        if name in self.metric.columns:
            case = self.sample.but(**{name: np.arange(1.0, self.sample.rows + 1)})
        else:
            option = self.metric.option(name)
            case = option.set(self.sample, next(iter(self._others(option)), option.default))
        got = self._ask(replace(adapter, by_name=adapter.by_name | {name}), case)
        said = got.raised.message if got.raised and got.raised_a(TypeError) else ""
        return not any(word in said for word in (name, "keyword", "argument"))

    def _others(self, option: Option) -> list[Any]:
        return [v for v in self.suite.choices(option) if not same_value(v, option.default)]

    def _declines(self, adapter: Adapter, option: Option) -> bool:
        """NotImplementedError at every value but the default is as loud as a TypeError."""
        if option.name not in adapter.by_name or option.name in self.suite.claims.names:
            return False
        cases = [option.set(self.sample, value) for value in self._others(option)]
        refusals = (self._ask(adapter, case).raised_a(NotImplementedError) for case in cases)
        return bool(cases) and not option.everywhere and all(refusals)

    def _required(self, adapter: Adapter) -> Iterator[str]:
        places = {name: self.parameters.get(name) for name in adapter.by_name}
        if adapter.third:
            places[adapter.third] = self._third()
        for name, parameter in places.items():
            is_unknown = name == adapter.third and not parameter
            if is_unknown or (parameter and parameter.default is parameter.empty):
                yield name

    def _refuse_unusable(self, adapter: Adapter) -> None:
        if not self.signature:
            return
        if next(iter(self.parameters), "") == "self":
            raise CannotRun(f"The method {self._shown()} needs an instance. {ADAPTER}")
        claimed = {name: self.suite.claims.landmarks(name)[0] for name in self.suite.claims.names}
        call = adapter.call(self.sample.given(**claimed))
        try:
            self.signature.bind(*call.arguments, **call.keywords, **call.constants)
        except TypeError as error:
            remedy = " --with NAME=VALUE passes a keyword of its own." * ("missing" in str(error))
            raise CannotRun(
                f"Cannot call the signature {self._shown()}: {error}.{remedy} {ADAPTER}"
            ) from None

    def _refuse_unmet_claims(self, adapter: Adapter) -> None:
        for name in self.suite.claims.names:
            values = self.suite.claims.landmarks(name)
            if len(values) > 1 and name not in adapter.takes:
                raise CannotRun(
                    f"The function takes no {name}, so it cannot implement {len(values)} values of "
                    "it. Name one."
                )
            for value in values if name in self.suite.options.option else ():
                # A label that is named may be one that the ordinary inputs do not hold.
                case = self.metric.option(name).set(self.sample, value)
                if raised := self.suite.answers.reference(case).raised:
                    label = self.metric.oracle.reference.label
                    raise CannotRun(f"{label} refuses {name}={value!r} on ordinary input: {raised}")

    def _refuse_useless_pick(self, adapter: Adapter) -> None:
        if not (key := self.suite.options.pick):
            return
        claimed = {name: self.suite.claims.landmarks(name)[0] for name in self.suite.claims.names}
        call = adapter.call(self.sample.given(**claimed))
        if (raised := self.caller(call).raised) and not self.caller(call._replace(pick="")).raised:
            raise CannotRun(f"--pick {key} finds nothing in the function's result: {raised}")

    def _shown(self) -> str:
        return str(Signature([p.replace(default=p.empty) for p in self.parameters.values()]))
