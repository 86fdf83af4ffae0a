"""Two partitions of the same rows."""
