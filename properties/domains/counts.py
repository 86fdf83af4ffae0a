"""Inputs for the Tweedie deviances, at the powers that the candidate supports."""

from collections.abc import Callable
from dataclasses import replace

from ...engine.judges import refused, right_value
from ...model.case import Case
from ..checks import Cases, Check, Pair
from ..scope import Scope
from .samples import positive_amounts

BRANCHES = (1.5, 1, 2, 0, 3, -1)
POWERS = (*BRANCHES, -2, -0.5, 1.0001, 1.9999, 2.0001, 2.5, 5)
REPEATED_A_BRANCH = 8


def powers_for(scope: Scope, where: Callable[[float], bool] = lambda power: True) -> list[float]:
    claimed = [power for powers in scope.suite.power_ranges for power in powers.landmarks()]
    powers = dict.fromkeys([*POWERS, *claimed])
    return [power for power in powers if scope.suite.supports(power) and where(power)]


def amounts(scope: Scope, rows: int, power: float, **settings: float) -> Case:
    settings.setdefault("size", scope.pick([0.005, 0.1, 1.0, 1.0, 10.0, 200.0]))
    return Case.made_by(positive_amounts, rows=rows, seed=scope.seed(), **settings).but(power=power)


def sample(scope: Scope, rows: int) -> Case:
    # Next to a pole the bound is wide, and a fault in one row of very many would hide under it.
    powers = powers_for(scope, lambda power: rows < 1000 or power % 0.5 == 0) or powers_for(scope)
    return amounts(scope, rows, scope.pick(powers))


def branch(scope: Scope, low: float, high: float) -> Cases:
    """200 seeded draws, at the listed powers of a branch and at others inside it."""
    listed = powers_for(scope, lambda power: low < power < high or low == power == high)
    for index in scope.times(200) if listed else ():
        between = round(scope.random.uniform(max(low, -4), min(high, 7)), 3)
        free = index % 3 == 2 and low < between < high and scope.suite.supports(between)
        usual = listed[index // 3 % len(listed)]
        power = between if free else scope.pick([float(usual), usual])
        yield amounts(scope, 5000 if index % 100 == 99 else scope.pick([2, 3, 5, 50]), power)


def in_each_branch(check: Check) -> Check:
    """Code often validates or converts in one branch only, so a check of that must try them all."""
    is_about_handling = check.group in ("interface", "errors") or check.id == "weights.weight_types"
    if not is_about_handling or check.judge not in (right_value, refused):
        return check

    def cases(scope: Scope) -> list[Case | Pair]:
        made = list(check.cases(scope))
        firsts = [case for case in made[:REPEATED_A_BRANCH] if isinstance(case, Case)]
        powers = powers_for(scope)[: len(BRANCHES)]
        return [*made, *(case.but(power=power) for case in firsts for power in powers)]

    return replace(check, cases=cases)
