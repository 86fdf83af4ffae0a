"""The ordered pairs of rows, by whether the true and the predicted partition join them."""

import numpy as np

from ....oracles.clustering.partitions import PAIR_TABLE
from ._shared import PAIRS_OVERFLOW, of_partitions

METRIC = of_partitions(
    "pair_confusion_matrix",
    PAIR_TABLE,
    is_symmetric=False,
    without=["interface.returns_a_number"],
    wrong={
        "each pair is counted once. It counts in both orders.": lambda right, case: right(case) / 2,
        "each row is also paired with itself.": lambda right, c: right(c) + np.diag([0, c.rows]),
    },
    symptoms=PAIRS_OVERFLOW,
)
