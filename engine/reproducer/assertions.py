"""What a regression test asserts, for each demand."""

import re
from collections.abc import Callable
from typing import Any, assert_never

import numpy as np

from ...model.case import Array
from ...model.observation import is_meant
from ...model.outcome import Demand
from ...model.value import WHOLE, Bound, Value, excesses, furthest
from ..adapt.adapter import Adapter
from ..plan.expectations import is_built_in, number_in
from ..process.timeouts import ROWS_A_TIMEOUT
from ..results import Failure
from . import helpers as pasted
from . import parts
from .literals import literal

LONGEST_QUERY = 100
MOST_PARTS = 3


def assertion(
    failure: Failure,
    call: str,
    arrays: list[str],
    adapter: Adapter,
    helpers: list[Callable[..., Any]],
    later_call: list[str],
) -> list[str]:
    """The lines that make the call and judge it. What they need is added to `helpers`."""
    reference, probe, options = failure.reference, failure.probe, adapter.options
    assert reference
    fit, query = call, ""
    if probe and set(reference.value) <= {WHOLE}:  # the result itself is a function
        keywords = (f"{name}={value!r}" for name, value in probe.keywords.items())
        query = ", ".join([_query(probe.at), *keywords])
        call += f"({query})"
    if failure.expected and not failure.right:
        return _as_expected(failure, fit, query, helpers)
    match failure.demand:
        case Demand.FINISHES:
            helpers.append(pasted.ends_cleanly)
            seconds = round(options.timeout * (1 + failure.case.size / ROWS_A_TIMEOUT), 1)
            lines = [f"assert ends_cleanly(lambda: {call}, {seconds}, {options.memory:g})"]
            quiet = f'assert len("".join(capfd.readouterr())) <= {options.output:g} * 2**20'
            return [*lines, quiet] if "--output" in failure.got.detail else lines
        case Demand.REFUSED | Demand.REFUSED_WITH_VALUE_ERROR:
            is_any = options.against and not reference.raised_a(ValueError)
            return [
                f"with pytest.raises({'Exception' if is_any else 'ValueError'}):",
                f"    {call}",
            ]
        case Demand.REFUSED_WITH_SENTENCE:
            assert reference.raised
            pattern = _sentence(reference.raised.message, options.strict)
            return [f"with pytest.raises(ValueError, match={pattern!r}):", f"    {call}"]
        case Demand.REFUSED_WITH_CAUSE:
            return [f"with pytest.raises(ValueError, match={failure.case.says!r}):", f"    {call}"]
        case Demand.SAME_WARNING:
            meant = next(filter(is_meant, reference.warned))
            pattern = _sentence(meant.message, options.strict)
            return [f"with pytest.warns(UserWarning, match={pattern!r}):", f"    {call}"]
        case Demand.SOME_WARNING:
            return ["with pytest.warns(UserWarning):", f"    {call}"]
        case Demand.SILENT | Demand.QUIET_PROBABILITIES:
            in_range = f"assert np.all(np.abs({call} - 0.5) <= 0.5)"
            return [
                "import warnings",
                "",
                'with warnings.catch_warnings(action="error"):',
                f"    {call if failure.demand is Demand.SILENT else in_range}",
            ]
        case Demand.UNTOUCHED:
            lines = []
            if probe and query:
                lines, arrays, call = [f"new = {_query(probe.at)}"], [*arrays, "new"], f"{fit}(new)"
            now = f"[np.array(rows).tolist() for rows in [{', '.join(arrays)}]]"
            return [*lines, f"before = {now}", call, f"assert {now} == before"]
        case Demand.IS_NUMBER:
            if options.strict:
                return [f"assert type({call}) is float"]
            return [
                f"result = {call}",
                'assert np.ndim(result) == 0 and np.asarray(result).dtype.kind in "fiu"',
            ]
        case (
            Demand.RIGHT_VALUE
            | Demand.EXACTLY_RIGHT
            | Demand.NO_WORSE
            | Demand.RIGHT_IF_ANSWERED
            | Demand.RIGHT_IF_FINITE
            | Demand.RIGHT_WITH_WEIGHTS_TOO
            | Demand.AS_DEFINED
            | Demand.AS_THE_REFERENCE
            | Demand.AS_THE_EXAMPLE
            | Demand.TO_THE_DIGIT
            | Demand.CONVERGED
            | Demand.EXACTLY_ZERO
            | Demand.PARITY
            | Demand.OBEYS
            | Demand.HOWEVER_FED
            | Demand.SAME_CONVENTION
        ):
            right, bound = failure.right or reference.value, failure.bound or Bound({})
            if not query:
                return _of_value(failure.got.value, right, bound, call, helpers, adapter.reads_all)
            lines = _of_value(failure.got.value, right, bound, f"fitted({query})", helpers, False)
            return [f"fitted = {fit}", *later_call, *lines]
        case Demand.SAME_PARAMETERS:
            raise AssertionError("It has a test of its own, which makes no call.")
        case _:
            assert_never(failure.demand)


