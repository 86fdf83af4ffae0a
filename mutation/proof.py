"""Prove that the checks can fail: break each kernel in every way we have, and watch them."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..engine.code.digests import digest, environment_digest, file_digest
from ..engine.code.ownership import shown
from ..engine.process.channel import cores
from ..engine.run import Progress
from ..model.errors import CannotRun
from . import named_defects
from .candidate import Candidate
from .catalogue import Acceptance, Defect
from .fates import ACCEPTED, KILLED
from .mutant_run import MutantRun, reaches
from .mutants import Mutant
from .perturbations import perturbed
from .prover import Prover, provers_for
from .reached_code import Function
from .results import Breakage, Fate, KernelProof, Mistake, Proof
from .share import Share
from .untested import unfinished_tries, untested_lines

T = TypeVar("T")
SECONDS_A_SAVE = 3


def prove(
    candidates: Sequence[Candidate],
    progress: Progress,
    complain: Callable[[Mistake], None],
    share: Share | None = None,
) -> Proof:
    """`complain` hears at once of each kernel that cannot be run. The others are still proved."""
    with provers_for(candidates) as provers:
        proving = _Proving(provers, progress, complain)
        try:
            return asyncio.run(proving.proof(share))
        finally:
            proving.save()


class _Proving:
    def __init__(
        self, provers: Sequence[Prover], progress: Progress, complain: Callable[[Mistake], None]
    ) -> None:
        self._provers, self._progress, self._complain = provers, progress, complain
        self._accepted = list(dict.fromkeys(e for p in provers for e in p.candidate.accepted))
        self._mistakes: list[Mistake] = []
        self._checked: list[Prover] = []
        self._witnesses: dict[Prover, asyncio.Task[bool]] = {}
        self._began = self._saved = time.time()

    async def proof(self, share: Share | None) -> Proof:
        asyncio.get_running_loop().set_exception_handler(_unless_interrupted)
        asked = [prover for prover in self._provers if prover.candidate.is_asked]
        sound = await self._those(asked, "looking at the kernels", Prover.set_up)
        checked = await self._those(sound, "checks", self._check)
        if not (passing := [prover for prover in checked if prover.checked.result.passed]):
            return Proof([_unbroken(prover) for prover in checked], mistakes=self._mistakes)
        began = time.perf_counter()
        perturbations = await self._all("perturbations", map(_perturbations, passing))
        named = [(prover, defect) for prover in passing for defect in prover.candidate.defects]
        if share:
            named = [(p, d) for p, d in named if share.has_defect(_file_of(p, d), d.name)]
        defects = await self._all("named defects", (named_defects.seen(*pair) for pair in named))
        run = MutantRun(checked, self._accepted, self._others)
        mutants = [
            m for m in run.mutants if not share or share.has_mutant(m.file, m.function, run.name(m))
        ]
        fates = await self._all("mutants", map(run.fate, mutants))
        killed = [m for m, fate in zip(mutants, fates, strict=True) if fate.status == KILLED]
        kernels = {prover: _unbroken(prover) for prover in checked}
        for prover, spoiled in zip(passing, perturbations, strict=True):
            kernels[prover] = replace(
                kernels[prover],
                fates=[f for m, f in zip(mutants, fates, strict=True) if reaches(prover, m)],
                has_mutants=any(reaches(prover, mutant) for mutant in run.mutants),
                # A share may hold none of this kernel's mutants.
                killed_none=not share and not await run.kills_one(prover, killed),
                defects=[d for (p, _), d in zip(named, defects, strict=True) if p is prover],
                perturbations=spoiled,
                passed_over=[*kernels[prover].passed_over, *unfinished_tries(prover)],
                untested_lines=list(untested_lines(prover, checked, run.mutants)),
                kills=Counter(
                    f.check
                    for f in fates
                    if f.status == KILLED and f.kernel == prover.candidate.number
                ),
            )
        stale, needless = self._unused(run, mutants, fates, len(passing) == len(self._provers))
        seconds = time.perf_counter() - began
        proof = Proof(list(kernels.values()), fates, stale, needless, self._mistakes, seconds)
        return replace(proof, share=str(share or ""), left_out=len(run.mutants) - len(mutants))

    def save(self) -> None:
        """Not what was learnt while a file was being edited."""
        self._saved = time.time()
        for prover in self._checked:
            if not prover.checked.reach.used.changed_since(self._began):
                prover.candidate.memory.save()

    async def _all(self, stage: str, jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """One on each core at a time."""
        waiting = list(enumerate(jobs))
        results: dict[int, T] = {}
        total = len(waiting)

        async def work() -> None:
            while waiting:
                self._progress(stage, len(results), total)
                index, job = waiting.pop(0)
                results[index] = await job
                if time.time() - self._saved > SECONDS_A_SAVE:
                    self.save()

        try:
            await asyncio.gather(*(work() for _ in range(cores())))
        finally:
            for _, job in waiting:
                job.close()
        return [results[index] for index in range(total)]

    async def _those(
        self, provers: Sequence[Prover], stage: str, step: Callable[[Prover], Awaitable[None]]
    ) -> list[Prover]:
        """Those that get through this step."""
        passed = await self._all(stage, (self._gets_through(p, step) for p in provers))
        return [prover for prover, is_through in zip(provers, passed, strict=True) if is_through]

    async def _gets_through(
        self, prover: Prover, step: Callable[[Prover], Awaitable[None]]
    ) -> bool:
        try:
            await step(prover)
        except CannotRun as error:
            self._mistakes.append(Mistake(prover.name, str(error)))
            self._complain(self._mistakes[-1])
            return False
        return True

    async def _check(self, prover: Prover) -> None:
        await prover.check()
        reach, project = prover.checked.reach, prover.candidate.target.project
        others = sorted(reach.used.files - reach.sources.keys())
        listed = [
            sorted(each.name for each in folder.glob("*.*")) for folder in sorted(reach.used.listed)
        ]
        inputs = sorted(each.name for each in prover.checked.inputs)
        hashes = [file_digest(file) for file in others if file.resolve() not in reach.sources]
        variables = sorted(reach.used.environment)
        behaviour = prover.checked.seen, environment_digest(variables), sorted(reach.used.missing)
        prover.candidate.memory.recall(
            digest([reach.code, hashes, listed, inputs, bool(prover.checked.lack), behaviour]),
            (f"{shown(file, project)}:{name}" for file, name in reach.functions),
        )
        self._checked.append(prover)

    async def _others(self, function: Function) -> list[Prover]:
        """The kernels that were not asked for and may reach it. Each is checked once."""
        found = []
        for prover in (prover for prover in self._provers if not prover.candidate.is_asked):
            candidate, (file, name) = prover.candidate, function
            known, place = candidate.memory.functions, shown(file, candidate.target.project)
            if file in candidate.sources if known is None else f"{place}:{name}" in known:
                if prover not in self._witnesses:
                    self._witnesses[prover] = asyncio.create_task(self._as_witness(prover))
                found += [prover] * await self._witnesses[prover]
        return found

    async def _as_witness(self, prover: Prover) -> bool:
        try:
            await prover.set_up()
            await self._check(prover)
        except CannotRun:  # it was not asked for, so it only cannot help
            return False
        return True

    def _unused(
        self, run: MutantRun, tried: Sequence[Mutant], fates: Sequence[Fate], is_everything: bool
    ) -> tuple[list[Acceptance], list[Acceptance]]:
        """The entries that match no mutant, and those whose mutant needs none."""
        used = [fate.change for fate in fates if fate.status == ACCEPTED and fate.change]
        unused = [entry for entry in self._accepted if not any(map(entry.covers, used))]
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
        return stale, needless


def _file_of(prover: Prover, defect: Defect) -> Path:
    return prover.candidate.target.project / defect.file


def _unless_interrupted(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), KeyboardInterrupt):
        loop.default_exception_handler(context)


async def _perturbations(prover: Prover) -> list[Breakage]:
    ending = await prover.ask(perturbed)
    return ending.value or [Breakage("the perturbations", [], problem=ending.detail)]


def _unbroken(prover: Prover) -> KernelProof:
    checked, candidate = prover.checked, prover.candidate
    reach = checked.reach
    notes = []
    if candidate.waiver and reach.functions and not reach.unreached:
        notes.append("The waiver is not needed, and excuses nothing.")
    return KernelProof(
        checked.result,
        candidate.number,
        candidate.waiver,
        unreached=reach.unreached,
        unmutated=reach.unmutated,
        unseen=reach.unseen,
        passed_over=reach.passed_over,
        variables=reach.variables,
        holders=reach.holders,
        seen=checked.seen,
        used=reach.used,
        mutated=frozenset(file for file, _ in reach.functions),
        lack=checked.lack,
        notes=notes,
    )
