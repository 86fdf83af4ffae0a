"""Hashes of the files that one kernel's proof rests on, and how two sets of them differ."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from glob import glob
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._outputs import CERTIFICATE
from ..engine.code.digests import WHOLE_ENVIRONMENT, digest, environment_digest, file_digest
from ..engine.code.files_used import is_source
from ..engine.code.imports import module_file
from ..engine.code.ownership import real_path, shown
from ..engine.code.sources import installed_as, source_files
from ..model.errors import CannotRun
from .config import KernelTable

if TYPE_CHECKING:
    from ..engine.code.footprint import Footprint
    from ..mutation.reach.unseen import Unseen

HASHED = ("sources", "data", "catalogues")
Fingerprint = dict[str, Any]


def fingerprint(
    kernel: KernelTable, also: Iterable[str] = (), around: Iterable[str] = ()
) -> Fingerprint:
    """`also` and `around` name the sources and the surroundings that only a run can reveal."""
    candidate, project = kernel.candidate, kernel.candidate.target.project
    found = {*candidate.files, *_matching(kernel.sources, project)}
    files = {
        "sources": {f for f in found if not is_left_out(kernel, f)} | {project / n for n in also},
        "data": {project / path for path in candidate.data_files},
        "catalogues": set(kernel.catalogues),
    }
    reference = candidate.against or candidate.definition
    against = reference and {"target": reference.text, "installed": installed_as(reference)}
    hashes = {
        kind: dict(sorted((shown(file, project), file_digest(file)) for file in paths))
        for kind, paths in files.items()
    }
    return {
        "target": candidate.target.text,
        "metric": candidate.metric,
        **({"against": against} if against else {}),
        "configuration": digest(kernel.table),
        **hashes,
        "surroundings": {name: _state(kernel, name) for name in sorted(around)},
    }


def again(kernel: KernelTable, old: Mapping[str, Any]) -> Fingerprint:
    """A module that it looked for in vain counts once the project has it."""
    target = kernel.candidate.target
    found = (module_file(name, target.roots) for name in old.get("missing", ()))
    new = [shown(file, target.project) for file in found if file and not is_left_out(kernel, file)]
    return fingerprint(kernel, [*old["sources"], *new], old.get("surroundings", ()))


def after_a_run(kernel: KernelTable, used: "Footprint", mutated: Collection[Path]) -> Fingerprint:
    """With all that it was seen to use. What cannot be hashed is listed as `uncovered`."""
    project = kernel.candidate.target.project
    named = partial(shown, project=project)
    excluded = {f for f in used.files if is_left_out(kernel, f) and real_path(f) not in mutated}
    kept = used.files - excluded
    inside = {f for f in kept if f.is_relative_to(project) and is_source(f, project)}
    sources = fingerprint(kernel, map(named, inside))["sources"]
    elsewhere = {file for file in kept - inside if not _twins(file, sources)}
    installed = {file for file in elsewhere if not is_source(file, project)}
    around = [
        *map(named, elsewhere - installed),
        *(named(place) for place in used.places if not is_left_out(kernel, place)),
        *(f"{named(folder)}/" for folder in used.listed),
    ]
    uncovered = [
        *(f"{named(file)} (exclude)" for file in excluded),
        *(f"{Path(*file.parts[-2:])} (installed, and not in sources)" for file in installed),
        *(f"{f.name} (the kernel writes it too)" for f in used.rewritten),
    ]
    names = (
        [WHOLE_ENVIRONMENT] if WHOLE_ENVIRONMENT in used.environment else sorted(used.environment)
    )
    return fingerprint(kernel, sources, around) | {
        "uncovered": sorted(uncovered),
        "environment": {"names": names, "digest": environment_digest(names)},
        "missing": sorted(used.missing),
    }


def unlisted(kernel: KernelTable, unseen: Iterable["Unseen"]) -> Iterator[str]:
    """What the gate cannot see must at least be hashed."""
    listed = set(map(real_path, _matching(kernel.sources, kernel.candidate.target.project)))
    for what, file in unseen:
        if not (file in listed if file else listed):
            which = "it" if file else "what that runs"
            yield f"{what}. Name {which} in `sources`, with a `waiver`."


def differences(old: Mapping[str, Any], new: Fingerprint) -> Iterator[str]:
    if old["configuration"] != new["configuration"]:
        yield f"The configuration of {new['target']} has changed."
    elif old.get("against") != new.get("against"):
        was, now = (each["against"]["installed"] or "the project's own" for each in (old, new))
        yield f"{new['against']['target']} was that of {was}, and is that of {now}."
    for kind in HASHED:
        for name in sorted(old[kind] | new[kind]):
            if new[kind].get(name) is None:
                yield f"{name} is gone."
            elif name not in old[kind]:
                yield f"{name} is new."
            elif old[kind][name] != new[kind][name]:
                yield f"{name} has changed."
    for name, state in old.get("surroundings", {}).items():
        if state != new["surroundings"][name] and name not in out_of_sight(new):
            yield f"{name} {'has changed' if state else 'is new'}."


def out_of_sight(now: Fingerprint) -> list[str]:
    """What lay outside the project and is not there now, as where only the project is cloned."""
    return [name for name, state in now["surroundings"].items() if not state and name[:3] == "../"]


def refuse_uncoverable(kernel: KernelTable) -> None:
    """A certificate that hashes nothing of a kernel would pass whatever became of it."""
    target = kernel.candidate.target
    for pattern in kernel.sources:
        if not any(_matching([pattern], target.project)):
            raise CannotRun(f"In sources, {pattern!r} matches no file.")
    own = [*source_files(target), *_matching(kernel.sources, target.project)]
    if all(is_left_out(kernel, file) for file in own):
        raise CannotRun(
            f"Cannot find the source of {target.text} in this folder or in src/. Name its file, as "
            'in "lib/mypkg/metrics.py:function", or list its files: sources = ["rust/"].'
        )


def stale_copies(used: Iterable[Path], project: Path, hashes: Mapping[str, str]) -> Iterator[str]:
    """What ran may be an installed copy. It must then be the same as the source that is hashed."""
    for file in sorted(used):
        is_elsewhere = not (file.is_relative_to(project) and is_source(file, project))
        twins = _twins(file, hashes) if is_elsewhere else []
        if twins and file_digest(file) not in map(hashes.get, twins):
            yield f"an installed copy of {twins[0]} ran, and it differs. Install it again."


def _twins(file: Path, names: Iterable[str]) -> list[str]:
    """The sources that are the same module, by the packages that hold it."""
    packages = takewhile(lambda folder: (folder / "__init__.py").exists(), file.parents)
    depth = 1 + max(1, len(list(packages)))
    same = [name for name in names if Path(name).parts[-depth:] == file.parts[-depth:]]
    return same if file.suffix == ".py" else []


def _state(kernel: KernelTable, name: str) -> str | None:
    """Of a folder that was listed, a link, or a file that may not exist."""
    project = kernel.candidate.target.project
    if not (path := project / name).exists():
        return None
    if name.endswith("/"):
        entries = (each for each in path.glob("[!.]*") if is_source(each, project))
        return digest(sorted(each.name for each in entries if not is_left_out(kernel, each)))
    if path.is_symlink():
        return digest([shown(real_path(path), project), file_digest(path)])
    return file_digest(path) or "a folder"


def is_left_out(kernel: KernelTable, file: Path) -> bool:
    patterns = (*kernel.exclude, CERTIFICATE, *map(str, kernel.reports.values()))
    return any(fnmatchcase(shown(file, kernel.candidate.target.project), each) for each in patterns)


def _matching(patterns: Sequence[str], project: Path) -> Iterator[Path]:
    for pattern in patterns:
        # Unlike Path.glob, this leaves out hidden files and folders, such as .git.
        find = partial(glob, root_dir=project, recursive=True)
        paths = [project / name for name in find(pattern) + find(f"{pattern}/**")]
        yield from (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
