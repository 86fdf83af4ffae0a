"""Truth of 0 or more, and predictions above 0: the input of the Tweedie deviances."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ...model.case import DRAW, PREDICTION, TRUTH, Array, Case
from ...model.outcome import Demand
from .. import strategies
from ..axes import PLAIN, Axis, feature
from ..checks import Check, Checklist, Item
from ..column import AMOUNT, POSITIVE, Column
from ..domain import Domain, Table, predictions_of
from ..generator import steps
from ..laws import every_metric, real_predictions, weighted
from ..option import Option
from ..scope import Scope
from .samples import positive_amounts

SIZES = (0.005, 0.1, 1.0, 1.0, 10.0, 200.0)
BRANCHES, REPEATED_A_BRANCH = 6, 8
POWER = Option(
    "power",
    0,
    (1.5, 1, 2, 0, 3, -1, 2.5),
    everywhere=True,
    # Next to a pole the bound is wide, and a fault in one row of very many would hide under it.
    more_values=(-2, -0.5, 1.0001, 1.9999, 2.0001, 5),
    data_values=(0, 1, 1.5, 2, 3),
    continuous=True,
    also_called=("p", "rho", "xi", "var_power", "variance_power", "tweedie_power"),
)


def powers_for(scope: Scope, where: Callable[[float], bool] = lambda power: True) -> list[float]:
    """Those that the function supports, with one of each branch first."""
    powers = scope.setting.choices(POWER, [*POWER.values, *POWER.more_values])
    return list(filter(where, powers or [POWER.default]))


@lru_cache(maxsize=256)  # Hypothesis inspects each new strategy before it draws from it
def _positive(rows: int, size: float) -> SearchStrategy[tuple[Array, Array]]:
    return strategies.counts(rows, rows, zeros=False, size=size)


def amounts(scope: Scope, rows: int, power: float, **settings: float) -> Case:
    size = settings.pop("size", scope.pick(SIZES))
    if rows <= every_metric.LARGEST_DRAWN and not settings:
        case = Case.of(*scope.draw(_positive(rows, size)))
    else:
        case = Case.made_by(positive_amounts, rows=rows, seed=scope.seed(), size=size, **settings)
    return (case.with_axis(PREDICTION, DRAW) if "members" in settings else case).given(power=power)


def _in_each_branch(check: Check) -> Check:
    """Code often validates or converts in one branch only, so a check of that must try them all."""
    is_about_handling = check.group in ("interface", "errors") or check.id == "weights.weight_types"
    if not is_about_handling or check.demand not in (Demand.RIGHT_VALUE, Demand.REFUSED):
        return check

    def cases(scope: Scope) -> list[Item]:
        made = list(check.cases(scope))
        firsts = [case for case in made[:REPEATED_A_BRANCH] if isinstance(case, Case)]
        powers = scope.setting.choices(POWER)[:BRANCHES]
        return [*made, *(case.given(power=power) for case in firsts for power in powers)]

    return replace(check, cases=cases)


def read(table: Table, truth: str, predictions: Sequence[str]) -> Case:
    return Case.of(table.vector(truth), predictions_of(table, predictions))


def negated(data: Any, seed: int) -> Any:
    y = data["y_true"]
    return {**data, "y_true": np.where(np.random.default_rng(seed).random(len(y)) < 0.5, -y, y)}


def _at_powers(where: Callable[[float], bool]) -> Callable[[Mapping[str, Any]], bool]:
    return lambda options: where(options.get("power", POWER.default))


_NEGATIVE = feature("negative truth", negated, "values.negative_truth", seed=0)
COUNTS = Domain(
    [Column(TRUTH, AMOUNT, low=0), Column(PREDICTION, POSITIVE)],
    Checklist(
        map(
            _in_each_branch,
            Checklist(every_metric.checks, real_predictions.checks, weighted.checks),
        )
    ),
    lambda scope, rows: Case.made_by(
        positive_amounts, rows=rows, seed=scope.seed(), size=scope.pick(SIZES)
    ),
    lambda scope, rows: _positive(rows, scope.pick(SIZES)),
    read,
    plainest={"size": 1.0},
    more_axes=lambda scope: [Axis([PLAIN, _NEGATIVE])],
    more_bad_cells=[steps.bad_cell(TRUTH, 0, "errors.outside_domain")],
    only_if={
        "zeros": _at_powers(lambda power: power < 2),
        _NEGATIVE.label: _at_powers(lambda power: power <= 0),
        **{f"{value} in {PREDICTION}": _at_powers(lambda power: power != 0) for value in (0, -1)},
        f"-1 in {TRUTH}": _at_powers(lambda power: power >= 1),
        f"0 in {TRUTH}": _at_powers(lambda power: power >= 2),
    },
    second_axis=DRAW,
)
