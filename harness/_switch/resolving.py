"""Follow names through aliases, imports and the project's own modules, to scikit-learn."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from .reading import Source
from .scopes import THE_END, Binding, Module, Position, Scope

LIBRARY = "sklearn"
IMPORTERS = ("import_module", "importorskip", "__import__")
DEEPEST = 40


class Meaning(NamedTuple):
    dotted: str
    keywords: tuple[ast.keyword, ...] = ()  # that a partial has bound

    @property
    def is_the_librarys(self) -> bool:
        return self.dotted.partition(".")[0] == LIBRARY


class Mention(NamedTuple):
    source: Source
    line: int
    meaning: Meaning
    call: ast.Call | None


def mentions(sources: Sequence[Source]) -> Iterator[Mention]:
    """Each call and reference, and each import or alias that nothing in its file refers to."""
    modules = [Module(source.tree, _names(source.path)[1]) for source in sources]
    by_name = {_names(source.path)[0]: each for source, each in zip(sources, modules, strict=True)}
    for source, module in zip(sources, modules, strict=True):
        found = _Resolver(by_name).mentions(source, module)
        yield from sorted(found, key=lambda mention: mention.line)


def packages_around(file: Path) -> list[Path]:
    """The innermost first."""
    return list(takewhile(lambda f: (f / "__init__.py").is_file(), file.absolute().parents))


def _names(file: Path) -> tuple[str, str]:
    """Of the module, and of its package."""
    parts = [folder.name for folder in reversed(packages_around(file))]
    own = [] if file.stem == "__init__" else [file.stem if file.suffix == ".py" else file.name]
    return ".".join([*parts, *own]), ".".join(parts)


class _Resolver:
    def __init__(self, modules: dict[str, Module]) -> None:
        self._modules = modules
        self._followed: set[ast.AST | None] = set()
        self._known: dict[ast.AST, Meaning | None] = {}
        self._exports: dict[tuple[str, str], Meaning | None] = {}

    def mentions(self, source: Source, module: Module) -> Iterator[Mention]:
        nodes = (node for node in module.scopes if isinstance(node, ast.expr))
        meant = {n: m for n in nodes if (m := self._of(module, n, 0)) and m.is_the_librarys}
        for node, meaning in meant.items():
            parent = module.parents[node]
            is_partial = isinstance(node, ast.Call) and _called(node) == "partial"
            if parent in meant or (node in self._followed and not is_partial):
                continue
            call = parent if isinstance(parent, ast.Call) and parent.func is node else None
            line = node.end_lineno if isinstance(node, ast.Attribute) else node.lineno
            yield Mention(source, line or node.lineno, meaning, call)
        used = {meaning.dotted for meaning in meant.values()}
        for binding in module.imports:
            alias = binding.node
            assert isinstance(alias, ast.alias)
            # `import a.b` binds only `a`, whichever import of it a use was traced to.
            is_whole = isinstance(module.parents[alias], ast.Import)
            dotted = alias.name if is_whole else binding.imported
            is_used = alias in self._followed or (is_whole and not alias.asname and dotted in used)
            if Meaning(dotted).is_the_librarys and not is_used:
                yield Mention(source, alias.lineno, Meaning(dotted), None)

    def _of(self, module: Module, node: ast.expr, depth: int) -> Meaning | None:
        if node not in self._known and depth < DEEPEST:
            self._known[node] = None  # a name may be assigned to itself
            self._known[node] = self._found(module, node, depth + 1)
        return self._known.get(node)

    def _found(self, module: Module, node: ast.expr, depth: int) -> Meaning | None:
        match node:
            case ast.Name(ctx=ast.Load()):
                at = node.lineno, node.col_offset
                return self._of_name(module, module.scopes[node], node.id, at, depth)
            case ast.Attribute():
                return self._within(self._of(module, node.value, depth), node.attr, depth)
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, ast.Constant(str(name)), *_]):
                return self._within(self._of(module, owner, depth), name, depth)
            case ast.Call(args=[ast.Constant(str(name)), *rest]) if _called(node) in IMPORTERS:
                is_top = _called(node) == "__import__" and not (rest or node.keywords)
                return Meaning(name.partition(".")[0] if is_top else name)
            case ast.Call(args=[function, *_]) if _called(node) == "partial":
                inner = self._of(module, function, depth)
                return inner and Meaning(inner.dotted, (*inner.keywords, *node.keywords))
        return None

    def _of_name(
        self, module: Module, scope: Scope, name: str, at: Position, depth: int
    ) -> Meaning | None:
        if bindings := scope.lookup(name, at):
            found = [(each, self._of_binding(module, each, depth)) for each in bindings]
        else:
            found = [(each, self._of_star(each, name, depth)) for each in module.top.stars]
        ours = [(each, meaning) for each, meaning in found if meaning and meaning.is_the_librarys]
        # Of two branches that mean different things, the other is listed where it is bound.
        self._followed.update(each.node for each, meaning in ours if meaning == ours[0][1])
        return next((meaning for _, meaning in ours or found if meaning), None)

    def _of_binding(self, module: Module, binding: Binding, depth: int) -> Meaning | None:
        if isinstance(binding.node, ast.expr):
            return self._of(module, binding.node, depth)
        owner, _, name = binding.imported.lstrip(".").rpartition(".")
        if binding.imported.startswith(f".{LIBRARY}") or not name:
            return None
        return self._within(Meaning(owner), name, depth) if owner else Meaning(name)

    def _of_star(self, star: Binding, name: str, depth: int) -> Meaning | None:
        owner = Meaning(star.imported.removesuffix(".*"))
        if owner.is_the_librarys and name not in _offered_by(owner.dotted):
            return None
        return self._within(owner, name, depth)

    def _within(self, owner: Meaning | None, name: str, depth: int) -> Meaning | None:
        if not owner:
            return None
        other = None if owner.is_the_librarys else self._modules.get(owner.dotted)
        found = None
        if other and depth < DEEPEST and (name in other.top.bindings or other.top.stars):
            if (key := (owner.dotted, name)) not in self._exports:
                self._exports[key] = None  # modules may import each other
                self._exports[key] = self._of_name(other, other.top, name, THE_END, depth + 1)
            found = self._exports[key]
        return found or Meaning(f"{owner.dotted}.{name}")


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


@cache
def _offered_by(name: str) -> frozenset[str]:
    """By a star import from one of scikit-learn's own modules."""
    with suppress(ImportError):
        if "tests" not in name.split("."):
            module = import_module(name)
            return frozenset(getattr(module, "__all__", dir(module)))
    return frozenset()
