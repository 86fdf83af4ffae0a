"""The checks that gather the inputs on which the old function gives no number."""

from ...model.outcome import Demand
from ...properties.checks import Check


def _gathering(check_id: str, law: str, demand: Demand) -> Check:
    return Check(check_id, law, lambda scope: (), demand)


NO_NUMBER = _gathering(
    "degenerate.no_finite_value",
    "Where the reference gives NaN, infinity or None for valid input, so does the function.",
    Demand.SAME_CONVENTION,
)
REFUSED_INPUT = _gathering(
    "errors.outside_the_contract",
    "Valid input on which the reference raises or hangs is refused.",
    Demand.REFUSED,
)
REFUSED_CONTAINERS = _gathering(
    "errors.other_containers",
    "A container, such as a list, on which the reference raises is refused.",
    Demand.REFUSED,
)
GATHERING = (NO_NUMBER, REFUSED_INPUT, REFUSED_CONTAINERS)
# Their inputs are valid, and each is meant to be compared.
OF_VALUES = (
    *(Demand.RIGHT_VALUE, Demand.EXACTLY_RIGHT, Demand.NO_WORSE, Demand.RIGHT_IF_FINITE),
    *(Demand.AS_DEFINED, Demand.TO_THE_DIGIT, Demand.CONVERGED, Demand.EXACTLY_ZERO),
    Demand.QUIET_PROBABILITIES,
)
