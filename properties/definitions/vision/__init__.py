"""Metrics of masks, boxes and images."""
