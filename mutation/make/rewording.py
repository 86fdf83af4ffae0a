"""Tell a mutant that only rewords a message from one that changes what the code does."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from ...engine.code.ownership import source_of
from .syntax import Def, Module, bind, changed, defaults, difference, module_of, parse

EXCEPTION = re.compile(r"(Error|Exception|Warning)$")
LOGGER = re.compile(r"(^|[._])(log|logger|logging)\b", re.IGNORECASE)
LOG_LEVELS = ("debug", "info", "warn", "warning", "error", "exception", "critical", "log")
# Calls that only give a value. Any other may validate or change something on its way to a message.
HARMLESS = re.compile(
    "str|repr|len|type|int|float|round|abs|list|tuple|set|sorted|map|min|max|sum|mean|format|join|"
    "lower|upper|title|capitalize|strip|dedent|tolist|item|keys|unique|count_nonzero|flatnonzero|"
    "argmin|argmax|isnan|isinf|isfinite|getattr|any|all|where|argwhere|nonzero|isin|setdiff1d"
)


def only_rewords(original: str, mutant: str, file: Path | None = None) -> bool:
    """The two differ only in what an exception, a warning or a log line says.

    With the file, a value is also followed into the helpers that it imports.
    """
    module = module_of(original)
    if not (path := difference(module.tree, parse(mutant))):
        return False
    flow = _Flow(module, file, set())
    match path[0]:
        case ast.Call() as old, ast.Call() as new if not difference(old.func, new.func):
            return flow.drops_message(old, new) or flow.is_message(old)
        case ast.Call() as old, _ if EXCEPTION.search(_name(old.func)):
            return False  # its class is lost
        case ast.Constant(str(one)) as old, ast.Constant(str(other)) if one and other:
            return flow.is_message(old) or flow.is_optional_message(old)
        case ast.AugAssign(value=value), _:
            return flow.is_message(value)
        case ast.expr() as old, new:
            return _is_stacklevel(module, old, new) or flow.is_message(old)
    return False


def only_changes_text(original: str, mutant: str) -> bool:
    """The two differ only in a string, which may or may not end up in a message."""
    return _without_text(original) == _without_text(mutant)


class _Flow(NamedTuple):
    """Follows a value to all the places where it is used."""

    module: Module
    file: Path | None
    followed: set[tuple[str, ast.AST]]  # so that `text = text + "."` and recursion end

    def is_message(self, node: ast.AST, is_harmless: bool = True) -> bool:
        """Nothing but messages depends on the value of this expression."""
        is_harmless = is_harmless and all(map(self._is_harmless, ast.walk(node)))
        parent = self.module.parents[node]
        if isinstance(parent, ast.keyword):
            parent = self.module.parents[parent]
        match parent:
            case ast.Assert():
                return node is parent.msg
            case ast.Call() if node is not parent.func and self._says(parent, node, is_harmless):
                return True
            case ast.Call() if EXCEPTION.search(_name(parent.func)):
                return False
            case ast.expr() | ast.comprehension():
                return self.is_message(parent, is_harmless)
            case _ if not is_harmless:
                return False
            case (
                ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.AugAssign(target=ast.Name(id=name))
            ):
                return self._holds_message(name, node)
            case ast.arguments() if isinstance(self.module.parents[parent], Def):
                [name] = (name for name, value in defaults(parent).items() if value is node)
                return self._holds_message(name, parent)
            case ast.Return():
                return _is_prose(node) and self._returns_message(parent)
        return False

    def is_optional_message(self, text: ast.Constant) -> bool:
        """As in `problem = "..."`, then `if problem: raise ValueError(problem)`."""
        match self.module.parents[text]:
            case ast.Assign(targets=[ast.Name(id=name)]):
                reads = [read for read in self.module.reads(name, text) if not self._asks(read)]
                return bool(reads) and all(map(self.is_message, reads))
        return False

    def drops_message(self, old: ast.Call, new: ast.Call) -> bool:
        """The argument that the new call lacks was only said, and no other took its place."""
        if helper := self._helper(old):
            flow, function, implicit = helper
            before, after = (bind(function.args, call, implicit) for call in (old, new))
            return (
                before is not None
                and after is not None
                and all(
                    self._is_all_harmless(before.get(name, old))
                    and flow._holds_message(name, function.args)
                    for name in changed(function.args, before, after)
                )
            )
        if _is_warn(old):
            return bool(new.args) and _category(old) == _category(new) and self._is_text(old)
        return self._is_exception(old) or (_is_log(old) and self._are_harmless(old))

    def _asks(self, read: ast.Name) -> bool:
        """It only asks whether there is anything to say."""
        match self.module.parents[read]:
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(None)]):
                return True
        return self.module.is_truth_test(read)

    def _says(self, call: ast.Call, argument: ast.AST, is_harmless: bool) -> bool:
        if helper := self._helper(call):
            flow, function, implicit = helper
            bound = bind(function.args, call, implicit) or {}
            names = [name for name, value in bound.items() if argument in ast.walk(value)]
            return is_harmless and any(flow._holds_message(n, function.args) for n in names)
        if self._is_exception(call):
            return is_harmless or isinstance(self.module.parents[call], ast.Raise)
        if _is_warn(call):
            return is_harmless and argument is _message(call) and self._is_text(call)
        return is_harmless and (_is_log(call) or self._collects_messages(call))

    def _holds_message(self, name: str, at: ast.AST) -> bool:
        if (name, at) in self.followed:
            return True
        reads = self.module.reads(name, at)
        deeper = self._replace(followed=self.followed | {(name, at)})
        return bool(reads) and all(map(deeper.is_message, reads))

    def _collects_messages(self, call: ast.Call) -> bool:
        """As in `problems.append("...")`, then `if problems: raise ValueError(problems)`."""
        match call.func:
            case ast.Attribute(value=ast.Name(id=name), attr="append"):
                stores = (
                    self.module.parents[store] for store in self.module.bindings.get(name, [])
                )
                reads = [
                    read
                    for read in self.module.reads(name, call)
                    if _name(self.module.parents[read]) != "append" and not self._asks(read)
                ]
                is_local = all(isinstance(getattr(s, "value", None), ast.List) for s in stores)
                is_new = (name, call) not in self.followed
                deeper = self._replace(followed=self.followed | {(name, call)})
                return is_local and is_new and bool(reads) and all(map(deeper.is_message, reads))
        return False

    def _returns_message(self, statement: ast.Return) -> bool:
        function = next(n for n in self.module.ancestors(statement) if isinstance(n, Def))
        if self.module.function(function.name) is not function or ("", function) in self.followed:
            return False
        deeper = self._replace(followed=self.followed | {("", function)})
        uses = [n for n in self.module.parents if isinstance(n, ast.Name) and n.id == function.name]
        return bool(uses) and all(map(deeper.is_message, uses))

    def _is_exception(self, call: ast.Call) -> bool:
        name = _name(call.func)
        # An imported function may choose the class by its arguments.
        is_class = name[:1].isupper() or not self.module.dotted(call.func)
        is_raised = isinstance(self.module.parents[call], ast.Raise)
        is_exception = bool(EXCEPTION.search(name)) or (is_raised and is_class)
        return is_exception and not self._is_inspected(name)

    def _is_inspected(self, exception: str) -> bool:
        """The file catches it, and acts on what it carries."""
        for handler in self.module.parents:
            match handler:
                case ast.ExceptHandler(type=ast.expr() as caught, name=str(name)) if (
                    exception in map(_name, ast.walk(caught))
                    and (name, handler) not in self.followed
                ):
                    deeper = self._replace(followed=self.followed | {(name, handler)})
                    reads = (n for n in ast.walk(handler) if getattr(n, "id", "") == name)
                    used = (n for n in reads if not isinstance(self.module.parents[n], ast.Raise))
                    if not all(map(deeper.is_message, used)):
                        return True
        return False

    def _is_text(self, warn: ast.Call) -> bool:
        """A warning object in place of the text would bring its own category."""
        values: list[object] = [message := _message(warn)]
        if isinstance(message, ast.Name):
            stores = self.module.bindings.get(message.id, [])
            values = [getattr(self.module.parents[store], "value", None) for store in stores]
        return not any(isinstance(v, ast.Call) and not self._is_harmless(v) for v in values)

    def _are_harmless(self, call: ast.Call) -> bool:
        return all(map(self._is_all_harmless, [*call.args, *call.keywords]))

    def _is_all_harmless(self, node: ast.AST) -> bool:
        return all(map(self._is_harmless, ast.walk(node)))

    def _is_harmless(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return not isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await)
        if helper := self._helper(node):
            *before, last = helper[1].body
            is_one_line = all(isinstance(getattr(s, "value", s), ast.Constant) for s in before)
            return is_one_line and isinstance(last, ast.Return) and _is_prose(last)
        writes = any(keyword.arg == "out" for keyword in node.keywords)
        return bool(HARMLESS.fullmatch(_name(node.func))) and not writes

    def _helper(self, call: ast.Call) -> "tuple[_Flow, Def, int] | None":
        """The user's function that is called, and how many of its arguments are implicit."""
        match call.func:
            case ast.Name(id=name) if function := self.module.function(name):
                return self, function, 0
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                match self.module.bindings.get(name):
                    case [ast.FunctionDef(decorator_list=[]) as method]:
                        return self, method, 1
        home, _, name = self.module.dotted(call.func).rpartition(".")
        if self.file and (file := _imported_file(home, self.file)):
            try:
                module = module_of(source_of(file))
            except (OSError, SyntaxError, ValueError):
                return None
            if function := module.function(name):
                return _Flow(module, file, self.followed), function, 0
        return None


