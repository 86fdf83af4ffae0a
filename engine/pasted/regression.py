"""A test to paste, for each failure. It needs numpy and pytest, fails now and passes once fixed."""

import inspect
import os
import re
import textwrap
from collections.abc import Callable, Iterable
from importlib.machinery import PathFinder
from typing import Any, NamedTuple

import numpy as np

from ...model.case import Case
from ...model.observation import Call
from ..adapter import Convention
from ..code.targets import Target
from ..results import Failure, RegressionTest
from .assertions import assertion
from .literals import literal

LONGEST_LITERAL = 100  # a larger input is made by its recipe, if it has one


class Import(NamedTuple):
    """How a test reaches the function."""

    name: str
    lines: str
    expression: str

    @classmethod
    def of_target(cls, target: Target) -> "Import":
        head = target.attribute.partition(".")[0]
        imports, lines = "", f"from {target.module} import {head}"
        if target.file and not _is_importable(target):
            path = os.path.relpath(target.file, target.project)
            imports = "import runpy\n"
            lines = f"{head} = runpy.run_path({path!r})[{head!r}]"
        roots = [root for root in target.roots if PathFinder.find_spec(target.package, [str(root)])]
        if roots:
            folder = os.path.relpath(roots[0], target.project)
            imports, lines = f"{imports}import sys\n", f"sys.path.insert(0, {folder!r})\n{lines}"
        return cls(target.text, f"{imports}\n{lines}", target.attribute)

    @classmethod
    def of_function(cls, function: Callable[..., Any]) -> "Import":
        module, name = getattr(function, "__module__", None), getattr(function, "__qualname__", "")
        if not name or "<" in name:
            return cls(
                name or "function", "# Set `function` to the one that you checked.", "function"
            )
        if module in (None, "__main__"):
            return cls(name, "", name)
        return cls(f"{module}:{name}", f"from {module} import {name.partition('.')[0]}", name)


def _is_importable(target: Target) -> bool:
    """A lone file is run by its path, since its name may be no identifier, or another module's."""
    return bool(target.file and target.file.parent != target.roots[0])


def regression_test(
    check_id: str, failure: Failure, convention: Convention, subject: Import
) -> RegressionTest:
    case, names = failure.case, convention.suite.metric.arguments
    names = names[::-1] if convention.suite.options.swap else names
    call = convention.call(case)
    helpers: list[Callable[..., Any]] = [case.form] if case.form else []
    lines = _earlier_call(call, names, subject) if call.before else []
    if case.recipe and case.size > LONGEST_LITERAL:
        helpers.append(case.recipe.function)
        lines += _from_recipe(case, convention)
    else:
        lines += _assignments(call, names, refill=call.before)
    if case.form:
        lines += [f"{name} = {case.form.__name__}({name})" for name in _arrays(call, names)]
    invocation = _invocation(call, names, subject)
    later = _earlier_call(call, names, subject) if call.before else []
    lines += assertion(failure, invocation, list(_arrays(call, names)), convention, helpers, later)
    fixtures = "capfd" if any("capfd" in line for line in lines) else ""
    body = textwrap.indent("\n".join(lines), "    ")
    function = f"def test_{check_id.replace('.', '_')}({fixtures}):\n{body}"
    return RegressionTest(subject.lines, tuple(map(_source, helpers)), function)


def _source(helper: Callable[..., Any]) -> str:
    source = inspect.getsource(helper).strip()
    annotations = set(re.findall(r"\b(?:Any|Array)\b", source))
    return re.sub(r"(: | -> )(?:Any|Array)\b", "", source) if annotations else source


def _arrays(call: Call, names: Iterable[str]) -> dict[str, Any]:
    given = dict(zip(names, call.arguments, strict=False)) | dict(call.keywords)
    return {name: rows for name, rows in given.items() if isinstance(rows, np.ndarray)}


def _assignments(call: Call, names: tuple[str, ...], refill: Call | None = None) -> list[str]:
    buffers = dict(zip(names, refill.arguments, strict=False)) if refill else {}
    lines = []
    for name, rows in _arrays(call, names).items():
        same = name in buffers and (buffers[name].shape, buffers[name].dtype) == (
            rows.shape,
            rows.dtype,
        )
        lines.append(f"{name}{'[...]' if same else ''} = {literal(rows)}")
    return lines


def _earlier_call(call: Call, names: tuple[str, ...], subject: Import) -> list[str]:
    assert call.before
    return [*_assignments(call.before, names), _invocation(call.before, names, subject)]


def _from_recipe(case: Case, convention: Convention) -> list[str]:
    assert case.recipe
    truth, prediction = convention.suite.metric.arguments
    made = [truth, prediction, *list(case.arrays)[2:]]
    settings = ", ".join(f"{name}={literal(value)}" for name, value in case.recipe.settings.items())
    lines = [f"{', '.join(made)} = {case.recipe.function.__name__}({settings})"]
    if convention.suite.options.float32:
        lines += [f"{name} = {name}.astype(np.float32).astype({name}.dtype)" for name in made]
    shape = convention.handed(case).y_pred.shape
    if case.ensemble and len(shape) == 1:
        lines += [
            f"{name} = np.repeat({name}, {case.y_pred.shape[1]})"
            for name in made
            if name != prediction
        ]
    if shape != case.y_pred.shape:
        lines.append(f"{prediction} = {prediction}.reshape({shape})")
    return lines


def _invocation(call: Call, names: tuple[str, ...], subject: Import) -> str:
    keywords = [
        f"{name}={name if isinstance(value, np.ndarray) else literal(value)}"
        for name, value in call.keywords.items()
    ]
    return (
        f"{subject.expression}({', '.join([*names, *map(literal, call.arguments[2:]), *keywords])})"
    )
