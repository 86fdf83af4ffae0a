"""Turn a candidate, or a table of pyproject.toml, into a job for mutation."""

import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import metadata
from pathlib import Path

from .._candidate import Candidate
from .._outputs import SAVED
from .._reports.found import described, shown
from .._running import started
from .._switch.vendored import has_our_code
from ..engine.code.digests import checks_digest, digest
from ..engine.code.ownership import real_path
from ..engine.code.sources import source_files
from ..model.errors import CannotRun
from ..mutation.job import MutationJob
from ..mutation.run.fate_cache import FateCache
from ..mutation.run.named_defects import applied
from ..properties import metrics
from .config import LEFT_AT_THE_SWITCH, KernelTable
from .fingerprints import refuse_uncoverable

OF_NO_MUTANT = (
    *("accept", "waiver", "defects", "sources", "exclude"),
    *("json", "junit", "verbose", "fail_fast"),
)


def of_candidate(candidate: Candidate) -> MutationJob:
    _import_for([candidate])
    start, vendored = partial(started, candidate), _vendored(_sources(candidate))
    return MutationJob(
        0,
        candidate.target,
        candidate.options,
        start,
        described,
        against=candidate.against,
        vendored=vendored,
    )


def of_kernels(
    kernels: Sequence[KernelTable], asked: Sequence[KernelTable], fresh: bool, is_reported: bool
) -> list[MutationJob]:
    _import_for([kernel.candidate for kernel in asked])
    judges = {
        "metricgate's checks": checks_digest(),
        "the version of Python": sys.version,
        "the installed libraries": digest(_installed()),
    }
    jobs, names = [], list[tuple[str, str]]()
    for number, kernel in enumerate(kernels):
        candidate, is_asked = kernel.candidate, any(kernel is each for each in asked)
        names.append((candidate.target.text, candidate.metric))
        name = f"{candidate.stem}-{digest([names[-1], names.count(names[-1])])[:12]}"
        table = {key: value for key, value in kernel.table.items() if key not in OF_NO_MUTANT}
        settings, sources = (
            judges | {f"the table of {candidate.target.text}": digest(table)},
            _sources(candidate),
        )
        job = MutationJob(
            number,
            candidate.target,
            candidate.options,
            partial(started, candidate),
            described,
            shown if is_reported else None,
            kernel.waiver,
            kernel.defects,
            kernel.accepted,
            LEFT_AT_THE_SWITCH,
            FateCache(candidate.target.project / SAVED / "mutants" / name, settings, fresh),
            list(_flaws(kernel)) if is_asked else [],
            is_asked,
            sources,
            candidate.against,
            is_recorded=True,
            vendored=_vendored(sources),
        )
        jobs.append(job)
    return jobs


def _sources(candidate: Candidate) -> frozenset[Path]:
    return frozenset(map(real_path, source_files(candidate.target)))


def _vendored(sources: frozenset[Path]) -> frozenset[Path]:
    return frozenset(filter(has_our_code, sources))


def _import_for(candidates: Sequence[Candidate]) -> None:
    """Once here, and not in each kernel's process."""
    for candidate in (candidate for candidate in candidates if candidate.metric in metrics.names()):
        metrics.load(candidate.metric)
    if any(candidate.data for candidate in candidates):
        importlib.import_module(".._tables.inputs", __package__)


def _installed() -> list[str]:
    """Any library may be one that a kernel calls."""
    return sorted({f"{each.name} {each.version}" for each in metadata.distributions()})


def _flaws(kernel: KernelTable) -> Iterator[str]:
    project: Path = kernel.candidate.target.project
    looks: list[Callable[[], object]] = [partial(refuse_uncoverable, kernel)]
    looks += [partial(applied, defect, project) for defect in kernel.defects]
    if kernel.candidate.data:
        from .._tables.files import refuse_missing

        looks += [partial(refuse_missing, path) for path in kernel.candidate.data_files]
    for look in looks:
        try:
            look()
        except CannotRun as error:
            yield str(error)
