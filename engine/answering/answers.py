"""A metric's oracle, with each answer worked out once."""

import inspect
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from ...model.case import Array, Case
from ...model.errors import CannotRun, NoAnswer
from ...model.observation import Observation, Signal
from ...model.value import Bound, Value, cells, flattened
from ...oracles.bounds import FloatType
from ...oracles.libraries import Deferred, default_configuration
from ...oracles.oracle import Oracle
from ...properties.checks import Check, Item
from ...properties.metric import Metric
from ..adapt.result_types import Traits
from ..observe import Call, Probe, observe, plain
from .answer_cache import AnswerCache

LARGEST_KEPT = 20_000  # cells of a result; of larger ones only the last few stay in memory
FEW = 6
# Cells of a result that is kept between runs. The reference's save its import too.
SHELVED, SHELVED_OF_THE_REFERENCE = 2500, 200_000
SOON_EXACT = 200  # cells
# What an oracle may raise on input that is not valid. The reference then decides.
CANNOT_TELL = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Answers:
    def __init__(self, metric: Metric, strict: bool = False) -> None:
        self.metric, self.oracle, self.strict = metric, metric.oracle, strict
        self.label, self.names = self.oracle.reference.label, self.oracle.reference.names
        self.takes = frozenset(metric.keywords)
        # The parameters that the function lacks, or that belong at this place and are elsewhere.
        self.lost: dict[str, int | None] = {}
        self.passed_on: list[str] = []  # such as `**options`, if the function has no such thing
        self.answer_cache: AnswerCache | None = None
        self._known: dict[tuple[object, ...], Any] = {}
        self._recent: OrderedDict[tuple[object, ...], Any] = OrderedDict()

    def read(self, got: Observation) -> Observation:
        """With its result turned into a value."""
        if got.raised or got.trouble:
            return got
        return got._replace(result=None, value=self.value_of(got.result))

    def value_of(self, result: Any) -> Value:
        view = self.oracle.view
        return flattened(view(result, self.strict) if view else result)

    def reference(self, case: Case, as_given: bool = False) -> Observation:
        """On plain arrays and float64 copies of narrower floats, unless `as_given`."""

        def ask() -> Observation:
            with default_configuration():
                got = observe(self.oracle.reference.function, self._call(case, as_given))
                if got.raised and got.raised_a(CannotRun):  # as a refusal, it would excuse anything
                    raise CannotRun(got.raised.message)
                if got.trouble or (got.raised and _is_of_the_machine(got.raised)):
                    raise NoAnswer(
                        f"{self.label} gave no answer on an input of {case.size:,} values, so "
                        f"there is no verdict: it {got.detail or f'raised {got.raised}'}"
                    )
                return self.read(got)

        form = case.delivery.form
        key = (case.digest, form and form.__name__) if as_given else case.digest
        observation: Observation = self._once(ask, "reference", key)
        return observation

    def _call(self, case: Case, as_given: bool) -> Call:
        flat = case.flat()
        keeps_types = as_given or self.heeds_types(case)
        columns = dict(flat.arrays if keeps_types else flat.each_array(_widened).arrays)
        arguments = tuple(columns.pop(name) for name in self.metric.positional if name in columns)
        form = case.delivery.form if as_given else None
        return Call(arguments, columns | dict(case.options), form, self.probe(case))

    def traits(self, case: Case) -> Traits:
        """Of the reference's result. A definition of ours has no callers, and so none."""

        def ask() -> Traits:
            call = self._call(case, as_given=True)._replace(for_traits=True)
            with default_configuration():
                return observe(self.oracle.reference.function, call).result or {}

        is_theirs = isinstance(self.oracle.reference.source, Deferred) and not self.oracle.reading
        if not is_theirs or self.reference(case).is_number:
            return {}
        return dict(self._once(ask, "traits", case.digest))

    def parameters(self) -> dict[str, bool]:
        """The reference's keywords, and whether each has a default."""

        def read() -> dict[str, bool]:
            source = self.oracle.reference.source
            own = _keywords_of(source.found()) if isinstance(source, Deferred) else {}
            later = dict(list(own.items())[len(self.metric.positional) :])
            every = later | {name: own.get(name, True) for name in self.metric.keywords}
            return {name: each for name, each in every.items() if name not in self.metric.fixed}

        return dict(self._once(read, "parameters"))

    def argument_names(self, columns: Sequence[str]) -> list[str]:
        """By which callers of the reference may pass these. A definition of ours has no callers."""
        is_theirs = self.oracle.reference.names[0].startswith("sklearn")
        return [self.metric.names.get(column, column) for column in columns if is_theirs]

    def exact(self, case: Case) -> Value | None:
        def work(read: Case) -> Value | None:
            return None if (result := self.oracle.exact(read)) is None else flattened(result)

        too_large = case.size > self.oracle.exact_size
        value: Value | None = None if too_large else self._asked(work, case, "exact")
        return value

    def quick(self, case: Case) -> Value | None:
        def work(read: Case) -> Value | None:
            if (result := self.oracle.quick(read)) is None:
                return None
            value = self.value_of(plain(result, self.probe(case)))
            return None if has_nan(value) else value

        is_known = self.oracle.fills_in or self.defined(case)
        value: Value | None = self._asked(work, case, "quick") if is_known else None
        return value

    def right(self, case: Case) -> Any:
        """The right result in floats, from which the wrong ones are made."""
        return right_formula(self.oracle, case)

    def kept(self, check: Check, items: Sequence[Item]) -> list[Item]:
        """Those of a check's inputs that the reference can judge. It may raise NotApplicable."""
        return list(items)

    def defined(self, case: Case) -> bool:
        return bool(self._asked(self.oracle.defined, case, "defined"))

    def has_a_limit(self, case: Case) -> bool:
        return bool(self._asked(self.oracle.has_a_limit, case, "limit"))

    def heeds_types(self, case: Case) -> bool:
        heeds = self.oracle.heeds_types
        return bool(heeds and self._asked(heeds, case, "types"))

    def probe(self, case: Case) -> Probe | None:
        if not (reading := self.oracle.reading):
            return None
        at = self._once(lambda: reading.at(case), "probe", case.digest)
        return Probe(at, {k: v for k, v in case.options.items() if k in reading.options})

    def magnitude(self, case: Case, floats: FloatType) -> Any:
        magnitude = self.oracle.rounding.magnitude
        return self._asked(lambda read: magnitude(read, floats), case, "magnitude", floats.bits)

    def bound(self, case: Case, floats: FloatType, by_design: bool = False) -> Bound | None:
        """How far a right answer may lie from the exact one. None if that cannot be told."""
        rounding = self.oracle.rounding

        def derive(read: Case) -> Bound | None:
            bound = rounding.bound(read, floats, by_design)
            is_fragile = bound and rounding.fragile and rounding.fragile(read, floats, self.strict)
            return None if is_fragile else bound

        # A fault in this must not pass for "cannot be told", so only the reference excuses one.
        def checked() -> Bound | None:
            try:
                return derive(self.oracle.read(case))
            except CANNOT_TELL:
                if self.reference(case).raised:
                    return None
                raise

        bound: Bound | None = self._once(checked, "bound", case.digest, floats.bits, by_design)
        return bound

    def _asked(self, question: Callable[[Case], Any], case: Case, *key: object) -> Any:
        def ask() -> Any:
            try:
                return question(self.oracle.read(case))
            except CANNOT_TELL:
                return None

        return self._once(ask, *key, case.digest)

    def _once(self, work: Callable[[], Any], *key: object) -> Any:
        if key in self._known:
            return self._known[key]
        if key in self._recent:
            return self._recent[key]
        [answer] = (self.answer_cache and self.answer_cache.take(key)) or [
            self._worked_out(work, key)
        ]
        (self._recent if _cells_of(answer) > LARGEST_KEPT else self._known)[key] = answer
        if len(self._recent) > FEW:
            self._recent.popitem(last=False)
        return answer

    def _worked_out(self, work: Callable[[], Any], key: tuple[object, ...]) -> Any:
        with np.errstate(all="ignore"):
            answer = work()
        most = SHELVED_OF_THE_REFERENCE if isinstance(answer, Observation) else SHELVED
        if self.answer_cache and _cells_of(answer) <= most:
            self.answer_cache.put(key, answer)
        return answer


