"""A user's own Hypothesis strategy of argument tuples."""

import random
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable

from ...model.case import Array, Case
from ...model.errors import CannotRun, NotApplicable
from ...model.outcome import Demand
from .. import forms
from ..checks import Cases, Checklist, Pair, Pairs
from ..domain import Domain, Table, read_any
from ..laws import every_metric
from ..scope import Scope

EXAMPLES = 500
PLAIN = (bool, int, float, str, bytes, type(None), np.generic, np.ndarray)
checks = Checklist(every_metric.checks.only("*.inputs_untouched", "*.returns_a_number", "warnings"))


@checks.add("values", Demand.RIGHT_VALUE)
def your_inputs(scope: Scope) -> Cases:
    """The inputs of your own strategy give the same result."""
    return iter(scope.plan.ordinary(scope.setting.own_inputs, scope.needs))


def _with_rows(scope: Scope, count: int) -> list[Case]:
    cases = [case for case in scope.ordinary(count) if case.arrays and case.rows > 1]
    if not (cases := [c for c in cases if all(len(v) == c.rows for v in c.arrays.values())]):
        raise NotApplicable("the arguments are no columns of one length")
    return cases


@checks.add("invariants", Demand.OBEYS)
def row_order(scope: Scope) -> Pairs:
    """The order of the rows does not matter."""
    return (Pair(c, c.take(scope.random.permutation(c.rows))) for c in _with_rows(scope, 200))


@checks.add("invariants", Demand.OBEYS)
def replication(scope: Scope) -> Pairs:
    """Repeating every row the same number of times changes nothing."""
    for case in _with_rows(scope, 100):
        yield Pair(case, case.take(np.tile(np.arange(case.rows), scope.pick([2, 3, 7]))))


@checks.add("interface", Demand.OBEYS)
def repeated_calls(scope: Scope) -> Pairs:
    """No state is kept: an earlier call, even in the same buffers, changes nothing."""
    for case in (cases := scope.ordinary(100)):
        for before in (case, scope.pick(cases)):
            yield Pair(case, case.delivered(case.delivery.form, before))


class Drawer:
    """Hypothesis draws and shrinks, so that no input that is shown lies outside the strategy."""

    def __init__(self, strategy: Any, name: str, seed: int, share: float) -> None:
        if callable(strategy) and not isinstance(strategy, st.SearchStrategy):
            with suppress(Exception):  # as `@st.composite` leaves it
                strategy = strategy()
        if not isinstance(strategy, st.SearchStrategy):
            raise CannotRun(f"{name} is no Hypothesis strategy, nor a function that returns one.")
        self._strategy, self._name, self._seed = strategy, name, seed
        self._count = int(EXAMPLES * share)
        self.columns: tuple[str, ...] = ()
        drawn: list[Case] = []
        self._search(lambda case: bool(drawn.append(case)), [hypothesis.Phase.generate])  # type: ignore[func-returns-value]
        self.cases = list({case.key: case for case in drawn}.values())

    @property
    def domain(self) -> Domain:
        return Domain(_never, _never, checks, lambda scope: (), (), self._read, own=self)

    def shrink(self, failing: Case, fails: Callable[[Case], bool]) -> Case | None:
        """The same seed draws the same inputs, and so comes to the failing one again."""
        verdicts: dict[object, bool] = {}

        def condition(case: Case) -> bool:
            if case.key not in verdicts and (verdicts or case.digest == failing.digest):
                verdicts[case.key] = not verdicts or fails(case)
            return verdicts.get(case.key, False)

        return self._search(condition, [hypothesis.Phase.generate, hypothesis.Phase.shrink])

    def _search(
        self, condition: Callable[[Case], bool], phases: list[hypothesis.Phase]
    ) -> Case | None:
        settings = hypothesis.settings(
            max_examples=self._count,
            phases=phases,
            database=None,
            derandomize=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        stopped: list[BaseException] = []
        found = None

        def holds(arguments: Any) -> bool:
            try:  # Hypothesis would take our own exception for a finding, and shrink it
                return not stopped and condition(self._case(arguments))
            except Exception as error:
                stopped.append(error)
                return False

        try:
            with warnings.catch_warnings(action="ignore"), suppress(NoSuchExample, Flaky):
                found = hypothesis.find(
                    self._strategy, holds, settings=settings, random=random.Random(self._seed)
                )
        except Unsatisfiable:
            raise CannotRun(f"{self._name} draws nothing: its filters reject all.") from None
        except Exception as error:
            raise CannotRun(f"{self._name} raised {type(error).__name__}: {error}") from None
        if stopped:
            raise stopped[0]
        return found and self._case(found)

    def _case(self, arguments: Any) -> Case:
        if not isinstance(arguments, tuple) or not arguments:
            raise CannotRun(
                f"{self._name} must draw a tuple of arguments, as st.tuples(...) does, and drew "
                f"{arguments!r:.80}."
            )
        self.columns = self.columns or tuple(f"argument_{n + 1}" for n in range(len(arguments)))
        if len(arguments) != len(self.columns):
            raise CannotRun(f"{self._name} must draw the same number of arguments each time.")
        self._refuse_other_data(arguments)
        given = dict(zip(self.columns, arguments, strict=True))
        arrays = {k: v for k, v in given.items() if isinstance(v, np.ndarray) and v.ndim}
        given = {k: v[()] if isinstance(v, np.ndarray) else v for k, v in given.items()}
        # Lists are columns too, unless there are arrays: one form serves all the columns of a call.
        lists = {k: _as_array(v) for k, v in given.items() if isinstance(v, list) and not arrays}
        columns = arrays or {name: values for name, values in lists.items() if values is not None}
        case = Case(columns, {name: value for name, value in given.items() if name not in columns})
        return case.delivered(forms.as_list) if columns and not arrays else case

    def _refuse_other_data(self, value: Any) -> None:
        if type(value) in (list, tuple, dict, set, frozenset):
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._refuse_other_data(part)
        elif not isinstance(value, PLAIN):
            raise CannotRun(
                f"{self._name} drew a {type(value).__name__}. Draw numbers, text, lists, tuples, "
                "dicts or numpy arrays. For tensors, draw arrays and say --arrays torch."
            )

    def _read(self, table: Table, truth: str, predictions: Sequence[str]) -> Case:
        if len(self.columns) != 2:
            raise CannotRun(f"--data gives two arguments, and {self._name} {len(self.columns)}.")
        columns = read_any(table, truth, predictions).arrays.values()
        case = Case(dict(zip(self.columns, columns, strict=True)))
        return case.delivered(self.cases[-1].delivery.form)


def _as_array(items: list[Any]) -> Array | None:
    """None unless the very list can be had back."""
    with suppress(OverflowError, ValueError):
        values = np.array(items)
        if values.dtype.kind in "bifU" and repr(values.tolist()) == repr(items):
            return values
    return None


def _never(scope: Scope, rows: int) -> NoReturn:
    raise NotApplicable("your strategy decides the sizes")
