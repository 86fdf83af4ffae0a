"""A metric that a user defines by its columns and a formula. Importing this loads no numpy."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..model.errors import CannotRun, refuse_unknown
from .column import Column, columns_of

Function = Callable[..., Any]
KNOWN_LAWS = ("row_order", "replication")


@dataclass(frozen=True)
class Definition:
    name: str
    formula: Function
    columns: Sequence[Column]
    options: Mapping[str, Sequence[Any]]
    laws: Sequence[str | Function]
    wrong: Mapping[str, Function]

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
    wrong: Mapping[str, Function] | None = None,
) -> Definition:
    """A metric to check functions against. docs/defining.md describes each argument.

    >>> define_metric("total", lambda amounts: sum(amounts), columns={"amounts": "amount"}).name
    'total'
    """
    if not (isinstance(name, str) and name.isidentifier()):
        raise CannotRun(f"The name of a metric is a word such as 'max_drawdown', and not {name!r}.")
    try:
        tables = {"columns": columns, "options": options or {}, "wrong": wrong or {}}
        for argument, table in tables.items():
            if not isinstance(table, Mapping) or not all(isinstance(key, str) for key in table):
                raise CannotRun(f"`{argument}` must be a dict with text as keys, not {table!r}.")
        if not isinstance(laws, list | tuple):
            raise CannotRun(f"`laws` must be a list, not {laws!r}.")
        found = Definition(
            name, definition, columns_of(columns.items()), options or {}, laws, wrong or {}
        )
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
    names = [*columns, *found.options]
    _refuse_unfit("The formula", found.formula, names)
    for cause, formula in found.wrong.items():
        _refuse_unfit(f"The wrong formula for {cause!r}", formula, names)
    for law in found.laws:
        if isinstance(law, str):
            refuse_unknown([law], KNOWN_LAWS, "law")
        elif not str(getattr(law, "__name__", "")).isidentifier():
            raise CannotRun(f"A law is a function with a name, and not {law!r}.")
        else:
            _refuse_unfit(f"The law {law.__name__}", law, columns)


def _refuse_unfit(what: str, function: Any, names: Sequence[str]) -> None:
    if not callable(function):
        raise CannotRun(f"{what} must be a function, and not {function!r}.")
    try:
        inspect.signature(function).bind(**dict.fromkeys(names))
    except (TypeError, ValueError) as error:
        raise CannotRun(f"{what} cannot be given {', '.join(names)} by name: {error}.") from None