def _as_expected(
    failure: Failure, call: str, query: str, helpers: list[Callable[..., Any]]
) -> list[str]:
    """An exception, or one number in every part of the result."""
    name, number = failure.expected, number_in(failure.expected)
    lines = [f"result = {call}"]
    lines += [f"result = result({query}) if callable(result) else result"] if query else []
    if number is not None:
        helpers.append(pasted.numbers_in)
        size = (failure.bound or Bound({})).at(WHOLE, number)
        near = f"{literal(number)}, rtol=0, atol={size:.3g}, equal_nan=True"
        same = f"np.allclose(values, {near})"
        return [*lines, "values = numbers_in(result)", f"assert values and {same}"]
    body = [f"    {line}" for line in (lines if query else [call])]
    if is_built_in(name):
        return [f"with pytest.raises({name}):", *body]
    is_of_kind = f"assert {name!r} in [kind.__name__ for kind in caught.type.__mro__]"
    return ["with pytest.raises(Exception) as caught:", *body, is_of_kind]


def _query(scores: Array) -> str:
    if len(scores) > LONGEST_QUERY and len(set(np.diff(scores))) == 1:
        return f"{scores[0]} + {scores[1] - scores[0]} * np.arange({len(scores)})"
    return literal(scores)


def _sentence(message: str, whole: bool) -> str:
    return "^" + re.escape(message).replace("\\ ", " ") + ("$" if whole else "")


def _of_value(
    got: Value,
    right: Value,
    bound: Bound,
    call: str,
    helpers: list[Callable[..., Any]],
    reads_all: bool,
) -> list[str]:
    if list(right) == [WHOLE] and (type(right[WHOLE]) is float or not reads_all):
        return _of_leaf(got, right, bound, WHOLE, call)
    helpers += parts.HELPERS if reads_all else [pasted.field]
    reader = "part" if reads_all else "field"
    paths = [path for path, share in excesses(got, right, bound).items() if share > 1]
    lines = [f"result = {call}"]
    for path in paths[:MOST_PARTS]:
        lines += _of_leaf(got, right, bound, path, f"{reader}(result, {path!r})")
    return lines


def _of_leaf(got: Value, right: Value, bound: Bound, path: str, expression: str) -> list[str]:
    leaf = right.get(path)
    if isinstance(leaf, np.ndarray):
        size = np.broadcast_to(bound.at(path, leaf), leaf.shape)
        cells = furthest(got.get(path), leaf, size)
        near = f"rtol=0, atol={literal(np.nan_to_num(size.flat[cells]))}, equal_nan=True"
        return [
            f"values = np.asarray({expression}, dtype=float)",
            f"assert values.shape == {leaf.shape}",
            f"right = {literal(leaf.flat[cells])}",
            f"assert np.allclose(values.flat[{cells.tolist()}], right, {near})",
        ]
    if leaf is None or isinstance(leaf, str):
        return [f"assert {expression} {'is' if leaf is None else '=='} {leaf!r}"]
    if np.isnan(number := float(leaf)):
        return [f"assert np.isnan({expression})"]
    near = f"rel=0, abs={bound.at(path, number):.3g}"
    actual = expression if path else f"float({expression})"
    return [f"assert {actual} == pytest.approx({literal(number)}, {near})"]
