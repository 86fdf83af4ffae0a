"""Tell a merge that refuses on purpose from one that crashes. This runs in the class's process."""

import dis
import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from .protocol import LIST, ONE, Methods

Batch = tuple[Sequence[Any], dict[str, Any]]
# What Python says when a merge is given a list for a shard, or a shard for a list.
MISFIT = {
    LIST: re.compile("^'list' object has no attribute|required positional argument"),
    ONE: re.compile("is not iterable|is not subscriptable|has no len|positional argument"),
}


class AlwaysRefuses(Exception):
    """The answer of `try_merges`. A result would be read as the metric's value."""


def try_merges(methods: Methods, new: Callable[[], Any], batches: Sequence[Batch]) -> None:
    """With shards that are alike, unlike and empty, and in each way that it may take them."""
    meant, misfits = list[Exception](), 0
    for way in methods.merge_ways:
        pairs = product([batches[:1], batches[1:], []], repeat=2)
        errors = [_error(methods, way, [_shard(methods, new, b) for b in pair]) for pair in pairs]
        if all(error and _is_meant(error, methods) for error in errors):
            meant += filter(None, errors)
        elif way in MISFIT and all(MISFIT[way].search(str(error)) for error in errors):
            misfits += 1
        else:
            return
    # Beside a misfit, the refusal may be no more than a guard against our other way of calling.
    if meant and not (misfits and any(_may_be_a_guard(error) for error in meant)):
        raise AlwaysRefuses


def _shard(methods: Methods, new: Callable[[], Any], batches: Sequence[Batch]) -> Any:
    shard = new()
    for arguments, keywords in batches:
        getattr(shard, methods.update)(*arguments, **keywords)
    return shard


def _error(methods: Methods, way: str, shards: list[Any]) -> Exception | None:
    given = shards if methods.merge_is_static else shards[1:]
    try:
        getattr(shards[0], methods.merge)(*([given] if way == LIST else given))
    except Exception as error:
        return error
    return None


def _is_meant(error: Exception, methods: Methods) -> bool:
    """It comes from a `raise` in the merge itself, which does not just reword another error."""
    if isinstance(error, NotImplementedError):
        return True
    last, depth = error.__traceback__, 0
    while last and last.tb_next:
        last, depth = last.tb_next, depth + 1
    if not last or error.__context__ or isinstance(error, AssertionError):
        return False
    code = last.tb_frame.f_code
    # Deeper down, it may be the merge of a base class, or one under a decorator.
    is_the_merge = depth == 1 or code.co_name == methods.merge
    return is_the_merge and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def _may_be_a_guard(error: Exception) -> bool:
    return not isinstance(error, RuntimeError) or bool(re.search(r"\blist\b", str(error)))
