"""Turn a job, or a table of pyproject.toml, into what mutation proves."""

import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import metadata
from pathlib import Path

from .._job import Job
from .._outputs import SAVED
from .._reports.found import described, shown
from .._running import started
from .._switch.vendored import has_our_code
from ..engine.code.digests import checks_digest, digest
from ..engine.code.ownership import real_path
from ..engine.code.sources import source_files
from ..model.errors import CannotRun
from ..mutation.candidate import Candidate
from ..mutation.run.fate_cache import FateCache
from ..mutation.run.named_defects import applied
from ..properties import metrics
from .config import LEFT_AT_THE_SWITCH, Kernel
from .fingerprints import refuse_uncoverable

OF_NO_MUTANT = (
    *("accept", "waiver", "defects", "sources", "exclude"),
    *("json", "junit", "verbose", "fail_fast"),
)


def of_job(job: Job) -> Candidate:
    _import_for([job])
    start, vendored = partial(started, job), _vendored(_sources(job))
    return Candidate(
        0, job.target, job.options, start, described, against=job.against, vendored=vendored
    )


def of_kernels(
    kernels: Sequence[Kernel], asked: Sequence[Kernel], fresh: bool, is_reported: bool
) -> list[Candidate]:
    _import_for([kernel.job for kernel in asked])
    judges = {
        "metricgate's checks": checks_digest(),
        "the version of Python": sys.version,
        "the installed libraries": digest(_installed()),
    }
    candidates, names = [], list[tuple[str, str]]()
    for number, kernel in enumerate(kernels):
        job, is_asked = kernel.job, any(kernel is each for each in asked)
        names.append((job.target.text, job.metric))
        name = f"{job.metric}-{digest([names[-1], names.count(names[-1])])[:12]}"
        table = {key: value for key, value in kernel.table.items() if key not in OF_NO_MUTANT}
        settings, sources = (
            judges | {f"the table of {job.target.text}": digest(table)},
            _sources(job),
        )
        candidate = Candidate(
            number,
            job.target,
            job.options,
            partial(started, job),
            described,
            shown if is_reported else None,
            kernel.waiver,
            kernel.defects,
            kernel.accepted,
            LEFT_AT_THE_SWITCH,
            FateCache(job.target.project / SAVED / "mutants" / name, settings, fresh),
            list(_flaws(kernel)) if is_asked else [],
            is_asked,
            sources,
            job.against,
            is_recorded=True,
            vendored=_vendored(sources),
        )
        candidates.append(candidate)
    return candidates


def _sources(job: Job) -> frozenset[Path]:
    return frozenset(map(real_path, source_files(job.target)))


def _vendored(sources: frozenset[Path]) -> frozenset[Path]:
    return frozenset(filter(has_our_code, sources))


def _import_for(jobs: Sequence[Job]) -> None:
    """Once here, and not in each kernel's process."""
    for job in (job for job in jobs if job.metric in metrics.names()):
        metrics.load(job.metric)
    if any(job.data for job in jobs):
        importlib.import_module(".._tables.inputs", __package__)


def _installed() -> list[str]:
    """Any library may be one that a kernel calls."""
    return sorted({f"{each.name} {each.version}" for each in metadata.distributions()})


def _flaws(kernel: Kernel) -> Iterator[str]:
    project: Path = kernel.job.target.project
    looks: list[Callable[[], object]] = [partial(refuse_uncoverable, kernel)]
    looks += [partial(applied, defect, project) for defect in kernel.defects]
    if kernel.job.data:
        from .._tables.files import refuse_missing

        looks += [partial(refuse_missing, file.path) for file in kernel.job.data]
    for look in looks:
        try:
            look()
        except CannotRun as error:
            yield str(error)
