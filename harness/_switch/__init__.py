"""Moving a project off scikit-learn: finding its uses, and copying kernels in."""
