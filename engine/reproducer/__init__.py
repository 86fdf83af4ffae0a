"""The regression test that is written for each failure."""
