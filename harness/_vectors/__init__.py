"""Test vectors as JSON, for kernels in other languages."""
