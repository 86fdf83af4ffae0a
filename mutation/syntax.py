"""Read a file's syntax tree: where a mutant differs from it."""

import ast
import warnings

Def = ast.FunctionDef | ast.AsyncFunctionDef
Pair = tuple[ast.AST, ast.AST]  # a node of the original, and what the mutant has in its place


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in the user's code
        return ast.parse(source)


def difference(old: Def, new: Def, line: int) -> Pair:
    """The smallest expression or statement that holds the whole change, which starts on `line`."""
    return _difference(old, new, line) or (old, old)


def _difference(old: ast.AST, new: ast.AST, line: int) -> Pair | None:
    if type(old) is not type(new):
        return old, new
    if isinstance(old, ast.stmt) and not old.lineno <= line <= (old.end_lineno or line):
        return None
    found = []
    for name in old._fields:
        ours, theirs = getattr(old, name, None), getattr(new, name, None)
        if name == "decorator_list":  # never mutated, and the copy of a def lacks its own
            continue
        if not isinstance(ours, list):
            ours, theirs = [ours], [theirs]
        if not isinstance(theirs, list) or len(ours) != len(theirs):
            return old, new
        for one, other in zip(ours, theirs, strict=True):
            if isinstance(one, ast.AST) and isinstance(other, ast.AST):
                if pair := _difference(one, other, line):
                    found.append(pair)
            elif type(one) is not type(other) or one != other:
                return old, new
    if len(found) == 1 and isinstance(found[0][0], ast.expr | ast.stmt):
        return found[0]
    return (old, new) if found else None
