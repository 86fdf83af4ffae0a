"""Prove that a package has let go of a dependency."""

import ast
import json
import subprocess
import sys
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path

from .engine.code.imports import imported_names

WALKER = Path(__file__).with_name("_import_walker.py")


def assert_never_imports(package: str, library: str = "sklearn") -> None:
    """Fails if any module of `package` imports `library`, even inside a function or a `try`."""
    __tracebackhide__ = True
    library = "sklearn" if library == "scikit-learn" else library
    if not all(part.isidentifier() for part in library.split(".")):
        raise ValueError(f"Give the name under which {library!r} is imported.")
    written, problems = dict[str, str](), list[str]()
    for file in _files(package):
        try:
            tree = ast.parse(file.read_bytes(), file)
        except (SyntaxError, ValueError) as error:
            problems.append(f"{file} cannot be read: {error}")
            continue
        for name, line in sorted(imported_names(tree, package=""), key=lambda pair: pair[1]):
            if name == library or name.startswith(f"{library}."):
                written.setdefault(f"{file}:{line}", name)
    walked = _walked(package, library)
    places = dict.fromkeys(walked["places"], library) | written
    problems = [*(f"{place} imports {name}" for place, name in places.items()), *problems]
    if problems := [*problems, *walked["errors"]]:
        raise AssertionError("\n".join(problems))
    if walked["absent"]:
        warnings.warn(f"Only the source was read of: {'; '.join(walked['absent'])}.", stacklevel=2)


def _walked(package: str, library: str) -> dict[str, list[str]]:
    """What a fresh interpreter meets when it imports every module."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [
            sys.executable,
            "-B",
            "-P",
            str(WALKER),
            str(report),
            package,
            library,
            *sys.path,
        ]
        fresh = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
        if report.exists():
            return dict(json.loads(report.read_bytes()))
    ended = f"Importing every module of {package} ended early:\n{fresh.stderr}"
    return {"places": [], "errors": [ended], "absent": []}


def _files(package: str) -> list[Path]:
    if not (spec := find_spec(package)):
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    if not spec.submodule_search_locations:
        return [Path(spec.origin)] if spec.origin and spec.origin.endswith(".py") else []
    return [
        file
        for folder in spec.submodule_search_locations
        for file in sorted(Path(folder).rglob("*.py"))
        if "tests" not in file.relative_to(folder).parts and file.name != "conftest.py"
    ]
