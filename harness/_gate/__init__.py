"""The gate: its configuration, its run and its certificate."""
