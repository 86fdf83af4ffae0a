"""Run the unbroken copy, and see which of the user's functions and files the kernel uses."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..engine.code.call_graph import CallGraph
from ..engine.code.opened_files import OpenedFiles, is_source
from ..engine.code.ownership import OwnCode, is_installed, real_path, shown, source_of
from ..engine.code.watch import TraceWatch, Watch
from ..engine.observe import Call
from ..engine.process.forks import Mark
from ..model.errors import CannotRun
from ..model.observation import Observation
from .subject import Subject, failures

Function = tuple[Path, str]
PLAIN_DECORATORS: list[list[str]] = [[], ["staticmethod"], ["classmethod"]]
STILL_SCIKIT_LEARN = "It calls scikit-learn's metrics, so this says little of a replacement."


class Reach(NamedTuple):
    functions: set[Function]  # that mutmut can mutate
    unreached: list[str]  # that it cannot, each with the reason
    modules: set[Path]
    read: set[Path]  # other files of the project that were opened
    libraries: list[str]  # modules to import before forking, so that no copy waits for them
    notes: list[str]


def baseline(subject: Subject, mark: Mark) -> Reach:
    """Only in a fork. It is loaded and called just as a broken copy is, and must pass."""
    target, own, before = subject.target, subject.target.own, set(sys.modules)
    files, watch = OpenedFiles(own.project), TraceWatch(own, log=None)
    sys.settrace(None)  # a debugger or coverage tool of the parent would keep the watch out
    with files:
        function = subject.load({})
    timed = subject.copy(function).trial.send

    def watched(call: Call) -> Observation:
        with files, watch:
            return timed(call)

    run = subject.run.of(watched)
    for inputs in (subject.glance(1), subject.passing):
        for check, failure in failures(run, inputs, mark):
            raise CannotRun(f"it fails {check.id} ({failure.kind})")
    graph = CallGraph(own, function, target.attribute, watch.entered.values(), importing=True)
    functions, unreached = _mutable(graph)
    compiled = graph.compiled | {shown(file, own.project) for file in files.linked}
    unreached = sorted([*unreached, *(f"{name} is compiled" for name in compiled)])
    modules = own.modules()
    nothing = [] if functions else [f"{target.attribute} has no Python source in this project"]
    return Reach(
        functions,
        unreached or nothing,
        {*modules.values(), *(file for file, _ in functions)},
        files.read,
        [name for name in sys.modules if name not in before and name not in modules],
        sorted(set(_notes(own, watch))),
    )


def _mutable(graph: CallGraph) -> tuple[set[Function], list[str]]:
    """The functions that mutmut can mutate, and why it cannot mutate each of the others."""
    functions: set[Function] = set()
    others: dict[Function, str] = {}
    for code, _ in graph.functions.values():
        if not (file := real_path(code.co_filename)).is_file():
            continue
        definition = _definitions(file).get(code.co_qualname)
        if definition and list(map(ast.unparse, definition.decorator_list)) in PLAIN_DECORATORS:
            functions.add((file, code.co_qualname))
        else:
            why = "is decorated" if definition else "is not a top-level def"
            others[file, code.co_qualname] = why
    return functions, [
        f"{name} in {shown(file, graph.own.project)} {why}"
        for (file, name), why in others.items()
        # A nested function is mutated with the one that holds it, or reported with it.
        if (holder := (file, name.partition(".<locals>")[0])) not in functions
        and (holder == (file, name) or holder not in others)
    ]


@cache
def _definitions(file: Path) -> dict[str, ast.FunctionDef]:
    """The functions that are where mutmut looks: at the top level, or in a class there."""
    body = ast.parse(source_of(file)).body
    scopes = [("", body), *((f"{c.name}.", c.body) for c in body if isinstance(c, ast.ClassDef))]
    return {
        prefix + node.name: node
        for prefix, nodes in scopes
        for node in nodes
        if isinstance(node, ast.FunctionDef)
    }


def _notes(own: OwnCode, watch: Watch) -> Iterator[str]:
    entered = watch.entered.values()
    for name, path in {(str(names.get("__name__")), code.co_filename) for code, names in entered}:
        file = real_path(path)
        is_library = is_installed(file) or not is_source(file) or name.startswith("metricgate")
        if name.startswith("sklearn.metrics"):
            yield STILL_SCIKIT_LEARN
        elif file.is_file() and not is_library and not own.has_file(name, file):
            yield (
                f"It calls {name}, which lies outside the project. That is not mutated, and a "
                "certificate covers it only if it is listed in sources."
            )
