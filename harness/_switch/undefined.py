"""Where a project takes a name from one of its modules that the module does not define."""

import ast
from collections.abc import Iterator

from .reading import written_place
from .resolving import Meaning, Resolver
from .scopes import Module
from .sources import Sources


def undefined_in(sources: Sources, dotted: str) -> Iterator[str]:
    """As after `from sklearn import metrics` has become `from shop import kernels as metrics`."""
    resolver = Resolver(sources.project)
    homes = {each.home for each in resolver.of_dotted(dotted, sources.root) if not each.dotted}
    for file, module in sources.naming([dotted.rpartition(".")[2]]):
        for line, name, owners in _taken(resolver, module):
            is_ours = owners and all(each.home in homes and not each.dotted for each in owners)
            if is_ours and all(resolver.lacks(each, name) for each in owners):
                yield f"{written_place(file, *module.source.place(line))} ({name})"


def _taken(resolver: Resolver, module: Module) -> Iterator[tuple[int, str, tuple[Meaning, ...]]]:
    for node in module.scopes:
        match node:
            case ast.Attribute(owner, name, ast.Load()):
                yield node.lineno, name, resolver.of(module, owner)
            case ast.ImportFrom(origin, aliases, level):
                owners = resolver.imported("." * level + (origin or ""), module.folder)
                yield from ((a.lineno, a.name, owners) for a in aliases if a.name != "*")
