"""The file that `vendor` writes, and how to tell that nobody has edited it."""

import ast
import hashlib
import json
import re
import textwrap
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from ..engine.code.ownership import real_path
from ..engine.files import write_atomically
from ..model.errors import CannotRun
from ..mutation.reach.statements import drop_docstrings
from .bundling import module_with, shipped

SEAL = "# Written by `metricgate vendor`. Checksum of the rest: {}\n"
SEALED = re.compile(re.escape(SEAL).replace(r"\{\}", "([0-9a-f]+)"))
HEAD = """\
#
{notice}
#
# It is generated, so your formatter and your linter should leave it alone.
# fmt: off
# ruff: noqa
\"\"\"Metric kernels from metricgate {version}. They need only numpy.\"\"\"

"""
TABLE = "[[tool.metricgate.kernel]]\ntarget = {}\nstrict = true"


def write(names: Sequence[str], path: Path) -> list[str]:
    """Gives all the kernels that the file now holds. Those that it held before stay."""
    if path.exists() and not is_as_written(path):
        is_ours = path.is_file() and SEAL[:30].encode() in path.read_bytes()
        why = "was edited since vendor wrote it" if is_ours else "was not written by vendor"
        raise CannotRun(f"{path} {why}, so it is left as it is. Move it, or choose another name.")
    held = list(dict.fromkeys([*names, *_kernels_in(_text(path))]))
    text = _unsealed(held)
    write_atomically(real_path(path), SEAL.format(_checksum(text)) + text)
    return held


def offered(path: Path) -> list[str]:
    """Its `__all__`. Another kernel may be there only as a helper."""
    return _offered(_text(path))


def tables(names: Sequence[str], path: Path) -> str:
    targets = (json.dumps(f"{path.as_posix()}:{name}", ensure_ascii=False) for name in names)
    return "\n\n".join(map(TABLE.format, targets))


def is_as_written(path: Path) -> bool:
    text = _text(path)
    seal = SEALED.match(text)
    return bool(seal and seal[1] == _checksum(text[seal.end() :]))


def has_our_code(path: Path) -> bool:
    """Other comments, docstrings or layout do not change what it computes."""
    if not SEALED.search(text := _text(path)):
        return False
    names = _kernels_in(text)
    return is_as_written(path) or (bool(names) and _code(text) == _code(_unsealed(names)))


def _unsealed(names: Sequence[str]) -> str:
    ours = metadata.distribution("metricgate")
    licence = ours.read_text("licenses/LICENSE")
    assert licence
    notice = textwrap.indent(licence.strip(), "# ", lambda line: True).replace("# \n", "#\n")
    return HEAD.format(notice=notice, version=ours.version) + module_with(names)


def _offered(text: str) -> list[str]:
    return re.findall(r"\w+", text.partition("__all__")[2].partition("]")[0])


def _kernels_in(text: str) -> list[str]:
    return [name for name in _offered(text) if name in shipped()]


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _code(text: str) -> str:
    drop_docstrings(tree := ast.parse(text))
    return ast.dump(tree)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
