"""One kernel's process, as the gate sees it. A catch counts only where an unbroken copy passes."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Pipe
from typing import Any

from ...engine.process.channel import Channel
from ...engine.process.forks import BROKEN, Ending, Mark, forked
from ...engine.process.supervisor import Lifeline
from ...model.case import LARGE
from ...model.errors import CannotRun
from ..job import MutationJob
from ..reach.reached_code import Function
from .copies import Caught, Copies, Edit, first_catch, replaceable
from .kernel_process import Checked, serve_kernel

FIRST_INPUTS = 100
Request = Callable[[Copies, Mark], Any]
Passed = dict[int, "Passed"]  # a tree of the sequences of inputs that an unbroken copy has passed


class Unsure(Exception):
    """What became of a copy says nothing about the checks."""


class Sandbox:
    checked: Checked

    def __init__(self, job: MutationJob, cold: Channel, warm: Channel) -> None:
        self.job, self.name = job, job.target.text
        self._cold = cold
        self._channel = warm
        self._replaceable: set[Function] = set()
        self._passed: dict[tuple[Channel, bool], Passed] = {}
        self._unsound = ""  # how an unbroken copy failed, even from a cold start

    async def set_up(self) -> None:
        mistakes = list(self.job.flaws)
        try:
            _value(await self._cold.ask("set up"))
        except CannotRun as error:
            mistakes.insert(0, str(error))
        if mistakes:
            raise CannotRun("\n".join(dict.fromkeys(mistakes)))

    async def check(self) -> None:
        self.checked = _value(await self._cold.ask("check"))
        if not self.checked.result.passed:
            return
        self._replaceable = (await self.ask(replaceable)).value or set()
        # A library may start its threads only for a large input.
        sizes = [each.size for each in self.checked.inputs]
        large = [index for index, size in enumerate(sizes) if size > LARGE]
        first = [*range(min(FIRST_INPUTS, len(sizes))), *large[:1]]
        while not await self._control(self._channel, None, first):
            if self._unsound:
                raise CannotRun(f"{self._unsound}, so a broken one would show nothing.")

    @property
    def unwatched(self) -> set[Function]:
        """Their lines may have run unseen: on import, under a decorator or in a compiler."""
        return self.checked.reach.functions.keys() - self._replaceable

    @property
    def channel(self) -> Channel:
        return self._channel

    async def ask(self, request: Request) -> Ending:
        return await self._channel.ask(request)

    def edit(self, function: Function, source: str) -> Edit:
        file, name = function
        return Edit(file, source, name if function in self._replaceable else "")

    async def catch(self, edit: Edit, inputs: Sequence[int]) -> Caught | None:
        """The first of these inputs on which this copy fails. Raises Unsure."""
        while not self._unsound:
            channel = self._channel
            ending = await channel.ask(partial(first_catch, edit, inputs))
            if not (caught := _caught(ending)) and not ending.trouble:
                return None
            if await self.is_sound(channel, edit, inputs[: caught.place + 1] if caught else []):
                if not caught:
                    raise Unsure(ending.detail)
                return caught
        raise Unsure(f"{self._unsound}.")

    async def is_sound(self, channel: Channel, edit: Edit, inputs: Sequence[int]) -> bool:
        """An unbroken copy, made in the same way, passes the same inputs in the same order."""
        passed: Passed | None = self._passed.get((channel, bool(edit.function)))
        for index in inputs:
            passed = None if passed is None else passed.get(index)
        unbroken = edit._replace(source=self.checked.reach.sources.get(edit.file, ""))
        return passed is not None or await self._control(channel, unbroken, inputs)

    async def _control(self, channel: Channel, edit: Edit | None, inputs: Sequence[int]) -> bool:
        """If the unbroken copy fails, later copies start cold, and after that there are none."""
        ending = await channel.ask(partial(first_catch, edit, inputs))
        if not (caught := _caught(ending)) and not ending.trouble:
            passed = self._passed.setdefault((channel, bool(edit and edit.function)), {})
            for index in inputs:
                passed = passed.setdefault(index, {})
            return True
        if channel is self._cold:
            check = caught and self.checked.inputs[inputs[caught.place]].check
            how = f"it fails {check} ({caught.kind})" if caught else ending.detail.rstrip(".")
            self._unsound = (
                f"An unbroken copy of {self.name} does not pass as the original did: {how}"
            )
        self._channel, self._replaceable = self._cold, set()
        return False


@contextmanager
def sandboxes_for(jobs: Sequence[MutationJob]) -> Iterator[list[Sandbox]]:
    """Each waits in a process of its own, which ends with the block, as do all that it started."""
    sandboxes, pids, channels = [], [], []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            with closing(Lifeline()) as lifeline:
                for job in jobs:
                    (cold, their_cold), (warm, their_warm) = Pipe(), Pipe()
                    with their_cold, their_warm:
                        serve = partial(serve_kernel, job, their_cold, their_warm)
                        pids.append(forked(partial(_live, serve, lifeline, scratch)))
                        with suppress(OSError):  # in case we end before it has got that far
                            os.setpgid(pids[-1], lifeline.group)
                    channels += [Channel(cold), Channel(warm)]
                    sandboxes.append(Sandbox(job, *channels[-2:]))
                yield sandboxes
        finally:
            for channel in channels:
                channel.close()
            for pid in pids:
                with suppress(ChildProcessError):
                    os.waitpid(pid, 0)


def _live(serve: Callable[[], None], lifeline: Lifeline, scratch: str) -> None:
    lifeline.join()
    tempfile.tempdir = tempfile.mkdtemp(dir=scratch)  # it is killed, and cannot tidy up itself
    serve()


def _caught(ending: Ending) -> Caught | None:
    if ending.trouble and ending.trouble != BROKEN and ending.mark is not None:
        return Caught(ending.mark, ending.trouble)
    caught: Caught | None = ending.value
    return caught


def _value(ending: Ending) -> Any:
    if ending.fault:
        raise RuntimeError(ending.fault)
    if ending.trouble:
        raise CannotRun(ending.detail)
    return ending.value
