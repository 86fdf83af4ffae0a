"""The source that a kernel depends on: without comments, docstrings and unrelated functions."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..engine.code.digests import digest

Function = tuple[Path, str]
Definition = ast.FunctionDef | ast.AsyncFunctionDef
ONLY_WRAP = {
    *("cache", "cached_property", "classmethod", "errstate", "guvectorize", "jit", "lru_cache"),
    *("njit", "overload", "property", "staticmethod", "vectorize"),
}
FINDS_ANY = {"__dict__", "dir", "eval", "exec", "getmembers", "globals", "locals", "vars"}
IMPORTS_BY_NAME = {"__import__", "import_module", "resolve_name", "run_module", "run_path"}
OFFERED = (ast.FunctionDef, ast.ClassDef)
MUTABLE = ast.Call | ast.Dict | ast.DictComp | ast.List | ast.ListComp | ast.Set | ast.SetComp
DOCUMENTED = ast.Module | ast.ClassDef | Definition


class _Defined(NamedTuple):
    function: Function
    node: Definition
    among: list[ast.stmt]


class ReachedCode:
    """All top-level code counts, since it runs on import, and so do the functions that it names."""

    def __init__(self, sources: Mapping[Path, str], reached: Collection[Function]) -> None:
        self._trees = {file: ast.parse(source) for file, source in sorted(sources.items())}
        defined = [each for file, tree in self._trees.items() for each in _defined(file, tree, "")]
        self._used: dict[Path, set[str]] = {file: set() for file in self._trees}
        for each in (each for each in defined if each.function in reached):
            self._used[each.function[0]] |= _names([each.node])
        bodies = {each.node: each.node.body for each in defined}
        for node in bodies:
            node.body = []
        names = _names(self._trees.values())
        while needed := [
            each.node
            for each in defined
            if not each.node.body
            and (each.function in reached or _may_run(each.node, names, defined))
        ]:
            for node in needed:
                node.body = bodies[node]
            names |= _names(needed)
        for each in defined:
            if not each.node.body and not each.node.decorator_list:  # a decorator may register it
                each.among.remove(each.node)
        if "__doc__" not in names:
            for tree in self._trees.values():
                _drop_docstrings(tree)

    @property
    def digest(self) -> str:
        return digest([ast.dump(tree) for tree in self._trees.values()])

    def texts(self) -> Iterator[tuple[Path, str]]:
        for file, tree in self._trees.items():
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield file, node.value

    def choices(self) -> Iterator[tuple[Path, ast.AST]]:
        """The imports and definitions from which top-level code takes a name of the kernel's."""
        nodes = [
            (file, node) for file, tree in self._trees.items() for node in _run_on_import(tree)
        ]
        wanted, offered, seen = set().union(*self._used.values()), set[str](), set[ast.AST]()
        while new := [
            (file, node)
            for file, node in nodes
            if node not in seen and _bound(node) & (offered if type(node) in OFFERED else wanted)
        ]:
            for file, node in new:
                seen.add(node)
                called = {id(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
                names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
                wanted |= _names([node])
                offered |= {each.id for each in names if isinstance(each.ctx, ast.Load)}
                passed_on = {each.id for each in names if id(each) not in called}
                offers = passed_on - _own_variables(node)
                yield from ((f, n) for f, n in nodes if type(n) in OFFERED and _bound(n) & offers)
                imports = (n for n in ast.walk(node) if isinstance(n, ast.Import | ast.ImportFrom))
                yield from ((file, each) for each in imports)

    def computed_imports(self) -> Iterator[tuple[Path, int]]:
        """The lines that import a module whose name is not written out."""
        for file, tree in self._trees.items():
            for node in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
                is_written_out = all(isinstance(name, ast.Constant) for name in node.args[:1])
                if _names([node.func]) & IMPORTS_BY_NAME and not is_written_out:
                    yield file, node.lineno

    def set_in_several_ways(self) -> Iterator[tuple[Path, str]]:
        """The names that the kernel uses, and that a top-level branch may bind otherwise."""
        wanted = set().union(*self._used.values())
        nodes = (node for tree in self._trees.values() for node in _run_on_import(tree))
        tables = {
            name for n in nodes if _is_a_table(getattr(n, "value", None)) for name in _bound(n)
        }
        for file, tree in self._trees.items():
            ways = [node for node in _run_on_import(tree) if _is_a_way(node)]
            for name in sorted(wanted.intersection(n for node in ways for n in _bound(node))):
                own = [node for node in ways if name in _bound(node)]
                has_branches = len(own) > 1 and any(node not in tree.body for node in own)
                if has_branches or any(
                    _is_a_choice(getattr(n, "value", None), tables) for n in own
                ):
                    yield file, name

    def tables_of_code(self) -> Iterator[tuple[Path, str]]:
        """Those that a function chooses from, and that hold entries with no lines to watch."""
        nodes = [(file, n) for file, tree in self._trees.items() for n in _run_on_import(tree)]
        own = {name for _, node in nodes if type(node) in OFFERED for name in _bound(node)}
        functions = (
            n for t in self._trees.values() for n in ast.walk(t) if isinstance(n, Definition)
        )
        chosen = {name for function in functions for name in _looked_up(function)}
        chosen |= own & set().union(*self._used.values())
        for file, node in nodes:
            match node:
                case ast.Assign(_, entries) | ast.AnnAssign(_, _, entries) if _is_a_table(entries):
                    tables = _bound(node)
                case ast.Assign([ast.Subscript(table)], entries):
                    tables = _names([table])
                case ast.Expr(
                    ast.Call(ast.Attribute(table) | ast.Call(ast.Attribute(table)), [*_, entries])
                ):
                    tables = _names([table])
                case _:
                    continue
            if entries and _names([entries]) - {*own, "dict"}:
                yield from ((file, name) for name in sorted(tables & chosen))

    def choices_within_a_line(self) -> Iterator[tuple[Path, int]]:
        """In functions. That such a line ran does not tell which way it went."""
        nodes = (node for tree in self._trees.values() for node in _run_on_import(tree))
        own = {name for node in nodes if type(node) in OFFERED for name in _bound(node)}
        for file, tree in self._trees.items():
            for function in (node for node in ast.walk(tree) if isinstance(node, Definition)):
                yield from ((file, line) for line in _choices_within_a_line(function, own))

    def variables(self) -> list[str]:
        """The top-level ones that the kernel's functions use."""
        nodes = (node for tree in self._trees.values() for node in _top_level(tree))
        assigned = (n for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign) and n.value)
        return sorted(
            {n for node in assigned for n in _bound(node)} & set().union(*self._used.values())
        )

    def holders(self) -> list[str]:
        """Its mutable variables, and the functions that return one or may be registries."""
        nodes = [node for tree in self._trees.values() for node in _run_on_import(tree)]
        values = (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign))
        made = (
            n for n in values if n.value and any(isinstance(p, MUTABLE) for p in ast.walk(n.value))
        )
        mutable = {name for node in made for name in _bound(node)}.intersection(self.variables())
        used = set().union(*self._used.values())
        for node in (n for n in nodes if isinstance(n, ast.FunctionDef) and n.name in used):
            results = (each.value for each in ast.walk(node) if isinstance(each, ast.Return))
            gives_one = any(isinstance(each, ast.Name) and each.id in mutable for each in results)
            if gives_one or _decorators(node) - ONLY_WRAP:
                mutable.add(node.name)
        return sorted(mutable)

    def constants(self) -> Iterator[tuple[Path, str]]:
        """What the kernel's functions use of the values that top-level code has worked out."""
        own = {file: _constants(tree) for file, tree in self._trees.items()}
        imported = {name for file, used in self._used.items() for name in used - {*own[file]}}
        for file, names in own.items():
            yield from ((file, name) for name in names if name in self._used[file] | imported)


