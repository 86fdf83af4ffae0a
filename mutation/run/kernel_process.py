"""The process that checks one kernel, keeps its answers, and then forks for each copy of it."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from ...engine.code.digests import digest
from ...engine.process.forks import Mark, ending_of, forked, serve
from ...engine.process.isolation import wanted_early
from ...engine.process.traced import Traced
from ...engine.results import Result
from ...engine.storage.recorded import Seen, repeated
from ...model.errors import CannotRun
from ..job import MutationJob
from ..reach.reach import Reach, reach_of
from .baseline import Baseline, Input
from .copies import Copies
from .recording import chosen_calls


class Checked(NamedTuple):
    result: Result
    reach: Reach
    inputs: Sequence[Input]
    lack: str  # how it failed without the modules that it is better without, if it did
    seen: Seen  # what a new process made of a few of the calls

    def digests(self, name: str) -> dict[str, str]:
        """Of what its fates depend on beside its footprint, under names that a report can show."""
        missing = sorted(self.reach.footprint.missing)
        return {
            f"the inputs of {name}": digest(sorted(each.name for each in self.inputs)),
            f"the modules that {name} lacks": digest([missing, bool(self.lack)]),
            f"what {name} loads or answers": digest(self.seen),
        }


class _Lacks(Exception):
    pass


def serve_kernel(job: MutationJob, cold: Connection, warm: Connection) -> None:
    """Two requests on `cold` have it set up and checked. All later ones are served by forks.

    A fork from `warm` finds the kernel and its libraries imported. One from `cold` imports them.
    """
    checking = _Checking(job)
    for step in (checking.set_up, checking.check):
        number, _ = cold.recv()
        cold.send((number, ending_of(step)))
    if not (copies := checking.copies):
        return

    def handle(request: Callable[[Copies, Mark], Any], mark: Mark) -> Any:
        return request(copies, mark)

    def serve_warm() -> None:
        cold.close()
        copies.warm_up()
        serve(warm, handle, job.options.memory)

    forked(serve_warm)
    warm.close()
    serve(cold, handle, job.options.memory)


class _Checking:
    def __init__(self, job: MutationJob) -> None:
        self.job, self.lack = job, ""
        self.copies: Copies | None = None
        self._stack = ExitStack()

    @property
    def _optional(self) -> list[str]:
        wished = [] if self.lack else self.job.better_without
        return [name for name in wished if name not in self.job.options.without]

    @property
    def _hidden(self) -> list[str]:
        return [*self.job.options.without, *self._optional]

    def set_up(self) -> None:
        """Imports it, reads its signature and its data, and so finds the mistakes in its table."""
        self._stack.close()
        target, options = self.job.target, self.job.options
        hiding = replace(options, without=self._hidden)
        self._runner = Traced(target, target.text, hiding, wanted_early(options))
        try:
            self._run = self._stack.enter_context(self.job.start(self._runner))
        except CannotRun as error:
            if not self._optional:
                raise
            self.lack = str(error)
            self.set_up()

    def check(self) -> Checked:
        target, began = self.job.target, time.perf_counter()
        with closing(self._stack):
            result = replace(self._result(), seconds=time.perf_counter() - began)
            reach = reach_of(
                target,
                self._runner.named(target.attribute),
                bool(self.job.waiver),
                self._hidden,
            )
            reach = self._with_the_old_function(reach)
        baseline = Baseline(self._run, result)
        if not result.passed:
            return Checked(result, reach, [], self.lack, Seen())
        job = self.job
        baseline.prepare(job.fate_cache.is_empty, bool(job.show and job.defects))
        seen = self._seen(baseline) if job.is_recorded else Seen()
        self._run.suite.oracle.close()  # a fork that needs the reference starts its own
        self.copies = Copies(job, baseline, reach, self._hidden)
        return Checked(result, reach, [each for each, _, _ in baseline.inputs], self.lack, seen)

    def _seen(self, baseline: Baseline) -> Seen:
        """In the very way in which `gate --check` will look."""
        target = self.job.target
        options = replace(self.job.options, without=self._hidden)
        with closing(Traced(target, target.text, options)) as runner:
            return repeated(chosen_calls(baseline), runner, target, options)

    def _with_the_old_function(self, reach: Reach) -> Reach:
        """The proof rests on the reference's code and files too, though they are not mutated."""
        runner, against = self._run.suite.oracle.runner, self.job.against
        if not against or not isinstance(runner, Traced):
            return reach
        named = runner.named(against.attribute)
        theirs = reach_of(against, named, is_waived=True, hidden=()).footprint
        return reach._replace(footprint=reach.footprint.with_that_of(theirs, "the reference's"))

    def _result(self) -> Result:
        def demand_no_lack(*event: object) -> None:
            if lack := self._runner.lack_of(self._optional):
                raise _Lacks(lack)

        try:
            try:
                return self._run.result(demand_no_lack)
            finally:
                demand_no_lack()
        except _Lacks as lack:
            self.lack = str(lack)
        self.set_up()
        return self._run.result()
