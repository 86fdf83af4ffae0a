"""What a check demands of one input, and what comes of it: agrees, differs, or not applicable."""

from dataclasses import dataclass
from enum import Enum, auto

from .case import Case
from .errors import NotApplicable
from .observation import Observation
from .value import Bound, Value

PASS, FAIL, ALLOWED, SKIPPED = "pass", "fail", "allowed", "skipped"  # of a whole check
WRONG_VALUE = "wrong value"
DIFFERS = "differs"  # from a function of the user's, of which nothing says that it is right
REFUSES_VALID = "refuses valid input"
ACCEPTS_INVALID = "accepts invalid input"
LOSES_A_PARAMETER = "loses a parameter"
OTHER_CONVENTION = "different convention"
OF_THE_VALUE = (WRONG_VALUE, DIFFERS)


class Demand(Enum):
    # Of the value.
    RIGHT_VALUE = auto()  # exact arithmetic's or the reference's, within the bound
    EXACTLY_RIGHT = auto()  # exact arithmetic's, so a fault shared with the reference still fails
    NO_WORSE = auto()  # the right value, as far as the reference gives it for the very same call
    RIGHT_IF_ANSWERED = auto()  # the right value, though the function may refuse
    RIGHT_IF_FINITE = auto()  # exact arithmetic's, where a right formula may meet 0 / 0
    RIGHT_WITH_WEIGHTS_TOO = auto()  # the right value, if it is right without the weights
    AS_DEFINED = auto()  # exact arithmetic's, on input that the reference may refuse
    TO_THE_DIGIT = auto()  # with a bound in proportion to the result, since nothing need cancel
    CONVERGED = auto()  # with no allowance for a solver that stops early
    EXACTLY_ZERO = auto()
    PARITY = auto()  # the reference's, to a fixed tolerance
    OBEYS = auto()  # a law of one result or two; if it is broken, the oracle finds the wrong one
    HOWEVER_FED = auto()  # the right value in batches, unless it is just as wrong in one
    # Of all else.
    AS_THE_REFERENCE = auto()  # the right value, a convention or a refusal, as the input calls for
    AS_THE_EXAMPLE = auto()  # the same, or what the example itself expects
    SAME_CONVENTION = auto()  # the reference's answer, where the definition has none
    REFUSED = auto()
    REFUSED_WITH_VALUE_ERROR = auto()
    REFUSED_WITH_SENTENCE = auto()  # the reference's
    REFUSED_WITH_CAUSE = auto()  # a message that matches what the case says
    SAME_WARNING = auto()
    SOME_WARNING = auto()  # in any words, where the reference means to warn
    SILENT = auto()
    QUIET_PROBABILITIES = auto()  # for input at which no bound can be derived
    UNTOUCHED = auto()
    IS_NUMBER = auto()
    SAME_PARAMETERS = auto()  # as the old function has. The input does not matter
    FINISHES = auto()  # part of every other demand


@dataclass(frozen=True)
class Agrees:
    pass


@dataclass(frozen=True)
class Differs:
    """A difference that nothing can settle is one of these too, and never not applicable."""

    kind: str
    case: Case
    got: Observation
    demand: Demand
    note: str = ""
    right: Value | None = None  # what it was compared with
    bound: Bound | None = None
    refusal: "Differs | None" = None  # of another valid input, earlier in the same check
    expected: str = ""  # the user's own convention: a number, or an exception's name


AGREES = Agrees()
Outcome = Agrees | Differs | NotApplicable
