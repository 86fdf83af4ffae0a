"""A user's own Hypothesis strategy of argument tuples."""

import math
import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample, Unsatisfiable

from ...model.case import Array, Case
from ...model.errors import CannotRun, NotApplicable
from ...model.frame import Frame, is_pandas
from ...model.outcome import Demand
from .. import forms
from ..checks import Cases, Checklist, Pair, Pairs
from ..domain import Domain, OwnInputs, Table, read_any
from ..laws import every_metric
from ..scope import Scope
from .long_draws import long_draw

EXAMPLES = 500
COLLECTIONS = (list, tuple, dict, set, frozenset)
PLAIN = (bool, int, float, str, bytes, type(None), np.generic, np.ndarray)
LENGTHS = {70: 8, 300: 8, 600: 4, 1100: 3}  # to which draws are steered, and how many to each


def _checks(own: OwnInputs, has_rows: bool) -> Checklist:
    checks = every_metric.checks.only("*.inputs_untouched", "*.returns_a_number", "warnings")

    def with_rows(scope: Scope, count: int) -> list[Case]:
        if not has_rows:
            raise NotApplicable("the draws are no rows that could be shuffled or repeated")
        return [case for case in scope.ordinary(count) if case.arrays and case.rows > 1]

    @checks.add("values", Demand.RIGHT_VALUE)
    def your_inputs(scope: Scope) -> Cases:
        """The inputs of your own strategy give the same result."""
        return iter(scope.plan.ordinary(len(own.cases), scope.needs))

    @checks.add("extremes", Demand.RIGHT_VALUE)
    def long_draws(scope: Scope) -> Cases:
        """The longest inputs that your strategy can be steered to give the same result."""
        if not own.long:
            raise NotApplicable("your strategy allows no longer input")
        return map(scope.with_options, own.long)

    @checks.add("invariants", Demand.OBEYS)
    def row_order(scope: Scope) -> Pairs:
        """The order of the rows does not matter."""
        return (Pair(c, c.take(scope.random.permutation(c.rows))) for c in with_rows(scope, 200))

    @checks.add("invariants", Demand.OBEYS)
    def replication(scope: Scope) -> Pairs:
        """Repeating every row the same number of times changes nothing."""
        for case in with_rows(scope, 100):
            yield Pair(case, case.take(np.tile(np.arange(case.rows), scope.pick([2, 3, 7]))))

    @checks.add("interface", Demand.OBEYS)
    def repeated_calls(scope: Scope) -> Pairs:
        """No state is kept: an earlier call, even in the same buffers, changes nothing."""
        for case in (cases := scope.ordinary(100)):
            for before in (case, scope.pick(cases)):
                yield Pair(case, case.delivered(case.delivery.form, before))

    return checks


def length_of(value: Any) -> int:
    """Of the longest collection or text in it."""
    if isinstance(value, Case):
        return max(map(length_of, [*value.arrays.values(), *value.options.values()]))
    if isinstance(value, Frame | np.ndarray):
        return len(value.value) if isinstance(value, Frame) else value.size
    if isinstance(value, str):
        return len(value.split()) if " " in value else len(value)
    parts = value.values() if isinstance(value, dict) else value
    return max([len(value), *map(length_of, parts)]) if isinstance(value, COLLECTIONS) else 1


