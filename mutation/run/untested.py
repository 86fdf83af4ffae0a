"""Statements of a kernel that no input ran, and that mutation cannot point to either."""

import ast
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ...engine.code.ownership import real_path, shown
from ..make.mutants import Mutant
from .sandbox import Sandbox

# These can give no wrong number, or hold others that count.
HARMLESS = (ast.Raise, ast.Pass, ast.Try, ast.With, ast.Global, ast.Nonlocal)


def untested_lines(
    sandbox: Sandbox, everyone: Sequence[Sandbox], mutants: Sequence[Mutant]
) -> Iterator[str]:
    """A line of a shared helper is tested if any kernel ran it."""
    reach, missed = sandbox.checked.reach, {each: _missed(each) for each in everyone}
    for file, function, line in sorted(missed[sandbox]):
        sharing = (each for each in everyone if (file, function) in each.checked.reach.functions)
        if (
            file in reach.sources
            and file not in sandbox.job.vendored
            and all((file, function, line) in missed[each] for each in sharing)
            and not any(mutant.file == file and line in mutant.lines for mutant in mutants)
            and line in _statements(reach.sources[file])
        ):
            yield f"{shown(file, sandbox.job.target.project)}:{line}"


def unfinished_tries(sandbox: Sandbox) -> Iterator[str]:
    """Each `try` that fell back on a handler in every call. Elsewhere it may run to its end."""
    real = cache(real_path)
    paths = {each.lines for each in sandbox.checked.inputs if each.lines is not None}
    for file, source in sandbox.checked.reach.sources.items():
        tries = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Try)]
        ran = [{n for name, n in path if real(name) == file} for path in paths if tries]
        for node in tries:
            handlers = {line for handler in node.handlers for line in _lines(handler.body)}
            entered = [lines for lines in ran if not lines.isdisjoint(_lines(node.body))]
            if entered and all(lines & handlers for lines in entered):
                place = f"{shown(file, sandbox.job.target.project)}:{node.lineno}"
                yield f"perhaps the end of the try at {place}"


def _lines(block: Sequence[ast.stmt]) -> range:
    return range(block[0].lineno, (block[-1].end_lineno or 0) + 1)


def _missed(sandbox: Sandbox) -> set[tuple[Path, str, int]]:
    project = sandbox.job.target.project
    return {
        (real_path(project / each.file), each.function.partition(".<locals>")[0], line)
        for each in sandbox.checked.result.unreached or ()
        for line in each.lines
    }


def _statements(source: str) -> set[int]:
    nodes = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    return {node.lineno for node in nodes if not isinstance(node, HARMLESS)}
