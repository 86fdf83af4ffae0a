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
from ..axes import PLAIN, Axis, Feature, feature
from ..checks import Check, Checklist, Item
from ..domain import Domain, Table, predictions_of
from ..laws import every_metric, real_predictions, weighted
from ..option import Option
from ..scope import Scope
from . import binary_scores, steps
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


def reshaped(data: Any, to: str, seed: int) -> Any:
    y, mu = data["y_true"], data["y_pred"]
    is_chosen = np.random.default_rng(seed).random(len(y)) < 0.5
    if to == "whole values":
        y, mu = np.ceil(y), np.ceil(mu)
    elif to == "perfect rows":
        mu = np.where(is_chosen & (y > 0), y, mu)
    elif to == "a long tail":
        y, mu = (
            values * (values / values.mean()) ** 2 if values.any() else values for values in (y, mu)
        )
    elif to == "one prediction":
        mu = np.full_like(mu, mu[0])
    elif to == "negative truth":
        y = np.where(is_chosen, -y, y)
    return {**data, "y_true": y, "y_pred": mu}


def scaled(data: Any, up: bool, float32: bool = False) -> Any:
    """Floats grow or shrink as far as their type allows. Integers grow until products wrap."""
    changed = dict(data)
    bits = min(values.itemsize * 8 if values.dtype.kind == "f" else 64 for values in data.values())
    factor = {16: 2.0, 32: 1e4}.get(min(bits, 32) if float32 else bits, 1e10)
    for name, values in data.items():
        if values.dtype.kind == "f":
            changed[name] = values * values.dtype.type(factor if up else 1 / factor)
        elif up and bits > 16:
            top = min(int(np.iinfo(values.dtype).max), int(factor))
            changed[name] = values * values.dtype.type(
                max(1, top // max(1, int(abs(values).max())))
            )
    return changed


def _at_powers(where: Callable[[float], bool], *features: Feature) -> list[Feature]:
    def fits(options: Mapping[str, Any]) -> bool:
        return where(options.get("power", POWER.default))

    return [replace(each, fits=fits) for each in features]


def _types(column: str, *dtypes: str) -> list[Feature]:
    owners = {"float32": "interface.float32"}
    return [
        feature(
            f"{dtype} {column}",
            steps.as_type,
            owners.get(dtype, "interface.integer_dtypes"),
            column=column,
            dtype=dtype,
            factor=4,
        )
        for dtype in dtypes
    ]


def type_axes() -> list[Axis]:
    """For real truth and predictions."""
    truth = _types(TRUTH, "float32", "int64", "int32", "uint8")
    predictions = _types(PREDICTION, "float32", "int64", "uint8")
    # Their difference wraps only if both are unsigned.
    both = Feature([*truth[-1].steps, *predictions[-1].steps], truth[-1].owners)
    return [
        Axis([PLAIN, *truth], "interface"),
        Axis([PLAIN, *predictions, both, *binary_scores.NARROW_FLOATS[1:]], "interface"),
    ]


def scale_axis(scope: Scope, *owners: str) -> Axis:
    float32 = scope.setting.float32
    return Axis(
        [
            PLAIN,
            feature("large values", scaled, *owners, up=True, float32=float32),
            feature("small values", scaled, *owners, up=False, float32=float32),
        ]
    )


def _axes(scope: Scope) -> list[Axis]:
    owners = ("values.zero_truth", "extremes.zeros_at_extremes")
    zeros = [
        feature("zeros", steps.mostly, *owners, column=TRUTH, value=0, share=share, seed=0)
        for share in (0.4, 0.99)
    ]
    negative = feature(
        "negative truth", reshaped, "values.negative_truth", to="negative truth", seed=0
    )
    shapes = ("whole values", "perfect rows", "a long tail", "one prediction")
    return [
        Axis([PLAIN, *(feature(to, reshaped, to=to, seed=0) for to in shapes)]),
        Axis(
            [PLAIN, *_at_powers(lambda p: p < 2, *zeros), *_at_powers(lambda p: p <= 0, negative)]
        ),
        *type_axes(),
        scale_axis(scope, "extremes.common_scales", "extremes.far_scales"),
    ]


_OUTSIDE = "errors.outside_domain"
COUNTS = Domain(
    lambda scope, rows: _positive(rows, scope.pick(SIZES)),
    lambda scope, rows: Case.made_by(
        positive_amounts, rows=rows, seed=scope.seed(), size=scope.pick(SIZES)
    ),
    Checklist(
        map(
            _in_each_branch,
            Checklist(every_metric.checks, real_predictions.checks, weighted.checks),
        )
    ),
    _axes,
    [
        *binary_scores.NOT_FINITE,
        *_at_powers(lambda power: power != 0, steps.bad_cell(PREDICTION, 0, _OUTSIDE)),
        *_at_powers(lambda power: power >= 1, steps.bad_cell(TRUTH, -1, _OUTSIDE)),
        *_at_powers(lambda power: power >= 2, steps.bad_cell(TRUTH, 0, _OUTSIDE)),
    ],
    read,
    plainest={"size": 1.0},
    second_axis=DRAW,
)
