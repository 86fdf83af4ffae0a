"""1 minus the pinball loss over that of the best constant, which is a quantile of the truth."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....model.case import Case
from ....oracles.regression.amounts import PINBALL
from ....oracles.regression.skills import D2_PINBALL
from ...wrong import Right
from ._shared import ALPHA, OTHER_SIDE, of_two_rows, skill


def _interpolated(right: Right, case: Case) -> Any:
    between = np.quantile(case.y_true, case.options.get("alpha", 0.5))
    return 1 - PINBALL.quick(case) / PINBALL.quick(case.but(y_pred=np.full(case.rows, between)))


METRIC = skill(
    "d2_pinball_score",
    D2_PINBALL,
    replace(ALPHA, more_values=(0.25, 0.75)),  # at 0 and 1 the best constant loses nothing
    laws=[of_two_rows],
    wrong_formulas={
        "the quantile is interpolated between two rows, and so is not the best constant.": (
            _interpolated
        ),
        **OTHER_SIDE,
    },
)
