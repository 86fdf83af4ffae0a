"""The lines that show one failure. Every format of report uses them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from ..engine.plan.expectations import in_words
from ..engine.reproducer.literals import dtype_name, values
from ..engine.results import Failure
from ..model.case import DRAW, Array, Case
from ..model.observation import Observation
from ..model.outcome import Demand
from ..model.value import WHOLE, Bound, Leaf, Value, excesses, furthest
from .causes import worded
from .printable import printable

MOST_VALUES = 12
MOST_FIELDS = 3
LONGEST_ANSWER = 300
LONGEST_FRACTION = 24


def evidence(failure: Failure, arguments: Mapping[str, str]) -> list[str]:
    if failure.demand is Demand.SAME_PARAMETERS:
        return [printable(failure.note)]
    given = input_lines(failure.handed or failure.case, arguments)
    if failure.calls:  # they spell out a few rows themselves
        given = [*given * any(re.search(r"\[\d+:", line) for line in failure.calls), *failure.calls]
    lines = [*given, *aligned(_oracle(failure), "  ")]
    if failure.refusal:
        lines.append(f"It also refuses valid input: {one_line(failure.refusal.case, arguments)}")
        lines.append(f"  {answer(failure.refusal.got)}")
    if failure.note:
        lines.append(failure.note)
    if failure.depends_on:
        lines.append(f"It fails {failure.depends_on}.")
    if failure.cause:
        lines.append(f"Likely cause: {worded(failure.cause)}")
    if failure.wraps_at:
        lines.append(f"A value first wraps at {failure.wraps_at}.")
    return list(map(printable, lines))


def input_lines(case: Case, arguments: Mapping[str, str]) -> list[str]:
    lines = aligned(_inputs(case, arguments), " = ")
    form, before, feeding = case.delivery
    if case.recipe and case.size > MOST_VALUES and (features := case.recipe.features):
        lines.append(f"(with {', '.join(features)})")
    if case.has_axis(DRAW):
        lines.append("(an ensemble: each prediction in a row has that row's truth)")
    if form:
        lines.append(f"(handed over {form.__name__.replace('_', ' ')})")
    if case.read_at:
        lines.append(f"(the map is read at {_array(np.array(case.read_at))})")
    if feeding and feeding.program:
        lines.append("(the rows of one instance, in a program of calls on several)")
    elif feeding:
        spans, how = feeding.spans(case.rows), "".join(f", {twist}" for twist in feeding.twists)
        sizes = _array(np.array([span.stop - span.start for span in spans])).partition("  ")[0]
        lines.append(f"(in {len(spans):,} batches, of {sizes} rows{how})")
    elif before:
        earlier = ", ".join(f"{name} = {text}" for name, text in _inputs(before, arguments))
        lines.append(f"(after a call with {earlier})")
        lines.append("(a result that is no single number is read after that call is made again)")
    return lines


def one_line(case: Case, arguments: Mapping[str, str]) -> str:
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


def differing_fields(one: Value, other: Value, bound: Bound | None) -> list[str]:
    if list(other) == [WHOLE]:
        return []
    shares = excesses(one, other, bound or Bound({}))
    return [path for path, share in shares.items() if share > 1 and path][:MOST_FIELDS]


def _inputs(case: Case, arguments: Mapping[str, str]) -> list[tuple[str, str]]:
    arrays = [(arguments.get(name, name), _array(rows)) for name, rows in case.arrays.items()]
    options = [(arguments.get(name, name), _option(value)) for name, value in case.options.items()]
    return [*arrays, *options]


def _option(value: object) -> str:
    text = repr(value)
    length = f"  ({len(value):,} items)" if isinstance(value, list | str) else ""
    return text if len(text) <= LONGEST_ANSWER else f"{text[:LONGEST_ANSWER]} ...{length}"


def _oracle(failure: Failure) -> list[tuple[str, str]]:
    sides = {failure.own_label: failure.got, failure.label: failure.reference}
    sides["exact"] = Observation(value=failure.exact) if failure.exact else None
    right = failure.right or failure.exact or (failure.reference and failure.reference.value) or {}
    fields, rows = differing_fields(failure.got.value, right, failure.bound), []
    path = fields[0] if fields else WHOLE
    leaf, got = right.get(path), failure.got.value.get(path)
    is_map = bool(failure.probe and path == WHOLE)
    is_long = isinstance(got, np.ndarray) and got.size > MOST_VALUES and got.shape == np.shape(leaf)  # type: ignore[arg-type]
    if isinstance(leaf, np.ndarray) and (is_map or is_long):
        cells = furthest(got, leaf, failure.bound.at(path, leaf) if failure.bound else 0.0)
        where = (
            ("map at", failure.probe.at[cells]) if is_map and failure.probe else ("cells", cells)
        )
        rows, fields = [(where[0], _array(where[1]))], fields[:1]
        sides = {name: side and _only(side, path, leaf, cells) for name, side in sides.items()}
    oracle = [(name, answer(side, fields)) for name, side in sides.items() if side]
    if failure.expected:
        has_parts = failure.right and WHOLE not in failure.right
        where_open = f", where {failure.label} has nan" if has_parts else ""
        oracle.insert(1, ("expected", in_words(failure.expected) + where_open))
    return rows + oracle


def _only(side: Observation, path: str, right: Array, cells: Array) -> Observation:
    leaf = side.value.get(path)
    if not isinstance(leaf, np.ndarray) or leaf.shape != right.shape:
        return side
    return side._replace(value={**side.value, path: leaf.flat[cells]})


def _value(value: Value, fields: Sequence[str] = ()) -> str:
    if WHOLE in value and not fields:
        return _leaf(value[WHOLE])
    return ", ".join(
        f"{f'[{path}]' if path.isdecimal() else path} = "
        f"{_leaf(value[path]) if path in value else 'absent'}"
        for path in fields or list(value)[:MOST_FIELDS]
    )


def _leaf(leaf: Leaf) -> str:
    if isinstance(leaf, Fraction):
        is_short = max(abs(leaf.numerator), leaf.denominator) < 10 ** (LONGEST_FRACTION // 2)
        return str(leaf) if is_short else repr(float(leaf))
    if isinstance(leaf, np.ndarray):
        return _array(leaf)
    return leaf if isinstance(leaf, str) else repr(leaf)


def _array(rows: Array) -> str:
    usual = rows.dtype in (np.float64, np.int64) or rows.dtype.kind in "bU"
    usual |= rows.dtype == object and isinstance(next(rows.flat, None), list | set | dict)
    remarks = [] if usual else [dtype_name(rows)]
    if rows.size <= MOST_VALUES:
        text = _option(values(rows)) if rows.dtype == object else repr(values(rows))
        remarks += [f"shape {rows.shape}"] * (rows.ndim > 1 and not rows.size)
    else:
        text = f"{repr(values(rows.ravel()[: MOST_VALUES // 2]))[:-1]}, ...]"
        remarks.append(f"{len(rows):,} rows" if rows.ndim == 1 else f"shape {rows.shape}")
    return f"{text}  ({', '.join(remarks)})" if remarks else text
