"""A test to paste, for each failure. It needs numpy and pytest, fails now and passes once fixed."""

import inspect
import os
import re
import textwrap
from collections.abc import Callable
from importlib.machinery import PathFinder
from typing import Any, NamedTuple

from ...model.case import DRAW, Case, a_row_for_each_draw
from ...model.recipe import Step
from ..adapter import Adapter
from ..code.targets import Target
from ..results import Failure, RegressionTest
from .assertions import assertion
from .helpers import picked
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
    check_id: str, failure: Failure, adapter: Adapter, subject: Import
) -> RegressionTest:
    case, script = failure.case, _Script(adapter, subject)
    form, before = case.delivery
    earlier = [*script.inputs(before), script.invocation(before)] if before else []
    lines = [*earlier, *script.inputs(case, refill=before)]
    if form:
        script.helpers.append(form)
        lines += [f"{name} = {form.__name__}({name})" for name in script.variables(case).values()]
    arrays = list(script.variables(case).values())
    lines += assertion(
        failure, script.invocation(case), arrays, adapter.options, script.helpers, earlier
    )
    fixtures = "capfd" if any("capfd" in line for line in lines) else ""
    body = textwrap.indent("\n".join(lines), "    ")
    function = f"def test_{check_id.replace('.', '_')}({fixtures}):\n{body}"
    return RegressionTest(subject.lines, tuple(map(_source, script.helpers)), function)


class _Script:
    """Writes the lines that make an input and call the function, and notes what they need."""

    def __init__(self, adapter: Adapter, subject: Import) -> None:
        self.adapter, self.subject = adapter, subject
        self.helpers: list[Callable[..., Any]] = []

    def variables(self, case: Case) -> dict[str, str]:
        """The name of each column in the test."""
        return {name: self.adapter.answers.metric.names.get(name, name) for name in case.arrays}

    def inputs(self, case: Case, refill: Case | None = None) -> list[str]:
        """`refill` is the input of an earlier call, whose buffers are used again if they fit."""
        arrays = self.adapter.handed(case).arrays
        buffers = self.adapter.handed(refill).arrays if refill else {}
        lines = self._recipe(case) if case.size > LONGEST_LITERAL else []
        is_made = bool(lines)
        for name, variable in self.variables(case).items():
            values, old = arrays[name], buffers.get(name)
            fits = old is not None and (old.shape, old.dtype) == (values.shape, values.dtype)
            made = f"data[{name!r}]" + "[:, None]" * (values.ndim > case.outline[name].ndim)
            lines.append(f"{variable}{'[...]' * fits} = {made if is_made else literal(values)}")
        return lines

    def invocation(self, case: Case) -> str:
        call, variables = self.adapter.call(case), self.variables(case)
        arguments = [variables[name] for name in self.adapter.positional if name in variables]
        arguments += map(literal, call.arguments[len(arguments) :])
        arguments += [f"{k}={variables.get(k) or literal(v)}" for k, v in call.keywords.items()]
        arguments += [f"{name}={literal(value)}" for name, value in call.constants.items()]
        invocation = f"{self.subject.expression}({', '.join(arguments)})"
        if not call.pick:
            return invocation
        self.helpers.append(picked)
        return f"picked({invocation}, {call.pick!r})"

    def _recipe(self, case: Case) -> list[str]:
        steps = list(case.recipe.steps) if case.recipe else []
        if steps and case.has_axis(DRAW) and not self.adapter.hands_draws:
            steps.append(Step(a_row_for_each_draw, {}))
        lines = []
        for place, step in enumerate(steps):
            self.helpers.append(step.function)
            settings = [f"{name}={literal(value)}" for name, value in step.settings.items()]
            given = ", ".join(["data"] * bool(place) + settings)
            lines.append(f"data = {step.function.__name__}({given})")
        return lines


def _source(helper: Callable[..., Any]) -> str:
    return re.sub(r"(: | -> )(?:Any|Array)\b", "", inspect.getsource(helper).strip())
