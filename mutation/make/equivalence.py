"""Mutants that are equivalent by Python's or numpy's own rules, from numpy 1.26 on.

A rule that hides a real change is a false green, so each must hold for every input.
"""

import ast
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .syntax import Def, Module, Pair, bind, changed, difference

# A leading dot marks a method, which is taken for that of an array, a pandas object or a dict.
# Only the defaults that the rules may rely on are listed.
SIGNATURES = {
    "numpy.zeros numpy.ones numpy.empty numpy.identity": "_, /, dtype=None",
    "numpy.eye": "_, /, M=None, k=0, dtype=None",
    "numpy.array": "_, /, dtype=None, *, copy=True, ndmin=0",
    "numpy.asarray numpy.asanyarray numpy.ascontiguousarray": "_, /, dtype=None",
    "numpy.sum numpy.prod numpy.mean numpy.cumsum numpy.cumprod numpy.min numpy.max numpy.any "
    "numpy.all numpy.argmin numpy.argmax numpy.median numpy.nansum numpy.nanmean "
    "numpy.count_nonzero numpy.squeeze numpy.flip": "_, /, axis=None",
    "numpy.std numpy.var": "_, /, axis=None, *, ddof=0",
    "numpy.average": "_, /, axis=None, weights=None, returned=False",
    "numpy.concatenate numpy.stack numpy.add.reduce numpy.add.accumulate "
    "numpy.maximum.accumulate numpy.minimum.accumulate": "_, /, axis=0",
    "numpy.add.reduceat": "_, indices, /, axis=0",
    "numpy.sort numpy.argsort": "_, /, axis=-1, kind=None",
    "numpy.diff": "_, /, n=1, axis=-1",
    "numpy.searchsorted": "_, v, /, side='left'",
    "numpy.digitize": "_, bins, /, right=False",
    "numpy.bincount": "_, /, weights=None, minlength=0",
    "numpy.unique": "_, /, return_index=False, return_inverse=False, return_counts=False",
    "numpy.isclose numpy.allclose": "_, b, /, rtol=1e-5, atol=1e-8, equal_nan=False",
    "numpy.array_equal": "_, b, /, equal_nan=False",
    "numpy.linspace": "_, stop, /, num=50, endpoint=True",
    "numpy.quantile numpy.percentile": "_, q, /, axis=None, *, method='linear'",
    "numpy.nan_to_num": "_, /, copy=True, nan=0.0",
    "numpy.ravel": "_, /, order='C'",
    "numpy.reshape": "_, sizes, /",
    "scipy.stats.rankdata": "_, /, method='average'",
    ".astype": "dtype",
    ".reshape": "*sizes",
    ".sort .argsort": "*, kind=None",
    ".searchsorted": "_, /, side='left'",
    ".rank": "*, method='average', ascending=True",
    ".sort_values": "*_, ascending=True",
    ".clip": "_, upper=None, /",
    "builtins.float numpy.float64 numpy.float32": "text, /",
    "builtins.sorted": "_, /, *, key=None, reverse=False",
    "builtins.enumerate builtins.sum": "_, /, start=0",
    "builtins.zip": "*_, strict=False",
    "typing.cast typing_extensions.cast": "typ, val",
    "warnings.warn": "message, category=None, stacklevel=1",
}
FLOAT64 = ("builtins.float", "numpy.float64", "numpy.double")
FLOAT64_CODES = ("float64", "float", "f8")
FLOAT64_BY_DEFAULT = ("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.eye", "numpy.identity")
SORTS = ("numpy.sort", "numpy.argsort", ".sort", ".argsort")
# Not `copy`, `keepdims` or sorted's `reverse`, which refuse None or give it another meaning.
FLAGS = {
    "numpy.unique": ("return_index", "return_inverse", "return_counts"),
    "numpy.isclose": ("equal_nan",),
    "numpy.allclose": ("equal_nan",),
    "numpy.array_equal": ("equal_nan",),
    "numpy.average": ("returned",),
    "numpy.linspace": ("endpoint",),
    "numpy.digitize": ("right",),
    "builtins.zip": ("strict",),
}
SAME_VALUE = "the literal keeps its value"  # as 1e300 does when 1 is added
NO_LITERAL = object()


class Argument(NamedTuple):
    """The one parameter of a known function to which the mutant gives another value."""

    callee: str
    name: str
    old: ast.expr
    new: ast.expr


class Site(NamedTuple):
    module: Module
    old: ast.AST
    new: ast.AST
    own: Def | None = None  # the function of this file that is called
    same_arguments: bool = False
    argument: Argument | None = None


def _default(site: Site) -> bool:
    return site.same_arguments


def _float64(site: Site) -> bool:
    match site.argument:
        case (callee, "dtype", old, ast.Constant(value=None)):
            is_float64 = site.module.dotted(old) in FLOAT64 or _literal(old) in FLOAT64_CODES
            return is_float64 and callee in (*FLOAT64_BY_DEFAULT, ".astype")
    return False


def _float_case(site: Site) -> bool:
    match site.argument:
        case ("builtins.float" | "numpy.float64" | "numpy.float32", "text", old, new):
            return _differ_in_case(old, new)
    return False


