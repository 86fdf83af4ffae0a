"""True and false negatives and positives at each distinct score, from the top."""

from ....oracles.orderings.curves import COUNTS_AT_THRESHOLDS
from ._shared import curve, of_one_class

METRIC = curve(
    "confusion_matrix_at_thresholds", COUNTS_AT_THRESHOLDS, None, of_one_class, formulas={}
)
