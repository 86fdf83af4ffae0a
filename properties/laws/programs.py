"""Programs of calls over several instances of a class. Each instance is held to its own rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...model.case import WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.feeding import (
    CLEAR,
    COMPUTE,
    LAST,
    MERGE,
    MERGES,
    NEW,
    PARTLY_WEIGHTED,
    UPDATE,
    Action,
    Feeding,
    held_after,
)
from ...model.outcome import Demand
from ...model.recipe import Step
from ..checks import Cases, Checklist
from ..generator import steps
from ..scope import Scope
from . import streaming
from .enlarged import OF_VALUES
from .streaming import can_be_cut, only_with, uneven
from .weighted import fractions

checks = Checklist()
law = checks.add("streaming", Demand.HOWEVER_FED)
BATCHES, MOST_HELD = 4, 12
LONG_RUN, LONGEST_RUN = 300, 20_000  # of updates, after which a class may fold or compact its state
MOST_CELLS = 5000
EMPTY = Action(UPDATE, 0, LAST, may_refuse=True)


def _pools(scope: Scope, count: int) -> Iterator[tuple[Case, tuple[int, ...]]]:
    """Rows, and where they are cut into batches."""
    if not scope.setting.has_rows:
        raise NotApplicable("this input cannot be cut into batches")
    if not scope.passes("streaming.uneven_batches"):
        raise NotApplicable("streaming.uneven_batches does not pass")
    cases = [case for case in scope.ordinary(100) if can_be_cut(case) and 8 <= case.rows <= 50]
    for case in (scope.pick(cases) for _ in scope.times(count) if cases):
        cuts = 1 + scope.random.permutation(case.rows - 1)[: BATCHES - 1]
        yield case, tuple(sorted(cuts.tolist()))


def _updates(on: int = 0) -> list[Action]:
    return [Action(UPDATE, on, (at, at + 1)) for at in range(BATCHES)]


def _judged(pool: Case, cuts: tuple[int, ...], program: Sequence[Action], *twists: str) -> Cases:
    for on in (on for on, batches in held_after(program).items() if batches):
        yield pool.running(Feeding(cuts, twists, (*program, Action(COMPUTE, on))))


@law
def empty_batches(scope: Scope) -> Cases:
    """A batch with no rows is refused or ignored, and does not spoil the result."""
    for turn, (pool, cuts) in enumerate(_pools(scope, 20)):
        program = _updates()
        program.insert(turn % (BATCHES + 1), EMPTY)
        yield from _judged(pool, cuts, program)


@law
def weightless_batches(scope: Scope) -> Cases:
    """A batch whose weights are all 0 is refused or ignored, and does not spoil the result."""
    for turn, (case, cuts) in enumerate(_pools(scope, 20)):
        # Its rows are copies of others, so that it brings no class of its own.
        pool = case.take(np.arange(-case.rows, 2))
        pool = pool.but(**{WEIGHTS: np.append(fractions(scope, case), [0, 0])})
        program = _updates()
        program.insert(turn % (BATCHES + 1), EMPTY._replace(given=(BATCHES, BATCHES + 1)))
        yield from _judged(pool, (*cuts, case.rows), program)


@law
def empty_shards(scope: Scope) -> Cases:
    """A shard with no rows is refused or ignored, and does not spoil the result."""
    only_with(scope, "merge")
    for turn, (pool, cuts) in enumerate(_pools(scope, 20)):
        program = _updates()
        program.insert(turn % (BATCHES + 1), Action(MERGE, 0, (1,), may_refuse=True))
        yield from _judged(pool, cuts, [Action(NEW, 0), Action(NEW, 1), *program])


@law
def programs(scope: Scope) -> Cases:
    """After any sequence of updates, results, resets and merges, each instance has its own rows."""

    def passes(*names: str) -> bool:
        return all(scope.passes(f"streaming.{name}") for name in names)

    kinds = [UPDATE] * 4 + [COMPUTE] * passes("compute_twice", "compute_midway")
    kinds += [CLEAR] * 2 * passes("reset") + [NEW] * passes("empty_batches")
    most = 3 if passes("separate_instances") else 1
    kinds += [MERGE] * 3 * (most > 1 and passes("merged_shards"))
    may_be_weighted = scope.setting.takes(WEIGHTS) and passes("weighted_batches")
    runs = [size + 1 for size in scope.numbers.sizes if size <= LONGEST_RUN][-3:] or [LONG_RUN]
    for turn, (pool, cuts) in enumerate(_pools(scope, 120)):
        twists = [PARTLY_WEIGHTED] * (may_be_weighted and turn % 4 == 3)
        if may_be_weighted and turn % 4 > 1:
            is_one = np.arange(pool.rows) < cuts[1] * len(twists)
            pool = pool.but(**{WEIGHTS: np.where(is_one, 1, fractions(scope, pool))})
        run = scope.pick(runs) if turn % 5 == 4 and passes("many_batches") else 1
        run = run if run <= 5000 or turn % 15 == 4 else LONG_RUN  # such a run takes long
        program = _program(scope, kinds, 1 + turn % most, passes("empty_shards"), run)
        yield from _judged(pool, cuts, program, *twists)


@law
def hard_inputs(scope: Scope) -> Cases:
    """What is right in one batch is right in several, such as classes that first come late."""
    if not scope.setting.has_rows or not scope.passes("streaming.uneven_batches"):
        raise NotApplicable("streaming.uneven_batches does not pass")
    can_merge = scope.passes("streaming.merged_shards")
    for check in (
        c for group in ("values", "extremes", "interface") for c in scope.passed(group, *OF_VALUES)
    ):
        cases = [c for c in scope.judged_by(*OF_VALUES, among=[check]) if c.size <= MOST_CELLS]
        cases = [case for case in cases if not any(case.delivery) and can_be_cut(case)]
        largest = sorted(cases, key=lambda case: case.rows)[-2:]
        for case in (*largest, *(scope.pick(cases) for _ in scope.times(3) if cases)):
            name = next(iter(case.arrays))
            if scope.pick([True, False]) and case.arrays[name].dtype != object:
                case = case.then(Step(steps.sorted_by, {"column": name}))
            for twists in [(), MERGES[3:4]][: 1 + can_merge]:
                yield case.fed(Feeding(uneven(scope, case.rows), twists))


def _program(
    scope: Scope, kinds: Sequence[str], count: int, merges_empty: bool, run: int
) -> list[Action]:
    """NEW among the `kinds` stands for an empty batch. The first updates are made `run` times."""
    program: list[Action] = []
    computed: set[int] = set()  # only a strict class must merge into one of these
    for _ in range(scope.pick([8, 12, 24])):
        what, on, other = scope.pick(kinds), scope.pick(range(count)), scope.pick(range(count))
        held = held_after(program)
        if what == MERGE:
            is_fair = on != other and (scope.setting.strict or on not in computed)
            is_fair &= len(held[on] + held[other]) <= MOST_HELD * run and bool(
                held[other] or merges_empty
            )
            program += [Action(MERGE, on, (other,), not held[other])] * is_fair
        elif what == NEW:
            program.append(EMPTY._replace(on=on))
        else:
            plain = Action(what, on, (), what == COMPUTE)
            is_early = sum(each.times > 1 for each in program) < count
            update = scope.pick(_updates(on))._replace(times=run if is_early else 1)
            program.append(update if what == UPDATE else plain)
            computed = computed | {on} if what == COMPUTE else computed - {on}
    return program


every_check = Checklist(streaming.checks, checks)  # that a class gets
