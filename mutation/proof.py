"""Prove that the checks can fail: break each kernel in every way we have, and watch them."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any, TypeVar

from ..engine.code.ownership import shown
from ..engine.events import CheckFailed, Listener, Progressed
from ..engine.process.channel import cores
from ..model.errors import CannotRun
from .catalogue import Acceptance, Defect
from .events import CannotBeRun, ChecksEnded, MutantLeftOpen
from .fates import ACCEPTED, KILLED
from .job import MutationJob
from .make.mutants import Mutant
from .reach.reach import Reach
from .reach.reached_code import Function
from .results import Breakage, Fate, KernelProof, Mistake, Proof
from .run import named_defects
from .run.mutant_run import MutantRun, reaches
from .run.perturbations import perturbed
from .run.sandbox import Sandbox, sandboxes_for
from .run.untested import unfinished_tries, untested_lines
from .share import Share

T = TypeVar("T")
SECONDS_A_SAVE = 3


def prove(
    jobs: Sequence[MutationJob],
    listener: Listener,
    share: Share | None = None,
    checks_only: bool = False,
) -> Proof:
    with sandboxes_for(jobs) as sandboxes:
        proving = _Proving(sandboxes, listener)
        try:
            return asyncio.run(proving.proof(share, checks_only))
        finally:
            if not checks_only:
                proving.save()


class _Proving:
    def __init__(self, sandboxes: Sequence[Sandbox], listener: Listener) -> None:
        self._sandboxes, self._listener = sandboxes, listener
        self._is_stopped = False  # by a failure of a kernel that is to fail fast
        self._accepted = list(dict.fromkeys(e for p in sandboxes for e in p.job.accepted))
        self._mistakes: list[Mistake] = []
        self._checked: list[Sandbox] = []
        self._witnesses: dict[Sandbox, asyncio.Task[bool]] = {}
        self._began = self._saved = time.time()

    async def proof(self, share: Share | None, checks_only: bool) -> Proof:
        asyncio.get_running_loop().set_exception_handler(_unless_interrupted)
        asked = [sandbox for sandbox in self._sandboxes if sandbox.job.is_asked]
        sound = await self._those(asked, "looking at the kernels", Sandbox.set_up)
        checked = await self._those(sound, "checks", self._check_and_tell)
        self._listener(ChecksEnded([sandbox.checked.result for sandbox in checked]))
        if checks_only or self._is_stopped or not any(p.checked.result.passed for p in checked):
            proof = Proof([_unbroken(sandbox) for sandbox in checked], mistakes=self._mistakes)
        else:
            proof = await self._mutated(checked, share)
        broken = {mistake.name for mistake in self._mistakes}
        unchecked = [p.name for p in sound if p not in checked and p.name not in broken]
        return replace(proof, was_stopped=self._is_stopped, unchecked=unchecked)

    async def _mutated(self, checked: Sequence[Sandbox], share: Share | None) -> Proof:
        passing = [sandbox for sandbox in checked if sandbox.checked.result.passed]
        began = time.perf_counter()
        perturbations = await self._all("perturbations", ((p, _perturbations(p)) for p in passing))
        named = [(sandbox, defect) for sandbox in passing for defect in sandbox.job.defects]
        if share:
            named = [(p, d) for p, d in named if share.has_defect(_file_of(p, d), d.name)]
        defects = await self._all("named defects", ((p, self._defect(p, d)) for p, d in named))
        run = MutantRun(checked, self._accepted, self._others)
        mutants = [
            m for m in run.mutants if not share or share.has_mutant(m.file, m.function, run.name(m))
        ]
        owners = [next(p for p in passing if reaches(p, mutant)) for mutant in mutants]
        tasks = map(partial(self._fate, run), owners, mutants)
        fates = await self._all("mutants", zip(owners, tasks, strict=True))
        named, mutants = named[: len(defects)], mutants[: len(fates)]
        killed = [m for m, fate in zip(mutants, fates, strict=True) if fate.status == KILLED]
        is_whole = not (share or self._is_stopped)
        kernels = {sandbox: _unbroken(sandbox) for sandbox in checked}
        for sandbox, spoiled in zip(passing, perturbations, strict=True):
            kernels[sandbox] = replace(
                kernels[sandbox],
                reach=_reach(sandbox),
                was_mutated=True,
                fates=[f for m, f in zip(mutants, fates, strict=True) if reaches(sandbox, m)],
                has_mutants=any(reaches(sandbox, mutant) for mutant in run.mutants),
                vendored=_vendored(sandbox),
                # A share may hold none of this kernel's mutants.
                killed_none=is_whole and not await run.kills_one(sandbox, killed),
                defects=[d for (p, _), d in zip(named, defects, strict=True) if p is sandbox],
                perturbations=spoiled,
                unfinished_tries=list(unfinished_tries(sandbox)),
                untested_lines=list(untested_lines(sandbox, checked, run.mutants)),
                kills=Counter(
                    f.check for f in fates if f.status == KILLED and f.kernel == sandbox.job.number
                ),
            )
        stale, needless = self._unused(run, mutants, fates, len(passing) == len(self._sandboxes))
        seconds = time.perf_counter() - began
        proof = Proof(list(kernels.values()), fates, stale, needless, self._mistakes, seconds)
        changes = list(dict.fromkeys(c for p in passing for c in p.job.fate_cache.changes))
        left_out = len(run.mutants) - len(mutants)
        return replace(proof, share=str(share or ""), left_out=left_out, changes=changes)

    async def _check_and_tell(self, sandbox: Sandbox) -> None:
        await self._check(sandbox)
        result = sandbox.checked.result
        for check in result.failures:
            self._listener(CheckFailed(result.target, check, result.arguments))
            self._has_failed(sandbox)

    async def _defect(self, sandbox: Sandbox, defect: Defect) -> Breakage:
        if (breakage := await named_defects.seen(sandbox, defect)).problem:
            self._has_failed(sandbox)
        return breakage

    async def _fate(self, run: MutantRun, sandbox: Sandbox, mutant: Mutant) -> Fate:
        fate = await run.fate(mutant)
        if fate.is_open and fate.change:
            self._listener(MutantLeftOpen(fate, fate.change))
            self._has_failed(sandbox)
        return fate

    def _has_failed(self, sandbox: Sandbox) -> None:
        self._is_stopped |= sandbox.job.options.fail_fast

    def save(self) -> None:
        """Not what was learnt while a file was being edited."""
        self._saved = time.time()
        for sandbox in self._checked:
            if not sandbox.checked.reach.footprint.changed_since(self._began):
                sandbox.job.fate_cache.save()

    async def _all(
        self, stage: str, tasks: Iterable[tuple[Sandbox, Coroutine[Any, Any, T]]]
    ) -> list[T]:
        """One on each core at a time. After a stop, only the first ones have a result."""
        waiting = list(enumerate(tasks))
        results: dict[int, T] = {}
        total = len(waiting)

        async def work() -> None:
            while waiting and not self._is_stopped:
                index, (sandbox, task) = waiting[0]
                self._listener(Progressed(stage, len(results), total, sandbox.name))
                del waiting[0]
                results[index] = await task
                if time.time() - self._saved > SECONDS_A_SAVE:
                    self.save()

        try:
            await asyncio.gather(*(work() for _ in range(cores())))
        finally:
            for _, (_, task) in waiting:
                task.close()
        return [results[index] for index in range(len(results))]

    async def _those(
        self, sandboxes: Sequence[Sandbox], stage: str, step: Callable[[Sandbox], Awaitable[None]]
    ) -> list[Sandbox]:
        """Those that get through this step."""
        passed = await self._all(stage, ((p, self._gets_through(p, step)) for p in sandboxes))
        return list(compress(sandboxes, passed))

    async def _gets_through(
        self, sandbox: Sandbox, step: Callable[[Sandbox], Awaitable[None]]
    ) -> bool:
        try:
            await step(sandbox)
        except CannotRun as error:
            self._mistakes.append(Mistake(sandbox.name, str(error)))
            self._listener(CannotBeRun(self._mistakes[-1]))
            return False
        return True

    async def _check(self, sandbox: Sandbox) -> None:
        await sandbox.check()
        reach, project = sandbox.checked.reach, sandbox.job.target.project
        sandbox.job.fate_cache.recall(
            reach.footprint.digests(project),
            sandbox.checked.digests(sandbox.name),
            (f"{shown(file, project)}:{name}" for file, name in reach.functions),
        )
        self._checked.append(sandbox)

    async def _others(self, function: Function) -> list[Sandbox]:
        """The kernels that were not asked for and may reach it. Each is checked once."""
        found = []
        for sandbox in (sandbox for sandbox in self._sandboxes if not sandbox.job.is_asked):
            job, (file, name) = sandbox.job, function
            known, place = job.fate_cache.functions, shown(file, job.target.project)
            if file in job.sources if known is None else f"{place}:{name}" in known:
                if sandbox not in self._witnesses:
                    self._witnesses[sandbox] = asyncio.create_task(self._as_witness(sandbox))
                found += [sandbox] * await self._witnesses[sandbox]
        return found

    async def _as_witness(self, sandbox: Sandbox) -> bool:
        try:
            await sandbox.set_up()
            await self._check(sandbox)
        except CannotRun:  # it was not asked for, so it only cannot help
            return False
        return True

    def _unused(
        self, run: MutantRun, tried: Sequence[Mutant], fates: Sequence[Fate], is_everything: bool
    ) -> tuple[list[Acceptance], list[Acceptance]]:
        """The entries that match no mutant, and those whose mutant needs none."""
        used = [fate.change for fate in fates if fate.status == ACCEPTED and fate.change]
        unused = [entry for entry in self._accepted if not any(map(entry.covers, used))]
        copies = {shown(file, self._sandboxes[0].job.target.project) for file in run.vendored}
        unmutated = [entry for entry in unused if entry.file in copies]
        unused = [entry for entry in unused if entry not in unmutated]
        functions = {entry.function for entry in unused}
        changes, settled = (run.changes(each, functions) for each in (run.mutants, tried))
        open_changes = [fate.change for fate in fates if fate.is_open and fate.change]
        mutated = {fate.function for fate in fates}
        stale = [
            entry
            for entry in unused
            if not any(map(entry.covers, changes))
            and (is_everything or f"{entry.file}:{entry.function}" in mutated)
        ]
        needless = [
            entry
            for entry in unused
            if any(map(entry.covers, settled)) and not any(map(entry.covers, open_changes))
        ]
        return stale, [*needless, *unmutated]


def _reach(sandbox: Sandbox) -> Reach:
    reach = sandbox.checked.reach
    files = {file for file, _ in reach.functions}
    is_only_a_copy = files and files <= sandbox.job.vendored and not reach.unreached
    return reach.of_a_copy() if is_only_a_copy else reach


def _vendored(sandbox: Sandbox) -> list[str]:
    files = sandbox.job.vendored.intersection(file for file, _ in sandbox.checked.reach.functions)
    return sorted(shown(file, sandbox.job.target.project) for file in files)


def _file_of(sandbox: Sandbox, defect: Defect) -> Path:
    return sandbox.job.target.project / defect.file


def _unless_interrupted(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), KeyboardInterrupt):
        loop.default_exception_handler(context)


async def _perturbations(sandbox: Sandbox) -> list[Breakage]:
    ending = await sandbox.ask(perturbed)
    return ending.value or [Breakage("the perturbations", [], problem=ending.detail)]


def _unbroken(sandbox: Sandbox) -> KernelProof:
    checked, job = sandbox.checked, sandbox.job
    reach = checked.reach
    notes = []
    if job.waiver and reach.functions and not reach.unreached:
        notes.append("The waiver is not needed, and excuses nothing.")
    known = checked.result, job.number, reach, job.waiver
    return KernelProof(*known, seen=checked.seen, lack=checked.lack, notes=notes)
