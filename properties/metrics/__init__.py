"""One module a metric, each with a list `METRICS`. They are found by looking here."""
