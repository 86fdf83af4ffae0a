"""Small edits of the user's source, each of which might mend a fault. This runs in its process."""

import ast
import copy
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from .bounded import bounded
from .bytecode import nested
from .call_graph import CallGraph
from .ownership import OwnCode, home_of
from .variants import NUMPY, completions, variants

NARROW = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "float16", "float32")
SMALL = 1e-3  # a constant up to this is a clip, a floor or a term that spares a division by 0
FLOORS = (1e-300, 2.0**-52)  # in its place
LONGEST_SHOWN, MOST_TWINS = 60, 3
SECONDS, CELLS_A_TURN = 0.5, 100_000  # for one call


class Edit(NamedTuple):
    file: str
    line: int
    is_of_a_condition: bool  # so it may only choose another path
    before: str = ""
    after: str = ""
    narrow: str = ""  # the type that it widens
    small: float = 0.0  # the constant that it takes away
    is_far_fetched: bool = False  # it adds a step
    places: int = 1  # at which it is made


class _Change(NamedTuple):
    function: Any
    top: ast.stmt  # the definition at the top level of its file
    old: ast.AST
    new: ast.AST


def edits_of(function: Callable[..., Any]) -> list[Edit]:
    return [edit for edit, _ in _edits(function)]


@contextmanager
def edited(function: Callable[..., Any], index: int, cells: int) -> Iterator[None]:
    """No tracer sees the edited code, since it is none of the user's."""
    changes = _edits(function)[index][1]
    with ExitStack() as stack:
        stack.callback(sys.settrace, sys.gettrace())
        sys.settrace(None)
        for each in {change.function: change for change in changes}.values():
            old, new = each.function.__code__, {id(c.old): _in_place(c) for c in changes}
            module = ast.fix_missing_locations(ast.Module([copy.deepcopy(each.top, new)], []))
            codes = nested(compile(module, old.co_filename, "exec"))
            place = old.co_name, old.co_firstlineno
            stack.callback(setattr, each.function, "__code__", old)
            each.function.__code__ = next(
                c for c in codes if (c.co_name, c.co_firstlineno) == place
            )
        with bounded(SECONDS * (1 + cells / CELLS_A_TURN)):
            yield


def _in_place(change: _Change) -> ast.AST:
    """So that its lines are those of the code that it replaces."""
    new = copy.deepcopy(change.new)
    for node in ast.walk(new):
        ast.copy_location(node, change.old)
    return new


def own_code(function: Callable[..., Any]) -> OwnCode:
    around = OwnCode.around(function)
    return OwnCode(home_of(function).partition(".")[0], around.project, around.roots)


_KNOWN: dict[int, tuple[object, list[tuple[Edit, list[_Change]]]]] = {}


def _edits(function: Callable[..., Any]) -> list[tuple[Edit, list[_Change]]]:
    """Those of a type or a small constant come first, and change each place that has it."""
    if id(function) not in _KNOWN:
        together: dict[object, tuple[Edit, list[_Change]]] = {}
        single, alike = [], dict[object, list[tuple[Edit, _Change]]]()
        for each in CallGraph(own_code(function), function).plain_functions():
            with suppress(SyntaxError, StopIteration, ValueError):
                for edit, change in _of_function(each):
                    if key := edit.narrow or (edit.small and (edit.small, edit.after)):
                        together.setdefault(key, (edit, []))[1].append(change)
                    else:
                        single.append((edit, [change]))
                        alike.setdefault(_kind(edit, change), []).append((edit, change))
        for twins in (each for each in alike.values() if 1 < len(each) <= MOST_TWINS):
            single.append((twins[0][0]._replace(places=len(twins)), [c for _, c in twins]))
        single.sort(key=lambda each: each[0].is_far_fetched)
        _KNOWN.clear()
        _KNOWN[id(function)] = function, [*together.values(), *single]
    return _KNOWN[id(function)][1]


def _kind(edit: Edit, change: _Change) -> object:
    """One slip is often made in two or three lines that mirror each other."""
    if isinstance(change.old, ast.stmt):
        return change.function, edit.after
    is_small = isinstance(change.old, ast.Name | ast.Constant) and not edit.is_far_fetched
    return (change.function, *map(ast.dump, change[2:])) if is_small else object()


@lru_cache(8)
def _parsed(source: str) -> ast.Module:
    return ast.parse(source)