def _keywords_of(function: Callable[..., Any]) -> dict[str, bool]:
    parameters = inspect.signature(function).parameters.values()
    named = (p for p in parameters if p.kind is not p.VAR_KEYWORD)
    return {p.name: p.default is not p.empty for p in named if str(p.default) != "deprecated"}


def _is_of_the_machine(raised: Signal) -> bool:
    """Short of memory, a library may also fail to load, or a thread to start."""
    kinds = {"ImportError", "OSError", "SystemError", "RuntimeError"}
    return bool(kinds & {*raised.lineage}) and "NotImplementedError" not in raised.lineage


def _cells_of(answer: Any) -> int:
    value = answer.value if isinstance(answer, Observation) else answer
    return cells(value) if isinstance(value, dict) else 0


def right_formula(oracle: Oracle, case: Case) -> Any:
    result = oracle.quick(case) if case.size > min(oracle.exact_size, SOON_EXACT) else None
    result = oracle.exact(case) if result is None and case.size <= oracle.exact_size else result
    return result if isinstance(result, tuple | dict | np.ndarray) else float(cast(float, result))


def has_nan(value: Value) -> bool:
    return any(
        np.isnan(leaf).any() if isinstance(leaf, np.ndarray) else leaf != leaf
        for leaf in value.values()
    )


def _widened(rows: Array) -> Array:
    return rows.astype(np.float64) if rows.dtype.kind == "f" and rows.itemsize < 8 else rows
