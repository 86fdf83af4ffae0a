"""Read a file's syntax tree: what its names mean, and where a mutant differs from it."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

Def = ast.FunctionDef | ast.AsyncFunctionDef
Pair = tuple[ast.AST, ast.AST]  # a node of the original, and what the mutant has in its place
Arguments = dict[str, ast.expr]
READ_ANY_NAME = ("locals", "vars", "eval", "exec")


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in the user's code
        return ast.parse(source)


class Module:
    """A name has a known meaning only if the whole file gives it just one, so none is shadowed."""

    def __init__(self, source: str) -> None:
        self.tree = parse(source)
        self.parents: dict[ast.AST, ast.AST] = {}
        self.bindings: dict[str, list[ast.AST]] = defaultdict(list)
        for node in ast.walk(self.tree):
            self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
            if name := _bound_name(node):
                self.bindings[name].append(node)

    def dotted(self, node: ast.AST) -> str:
        """Such as "numpy.zeros" for `np.zeros` and "builtins.float" for `float`, or else ""."""
        if isinstance(node, ast.Attribute):
            return (owner := self.dotted(node.value)) and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or "*" in self.bindings:
            return ""
        meanings = set(map(self._imported, self.bindings.get(node.id, [])))
        return "" if len(meanings) > 1 else next(iter(meanings), f"builtins.{node.id}")

    def function(self, name: str) -> Def | None:
        """The undecorated top-level def that the name always means."""
        match self.bindings.get(name):
            case [ast.FunctionDef(decorator_list=[]) as found] if "*" not in self.bindings:
                return found if self.parents[found] is self.tree else None
        return None

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def reads(self, name: str, at: ast.AST) -> list[ast.Name]:
        """Where the variable that is set at this node is read; empty if some reads are hidden."""
        scopes = (node for node in self.ancestors(at) if isinstance(node, Def | ast.ClassDef))
        if not isinstance(scope := next(scopes, None), Def):
            return []
        reads = []
        for node in ast.walk(scope):
            match node:
                case ast.Global(names=names) | ast.Nonlocal(names=names) if name in names:
                    return []
                case ast.Name(id=read) | ast.Attribute(attr=read) if read in READ_ANY_NAME:
                    return []
                case ast.Name(id=read, ctx=ast.Load()) if read == name:
                    reads.append(node)
        return reads

    def is_truth_test(self, node: ast.AST) -> bool:
        match parent := self.parents[node]:
            case ast.If() | ast.While() | ast.IfExp() | ast.Assert():
                return parent.test is node
            case ast.UnaryOp(op=ast.Not()):
                return True
        return isinstance(parent, ast.BoolOp) and self.is_truth_test(parent)

    def _imported(self, binding: ast.AST) -> str:
        if not isinstance(binding, ast.alias):
            return ""
        if isinstance(statement := self.parents[binding], ast.ImportFrom):
            package = f"{statement.module}." if statement.module else ""
            return "." * statement.level + package + binding.name
        return binding.name if binding.asname else binding.name.partition(".")[0]


@lru_cache(maxsize=32)
def module_of(source: str) -> Module:
    return Module(source)


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name():
            return None if isinstance(node.ctx, ast.Load) else node.id
        case ast.arg():
            return node.arg
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.MatchMapping():
            return node.rest
    return getattr(node, "name", None)  # a def, a class, `except ... as`, or a pattern


def bind(parameters: ast.arguments, call: ast.Call, implicit: int = 0) -> Arguments | None:
    """Each parameter's value, with defaults. None if the call fails, or unpacks its arguments.

    `implicit` is 1 for a method, whose `self` is not among the arguments.
    """
    ordered = [p.arg for p in parameters.posonlyargs + parameters.args][implicit:]
    named = [p.arg for p in parameters.args + parameters.kwonlyargs]
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    given = dict(zip(ordered, call.args, strict=False))
    if parameters.vararg:
        given[parameters.vararg.arg] = ast.Tuple(call.args[len(ordered) :], ast.Load())
    elif len(call.args) > len(ordered):
        return None
    for keyword in call.keywords:
        if (
            not keyword.arg
            or keyword.arg in given
            or not (keyword.arg in named or parameters.kwarg)
        ):
            return None
        given[keyword.arg if keyword.arg in named else f"**{keyword.arg}"] = keyword.value
    bound = defaults(parameters) | given
    return bound if {*ordered, *(p.arg for p in parameters.kwonlyargs)} <= bound.keys() else None


def defaults(parameters: ast.arguments) -> Arguments:
    ordered = parameters.posonlyargs + parameters.args
    pairs = [
        *zip(reversed(ordered), reversed(parameters.defaults), strict=False),
        *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
    ]
    return {parameter.arg: value for parameter, value in pairs if value}


def changed(parameters: ast.arguments, old: Arguments, new: Arguments) -> list[str]:
    """The parameters that two calls give different values."""
    unpassed = defaults(parameters)

    def is_kept(name: str) -> bool:
        one, other = old.get(name), new.get(name)
        if not one or not other or ast.dump(one) != ast.dump(other):
            return False
        if (one is unpassed.get(name)) == (other is unpassed.get(name)):
            return True
        # A default was evaluated elsewhere and only once, so only a literal is surely the same.
        return isinstance(one.operand if isinstance(one, ast.UnaryOp) else one, ast.Constant)

    return [name for name in old | new if not is_kept(name)]


def difference(old: ast.AST, new: ast.AST, line: int | None = None) -> list[Pair]:
    """The smallest expression or statement that holds the whole change, then all that hold it.

    `line` is where the change starts, if that is known. The list is empty if there is no change.
    """
    if type(old) is not type(new):
        return [(old, new)]
    if line and isinstance(old, ast.stmt) and not old.lineno <= line <= (old.end_lineno or line):
        return []
    found = []
    for name in old._fields:
        ours, theirs = getattr(old, name, None), getattr(new, name, None)
        if not isinstance(ours, list):
            ours, theirs = [ours], [theirs]
        if not isinstance(theirs, list) or len(ours) != len(theirs):
            return [(old, new)]
        for one, other in zip(ours, theirs, strict=True):
            if one is other:
                continue
            if isinstance(one, ast.AST) and isinstance(other, ast.AST):
                if path := difference(one, other, line):
                    found.append(path)
            elif type(one) is not type(other) or one != other:
                return [(old, new)]
    if len(found) == 1 and isinstance(found[0][0][0], ast.expr | ast.stmt):
        return [*found[0], (old, new)]
    return [(old, new)] if found else []
