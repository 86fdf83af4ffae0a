"""What is asked of the shipped kernels beyond the derived bound."""

from ...engine.judges import exactly_right, parity, right_value
from ..checks import Cases, Checklist
from ..scope import Scope

checks = Checklist()
FIXED = ("values", "interface.float32", "interface.other_labels", "extremes.large_ensembles")


@checks.add("values", parity, strict=True)
def fixed_tolerance(scope: Scope) -> Cases:
    """The value is within 1e-10 of scikit-learn's, and within 1e-6 on float32 input."""
    return scope.judged_by(right_value, exactly_right, among=(*FIXED, "extremes.common_scales"))
