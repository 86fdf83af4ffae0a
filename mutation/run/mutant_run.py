"""Settle each mutant's fate. One in a shared helper is tried against each kernel that calls it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from ...engine.code.ownership import shown
from ...model.observation import HANG
from ..catalogue import Acceptance, Change
from ..fates import ACCEPTED, EQUIVALENT, KILLED, REWORDED, SURVIVED, TIMEOUT, UNCHECKED
from ..make.mutants import Mutant, mutants_of
from ..make.rewording import only_changes_text
from ..reach.reached_code import Function
from ..results import Fate
from .copies import Edit
from .fate_cache import Record, name_of
from .rounds import ROUNDS, SMALL_ROUNDS, Rounds
from .sandbox import Sandbox, Unsure
from .search import searched

NO_INPUT = "No input of a passing check reaches this line."
Others = Callable[[Function], Awaitable[Sequence[Sandbox]]]


class MutantRun:
    def __init__(
        self, sandboxes: Sequence[Sandbox], accepted: Sequence[Acceptance], others: Others
    ) -> None:
        """`others` starts the kernels that were not asked for, and gives those that reach one."""
        self._accepted, self._others = accepted, others
        self._project = sandboxes[0].job.target.project
        self._sandboxes = sorted(
            sandboxes, key=lambda sandbox: len(sandbox.checked.reach.functions)
        )
        self.vendored = {file for sandbox in sandboxes for file in sandbox.job.vendored}
        self._rounds: dict[Sandbox, Rounds] = {}
        self._names: dict[Mutant, str] = {}
        self._were_run: set[Mutant] = set()
        passing = [sandbox for sandbox in self._sandboxes if sandbox.checked.result.passed]
        functions = {
            function for sandbox in passing for function in sandbox.checked.reach.functions
        }
        self.mutants = [
            mutant
            for file in sorted({file for file, _ in functions} - self.vendored)
            for mutant in mutants_of(file, {name for home, name in functions if home == file})
            if any(reaches(sandbox, mutant) for sandbox in passing)
        ]

    async def fate(self, mutant: Mutant) -> Fate:
        place = self.place_of((mutant.file, mutant.function))
        is_known = any(self.name(mutant) in p.job.fate_cache.records for p in self._sandboxes)
        try:
            fate = await self._fate(mutant)
        except Unsure as unsure:
            fate = Fate(UNCHECKED, reason=str(unsure))
        if fate.status in (SURVIVED, UNCHECKED) and (entry := self._acceptance(mutant)):
            fate = Fate(ACCEPTED, reason=entry.reason, gap=fate.gap)
        change = None if fate.status == KILLED else mutant.change(self._project)
        is_reused = is_known and mutant not in self._were_run and fate.status != UNCHECKED
        return replace(fate, function=place, change=change, is_reused=is_reused)

    async def kills_one(self, sandbox: Sandbox, killed: Sequence[Mutant]) -> bool:
        """Another kernel's checks may have come first, and that proves nothing of this one's."""
        own = [mutant for mutant in killed if reaches(sandbox, mutant)]
        if any(self._record(sandbox, mutant).caught == KILLED for mutant in own):
            return True
        for mutant in own:
            try:
                fate = await self._caught(mutant, [sandbox], ROUNDS)
            except Unsure:
                continue
            if fate and fate.status == KILLED:
                return True
        return False

    def place_of(self, function: Function) -> str:
        return f"{shown(function[0], self._project)}:{function[1]}"

    def changes(self, mutants: Sequence[Mutant], functions: set[str]) -> list[Change]:
        return [m.change(self._project) for m in mutants if m.function in functions]

    async def _fate(self, mutant: Mutant) -> Fate:
        reaching = [sandbox for sandbox in self._sandboxes if reaches(sandbox, mutant)]
        callers = [sandbox for sandbox in reaching if sandbox.checked.result.passed]
        if fate := await self._caught(mutant, callers, 1):
            return fate
        if mutant.equivalent:  # a rule takes a method for numpy's, which the small inputs test
            fate = await self._caught(mutant, callers, SMALL_ROUNDS)
            return fate or Fate(EQUIVALENT, reason=mutant.equivalent)
        # The search that follows tries an accepted one on the small inputs.
        is_accepted = bool(self._acceptance(mutant))
        if not is_accepted and (fate := await self._caught(mutant, callers, ROUNDS)):
            return fate
        if mutant.rewords:
            return Fate(REWORDED)
        if not is_accepted:
            others = await self._others((mutant.file, mutant.function))
            reaching += [sandbox for sandbox in others if reaches(sandbox, mutant)]
            callers = [sandbox for sandbox in reaching if sandbox.checked.result.passed]
            if fate := await self._caught(mutant, callers, ROUNDS):
                return fate
        fate = await self._searched(mutant, callers, is_accepted)
        if fate.status == SURVIVED and (red := [p.name for p in reaching if p not in callers]):
            reason = f"{red[0]} runs this code too, and may kill it once it passes its checks."
            return Fate(UNCHECKED, reason=reason, gap=fate.gap)
        return fate

    async def _caught(self, mutant: Mutant, callers: Sequence[Sandbox], rounds: int) -> Fate | None:
        """By an earlier run, by the input that caught it last, or in so many rounds."""
        name = self.name(mutant)
        for sandbox in callers:
            record = self._record(sandbox, mutant)
            if record.caught and self._rounds_of(sandbox).reaching(mutant, record.input):
                return Fate(record.caught, kernel=sandbox.job.number, check=record.check)
        for sandbox in callers:
            hint = sandbox.job.fate_cache.hints.pop(name, "")
            inputs = self._rounds_of(sandbox).reaching(mutant, hint)
            if fate := await self._tried(mutant, sandbox, inputs):
                return fate
        for step in range(rounds):
            for sandbox in (p for p in callers if self._record(p, mutant).rounds <= step):
                inputs = self._rounds_of(sandbox).inputs(mutant, step)
                if fate := await self._tried(mutant, sandbox, inputs):
                    return fate
                self._remember(sandbox, mutant, caught="", rounds=step + 1)
        return None

    async def _tried(self, mutant: Mutant, sandbox: Sandbox, inputs: Sequence[int]) -> Fate | None:
        if not inputs:
            return None
        self._were_run.add(mutant)
        if not (caught := await sandbox.catch(self._edit(sandbox, mutant), inputs)):
            return None
        catcher = sandbox.checked.inputs[inputs[caught.place]]
        status = TIMEOUT if caught.kind == HANG else KILLED
        self._remember(sandbox, mutant, caught=status, check=catcher.check, input=catcher.name)
        return Fate(status, kernel=sandbox.job.number, check=catcher.check)

    async def _searched(
        self, mutant: Mutant, callers: Sequence[Sandbox], is_accepted: bool
    ) -> Fate:
        """An accepted one is searched thoroughly through its simplest caller alone."""
        is_reworded = False
        reaching = [sandbox for sandbox in callers if self._rounds_of(sandbox).inputs(mutant, 0)]
        for sandbox in callers:
            if not self._record(sandbox, mutant).is_searched:
                self._were_run.add(mutant)
                edit = Edit(mutant.file, mutant.source)
                is_thorough = not is_accepted or sandbox is (reaching or callers)[0]
                steps = range(SMALL_ROUNDS if is_thorough else 1)
                inputs = [
                    i for step in steps for i in self._rounds_of(sandbox).inputs(mutant, step)
                ]
                ending = await sandbox.ask(partial(searched, edit, inputs, is_thorough))
                if ending.trouble:
                    return Fate(SURVIVED, reason=f"The search failed: {ending.detail}")
                gap, differs = ending.value
                self._remember(sandbox, mutant, is_searched=True, is_reworded=differs, gap=gap)
            record = self._record(sandbox, mutant)
            if record.gap:
                return Fate(SURVIVED, gap=record.gap)
            is_reworded |= record.is_reworded
        if is_reworded and only_changes_text(mutant.original, mutant.source):
            return Fate(REWORDED)
        return Fate(SURVIVED, reason="" if reaching else NO_INPUT)

    def _edit(self, sandbox: Sandbox, mutant: Mutant) -> Edit:
        if not mutant.lines:  # it acts when the function is defined
            return Edit(mutant.file, mutant.source)
        return sandbox.edit((mutant.file, mutant.function), mutant.source)

    def _acceptance(self, mutant: Mutant) -> Acceptance | None:
        if not (entries := [e for e in self._accepted if e.function == mutant.function]):
            return None
        change = mutant.change(self._project)
        return next(
            (entry for entry in entries if entry.reason.strip() and entry.covers(change)), None
        )

    def _rounds_of(self, sandbox: Sandbox) -> Rounds:
        if sandbox not in self._rounds:
            self._rounds[sandbox] = Rounds(sandbox.checked.inputs, sandbox.unwatched)
        return self._rounds[sandbox]

    def name(self, mutant: Mutant) -> str:
        if mutant not in self._names:
            self._names[mutant] = name_of(self.place_of((mutant.file, mutant.function)), mutant.key)
        return self._names[mutant]

    def _record(self, sandbox: Sandbox, mutant: Mutant) -> Record:
        return sandbox.job.fate_cache.records.get(self.name(mutant), Record())

    def _remember(self, sandbox: Sandbox, mutant: Mutant, **found: object) -> None:
        record = self._record(sandbox, mutant)._replace(**found)  # type: ignore[arg-type]
        sandbox.job.fate_cache.records[self.name(mutant)] = record


def reaches(sandbox: Sandbox, mutant: Mutant) -> bool:
    spans = sandbox.checked.reach.functions.get((mutant.file, mutant.function), ())
    return any(mutant.lines.start in span for span in spans)
