"""Start the old function, and find out how it is called."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ...model.case import Case
from ...model.errors import CannotRun, NotApplicable
from ...model.observation import Observation
from ..adapt.array_kinds import plain_copy, refuse_unfit
from ..adapt.signature import Prober
from ..answering.oracle import Oracle
from ..options import LIST, NUMPY, ROW, SERIES, TABLES, Options
from ..plan.suite import Suite
from ..process.description import Description
from ..process.runner import Runner

ANY_TO_ITSELF = "A function against itself has no verdict."


class Calling:
    """`--with`, `--without` and `--ensemble` are about the function under test alone."""

    def __init__(self, start: Callable[[], Runner], name: str) -> None:
        self._start, self.name = start, name
        self._runners = {os.getpid(): start()}  # a fork must not touch its parent's
        self.notes: list[str] = []

    @property
    def runner(self) -> Runner:
        if os.getpid() not in self._runners:
            self._runners[os.getpid()] = self._start()
        return self._runners[os.getpid()]

    def close(self) -> None:
        """It starts again if it is needed."""
        if runner := self._runners.pop(os.getpid(), None):
            runner.close()

    def meet(self, candidate: Runner, name: str, oracle: Oracle, options: Options) -> None:
        """`oracle` only tell which inputs are valid."""
        ours, theirs = candidate.description, self.runner.description
        if ours.is_the_same_as(theirs):
            raise CannotRun(f"{name} is the very function that {self.name} is. {ANY_TO_ITSELF}")
        is_swapped = options.swap and _first_two(ours) == _first_two(theirs) != []
        kind = options.arrays if options.arrays in (LIST, ROW, SERIES, *TABLES) else NUMPY
        own = replace(options, swap=is_swapped, arrays=kind, with_={}, pick="", ensemble=False)
        own = replace(own, ignores=())
        prober = self.prober = Prober(self.runner, Suite(oracle, own))
        try:
            self.adapter = prober.adapter()
        except CannotRun as error:
            remedy = str(error).replace("--with NAME=VALUE", "--option NAME=VALUE")
            raise CannotRun(f"The reference {self.name}: {remedy}") from None
        if wanted := prober.wanted(self.adapter):
            self.adapter = self.adapter.handing(wanted)
        if options.pick:
            self._pick_if_alike(prober, options.pick)
        if self.adapter.options.swap:
            self.notes.append(f"{self.name} was handed the predictions first.")

    def __call__(self, case: Case, **instead: Any) -> Observation:
        """`instead` are fields of the `Call` that ask for something other than the result."""
        try:
            refuse_unfit(case, self.adapter.options.arrays)
        except NotApplicable:  # it needs lists or tensors, and the function under test does not
            case = plain_copy(case, self.adapter.oracle.metric)
        return self.runner(self.adapter.call(case)._replace(**instead))

    def refuse_a_shim(self, candidate: Description, name: str, cases: Iterable[Case]) -> None:
        """An old function that hands its work to the new one agrees with it, right or wrong."""
        place = candidate.place
        if place and any(self(case.fed(None), looks_for=place).result for case in cases):
            raise CannotRun(f"{self.name} calls {name}. {ANY_TO_ITSELF} Name the old code itself.")

    def _pick_if_alike(self, prober: Prober, key: str) -> None:
        """An index may also fit a result that is already the part which counts."""
        case = prober.answered(self.adapter)
        picking = replace(self.adapter, options=replace(self.adapter.options, pick=key))
        whole, part = (self.runner(each.call(case)) for each in (self.adapter, picking))
        if isinstance(whole.result, dict | list) and not part.raised:
            self.adapter = picking
            self.notes.append(f"--pick {key} was applied to {self.name} too.")


def _first_two(description: Description) -> list[str]:
    return list(description.signature.parameters)[:2] if description.signature else []


def names_of(old_function: Description, candidate: Description) -> tuple[str, ...]:
    """Under which a call of the old function is seen. A namesake cannot be told from it."""
    is_namesake = old_function.name.partition(":")[0] == candidate.name.partition(":")[0]
    if not old_function.name or (is_namesake and old_function.file != candidate.file):
        return ()
    return (
        f"{old_function.name}.{old_function.methods.compute}"
        if old_function.methods
        else old_function.name,
    )
