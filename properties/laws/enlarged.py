"""Inputs that take one rare feature at a time down the function's path for large input."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.case import WEIGHTS, Case
from ...model.outcome import Demand
from ...model.recipe import Step
from ..checks import Cases
from ..domain import Domain
from ..generator import steps
from ..option import Option
from ..scope import Scope
from .bands import LARGE, MIDDLE

A_CHECK = 4
FEW_ROWS, FEW_CELLS = 12, 60
OF_VALUES = (Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, Demand.OBEYS)


def large_size(scope: Scope) -> int:
    """Past the function's last threshold, as far as that can be told."""
    setting = scope.setting
    last = max([0, *scope.numbers.sizes]) if setting.budget != "quick" else 0
    least = MIDDLE[0] if scope.numbers.is_whole or setting.budget == "quick" else LARGE[0]
    rows = max(least, last + 1 + min(last // 8, MIDDLE[0]))
    return min(rows, setting.max_rows or rows)


def repeated(case: Case, rows: int) -> Case:
    columns = {name: (values.tolist(), str(values.dtype)) for name, values in case.arrays.items()}
    large = Case.made_by(steps.repeated, rows=rows, columns=columns)
    return replace(case, arrays=large.arrays, recipe=large.recipe, says="")


def small_inputs_enlarged(scope: Scope, domain: Domain, group: str) -> Cases:
    """A few inputs of each check that passes, with their rows repeated."""
    if not domain.has_loose_rows:
        return
    demands = (Demand.REFUSED,) if group == "errors" else OF_VALUES
    for source in ("values", group) if group == "extremes" else (group,):
        for check in scope.passed(source, *demands):
            cases = list(filter(can_grow, scope.judged_by(*demands, among=[check])))
            shuffled = [cases[place] for place in scope.random.permutation(len(cases))]
            chosen = shuffled[: len(scope.times(A_CHECK))]
            for case in shuffled:  # a column that is too long takes another path than a short one
                chosen += [case] * (_misfit(case) not in map(_misfit, chosen))
            yield from (repeated(case, large_size(scope)) for case in chosen)


def _misfit(case: Case) -> list[tuple[str, bool, bool]]:
    """The columns of another length than the first: whether each is longer, or could broadcast."""
    lengths, rows = {name: len(values) for name, values in case.arrays.items()}, case.rows
    return [(name, n > rows, 1 in (n, rows)) for name, n in lengths.items() if n != rows]


def sorted_runs(scope: Scope, column: str) -> Cases:
    """Two sorted stretches, which part at the end of a block."""
    case = scope.sample(rows := large_size(scope))
    ends = {
        2 ** ((rows - 1).bit_length() - 1),
        10 ** (len(str(rows - 1)) - 1),
        *scope.numbers.sizes[-1:],
    }
    for end in sorted(end for end in ends if end < rows):
        for descending in (False, True):
            settings = {"column": column, "descending": descending, "end": end}
            yield case.then(Step(steps.sorted_in_two_runs, settings, "two sorted runs"))


def after_one_change(scope: Scope, options: Sequence[Option], is_weighted: bool) -> Cases:
    """The call before differed in one argument alone, which the key of a cache may lack."""
    for rows in (12, large_size(scope)) if scope.passes("interface.repeated_calls") else ():
        case = plain = scope.sample(rows)
        if is_weighted:
            case = case.then(Step(steps.weighted, {"kind": "fractional", "seed": 0}, "weights"))
            yield from (case.delivered(before=plain), plain.delivered(before=case))
        for name in [WEIGHTS] if is_weighted else case.arrays:
            yield case.delivered(before=case.then(Step(steps.backwards, {"column": name})))
        for option in () if is_weighted else options:
            for value in [] if option.not_judged else scope.setting.choices(option)[:2]:
                yield case.delivered(before=case.given(**{option.name: value}))


def can_grow(case: Case) -> bool:
    return (
        bool(case.arrays)
        and case.size <= FEW_CELLS
        and not case.delivery.before
        and all(
            values.ndim
            and values.size
            and len(values) <= FEW_ROWS
            and values.dtype.char not in "Og"
            for values in case.arrays.values()
        )
        and all(values.dtype.kind in "biufU" for values in case.arrays.values())
    )
