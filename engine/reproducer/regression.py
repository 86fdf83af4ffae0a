"""A test to paste, for each failure. It needs numpy and pytest, fails now and passes once fixed."""

import inspect
import os
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.machinery import PathFinder
from keyword import iskeyword
from typing import Any, NamedTuple

import numpy as np

from ...model.case import DRAW, Case, Form, a_row_for_each_draw
from ...model.feeding import REFILLED
from ...model.frame import Frame
from ...model.outcome import Demand
from ...model.recipe import Step
from ...properties.forms import with_numpy_options
from ..adapt.adapter import Adapter
from ..code.targets import Target
from ..observe import CALLERS, Call
from ..options import FRAME
from ..results import Failure, RegressionTest
from .assertions import assertion
from .calls import MOST_WRITTEN, call_lines, constructor, feeding_lines, of_update
from .helpers import picked
from .literals import literal
from .streams import fed, refill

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
    check_id: str, failure: Failure, adapter: Adapter, imported: Import
) -> RegressionTest:
    case, script = failure.case, _Script(adapter, imported)
    _, before, feeding = case.delivery
    earlier = []
    if before and not feeding:
        earlier = [*script.inputs(before), *script.calls(before, script.forms(before.delivered()))]
    lines = [*earlier, *script.inputs(case, refill=None if feeding else before)]
    arrays = list(script.variables(case).values())
    for each in () if feeding else script.forms(case):
        script.helpers.append(each)
        lines += [f"{name} = {each.__name__}({name})" for name in arrays]
    *calls, last = script.calls(case)
    if failure.demand is Demand.UNTOUCHED and adapter.packing == FRAME:
        [frame], _ = of_update(adapter, case, script.variables(case))
        lines, arrays = [*lines, f"frame = {frame}"], ["frame"]
        *calls, last = (line.replace(frame, "frame") for line in (*calls, last))
    if calls and not (failure.bound and not failure.expected):
        # Any of the calls may be the one that should raise, warn or end.
        calls, last = (
            ["def calls():", *(f"    {c}" for c in calls), f"    return {last}"],
            "calls()",
        )
    elif earlier and failure.bound and not (failure.probe or failure.got.is_number):
        calls, last = [*calls, f"kept = {last}", *earlier], "kept"
    lines += [*calls, *assertion(failure, last, arrays, adapter, script.helpers, earlier)]
    lines[:0] = ["import pandas as pd", ""] * any(type(v) is Frame for v in case.options.values())
    fixtures = "capfd" if any("capfd" in line for line in lines) else ""
    body = textwrap.indent("\n".join(lines), "    ")
    function = f"def test_{check_id.replace('.', '_')}({fixtures}):\n{body}"
    return RegressionTest(imported.lines, tuple(map(_source, script.helpers)), function)


def parameters_test(
    check_id: str, places: Mapping[str, int | None], adapter: Adapter, imported: Import
) -> RegressionTest:
    """Each of these names is a parameter, at its place if it has one."""
    listed = f"[*inspect.signature({imported.expression}{{}}).parameters.values()]"
    lines = ["import inspect", "", f"taken = {listed.format('')}"]
    if adapter.methods:
        lines.append(f"taken[:0] = {listed.format('.' + adapter.methods.update)}[1:]")
    for name, at in places.items():
        among = "taken" if at is None else f"taken[{at} : {at + 1}] if p.kind < p.KEYWORD_ONLY"
        lines.append(f"assert {name!r} in [p.name for p in {among}]")
    body = textwrap.indent("\n".join(lines), "    ")
    return RegressionTest(imported.lines, (), f"def test_{check_id.replace('.', '_')}():\n{body}")


class _Script:
    """Writes the lines that make an input and call the function, and notes what they need."""

    def __init__(self, adapter: Adapter, imported: Import) -> None:
        self.adapter, self.imported = adapter, imported
        self.converter = adapter.converter
        packers: dict[str, Callable[..., Any]] = {FRAME: adapter.packer, **CALLERS}
        self.helpers = [packers[adapter.packing]] if adapter.packing in packers else []

    def variables(self, case: Case) -> dict[str, str]:
        """The name of each column in the test."""
        taken = (
            "data",
            "np",
            "pytest",
            "result",
            "a",
            "b",
            "c",
            self.imported.expression.partition(".")[0],
        )
        shown = {name: self.adapter.oracle.metric.names.get(name, name) for name in case.arrays}
        words = {name: re.sub(r"\W|^(?=\d)", "_", text) for name, text in shown.items()}
        return {k: f"{v}_" if v in taken or iskeyword(v) else v for k, v in words.items()}

    def forms(self, case: Case) -> list[Form]:
        """What each column goes through."""
        every = (case.delivery.form, self.adapter.spread, self.converter)
        return [form for form in every if form and form is not with_numpy_options]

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

    def calls(self, case: Case, forms: Sequence[Form] = ()) -> list[str]:
        """The last line is the expression that gives the result."""
        call, variables = self.adapter.call(case), self.variables(case)
        for form in forms:
            self.helpers.append(form)
            variables = {name: f"{form.__name__}({v})" for name, v in variables.items()}
        if call.feeding and len(call.feeding.spans(case.rows)) > MOST_WRITTEN:
            lines = self._loop(case, call)
        elif call.feeding:
            self.helpers += [refill] * (REFILLED in call.feeding.twists)
            lines = feeding_lines(
                self.adapter, self.imported.expression, case, partial(self._batch, case)
            )
        else:
            lines = call_lines(self.adapter, self.imported.expression, case, variables)
        if call.pick:
            self.helpers.append(picked)
            lines[-1] = f"picked({lines[-1]}, {call.pick!r})"
        return lines

    def _batch(self, case: Case, of: Case, name: str, rows: slice | str) -> str:
        """A copy of these rows of one column, as the function is handed it."""
        if of is not case:
            values = self.adapter.handed(of).arrays[name]
            text = literal(values if isinstance(rows, str) else values[rows])
        else:
            span = rows if isinstance(rows, str) else f"{rows.start}:{rows.stop}"
            text = f"{self.variables(case)[name]}[{span}].copy()"
        for form in self.forms(case):
            self.helpers.append(form)
            text = f"{form.__name__}({text})"
        return text

    def _loop(self, case: Case, call: Call) -> list[str]:
        assert call.feeding and call.methods
        self.helpers += [refill, fed]
        edges = [span.start for span in call.feeding.spans(case.rows)]
        is_even = len(set(np.diff(edges))) == 1
        starts = f"*range(0, {edges[-1] + 1}, {edges[1]})" if is_even else str(edges)[1:-1]

        def batch(of: Case) -> str:
            columns = {name: self._batch(case, of, name, "start:stop") for name in of.arrays}
            arguments, keywords = of_update(self.adapter, of, columns)
            named = ", ".join(f"{name!r}: {value}" for name, value in keywords.items())
            return f"([{', '.join(arguments)}], {{{named}}})"

        methods = {k: v for k, v in call.methods._asdict().items() if k != "settings"}
        new = constructor(self.adapter, self.imported.expression, case)
        other = f" + [{batch(case.delivery.before)}]" if case.delivery.before else ""
        actions = [tuple(action) for action in call.feeding.actions(case.rows)]
        by_row = f", call={CALLERS[call.packing].__name__}" if call.packing in CALLERS else ""
        return [
            f"edges = [{starts}, {case.rows}]",
            f"batches = [{batch(case)} for start, stop in zip(edges, edges[1:])]{other}",
            f"methods = {methods}",
            f"fed(lambda: {new}, methods, batches.__getitem__, {actions}{by_row})",
        ]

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
