"""The calls of a function or a class, as code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from ...model.case import WEIGHTS, Case
from ...model.feeding import PARTLY_WEIGHTED, REFILLED, Feeding
from ...properties import forms
from ..adapt.adapter import Adapter
from ..observe import CALLERS
from ..options import FRAME, TUPLE
from ..streams.protocol import Methods
from .literals import literal
from .streams import fed

Batch = tuple[list[str], dict[str, str]]  # the source of some arguments and keywords
Column = Callable[[Case, str, slice], str]  # the source of some rows of one column
MOST_WRITTEN = 6  # batches; more are fed by a loop
NAMES = "abcdefghijkl"


def call_lines(adapter: Adapter, name: str, case: Case, columns: Mapping[str, str]) -> list[str]:
    """`columns` holds the source of each. The last line is the expression of the result."""
    if adapter.methods:
        return feeding_lines(adapter, name, case, lambda of, column, rows: columns[column])
    arguments, keywords = of_update(adapter, case, columns)
    constants = {key: literal(value) for key, value in adapter.options.constants.items()}
    return [_call(name, arguments, keywords | constants, CALLERS.get(adapter.packing))]


def feeding_lines(
    adapter: Adapter, name: str, case: Case, column: Column, is_code: bool = True
) -> list[str]:
    """They are taken down while `fed` makes them on a dummy, so they are the calls that ran."""

    assert adapter.methods
    _, other, feeding = case.delivery
    feeding = feeding or Feeding()
    batches = feeding.batches(case.rows, other.rows if other else 0)

    def batch(at: int) -> Batch:
        is_other, rows = batches[at]
        of = other if is_other and other else case
        is_plain = PARTLY_WEIGHTED in feeding.twists and (of.weights[rows] == 1).all()
        names = (name for name in of.arrays if not (is_plain and name == WEIGHTS))
        return of_update(adapter, of, {name: column(of, name, rows) for name in names})

    new, is_refilled = constructor(adapter, name, case), REFILLED in feeding.twists
    script = _Script(new, adapter.methods, is_refilled, CALLERS.get(adapter.packing))

    @contextmanager
    def guard() -> Iterator[None]:
        yield
        call = script.lines.pop()
        is_told = not call.endswith(f".{script.methods.compute}()")
        guarded = ["try:", f"    {call}", "except Exception:", "    pass"]
        script.lines += guarded if is_code else [call + "  # may raise" * is_told]

    fed(  # type: ignore[no-untyped-call]
        lambda: _Instance(script),
        adapter.methods._asdict(),
        batch,
        feeding.actions(case.rows),
        lambda *buffers: script.lines.append("refill(*batch)  # with zeros"),
        guard=guard,
    )
    return list(_in_loops(script.lines))


def _in_loops(lines: Sequence[str]) -> Iterator[str]:
    for line, same in groupby(lines):
        count = len(list(same))
        yield from [line] * count if count < 3 else [f"for _ in range({count}):", f"    {line}"]


def constructor(adapter: Adapter, name: str, case: Case) -> str:
    assert adapter.methods
    given = adapter.call(case).keywords
    settings = {key: value for key, value in given.items() if key in adapter.methods.settings}
    constants = {key: literal(value) for key, value in adapter.options.constants.items()}
    return _call(name, [], {k: _option(case, v) for k, v in settings.items()} | constants)


def of_update(adapter: Adapter, case: Case, columns: Mapping[str, str]) -> Batch:
    """Or of the call, for a function."""
    renamed, whole = adapter.options.renamed, adapter.completed(case)
    if WEIGHTS in whole.arrays and WEIGHTS not in case.arrays:
        columns = {**columns, WEIGHTS: f"np.ones(len({next(iter(columns.values()))}))"}
    case = replace(case, options=whole.options)
    given = {**{name: _option(case, value) for name, value in case.options.items()}, **columns}
    settings = adapter.methods.settings if adapter.methods else frozenset()
    by_name = {name for name in adapter.by_name if renamed.get(name, name) not in settings}
    arguments = [given[name] for name in (*adapter.positional, adapter.third) if name in given]
    if adapter.packing == FRAME:
        cells = (
            f"{title!r}: {each}" for title, each in zip(adapter.titles, arguments, strict=True)
        )
        arguments = [f"{adapter.packer.__name__}({{{', '.join(cells)}}})"]
    arguments = [f"({', '.join(arguments)})"] if adapter.packing == TUPLE else arguments
    by_name |= {*adapter.by_keyword}
    named = (name for name in (*columns, *case.options) if name in by_name)
    own = {name: literal(value) for name, value in adapter.of_the_caller.items()}
    return arguments, {renamed.get(name, name): given[name] for name in named} | own


def _option(case: Case, value: Any) -> str:
    if case.delivery.form is not forms.with_numpy_options or value is None:
        return literal(value)
    return f"np.array({literal(value)}){'[()]' * np.isscalar(value)}"


def _call(
    name: str,
    arguments: list[str],
    keywords: Mapping[str, str],
    caller: Callable[..., Any] | None = None,
) -> str:
    name, arguments = (caller.__name__, [name, *arguments]) if caller else (name, arguments)
    return f"{name}({', '.join([*arguments, *(f'{k}={v}' for k, v in keywords.items())])})"


class _Script:
    def __init__(
        self, new: str, methods: Methods, is_refilled: bool, caller: Callable[..., Any] | None
    ) -> None:
        self.caller = caller
        self.new, self.methods, self.is_refilled = new, methods, is_refilled
        self.lines: list[str] = []
        self.names = iter(NAMES)


class _Instance:
    def __init__(self, script: _Script) -> None:
        self._script, self._name = script, next(script.names)
        script.lines.append(f"{self._name} = {script.new}")

    def __repr__(self) -> str:
        return self._name

    def __getattr__(self, method: str) -> Callable[..., "_Instance"]:
        def call(*given: Any, **keywords: str) -> "_Instance":
            script, arguments = self._script, list(map(str, given))
            if method == script.methods.update and script.is_refilled:
                script.lines.append(f"batch = [{', '.join([*arguments, *keywords.values()])}]")
                keywords = {k: f"batch[{at}]" for at, k in enumerate(keywords, len(arguments))}
                arguments = [f"batch[{at}]" for at in range(len(arguments))]
            is_merge = method == script.methods.merge
            is_static = is_merge and script.methods.merge_is_static
            owner = f"type({self._name})" if is_static else self._name
            line = _call(
                f"{owner}.{method}",
                arguments,
                keywords,
                script.caller if method == script.methods.update else None,
            )
            is_kept = is_merge and script.methods.merge_returns
            script.lines.append(f"{self._name} = {line}" if is_kept else line)
            return self

        return call
