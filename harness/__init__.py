"""Tells you whether your own metric kernel can safely replace scikit-learn's."""
