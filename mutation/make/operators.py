"""Apply mutmut's operators to one function. mutmut's own walk leaves too much code out."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import libcst as cst
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.mutators import mutation_operators, operator_swap_op

Operator = Callable[[Any], Iterable[cst.CSTNode]]
LEFT_ALONE = (
    cst.Annotation,
    cst.Decorator,
    cst.TypeAlias,
    cst.TypeParameters,
    # Layout has no mutants, and is most of the tree.
    cst.AssignEqual,
    cst.BaseParenthesizableWhitespace,
    cst.Comma,
    cst.Dot,
    cst.EmptyLine,
    cst.LeftParen,
    cst.LeftSquareBracket,
    cst.RightParen,
    cst.RightSquareBracket,
    cst.TrailingWhitespace,
)
# `len(None)` can only raise, so it says nothing of the checks.
ONLY_INSIDE = ("len", "isinstance")


class Variant(NamedTuple):
    source: str
    line: int  # where the mutated node starts
    in_signature: bool


def variants(source: str) -> Iterator[Variant]:
    """Each mutant of a source that holds one def. Some may not compile."""
    module = cst.parse_module(source)
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(
        WhitespaceInclusivePositionProvider
    )
    text = module.code
    starts = [0, *(newline.end() for newline in re.finditer("\n", text)), len(text)]
    walk = _Walk(module.default_indent)
    module.visit(walk)
    for node, indent, in_signature in walk.found:
        for mutated in _mutated(node):
            start, end = spans[node].start, spans[node].end
            before = text[: starts[start.line - 1] + start.column]
            after = text[starts[end.line - 1] + end.column :]
            new = _code(module, mutated, indent)
            if re.fullmatch(r"\w\w", before[-1] + new[0]):  # `return~x` without its `~`
                new = f" {new}"
            if isinstance(node, cst.Break | cst.Continue) and not re.match(r"\s*?[#\n]", after):
                new += "; "  # the operator drops the semicolon
            line = start.line + (len(node.leading_lines) if isinstance(node, cst.Match) else 0)
            yield Variant(before + new + after, line, in_signature)


class _Walk(cst.CSTVisitor):
    """Collects the nodes to mutate, each with its indent and whether it is in the signature."""

    def __init__(self, default_indent: str) -> None:
        self.found: list[tuple[cst.CSTNode, str, bool]] = []
        self.default_indent = default_indent
        self.indents: list[str] = []
        self.signature: cst.Parameters | None = None
        self.in_signature = False

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, LEFT_ALONE) or _is_docstring(node):
            return False
        if self.in_signature and isinstance(node, cst.Call | cst.Subscript):
            return False  # its mutants would break the import, and so could not be judged
        if isinstance(node, cst.Parameters) and self.signature is None:
            self.signature, self.in_signature = node, True
        self.found.append((node, "".join(self.indents), self.in_signature))
        if isinstance(node, cst.IndentedBlock):
            self._indent(node.indent)
        return True

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        if attribute == "cases" and isinstance(node, cst.Match):
            self._indent(node.indent)

    def on_leave(self, original_node: cst.CSTNode) -> None:
        if original_node is self.signature:
            self.in_signature = False
        elif isinstance(original_node, cst.IndentedBlock | cst.Match):
            self.indents.pop()

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        """The default looks a method up by name, which is slow."""

    def _indent(self, indent: str | None) -> None:
        self.indents.append(self.default_indent if indent is None else indent)


def _is_docstring(node: cst.CSTNode) -> bool:
    strings = cst.SimpleString | cst.ConcatenatedString
    return isinstance(node, cst.Expr) and isinstance(node.value, strings)


def _mutated(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    match node:
        case cst.Call(func=cst.Name(value=name)) if name in ONLY_INSIDE:
            return
        case cst.SimpleString(prefix=prefix, quote=quote) if len(quote) == 3:
            # The operators take any text in triple quotes for a docstring.
            for short in _mutated(
                cst.SimpleString(f"{prefix}{quote[0]}{node.raw_value}{quote[0]}")
            ):
                text = cst.ensure_type(short, cst.SimpleString).raw_value
                yield node.with_changes(value=f"{prefix}{quote}{text}{quote}")
            return
    for operator in _operators_of(node.__class__):
        with suppress(cst.CSTValidationError):  # it would not compile
            yield from operator(node)


@cache
def _operators_of(kind: type) -> list[Operator]:
    operators = [operator for takes, _, operator in mutation_operators if issubclass(kind, takes)]
    # This one is offered every node, and is slow to refuse those that have no operator.
    return [o for o in operators if o is not operator_swap_op or hasattr(kind, "operator")]


def _code(module: cst.Module, node: Any, indent: str) -> str:
    """libcst indents the later lines of a node only when it is printed inside a block."""
    if isinstance(node, cst.Match):
        return module.code_for_node(cst.IndentedBlock([node], indent=indent))[1:]
    code = module.code_for_node(node)
    if "\n" not in code or not indent:
        return code
    block = cst.IndentedBlock([cst.SimpleStatementLine([cst.Expr(node)])], indent=indent)
    return module.code_for_node(block)[1 + len(indent) : -1]
