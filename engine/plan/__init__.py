"""Which checks and inputs a run has, given the metric, the settings and the user's own inputs."""
