"""Find out how a function is called: from its signature, and by trying where that says little."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from ...model.case import Case
from ...model.errors import CannotRun, refuse_unknown
from ...model.observation import Observation, Signal
from ...model.value import WHOLE, Bound, excess
from ...oracles.bounds import FLOAT32
from ...properties.option import Option, same_value
from ..inference.names import says_swapped
from ..observe import Call
from ..options import COLUMN, FRAME, LIST, NUMPY, ROW, TABLES, TORCH, TUPLE, Options
from ..plan.suite import Suite
from ..process.runner import Runner
from ..streams.protocol import OF_ROWS
from .adapter import Adapter
from .array_kinds import WORDS
from .parameters import Parameters

ADAPTER = "Point the check at a small function that calls yours as scikit-learn's is called."
NAME_THE_CLASS = "If its class is a streaming one, name the class."
OF_TENSORS = re.compile(r"[Tt]ensor|attribute '(abs|cpu|detach|dim|double|float|numel|pow|to)'")
SAMPLE_ROWS = 12
PROBES, FEW = 50, 10
OTHER_ROWS = (3, 2000, 140_001)  # a path for short or long input may forget to refuse


class Prober(Parameters):
    """`suite` need not know the function yet. It only supplies an ordinary input."""

    def __init__(self, runner: Runner, suite: Suite) -> None:
        super().__init__(runner.description, suite.metric, suite.options, suite.oracle.order)
        self.runner, self.suite, self.constants = runner, suite, suite.options.with_
        if suite.options.arrays == TORCH and not find_spec(TORCH):
            raise CannotRun("--arrays torch needs torch, which is not installed.")
        self.sample = suite.plan.scope("interview").sample(
            max(SAMPLE_ROWS, suite.setting.classes or 0)
        )
        self.bare = Adapter(
            suite.oracle,
            suite.options,
            methods=self.methods,
            placed=self.placed,
            by_keyword=self.by_keyword,
            packing=self.packing,
            shape=self.shape,
        )
        if self.methods and self.methods.compute == OF_ROWS and not (self.packing or self.shape):
            self.bare = self._in_rows_if_it_must_be(self.bare)

    def _in_rows_if_it_must_be(self, adapter: Adapter) -> Adapter:
        """An update that is made for one row may take an array too, and make nonsense of it."""
        in_rows = adapter.handing(replace(adapter.options, arrays=ROW))
        whole, rows = (self.ask(each, self.sample).value for each in (adapter, in_rows))
        is_alike = whole and excess(whole, rows, Bound({}, share=1e-4)) <= 1
        return in_rows if rows and not is_alike else adapter

    def adapter(self, needs_every_option: bool = True) -> Adapter:
        """Without `needs_every_option`, it may lack one that the metric cannot do without."""
        options, renamed = self.suite.options, self.suite.options.renamed
        if self.shape:  # its parameters have been matched, and it is always passed each option
            named = {*self.named()}.difference(self.constants).union(renamed.values())
            names = (name for name in self.metric.keywords if name not in options.ignores)
            takes = frozenset(name for name in names if renamed.get(name, name) in named)
            adapter = replace(self.bare, by_name=takes, required=takes)
            self._refuse_unmet_claims(adapter)
            return adapter
        if options.ignores:
            known = sorted({*self.metric.keywords, *self.suite.oracle.parameters()})
            refuse_unknown(options.ignores, known, "keyword to ignore:")
        refuse_unknown(renamed, self.metric.keywords, "keyword to hand over:")
        left_out = (*self.constants, *options.ignores)
        keywords = [name for name in self.metric.keywords if name not in left_out]
        named = {name for name in keywords if name in self.named() or name in renamed}
        adapter = replace(self.bare, by_name=frozenset(named))
        adapter = replace(
            adapter, required=frozenset(renamed).intersection(self._required(adapter))
        )
        for option in self.metric.options:
            if option.also_called and option.name in keywords and option.name not in named:
                adapter = self._with_place_for(option, adapter, needs_every_option)
        self._refuse_unusable(adapter)
        if not self.signature or self.has(Parameter.VAR_KEYWORD):
            others = {name for name in keywords if name not in adapter.takes}
            accepted = {name for name in sorted(others) if not self._refuses(adapter, name)}
            adapter = replace(adapter, by_name=adapter.by_name | accepted)
        main = (option.name for option in self.metric.options if option.everywhere)
        unclaimed = sorted(named.difference(main, self.suite.setting.claims.names))
        declined = {name for name in unclaimed if self._refuses(adapter, name)}
        adapter = replace(adapter, by_name=adapter.by_name - declined)
        self._refuse_unmet_claims(adapter)
        adapter = self._with_pick(adapter)
        return replace(adapter, required=frozenset(self._required(adapter)))

    def declined(self, adapter: Adapter) -> dict[str, list[Any]]:
        """For each main option, the values that the function refuses while it takes others."""
        if self.shape:  # None is for a function that has it as its default
            own = {
                name: self.parameters[adapter.options.renamed.get(name, name)]
                for name in adapter.takes
            }
            return {name: [None] for name, each in own.items() if each.default is not None}
        found, answered = {}, cache(partial(self.answered, adapter))
        for option in (option for option in self.metric.options if option.may_be_partial):
            if option.name in adapter.takes and option.name not in self.suite.setting.claims.names:
                values = [*option.values, *option.more_values]
                start = answered()
                refused = [v for v in values if self._alone_refuses(adapter, option.set(start, v))]
                found[option.name] = refused if len(refused) < len(values) else []
        return found

    def _alone_refuses(self, adapter: Adapter, case: Case) -> bool:
        """A chain of conditions that has no branch for a value gives None."""
        got = self.ask(adapter, case)
        is_refused = bool(got.raised) or got.value.get(WHOLE, 0) is None
        return is_refused and not self.suite.oracle.reference(case).raised

    def answered(self, adapter: Adapter) -> Case:
        """An ordinary input that the function takes, if one is soon found."""
        return next(self.all_answered(adapter), self.sample)

    def all_answered(self, adapter: Adapter) -> Iterator[Case]:
        cases = sorted(self.suite.ordinary(PROBES), key=lambda case: case.rows < SAMPLE_ROWS)
        return (case for case in cases if not self.ask(adapter, case).raised)

    def wanted(self, adapter: Adapter) -> Options | None:
        """If it refuses all input as it is handed over: the options under which it does not."""

        def answered(options: Options) -> Iterator[bool]:
            other = adapter.handing(options)
            return (not self.ask(other, case).raised for case in self.suite.ordinary(FEW))

        given, is_absent = adapter.options, not find_spec(TORCH)
        if any(answered(given)) or any(answered(replace(given, swap=not given.swap))):
            return None
        # Any formula of two numbers answers a single row.
        kinds = [
            NUMPY,
            LIST,
            *[TORCH] * (not is_absent),
            COLUMN,
            *[ROW] * self.metric.domain.has_sequences,
        ]
        for kind in (kind for kind in kinds if kind != given.arrays and given.arrays not in TABLES):
            swap = given.swap or says_swapped(list(self.parameters)) > 0
            ways = [replace(given, arrays=kind, swap=each) for each in (swap, not swap)]
            if any(counts := [sum(answered(way)) for way in ways]):
                return ways[counts.index(max(counts))]
        return None

    def refuse_other_kind(self, adapter: Adapter) -> None:
        wanted, raised = self.wanted(adapter), self.ask(adapter, self.sample).raised
        is_absent = raised and not find_spec(TORCH) and OF_TENSORS.search(raised.message)
        if is_absent and not wanted and not next(self.all_answered(adapter), None):
            raise CannotRun(
                f"The function raises on all input ({raised}), and seems to take tensors. "
                "Install torch, and say --arrays torch."
            )
        if wanted and not next(self.all_answered(adapter), None):
            raise CannotRun(f"The function raises on {WORDS[adapter.options.arrays]} ({raised}).")

    def foreign_keywords(self, adapter: Adapter) -> list[str]:
        """The function's own, which the checks know nothing of."""
        by_position = self.positional()[: self.places + bool(adapter.third)]
        known = {*(p.name for p in by_position), *adapter.takes, *self.constants}
        return [name for name in self.named() if name not in known]

    def _third(self) -> Parameter | None:
        later = self.positional()[self.places :]
        return next((p for p in later if p.kind is not p.VAR_POSITIONAL), None)

    def ask(self, adapter: Adapter, case: Case) -> Observation:
        return self.suite.oracle.read(self.runner(adapter.call(case)))

    def _with_place_for(self, option: Option, adapter: Adapter, is_needed: bool) -> Adapter:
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
        if self.has(Parameter.VAR_KEYWORD):
            return replace(adapter, by_name=adapter.by_name | {option.name})
        if third is None and self.has(Parameter.VAR_POSITIONAL):
            return as_third
        if is_needed and len(self.suite.setting.claims.landmarks(option.name)) != 1:
            raise CannotRun(
                f"The signature {self._shown()} has no `{option.name}`, and no third argument that "
                f"acts as one. If the function has one fixed {option.name}, say so, as in "
                f"--option {option.name}={option.values[0]}. Otherwise: {ADAPTER}"
            )
        return adapter

    def _heeds(self, adapter: Adapter, option: Option) -> bool:
        """Under a name that says nothing, only a right answer shows what a parameter is."""
        cases = [option.set(self.sample, value) for value in self.suite.setting.choices(option)]
        if len(cases) == 1 and self.is_right(cases[0], self.ask(self.bare, cases[0])):
            return False
        results = [self.ask(adapter, case) for case in cases]
        # A parameter that is ignored is right at one value, that of the function's fixed formula.
        is_ignored = len(cases) > 1 and len({repr(got.value) for got in results}) == 1
        return not is_ignored and any(map(self.is_right, cases, results))

    def is_right(self, case: Case, got: Observation) -> bool:
        right, bound = self.suite.oracle.reference(case), self.suite.oracle.bound(case, FLOAT32)
        return bool(bound and not right.raised and excess(got.value, right.value, bound) <= 1)

    def _refuses(self, adapter: Adapter, name: str) -> bool:
        """On purpose, and on all input. If it is swallowed or mishandled, its checks fail."""
        taking = replace(adapter, by_name=adapter.by_name | {name})
        is_refused = False
        for plain in self._of_each_size():
            for case in self.with_each(name, plain):
                if not (raised := self.ask(taking, case).raised):
                    return False
                is_meant = self._is_meant(raised, taking.call(case), name)
                if is_meant and is_refused:
                    continue  # spares a slow function the call below on large input
                if raised == self.ask(adapter, case.without(name)).raised:
                    continue  # that is about something else
                if not is_meant:
                    return False
                is_refused = True
        return is_refused

    def _is_meant(self, raised: Signal, call: Call, name: str) -> bool:
        """Its own code says no, or it treats the keyword just as one that does not exist."""
        if raised.is_deliberate and {"TypeError", "NotImplementedError"} & {*raised.lineage}:
            return True
        unknown = "q" * len(name)
        keywords = {unknown if key == name else key: value for key, value in call.keywords.items()}
        other = name not in self.parameters and self.runner(call._replace(keywords=keywords)).raised
        if not other or other.lineage != raised.lineage:
            return False
        # Python may add a suggestion to its message.
        said, of_unknown = (each.message.replace(name, unknown) for each in (raised, other))
        return said.startswith(of_unknown)

    def _of_each_size(self) -> Iterator[Case]:
        yield self.sample
        yield from self.suite.ordinary(FEW)
        if not self.metric.domain.own:
            rows = [*OTHER_ROWS, *(size + 1 for size in self.runner.numbers().sizes)]
            scope, least = self.suite.plan.scope("keywords"), self.suite.setting.classes or 0
            larger = (scope.sample(max(count, least)) for count in rows)
            yield from (c for case in larger for c in self.suite.fitted([case]) if type(c) is Case)

    def with_each(self, name: str, case: Case) -> list[Case]:
        """The input with this keyword, at each value that should change the result."""
        if name in self.metric.columns:
            counts = np.arange(1, case.rows + 1)  # it may take only counts, or only shares
            columns = (counts.astype(float), counts, counts / counts.sum())
            return [case.but(**{name: column}) for column in columns]
        option = self.metric.option(name)
        choices = self.suite.setting.choices(option, [*option.values, *option.more_values])
        values = [value for value in choices if not same_value(value, option.default)]
        return [option.set(case, value) for value in values or [option.default]]

    def _required(self, adapter: Adapter) -> Iterator[str]:
        renamed = adapter.options.renamed
        places = {name: self.parameters.get(renamed.get(name, name)) for name in adapter.by_name}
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
            raise CannotRun(
                f"The method {self._shown()} needs an instance. {NAME_THE_CLASS} {ADAPTER}"
            )
        claimed = {
            name: self.suite.setting.claims.landmarks(name)[0]
            for name in self.suite.setting.claims.names
        }
        call = adapter.call(self.sample.given(**claimed))
        arguments = call.arguments[:1] if self.packing in (FRAME, TUPLE) else call.arguments
        if not adapter.methods:
            self._bind(self.signature, arguments, {**call.keywords, **call.constants})
            return
        settings = {k: v for k, v in call.keywords.items() if k in adapter.methods.settings}
        others = {name: value for name, value in call.keywords.items() if name not in settings}
        self._bind(self.signature, arguments, others)
        if self.constructor:
            self._bind(self.constructor, (), {**settings, **call.constants})

    def _bind(
        self, signature: Signature, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> None:
        try:
            signature.bind(*arguments, **keywords)
        except TypeError as error:
            remedy = " --with NAME=VALUE passes a keyword of its own." * ("missing" in str(error))
            if len(self.positional()) == 1 < len(arguments):
                remedy = " If it takes the columns in one data frame, say --arrays frame."
            raise CannotRun(
                f"Cannot call the signature {self._shown(signature)}: {error}.{remedy} {ADAPTER}"
            ) from None

    def _refuse_unmet_claims(self, adapter: Adapter) -> None:
        for name in self.suite.setting.claims.names:
            values = self.suite.setting.claims.landmarks(name)
            if len(values) > 1 and name not in adapter.takes:
                raise CannotRun(
                    f"The function takes no {name}, so it cannot implement {len(values)} values of "
                    "it. Name one."
                )
            for value in values if name in self.suite.options.option else ():
                # A label that is named may be one that the ordinary inputs do not hold.
                samples = [self.sample, *self.suite.plan.ordinary(FEW)]
                cases = [self.metric.option(name).set(each, value) for each in samples]
                cases = [self.suite.fit.made_valid(case) for case in cases]
                answers = (self.suite.oracle.reference(case).raised for case in cases)
                if (raised := next(answers)) and all(answers) and not _has_no_value(raised):
                    label = self.suite.oracle.label
                    raise CannotRun(f"{label} refuses {name}={value!r} on ordinary input: {raised}")

    def _with_pick(self, adapter: Adapter) -> Adapter:
        if not (key := self.suite.options.pick):
            return adapter
        claimed = {
            name: self.suite.setting.claims.landmarks(name)[0]
            for name in self.suite.setting.claims.names
        }
        call = adapter.call(self.sample.given(**claimed))
        if not (raised := self.runner(call).raised):
            return adapter
        if (whole := self.runner(call._replace(pick=""))).raised:
            return adapter
        if whole.is_number and self.suite.oracle.takes_the_pick:
            return replace(adapter, is_picked=False)
        raise CannotRun(f"--pick {key} finds nothing in the function's result: {raised}")

    def _shown(self, signature: Signature | None = None) -> str:
        parameters = (signature or self.signature or Signature()).parameters.values()
        return str(Signature([p.replace(default=p.empty) for p in parameters]))


def _has_no_value(raised: Signal) -> bool:
    """A definition says so. Its input may only have been too short for this option."""
    return "ZeroDivisionError" in raised.lineage