def _sort_case(site: Site) -> bool:
    match site.argument:
        case (callee, "kind", old, new) if callee in SORTS:
            return _differ_in_case(old, new)
    return False


def _quicksort(site: Site) -> bool:
    match site.argument:
        case ("numpy.sort" | "numpy.argsort", "kind", old, ast.Constant(value=None)):
            return _literal(old) == "quicksort"
    return False


def _negative_size(site: Site) -> bool:
    match site.argument, site.module.parents[site.old]:
        case ("numpy.reshape" | ".reshape", "sizes", sizes, _), ast.UnaryOp(op=ast.USub()) as size:
            while isinstance(sizes, ast.Tuple | ast.List) and len(sizes.elts) == 1:
                sizes = sizes.elts[0]
            is_size = size in getattr(sizes, "elts", [sizes])
            return is_size and (_literal(site.old), _literal(site.new)) == (1, 2)
    return False


def _falsy_flag(site: Site) -> bool:
    if _literal(site.old) is not False or _literal(site.new) is not None:
        return False
    match site.argument, site.module.parents[site.old]:
        case (callee, name, old, _), _ if old is site.old:
            if not site.own:
                return name in FLAGS.get(callee, ())
            reads = site.module.reads(name, site.own.args)
        case _, ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            reads = site.module.reads(name, site.old)
        case _:
            return False
    # `flag |= ...` reads it too, and None refuses that.
    stores = (site.module.parents[store] for store in site.module.bindings.get(name, []))
    is_updated = any(isinstance(store, ast.AugAssign) for store in stores)
    return bool(reads) and not is_updated and all(map(site.module.is_truth_test, reads))


def _range_start(site: Site) -> bool:
    match site.old, site.new:
        case ast.Call(args=[ast.Constant(value=int(0)), stop]) as old, ast.Call(args=[kept]) as new:
            is_range = site.module.dotted(old.func) == "builtins.range"
            return is_range and _same(old.func, new.func) and _same(stop, kept)
    return False


def _cast(site: Site) -> bool:
    match site.argument:
        case ("typing.cast" | "typing_extensions.cast", "typ", old, ast.Constant()):
            return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(old))
    return False


def _stacklevel(site: Site) -> bool:
    match site.argument:
        case ("warnings.warn", "stacklevel", ast.Constant(int()), ast.Constant(int())):
            return True
    return False


def _user_warning(site: Site) -> bool:
    match site.argument:
        case ("warnings.warn", "category", old, ast.Constant(value=None)):
            return site.module.dotted(old) == "builtins.UserWarning"
    return False


RULES: dict[str, Callable[[Site], bool]] = {
    "the argument has its default value": _default,
    "a dtype of None means float64 here": _float64,
    "float() ignores case": _float_case,
    "numpy ignores the case of a sort's kind": _sort_case,
    "quicksort is numpy's default": _quicksort,
    "reshape infers any negative size": _negative_size,
    "the flag is only tested for truth": _falsy_flag,
    "a range starts at 0 by default": _range_start,
    "typing.cast ignores its type": _cast,
    "stacklevel only says where a warning is shown": _stacklevel,
    "UserWarning is the default category": _user_warning,
}


def rule_for(module: Module, path: list[Pair]) -> str:
    """The name of the rule by which a change is none, or "". The path is from `difference`."""
    if not path:
        return SAME_VALUE
    site = _site(module, path)
    return next((name for name, holds in RULES.items() if holds(site)), "")


def _site(module: Module, path: list[Pair]) -> Site:
    site = Site(module, *path[0])
    calls = ((a, b) for a, b in path if isinstance(a, ast.Call) and isinstance(b, ast.Call))
    if not (pair := next(calls, None)) or not _same(pair[0].func, pair[1].func):
        return site
    function = pair[0].func
    own = module.function(function.id) if isinstance(function, ast.Name) else None
    callee = module.dotted(function)
    if isinstance(function, ast.Attribute) and not callee:
        is_own_method = any(isinstance(b, Def) for b in module.bindings.get(function.attr, []))
        callee = "" if is_own_method else f".{function.attr}"
    if not (parameters := own.args if own else _signatures().get(callee)):
        return site
    old, new = (bind(parameters, call) for call in pair)
    if old is None or new is None:
        return site
    match changed(parameters, old, new):
        case []:
            return site._replace(same_arguments=True)
        case [name] if name in old and name in new:
            return site._replace(own=own, argument=Argument(callee, name, old[name], new[name]))
    return site


@cache
def _signatures() -> dict[str, ast.arguments]:
    signatures: dict[str, ast.arguments] = {}
    for names, parameters in SIGNATURES.items():
        [stub] = ast.parse(f"def stub({parameters}, **others): ...").body
        assert isinstance(stub, ast.FunctionDef)
        signatures |= dict.fromkeys(names.split(), stub.args)
    return signatures


def _literal(node: ast.AST) -> object:
    return node.value if isinstance(node, ast.Constant) else NO_LITERAL


def _differ_in_case(old: ast.expr, new: ast.expr) -> bool:
    match old, new:
        case ast.Constant(str(one)), ast.Constant(str(other)):
            return one.isascii() and one.lower() == other.lower()
    return False


def _same(one: ast.AST, other: ast.AST) -> bool:
    return not difference(one, other)
