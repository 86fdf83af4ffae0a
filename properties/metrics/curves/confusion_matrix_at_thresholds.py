"""True and false negatives and positives at each distinct score, from the top."""

from ....oracles.curves import counts_at_thresholds
from ._shared import curve, of_one_class

METRIC = curve(
    "confusion_matrix_at_thresholds", counts_at_thresholds(), None, of_one_class, formulas={}
)
