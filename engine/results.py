"""What a run of the checks found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model.case import Case
from ..model.cause import Cause, Hint
from ..model.observation import Observation
from ..model.outcome import FAIL, PASS, Differs
from ..model.value import Value
from .code.survey import Unreached
from .options import Options
from .plain_data import Probe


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
class Failure(Differs):
    """A difference, and what explains it once it has been shrunk."""

    handed: Case | None = None  # the input in the shape that the function takes
    reference: Observation | None = None
    label: str = ""  # of the reference
    own_label: str = "yours"
    calls: Sequence[str] = ()  # on a streaming class, as code
    exact: Value | None = None
    probe: Probe | None = None
    cause: Cause | None = None
    depends_on: str = ""  # such as "only from 50,000 rows"
    wraps_at: str = ""  # the file and line at which a narrow integer first has another value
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
    expected: str = ""  # the user's own convention, which it checks
    is_in_doubt: bool = False  # it is skipped since an input that counts could not be judged
    seconds: float = field(default=0.0, compare=False)

    @property
    def group(self) -> str:
        return self.id.partition(".")[0]


class Lacks(NamedTuple):
    """The calls to the reference that the function cannot take over."""

    keywords: tuple[str, ...] = ()  # that it does not take
    required: tuple[str, ...] = ()  # that a call to the reference may leave out, and one to it not
    forms: tuple[str, ...] = ()  # of input, which it does not get right
    inputs: tuple[str, ...] = ()  # the checks whose inputs it may refuse, and does
    unasked: tuple[str, ...] = ()  # forms that its contract leaves out
    traits: tuple[str, ...] = ()  # of the reference's result, such as its type
    errors: tuple[str, ...] = ()  # that the reference raises on purpose, where it raises others
    renamed: tuple[str, ...] = ()  # columns, which it does not take under the reference's name
    misread: Mapping[str, int] = {}  # columns and their places: a call must not start naming there


class Takes(NamedTuple):
    """What a call to the function may pass."""

    positional: int | None = None  # arguments at most. None for any number
    keywords: Sequence[str] | None = None  # None for any
    refused: Mapping[str, object] = {}  # at any value but this, their default
    required: Mapping[str, int | None] = {}  # each with its place, if it has one

    def has(self, name: str) -> bool:
        return name not in self.refused and (self.keywords is None or name in self.keywords)


class Matched(NamedTuple):
    """For a metric that has shapes and conventions: those of the function, in words."""

    given: str
    conventions: Sequence[str] = ()
    peers: Sequence[str] = ()  # a sentence for each
    settled: Sequence[str] = ()  # the options that those words account for


class Inferred(NamedTuple):
    """How the function seems to be called, beyond the settings that were written."""

    hints: tuple[Hint, ...] = ()
    is_needed: bool = False  # as written it fails. Otherwise the hints only add to what is judged
    rivals: tuple[tuple[Hint, ...], ...] = ()  # other readings that fit
    matched: Matched | None = None


class Advice(NamedTuple):
    """Settings that were tried, and under which the failures are gone."""

    hints: tuple[Hint, ...] = ()
    hides: tuple[str, ...] = ()  # the checks whose wrong values are then no longer asked about
    left: tuple[str, ...] = ()  # those that still fail
    needs_an_edit: bool = False  # no setting mends it


class ErrorSample(NamedTuple):
    case: Case
    share_of_bound: float


@dataclass(frozen=True, repr=False)
class Result:
    target: str
    metric: str
    arguments: Mapping[str, str]  # the reference's name for each positional column
    options: Options
    checks: Sequence[CheckResult]
    inputs: int
    seconds: float
    notes: Sequence[str] = ()
    samples: Sequence[ErrorSample] = ()
    unjudged: Sequence[str] = ()  # keywords that the function accepts
    unreached: Sequence[Unreached] | None = None  # if that could not be told
    versions: Mapping[str, str] = field(default_factory=dict)  # of the libraries that judged
    calls_reference: bool = False  # so it was compared with itself
    limits: Sequence[str] = ()  # what a slow function or reference has left untried
    is_defined: bool = False  # the metric is one that the user has defined
    inferred: Inferred = field(default_factory=Inferred)  # `options` includes these
    unused: Inferred = field(default_factory=Inferred)  # in a run that takes only written settings
    advice: Advice = field(default_factory=Advice)
    right_at: Sequence[Hint] = ()  # the only values of an option at which it is right
    lacks: Lacks = field(default_factory=Lacks)
    takes: Takes | None = None  # a class is not called as its metric is
    not_run: int = 0  # the checks that `fail_fast` left out

    @property
    def passed(self) -> bool:
        return not self.counts[FAIL] and not self.inferred.is_needed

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
