"""1 minus the log loss over that of predicting the share of each class."""

from ....oracles.classification.class_scores import D2_LOG_LOSS
from ._shared import CLIPPED, LABELS, of_log_loss, skill

METRIC = skill("d2_log_loss_score", D2_LOG_LOSS, of_log_loss, options=[LABELS], wrong=CLIPPED)
