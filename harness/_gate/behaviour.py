"""Whether each kernel still does what it did when it was gated. Hashes alone cannot tell."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from ..engine.code.digests import environment_digest
from ..engine.options import Options
from ..engine.process.channel import cores
from ..engine.process.isolation import Isolated
from ..engine.process.traced import Traced
from ..engine.storage import recorded
from ..model.errors import CannotRun, NotInstalled
from . import project_calls
from .certificate import Entry
from .config import LEFT_AT_THE_SWITCH, KernelTable
from .coverage import Standing
from .fingerprints import is_left_out

ONLY_HASHES = "only its hashes were compared"


def as_they_run(standings: Sequence[Standing]) -> list[Standing]:
    """With what comes of repeating each kernel's recorded calls, and of reading the project's."""
    found: list[Standing] = []
    for start in range(0, len(standings), cores()):
        with ExitStack() as stack:  # the processes start side by side
            some = standings[start : start + cores()]
            runners = [_started(each, stack) for each in some]
            found += map(_looked_at, some, runners)
    fitting = project_calls.fits([(each.kernel, each.entry or {}) for each in found])
    return [
        each._replace(
            problems=[
                *each.problems,
                *(f"{each.kernel.candidate.target.text}: {c}." for c in fit.broken),
            ],
            limits=[*each.limits, *fit.limits],
        )
        for each, fit in zip(found, fitting, strict=True)
    ]


def _started(standing: Standing, stack: ExitStack) -> Traced | None:
    kernel, entry = standing.kernel, standing.entry
    if standing.problems or not entry or "calls" not in entry:
        return None
    target = kernel.candidate.target
    return stack.enter_context(closing(Traced(target, target.text, _as_gated(kernel, entry))))


def _as_gated(kernel: KernelTable, entry: Entry) -> Options:
    hidden = () if entry["needs_scikit_learn"] else LEFT_AT_THE_SWITCH
    return replace(kernel.candidate.options, without=[*kernel.candidate.options.without, *hidden])


def _looked_at(standing: Standing, runner: Traced | None) -> Standing:
    kernel, entry, candidate = standing.kernel, standing.entry, standing.kernel.candidate
    if standing.problems or not entry:
        return standing
    problems, limits = list[str](), list[str]()
    try:
        if not runner:
            limits.append(f"{ONLY_HASHES}, since an earlier release gated it and recorded no calls")
        else:
            seen = recorded.repeated(entry["calls"], runner, candidate.target, candidate.options)
            problems = [*_other_files(kernel, entry, seen), *_moved(entry, seen)]
            if not problems and (doubt := _doubt(entry, seen)):
                problems = _failures(kernel, entry, doubt)
                limits.append(f"{doubt}, so its checks were run again, but not its mutants")
    except NotInstalled as error:
        limits.append(f"{ONLY_HASHES}, since it cannot run here ({error})")
    except CannotRun as error:
        problems = [f"cannot be run: {error}"]
    named = [f"{candidate.target.text} {problem}" for problem in problems]
    return standing._replace(problems=named, limits=[*standing.limits, *limits])


def _other_files(kernel: KernelTable, entry: Entry, seen: recorded.Seen) -> Iterator[str]:
    """Modules go by their names, since the same one may be loaded from an installed copy."""
    then, known = entry["loaded"], {*entry["sources"], *entry["surroundings"], *entry["read"]}
    new = [file or name for name, file in seen.modules.items() if name not in then]
    new += [file for file in (*seen.modules.values(), *seen.read) if file and file not in known]
    gone = [file or name for name, file in then.items() if name not in seen.modules]
    for names, words in ((new, "now loads"), (gone, "no longer loads")):
        for name in dict.fromkeys(names):
            if not is_left_out(kernel, kernel.candidate.target.project / name):
                yield f"{words} {name}."


def _moved(entry: Entry, seen: recorded.Seen) -> Iterator[str]:
    pairs = list(zip(entry["calls"], seen.calls, strict=True))
    if moved := [(then, now) for then, now in pairs if recorded.has_moved(then, now)]:
        then, now = map(recorded.in_words, moved[0])
        yield (
            f"answers {len(moved)} of its {len(pairs)} recorded calls otherwise. In the "
            f"certificate the first {then}, and now it {now}."
        )


def _doubt(entry: Entry, seen: recorded.Seen) -> str:
    """A reason why a few calls are too little to go by."""
    environment = entry["environment"]
    if environment["digest"] != environment_digest(environment["names"]):
        return "the environment that it reads is not as it was"
    if other := sorted({*entry["missing_in_the_calls"]} ^ {*seen.missing}):
        return f"{other[0]} is {'no longer' if other[0] in seen.missing else 'now'} installed"
    if new := [name for name in seen.read_elsewhere if name not in entry["surroundings"]]:
        return f"it now reads {new[0]}"
    return "" if entry["calls"] else "none of its calls could be recorded"


def _failures(kernel: KernelTable, entry: Entry, doubt: str) -> list[str]:
    from .._running import started  # it imports the checks, which is slow

    target = kernel.candidate.target
    with started(kernel.candidate, Isolated(target, target.text, _as_gated(kernel, entry))) as run:
        failed = [check.id for check in run.result(explain=False).failures]
    return [f"fails {failed[0]} here, where {doubt}."] if failed else []
