"""The oracle of a metric that we know: its reference, exact arithmetic and a derived bound."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from ...model.case import Array, Case
from ...model.errors import CannotRun, NoAnswer
from ...model.observation import Observation, Signal
from ...model.value import Bound, Value, flattened, has_nan
from ...oracles.bounds import FloatType
from ...oracles.libraries import Deferred, default_configuration
from ...oracles.oracle import OracleSpec
from ...properties import metrics
from ...properties.metric import Metric
from ..adapt.result_types import Traits
from ..observe import Call, observe
from ..options import Options
from ..plain_data import plain
from .oracle import CANNOT_TELL, Oracle

SOON_EXACT = 200  # cells


class KnownMetric(Oracle):
    has_a_definition = True

    def __init__(self, metric: Metric, strict: bool = False) -> None:
        super().__init__(metric, metric.oracle.reference.label, strict)
        self.names = self.spec.reference.names

    def under(self, options: Options) -> Oracle:
        return self._multiclass if self.metric.multiclass and (options.classes or 0) > 2 else self

    @cached_property
    def _multiclass(self) -> Oracle:
        return KnownMetric(metrics.load(self.metric.name, classes=3), self.strict)

    def reference(self, case: Case, as_given: bool = False) -> Observation:
        """On plain arrays and float64 copies of narrower floats, unless `as_given`."""

        def ask() -> Observation:
            with default_configuration():
                got = observe(self.spec.reference.function, self._call(case, as_given))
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
                return observe(self.spec.reference.function, call).result or {}

        is_theirs = isinstance(self.spec.reference.source, Deferred) and not self.spec.reading
        if not is_theirs or self.reference(case).is_number:
            return {}
        return dict(self._once(ask, "traits", case.digest))

    def parameters(self) -> dict[str, bool]:

        def read() -> dict[str, bool]:
            source = self.spec.reference.source
            own = _keywords_of(source.found()) if isinstance(source, Deferred) else {}
            later = dict(list(own.items())[len(self.metric.positional) :])
            every = later | {name: own.get(name, True) for name in self.metric.keywords}
            return {name: each for name, each in every.items() if name not in self.metric.fixed}

        return dict(self._once(read, "parameters"))

    def argument_names(self, columns: Sequence[str]) -> list[str]:
        """By which callers of the reference may pass these. A definition of ours has no callers."""
        is_theirs = self.spec.reference.names[0].startswith("sklearn")
        return [self.metric.names.get(column, column) for column in columns if is_theirs]

    def exact(self, case: Case) -> Value | None:
        def work(read: Case) -> Value | None:
            return None if (result := self.spec.exact(read)) is None else flattened(result)

        too_large = case.size > self.spec.exact_size
        value: Value | None = None if too_large else self._asked(work, case, "exact")
        return value

    def quick(self, case: Case) -> Value | None:
        def work(read: Case) -> Value | None:
            if (result := self.spec.quick(read)) is None:
                return None
            value = self.value_of(plain(result, self.probe(case)))
            return None if has_nan(value) else value

        is_known = self.spec.fills_in or self.defined(case)
        value: Value | None = self._asked(work, case, "quick") if is_known else None
        return value

    def right(self, case: Case) -> Any:
        return right_formula(self.spec, case)

    def defined(self, case: Case) -> bool:
        return bool(self._asked(self.spec.defined, case, "defined"))

    def has_a_limit(self, case: Case) -> bool:
        return bool(self._asked(self.spec.has_a_limit, case, "limit"))

    def heeds_types(self, case: Case) -> bool:
        heeds = self.spec.heeds_types
        return bool(heeds and self._asked(heeds, case, "types"))

    def magnitude(self, case: Case, floats: FloatType) -> Any:
        magnitude = self.spec.rounding.magnitude
        return self._asked(lambda read: magnitude(read, floats), case, "magnitude", floats.bits)

    def bound(self, case: Case, floats: FloatType, by_design: bool = False) -> Bound | None:
        rounding = self.spec.rounding

        def derive(read: Case) -> Bound | None:
            bound = rounding.bound(read, floats, by_design)
            is_fragile = bound and rounding.fragile and rounding.fragile(read, floats, self.strict)
            return None if is_fragile else bound

        # A fault in this must not pass for "cannot be told", so only the reference excuses one.
        def checked() -> Bound | None:
            try:
                return derive(self.spec.read(case))
            except CANNOT_TELL:
                if self.reference(case).raised:
                    return None
                raise

        bound: Bound | None = self._once(checked, "bound", case.digest, floats.bits, by_design)
        return bound

    def _asked(self, question: Callable[[Case], Any], case: Case, *key: object) -> Any:
        def ask() -> Any:
            try:
                return question(self.spec.read(case))
            except CANNOT_TELL:
                return None

        return self._once(ask, *key, case.digest)


def _keywords_of(function: Callable[..., Any]) -> dict[str, bool]:
    parameters = inspect.signature(function).parameters.values()
    named = (p for p in parameters if p.kind is not p.VAR_KEYWORD)
    return {p.name: p.default is not p.empty for p in named if str(p.default) != "deprecated"}


def _is_of_the_machine(raised: Signal) -> bool:
    """Short of memory, a library may also fail to load, or a thread to start."""
    kinds = {"ImportError", "OSError", "SystemError", "RuntimeError"}
    return bool(kinds & {*raised.lineage}) and "NotImplementedError" not in raised.lineage


def right_formula(spec: OracleSpec, case: Case) -> Any:
    result = spec.quick(case) if case.size > min(spec.exact_size, SOON_EXACT) else None
    result = spec.exact(case) if result is None and case.size <= spec.exact_size else result
    return result if isinstance(result, tuple | dict | np.ndarray) else float(cast(float, result))


def _widened(rows: Array) -> Array:
    return rows.astype(np.float64) if rows.dtype.kind == "f" and rows.itemsize < 8 else rows
