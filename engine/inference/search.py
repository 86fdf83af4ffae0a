"""Try each way of calling a function on a panel, and weigh its numbers with what its names say.

Names weigh more than numbers. Otherwise a wrong `macro_f1` would pass as some right thing
that it was never meant to be.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from ...model.case import Case
from ...model.cause import Hint, option_hint
from ...model.errors import CannotRun, NotApplicable
from ...model.observation import Observation
from ...model.value import Value, excess
from ...properties.setting import Interface
from ..adapt.adapter import Adapter
from ..adapt.keywords import swallowed, unimplemented
from ..adapt.parameters import Parameters
from ..adapt.signature import Prober
from ..answering.oracle import CANNOT_TELL, Oracle
from ..hints import with_hints
from ..options import COLUMN, FRAME, LIST, NUMPY, QUERY, ROW, TORCH, Options
from ..plain_data import plain, with_gaps
from ..plan.shared_options import for_metric
from ..plan.suite import Suite
from ..process.runner import Runner
from ..reproducer.helpers import picked
from . import ways
from .names import EXACTLY, says_swapped
from .panel import ALIKE, Fit, fit_of, panel_of
from .parts import Part, parts_of, parts_of_reference
from .ways import Way

# The weights of a score. A setting must earn its cost, so the call as written wins a tie.
CALLABLE, ANSWERED, NAMED, RIGHT, CLOSE, COST = 6.5, 2.5, 3.0, 2.0, 0.8, 0.12
A_BARE_SWAP = 0.95  # against it, so that being right is not enough
MOST_PARTS, MOST_RIVALS = 12, 2
PERCENT = 100
Panel = list[tuple[Case, Value]]


class Reading(NamedTuple):
    hints: tuple[Hint, ...]
    evidence: float
    fit: Fit
    part: Part

    @property
    def score(self) -> float:
        answered, right, close = self.fit
        numbers = (
            CALLABLE * min(answered, 0.6) + ANSWERED * answered + RIGHT * right + CLOSE * close
        )
        return numbers + NAMED * self.evidence - COST * len(self.hints)


class _Stopped(Exception):
    """The function hung or crashed. The checks will report that."""


def readings(runner: Runner, oracle: Oracle, options: Options, name: str) -> list[Reading]:
    """The likeliest, which has no hints if it is the call as written, and those that fit too."""
    try:
        found = list(_Search(runner, oracle, options, name).all())
    except _Stopped:
        return []
    found = sorted((each for each in found if each.fit.answered > 0.5), key=lambda r: -r.score)
    best_of_part = list({each.part.name: each for each in reversed(found)}.values())
    named = [each for each in found if each in best_of_part and each.part.evidence == EXACTLY]
    if found[:1] == named[:1] and named:
        # Where several parts have the metric's name, a right one must not hide a wrong one.
        first = next((each for each in named if each.fit.right < 1), named[0])
        return [first, *(each for each in named if each is not first)][: 1 + MOST_RIVALS]
    rivals = (each for each in found[1:] if _is_a_rival(each, found[0]))
    return [*found[:1], *list(rivals)[:1]]


def _is_a_rival(other: Reading, best: Reading) -> bool:
    """It is right throughout, no name speaks against it, and it is not the best in disguise."""
    if other.fit.right < 1:
        return False
    if {hint.name for hint in {*other.hints} ^ {*best.hints}} == {"swap"}:
        return best.fit.right < 1 and best.evidence - other.evidence <= A_BARE_SWAP + 0.01
    kinds = [{h for h in each.hints if h.name in ("option", "pick")} for each in (other, best)]
    is_another = bool(kinds[0] - kinds[1]) and len(other.hints) <= len(best.hints)
    return other.evidence >= best.evidence and is_another


class _Search:
    def __init__(self, runner: Runner, oracle: Oracle, options: Options, name: str) -> None:
        self._runner, self._oracle, self._options = runner, oracle, options
        self._name = name.rpartition(":")[2]
        self._parameters = Parameters(runner.description, oracle.metric, options, oracle.order)
        self._numbers = runner.numbers()
        defaults = [each.default for each in self._parameters.parameters.values()]
        self._source = ways.Source(self._numbers.values, defaults)
        self._best = Fit()
        self._panels: dict[object, Panel] = {}

    def all(self) -> Iterator[Reading]:
        """The simplest first. Further containers are tried only while nothing is right."""
        bound = ways.bindings(self._parameters, self._options)
        fixed = ways.fixed_classes(self._oracle.metric, self._options, self._numbers)
        for container in self._containers():
            unclassed = [way for way in bound if "classes" not in dict(h[:2] for h in way.hints)]
            for some in (bound, [way.also(each) for way in unclassed[:1] for each in fixed]):
                for way in (container.also(b).also(o) for b in some for o in self._orders()):
                    for reading in self._of_call(way, has_fixed_classes=some is not bound):
                        self._best = Fit(*map(max, self._best, reading.fit))
                        yield reading
                if self._best.right == 1:
                    return
                if self._oracle.metric.multiclass and self._best.answered > 0.5:
                    break  # it takes binary input

    def _containers(self) -> Iterator[Way]:
        domain, given = self._oracle.metric.domain, self._options.arrays
        yield Way()
        has_queries = domain.has_rows and all(column.axis for column in domain.columns)
        kinds = [NUMPY, *[QUERY] * has_queries, LIST, COLUMN, FRAME]
        kinds += [ROW] * domain.has_sequences + [TORCH] * bool(find_spec(TORCH))
        for kind in (kind for kind in kinds if kind != given):
            if kind == QUERY or self._best.answered <= 0.5:
                yield Way((Hint("arrays", kind),))

    def _orders(self) -> list[Way]:
        if len(self._oracle.metric.domain.columns) < 2 or self._parameters.packing:
            return [Way()]
        # Such columns go by name, and a swap of the same two parameters would swap the reference's.
        theirs = self._oracle.argument_names(self._oracle.order[:2]) * bool(self._options.against)
        if self._oracle.metric.domain.is_named or theirs == list(self._parameters.parameters)[:2]:
            return [Way()]
        said = says_swapped(list(self._parameters.parameters)) * (-1 if self._options.swap else 1)
        # Between two columns of one kind, a swap that no name suggests may be the very fault.
        first, second = self._oracle.metric.domain.columns[:2]
        doubt = A_BARE_SWAP if not said and first.kind == second.kind else 0.05
        swapped = Way((Hint("swap", not self._options.swap),), said / 2 - doubt)
        return [Way((), -said / 2), swapped]

    def _of_call(self, way: Way, has_fixed_classes: bool) -> Iterator[Reading]:
        with suppress(CannotRun, NotApplicable):
            options = with_hints(self._options, way.hints)
            oracle = self._oracle.under(options)
            prober = Prober(self._runner, Suite(oracle, for_metric(oracle, options)))
            adapter = prober.adapter(needs_every_option=False)
            call = _Call(self._runner, adapter)
            first = next((c for c, _ in self._panel(adapter, ()) if not call(c).raised), None)
            if not first and self._panel(adapter, ()):
                return
            if idle := swallowed(prober, adapter) if first else []:
                way = way.also(Way(tuple(Hint("ignores", name) for name in idle), 0.05 * len(idle)))
                adapter = replace(adapter, by_name=adapter.by_name.difference(idle))
                adapter = replace(adapter, options=with_hints(self._options, way.hints))
                call = _Call(self._runner, adapter)
            for name, values in unimplemented(prober, adapter).items() if first else ():
                way = way.also(Way(tuple(option_hint(name, value) for value in values)))
                adapter = replace(adapter, options=with_hints(self._options, way.hints))
            for reading in self._of_result(way, adapter, call, first or prober.sample):
                if not has_fixed_classes or self._needs_its_classes(reading, adapter, call):
                    yield reading

    def _of_result(
        self, way: Way, adapter: Adapter, call: "_Call", case: Case
    ) -> Iterator[Reading]:
        metric, options, result = adapter.oracle.metric, adapter.options, call.plain(case).result
        parts = parts_of(result, metric, self._runner.description.returns * (not options.pick))
        parts = sorted(parts, key=lambda part: -part.evidence)
        is_unnamed = not parts or parts[0].evidence <= 0
        parts = [Part("", ""), *parts[: None if is_unnamed else MOST_PARTS]]
        if PERCENT in self._numbers.values and not options.pick:
            parts += [part._replace(key=f"{part.key}/{PERCENT}") for part in parts[:MOST_PARTS]]
        for part in parts:
            hint = Hint("pick", part.within(options.pick))
            picking = Way((hint,), part.evidence) if part.key else Way()
            names = [part.name, options.pick, self._name]
            meanings = ways.meanings(metric, options, adapter.takes, self._source, names)
            for meaning in meanings if adapter.oracle.has_a_definition else [Way()]:
                ask, pick = (call.plain, partial(_picked, part.key)) if part.key else (call, _whole)
                fit = fit_of(adapter, self._panel(adapter, meaning.hints), ask, pick)
                yield Reading(*way.also(picking).also(meaning), fit, part)
        if options.against and isinstance(result, float) and not options.pick:
            for part in parts_of_reference(adapter.oracle.reference(case).value, metric):
                picking = Way((Hint("pick", part.key),), part.evidence)
                oracle = adapter.oracle.under(with_hints(options, picking.hints))
                other = replace(adapter, oracle=oracle)
                yield Reading(*way.also(picking), fit_of(other, self._panel(other, ()), call), part)

    def _panel(self, adapter: Adapter, hints: Sequence[Hint]) -> Panel:
        options = with_hints(adapter.options, hints)
        key = adapter.oracle, adapter.takes, options.classes, options.arrays, repr(options.option)
        if key not in self._panels:
            self._panels[key] = []
            with suppress(CannotRun, NotApplicable, *CANNOT_TELL):
                suite = Suite(adapter.oracle, options, Interface(adapter.takes, adapter.required))
                self._panels[key] = panel_of(suite)
        return self._panels[key]

    def _needs_its_classes(self, reading: Reading, adapter: Adapter, call: "_Call") -> bool:
        """One that finds its classes in the input is no function of a fixed number of them."""
        if adapter.oracle.metric is not self._oracle.metric or adapter.required:
            return True
        hints = [hint for hint in reading.hints if hint.name == "option"]
        labels = adapter.oracle.metric.domain.labels
        case = next((case for case, _ in self._panel(adapter, hints)), None)
        if not case or (case.options.keys() & adapter.takes) - {*adapter.options.option}:
            return reading.fit.right == 1
        moved = case.but(**{name: case.arrays[name] + 2 for name in labels})
        one, other = (adapter.oracle.read(call(each)).value for each in (case, moved))
        return excess(other, one, ALIKE) > 1 and reading.fit.right > 0.5


class _Call:
    """Calls the function once on each input. The options that it does not take make no other."""

    def __init__(self, runner: Runner, adapter: Adapter) -> None:
        self._runner, self._adapter = runner, adapter
        self._known: dict[object, Observation] = {}

    def __call__(self, case: Case, is_plain: bool = False) -> Observation:
        for name in case.options.keys() - self._adapter.takes:
            case = case.without(name)
        reads_all = self._adapter.reads_all and not is_plain
        if (key := (case.key, reads_all)) not in self._known:
            self._known[key] = self._runner(self._adapter.call(case)._replace(reads_all=reads_all))
        if self._known[key].trouble:
            raise _Stopped
        return self._known[key]

    def plain(self, case: Case) -> Observation:
        """With a result of which a part can be picked."""
        return self(case, is_plain=True)


def _whole(result: Any) -> Any:
    return result


def _picked(key: str, result: Any) -> Any:
    return with_gaps(plain(picked(result, key), None), key)  # type: ignore[no-untyped-call]
