"""A script: import every module of a package, and note each attempt to import one library."""

import importlib
import json
import pkgutil
import sys
import sysconfig
import traceback
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

LEFT_OUT = ("__main__", "tests", "conftest")
STANDARD = sysconfig.get_path("stdlib")


class Walker:
    """Every attempt is refused, so the answer is the same whether or not it is installed."""

    def __init__(self, package: str, library: str) -> None:
        self.package, self.library, self.top = package, library, package.partition(".")[0]
        self.found: dict[str, list[str]] = {"places": [], "errors": [], "absent": []}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name != self.library:
            return
        frames = [f for f in traceback.extract_stack()[:-1] if not f.filename.startswith("<")]
        frames = [f for f in frames if Path(f.filename).parent != Path(importlib.__file__).parent]
        frames = [f for f in frames if f.filename != __file__]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else self.package
        self.found["places"].append(place)
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def walk(self, name: str) -> None:
        attempts = len(self.found["places"])
        try:
            module = importlib.import_module(name)
        except (Exception, SystemExit) as error:
            if len(self.found["places"]) == attempts:
                self._note(name, error)
            return
        for each in pkgutil.iter_modules(getattr(module, "__path__", [])):
            if each.name not in LEFT_OUT:
                self.walk(f"{name}.{each.name}")

    def _note(self, name: str, error: BaseException) -> None:
        cause: BaseException | None = error
        while isinstance(cause, ImportError | RuntimeError) and not self._is_absent(cause):
            cause = cause.__cause__ or cause.__context__
        # If the package itself cannot be imported, then nothing was tried.
        if isinstance(cause, ModuleNotFoundError) and name != self.package:
            self.found["absent"].append(f"{name}, which needs {cause.name}")
        else:
            self.found["errors"].append(f"Importing {name} raised {type(error).__name__}: {error}")

    def _is_absent(self, error: BaseException) -> bool:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        return bool(missing and missing.partition(".")[0] not in sys.modules)


def compile_afresh(top: str) -> None:
    """A cached .pyc misses an edit made within the same second. Installed libraries keep theirs."""
    cached = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        is_library = self.path.startswith(STANDARD) or "-packages" in self.path
        if is_library and fullname.partition(".")[0] != top:
            return cached(self, fullname)
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]


if __name__ == "__main__":
    report, package, library, *sys.path[:] = sys.argv[1:]
    del sys.argv[1:]
    walker = Walker(package, library)
    compile_afresh(walker.top)
    sys.meta_path.insert(0, walker)
    walker.walk(package)
    Path(report).write_text(json.dumps(walker.found))