def named_from(sources: Mapping[Path, str], names: set[str]) -> set[Function]:
    """The top-level functions of these names, and those that they name in turn."""
    defined = [d for file, text in sources.items() for d in _defined(file, ast.parse(text), "")]
    found: set[Function] = set()
    while new := [d for d in defined if d.function[1] in names and d.function not in found]:
        found |= {each.function for each in new}
        names = _names(statement for each in new for statement in each.node.body)
    return found


def definitions_in(source: str) -> dict[str, list[ast.AST]]:
    """The defs of each function and method, without their docstrings."""
    _drop_docstrings(tree := ast.parse(source))
    found: dict[str, list[ast.AST]] = {}
    for each in _defined(Path(), tree, ""):
        found.setdefault(each.function[1], []).append(each.node)
    return found


def _may_run(node: Definition, names: set[str], defined: list[_Defined]) -> bool:
    """On import, where no call is watched."""
    own = {each.node.name for each in defined}
    is_registered = bool(_decorators(node) - (ONLY_WRAP - own))
    return is_registered or node.name in names or "__" in node.name or bool(names & FINDS_ANY)


def _decorators(node: Definition) -> set[str]:
    called = (getattr(each, "func", each) for each in node.decorator_list)
    return {ast.unparse(each).rpartition(".")[2] for each in called}


