"""The edits that point a project's imports of scikit-learn at a vendored file."""

import ast
from collections.abc import Collection, Iterator
from copy import copy
from pathlib import Path
from typing import NamedTuple

from .importing import packages_around
from .reading import written_place
from .resolving import LIBRARY, Meaning, Resolver
from .scopes import THE_END, Module
from .sources import Sources

HOMES = (f"{LIBRARY}.metrics", f"{LIBRARY}.metrics.pairwise", f"{LIBRARY}.exceptions")
ROOTS = ("src", "..")
Change = tuple[ast.stmt | ast.expr, list[str]]


class Edit(NamedTuple):
    place: str
    old: str
    new: list[str]


def dotted_parts(file: Path) -> list[str]:
    """Of the name under which it is imported. A folder with no `__init__.py` may be a package."""
    packages = [folder.name for folder in reversed(packages_around(file))]
    return [*(packages or (part for part in file.parent.parts if part not in ROOTS)), file.stem]


def edits(file: Path, names: Collection[str]) -> Iterator[Edit]:
    """For the project in this folder, where `file` offers these names."""
    sources = Sources(Path())
    offered = {f"{origin}.{name}" for origin in HOMES for name in names}
    for path, module in sources.naming([LIBRARY]):
        editor = _Editor(module, Resolver(sources.project), dotted_parts(file), offered)
        for node, new in sorted(dict(editor.changes()).items(), key=lambda each: each[0].lineno):
            place = written_place(path, *module.source.place(node.lineno))
            yield Edit(place, ast.unparse(node), new)


class _Editor(NamedTuple):
    """Of one module. What the vendored file does not offer still comes from the library."""

    module: Module
    resolver: Resolver
    home: list[str]  # the parts of the vendored file's dotted name
    offered: Collection[str]  # by their dotted names in the library

    def changes(self) -> Iterator[Change]:
        for node in ast.walk(self.module.source.tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from self._of_import(node)

    def _of_import(self, node: ast.Import | ast.ImportFrom) -> Iterator[Change]:
        origin = f"{'.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
        kept, taken, added = list[ast.alias](), list[ast.alias](), list[str]()
        for alias in node.names:
            if origin + alias.name in self.offered:
                taken.append(alias)
                continue
            is_the_librarys = Meaning(origin + alias.name).is_the_librarys
            uses = dict(self._uses(alias)) if is_the_librarys else {}
            moved = {use: name for use, name in uses.items() if name}
            stays = not moved or moved != uses
            kept += [alias] * stays
            if alias.name == "*":
                taken += map(ast.alias, sorted(set(moved.values())))
            elif moved:
                bound = alias.asname or alias.name
                # If it can go by the old name, its uses need no edit.
                is_alike = all(ast.unparse(use) == f"{bound}.{moved[use]}" for use in moved)
                name = bound if is_alike and not stays and "." not in bound else self.home[-1]
                added.append(self._import_as(name))
                yield from ((use, [f"{name}.{moved[use]}"]) for use in moved if name != bound)
        if taken or added:
            (rest := copy(node)).names = kept
            named = ast.ImportFrom(".".join(self.home), taken, 0)
            yield node, [*(ast.unparse(each) for each in (rest, named) if each.names), *added]

    def _import_as(self, name: str) -> str:
        *package, stem = self.home
        statement = f"from {'.'.join(package)} import {stem}" if package else f"import {stem}"
        return statement + f" as {name}" * (name != stem)

    def _uses(self, alias: ast.alias) -> Iterator[tuple[ast.expr, str]]:
        """Each whole `a.b.c` that it binds, with the vendored name that takes its place, if any."""
        bound = alias.asname or alias.name.partition(".")[0]
        for node in self.module.scopes:
            if not (isinstance(node, ast.Name) and self._dotted(node)):
                continue
            is_starred = not self.module.scopes[node].lookup(node.id, THE_END)
            if is_starred if bound == "*" else node.id == bound:
                use: ast.expr = node
                while self._dotted(use).isdisjoint(self.offered) and isinstance(
                    parent := self.module.parents[use], ast.Attribute
                ):
                    use = parent
                found = self._dotted(use).intersection(self.offered)
                yield use, min(found, default="").rpartition(".")[2]

    def _dotted(self, node: ast.expr) -> set[str]:
        return {each.dotted for each in self.resolver.of(self.module, node) if each.is_the_librarys}
