"""metricgate.lock.json: what a green gate covered, and whether it covers the present code."""

import hashlib
import json
import platform
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from glob import glob
from importlib import metadata
from pathlib import Path
from typing import Any

from .._outputs import CERTIFICATE
from ..engine.code.ownership import shown
from ..engine.code.sources import source_files
from ..engine.files import write_atomically
from ..model.errors import CannotRun
from .config import Kernel

NAME = CERTIFICATE
SCHEMA = 1
LIBRARIES = ("numpy", "scikit-learn", "metricgate")
HASHED = ("sources", "data", "catalogues")


def fingerprint(kernel: Kernel, also: Iterable[Path] = ()) -> dict[str, Any]:
    """Hashes of all that a verdict rests on. `also` holds the files that it was seen to use."""
    job, project = kernel.job, kernel.job.target.project
    sources = {*source_files(job.target), *_matching(kernel.sources, project), *also}
    written = [NAME, *map(str, kernel.reports.values())]
    files = {
        "sources": {
            file
            for file in sources
            if not any(fnmatchcase(shown(file, project), p) for p in (*kernel.exclude, *written))
        },
        "data": {project / file.path for file in job.data},
        "catalogues": set(kernel.catalogues),
    }
    return {
        "target": job.target.text,
        "metric": job.metric,
        "configuration": _digest(kernel.table),
    } | {
        kind: dict(sorted((shown(file, project), _hash(file)) for file in paths))
        for kind, paths in files.items()
    }


def write(project: Path, kernels: Sequence[dict[str, Any]], mutation: dict[str, Any]) -> None:
    document = {"schema": SCHEMA, "versions": versions(), "kernels": kernels, "mutation": mutation}
    text = json.dumps(document | {"digest": _digest(document)}, indent=2)
    write_atomically(project / NAME, text + "\n")


def read(project: Path) -> dict[str, Any] | str:
    """The certificate, or what is wrong with it."""
    try:
        document: dict[str, Any] = json.loads((project / NAME).read_bytes())
        if document["schema"] != SCHEMA:
            return f"{NAME} has schema {document['schema']!r}, which this release cannot read."
        if document.pop("digest") == _digest(document):
            return document
    except FileNotFoundError:
        return f"There is no {NAME}."
    except (LookupError, OSError, RecursionError, TypeError, ValueError):
        pass
    return f"{NAME} is damaged, or was edited by hand."


def changes(certified: Sequence[dict[str, Any]], kernels: Sequence[Kernel]) -> list[str]:
    """How the present code and configuration differ from the certified ones."""
    left, found = list(certified), []
    for kernel in kernels:
        job = kernel.job
        same = [
            old for old in left if (old["target"], old["metric"]) == (job.target.text, job.metric)
        ]
        same.sort(key=lambda old: old["configuration"] != _digest(kernel.table))
        if not same:
            found.append(f"{job.target.text} has not been gated as {job.metric}.")
            continue
        left.remove(same[0])
        now = fingerprint(kernel, (job.target.project / name for name in same[0]["sources"]))
        found += differences(same[0], now)
    found += [f"{old['target']} is no longer in pyproject.toml." for old in left]
    return list(dict.fromkeys(found))


def differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if old["configuration"] != new["configuration"]:
        yield f"The configuration of {new['target']} has changed."
    for kind in HASHED:
        for name in sorted(old[kind] | new[kind]):
            if new[kind].get(name) is None:
                yield f"{name} is gone."
            elif name not in old[kind]:
                yield f"{name} is new."
            elif old[kind][name] != new[kind][name]:
                yield f"{name} has changed."


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for library in LIBRARIES:
        found[library] = next((d.version for d in metadata.distributions(name=library)), "absent")
    return found


def _matching(patterns: Sequence[str], project: Path) -> Iterator[Path]:
    for pattern in patterns:
        # Unlike Path.glob, this leaves out hidden files and folders, such as .git.
        find = partial(glob, root_dir=project, recursive=True)
        paths = [project / name for name in find(pattern) + find(f"{pattern}/**")]
        yield from (path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def refuse_uncoverable(kernel: Kernel) -> None:
    """A certificate that hashes nothing of a kernel would pass whatever became of it."""
    target = kernel.job.target
    for pattern in kernel.sources:
        if not any(_matching([pattern], target.project)):
            raise CannotRun(f"In sources, {pattern!r} matches no file.")
    if not fingerprint(kernel)["sources"]:
        raise CannotRun(
            f"Cannot find the source of {target.text} in this folder or in src/. Name its file, as "
            'in "lib/mypkg/metrics.py:function", or list its files: sources = ["rust/"].'
        )


def stale_copies(used: Iterable[Path], hashes: dict[str, str]) -> Iterator[str]:
    """What ran may be an installed copy. It must then be the same as the source that is hashed."""
    for file in sorted(file for file in used if file.suffix == ".py"):
        twins = [name for name in hashes if Path(name).parts[-2:] == file.parts[-2:]]
        if twins and _hash(file) not in map(hashes.get, twins):
            yield f"an installed copy of {twins[0]} ran, and it differs. Install it again."


def _hash(file: Path) -> str | None:
    if not file.is_file():
        return None
    content = file.read_bytes()
    is_text = b"\0" not in content  # as git decides before it changes line endings
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
