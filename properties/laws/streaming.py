"""Laws of a class that is fed its rows in batches. Each demands the value of the whole input."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product

import numpy as np

from ...model.case import PREDICTION, TRUTH, WEIGHTS, Case
from ...model.errors import NotApplicable
from ...model.feeding import BEFORE_MERGE, BESIDE, MERGES, MIDWAY, REFILLED, RESET, TWICE, Feeding
from ...model.outcome import Demand
from ...model.recipe import Step
from ..check_ids import ROW_ORDER
from ..checks import Cases, Checklist
from ..generator import steps
from ..scope import Scope
from .weighted import fractions

checks = Checklist()
law = checks.add("streaming", Demand.HOWEVER_FED)
MOST_BATCHES = 140_001
MANY = ((1100, 1), (2100, 7), (5000, 1), (4097, 64), (20_011, 128), (70_001, 1000), (140_001, 64))


def uneven(scope: Scope, rows: int, most: int = 4) -> tuple[int, ...]:
    cuts = 1 + scope.random.permutation(rows - 1)[: 1 + scope.random.randint(most)]
    return tuple(sorted(cuts.tolist()))


def _inputs(scope: Scope, count: int) -> list[Case]:
    """Ordinary ones that can be cut."""
    if not scope.setting.has_rows:
        raise NotApplicable("this input cannot be cut into batches")
    return [case for case in scope.ordinary(count) if can_be_cut(case)]


def can_be_cut(case: Case) -> bool:
    return case.rows > 1 and all(
        values.shape[:1] == (case.rows,) for values in case.arrays.values()
    )


def _fed(scope: Scope, case: Case, *twists: str) -> Case:
    feeding = Feeding(uneven(scope, case.rows), twists)
    if RESET not in twists and BESIDE not in twists:
        return case.fed(feeding)
    # Other rows with the same columns, which may have other labels and another scale.
    alike = (
        each for each in scope.plan.ordinary(60, scope.needs) if _layout(each) == _layout(case)
    )
    other = scope.pick([each for each in alike if each.digest != case.digest] or [case])
    return case.delivered(case.delivery.form, other.given(**case.options)).fed(feeding)


def _layout(case: Case) -> list[tuple[str, tuple[int, ...]]]:
    return [(name, values.shape[1:]) for name, values in case.arrays.items()]


def only_with(scope: Scope, role: str) -> None:
    if scope.setting.has_method(f"refusing_{role}"):
        raise NotApplicable(f"the class always refuses to {role}, with an error of its own")
    if not scope.setting.has_method(role):
        raise NotApplicable(f"the class has no method to {role}")


def _past_a_fold(scope: Scope) -> int:
    """At a number of its source, a class may fold the rows that it holds into sums."""
    return max([size + 1 for size in scope.numbers.sizes if size < MOST_BATCHES], default=1025)


def _merges(scope: Scope) -> Sequence[str]:
    """Another order of the shards is another order of the rows."""
    is_free = scope.setting.has_no_order or scope.passed(ROW_ORDER, Demand.OBEYS)
    return MERGES if is_free else [way for way in MERGES if "backwards" not in way]


@law
def uneven_batches(scope: Scope) -> Cases:
    """Batches of different sizes give the value of the whole."""
    yield from (_fed(scope, case) for case in _inputs(scope, 80))
    for rows in (129, 257, 1001):
        if can_be_cut(case := scope.sample(rows)):
            yield case.fed(Feeding((case.rows - 1,)))


@law
def single_rows(scope: Scope) -> Cases:
    """One row at a time gives the value of the whole."""
    return (case.fed(Feeding(tuple(range(1, case.rows)))) for case in _inputs(scope, 30))


@law
def one_class_batches(scope: Scope) -> Cases:
    """A batch may hold one class alone, or one value of the truth."""
    for case, step in product(_inputs(scope, 20), (1, -1)):
        if (first := case.arrays.get(TRUTH, next(iter(case.arrays.values())))).dtype != object:
            keys = first.reshape(case.rows, -1)[:, 0]
            order = np.argsort(keys, kind="stable")[::step]
            cuts = 1 + np.flatnonzero(keys[order][1:] != keys[order][:-1])
            yield case.take(order).fed(Feeding(tuple(cuts.tolist())))


@law
def batch_scales(scope: Scope) -> Cases:
    """Batches on different scales are not each brought to a scale of their own."""
    cases = [c for c in _inputs(scope, 30) if PREDICTION in c.arrays and c.y_pred.dtype.kind == "f"]
    if not cases:
        raise NotApplicable("this input has no scale")
    for case in (
        case for case in cases[:1] if case.rows == 2 and _layout(case)[1:] == [(PREDICTION, ())]
    ):
        for scores, labels in product(product((0.9, 0.1), (2.0, -1.0, 40.0)), ([0, 1], [1, 0])):
            truth = np.array(labels, case.y_true.dtype)
            yield case.but(y_true=truth, y_pred=scores).fed(Feeding((1,)))
    for case, (factor, shift) in zip(
        cases * 2, cycle([(10, 0), (1e-3, 0), (1, 100), (8, -4), (1e4, 0)])
    ):
        [cut] = uneven(scope, case.rows, 1)
        is_moved = (np.arange(case.rows) < cut) == scope.pick([True, False])
        for names in ([PREDICTION], [TRUTH, PREDICTION])[: 1 if scope.setting.has_labels else 2]:
            moved = {name: case.arrays[name].astype(float) for name in names if name in case.arrays}
            for values in moved.values():
                values[is_moved] = values[is_moved] * factor + shift
            yield case.but(**moved).fed(Feeding((cut,)))


@law
def many_batches(scope: Scope) -> Cases:
    """Thousands of batches lose no rows and no digits."""
    _inputs(scope, 0)
    aimed = [(3 * size + 1, max(1, size // 500)) for size in scope.numbers.sizes[-3:]]
    # A number in the source may also count the updates, of which each then has one row.
    updates = [size + size // 8 + 2 for size in (*scope.numbers.sizes[-3:], *scope.numbers.limits)]
    aimed += [(count, 1) for count in updates if count <= MOST_BATCHES]
    for rows, size in [*scope.some(MANY), *(each for each in aimed if each[0] < 500_000)]:
        case = scope.sample(rows)
        if case.recipe or can_be_cut(case):
            feeding = Feeding(tuple(range(size, case.rows, size)))
            yield case.fed(feeding)
            if size == 1 and case.recipe:  # so that an early row is one that counts most
                names = [name for name, values in case.outline.items() if values.dtype != object]
                for name in names[-1:]:
                    order = Step(steps.sorted_by, {"column": name, "descending": True})
                    yield case.then(order).fed(feeding)


@law
def weighted_batches(scope: Scope) -> Cases:
    """Each batch counts by its weight, and not by its rows."""
    for case in _inputs(scope, 30):
        yield _fed(scope, case.but(sample_weight=fractions(scope, case)))


@law
def compute_twice(scope: Scope) -> Cases:
    """Computing the result again gives the same result."""
    return (_fed(scope, case, TWICE) for case in _inputs(scope, 20))


@law
def compute_midway(scope: Scope) -> Cases:
    """Computing the result between two batches changes nothing."""
    return (_fed(scope, case, MIDWAY) for case in _inputs(scope, 30))


@law
def reset(scope: Scope) -> Cases:
    """A reset forgets everything."""
    only_with(scope, "reset")
    yield from (_fed(scope, case, RESET) for case in _inputs(scope, 60))
    if (
        scope.passes("streaming.many_batches")
        and (many := scope.sample(_past_a_fold(scope))).recipe
    ):
        few = many.following(many.recipe.starting_with(rows=max(12, scope.setting.classes or 0)))
        yield few.delivered(before=many).fed(Feeding((), (RESET,)))


@law
def separate_instances(scope: Scope) -> Cases:
    """Two instances share no state."""
    cases = [_fed(scope, case, BESIDE) for case in _inputs(scope, 30)]
    return (case.fed(Feeding((), (BESIDE,))) if not at else case for at, case in enumerate(cases))


@law
def merged_shards(scope: Scope) -> Cases:
    """Merging shards gives the whole, in any order, into a new instance or before more rows."""
    only_with(scope, "merge")
    yield from (_fed(scope, c, way) for c, way in product(_inputs(scope, 20), _merges(scope)))
    size = _past_a_fold(scope)
    if scope.passes("streaming.many_batches") and (case := scope.sample(3 * size)).recipe:
        yield case.fed(Feeding((size, 2 * size), MERGES[:1]))


@checks.add("streaming", Demand.HOWEVER_FED, strict=True)
def compute_before_merge(scope: Scope) -> Cases:
    """Computing the result of a shard before it takes in another changes nothing."""
    only_with(scope, "merge")
    if not all(map(scope.passes, ("*.merged_shards", "*.compute_midway"))):
        raise NotApplicable("merging or computing midway fails by itself")
    return (_fed(scope, case, MERGES[0], BEFORE_MERGE) for case in _inputs(scope, 20))


@law
def refilled_buffers(scope: Scope) -> Cases:
    """A buffer that the caller refills after an update does not change the result."""
    return (_fed(scope, case, REFILLED) for case in _inputs(scope, 20))


@law
def combined(scope: Scope) -> Cases:
    """These laws hold together, and with weights."""
    owners = {
        "compute_twice": [TWICE],
        "compute_midway": [MIDWAY],
        "reset": [RESET],
        "separate_instances": [BESIDE],
        "refilled_buffers": [REFILLED],
        "merged_shards": _merges(scope),
    }
    if not scope.passes("streaming.uneven_batches"):
        raise NotApplicable("streaming.uneven_batches does not pass")
    sound = [twists for owner, twists in owners.items() if scope.passes(f"streaming.{owner}")]
    for case in _some_weighted(scope, _inputs(scope, 80)):
        yield _fed(scope, case, *(scope.pick(each) for each in sound if scope.pick([True, False])))


def _some_weighted(scope: Scope, cases: Iterable[Case]) -> Iterator[Case]:
    may_be = scope.setting.takes(WEIGHTS) and scope.passes("streaming.weighted_batches")
    for case in cases:
        is_weighted = may_be and scope.pick([True, False])
        yield case.but(sample_weight=fractions(scope, case)) if is_weighted else case
