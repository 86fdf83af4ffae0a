"""Judge mutmut's mutants. One in a shared helper is tried against each kernel that calls it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import CodeType

from ..engine.process.forks import Ending, Mark, Task
from ..engine.run import Run
from ..model.case import Case
from ..model.observation import CRASH, HANG, Observation
from . import search
from .catalogue import Acceptance
from .mutants import Mutant, mutants_of
from .reach import Reach
from .results import ACCEPTED, KILLED, REWORDED, SURVIVED, TIMEOUT, UNCHECKED, Fate
from .rewording import only_changes_text, only_rewords
from .subject import GLANCES, ROUNDS, Subject, failures

ABOUT_MESSAGES = ("degenerate", "errors", "warnings")
Fork = Callable[[str, Sequence[Task]], list[Ending]]
Search = tuple[list[Case], list[Observation]]


class MutantRun:
    def __init__(
        self,
        subjects: Sequence[Subject],
        reaches: Sequence[Reach],
        code: dict[Path, CodeType],
        fork: Fork,
    ) -> None:
        self.subjects, self.code, self.fork = subjects, code, fork
        self.accepted = list(dict.fromkeys(e for subject in subjects for e in subject.accepted))
        simplest_first = sorted(range(len(reaches)), key=lambda k: len(reaches[k].functions))
        self.callers: dict[Mutant, list[int]] = {}
        for file in sorted({file for reach in reaches for file, _ in reach.functions}):
            for mutant in mutants_of(file):
                function = file, mutant.function
                if callers := [k for k in simplest_first if function in reaches[k].functions]:
                    self.callers[mutant] = callers

    def of_kernel(self, kernel: int) -> list[Mutant]:
        return [mutant for mutant, callers in self.callers.items() if kernel in callers]

    def fates(self) -> list[Fate]:
        tasks = [partial(self._judged, *pair) for pair in self.callers.items()]
        endings = self.fork("mutants", tasks)
        fates = {m: self._fate(m, ending) for m, ending in zip(self.callers, endings, strict=True)}
        survivors = {mutant: fate for mutant, fate in fates.items() if fate.status == SURVIVED}
        return list((fates | self._searched(survivors)).values())

    def killed_one(self, kernel: int, fates: Sequence[Fate]) -> bool:
        """Another kernel's checks may have come first, and that proves nothing of this one's."""
        killed = [(m, f) for m, f in zip(self.callers, fates, strict=True) if f.status == KILLED]
        if any(fate.kernel == kernel for _, fate in killed):
            return True
        for mutant in (mutant for mutant, _ in killed if kernel in self.callers[mutant]):
            [ending] = self.fork("own kills", [partial(self._judged, mutant, [kernel])])
            if self._fate(mutant, ending).status == KILLED:
                return True
        return False

    def unused(self, fates: Sequence[Fate]) -> tuple[list[Acceptance], list[Acceptance]]:
        """The entries that match no mutant, and those whose mutant a check now catches."""
        project = self.subjects[0].target.project
        changes = [fate.change for fate in fates if fate.status == ACCEPTED and fate.change]
        unused = [entry for entry in self.accepted if not any(map(entry.covers, changes))]
        functions = {entry.function for entry in unused}
        changes = [m.change(project) for m in self.callers if m.function in functions]
        needless = [entry for entry in unused if any(map(entry.covers, changes))]
        return [entry for entry in unused if entry not in needless], needless

    def _code(self, mutant: Mutant) -> dict[Path, CodeType]:
        return self.code | {mutant.file: compile(mutant.source, mutant.file, "exec")}

    def _judged(self, mutant: Mutant, callers: Sequence[int], mark: Mark) -> Fate:
        """Only in a fork."""
        code = self._code(mutant)

        @cache
        def copy(kernel: int) -> Run:
            mark(None)  # trouble while importing is no catch
            return self.subjects[kernel].copy(self.subjects[kernel].load(code))

        rewords = False
        for step in range(ROUNDS):
            if step == len(GLANCES):  # few come this far, and a message needs only some checks
                rewords = only_rewords(mutant.original, mutant.source)
            if step == ROUNDS - 1 and self._acceptance(mutant):
                break  # the large inputs take longest, and could not change the verdict
            for kernel in callers:
                inputs = self.subjects[kernel].rounds[step]
                if rewords:
                    inputs = {c: items for c, items in inputs.items() if c.group in ABOUT_MESSAGES}
                at = partial(lambda kernel, check: mark((kernel, check)), kernel)
                for check, failure in failures(copy(kernel), inputs, at):
                    return Fate(TIMEOUT if failure.kind == HANG else KILLED, None, kernel, check.id)
        return Fate(REWORDED if rewords else SURVIVED)

    def _acceptance(self, mutant: Mutant) -> Acceptance | None:
        change = mutant.change(self.subjects[0].target.project)
        return next((entry for entry in self.accepted if entry.covers(change)), None)

    def _fate(self, mutant: Mutant, ending: Ending) -> Fate:
        fate: Fate = ending.value
        if ending.trouble in (HANG, CRASH) and ending.mark:
            fate = Fate(TIMEOUT if ending.trouble == HANG else KILLED, None, *ending.mark)
        elif ending.trouble:
            fate = Fate(UNCHECKED, reason=ending.detail)
        if fate.status == KILLED:
            return fate
        change = mutant.change(self.subjects[0].target.project)
        if fate.status in (SURVIVED, UNCHECKED) and (entry := self._acceptance(mutant)):
            return Fate(ACCEPTED, change, reason=entry.reason)
        return replace(fate, change=change)

    def _searched(self, survivors: Mapping[Mutant, Fate]) -> dict[Mutant, Fate]:
        kernels = sorted({kernel for mutant in survivors for kernel in self.callers[mutant]})
        tasks: list[Task] = [
            partial(self._originals, kernel, list(survivors)) for kernel in kernels
        ]
        endings = self.fork("inputs for the search", tasks)
        searches = {k: e.value for k, e in zip(kernels, endings, strict=True) if not e.trouble}
        tasks = [
            partial(self._search, mutant, fate, searches) for mutant, fate in survivors.items()
        ]
        return {
            mutant: ending.value or replace(fate, reason=f"The search failed: {ending.detail}")
            for (mutant, fate), ending in zip(
                survivors.items(), self.fork("survivors", tasks), strict=True
            )
        }

    def _originals(self, kernel: int, survivors: Sequence[Mutant], mark: Mark) -> Search:
        own = [mutant for mutant in survivors if kernel in self.callers[mutant]]
        sources = {source for mutant in own for source in (mutant.original, mutant.source)}
        cases = search.search_inputs(self.subjects[kernel], sources)
        return cases, list(search.answers(self.subjects[kernel], self.code, cases))

    def _search(
        self, mutant: Mutant, fate: Fate, searches: Mapping[int, Search], mark: Mark
    ) -> Fate:
        reworded = False
        for kernel in self.callers[mutant]:
            if kernel not in searches:
                return replace(fate, reason="The search failed on the original.")
            gap, differs = search.compare(
                self.subjects[kernel], self._code(mutant), *searches[kernel]
            )
            if gap:
                return replace(fate, gap=gap)
            reworded |= differs
        is_rewording = reworded and only_changes_text(mutant.original, mutant.source)
        return replace(fate, status=REWORDED) if is_rewording else fate
