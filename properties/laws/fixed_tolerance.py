"""What is asked of the shipped kernels beyond the derived bound."""

from ...model.outcome import Demand
from ..checks import Cases, Checklist
from ..scope import Scope

checks = Checklist()
FIXED = ("values", "interface.float32", "interface.other_labels", "extremes.large_ensembles")


@checks.add("values", Demand.PARITY, strict=True)
def fixed_tolerance(scope: Scope) -> Cases:
    """The value is within 1e-10 of scikit-learn's, and within 1e-6 on float32 input."""
    return scope.judged_by(
        Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, among=(*FIXED, "extremes.common_scales")
    )
