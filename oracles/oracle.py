"""The three sources of a right answer: scikit-learn, exact arithmetic and the error bound."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.case import Array, Case
from ..model.observation import Call, Observation, observe
from .bounds import FloatType, relative_error


@dataclass(frozen=True)
class Oracle:
    reference: Callable[..., Any]  # scikit-learn, called as a candidate is
    exact: Callable[[Case], Any]  # None where the metric has no value
    magnitude: Callable[[Case, FloatType], Any]  # of the terms; None where they leave the range
    exact_size: int = 5000  # above this many predictions, exact arithmetic takes too long
    probe: Callable[[Case], Array] | None = None  # for a fitted map, where to read it
    solver_error: Callable[[Case], Any] | None = None  # for a fit that is found by iteration
    quick: Callable[[Case], Any] | None = None  # stands in where scikit-learn is slow or loose
    view: Callable[[Any, bool], Any] | None = None  # what counts of a result, given strictness
    read: Callable[[Case], Case] = Case.columns
    # Whether rounding alone could flip a discrete field of the result, given strictness.
    fragile: Callable[[Case, FloatType, bool], bool] | None = None


class Answers:
    """An oracle that works each answer out once."""

    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self._known: dict[tuple[object, ...], Any] = {}

    def reference(self, case: Case) -> Observation:
        def ask() -> Observation:
            wide = case.flat().each_array(_widened)
            call = Call((wide.y_true, wide.y_pred), wide.keywords, probe=self.probe(case))
            return observe(self.oracle.reference, call)

        observation: Observation = self._once(ask, "reference", case.digest)
        return observation

    def exact(self, case: Case) -> Any:
        if case.size > self.oracle.exact_size:
            return None
        return self._once(lambda: self.oracle.exact(self.oracle.read(case)), "exact", case.digest)

    def quick(self, case: Case) -> Any:
        quick = self.oracle.quick
        return quick and self._once(lambda: quick(self.oracle.read(case)), "quick", case.digest)

    def probe(self, case: Case) -> Array | None:
        probe = self.oracle.probe
        return probe and self._once(lambda: probe(case), "probe", case.digest)

    def magnitude(self, case: Case, floats: FloatType) -> Any:
        return self._once(
            lambda: self.oracle.magnitude(self.oracle.read(case), floats),
            "magnitude",
            case.digest,
            floats.bits,
        )

    def fragile(self, case: Case, floats: FloatType, strict: bool) -> bool:
        fragile, key = self.oracle.fragile, ("fragile", case.digest, floats.bits, strict)
        return bool(
            fragile and self._once(lambda: fragile(self.oracle.read(case), floats, strict), *key)
        )

    def bound(self, case: Case, floats: FloatType) -> Any:
        """How far a right answer may lie from the exact one. None if that cannot be told."""

        def derive() -> Any:
            magnitude = self.magnitude(case, floats)
            if magnitude is None:
                return None
            solver = self.oracle.solver_error
            rounding = magnitude * relative_error(case.size, floats)
            return rounding + solver(self.oracle.read(case)) if solver else rounding

        return self._once(derive, "bound", case.digest, floats.bits)

    def _once(self, work: Callable[[], Any], *key: object) -> Any:
        if key not in self._known:
            with np.errstate(all=None if key[0] == "reference" else "ignore"):
                self._known[key] = work()
        return self._known[key]


def _widened(rows: Array) -> Array:
    return rows.astype(np.float64) if rows.dtype.kind == "f" and rows.itemsize < 8 else rows
