"""What a learning curve refuses."""

import numpy as np

from ...model.outcome import Demand
from ..checks import Cases, Checklist
from ..laws import every_metric, real_predictions, weighted
from ..laws.every_metric import invalid, with_value
from ..scope import Scope

# Empty input and a NaN label are valid here, so the other shared checks do not apply.
SHARED = (
    "errors.unequal_lengths",
    "errors.nan_prediction",
    "errors.infinite_prediction",
    "errors.two_columns",
    "errors.malformed",
    "errors.invalid_weights",
    "errors.exception_type",
    "errors.names_the_cause",
)
checks = Checklist(
    Checklist(every_metric.checks, real_predictions.checks, weighted.checks).only(*SHARED),
    weighted.refuses_negative,
)


def _steps_back(scope: Scope) -> Cases:
    """One row is earlier than the row before it: first, last, at the cut or anywhere."""
    for rows, row in ((2, 1), (30, 1), (30, 29), (30, 20), (60, scope.random.randint(2, 59))):
        times = 1000 + 10 * np.arange(rows)
        times[row] -= 11
        says = rf"\btimes .*backwards.* row {row} .*{times[row]} after {times[row - 1]}\b.* order"
        yield invalid(scope.sample(rows).but(times=times), says)


@checks.add("errors", Demand.REFUSED)
def never_sorted(scope: Scope) -> Cases:
    """Times that go backwards are refused, since sorting them in silence would hide a leak."""
    yield from _steps_back(scope)
    case, rising = scope.sample(12), np.arange(12)
    back = np.where(rising == 7, 5, rising)
    yield invalid(case.but(times=rising[::-1]), r"\btimes .* row 1 ")
    unjudged = with_value(case, "y_true", 7, np.nan)
    yield invalid(unjudged.but(times=back), r"\btimes .* row 7 ")
    for times in (
        back.astype(np.uint8),  # a difference wraps round
        back + 2**60,  # a cast to float merges them
        back * 1e-12,
        back.astype("datetime64[D]"),
        (back + 17 * 10**17).astype("datetime64[ns]"),
    ):
        yield invalid(case.but(times=times), r"\btimes .* row 7 ")


@checks.add("errors", Demand.REFUSED_WITH_CAUSE)
def names_the_row(scope: Scope) -> Cases:
    """The refusal of times that go backwards names the row, counting from 0 or from 1."""
    for row in (17, 43):
        times = 1000 + 10 * np.arange(60)
        times[row] -= 11
        yield invalid(scope.sample(60).but(times=times), rf"\b({row}|{row + 1})\b")


@checks.add("errors", Demand.REFUSED)
def third_label(scope: Scope) -> Cases:
    """A label that is neither of the two classes, nor unjudged, is refused."""
    for label in (2.0, 0.5, np.inf):
        for row in (5, 59):
            case = with_value(scope.sample(60), "y_true", row, label)
            yield invalid(case, rf"\by_true must be 0, 1, or NaN.* {label}")


@checks.add("errors", Demand.REFUSED)
def unknown_method(scope: Scope) -> Cases:
    """A method of calibration that does not exist is refused."""
    yield invalid(scope.sample(90).given(method="magic"), r"\bmethod .*isotonic.*platt.*'magic'")


@checks.add("errors", Demand.REFUSED, strict=True)
def unusable_times_or_entities(scope: Scope) -> Cases:
    """Times and entity ids hold one value a row, and no time is missing or text."""
    case = scope.sample(3)
    for name in ("times", "entities"):
        for size in (1, 2, 4):
            says = rf"\b{name} has length {size}, but y_true has 3"
            yield invalid(case.but(**{name: np.arange(size)}), says)
        yield invalid(case.but(**{name: np.ones((3, 2))}), rf"\b{name} .*shape \(3, 2\)")
    for text in (np.array(["1", "2", "3"]), np.array(["1", "2", "3"], dtype=object)):
        yield invalid(case.but(times=text), r"\btimes .*\btext\b")
    for mixed in ([1, None, 3], [1, "2", 3]):
        yield invalid(case.but(times=np.array(mixed, dtype=object)), r"\btimes .*of one kind")
    for missing in ([np.nan, 2, 3], [1, np.nan, 3], np.array([1, "NaT", 3], "datetime64[D]")):
        yield invalid(case.but(times=missing), r"\btimes .*missing.* row 1 ")


@checks.add("errors", Demand.REFUSED, strict=True)
def unusable_labels(scope: Scope) -> Cases:
    """Labels are 0 and 1, since no other pair says which value means unjudged."""
    case = scope.sample(3)
    yield invalid(case.but(y_true=[-1, 1, 1]), r"\by_true must be 0, 1, or NaN.* -1")
    yield invalid(case.but(y_true=["no", "yes", "no"]), r"\by_true must hold numbers")


@checks.add("errors", Demand.REFUSED, strict=True)
def unusable_steps(scope: Scope) -> Cases:
    """The number of steps is whole, and at most 1000."""
    for steps in (1001, 2.5, "3", None):
        yield invalid(scope.sample(3).given(steps=steps), rf"\bsteps .*whole.* 1000, not {steps!r}")


@checks.add("errors", Demand.REFUSED, strict=True)
def unusable_costs(scope: Scope) -> Cases:
    """Costs come as a pair, and each is a finite number that is not negative."""
    case = scope.sample(3).given(miss_cost=1, false_alarm_cost=1)
    for name in ("miss_cost", "false_alarm_cost"):
        for cost in (None, -0.5, np.nan, np.inf, "1"):
            yield invalid(case.given(**{name: cost}), rf"\b{name} is {cost!r}")
