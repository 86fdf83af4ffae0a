"""What a kernel rests on. The certificate, `gate --check` and the kept fates all go by this."""

import operator
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from .digests import digest, environment_digest, file_digest
from .files_used import LINK, LISTED, LOADED, LOOKED_AT, READ, WRITTEN, as_named, is_source
from .ownership import OwnCode, real_path, shown
from .surroundings import ENVIRONMENT, MISSING
from .trail import MODULE, Fact

Facts = Mapping[str, list[tuple[str, ...]]]  # by kind


class Footprint(NamedTuple):
    """In the project or not."""

    modules: dict[str, Path]  # the user's own, that it loaded
    files: frozenset[Path]  # that it imported, read or looked at
    read: frozenset[Path]  # those that it opened, and that are no module's
    places: frozenset[Path]  # links that it followed, and files that it did not find
    listed: frozenset[Path]  # folders
    rewritten: frozenset[Path]  # files that it writes as well as reads
    environment: frozenset[str]  # the variables that it read
    missing: frozenset[str]  # modules that it looked for in vain
    # Of the files whose code has been read, only the part that the kernel reaches counts.
    sources: frozenset[Path] = frozenset()
    code: Mapping[str, str] = {}  # digests of that part, by file and by function

    @classmethod
    def of(cls, facts: Facts, own: OwnCode) -> "Footprint":
        every = modules_in(facts, own)
        modules = {name: f for name, f in every.items() if own.has_file(name, real_path(f))}
        imported = {f for name, f in every.items() if name in modules or is_outside(name, f, own)}
        read, loaded, written, listed, links, looked = (
            {Path(name) for [name] in facts[use]}
            for use in (READ, LOADED, WRITTEN, LISTED, LINK, LOOKED_AT)
        )
        opened = (read | loaded) - written - {*every.values()}
        read |= {file for file in looked if own.project in file.parents}
        files = frozenset(filter(Path.is_file, (read - written) | loaded | imported))
        absent = {file for file in read - written if not file.exists()}
        return cls(
            modules,
            files,
            frozenset(filter(Path.is_file, opened)),
            frozenset(file for file in absent | links if file.is_relative_to(own.project)),
            frozenset(filter(Path.is_dir, listed)),
            frozenset(filter(Path.is_file, read & written)) - files,
            frozenset(name for [name] in facts[ENVIRONMENT]),
            frozenset(name for [name] in facts[MISSING]),
        )

    def with_that_of(self, other: "Footprint", whose: str) -> "Footprint":
        """The other's files count whole."""
        code = {f"{whose} {name}": each for name, each in other.code.items()}
        other = other._replace(sources=frozenset(), code=code)
        return Footprint(*map(operator.or_, self, other))

    def digests(self, project: Path) -> dict[str, str]:
        """Of each part, under a name that a report can show."""
        whole = (file for file in sorted(self.files) if file.resolve() not in self.sources)
        folders = {each: sorted(f.name for f in each.glob("*.*")) for each in sorted(self.listed)}
        return {
            **{shown(file, project): str(file_digest(file)) for file in whole},
            **{f"the folder {shown(f, project)}": digest(names) for f, names in folders.items()},
            **{f"the variable {n}": environment_digest([n]) for n in sorted(self.environment)},
            **self.code,
        }

    def changed_since(self, moment: float) -> list[Path]:
        now = time.time()
        return sorted(f for f in self.files if not f.exists() or moment < f.stat().st_mtime <= now)


def by_kind(facts: Iterable[Fact]) -> Facts:
    found = defaultdict[str, list[tuple[str, ...]]](list)
    for kind, *rest in sorted(facts):
        found[kind].append(tuple(rest))
    return found


def modules_in(facts: Facts, own: OwnCode) -> dict[str, Path]:
    """All that were loaded from a file, those of libraries too."""
    return {name: as_named(file, own.project) for name, file in facts[MODULE] if file}


def is_outside(module: str, file: Path, own: OwnCode) -> bool:
    """For a module that is not the project's: whether it is the user's all the same."""
    return module.partition(".")[0] != "metricgate" and is_source(file, own.project)
