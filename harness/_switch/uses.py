"""Say of each use of scikit-learn what can take its place."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..properties import metrics
from .bundling import shipped
from .literals import UNKNOWN, literal
from .mentions import Mention
from .refusals import ORDINARY, SPARSE, refusal, refused_data
from .resolving import LIBRARY

KERNEL, CHECK, OTHER = STATUSES = ("kernel", "check", "other")
OF_METRICS = f"{LIBRARY}.metrics."
NOT_CALLED = "could not tell how it is called, since it is not called here"
NEAR_SPARSE = "This file imports scipy.sparse, so it may need .toarray()"
LONGEST_VALUE = 60


class Use(NamedTuple):
    file: Path
    line: int
    cell: int | None
    name: str
    status: str
    options: dict[str, str]  # as they are written. `**rest` has the key "**"
    why: str

    @property
    def is_covered(self) -> bool:
        return self.status == KERNEL and not self.why


def use_of(mention: Mention) -> Use:
    parts, known = mention.meaning.dotted.split("."), metrics.names()
    name = next((part for part in parts if part[:1].isupper() or part in known), parts[-1])
    status, why = OTHER, ""
    if mention.meaning.dotted.startswith(OF_METRICS) and name in known:
        is_called = mention.is_called and name == parts[-1]  # and not `f1_score.__name__.upper()`
        status, why = _of_metric(name, mention._replace(is_called=is_called))
    elif name in ("*", "metrics", LIBRARY):
        name = ".".join(parts[: -1 if name == "*" else None])
        why = "the module itself is imported or passed on"
    options = {key: _written(value) for key, value in mention.keywords.items()}
    return Use(mention.file, mention.line, mention.cell, name, status, options, why)


def _of_metric(name: str, call: Mention) -> tuple[str, str]:
    """The status, and why the use is not known to be covered."""
    if name not in shipped():
        return CHECK, "no shipped kernel"
    if why := next(_against_options(name, call), ""):
        return CHECK, why
    if not call.is_called:
        return KERNEL, NOT_CALLED
    try:
        arguments = list(map(literal, call.arguments))
        keywords = {key: literal(value) for key, value in call.keywords.items()}
    except ValueError:
        return _of_unseen_data(name, call)
    if not (refused := refusal(name, arguments, keywords)):
        return KERNEL, ""
    if refused.is_shared:
        return KERNEL, "could not tell, since scikit-learn refuses these arguments too"
    return CHECK, f"the kernel refuses these arguments: {refused.message}"


def _against_options(name: str, call: Mention) -> Iterator[str]:
    """Why the shipped kernel may not take the call, whatever its data."""
    parameters = shipped()[name].args
    taken = [each.arg for each in (*parameters.args, *parameters.kwonlyargs)]
    if sum(not isinstance(each, ast.Starred) for each in call.arguments) > len(parameters.args):
        yield "the kernel takes its options by keyword"
    yield from (f"the kernel takes no {k}" for k in call.keywords if k not in (UNKNOWN, *taken))
    if UNKNOWN in call.keywords:
        yield "could not tell which options are passed"


def _of_unseen_data(name: str, call: Mention) -> tuple[str, str]:
    given = call.keywords
    constants = {key: node.value for key, node in given.items() if isinstance(node, ast.Constant)}
    # `pos_label` names a label of the data, which the ordinary rows may lack.
    options = {key: value for key, value in constants.items() if key != "pos_label"}
    if options and (refused := refusal(name, ORDINARY, options)) and not refused.is_shared:
        return CHECK, f"the kernel refuses these options: {refused.message}"
    if forms := refused_data(name, given):
        doubt = f"could not tell if it gets {' or '.join(forms)}, which the kernel refuses"
        return KERNEL, doubt + f". {NEAR_SPARSE}" * (SPARSE in forms and call.imports_sparse)
    for key, value in _lists(given):
        refused = refusal(name, ORDINARY, options | {key: value})
        if refused and not refused.is_shared:
            return KERNEL, f"could not tell, since on some data the kernel refuses this {key}"
    return KERNEL, ""


def _lists(given: dict[str, ast.expr]) -> Iterator[tuple[str, object]]:
    for key, node in given.items():
        with suppress(ValueError):
            if not isinstance(node, ast.Constant):
                yield key, literal(node)


def _written(value: ast.expr) -> str:
    try:
        text = ast.unparse(value)
    except (RecursionError, ValueError):
        return "..."
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 3]}..."
