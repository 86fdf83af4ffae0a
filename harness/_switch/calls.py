"""A project's own calls to some functions. Only the files that may hold one are parsed."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ..engine.code.ownership import real_path
from .finding import Unread
from .importing import Project
from .literals import literal
from .mentions import Mention, mention, position, references
from .reading import written_place
from .resolving import LIBRARY, Meaning, Resolver, called
from .scopes import Module
from .sources import Sources

__all__ = ["ProjectCall", "Sources", "Unread", "calls_to", "literal"]

EXPECTS_AN_ERROR = re.compile(r"raises|assertRaises\w*|assert_raises\w*")
Identity = tuple[Path | None, str]


class ProjectCall(NamedTuple):
    name: str  # which of the names
    place: str  # such as `shop/report.py:7`
    is_called: bool  # False for a bare reference
    arguments: list[ast.expr]  # the positional ones, which may be starred
    keywords: dict[str, ast.expr]  # a mapping that cannot be read has the key "**"
    may_raise: bool  # the code around it expects an error
    is_traced: bool = True  # or else it only has the name, as in `backend.f1(y, p)`
    imports_sparse: bool = False  # its file does


def calls_to(
    sources: Sources, names: Collection[str], with_untraced: bool = False
) -> tuple[list[ProjectCall], list[Unread]]:
    """`names` are dotted, as in `shop.metrics.f1`. Also gives what may hide more calls."""
    root, modules, unread = sources.root, sources.project, list(sources.unread)
    wanted = defaultdict[Identity, list[str]](list)
    for name in dict.fromkeys(names):
        meanings = Resolver(modules).of_dotted(name, root)
        # A call of the function inside a partial is no call of the partial.
        whole = (m for m in meanings if m.dotted and not (m.arguments or m.keywords))
        for identity in set(map(_identity, whole)):
            wanted[identity].append(name)
    words = {dotted.rpartition(".")[2] for dotted in (*names, *(each[1] for each in wanted))}
    found = list[ProjectCall]()
    for file in _that_matter(sources, words):
        module = modules.module(file)
        found += _calls_in(modules, module, file.relative_to(root), words, wanted)
        found += (
            _untraced(modules, module, file.relative_to(root), names, wanted)
            if with_untraced
            else ()
        )
        unread += module.source.unread(words)
    return found, [Unread(Path(file).relative_to(root).as_posix(), why) for file, why in unread]


def _identity(meaning: Meaning) -> Identity:
    if meaning.dotted.startswith(f"{LIBRARY}.metrics.") and not meaning.home:
        # It offers the functions of its submodules too.
        return None, f"{LIBRARY}.metrics.{meaning.dotted.rpartition('.')[2]}"
    return meaning.home and real_path(meaning.home), meaning.dotted


def _that_matter(sources: Sources, words: set[str]) -> list[Path]:
    """Those whose text holds a word. The names that they give to one join the words."""
    matter, searched = set[Path](), set[str]()
    while new := words - searched:
        searched |= new
        for file, module in sources.naming(new):
            matter.add(sources.root / file)
            words |= _aliases(module, words, are_shared=True)
    return [file for file in sources.files if file in matter]


def _aliases(module: Module, words: set[str], *, are_shared: bool) -> set[str]:
    """The words, and the names that may stand for them: all, or those that others can import."""
    every, shared, before = set(words), set[str](), 0
    while before < (before := len(every)):
        for name, binding in module.bindings:
            if not every.isdisjoint(_words_of(binding.node)):
                every.add(name)
                shared.update(() if binding.scope.is_local else [name])
    return shared if are_shared else every


def _words_of(node: ast.AST | None) -> Iterator[str]:
    """The last words of the names from which it may have its value, as `f` of `[m.f][0]`."""
    waiting = [node]
    while waiting:
        match waiting.pop():
            case ast.Name(word) | ast.Attribute(attr=word) | ast.alias(word):
                yield word
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(word)), *_]):
                yield word
            case ast.Subscript(table) | ast.Call(ast.Attribute(table, "get")):
                waiting.append(table)
            case ast.Dict(values=parts) | ast.List(parts) | ast.Tuple(parts):
                waiting += parts
            case ast.Call(ast.Name("dict"), [], keywords):
                waiting += [each.value for each in keywords]
            case ast.Call(args=[function, *_]):  # it may be a partial
                waiting += [] if isinstance(function, ast.Call) else [function]


def _calls_in(
    project: Project, module: Module, file: Path, words: set[str], wanted: dict[Identity, list[str]]
) -> Iterator[ProjectCall]:
    words = _aliases(module, words, are_shared=False)
    expressions = (node for node in module.scopes if isinstance(node, ast.expr))
    nodes = [node for node in expressions if not words.isdisjoint(_words_of(node))]
    found: dict[tuple[object, ...], tuple[Mention, ProjectCall]] = {}
    for node, meaning in references(
        Resolver(project), module, nodes, lambda each: _identity(each) in wanted
    ):
        at = mention(file, module, node, meaning)
        given = at.is_called, at.arguments, at.keywords, _may_raise(module, node)
        for name in wanted[_identity(meaning)]:
            call = ProjectCall(name, written_place(file, at.cell, at.line), *given)
            call = call._replace(imports_sparse=at.imports_sparse)
            found[node, name, meaning.arguments, meaning.keywords] = at, call
    return (call for _, call in sorted(found.values(), key=lambda pair: position(pair[0])))


def _untraced(
    project: Project,
    module: Module,
    file: Path,
    names: Collection[str],
    wanted: Collection[Identity],
) -> Iterator[ProjectCall]:
    """Calls of an attribute of that name, on something that is not known to be another module."""
    resolver = Resolver(project)
    for node in (node for node in module.scopes if isinstance(node, ast.Attribute)):
        for name in (name for name in names if name.endswith(f".{node.attr}")):
            holders = resolver.of(module, node.value)
            is_a_module = holders and all(not (each.home and each.dotted) for each in holders)
            is_traced = any(_identity(each) in wanted for each in resolver.of(module, node))
            at = mention(file, module, node, Meaning(""))
            if at.is_called and not is_a_module and not is_traced:
                given = at.arguments, at.keywords, _may_raise(module, node)
                yield ProjectCall(name, written_place(file, at.cell, at.line), True, *given, False)


def _may_raise(module: Module, node: ast.AST) -> bool:
    while not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Module):
        child, node = node, module.parents[node]
        match node:
            case ast.With(items, body) if child in body:
                if any(_expects_an_error(item.context_expr) for item in items):
                    return True
            case ast.Try(body, handlers) | ast.TryStar(body, handlers) if child in body:
                going_on = (each for each in handlers if not isinstance(each.body[-1], ast.Raise))
                if any(_names_type_error(handler.type) for handler in going_on):
                    return True
            case ast.Call(args=given) if isinstance(child, ast.Lambda) and child in given:
                if _expects_an_error(node):
                    return True
    return False


def _expects_an_error(call: ast.expr) -> bool:
    if not isinstance(call, ast.Call):
        return False
    if called(call) == "suppress":
        return any(map(_names_type_error, call.args))
    return bool(EXPECTS_AN_ERROR.fullmatch(called(call)))


def _names_type_error(caught: ast.expr | None) -> bool:
    return "TypeError" in _words_of(caught)
