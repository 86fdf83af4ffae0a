"""Mean Poisson deviance: the Tweedie deviance at power 1."""

from .mean_tweedie_deviance import at_power

METRIC = at_power("mean_poisson_deviance", 1)
