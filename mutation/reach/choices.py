"""Where a kernel's source chooses between pieces of code in a way that no line tracer sees."""

import ast
from collections.abc import Collection, Iterator
from pathlib import Path

from .reached_code import ReachedCode
from .statements import FINDS_ANY, Definition, bound_by, names_in, run_on_import

IMPORTS_BY_NAME = {"__import__", "import_module", "resolve_name", "run_module", "run_path"}
OFFERED = (ast.FunctionDef, ast.ClassDef)


class Choices:
    def __init__(self, code: ReachedCode) -> None:
        self.trees, self.used = code.trees, code.used
        self._statements = [(f, n) for f, tree in self.trees.items() for n in run_on_import(tree)]
        definitions = (node for _, node in self._statements if type(node) in OFFERED)
        self._own = {name for node in definitions for name in bound_by(node)}

    def offered(self) -> Iterator[tuple[Path, ast.AST]]:
        """The imports and definitions from which top-level code takes a name of the kernel's."""
        nodes = self._statements
        wanted, offered, seen = set(self.used), set[str](), set[ast.AST]()
        while new := [
            (file, node)
            for file, node in nodes
            if node not in seen and bound_by(node) & (offered if type(node) in OFFERED else wanted)
        ]:
            for file, node in new:
                seen.add(node)
                called = {id(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
                names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
                wanted |= names_in([node])
                offered |= {each.id for each in names if isinstance(each.ctx, ast.Load)}
                passed_on = {each.id for each in names if id(each) not in called}
                offers = passed_on - _own_variables(node)
                yield from ((f, n) for f, n in nodes if type(n) in OFFERED and bound_by(n) & offers)
                imports = (n for n in ast.walk(node) if isinstance(n, ast.Import | ast.ImportFrom))
                yield from ((file, each) for each in imports)

    def computed_imports(self) -> Iterator[tuple[Path, int]]:
        """The lines that import a module whose name is not written out."""
        for file, tree in self.trees.items():
            for node in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
                is_written_out = all(isinstance(name, ast.Constant) for name in node.args[:1])
                if names_in([node.func]) & IMPORTS_BY_NAME and not is_written_out:
                    yield file, node.lineno

    def set_in_several_ways(self) -> Iterator[tuple[Path, str]]:
        """The names that the kernel uses, and that a top-level branch may bind otherwise."""
        nodes = (node for _, node in self._statements)
        tables = {
            name for n in nodes if _is_a_table(getattr(n, "value", None)) for name in bound_by(n)
        }
        for file, tree in self.trees.items():
            ways = [node for node in run_on_import(tree) if _is_a_way(node)]
            for name in sorted(self.used.intersection(n for node in ways for n in bound_by(node))):
                own = [node for node in ways if name in bound_by(node)]
                has_branches = len(own) > 1 and any(node not in tree.body for node in own)
                if has_branches or any(
                    _is_a_choice(getattr(n, "value", None), tables) for n in own
                ):
                    yield file, name

    def tables_of_code(self) -> Iterator[tuple[Path, str]]:
        """Those that a function chooses from, and that hold entries with no lines to watch."""
        functions = (
            n for t in self.trees.values() for n in ast.walk(t) if isinstance(n, Definition)
        )
        chosen = {name for function in functions for name in _looked_up(function)}
        chosen |= self._own & self.used
        for file, node in self._statements:
            match node:
                case ast.Assign(_, entries) | ast.AnnAssign(_, _, entries) if _is_a_table(entries):
                    tables = bound_by(node)
                case ast.Assign([ast.Subscript(table)], entries):
                    tables = names_in([table])
                case ast.Expr(
                    ast.Call(ast.Attribute(table) | ast.Call(ast.Attribute(table)), [*_, entries])
                ):
                    tables = names_in([table])
                case _:
                    continue
            if entries and names_in([entries]) - {*self._own, "dict"}:
                yield from ((file, name) for name in sorted(tables & chosen))

    def within_a_line(self) -> Iterator[tuple[Path, int]]:
        """In functions. That such a line ran does not tell which way it went."""
        for file, tree in self.trees.items():
            for function in (node for node in ast.walk(tree) if isinstance(node, Definition)):
                yield from ((file, line) for line in _within_a_line(function, self._own))


def _is_a_way(node: ast.AST) -> bool:
    """A flag only leads to a branch, which has mutants."""
    match node:
        case ast.Assign(value=ast.Constant(None | True | False)):
            return False
    return True


def _is_a_choice(value: ast.AST | None, tables: Collection[str]) -> bool:
    match value:
        case ast.IfExp() | ast.BoolOp() | ast.Call(ast.Name("getattr"), [_, _, _]):
            return True
        case ast.Call(ast.Name("getattr"), [_, key]):
            return not isinstance(key, ast.Constant)
        case ast.Call(ast.Name("next" | "max" | "min"), [among]) | ast.Subscript(
            ast.Call() | ast.ListComp() as among
        ) if not names_in([among]).isdisjoint({*tables, "__subclasses__"}):
            return True
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            is_a_table = _is_a_table(table) or not names_in([table]).isdisjoint(
                {*tables, *FINDS_ANY}
            )
            return is_a_table and not isinstance(key, ast.Constant | ast.Slice)
        case ast.Call(chosen) | ast.Attribute(chosen):
            return _is_a_choice(chosen, tables)
    return False


def _looked_up(function: Definition) -> Iterator[str]:
    """What it indexes by a key that is not written out."""
    for node in ast.walk(function):
        match node:
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                yield from names_in([table]) if names_in([key]) else ()


def _within_a_line(function: Definition, own: set[str]) -> Iterator[int]:
    """An `if` with a call on the same line, or a table that holds what has no lines to watch."""
    seen, looked_up = own | _own_variables(function), set(_looked_up(function))
    for node in ast.walk(function):
        match node:
            case ast.If(test, [first, *_]) if first.lineno == test.end_lineno:
                has_a_call = any(isinstance(each, ast.Call) for each in ast.walk(first))
                yield from [first.lineno] * (has_a_call and not isinstance(first, ast.Raise))
                continue
            case ast.Assign([ast.Name(name)], table) if name in looked_up:
                pass
            case ast.Subscript(table, _) | ast.Call(ast.Attribute(table, "get")):
                pass
            case _:
                continue
        entries = getattr(table, "values", getattr(table, "elts", ())) if _is_a_table(table) else ()
        named = (each for each in entries if isinstance(each, ast.Name | ast.Attribute))
        if any(names_in([each]).isdisjoint(seen) for each in named):
            yield table.lineno


def _is_a_table(value: ast.AST | None) -> bool:
    match value:
        case ast.Dict() | ast.List() | ast.Tuple() | ast.Call(ast.Name("dict")):
            return True
    return False


def _own_variables(node: ast.AST) -> set[str]:
    if not isinstance(node, Definition):
        return set()
    inside = list(ast.walk(node))
    stored = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {each.arg for each in inside if isinstance(each, ast.arg)}
