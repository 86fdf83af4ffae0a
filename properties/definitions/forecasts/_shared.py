"""What the metrics of forecasts have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arithmetic import mean
from ...definition import Definition, Function, define_metric
from ...shape import PREDICTED, TRUE, Shape
from .._shared import OF_ROWS, but

HISTORY = r"train|hist|in_?sample|past|context"
NAMES = {
    "y_true": rf"^(?!.*({HISTORY})).*({TRUE}|test|^a$|demand|sales|out_?sample)",
    "y_pred": PREDICTED,
}
LOWER, UPPER = (
    r"low|^(lo|l|lb)s?$|_(lo|l|lb)$|min|left",
    r"up|high|^(hi|u|ub)s?$|_(hi|u|ub)$|max|right",
)


def same_length(*columns: Any) -> None:
    if len({len(each) for each in columns}) > 1:
        raise ValueError("The columns differ in length.")


def in_other_units(**columns: Any) -> Any:
    """The unit of the amounts does not matter."""
    return {name: np.multiply(values, 1024) for name, values in columns.items()}


def changes(y_train: Any, season: int) -> Any:
    """The errors of the forecast that repeats the last season."""
    if len(y_train) <= season:
        raise ZeroDivisionError
    return y_train[season:] - y_train[:-season]


def late_start(data: Any) -> Any:
    """The history may begin with zeros, as that of a new product does."""
    history = data["y_train"]
    return {**data, "y_train": np.where(np.arange(len(history)) < len(history) // 3, 0, history)}


def of_scaled_error(
    name: str, formula: Function, wrong: Mapping[str, Any], **more: Any
) -> Definition:
    with_history = {**NAMES, "y_train": HISTORY}
    return define_metric(
        name,
        formula,
        columns={"y_true": "amount", "y_pred": "amount", "y_train": "amount"},
        unpaired=["y_train"],
        options={"season": [1, 2, 4, 7, 12]},
        names={"season": r"season|period|^(m|sp|lag|freq|frequency)$"},
        magnitude=lambda value: 4 * value,
        shapes=[Shape("columns", "", with_history), Shape("no_history", "no history", NAMES)],
        inputs={"values": [late_start]},
        laws=[in_other_units],
        wrong={
            "the scale comes from the period that is forecast. It comes from the history.": (
                but(formula, y_train=lambda y_true: y_true)
            ),
            "the history is differenced `season` times, and not at that lag.": but(
                formula, y_train=lambda y_train, season: np.diff(y_train, season - 1), season=1
            ),
            **wrong,
        },
        **more,
    )


def lower_first(data: Any) -> Any:
    ends = data["lower"], data["upper"]
    return {**data, "lower": np.minimum(*ends), "upper": np.maximum(*ends)}


def values_on_the_ends(data: Any) -> Any:
    """A value may lie exactly on an end of its interval."""
    turn = np.arange(len(data["y_true"])) % 4
    return {
        **data,
        "y_true": np.choose(turn, [data["lower"], data["y_true"], data["upper"], data["y_true"]]),
    }


def as_pairs(data: Any) -> Any:
    return {"y_true": data["y_true"], "intervals": np.column_stack([data["lower"], data["upper"]])}


def of_intervals(name: str, score: Function, wrong: Mapping[str, Any], **more: Any) -> Definition:
    """`score` and each of `wrong` give a number for each row."""

    def averaged(of_rows: Function) -> Function:
        def formula(y_true: Any, lower: Any, upper: Any, **settings: Any) -> Any:
            same_length(y_true, lower, upper)
            if (lower > upper).any():
                raise ValueError("The lower end of an interval lies above its upper end.")
            return mean(of_rows(y_true, lower, upper, **settings))

        return formula

    truth = {"y_true": NAMES["y_true"]}
    return define_metric(
        name,
        averaged(score),
        columns={"y_true": "amount", "lower": "amount", "upper": "amount"},
        shapes=[
            Shape("columns", "", {**truth, "lower": LOWER, "upper": UPPER}),
            Shape(
                "pairs",
                "a pair of ends for each row",
                {**truth, "intervals": rf"interval|bound|^pis?$|_pis?$|{PREDICTED}"},
                [as_pairs],
            ),
        ],
        prepare=lower_first,
        inputs={"values": [values_on_the_ends]},
        laws=OF_ROWS,
        wrong={cause: [*map(averaged, each)] for cause, each in wrong.items()},
        **more,
    )