def _are_rows(cases: Sequence[Case]) -> bool:
    """A box has one length in every draw. Ranked ids never repeat, and times may be sorted."""
    tables = [case for case in cases if case.arrays]
    if any(len(values) != case.rows for case in tables for values in case.arrays.values()):
        return False
    longer = [case for case in tables if case.rows > 3]
    for name in longer[0].arrays if longer else ():
        columns = [case.arrays[name] for case in longer if name in case.arrays]
        vectors = [values for values in columns if values.ndim == 1 and values.dtype != object]
        is_sorted = any(all((np.sort(v) == v[::way]).all() for v in vectors) for way in (1, -1))
        is_unique = all(v.dtype.kind != "f" and len(np.unique(v)) == len(v) for v in vectors)
        if vectors and (is_sorted or is_unique):
            return False
    return len({case.rows for case in tables}) > 1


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
        self._steered: dict[bytes, tuple[int, int]] = {}  # the length and seed of each long one
        self.long = list(self._long_draws(share))

    def _long_draws(self, share: float) -> Iterator[Case]:
        longest = sorted(map(length_of, self.cases))[len(self.cases) // 2]
        for length, count in LENGTHS.items():
            seeds = [
                self._seed * 10**6 + length * 100 + n for n in range(math.ceil(count * share) + 1)
            ]
            found = [(case, seed) for seed in seeds for case in self._long_draw(length, seed)]
            if not (found := [each for each in found if length_of(each[0]) > longest]):
                return
            for case, seed in found:
                self._steered[case.digest] = length, seed
                yield case
            longest = min(length, max(length_of(case) for case, _ in found))

    def _long_draw(self, length: int, seed: int) -> list[Case]:
        try:
            with warnings.catch_warnings(action="ignore"):
                drawn = long_draw(self._strategy, length, seed)
        except Exception:  # a draw that Hypothesis would hardly make need not work
            return []
        return list(map(self._case, drawn))

    def _shorter(self, failing: Case, fails: Callable[[Case], bool]) -> Case:
        """Steered to other lengths, from the same seed."""
        (high, seed), low = self._steered[failing.digest], 1
        while (middle := (low + high) // 2) > low:
            if found := next(filter(fails, self._long_draw(middle, seed)), None):
                high, failing = middle, found
            else:
                low = middle
        return failing

    @property
    def domain(self) -> Domain:
        has_rows = _are_rows(self.cases)
        checks = _checks(self, has_rows)
        return Domain((), checks, _never, read=self._read, has_loose_rows=has_rows, own=self)

    def shrink(self, failing: Case, fails: Callable[[Case], bool]) -> Case | None:
        """The same seed draws the same inputs, and so comes to the failing one again."""
        if failing.digest in self._steered:
            return self._shorter(failing, fails)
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
        arguments = (arguments,) if is_pandas(arguments) else arguments
        if not isinstance(arguments, tuple) or not arguments:
            raise CannotRun(
                f"{self._name} must draw a tuple of arguments, as st.tuples(...) does, and drew "
                f"{arguments!r:.80}."
            )
        self.columns = self.columns or tuple(f"argument_{n + 1}" for n in range(len(arguments)))
        if len(arguments) != len(self.columns):
            raise CannotRun(f"{self._name} must draw the same number of arguments each time.")
        self._refuse_other_data([each for each in arguments if not is_pandas(each)])
        arguments = tuple(Frame(each) if is_pandas(each) else each for each in arguments)
        given = dict(zip(self.columns, arguments, strict=True))
        arrays = {k: v for k, v in given.items() if isinstance(v, np.ndarray) and v.ndim}
        given = {k: v[()] if isinstance(v, np.ndarray) else v for k, v in given.items()}
        # Lists are columns too, unless there are arrays: one form serves all the columns of a call.
        lists = {k: _as_array(v) for k, v in given.items() if isinstance(v, list) and not arrays}
        columns = arrays or {name: values for name, values in lists.items() if values is not None}
        case = Case(columns, {name: value for name, value in given.items() if name not in columns})
        return case.delivered(forms.as_list) if columns and not arrays else case

    def _refuse_other_data(self, value: Any) -> None:
        if type(value) in COLLECTIONS:
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._refuse_other_data(part)
        elif not isinstance(value, PLAIN):
            raise CannotRun(
                f"{self._name} drew a {type(value).__name__}. Draw numbers, text, lists, tuples, "
                "dicts, numpy arrays or data frames. For tensors, draw arrays and say "
                "--arrays torch."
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
