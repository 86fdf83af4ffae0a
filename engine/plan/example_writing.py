"""Write an input as an `example` table, which makes it one of the project's own checks."""

import json
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from ...model.case import Array, Case
from ...model.errors import CannotRun
from ...model.observation import Observation
from ...model.outcome import Agrees
from ...properties.generator import steps
from ...properties.option import same_value
from ..judges import outcome_of
from ..observe import Call
from ..reproducer.literals import dtype_name, values
from ..run import Run
from .example_reading import YOUR_EXAMPLES, example_case
from .selection import check_of_example

HEAD = "[[tool.metricgate.kernel.example]]"
MOST_CELLS = 500  # of a column that is written out
WIDTH = 96
Table = dict[str, Any]


def entry_for(
    run: Run, case: Case, original: Observation, mutant: Observation | None = None
) -> str:
    """The TOML to paste below the kernel's table, or "" if none makes a check that it passes.

    `original` is what the kernel does on this input. With `mutant`, that must fail the check too.
    No function is called.
    """
    if original.trouble or case.delivery.before or case.delivery.feeding:
        return ""
    for table in _tables(run, case):
        for expected in _expectations(run, original):
            try:
                text = _toml(table | expected)
                [read] = tomllib.loads(text)["tool"]["metricgate"]["kernel"]["example"]
                example = example_case(run.suite, read)
            except (CannotRun, TypeError, ValueError):
                continue
            if (
                _is_same_call(*map(run.trial.adapter.call, (case, example)))
                and check_of_example(run.suite, example) == YOUR_EXAMPLES.id
                and _passes(run, example, original)
                and not (mutant and _passes(run, example, mutant))
            ):
                return text
    return ""


def _tables(run: Run, case: Case) -> Iterator[Table]:
    """Ways in which the input might be written, the shortest first."""
    fixed = run.suite.metric.fixed
    rest: Table = {name: value for name, value in case.options.items() if name not in fixed}
    if case.delivery.form:
        rest["form"] = case.delivery.form.__name__.removeprefix("as_")
    rest |= {"read_at": case.read_at} if case.read_at else {}
    if case.recipe:
        first = case.recipe.steps[0]
        settings = dict(first.settings)
        rows = {"rows": settings.pop("rows")}
        if first.function is steps.repeated:
            few = {name: np.array(*column) for name, column in settings["columns"].items()}
            yield _columns(run, few) | rows | rest
        else:
            yield rows | {"drawn": settings} | rest
    if case.size <= MOST_CELLS:
        yield _columns(run, (case if run.trial.adapter.hands_draws else case.flat()).arrays) | rest


def _columns(run: Run, arrays: Mapping[str, Array]) -> Table:
    named = {run.suite.metric.names.get(name, name): rows for name, rows in arrays.items()}
    dtypes = {
        name: dtype_name(rows)
        for name, rows in named.items()
        if rows.dtype == object or np.array(values(rows)).dtype != rows.dtype
    }
    table = {name: values(rows) for name, rows in named.items()}
    return table | ({"dtype": dtypes} if dtypes else {})


def _expectations(run: Run, original: Observation) -> Iterator[Table]:
    yield {}
    if original.raised:
        yield {"expect": original.raised.lineage[0]}
    leaves = _read(run, original).value.values()
    numbers = (np.ravel(leaf) for leaf in leaves if isinstance(leaf, float | np.ndarray))
    # A result of several parts may repeat its convention in any of them.
    firsts = {repr(float(cells[0])): float(cells[0]) for cells in numbers if cells.size}
    yield from ({"expect": number} for number in list(firsts.values())[:3])


def _read(run: Run, got: Observation) -> Observation:
    return got if got.value else run.suite.oracle.read(got)


def _passes(run: Run, example: Case, got: Observation) -> bool:
    trial = run.trial.of(_never_called)
    trial.observed[example.key] = _read(run, got)
    return isinstance(outcome_of(trial, YOUR_EXAMPLES.demand, example), Agrees)


def _never_called(call: Call) -> NoReturn:
    raise AssertionError("The answer on the example is already known.")


def _is_same_call(one: Call, other: Call) -> bool:
    ours, theirs = (dict(enumerate(call.arguments)) | {**call.keywords} for call in (one, other))
    return ours.keys() == theirs.keys() and all(_is_same(ours[key], theirs[key]) for key in ours)


def _is_same(one: Any, other: Any) -> bool:
    if not isinstance(one, np.ndarray):
        return same_value(one, other)
    if (one.dtype, one.shape) != (other.dtype, other.shape):
        return False
    return bool(np.array_equal(one, other, equal_nan=one.dtype.kind in "fmM"))


def _toml(table: Table) -> str:
    lines = [HEAD]
    for key, value in table.items():
        line = f"{key} = {_literal(value)}"
        if len(line) > WIDTH and isinstance(value, list) and '"' not in line:
            rows = textwrap.wrap(_literal(value)[1:-1], WIDTH, break_on_hyphens=False)
            line = "\n    ".join([f"{key} = [", *rows]) + "\n]"
        lines.append(line)
    return "\n".join(lines)


def _literal(value: Any) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = values(np.asarray(value))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_literal(part)}' for key, part in value.items())} }}"
    if isinstance(value, float):
        return repr(value)
    return json.dumps("None" if value is None else value, ensure_ascii=False)
