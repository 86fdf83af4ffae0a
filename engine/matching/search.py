"""Find the binding, the part of the result and the conventions under which a function is judged.

Names count before numbers, and a known fault under a telling name before being right under none.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from ...model.case import Case
from ...model.cause import as_flags
from ...model.errors import CannotRun
from ...model.observation import Observation
from ...properties.definition import Function, several, taken
from ...properties.formulas import Formulas
from ..adapt.parameters import Parameters
from ..answering.derived_metric import DerivedMetric
from ..inference.names import values_named
from ..inference.parts import Part
from ..options import FRAME, NUMPY, QUERY, RECORDS, ROW, Options
from ..process.runner import Runner
from .bindings import Binding, Bindings
from .choices import Choice, Chooser, Fit
from .probes import Probe

USUAL_CONTAINERS = (
    NUMPY,
    QUERY,
    ROW,
)  # the others are tried only if nothing is recognised in these
MOST_NUMBERS, MOST_TROUBLES = 6, 2


class Reading(NamedTuple):
    probe: Probe
    part: Part
    formula: Function  # the right one, or a wrong one that fits throughout
    fit: Fit
    is_right: bool
    richness: int  # of the inputs, as with more classes

    @property
    def is_recognised(self) -> bool:
        return not self.fit.cost.misses

    @property
    def rank(self) -> tuple[float, ...]:
        cost, binding = self.fit.cost, self.probe.binding
        known = self.is_recognised
        return (
            known,
            known * self.richness,
            binding.evidence,
            self.is_right,
            -cost.misses,
            -cost.distance,
        )


class Search:
    def __init__(self, runner: Runner, oracle: DerivedMetric, options: Options, name: str) -> None:
        self._runner, self._oracle, self._options, self._name = runner, oracle, options, name
        self._metric, self._definition = oracle.metric, oracle.definition
        parameters = Parameters(runner.description, self._metric, options, oracle.order)
        self._bindings = Bindings(parameters, options)
        defaults = (each.default for each in parameters.parameters.values())
        written = [*defaults, *options.constants.values(), *runner.numbers().values]
        self._texts = {each for each in written if isinstance(each, str)}
        self._numbers = [*dict.fromkeys(n for n in written if type(n) in (int, float))]
        self.chooser = Chooser(Formulas(self._definition, oracle.formulas.conventions))
        self._refusals: list[Observation] = []

    def best(self) -> tuple[Reading, list[Reading]]:
        """With the other parts of the same result that have the metric's name."""
        found: list[Reading] = []
        every = self._bindings.all()
        for is_usual in (True, False):
            for binding in (
                each for each in every if (each.arrays in USUAL_CONTAINERS) == is_usual
            ):
                if not any(each.is_recognised and _beats(each, binding) for each in found):
                    for titled in self._with_titles(binding):
                        found += self._of_binding(titled)
            if any(each.is_recognised for each in found):
                break
        if not found:
            raise CannotRun(self._why_none(every))
        found = [each for each in found if not self._is_right_in_disguise(each, found)]
        best = self._richest(max(found, key=lambda each: each.rank), found)
        self._refuse_ambiguous(best, found)
        # Where several parts have the metric's name, a right one must not hide a wrong one.
        named = [r for r in found if r.probe is best.probe and r.part.evidence >= 1]
        first = next((each for each in named if not each.is_right), best)
        return first, [each for each in named if each is not first]

    def on_many_inputs(self, reading: Reading) -> Reading:
        """Of the conventions that fit ordinary input, those that fit the rest best."""
        probe, part = reading.probe, reading.part
        found = self._read(probe, part, reading.fit.choices, probe.many, reading.richness)
        return next(found, reading)

    def _of_binding(self, binding: Binding) -> Iterator[Reading]:
        if sum(bool(got.trouble) for got in self._refusals) >= MOST_TROUBLES:
            return
        has = (*binding.names, *self._options.renamed, *self._options.option)
        lacking = [name for name in self._metric.keywords if name not in has]
        shaping = {name: self._values(name, []) for name in self._shaping(binding, lacking)}
        shaping |= {name: [v] for name, v in binding.shape.implies.items() if name in lacking}
        is_answered = False
        for richness, fixed in enumerate(_each(shaping)):
            probe = Probe(self._runner, self._oracle, self._options, binding, fixed)
            if (got := probe.first[1]).raised or got.trouble:
                self._refusals.append(got)
                if not is_answered and not richness:
                    return
                continue
            is_answered, others = True, [name for name in lacking if name not in fixed]
            for part in probe.parts(self._options.pick):
                values = {name: self._values(name, [part.name, self._name]) for name in others}
                choices = list(_each(values | self._conventions(binding)))
                yield from self._read(probe, part, choices, probe.few, richness)

    def _read(
        self,
        probe: Probe,
        part: Part,
        choices: Sequence[Choice],
        cases: Sequence[Case],
        richness: int,
    ) -> Iterator[Reading]:
        answers, right = probe.answers(cases, part.key), self._definition.formula
        wrong = (
            each for spellings in self._definition.wrong.values() for each in several(spellings)
        )
        for formula in (right, *wrong):
            if (fit := self.chooser.best(formula, choices, answers, most=0)).choices:
                yield Reading(probe, part, formula, fit, formula is right, richness)
                return
        most = len(answers) / (2 if probe.binding.guesses_an_option else 1)
        if (fit := self.chooser.best(right, choices, answers, most)).choices:
            yield Reading(probe, part, right, fit, False, richness)

    def _shaping(self, binding: Binding, lacking: Sequence[str]) -> list[str]:
        """The options on which the input depends."""
        steps = (*filter(None, [self._metric.prepare]), *binding.shape.prepare, *binding.shape.view)
        return [name for name in lacking if any(taken(step, [name]) for step in steps)]

    def _values(self, name: str, names: Sequence[str]) -> list[Any]:
        """That an option may have in a function which lacks it. What a name states comes first."""
        option = self._metric.option(name)
        if said := next(
            filter(None, (values_named(option, each.rpartition(":")[2]) for each in names)), None
        ):
            return [*dict.fromkeys([*said, option.default, *option.values])]
        # A negative number in the source is a marker, and nothing else.
        if markers := [v for v in option.values if v in self._numbers and v < -1]:
            return markers
        listed = [*dict.fromkeys([option.default, *option.values])]
        others = self._like(listed)
        return sorted([*listed, *others]) if others and not names else [*listed, *others]

    def _like(self, listed: Sequence[Any]) -> list[Any]:
        """Numbers of the source that are of the same kind as these."""
        numbers = [each for each in listed if each is not None]
        if all(type(each) is float and 0 < each < 1 for each in numbers):
            found = [each for n in self._numbers if 0 < n < 1 for each in (n, round(1 - n, 12))]
        else:
            found = [int(n) for n in self._numbers if n >= min(numbers) > 0 and n % 1 == 0]
        return [each for each in dict.fromkeys(found) if each not in listed][-2 * MOST_NUMBERS :]

    def _conventions(self, binding: Binding) -> dict[str, Sequence[Any]]:
        settled = {**binding.shape.implies, **self._oracle.conventions_in(self._options)}
        found: dict[str, Sequence[Any]] = {}
        for name, values in self._definition.conventions.items():
            is_open = all(type(each) is float for each in values)
            others = [n for n in self._like([*values]) if n < 0.5] if is_open else []
            found[name] = [settled[name]] if name in settled else [*values, *others]
        return found

    def _with_titles(self, binding: Binding) -> list[Binding]:
        """The function's errors say which columns it looks for in a table."""
        found, titles = [binding], list[str]()
        for _ in binding.shape.arguments if binding.arrays in (FRAME, RECORDS) else ():
            probes = (
                Probe(self._runner, self._oracle, self._options, each, {}) for each in found[:1]
            )
            said = "".join(p.first[1].raised.message for p in probes if p.first[1].raised)
            words = (w for w in re.findall(r"\w+", said) if w in self._texts or f"'{w}'" in said)
            known = (
                *titles,
                *self._options.with_,
                *binding.shape.arguments,
                "DataFrame",
                "str",
                "object",
            )
            if not (new := [word for word in dict.fromkeys(words) if word not in known]):
                break
            found = list(self._bindings.with_titles(binding, titles := [*titles, *new]))
        return found

    def _is_right_in_disguise(self, reading: Reading, found: Sequence[Reading]) -> bool:
        """A wrong formula at one value of an option can be the right one at another."""
        if reading.is_right or not reading.is_recognised:
            return False
        probe, part = reading.probe, reading.part
        choices = [
            {**choice, **each.probe.fixed}
            for each in found
            if each.is_right and each.probe.binding is probe.binding and each.part == part
            for choice in each.fit.choices
        ]
        answers, right = probe.answers(probe.few, part.key), self._definition.formula
        return bool(choices and self.chooser.best(right, choices, answers, most=0).choices)

    def _richest(self, best: Reading, found: Sequence[Reading]) -> Reading:
        """Being right on sets must not hide that it reads grades, and reads them wrongly."""
        poorer = best.probe.binding
        richer = [
            each
            for each in found
            if poorer.shape.name in each.probe.binding.shape.richer_than
            if (each.probe.binding.arrays, each.probe.binding.names)
            == (poorer.arrays, poorer.names)
            if each.part == best.part and each.probe.heeds_what(best.probe, each.part.key)
        ]
        return max(richer, key=lambda each: each.rank, default=best)

    def _refuse_ambiguous(self, best: Reading, found: Sequence[Reading]) -> None:
        binding, cost = best.probe.binding, best.fit.cost
        others = [
            r for r in found if set(r.probe.binding.names.items()) != set(binding.names.items())
        ]
        rival = max(others, key=lambda each: each.rank, default=None)
        if not rival or binding.is_named:
            return
        is_lost = 2 * cost.misses > len(best.probe.few) and rival.fit.cost.misses <= cost.misses + 1
        is_lost &= cost.distance * 1.001 < rival.fit.cost.distance < 2 * cost.distance
        if is_lost or binding.is_reordered:
            one, other = (as_flags(each.probe.hints) for each in (best, rival))
            found_so = "It is wrong under either" if is_lost else "Its numbers fit the first alone"
            raise CannotRun(
                f"The names of its parameters do not tell which takes what. Say {one}, or else "
                f"{other}. {found_so}, which may be a fault or the wrong guess."
            )

    def _why_none(self, tried: Sequence[Binding]) -> str:
        name = self._metric.name
        remedy = (
            f"`metricgate list {name}` shows the shapes and their arguments. Say --with "
            "PARAMETER=@ARGUMENT for each, or --with PARAMETER=VALUE for one of its own."
        )
        if not tried:
            needs = ", ".join(self._bindings.required) or "nothing"
            return f"The function needs {needs}, which fits no shape of {name}. {remedy}"
        with suppress(IndexError):
            got = self._refusals[0]
            did = got.detail or f"raised {got.raised}"
            if len(self._refusals) >= len(tried):
                return f"It answers in no shape of {name}. In the likeliest it {did}. {remedy}"
        return f"No part of the function's result could be {name}. Say --pick KEY. {remedy}"


def _beats(reading: Reading, binding: Binding) -> bool:
    evidence = reading.probe.binding.evidence
    return evidence > binding.evidence or (reading.is_right and evidence == binding.evidence)


def _each(values: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()))
