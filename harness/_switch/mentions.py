"""Where a module calls something, or refers to it."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .finding import Unread, source_files
from .importing import Project
from .literals import by_name, in_order
from .resolving import LIBRARY, Meaning, Resolver
from .scopes import Module


class Mention(NamedTuple):
    file: Path
    cell: int | None
    line: int
    meaning: Meaning
    is_called: bool
    arguments: list[ast.expr]  # with those that a partial has bound
    keywords: dict[str, ast.expr]
    imports_sparse: bool  # its file does


class Scanned(NamedTuple):
    mentions: list[Mention]
    unread: list[Unread]
    files: int  # that were read, wholly or in part


def scanned(paths: Sequence[Path]) -> Scanned:
    """Each call of the library and each reference, and each import that its file does not use."""
    files, unread = source_files(paths)
    project, mentions, count = Project(paths, files), list[Mention](), 0
    for file in files:
        module = project.module(file)
        mentions += sorted(_of_the_library(project, module, file), key=position)
        unread += module.source._replace(path=file).unread([LIBRARY])
        count += bool(module.source.cells or not module.source.faults)
    return Scanned(mentions, unread, count)


def position(mention: Mention) -> tuple[int, int]:
    return mention.cell or 0, mention.line


def references(
    resolver: Resolver,
    module: Module,
    nodes: Iterable[ast.expr],
    is_wanted: Callable[[Meaning], bool],
) -> Iterator[tuple[ast.expr, Meaning]]:
    """Of `a.b.c` only the whole counts, and of an alias only its uses, if it has any."""
    meant = {n: found for n in nodes if (found := [*filter(is_wanted, resolver.of(module, n))])}
    for node, meanings in meant.items():
        parent = module.parents[node]
        is_part = parent in meant and not _is_called(module, node)
        # A partial is listed where it is made too, since its options are written there.
        is_partial = isinstance(node, ast.Call) and any(m.arguments or m.keywords for m in meanings)
        if not (is_part and _leads(parent, node)) and (is_partial or node not in resolver.followed):
            yield from ((node, meaning) for meaning in meanings)


def mention(file: Path, module: Module, node: ast.expr | ast.alias, meaning: Meaning) -> Mention:
    arguments, keywords = [*meaning.arguments], [*meaning.keywords]
    if is_called := _is_called(module, node):
        call = module.parents[node]
        assert isinstance(call, ast.Call)
        arguments, keywords = arguments + call.args, keywords + call.keywords
    line = node.end_lineno if isinstance(node, ast.Attribute) else node.lineno
    place = module.source.place(line or node.lineno)
    named = Meaning(meaning.dotted, meaning.home)  # without its source, which would keep the tree
    given = in_order(arguments), by_name(keywords)
    return Mention(file, *place, named, is_called, *given, module.imports_sparse)


def _is_called(module: Module, node: ast.AST) -> bool:
    parent = module.parents[node]
    return isinstance(parent, ast.Call) and parent.func is node


def _leads(parent: ast.AST, node: ast.expr) -> bool:
    """Whether the parent has its meaning from this node, as in `getattr(node, "name")`."""
    return not isinstance(parent, ast.Call) or parent.args[:1] == [node]


def _of_the_library(project: Project, module: Module, file: Path) -> Iterator[Mention]:
    resolver = Resolver(project)
    nodes = [node for node in module.scopes if isinstance(node, ast.expr)]
    for node, meaning in references(resolver, module, nodes, lambda m: m.is_the_librarys):
        yield mention(file, module, node, meaning)
    used = {m.dotted for node in nodes for m in resolver.of(module, node) if m.is_the_librarys}
    for binding in module.imports:
        alias = binding.node
        assert isinstance(alias, ast.alias)
        meaning = Meaning(f"{binding.origin}.{alias.name}" if binding.origin else alias.name)
        # `import a.b` binds only `a`, whichever import of it a use was traced to.
        is_used = not (binding.origin or alias.asname) and meaning.dotted in used
        if meaning.is_the_librarys and not (is_used or alias in resolver.followed):
            yield mention(file, module, alias, meaning)
