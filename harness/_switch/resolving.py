"""What an expression may mean, through aliases, imports, tables and the project's own modules."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from .importing import INIT, Project, is_file, module_in
from .literals import by_name, literal
from .scopes import THE_END, Binding, Module, Position, Scope

LIBRARY = "sklearn"
IMPORTERS = ("import_module", "importorskip", "__import__")
INSTANCE = "()"  # after the name of its class
DEEPEST, MOST_MEANINGS = 40, 64


class Meaning(NamedTuple):
    dotted: str  # within `home`, so it is empty for that module itself
    home: Path | None = None  # a module of the project. None for a library's
    arguments: tuple[ast.expr, ...] = ()  # that a partial has bound
    keywords: tuple[ast.keyword, ...] = ()
    source: tuple[Module, ast.AST] | None = None  # of a table or a class, to look into

    @property
    def is_the_librarys(self) -> bool:
        return not self.home and self.dotted.partition(".")[0] == LIBRARY

    def dot(self, name: str) -> "Meaning":
        return Meaning(f"{self.dotted}.{name}".removeprefix("."), self.home)


Meanings = tuple[Meaning, ...]  # several, since a name may be bound in several branches


class Resolver:
    def __init__(self, project: Project) -> None:
        self._project, self._depth = project, 0
        self._known: dict[ast.AST, Meanings] = {}
        self._exports: dict[tuple[Path, str], Meanings] = {}
        # The imports and expressions whose meaning was passed on, to a name or to a partial.
        self.followed: set[ast.AST | None] = set()

    def of(self, module: Module, node: ast.expr) -> Meanings:
        if node not in self._known and self._depth < DEEPEST:
            self._known[node] = ()  # a name may be assigned to itself
            self._known[node] = self._gathered(self._of(module, node))
        return self._known.get(node, ())

    def of_dotted(self, dotted: str, folder: Path) -> Meanings:
        """Of a full name such as `shop.metrics.f1`, in a script in that folder."""
        top, *rest = dotted.split(".")
        found = self.imported(top, folder)
        for name in rest:
            found = self._attribute(found, name)
        return found

    def lacks(self, owner: Meaning, name: str) -> bool:
        """Whether this module of the project neither binds the name nor has such a submodule."""
        if not (module := self._module(owner)) or name.startswith("__"):
            return False
        is_bound = name in module.top.bindings or "__getattr__" in module.top.bindings
        return not (is_bound or self._exported(owner, name) or _submodule(owner, name))

    def _gathered(self, meanings: Iterator[Meaning]) -> Meanings:
        self._depth += 1
        found = sorted(dict.fromkeys(meanings), key=lambda each: not each.is_the_librarys)
        self._depth -= 1
        return tuple(found[:MOST_MEANINGS])

    def _of(self, module: Module, node: ast.expr) -> Iterator[Meaning]:
        match node:
            case ast.Name(name, ast.Load()):
                at = node.lineno, node.col_offset
                yield from self._of_name(module, module.scopes[node], name, at)
            case ast.Attribute(owner, name, ast.Load()):
                yield from self._attribute(self.of(module, owner), name)
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]):
                yield from self._attribute(self.of(module, owner), name)
            case ast.Dict() | ast.List() | ast.Tuple() | ast.Call(ast.Name("dict"), []):
                yield Meaning("", source=(module, node))
            case ast.Subscript(table, key, ast.Load()):
                yield from self._entry(self.of(module, table), key)
            case ast.Call(ast.Attribute(table, "get"), [key, *_]):
                yield from self._entry(self.of(module, table), key)
            case ast.Call(args=[ast.Constant(str(name)), *rest]) if called(node) in IMPORTERS:
                is_top = called(node) == "__import__" and not (rest or node.keywords)
                yield from self.imported(name.partition(".")[0] if is_top else name, module.folder)
            case ast.Call(args=[function, *rest]) if self._is_partial(module, node):
                self.followed.add(function)
                for each in self.of(module, function):
                    keywords = (*each.keywords, *node.keywords)
                    yield each._replace(arguments=(*each.arguments, *rest), keywords=keywords)
            case ast.Call(function):
                for each in filter(_is_class, self.of(module, function)):
                    yield Meaning(each.dotted + INSTANCE, each.home, source=each.source)

    def _is_partial(self, module: Module, call: ast.Call) -> bool:
        partial = Meaning("functools.partial")
        return called(call) == "partial" or partial in self.of(module, call.func)

    def _of_name(self, module: Module, scope: Scope, name: str, at: Position) -> Iterator[Meaning]:
        bindings = scope.lookup(name, at)
        stars = [star for star in module.top.stars if _may_replace(star, bindings, module, at)]
        for each in sorted([*bindings, *stars], key=lambda each: each.since, reverse=True):
            found = self._of_binding(module, each, name)
            if found:
                self.followed.add(each.node)
            yield from (*_own(module, each, name), *found)
            # Of another library's star import, we cannot tell which names it binds.
            if (
                each in stars
                and each.is_certain
                and any(m.home or m.is_the_librarys for m in found)
            ):
                return

    def _of_binding(self, module: Module, binding: Binding, name: str) -> Meanings:
        match binding.node:
            case ast.expr():
                return self.of(module, binding.node)
            case ast.ClassDef() if binding.is_instance:
                dotted = binding.node.name + INSTANCE
                return (Meaning(dotted, module.file, source=(module, binding.node)),)
            case ast.alias(imported) if binding.origin:
                owners = self.imported(binding.origin, module.folder)
                if imported == "*":
                    return self._gathered(m for each in owners for m in self._starred(each, name))
                return self._attribute(owners, imported)
            case ast.alias(imported, alias):
                return self.imported(imported if alias else name, module.folder)
        return ()

    def imported(self, dotted: str, folder: Path) -> Meanings:
        """The module of that name, which may start with dots."""
        names = [name for name in dotted.split(".") if name]
        if level := len(dotted) - len(dotted.lstrip(".")):
            found = [
                Meaning("", base / INIT) for base in [folder, *folder.parents][level - 1 :][:1]
            ]
        elif names:
            top = names.pop(0)
            files = [] if top == LIBRARY else self._project.top_level(top, folder)
            found = [Meaning("", file) for file in files]
            found += [] if any(map(is_file, files)) else [Meaning(top)]
        else:
            return ()
        for name in names:
            found = [_submodule(each, name) or each.dot(name) for each in found]
        return tuple(found)

    def _attribute(self, owners: Meanings, name: str) -> Meanings:
        def within(owner: Meaning) -> Iterable[Meaning]:
            if owner.source:
                return self._of_class(*owner.source, name)
            found = [*self._exported(owner, name), *filter(None, [_submodule(owner, name)])]
            return found or [owner.dot(name)]

        return self._gathered(each for owner in owners for each in within(owner))

    def _exported(self, owner: Meaning, name: str) -> Meanings:
        if not (module := self._module(owner)):
            return ()
        if (key := (module.file, name)) not in self._exports and self._depth < DEEPEST:
            self._exports[key] = ()  # modules may import each other
            self._exports[key] = self._gathered(self._of_name(module, module.top, name, THE_END))
        return self._exports.get(key, ())

    def _starred(self, owner: Meaning, name: str) -> Meanings:
        if module := self._module(owner):
            if module.offered is None:
                return self._exported(owner, name)
            return self._attribute((owner,), name) if name in module.offered else ()
        is_offered = not owner.is_the_librarys or name in _offered_by(owner.dotted)
        return (owner.dot(name),) if is_offered and owner.dotted else ()

    def _module(self, meaning: Meaning) -> Module | None:
        if meaning.home and not meaning.dotted and is_file(meaning.home):
            return self._project.module(meaning.home)
        return None

    def _of_class(self, module: Module, node: ast.AST, name: str) -> Iterator[Meaning]:
        """Its attribute, or that of the first of its bases that has one in the project."""
        waiting, seen = [(module, node)], set[ast.AST]()
        while waiting:
            module, node = waiting.pop()
            if not isinstance(node, ast.ClassDef) or node in seen:
                continue
            seen.add(node)
            if name in (scope := module.scopes[node.body[0]]).bindings:
                for each in scope.lookup(name, THE_END):
                    yield from (*_own(module, each, name), *self._of_binding(module, each, name))
                return
            bases = (each for base in reversed(node.bases) for each in self.of(module, base))
            waiting += [each.source for each in bases if each.source]

    def _entry(self, tables: Meanings, key: ast.expr) -> Iterator[Meaning]:
        for module, table in (each.source for each in tables if each.source):
            try:
                entry = _entries(table)[literal(key)]
            except (LookupError, TypeError, ValueError):
                continue
            yield from self.of(module, entry)


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _own(module: Module, binding: Binding, name: str) -> Meanings:
    """What is defined or assigned here has its own name, whatever else it stands for."""
    node, prefix = binding.node, binding.scope.prefix
    if isinstance(node, ast.ClassDef) and not binding.is_instance:
        return (Meaning(prefix + name, module.file, source=(module, node)),)
    is_own = not (isinstance(node, ast.alias) or binding.scope.is_local)
    return (Meaning(prefix + name, module.file),) if is_own else ()


def _is_class(meaning: Meaning) -> bool:
    is_of_class = meaning.source is not None and isinstance(meaning.source[1], ast.ClassDef)
    return is_of_class and not meaning.dotted.endswith(INSTANCE)


def _may_replace(star: Binding, bindings: Sequence[Binding], module: Module, at: Position) -> bool:
    """Whether a star import may have bound the name after these did."""
    if any(each.scope is not module.top for each in bindings):
        return False
    return all(each.since < star.since <= at for each in bindings if each.is_certain)


def _submodule(owner: Meaning, name: str) -> Meaning | None:
    is_package = owner.home and owner.home.name == INIT and not owner.dotted
    file = module_in(owner.home.parent, name) if owner.home and is_package else None
    return Meaning("", file) if file else None


def _entries(table: ast.AST) -> dict[Any, ast.expr]:
    match table:
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {key.value: value for key, value in pairs if isinstance(key, ast.Constant)}
        case ast.List(parts) | ast.Tuple(parts):
            if not any(isinstance(part, ast.Starred) for part in parts):
                return dict([*enumerate(parts), *enumerate(parts, -len(parts))])
        case ast.Call(keywords=keywords):
            return by_name(keywords)
    return {}


@cache
def _offered_by(name: str) -> frozenset[str]:
    """By a star import from one of scikit-learn's own modules."""
    with suppress(ImportError):
        if "tests" not in name.split("."):
            module = import_module(name)
            return frozenset(getattr(module, "__all__", dir(module)))
    return frozenset()
