"""The mutants of a file's functions, as source text. Nothing is written beside the user's code."""

import ast
import difflib
import hashlib
import re
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...engine.code.ownership import shown, source_of
from ..catalogue import Change
from .equivalence import rule_for
from .operators import variants
from .rewording import only_rewords
from .syntax import Def, Pair, difference, module_of, parse

PLAIN_DECORATORS = ("staticmethod", "classmethod")
# Accept files of the first release spell the pragma with a hyphen.
PRAGMA = re.compile(r"(#.*pragma:\s*no) mutate")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Mutant:
    file: Path
    function: str  # such as "helper" or "Class.method"
    key: str  # unique in the file; comments, layout and other functions do not change it
    original: str = field(repr=False)
    splice: Splice
    lines: range  # it cannot run unless one of these does; empty for a default argument
    equivalent: str  # the name of the rule by which it is, or ""
    namesakes: int  # earlier defs of this name that its diff must tell it from

    @property
    def source(self) -> str:
        start, end, text = self.splice
        return self.original[:start] + text + self.original[end:]

    @cached_property
    def rewords(self) -> bool:
        return only_rewords(self.original, self.source, self.file)

    def change(self, project: Path) -> Change:
        old, new = (PRAGMA.sub(r"\1-mutate", s).splitlines() for s in (self.original, self.source))
        edits = _edits(old, new)
        lines = []
        for gone, come in edits:
            lines += [f"- {line.strip()}" for line in old[gone]]
            lines += [f"+ {line.strip()}" for line in new[come]]
        first = edits[0][0].start
        # One reason must not excuse the same change to an identical line of the function.
        head = f"def {self.function.rpartition('.')[2]}("
        top = max((row for row in range(first + 1) if head in old[row]), default=first)
        if twins := [line.strip() for line in old[top:first]].count(old[first].strip()):
            lines.append(f"(occurrence {twins + 1} of this line)")
        if self.namesakes:
            lines.append(f"(definition {self.namesakes + 1} of this name)")
        return Change(shown(self.file, project), self.function, first + 1, "\n".join(lines))


def mutable_functions(file: Path) -> dict[str, bool]:
    """Each function whose body can be mutated, and whether a decorator may have replaced it."""
    decorated: dict[str, bool] = {}
    for name, definition, _ in _definitions(module_of(source_of(file)).tree):
        decorated[name] = decorated.get(name, False) or _is_decorated(definition)
    return decorated


def mutants_of(file: Path, functions: Collection[str]) -> list[Mutant]:
    original = source_of(file)
    module = module_of(original)
    mutants = []
    names, keys = Counter[str](), Counter[str]()
    for name, definition, is_conditional in _definitions(module.tree):
        if name not in functions:
            continue
        # Accept files of the first release do not number plain defs.
        namesakes = names[name] if is_conditional or _is_decorated(definition) else 0
        names[name] += 1
        for splice, lines, path in _mutations(original, definition):
            key = f"{name}:{_digest(path)}"
            keys[key] += 1
            key = f"{key}:{keys[key]}"
            rule = rule_for(module, path)
            mutants.append(Mutant(file, name, key, original, splice, lines, rule, namesakes))
    return mutants


