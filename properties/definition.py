"""A metric that a user defines by its columns and a formula. Importing this loads no numpy."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..model.errors import CannotRun, refuse_unknown
from .column import Column, columns_of
from .groups import GROUPS
from .shape import Shape

Function = Callable[..., Any]
KNOWN_LAWS = ("row_order", "replication")
MORE_TABLES = ("conventions", "peers", "names", "inputs", "most")
MORE = (
    *MORE_TABLES,
    "magnitude",
    "solver_error",
    "shapes",
    "prepare",
    "unpaired",
    "leeway",
    "may_refuse",
)


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    formula: Function
    columns: Sequence[Column]
    options: Mapping[str, Sequence[Any]]
    laws: Sequence[str | Function]
    wrong: Mapping[str, Function | Sequence[Function]]
    # With a magnitude, the bound is derived, and the rest may be given.
    magnitude: Function | None = None
    solver_error: float = 0.0
    conventions: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    peers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    shapes: Sequence[Shape] = ()
    prepare: Function | None = None
    inputs: Mapping[str, Sequence[Function]] = field(default_factory=dict)
    unpaired: Sequence[str] = ()
    leeway: Function | None = None
    may_refuse: Function | None = None
    most: Mapping[str, int] = field(default_factory=dict)

    @property
    def default_conventions(self) -> dict[str, Any]:
        return {name: next(iter(values)) for name, values in self.conventions.items()}

    def default(self, option: str) -> Any:
        """The formula's own, or else the first value."""
        parameter = inspect.signature(self.formula).parameters.get(option)
        has_one = parameter and parameter.default is not parameter.empty
        return parameter.default if parameter and has_one else self.options[option][0]


def define_metric(
    name: str,
    definition: Function,
    *,
    columns: Mapping[str, str],
    options: Mapping[str, Sequence[Any]] | None = None,
    laws: Sequence[str | Function] = (),
    wrong: Mapping[str, Function | Sequence[Function]] | None = None,
    **more: Any,
) -> Definition:
    """A metric to check functions against. docs/reference/definitions.md describes each argument.

    >>> define_metric("total", lambda amounts: sum(amounts), columns={"amounts": "amount"}).name
    'total'
    """
    if not (isinstance(name, str) and name.isidentifier()):
        raise CannotRun(f"The name of a metric is a word such as 'max_drawdown', and not {name!r}.")
    try:
        tables = {"columns": columns, "options": options or {}, "wrong": wrong or {}}
        refuse_unknown(more, MORE, "argument")
        tables |= {name: more[name] for name in MORE_TABLES if name in more}
        for argument, table in tables.items():
            if not isinstance(table, Mapping) or not all(isinstance(key, str) for key in table):
                raise CannotRun(f"`{argument}` must be a dict with text as keys, not {table!r}.")
        if not isinstance(laws, list | tuple):
            raise CannotRun(f"`laws` must be a list, not {laws!r}.")
        found = Definition(
            name, definition, columns_of(columns.items()), options or {}, laws, wrong or {}, **more
        )
        if more and not found.magnitude:
            raise CannotRun(f"`{min(more)}` needs a `magnitude`.")
        _refuse_mistakes(found)
    except CannotRun as error:
        raise CannotRun(f"In the definition of {name}: {error}") from None
    return found


def _refuse_mistakes(found: Definition) -> None:
    columns = [column.name for column in found.columns]
    for option, values in found.options.items():
        if option in columns:
            raise CannotRun(f"{option} is both a column and an option.")
        if not isinstance(values, list | tuple) or not values:
            raise CannotRun(f"The option {option} needs a list of its values, and not {values!r}.")
    names = [*columns, *found.options, *found.conventions]
    formulas = {"The formula": found.formula}
    for cause, spellings in found.wrong.items():
        formulas |= {f"The wrong formula for {cause!r}": each for each in several(spellings)}
    if found.magnitude:
        _refuse_more_mistakes(found)
        formulas["The magnitude"] = found.magnitude
    for what, formula in formulas.items():
        is_choosy = found.magnitude and callable(formula)
        _refuse_unfit(what, formula, taken(formula, [*names, "value"]) if is_choosy else names)
    for law in found.laws:
        if isinstance(law, str):
            refuse_unknown([law], KNOWN_LAWS, "law")
        elif not str(getattr(law, "__name__", "")).isidentifier():
            raise CannotRun(f"A law is a function with a name, and not {law!r}.")
        else:
            _refuse_unfit(f"The law {law.__name__}", law, columns)


def _refuse_more_mistakes(found: Definition) -> None:
    columns = [column.name for column in found.columns]
    for name, words in found.conventions.items():
        if name in (*columns, *found.options) or not isinstance(words, Mapping) or not words:
            raise CannotRun(
                f"The convention {name} needs a name of its own, and words for each value."
            )
    for peer, followed in found.peers.items():
        for name, value in followed.items():
            if value not in found.conventions.get(name, ()):
                raise CannotRun(
                    f"{peer} is said to follow {name}={value!r}, which is no convention."
                )
    if not all(isinstance(shape, Shape) for shape in found.shapes):
        raise CannotRun("Each of the `shapes` must be a Shape.")
    refuse_unknown(found.names, [*columns, *found.options], "column or option in `names`:")
    refuse_unknown(found.unpaired, columns, "column in `unpaired`:")
    refuse_unknown(found.inputs, GROUPS, "group in `inputs`:")


def several(given: Function | Sequence[Function]) -> Sequence[Function]:
    return given if isinstance(given, list | tuple) else [given]  # type: ignore[list-item]


def taken(function: Function, names: Sequence[str]) -> Sequence[str]:
    """Those that it names, or all if it has a `**` parameter."""
    own = _parameters(function)
    return names if own is None else [name for name in names if name in own]


@cache
def _parameters(function: Function) -> frozenset[str] | None:
    found = inspect.signature(function).parameters.values()
    is_open = any(each.kind is each.VAR_KEYWORD for each in found)
    return None if is_open else frozenset(each.name for each in found)


def _refuse_unfit(what: str, function: Any, names: Sequence[str]) -> None:
    if not callable(function):
        raise CannotRun(f"{what} must be a function, and not {function!r}.")
    try:
        inspect.signature(function).bind(**dict.fromkeys(names))
    except (TypeError, ValueError) as error:
        raise CannotRun(f"{what} cannot be given {', '.join(names)} by name: {error}.") from None