def _of_function(function: FunctionType) -> Iterator[tuple[Edit, _Change]]:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    tree = _parsed("".join(linecache.getlines(code.co_filename)))
    top = next(node for node in tree.body if (node.end_lineno or 0) >= code.co_firstlineno)
    named = (n for n in ast.walk(top) if isinstance(n, ast.FunctionDef) and n.name == code.co_name)
    definition = next(node for node in named if node.lineno >= code.co_firstlineno)
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    parents = {id(child): node for node in nodes for child in ast.iter_child_nodes(node)}
    tests = (node.test for node in nodes if isinstance(node, ast.If | ast.IfExp))
    in_conditions = {id(node) for test in tests for node in ast.walk(test)}
    may_hang = any(isinstance(node, ast.While) for node in nodes)
    known = {k: v for k, v in function.__globals__.items() if k not in code.co_varnames}
    known |= {name: each.default for name, each in inspect.signature(function).parameters.items()}
    for statement in nodes if not may_hang else ():
        match statement:  # an indexed += counts a repeated index once
            case ast.AugAssign(ast.Subscript(table, index), ast.Add(), amount):
                code_of = ", ".join(f"({ast.unparse(each)})" for each in (table, index, amount))
                added = ast.parse(f"{NUMPY}.add.at({code_of})").body[0]
                file, before = Path(code.co_filename).name, ast.unparse(statement)
                edit = Edit(file, statement.lineno, False, before, "np.add.at")
                yield edit, _Change(function, top, statement, added)
    for old in (node for node in nodes if isinstance(node, ast.expr)):
        edit = Edit(Path(code.co_filename).name, old.lineno, id(old) in in_conditions)
        value = _value(old, known)
        small = min(value, 1 - value) if type(value) is float and 0 < value < 1 else 1
        news: list[tuple[Edit, ast.expr]] = []
        if narrow := _narrow(value):
            news = [(edit._replace(narrow=narrow), _widened(old, narrow))] * (
                not edit.is_of_a_condition
            )
        elif small <= SMALL and not may_hang:
            edit = edit._replace(small=float(f"{small:.3g}"))
            floors = ((str(floor), floor if value < 0.5 else 1 - floor) for floor in FLOORS)
            news = [(edit._replace(after=text), ast.Constant(new)) for text, new in floors]
        elif not may_hang:
            others = variants(old, code.co_varnames)
            news = [(_shown(edit, parents.get(id(old)), old, new), new) for new in others]
            if isinstance(parent := parents.get(id(old)), ast.If) and old is parent.test:
                always = (ast.Constant(answer) for answer in (True, False))
                news += [(_shown(edit, None, old, new), new) for new in always]
            if isinstance(parent, ast.Slice) and not isinstance(old, ast.Constant):
                ends = (ast.BinOp(old, step, ast.Constant(1)) for step in (ast.Add(), ast.Sub()))
                news += [(_shown(edit, parent, old, new), new) for new in ends]
            if _is_a_whole_value(old, parents.get(id(old))):
                late = edit._replace(is_far_fetched=True)
                news += [
                    (_shown(late, None, old, n), n) for n in completions(old, code.co_varnames)
                ]
        yield from ((each, _Change(function, top, old, new)) for each, new in news)


def _is_a_whole_value(node: ast.expr, parent: ast.AST | None) -> bool:
    match parent:
        case ast.Call(ast.Name(), [value], []) if value is node:
            return isinstance(node, ast.Call | ast.Subscript)
        case ast.Assign(value=value) | ast.Return(value=value) | ast.BinOp(_, ast.Div(), value):
            return value is node and not isinstance(node, ast.Tuple | ast.Dict | ast.Constant)
    return False


def _shown(edit: Edit, parent: ast.AST | None, old: ast.expr, new: ast.expr) -> Edit:
    """With the expression around it, if that is short."""
    is_short = (
        isinstance(parent, ast.expr | ast.keyword | ast.Assign)
        and len(ast.unparse(parent)) <= LONGEST_SHOWN
    )
    around = parent if parent and is_short else old
    after = new if around is old else copy.deepcopy(around, {id(old): new})
    return edit._replace(
        before=ast.unparse(around),
        after=ast.unparse(after).replace(NUMPY, "np").replace("1e309", "np.inf"),
    )


def _value(node: ast.expr, known: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Attribute) and _value(node.value, known) is np:
        return vars(np).get(node.attr)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        return known.get(node.id)
    return node.value if isinstance(node, ast.Constant) else None


def _narrow(value: Any) -> str:
    is_a_type = isinstance(value, type) and issubclass(value, np.number)
    name = value.name if isinstance(value, np.dtype) else value.__name__ if is_a_type else value
    return name if isinstance(name, str) and name in NARROW else ""


def _widened(node: ast.expr, narrow: str) -> ast.expr:
    wide = "float64" if narrow.startswith("float") else "int64"
    if isinstance(node, ast.Constant):
        return ast.Constant(wide)
    return ast.parse(f"{NUMPY}.{wide}", mode="eval").body
