"""Match a function to a metric that has shapes and conventions, and no drop-in call."""
