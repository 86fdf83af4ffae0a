"""Prove that a package has let go of a dependency."""

import ast
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .engine.code.sources import imported_names

# Every attempt counts, so the answer is the same whether or not the library is installed.
IMPORT_ALL = """
import importlib, pkgutil, sys, traceback
package, library, *sys.path[:] = sys.argv[1:]

class Watch:
    def find_spec(self, name, path=None, target=None):
        if name == library:
            frames = [f for f in traceback.extract_stack() if not f.filename.startswith("<")]
            frames = [f for f in frames if f.filename != importlib.__file__] or [None]
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames[-1] else package
            print(f"{place} imports {library}", file=sys.stderr, flush=True)
            __import__("os")._exit(1)

def walk(name):
    for module in pkgutil.iter_modules(getattr(importlib.import_module(name), "__path__", [])):
        if module.name not in ("__main__", "tests", "conftest"):
            walk(f"{name}.{module.name}")

sys.meta_path.insert(0, Watch())
walk(package)
"""


def assert_never_imports(package: str, library: str = "sklearn") -> None:
    """Fails if any module of `package` imports `library`, even inside a function or a `try`."""
    __tracebackhide__ = True
    library = "sklearn" if library == "scikit-learn" else library
    if not all(part.isidentifier() for part in library.split(".")):
        raise ValueError(f"Give the name under which {library!r} is imported.")
    found = [
        f"{file}:{line} imports {name}"
        for file in _files(package)
        for name, line in imported_names(ast.parse(file.read_bytes(), file), package="")
        if name == library or name.startswith(f"{library}.")
    ]
    if found:
        raise AssertionError(found[0])
    # A cached .pyc misses an edit made within the same second, so the cache starts empty.
    with tempfile.TemporaryDirectory() as cache:
        python = [sys.executable, "-B", "-X", f"pycache_prefix={cache}"]
        command = [*python, "-c", IMPORT_ALL, package, library, *sys.path]
        fresh = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if fresh.returncode:
        raise AssertionError(f"Importing every module of {package}:\n{fresh.stderr}")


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
