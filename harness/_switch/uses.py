"""Say of each use of scikit-learn what can take its place."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..properties import metrics
from .resolving import LIBRARY, Mention
from .shaking import shipped

KERNEL, CHECK, OTHER = STATUSES = ("kernel", "check", "other")
OF_METRICS = f"{LIBRARY}.metrics."
# The values of an option that every shipped kernel refuses.
REFUSED = {"average": "samples", "multi_class": "ovo"}
LONGEST_VALUE = 60


class Use(NamedTuple):
    file: Path
    line: int
    cell: int | None
    name: str
    status: str
    options: dict[str, str]  # as they are written. `**rest` has the key "**"
    why: str


def use_of(mention: Mention) -> Use:
    keywords = [*mention.meaning.keywords, *(mention.call.keywords if mention.call else ())]
    given = {keyword.arg or "**": keyword.value for keyword in keywords}
    parts = mention.meaning.dotted.split(".")
    name = next((part for part in parts if part[:1].isupper()), parts[-1])
    status, why = OTHER, ""
    if mention.meaning.dotted.startswith(OF_METRICS) and name in metrics.names():
        doubts = (
            _doubts(name, given, mention.call) if name in shipped() else iter(["no shipped kernel"])
        )
        why = next(doubts, "")
        status = CHECK if why else KERNEL
        why = why or "not called here, so its options are not known" * (
            not mention.call and not given
        )
    elif name in ("*", "metrics", LIBRARY):
        name = ".".join(parts[: -1 if name == "*" else None])
        why = "the module itself is imported or passed on"
    cell, line = mention.source.place(mention.line)
    options = {key: _written(value) for key, value in given.items()}
    return Use(mention.source.path, line, cell, name, status, options, why)


def _doubts(name: str, given: dict[str, ast.expr], call: ast.Call | None) -> Iterator[str]:
    """Why the shipped kernel may not cover the call."""
    parameters = shipped()[name].args
    taken = [each.arg for each in (*parameters.args, *parameters.kwonlyargs)]
    if call and sum(not isinstance(a, ast.Starred) for a in call.args) > len(parameters.args):
        yield "the kernel takes its options by keyword"
    for key, value in given.items():
        if key != "**" and key not in taken:
            yield f"the kernel takes no {key}"
        elif key in REFUSED and isinstance(value, ast.Constant) and value.value == REFUSED[key]:
            yield f"the kernel refuses {key}={REFUSED[key]!r}"
    for key, value in given.items():
        if key == "**":
            yield "could not tell which options are passed"
        elif key in REFUSED and not isinstance(value, ast.Constant):
            yield f"could not tell {key}, and the kernel refuses {REFUSED[key]!r}"


def _written(value: ast.expr) -> str:
    try:
        text = ast.unparse(value)
    except (RecursionError, ValueError):
        return "..."
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 3]}..."
