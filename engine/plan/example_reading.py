"""Read a project's own inputs, from its `[[tool.metricgate.kernel.example]]` tables."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...model.case import DRAW, PREDICTION, Array, Case, Form
from ...model.errors import CannotRun, NotApplicable, refuse_unknown
from ...model.outcome import Demand
from ...model.value import WHOLE, excess
from ...oracles.bounds import FLOAT32, float_type
from ...properties import forms
from ...properties.check_ids import OF_YOUR_EXAMPLES
from ...properties.checks import Check
from ...properties.column import GRADES, ID_SET, KINDS, SEQUENCES, TEXT
from ...properties.laws.enlarged import repeated
from ..answering.oracle import CANNOT_TELL
from .conventions import number_objection
from .expectations import expectation, number_in
from .suite import Suite

YOUR_EXAMPLES = Check(
    OF_YOUR_EXAMPLES,
    "Each of your own examples gives the right value, convention or refusal.",
    lambda scope: (),
    Demand.AS_THE_EXAMPLE,
)
KEYS = ("name", "dtype", "form", "file", "rows", "drawn", "read_at", "expect")
FORMS: dict[str, Form] = {
    name.removeprefix("as_"): form
    for name, form in vars(forms).items()
    if name.startswith(("as_", "with_")) and not name.endswith("tensor")  # `arrays` asks for those
}
MOST_ROWS = 5_000_001


class Examples(NamedTuple):
    tables: Sequence[Mapping[str, Any]] = ()
    folder: Path = Path()  # that their files are relative to


@dataclass(frozen=True, eq=False)
class Example(Case):
    expected: str = ""


def example_cases(suite: Suite, examples: Examples) -> list[tuple[str, Example]]:
    """Each with its name. Raises CannotRun with the mistakes of all."""
    cases, mistakes = [], []
    for number, table in enumerate(examples.tables, 1):
        name = f"example {number}" + (f" ({table['name']})" if "name" in table else "")
        try:
            cases.append((name, example_case(suite, table, examples.folder)))
        except CannotRun as error:
            mistakes.append(f"In {name}: {error}")
    if mistakes:
        raise CannotRun("\n".join(mistakes))
    return cases


def example_case(suite: Suite, table: Mapping[str, Any], folder: Path = Path()) -> Example:
    metric = suite.metric
    if metric.domain.own:  # an argument goes by its parameter's name, or by its place
        table = {metric.names.get(key, key): value for key, value in table.items()}
    refuse_unknown(table, [*metric.arguments, *metric.keywords, *KEYS], "key")
    expected = expectation(table["expect"], "expect") if "expect" in table else ""
    try:
        with np.errstate(all="ignore"):
            case = suite.fit(_case(suite, table, folder), is_the_users="rows" not in table)
            parts = {part.name: getattr(case, part.name) for part in fields(Case)}
            return Example(**parts, expected=_needed(suite, case, expected))
    except NotApplicable as why:
        raise CannotRun(f"It cannot be used: {why}.") from None
    except CANNOT_TELL as error:
        raise CannotRun(f"It is no input of {metric.name}: {error}") from None


def _case(suite: Suite, table: Mapping[str, Any], folder: Path) -> Case:
    metric, rows = suite.metric, table.get("rows")
    if rows is not None and not (type(rows) is int and 2 <= rows <= MOST_ROWS):
        raise CannotRun(f"rows must be a whole number from 2 to {MOST_ROWS:,}, not {rows!r}.")
    given = [option for option in metric.options if option.name in table]
    if columns := _columns(suite, table, folder):
        if "drawn" in table:
            raise CannotRun("drawn is for an example that has rows and no columns.")
        case = Case(columns, {o.name: _option(o.name, table[o.name]) for o in given})
        case = repeated(case, rows) if rows else case
    else:
        assert rows
        case = _drawn(suite, rows, table.get("drawn", {}))
        for option in given:
            case = option.set(case, _option(option.name, table[option.name]))
    is_table = PREDICTION in case.outline and case.outline[PREDICTION].ndim == 2
    if is_table and suite.options.ensemble and metric.domain.second_axis == DRAW:
        case = case.with_axis(PREDICTION, DRAW)
    if "form" in table:
        refuse_unknown([form := str(table["form"]).lower()], list(FORMS), "form")
        case = case.delivered(FORMS[form])
        for values in case.outline.values():
            FORMS[form](values.copy())  # what does not fit the form is no fault of the function
    read_at = table.get("read_at", [])
    if not isinstance(read_at, list) or not all(type(at) in (int, float) for at in read_at):
        raise CannotRun(f"read_at must be a list of numbers, not {read_at!r}.")
    return replace(case, read_at=tuple(map(float, read_at)))


def _option(name: str, value: Any) -> Any:
    if not all(isinstance(cell, str | int | float) for cell in _cells(value)):
        raise CannotRun(f"{name} must be a number, text or a list of them, not {value!r}.")
    return None if value == "None" else value  # TOML has no None


def _columns(suite: Suite, table: Mapping[str, Any], folder: Path) -> dict[str, Array]:
    names = suite.metric.names | {name: name for name in suite.metric.columns}
    given = _file(folder, table["file"]) if "file" in table else {}
    refuse_unknown(given, list(names.values()), f"array in {table.get('file')}:")
    for name in (name for name in names.values() if name in table):
        if name in given:
            raise CannotRun(f"{name} is given both here and in {table['file']}.")
        if not isinstance(table[name], list):
            raise CannotRun(f"{name} must be a list, such as [1, 0], not {table[name]!r}.")
        given[name] = table[name]
    if not isinstance(dtypes := table.get("dtype", {}), dict):
        example = f'{{ {suite.metric.arguments[-1]} = "float32" }}'
        raise CannotRun(f"dtype must be a table such as {example}, not {dtypes!r}.")
    if dtypes and not given:
        raise CannotRun("dtype needs columns to act on.")
    refuse_unknown(dtypes, list(given), "column in dtype:")
    if given or "rows" not in table:
        for name in (name for name in suite.metric.arguments if name not in given):
            raise CannotRun(f"{name} is missing.")
    kinds = {column.name: column.kind for column in suite.metric.domain.columns}
    return {
        column: _cells_of(name, given[name], kinds[column])
        if kinds.get(column) in SEQUENCES
        else _array(name, given[name], dtypes.get(name))
        for column, name in names.items()
        if name in given
    }


def _cells_of(name: str, rows: Any, kind: str) -> Array:
    """Texts, or lists of ids. TOML has no sets, and its keys are text."""

    def cell(row: Any) -> Any:
        if kind == GRADES and isinstance(row, dict):
            return {int(key) if key.isdecimal() else key: grade for key, grade in row.items()}
        if not isinstance(row, str if kind == TEXT else list):
            raise CannotRun(f"Each row of {name} must be {KINDS[kind]}, not {row!r}.")
        return dict.fromkeys(row, 1) if kind == GRADES else set(row) if kind == ID_SET else row

    return np.fromiter(map(cell, rows), object)


def _file(folder: Path, name: Any) -> dict[str, Any]:
    try:
        with np.load(folder / name, allow_pickle=False) as arrays:
            return dict(arrays)
    except OSError as error:
        raise CannotRun(f"Cannot read {name}: {error.strerror or error}.") from None
    except (EOFError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise CannotRun(f"{name} is no npz file of plain arrays, as np.savez writes.") from None


def _array(name: str, values: Any, dtype: Any) -> Array:
    if isinstance(values, list) and dtype != "object":
        cells = _cells(values)
        if not any(all(isinstance(c, kind) for c in cells) for kind in (str, int | float)):
            raise CannotRun(f"{name} must hold only numbers, or only text in quotes.")
    try:
        array = np.array(values, dtype=None if dtype is None else np.dtype(str(dtype)))
    except (OverflowError, SyntaxError, TypeError, ValueError) as error:
        raise CannotRun(f"{name} is no array{f' of {dtype}' * bool(dtype)}: {error}") from None
    if dtype and array.dtype.kind in "biuU" and array.tolist() != np.array(values, object).tolist():
        raise CannotRun(f"{name} has values that {dtype} does not hold.")
    return array


def _cells(values: Any) -> list[Any]:
    return [c for part in values for c in _cells(part)] if isinstance(values, list) else [values]


def _drawn(suite: Suite, rows: int, settings: Any) -> Case:
    """An ordinary input. `settings` pin down what would otherwise be drawn from the seed."""
    case = suite.metric.domain.sample(suite.plan.scope(YOUR_EXAMPLES.id), rows)
    assert case.recipe, "a sample is made by a recipe"
    if not isinstance(settings, dict):
        raise CannotRun(f"drawn must be a table, not {settings!r}.")
    known = [name for name in case.recipe.steps[0].settings if name != "rows"]
    refuse_unknown(settings, known, "key in drawn:")
    pinned = {name: _option(name, value) for name, value in settings.items()}
    return case.following(case.recipe.starting_with(**pinned))


def _needed(suite: Suite, case: Case, expected: str) -> str:
    """The expectation, unless the input has a right value. It must then agree, and adds nothing."""
    oracle, label = suite.oracle, suite.oracle.label
    reference = oracle.reference(case)
    if reference.trouble:
        raise CannotRun(f"{label} gives no answer: it {reference.detail}.")
    if reference.raised:
        return expected
    if expected and not oracle.defined(case):
        if why := number_objection(suite, case, expected):
            raise CannotRun(f"Cannot expect {expected}: {why}.")
        return expected
    floats = FLOAT32 if suite.setting.float32 else float_type(case)
    if not (bound := oracle.bound(case, floats, suite.setting.float32)):
        raise CannotRun("It cannot be judged, since no bound on its rounding error can be derived.")
    right, number = oracle.exact(case) or reference.value, number_in(expected)
    if expected and (number is None or excess({WHOLE: number}, right, bound) > 1):
        leaf = right.get(WHOLE)
        shown = f", {float(leaf)!r}" if isinstance(leaf, float | Fraction) else ""
        raise CannotRun(
            f"Cannot expect {expected}: this input has a right value{shown}. Leave expect out."
        )
    return ""
