"""Some of the shipped kernels as one module, with only the definitions that they need."""

import ast
import symtable
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Definition(NamedTuple):
    file: Path
    node: ast.stmt
    text: str  # with the comments above it and beside it


class Outside(NamedTuple):
    """An import from numpy or the standard library."""

    module: str
    name: str  # empty for the module itself
    alias: str


@cache
def shipped() -> dict[str, ast.FunctionDef]:
    found = (_origin(_index(), name) for name in _names(_index()))
    nodes = (each.node for each in found if isinstance(each, Definition))
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}


def module_with(names: Sequence[str]) -> str:
    needed, outside = dict[Definition, None](), set[Outside]()
    waiting = [_origin(_index(), name) for name in names]
    while waiting:
        if isinstance(each := waiting.pop(), Outside):
            outside.add(each)
        elif each and each not in needed:
            needed[each] = None
            waiting += [_origin(each.file, name) for name in _globals_in(each.text)]
    public = [n for n in _names(_index()) if n in names or n.endswith("Warning")]
    public = [name for name in public if _origin(_index(), name) in needed]
    listed = "".join(f'    "{name}",\n' for name in sorted(public))
    parts = [f"{_imports(outside)}\n\n__all__ = [\n{listed}]"]
    for file in dict.fromkeys(_in_order(_index())):
        own = sorted((each for each in needed if each.file == file), key=lambda d: d.node.lineno)
        parts += [_section(file, own)] if own else []
    return "\n\n\n".join(parts) + "\n"


@cache
def _index() -> Path:
    """The file that lists the kernels. It is found without importing it, which would load numpy."""
    spec = find_spec("..kernels", __package__)
    assert spec and spec.origin
    return Path(spec.origin)


@cache
def _source(file: Path) -> tuple[list[str], ast.Module]:
    text = file.read_text("utf-8")
    return text.splitlines(), ast.parse(text)


@cache
def _names(file: Path) -> dict[str, Definition | Outside | Path]:
    """What each name at the top of a file is. A path is the file from which it is imported."""
    (lines, tree), names, end = _source(file), dict[str, Definition | Outside | Path](), 0
    for node in tree.body:
        text, end = "\n".join(lines[end : node.end_lineno]).strip(), node.end_lineno or end
        match node:
            case ast.Import():
                names |= {
                    a.asname or a.name: Outside(a.name, "", a.asname or "") for a in node.names
                }
            case ast.ImportFrom(module=str(module), level=0):
                names |= {alias.name: Outside(module, alias.name, "") for alias in node.names}
            case ast.ImportFrom(module=str(module)):
                other = file.parents[node.level - 1].joinpath(*module.split(".")).with_suffix(".py")
                names |= {alias.name: other for alias in node.names}
            case _:
                symbols = symtable.symtable(text, file.name, "exec").get_symbols()
                own = (symbol.get_name() for symbol in symbols if symbol.is_assigned())
                names |= dict.fromkeys(own, Definition(file, node, text))
    return names


def _origin(file: Path, name: str) -> Definition | Outside | None:
    found = _names(file).get(name)
    return _origin(found, name) if isinstance(found, Path) else found


def _globals_in(text: str) -> Iterator[str]:
    tables = [symtable.symtable(text, "", "exec")]
    while tables:
        tables += (table := tables.pop()).get_children()
        yield from (
            s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()
        )


def _in_order(file: Path) -> Iterator[Path]:
    """Each file after those that it imports."""
    for other in dict.fromkeys(each for each in _names(file).values() if isinstance(each, Path)):
        yield from _in_order(other)
    yield file


def _section(file: Path, definitions: Sequence[Definition]) -> str:
    title = (ast.get_docstring(_source(file)[1]) or "").partition("\n")[0]
    text, was_short = f"# {title}", False
    for each in definitions:
        is_short = not isinstance(each.node, ast.FunctionDef | ast.ClassDef)
        text += ("\n" if is_short and was_short else "\n\n\n") + each.text
        was_short = is_short
    return text


def _imports(outside: set[Outside]) -> str:
    """In the order that isort gives."""
    blocks = []
    for is_standard in (True, False):
        some = [
            e for e in outside if is_standard == (e.module.split(".")[0] in sys.stdlib_module_names)
        ]
        lines, taken = [], defaultdict[str, list[str]](list)
        for module, name, alias in sorted(some):
            if name:
                taken[module].append(name)
            else:
                lines.append(f"import {module}{f' as {alias}' * bool(alias)}")
        lines += [f"from {module} import {', '.join(names)}" for module, names in taken.items()]
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, blocks))
