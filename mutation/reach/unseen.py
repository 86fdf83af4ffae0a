"""Code that a kernel may rest on, and that the gate can neither run nor break."""

import ast
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ...engine.code.footprint import Facts
from ...engine.code.imports import imported_names, module_file
from ...engine.code.ownership import real_path, shown
from ...engine.code.surroundings import CHILD, FAILED
from ...engine.code.targets import Target
from .choices import Choices
from .reached_code import Function, ReachedCode


class Unseen(NamedTuple):
    """It needs a waiver, and an entry in `sources`."""

    what: str
    file: Path | None = None  # if it is known which one


def unseen_code(target: Target, facts: Facts, loaded: Collection[Path]) -> Iterator[Unseen]:
    for file, error in {real_path(name): error for name, error in facts[FAILED]}.items():
        if file not in loaded:  # a later try may have succeeded
            said = error.replace(f"{target.project}/", "").partition("\n")[0]
            yield Unseen(f"{shown(file, target.project)} could not be imported ({said})", file)
    for [program] in facts[CHILD]:
        yield Unseen(f"it hands work to another process ({program})")


def passed_over(
    target: Target,
    code: ReachedCode,
    modules: Mapping[str, Path],
    reached: Collection[Function],
) -> Iterator[str]:
    """What top-level code may choose in place of what ran, such as an optional backend."""
    names = {real_path(file): name for name, file in modules.items()}
    choices = Choices(code)
    for file, name in choices.set_in_several_ways():
        yield f"another {name} in {shown(file, target.project)}"
    for file, name in choices.tables_of_code():
        yield f"perhaps an entry of {name} in {shown(file, target.project)}"
    for file, line in choices.within_a_line():
        yield f"perhaps a part of {shown(file, target.project)}:{line}"
    for file, line in choices.computed_imports():
        yield f"another module at {shown(file, target.project)}:{line}"
    for file, node in choices.offered():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and _never_ran(file, node, reached):
            yield f"{node.name} in {shown(file, target.project)}"
        name = names.get(file, "")
        package = name if file.stem == "__init__" else name.rpartition(".")[0]
        for module, _ in imported_names(node, package):
            if module not in modules and (other := module_file(module, target.roots)):
                yield shown(other, target.project)


def _never_ran(
    file: Path, node: ast.FunctionDef | ast.ClassDef, reached: Collection[Function]
) -> bool:
    """A class runs by its methods, if it has any."""
    has_code = any(isinstance(each, ast.FunctionDef) for each in ast.walk(node))
    return has_code and (file, node.name) not in {(f, n.partition(".")[0]) for f, n in reached}
