"""A judge looks at one input and returns a Failure, or None, or raises NotJudged."""

from .conduct import (
    is_number,
    quiet_probabilities,
    refused,
    refused_with_cause,
    refused_with_sentence,
    refused_with_value_error,
    same_convention,
    same_warning,
    silent,
    untouched,
)
from .values import (
    converged,
    exactly_right,
    exactly_zero,
    in_unit_interval,
    not_negative,
    obeys,
    parity,
    right_value,
    to_the_digit,
)

__all__ = [
    "converged",
    "exactly_right",
    "exactly_zero",
    "in_unit_interval",
    "is_number",
    "not_negative",
    "obeys",
    "parity",
    "quiet_probabilities",
    "refused",
    "refused_with_cause",
    "refused_with_sentence",
    "refused_with_value_error",
    "right_value",
    "same_convention",
    "same_warning",
    "silent",
    "to_the_digit",
    "untouched",
]
