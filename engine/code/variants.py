"""What an expression might have been meant to be: the usual slips, undone."""

import ast
import difflib
import math
from collections.abc import Iterator

ALIKE = (
    *({"log", "log2", "log10", "log1p"}, {"max", "min"}, {"maximum", "minimum"}, {"sum", "mean"}),
    *({"mean", "median"}, {"floor", "ceil"}, {"argmax", "argmin"}, {"std", "var"}, {"any", "all"}),
    *({"left", "right"}, {"nanmean", "mean"}, {"union1d", "intersect1d"}),
    *({"sum", "max"}, {"sum", "any"}, {"exp", "expm1"}, {"cumsum", "sort"}, {"mean", "max"}),
    {"euclidean", "sqeuclidean"},
)
NEEDLESS = {"abs", "sqrt", "round", "int", "clip", "max", "min", "maximum", "minimum", "unique"}
NEEDLESS |= {"sorted", "sort", "set", "floor", "ceil", "nan_to_num", "where"}
OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Eq: (ast.NotEq, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Gt),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Div,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
MOST_VARIABLES = 10
NUMPY = "__import__('numpy')"  # the user's module may not have it under any name
# Steps that may have been forgotten. `x` is the expression, and `v` any variable.
STEPS = (
    *("abs(x)", "-x", "1 - x", "x ** 2", "x ** 0.5", "x + 1", "x - 1", "x[::-1]", "x.T"),
    *("np.sort(x)", "np.cumsum(x)", "np.maximum(x, 0)", "x[1:]", "x[:-1]", "x * 1.0"),
)
MEANS = ("(x + v) / 2", "(x * v) ** 0.5", "2 * x * v / (x + v)")
WITH_A_VARIABLE = ("x[:v]", "x[v]", "x * v", "x / v", "x + v", "x - v", "x / len(v)")


def variants(node: ast.expr, variables: tuple[str, ...]) -> Iterator[ast.expr]:
    def others(word: object) -> list[str]:
        return [other for group in ALIKE if word in group for other in sorted(group - {word})]

    match node:
        case ast.Constant(None):
            yield from (ast.Name(name, ast.Load()) for name in variables if name.isidentifier())
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)) if abs(value) <= 3:
            yield from (ast.Constant(value - 1), ast.Constant(value + 1))
            yield from [ast.Constant(-math.inf), ast.Constant(math.inf)] * (value == 0)
        case ast.Constant(str(word)):
            yield from map(ast.Constant, others(word))
        case ast.Attribute(value, word, ast.Load()):
            yield from (ast.Attribute(value, other, ast.Load()) for other in others(word))
        case ast.Name(word, ast.Load()) if word in variables:
            near = difflib.get_close_matches(word, variables, MOST_VARIABLES, 0)
            pair = variables[:2] * (word in variables[:2])
            yield from (ast.Name(n, ast.Load()) for n in dict.fromkeys([*pair, *near]) if n != word)
        case ast.Name(word, ast.Load()):
            yield from (ast.Name(other, ast.Load()) for other in others(word))
        case ast.Compare(left, [operator], right):
            yield from [ast.Constant(False)] * isinstance(operator, ast.Eq)
            yield from (ast.Compare(left, [o()], right) for o in OPERATORS.get(type(operator), ()))
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            yield from (ast.BinOp(left, o(), right) for o in OPERATORS.get(type(operator), ()))
            if isinstance(operator, ast.Sub | ast.Div):
                yield from _other_means(node, variables)
                yield ast.BinOp(right, operator, left)
                yield ast.Call(ast.Name("abs", ast.Load()), [node], [])
        case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
            yield operand
        case ast.IfExp(_, one, other):
            yield from (one, other)
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.Call(ast.Name(word) | ast.Attribute(_, word) as called, arguments, keywords):
            yield from _other_means(node, variables)
            owner = [called.value] if isinstance(called, ast.Attribute) else []
            yield from [*arguments[:3], *owner] * (word in NEEDLESS)
            if word == "argsort":
                yield ast.parse(f"{ast.unparse(node)}[..., ::-1]", mode="eval").body
            if word == "len":  # a divisor may be some other count
                texts = (
                    text for name in variables for text in (name, f"{name}.sum()", f"{name}[-1]")
                )
                yield from (ast.parse(text, mode="eval").body for text in texts if text[0] != ".")
            if word == "searchsorted" and not keywords:
                yield ast.Call(called, arguments, [ast.keyword("side", ast.Constant("right"))])
            yield from _other_calls(node, word, [*owner, *arguments], variables)


def _other_means(node: ast.expr, variables: tuple[str, ...]) -> Iterator[ast.expr]:
    names = dict.fromkeys(
        n.id for n in ast.walk(node) if isinstance(n, ast.Name) and n.id in variables
    )
    if len(names) == 2:
        one, other = names
        yield from (_filled(mean, ast.Name(one, ast.Load()), other) for mean in MEANS)


def _other_calls(
    call: ast.Call, word: str, operands: list[ast.expr], variables: tuple[str, ...]
) -> Iterator[ast.expr]:
    called, arguments, keywords = call.func, call.args, call.keywords
    yield from (
        ast.Call(called, arguments, [k for k in keywords if k is not gone]) for gone in keywords
    )
    if len(arguments) == 2:
        yield ast.Call(called, arguments[::-1], keywords)
    if word in ("mean", "average", "sum") and not keywords and operands:
        x = operands[-1]
        yield from (_filled("np.average(x, weights=v)", x, name) for name in variables)
    if word in ("mean", "sum", "max", "min") and not keywords:
        axes = (ast.keyword("axis", ast.Constant(axis)) for axis in (0, 1))
        yield from (ast.Call(called, arguments, [axis]) for axis in axes)


def completions(node: ast.expr, variables: tuple[str, ...]) -> Iterator[ast.expr]:
    """For a value that is assigned, returned or divided by."""
    yield from (_filled(step, node) for step in STEPS)
    names = [name for name in variables if name.isidentifier()][: 2 * MOST_VARIABLES]
    yield from (_filled(step, node, name) for step in WITH_A_VARIABLE for name in names)


def _filled(template: str, x: ast.expr, variable: str = "") -> ast.expr:
    class Filling(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            given = {"x": x, "v": ast.Name(variable, ast.Load())}
            return (
                ast.parse(NUMPY, mode="eval").body if name.id == "np" else given.get(name.id, name)
            )

    filled: ast.expr = Filling().visit(ast.parse(template, mode="eval").body)
    return filled
