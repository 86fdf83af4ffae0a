"""Wrong formulas that any metric can have, each written in terms of the right one."""

from collections.abc import Callable

import numpy as np

from ..model.case import Case
from ..oracles.oracle import Oracle
from .checks import Fault

Formula = Callable[[Case], float]
FLOORS = (*(10.0**-digits for digits in (*range(3, 17), 20, 30)), 2.0**-23, 2.0**-52)


def right_formula(oracle: Oracle) -> Formula:
    return lambda case: float(oracle.exact(case))


def of_any_metric(right: Formula) -> list[Fault]:
    def cast(dtype: str) -> list[Formula]:
        return [lambda case: right(case.each_array(lambda rows: rows.astype(dtype).astype(float)))]

    return [
        Fault("sample_weight is ignored.", [lambda case: right(case.but(sample_weight=...))]),
        Fault("input is cast to float32. If that is by design, say --float32.", cast("float32")),
        Fault("input is cast to float16.", cast("float16")),
    ]


def of_a_mean(right: Formula) -> list[Fault]:
    def per_row(case: Case) -> float:
        return right(case) * float(case.weights.mean())

    return [
        Fault("the rows are summed, not averaged.", [lambda c: right(c) * float(c.weights.sum())]),
        Fault("the weighted sum is divided by the rows, not by the total weight.", [per_row]),
    ]


def clipping(right: Formula, ceiling: float = np.inf) -> list[Fault]:
    def clipped(floor: float, names: tuple[str, ...]) -> Formula:
        return lambda case: right(
            case.but(**{name: np.clip(case.arrays[name], floor, ceiling - floor) for name in names})
        )

    subjects = {
        "predictions are": ("y_pred",),
        "the truth is": ("y_true",),
        "truth and predictions are": ("y_true", "y_pred"),
    }
    return [
        Fault(f"{subject} clipped at a small floor.", [clipped(floor, names) for floor in FLOORS])
        for subject, names in subjects.items()
    ]
