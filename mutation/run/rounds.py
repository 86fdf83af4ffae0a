"""The inputs of one kernel that a mutant meets, the cheapest first."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ...engine.code.ownership import real_path
from ...engine.code.trail import Lines
from ...model.case import LARGE
from ..make.mutants import Mutant
from ..reach.reached_code import Function
from .baseline import Input

GLANCE = 200  # inputs, after which another kernel gets its turn
ABOUT_MESSAGES = ("degenerate", "errors", "warnings")


class _Rounds(NamedTuple):
    glance: Sequence[int]
    small: Sequence[int]
    large: Sequence[int]
    # These did not run its line, but may read what an earlier call has left in a cache.
    others: Sequence[int]


ROUNDS, SMALL_ROUNDS = len(_Rounds._fields), _Rounds._fields.index("large")


class Rounds:
    """Inputs go by their place in the kernel's list."""

    def __init__(self, inputs: Sequence[Input], unwatched: Collection[Function]) -> None:
        self._inputs, self._unwatched = inputs, unwatched
        self._by_name = {each.name: index for index, each in enumerate(inputs)}
        self._paths = frozenset(each.lines for each in inputs)
        by_line: dict[tuple[str, int], set[Lines]] = defaultdict(set)
        for path in self._paths:
            for line in path or ():
                by_line[line].add(path)
        self._through: dict[tuple[Path, int], set[Lines]] = defaultdict(set)
        for (file, number), paths in by_line.items():
            self._through[real_path(file), number] |= paths
        self._known: dict[frozenset[Lines], _Rounds] = {}

    def inputs(self, mutant: Mutant, step: int) -> Sequence[int]:
        inputs = self._of(mutant)[step]
        if step and mutant.rewords:  # few come this far, and a message needs only some checks
            return [i for i in inputs if self._inputs[i].check.startswith(ABOUT_MESSAGES)]
        return inputs

    def reaching(self, mutant: Mutant, name: str) -> Sequence[int]:
        """The input of this name, if there still is one, and it still bears on the mutant."""
        index = self._by_name.get(name)
        return [index] if index is not None and self._paths_through(mutant) else []

    def _paths_through(self, mutant: Mutant) -> frozenset[Lines]:
        if not mutant.lines or (mutant.file, mutant.function) in self._unwatched:
            return self._paths
        found = (self._through.get((mutant.file, line), ()) for line in mutant.lines)
        return self._paths.intersection([None]).union(*found)

    def _of(self, mutant: Mutant) -> _Rounds:
        if (paths := self._paths_through(mutant)) not in self._known:
            small, large, others = (list[int]() for _ in range(3))
            for index, each in enumerate(self._inputs if paths else ()):
                if each.lines in paths:
                    (large if each.size > LARGE else small).append(index)
                elif each.size <= LARGE:
                    others.append(index)
            self._known[paths] = _Rounds(small[:GLANCE], small[GLANCE:], large, others)
        return self._known[paths]