def _definitions(
    scope: ast.AST, prefix: str = "", is_conditional: bool = False
) -> Iterator[tuple[str, Def, bool]]:
    """The defs that no other def holds, by qualified name."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, Def):
            if not any(ast.unparse(d).split(".")[-1] == "overload" for d in node.decorator_list):
                yield prefix + node.name, node, is_conditional
        elif isinstance(node, ast.ClassDef):
            yield from _definitions(node, f"{prefix}{node.name}.", is_conditional)
        elif not isinstance(node, ast.expr):
            yield from _definitions(node, prefix, True)


def _is_decorated(definition: Def) -> bool:
    return any(ast.unparse(d) not in PLAIN_DECORATORS for d in definition.decorator_list)


def _mutations(original: str, definition: Def) -> Iterator[tuple[Splice, range, list[Pair]]]:
    """The def is cut out of its file, so that a mutant costs no more in a long one."""
    rows = original.split("\n")
    above = rows[: definition.lineno - 1]
    head = "if _:\n" if definition.col_offset else ""  # a header that has no mutants
    text = head + "\n".join(rows[len(above) : definition.end_lineno]) + "\n"
    offset = sum(len(row) + 1 for row in above) - len(head)
    rows_above = len(above) - head.count("\n")
    steps = list(_steps(definition))
    for source, line, in_signature in variants(text):
        if source == text or not (mutated := _compiled(source)):
            continue
        start, tail = _shared_ends(text, source)
        splice = Splice(
            offset + start, offset + len(text) - tail, source[start : len(source) - tail]
        )
        line += rows_above
        lines = range(0) if in_signature else _lines_around(line, steps, definition)
        mutated.decorator_list = definition.decorator_list
        # No difference makes it equivalent, so that is not left to a look at one line.
        path = difference(definition, mutated, line) or difference(definition, mutated)
        yield splice, lines, path


def _compiled(source: str) -> Def | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<mutant>", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return next(node for node in ast.walk(parse(source)) if isinstance(node, Def))


def _steps(definition: Def) -> Iterator[tuple[range, range]]:
    """The lines of each simple statement and header, and the lines that run when it matters."""
    for node in (node for statement in definition.body for node in ast.walk(statement)):
        if isinstance(node, ast.Match):
            for case in node.cases:
                yield _span(case.pattern, case.guard or case.pattern), _span(node)
        if not isinstance(node, ast.stmt | ast.ExceptHandler):
            continue
        blocks = ast.stmt | ast.ExceptHandler | ast.match_case
        children = list(ast.iter_child_nodes(node))
        parts = [p for child in children if not isinstance(child, blocks) for p in ast.walk(child)]
        lines = _span(node)
        if any(isinstance(child, blocks) for child in children):
            spans = [range(node.lineno, node.lineno + 1)]
            lines = _union(spans + [_span(part) for part in parts if isinstance(part, ast.expr)])
        # To drop a yield or a binding changes the function even where the line does not run.
        if any(isinstance(part, ast.Yield | ast.YieldFrom | ast.NamedExpr) for part in parts):
            yield lines, _span(definition)
        else:
            yield lines, _span(node) if isinstance(node, ast.Match) else lines


def _lines_around(line: int, steps: list[tuple[range, range]], definition: Def) -> range:
    return _union([runs for lines, runs in steps if line in lines] or [_span(definition)])


def _span(*nodes: ast.stmt | ast.expr | ast.pattern | ast.ExceptHandler) -> range:
    return range(nodes[0].lineno, (nodes[-1].end_lineno or nodes[-1].lineno) + 1)


def _union(spans: list[range]) -> range:
    return range(min(span.start for span in spans), max(span.stop for span in spans))


def _digest(path: list[Pair]) -> str:
    # A compound statement may hold docstrings, which must not count.
    nodes = [node for pair in path[:1] for node in pair]
    texts = [ast.unparse(node) for node in nodes if not isinstance(node, ast.Match | Def)]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:12]


def _shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two share at the start, and how many more at the end."""

    def shared(one: Sequence[str], other: Sequence[str]) -> int:
        sizes = range(1, min(len(one), len(other)) + 1)
        return bisect_left(sizes, True, key=lambda size: one[:size] != other[:size])

    start = shared(old, new)
    return start, shared(old[start:][::-1], new[start:][::-1])


def _edits(old: list[str], new: list[str]) -> list[tuple[slice, slice]]:
    """As difflib has them. It is slow on a long file, and needed only if a line recurs."""
    start, tail = _shared_ends(old, new)
    gone, come = slice(start, len(old) - tail), slice(start, len(new) - tail)
    if old[gone] and new[come] and not ({*old[gone]} & {*new} or {*new[come]} & {*old}):
        return [(gone, come)]
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    edits = [(slice(a, b), slice(c, d)) for kind, a, b, c, d in steps if kind != "equal"]
    return edits or [(slice(0, 0), slice(0, 0))]
