"""Matthews' coefficient: the correlation of the true and the predicted class."""

import numpy as np

from ....model.case import Case
from ....oracles.arithmetic import FLOATS
from ....oracles.classification.agreement import MATTHEWS, spreads
from ... import wrong
from ...domains.class_labels import CLASS_LABELS
from ...laws import labels
from ...metric import Metric
from ._shared import ARGUMENTS, OF_A_KERNEL


def _products(case: Case) -> tuple[float, float]:
    """That of the variances is four times that of the margins of a binary table."""
    _, true, predicted = spreads(case, FLOATS)
    return true * predicted, true * predicted / 4


METRIC = Metric(
    "matthews_corrcoef",
    CLASS_LABELS,
    MATTHEWS,
    ARGUMENTS,
    laws=[labels.symmetric, *OF_A_KERNEL],
    bounds=(-1, 1),
    wrong={
        "the labels are correlated as numbers, which is right for two classes only.": (
            lambda right, case: np.corrcoef(case.y_true, case.y_pred)[0, 1]
        ),
        **wrong.OF_WEIGHTS,
    },
    symptoms=wrong.overflowing("the product of four counts", _products),
)
