"""The lines that show one failure. Every format of report uses them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..engine.pasted.literals import dtype_name, values
from ..engine.results import Failure
from ..model.case import Array, Case
from ..model.distance import field_excesses, furthest
from ..model.observation import Observation
from .printable import printable

MOST_VALUES = 12
MOST_FIELDS = 3
LONGEST_ANSWER = 300
LONGEST_FRACTION = 24


def evidence(failure: Failure, arguments: Sequence[str]) -> list[str]:
    lines = [*input_lines(failure.case, arguments), *aligned(_answers(failure), "  ")]
    if failure.note:
        lines.append(failure.note)
    if failure.cause:
        lines.append(f"Likely cause: {failure.cause}")
    return list(map(printable, lines))


def input_lines(case: Case, arguments: Sequence[str]) -> list[str]:
    lines = aligned(_inputs(case, arguments), " = ")
    if case.ensemble:
        lines.append("(an ensemble: each prediction in a row has that row's truth)")
    if case.form:
        lines.append(f"(handed over {case.form.__name__.replace('_', ' ')})")
    if case.read_at:
        lines.append(f"(the map is read at {_array(np.array(case.read_at))})")
    if case.before:
        earlier = ", ".join(f"{name} = {text}" for name, text in _inputs(case.before, arguments))
        lines.append(f"(after a call with {earlier})")
    return lines


def one_line(case: Case, arguments: Sequence[str]) -> str:
    return ", ".join(f"{name} = {text}" for name, text in _inputs(case, arguments))


def aligned(rows: Iterable[tuple[str, str]], between: str) -> list[str]:
    rows = list(rows)
    width = max(len(name) for name, _ in rows)
    return [f"{name:{width}}{between}{text}" for name, text in rows]


def answer(got: Observation, fields: Sequence[str] = ()) -> str:
    if got.trouble:
        return got.detail[:LONGEST_ANSWER]
    said = f"raised {got.raised}" if got.raised else _value(got.value, fields)
    warned = "".join(f", and warned {warning}" for warning in got.warned[:2])
    return " ".join(f"{said}{warned}".split())[:LONGEST_ANSWER]


def differing_fields(one: Any, other: Any, bound: Any) -> list[str]:
    if not isinstance(other, dict):
        return []
    excesses = field_excesses(one if isinstance(one, dict) else {}, other, bound or 0)
    return [name for name, excess in excesses.items() if excess > 1][:MOST_FIELDS]


def _inputs(case: Case, arguments: Sequence[str]) -> list[tuple[str, str]]:
    names = dict(zip(("y_true", "y_pred"), arguments, strict=True))
    arrays = [(names.get(name, name), _array(rows)) for name, rows in case.arrays.items()]
    return [*arrays, *((name, repr(value)) for name, value in case.settings.items())]


def _answers(failure: Failure) -> list[tuple[str, str]]:
    reference, exact = failure.reference, failure.exact
    right = reference.value if reference and exact is None else exact
    fields = differing_fields(failure.got.value, right, failure.bound)
    rows = [("yours", answer(failure.got, fields))]
    if failure.probe is not None and isinstance(right, np.ndarray):
        worst = furthest(failure.got.value, right, failure.bound)
        return [("map at", _array(failure.probe[worst])), *_maps(failure, worst)]
    if reference:
        rows.append(("scikit-learn", answer(reference, fields)))
    if exact is not None:
        rows.append(("exact", _value(exact, fields)))
    return rows


def _maps(failure: Failure, worst: Array) -> list[tuple[str, str]]:
    exact = None if failure.exact is None else Observation(failure.exact)
    rows = []
    for name, got in (
        ("yours", failure.got),
        ("scikit-learn", failure.reference),
        ("exact", exact),
    ):
        if got:
            is_map = np.shape(got.value) == np.shape(failure.probe)
            rows.append((name, answer(got._replace(value=got.value[worst]) if is_map else got)))
    return rows


def _value(value: Any, fields: Sequence[str] = ()) -> str:
    if isinstance(value, Fraction):
        is_short = max(abs(value.numerator), value.denominator) < 10 ** (LONGEST_FRACTION // 2)
        return str(value) if is_short else repr(float(value))
    if isinstance(value, dict):
        shown = fields or list(value)[:MOST_FIELDS]
        return ", ".join(
            f"{name} = {_value(value[name]) if name in value else 'absent'}" for name in shown
        )
    if isinstance(value, np.ndarray):
        return _array(value)
    return value if isinstance(value, str) else repr(value)


def _array(rows: Array) -> str:
    usual = rows.dtype in (np.float64, np.int64) or rows.dtype.kind in "bU"
    remarks = [] if usual else [dtype_name(rows)]
    if rows.size <= MOST_VALUES:
        text = repr(values(rows))
    else:
        text = f"{repr(values(rows.ravel()[: MOST_VALUES // 2]))[:-1]}, ...]"
        remarks.append(f"{len(rows):,} rows" if rows.ndim == 1 else f"shape {rows.shape}")
    return f"{text}  ({', '.join(remarks)})" if remarks else text
