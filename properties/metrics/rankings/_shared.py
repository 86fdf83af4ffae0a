"""What the metrics that rank the items of each row have in common."""

from typing import Any

import numpy as np

from ....model.case import Case
from ....model.cause import by_design, option_hint
from ....model.outcome import Demand
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...checks import Cases, Checklist
from ...domains.rankings import GRADED, RELEVANT_OR_NOT
from ...metric import Metric
from ...option import Option, main, places_in_a_row
from ...scope import Scope
from ...wrong import Formula, WrongFormulas

ARGUMENTS = ("y_true", "y_score")
of_gains = Checklist()


def _untied(sign: int, is_stable: bool) -> Formula:
    def formula(right: Any, case: Case) -> Any:
        order = (sign * 1.0 * case.y_pred).argsort(axis=1, kind="stable" if is_stable else None)
        return right(case.but(y_pred=sign * order.argsort(axis=1)))

    return formula


BY_POSITION = [_untied(sign, is_stable) for sign in (1, -1) for is_stable in (True, False)]
OF_ANY: WrongFormulas = {
    "low scores are ranked first.": lambda right, case: right(case.but(y_pred=-1.0 * case.y_pred)),
    **wrong.OF_A_MEAN,
}


@of_gains.add("values", Demand.RIGHT_VALUE)
def real_relevance(scope: Scope) -> Cases:
    """Relevance may be any amount from 0, and the gain is that amount."""
    for case in scope.ordinary(40):
        yield case.but(y_true=case.y_true * scope.random.uniform(0.1, 9, case.y_true.shape))


def of_discounted_gain(name: str, oracle: OracleSpec, *options: Option, **settings: Any) -> Metric:
    return Metric(
        name,
        GRADED,
        oracle,
        ARGUMENTS,
        [
            main(
                "k",
                None,
                (None, 1, 2, 10),
                more_values=(3, 5, 100),
                invalid=(0, -1, 1.5),
                sized=places_in_a_row,
            ),
            Option("ignore_ties", False, (True,), invalid=("no",)),
            *options,
        ],
        [of_gains],
        wrong={
            "the gain is exponential, 2 ** relevance - 1. It is the relevance itself.": (
                lambda right, case: right(case.but(y_true=np.exp2(case.y_true) - 1))
            ),
            "relevance is taken as 0 or 1.": (
                lambda right, case: right(case.but(y_true=np.sign(case.y_true)))
            ),
            by_design(
                "tied scores are ranked by position, and do not share their discounts.",
                option_hint("ignore_ties", True),
            ): BY_POSITION,
            **OF_ANY,
        },
        **settings,
    )


def of_relevant_labels(
    name: str, oracle: OracleSpec, formulas: WrongFormulas, **settings: Any
) -> Metric:
    ties: WrongFormulas = {
        "tied scores are ranked by position. Each takes the last place of its tie.": BY_POSITION
    }
    return Metric(
        name, RELEVANT_OR_NOT, oracle, ARGUMENTS, wrong={**formulas, **ties, **OF_ANY}, **settings
    )