def _imported_file(module: str, importer: Path) -> Path | None:
    name = module.lstrip(".")
    level = len(module) - len(name)
    folders = importer.parents[level - 1 : level] if level else importer.parents
    files = (folder / f"{name.replace('.', '/')}.py" for folder in folders)
    return next((file for file in files if name and file.is_file()), None)


def _name(node: ast.AST) -> str:
    return str(getattr(node, "attr", getattr(node, "id", "")))


def _is_prose(node: ast.AST) -> bool:
    """It holds words, and so is unlikely to be a key or an option."""
    texts = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
    return any(isinstance(text, str) and " " in text for text in texts)


def _is_log(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(value=logger, attr=level) if level in LOG_LEVELS:
            return bool(LOGGER.search(ast.unparse(logger)))
    return isinstance(call.func, ast.Name) and call.func.id == "print"


def _is_warn(call: ast.Call) -> bool:
    return _name(call.func) == "warn" and not _is_log(call)


def _argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg == name)
    return call.args[position] if position < len(call.args) else next(named, None)


def _message(warn: ast.Call) -> ast.expr | None:
    return _argument(warn, 0, "message")


def _category(warn: ast.Call) -> str:
    category = _argument(warn, 1, "category")
    return ast.unparse(category) if category else "UserWarning"


def _is_stacklevel(module: Module, old: ast.AST, new: ast.AST) -> bool:
    match module.parents[old], new:
        case ast.keyword(arg="stacklevel") as keyword, ast.Constant(int()):
            call = module.parents[keyword]
            return isinstance(call, ast.Call) and _is_warn(call)
    return False


def _without_text(source: str) -> str:
    tree = parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = None
    return ast.dump(tree)
