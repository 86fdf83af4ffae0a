"""What a run of the checks found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..model.case import Case
from ..model.observation import Observation
from .options import Options

WRONG_VALUE = "wrong value"
REFUSES_VALID = "refuses valid input"
ACCEPTS_INVALID = "accepts invalid input"
OTHER_CONVENTION = "different convention"

PASS, FAIL, ALLOWED, SKIPPED = "pass", "fail", "allowed", "skipped"


class RegressionTest(NamedTuple):
    imports: str  # of the function under test
    helpers: tuple[str, ...]
    function: str

    def __str__(self) -> str:
        return module_of([self])


def module_of(tests: Sequence[RegressionTest]) -> str:
    head = f"import numpy as np\nimport pytest\n{tests[0].imports}".strip()
    helpers = dict.fromkeys(helper for test in tests for helper in test.helpers)
    return "\n\n\n".join([head, *helpers, *(test.function for test in tests)]) + "\n"


@dataclass(frozen=True)
class Failure:
    kind: str
    case: Case
    got: Observation
    demand: str  # the name of the judge that the input failed
    note: str = ""
    reference: Observation | None = None
    exact: Any = None
    bound: Any = None
    probe: Any = None
    cause: str = ""
    test: RegressionTest | None = None


@dataclass(frozen=True)
class CheckResult:
    id: str
    law: str
    status: str
    examples: int = 0
    reason: str = ""  # why it is allowed or skipped
    failure: Failure | None = None
    same_as: str = ""  # the check under which its failure is shown

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]


class ErrorSample(NamedTuple):
    magnitude: float  # of the largest prediction
    power: float | None
    share_of_bound: float


@dataclass(frozen=True, repr=False)
class Result:
    target: str
    metric: str
    arguments: tuple[str, str]
    options: Options
    checks: Sequence[CheckResult]
    inputs: int
    seconds: float
    notes: Sequence[str] = ()
    samples: Sequence[ErrorSample] = field(default=())

    @property
    def passed(self) -> bool:
        return not self.counts[FAIL]

    @property
    def verdict(self) -> str:
        return PASS if self.passed else FAIL

    @property
    def counts(self) -> Counter[str]:
        return Counter(check.status for check in self.checks)

    @property
    def failures(self) -> list[CheckResult]:
        """Each distinct failure once."""
        return [check for check in self.checks if check.status == FAIL and not check.same_as]

    def __bool__(self) -> bool:
        # Otherwise `assert metricgate.check(...)` could never fail.
        return self.passed
