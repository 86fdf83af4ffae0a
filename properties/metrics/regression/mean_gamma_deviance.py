"""Mean gamma deviance: the Tweedie deviance at power 2, where the truth is never 0."""

from .mean_tweedie_deviance import at_power

METRIC = at_power("mean_gamma_deviance", 2, "*zero_truth", "extremes.zeros_at_extremes")
