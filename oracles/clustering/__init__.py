"""Right answers for partitions and for points."""
