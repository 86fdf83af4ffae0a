"""What a regression test asserts, for each kind of failure."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.case import Array
from ...model.distance import field_excesses, furthest
from ..adapter import Convention
from ..process.patience import ROWS_A_TIMEOUT
from ..results import Failure
from . import helpers as pasted
from .literals import literal

LONGEST_QUERY = 100


def assertion(
    failure: Failure,
    call: str,
    arrays: list[str],
    convention: Convention,
    helpers: list[Callable[..., Any]],
    later_call: list[str],
) -> list[str]:
    """The lines that make the call and judge it. What they need is added to `helpers`."""
    reference, options = failure.reference, convention.suite.options
    assert reference
    fit = call
    if failure.probe is not None and not isinstance(reference.value, dict):
        shape = failure.case.keywords.get("shape")
        query = f"{_query(failure.probe)}{f', shape={shape!r}' if shape else ''}"
        call += f"({query})"
    match failure.demand:
        case "finishes":
            helpers.append(pasted.ends_cleanly)
            seconds = round(options.timeout * (1 + failure.case.size / ROWS_A_TIMEOUT), 1)
            lines = [f"assert ends_cleanly(lambda: {call}, {seconds}, {options.memory:g})"]
            quiet = f'assert len("".join(capfd.readouterr())) <= {options.output:g} * 2**20'
            return [*lines, quiet] if "--output" in failure.got.detail else lines
        case "refused" | "refused_with_value_error":
            return ["with pytest.raises(ValueError):", f"    {call}"]
        case "refused_with_sentence":
            assert reference.raised
            pattern = _sentence(reference.raised.message, options.strict)
            return [f"with pytest.raises(ValueError, match={pattern!r}):", f"    {call}"]
        case "refused_with_cause":
            return [f"with pytest.raises(ValueError, match={failure.case.says!r}):", f"    {call}"]
        case "same_warning":
            meant = next(w for w in reference.warned if "RuntimeWarning" not in w.lineage)
            pattern = _sentence(meant.message, options.strict)
            return [f"with pytest.warns(UserWarning, match={pattern!r}):", f"    {call}"]
        case "silent" | "quiet_probabilities":
            in_range = f"assert np.all(np.abs({call} - 0.5) <= 0.5)"
            return [
                "import warnings",
                "",
                'with warnings.catch_warnings(action="error"):',
                f"    {call if failure.demand == 'silent' else in_range}",
            ]
        case "untouched":
            lines = []
            if call != fit:
                lines, arrays = [f"new = {_query(failure.probe)}"], [*arrays, "new"]
                call = f"{fit}(new)"
            now = f"[np.array(rows).tolist() for rows in ({', '.join(arrays)})]"
            return [*lines, f"before = {now}", call, f"assert {now} == before"]
        case "is_number" if options.strict:
            return [f"assert type({call}) is float"]
        case "is_number":
            return [
                f"result = {call}",
                'assert np.ndim(result) == 0 and np.asarray(result).dtype.kind in "fiu"',
            ]
    by_convention = failure.demand in ("same_convention", "parity") or failure.exact is None
    right = reference.value if by_convention else failure.exact
    if isinstance(right, np.ndarray):
        return [f"fitted = {fit}", *later_call, *_map_assertion(failure, right, query)]
    return _value_assertion(failure, right, call, helpers)


def _query(scores: Array) -> str:
    if len(scores) > LONGEST_QUERY and len(set(np.diff(scores))) == 1:
        return f"{scores[0]} + {scores[1] - scores[0]} * np.arange({len(scores)})"
    return literal(scores)


def _map_assertion(failure: Failure, right: Array, query: str) -> list[str]:
    rows = furthest(failure.got.value, right, failure.bound)
    bound = np.broadcast_to(failure.bound, right.shape)[rows]
    return [
        f"probabilities = np.asarray(fitted({query}))",
        f"assert probabilities.shape == {right.shape}",
        f"error = np.abs(probabilities[{rows.tolist()}] - {literal(right[rows])})",
        f"assert np.all(error <= {literal(bound)})",
    ]


def _sentence(message: str, whole: bool) -> str:
    return "^" + re.escape(message).replace("\\ ", " ") + ("$" if whole else "")


def _value_assertion(
    failure: Failure, right: Any, call: str, helpers: list[Callable[..., Any]]
) -> list[str]:
    bound = failure.bound
    if isinstance(right, dict):
        helpers.append(pasted.field)
        got = failure.got.value if isinstance(failure.got.value, dict) else {}
        wrong = [name for name, off in field_excesses(got, right, bound).items() if off > 1]
        near = f"rel={bound:.3g}, abs={bound:.3g}"
        return [f"result = {call}"] + [
            f"assert field(result, {name!r}) == pytest.approx({literal(right.get(name))}, {near})"
            for name in wrong[:3]
        ]
    if np.isnan(right := float(right)):
        return [f"assert np.isnan({call})"]
    return [f"assert float({call}) == pytest.approx({literal(right)}, rel=0, abs={bound:.3g})"]