def _constants(tree: ast.AST) -> list[str]:
    return [
        name
        for node in _top_level(tree)
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_worked_out(node.value)
        for name in sorted(_names(node.targets if isinstance(node, ast.Assign) else [node.target]))
    ]


def _defined(file: Path, holder: ast.AST, prefix: str) -> Iterator[_Defined]:
    """Functions and methods, also under an `if` or a `try`, but not those inside a function."""
    for _, children in ast.iter_fields(holder):
        for node in children if isinstance(children, list) else ():
            if isinstance(node, Definition):
                yield _Defined((file, prefix + node.name), node, children)
            elif isinstance(node, ast.ClassDef):
                yield from _defined(file, node, f"{prefix}{node.name}.")
            elif isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
                yield from _defined(file, node, prefix)


def _run_on_import(holder: ast.AST) -> Iterator[ast.AST]:
    """Simple statements and defs, also under an `if` or a `try`."""
    for node in ast.iter_child_nodes(holder):
        if isinstance(node, ast.If) and _names([node.test]) & {"TYPE_CHECKING", "__name__"}:
            yield from _run_on_import(ast.Module(node.orelse, []))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _run_on_import(node)
        elif isinstance(node, ast.stmt):
            yield node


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
        ) if not _names([among]).isdisjoint({*tables, "__subclasses__"}):
            return True
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            is_a_table = _is_a_table(table) or not _names([table]).isdisjoint({*tables, *FINDS_ANY})
            return is_a_table and not isinstance(key, ast.Constant | ast.Slice)
        case ast.Call(chosen) | ast.Attribute(chosen):
            return _is_a_choice(chosen, tables)
    return False


def _looked_up(function: Definition) -> Iterator[str]:
    """What it indexes by a key that is not written out."""
    for node in ast.walk(function):
        match node:
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                yield from _names([table]) if _names([key]) else ()


def _choices_within_a_line(function: Definition, own: set[str]) -> Iterator[int]:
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
        if any(_names([each]).isdisjoint(seen) for each in named):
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


def _bound(node: ast.AST) -> set[str]:
    match node:
        case ast.Import() | ast.ImportFrom():
            return {(each.asname or each.name).partition(".")[0] for each in node.names}
        case ast.FunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Assign():
            return _names(node.targets)
    return _names([node.target]) if isinstance(node, ast.AnnAssign) else set()


def _top_level(holder: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(holder):
        if not isinstance(node, Definition):
            yield node
            yield from _top_level(node)


def _names(trees: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name, asname=str()):
                names.add(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=str(name)), *_]):
                names.add(name)
    return names


def _is_worked_out(value: ast.expr | None) -> bool:
    """And no mere alias of a type or a function."""
    parts = ast.walk(value) if value and not isinstance(value, ast.Subscript) else ()
    return any(
        isinstance(part, ast.Call) or (isinstance(part, ast.Constant) and part.value is not None)
        for part in parts
    )


def _drop_docstrings(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, DOCUMENTED) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
