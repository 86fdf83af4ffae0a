"""The right calibration maps."""
