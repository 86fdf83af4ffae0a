"""The temporal learning curve. Its inputs and laws are in properties/curve/."""

from ....model.case import WEIGHTS
from ....oracles.curve.oracle import ORACLE
from ...curve.domain import HISTORIES
from ...laws.calibration import SHAPE
from ...laws.reused import OF_TABLES
from ...metric import Metric
from ...option import Option

METRIC = Metric(
    "learning_curve",
    HISTORIES,
    ORACLE,
    ("y_true", "y_score"),
    columns=(WEIGHTS, "times", "entities"),
    without=[*OF_TABLES, "weights.partly_negative"],
    options=[
        Option("steps", 10, (2,), everywhere=True, data_values=(10,)),
        Option("method", "isotonic", ("platt",)),
        Option("miss_cost", None),
        Option("false_alarm_cost", None),
        SHAPE,
    ],
)
