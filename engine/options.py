"""The settings of a check. Each field of `Options` is a flag, a Python keyword and a TOML key."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, NamedTuple, get_args

import msgspec
from msgspec import Meta

from ..model.errors import CannotRun, refuse_unknown
from ..properties.groups import BUDGETS
from ..properties.powers import PowerRange
from . import option_values as read

LONGEST_TIMEOUT = 86_400
KINDS = ("numpy", "list", "torch", "column", "frame", "row", "query", "series", "records", "tuples")
NUMPY, LIST, TORCH, COLUMN, FRAME, ROW, QUERY, SERIES, RECORDS, TUPLES = KINDS
TABLES = (FRAME, RECORDS, TUPLES)  # all the columns are one argument
TUPLE = "tuple"  # no setting: an update with one parameter gets its columns so, as in ignite
DROP_IN, KERNEL = CONTRACTS = ("drop-in", "kernel")
RANGED = "power"
HANDS_OVER = "@"  # `--with weight=@sample_weight` passes that keyword under another name
NEEDED_TO_CALL = {"numpy", "metricgate"}
# The headings of --help.
AGAINST, DOES = "against a function of your own", "what the function does"
RUN, LIMITS = "what to run", "limits on each call"


class Flag(NamedTuple):
    heading: str
    help: str  # {} stands for the default
    metavar: str = ""
    choices: tuple[str, ...] = ()
    read: Callable[[Any], Any] = lambda given: given
    short: str = ""
    manual: str = ""  # what the manual says, if that is more than the help


# A description completes the sentence "It must be ...". With none, the flag's `read` checks it.
Switch = Annotated[bool, Meta(description="true or false")]
Size = Annotated[float, Meta(gt=0, le=sys.float_info.max, description="a number above 0")]
Tolerance = Annotated[float, Meta(ge=0, le=sys.float_info.max)] | None
FROM_0 = Meta(description="a number from 0")


@dataclass(frozen=True)
class Shared:
    """What a kernel inherits from `[tool.metricgate]`, which need not all fit its metric."""

    names: tuple[tuple[str, str], ...] = ()  # a key, and a name in it if it is a table
    metrics: tuple[str, ...] = ()  # of all the project's kernels

    def has(self, key: str, name: str = "") -> bool:
        return (key, name) in self.names


@dataclass(frozen=True)
class Options:
    against: Annotated[
        str,
        Meta(description="a function, as in old.py:f"),
        Flag(AGAINST, "the reference, in place of scikit-learn's", "TARGET"),
    ] = ""
    inputs: Annotated[
        str,
        Meta(description="a domain, some columns or a Hypothesis strategy"),
        Flag(
            AGAINST,
            "see `metricgate list`; NAME=KIND,...; or a Hypothesis strategy's TARGET",
            "DOMAIN",
        ),
    ] = ""
    rtol: Annotated[
        Tolerance,
        FROM_0,
        Flag(
            AGAINST,
            "default: 1e-9",
            "X",
            manual="the relative tolerance; 1e-9, or more on narrow floats",
        ),
    ] = None
    atol: Annotated[
        Tolerance,
        FROM_0,
        Flag(
            AGAINST,
            "default: the rounding of terms that cancel",
            "X",
            manual="the absolute tolerance, in place of the one that is worked out",
        ),
    ] = None

    swap: Annotated[Switch, Flag(DOES, "takes the predictions first")] = False
    arrays: Annotated[
        str,
        Flag(
            DOES,
            "takes this kind of array (default: {})",
            "",
            KINDS,
            manual="takes this container. `column` is shape (n, 1); `frame`, `records` and "
            "`tuples` hold all columns in one argument; `row` and `query` are one row to a call",
        ),
    ] = NUMPY
    shape: Annotated[
        str,
        Meta(description="the name of a shape"),
        Flag(DOES, "takes its input in this shape; see `metricgate list METRIC`", "NAME"),
    ] = ""
    ensemble: Annotated[Switch, Flag(DOES, "takes truth (N,) and predictions (N, S) itself")] = (
        False
    )
    float32: Annotated[
        Switch,
        Flag(
            DOES,
            "computes in float32 by design",
            manual="computes in float32 by design, and is held to that type's bound",
        ),
    ] = False
    powers: Annotated[
        Sequence[str],
        Flag(
            DOES,
            "supports only 1.5, 1..2 or '(1..2)'",
            "RANGE",
            read=read.ranges,
            manual="supports only these Tweedie powers: `1.5`, `1..2`, `1..`, or `(1..2)` without "
            "the ends. Write a negative one as `--powers=..0`",
        ),
    ] = ()
    option: Annotated[
        Mapping[str, tuple[Any, ...]],
        Flag(
            DOES,
            "implements only this value",
            "NAME=VALUE",
            read=read.claims,
            manual="implements only this value of one of the metric's options or conventions",
        ),
    ] = field(default_factory=dict)
    with_: Annotated[
        Mapping[str, Any],
        Flag(
            DOES,
            "needs this keyword",
            "NAME=VALUE",
            read=read.constants,
            manual="needs this keyword of its own. `weight=@sample_weight` hands over one of the "
            "metric's under another name",
        ),
    ] = field(default_factory=dict)
    ignores: Annotated[
        Sequence[str],
        Flag(
            DOES,
            "swallows this keyword",
            "NAME",
            read=read.keywords,
            manual="swallows this keyword, and does not claim it",
        ),
    ] = ()
    classes: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        Meta(description="a whole number from 2"),
        Flag(
            DOES,
            "takes labels 0 to K-1, which need not all occur",
            "K",
            manual="takes labels 0 to K-1, which need not all occur. scikit-learn gets them as "
            "`labels`, unless you say `--option labels=None`",
        ),
    ] = None
    max_rows: Annotated[
        Annotated[int, Meta(ge=120)] | None,
        Meta(description="a whole number from 120"),
        Flag(DOES, "is not meant for more rows", "N"),
    ] = None
    pick: Annotated[
        str,
        Meta(description="a key, an attribute or an index"),
        Flag(DOES, "returns the result as this key, attribute or index", "KEY", read=read.key),
    ] = ""
    contract: Annotated[
        str,
        Flag(
            DOES,
            "kernel: gets only valid, plain arrays (default: {})",
            "",
            CONTRACTS,
            manual="is a drop-in, or a kernel that gets only valid, plain arrays",
        ),
    ] = DROP_IN
    expect: Annotated[
        Mapping[str, str],
        Flag(
            DOES,
            "gives this number or exception",
            "CHECK=VALUE",
            read=read.expectations,
            manual="gives this number or exception on the inputs of that check",
        ),
    ] = field(default_factory=dict)
    allow: Annotated[
        Mapping[str, str],
        Flag(
            DOES,
            "deviates on purpose",
            "CHECK=REASON",
            read=read.allowances,
            manual="may fail this check, group or pattern, for this reason",
        ),
    ] = field(default_factory=dict)

    only: Annotated[
        Sequence[str],
        Flag(
            RUN,
            "a group, a check id or a pattern",
            "GROUP",
            read=read.patterns,
            manual="only this group, check or pattern, such as `errors.nan_*`",
        ),
    ] = ()
    without: Annotated[
        Sequence[str], Flag(RUN, "run it where this is not installed", "MODULE", read=read.modules)
    ] = ()
    seed: Annotated[
        int,
        Meta(ge=0, description="a whole number from 0"),
        Flag(
            RUN,
            "default: {}",
            "N",
            manual="draws other inputs",
        ),
    ] = 0
    budget: Annotated[
        str,
        Flag(
            RUN,
            "how many inputs",
            "",
            tuple(BUDGETS),
            manual="`quick` draws a fifth of the inputs, and `deep` five times as many, with up to "
            "4.2 million rows",
        ),
    ] = "default"
    strict: Annotated[
        Switch,
        Flag(
            RUN,
            "also demand what the shipped kernels promise",
            manual="also demand what the shipped kernels promise: a fixed tolerance, and messages "
            "that name the cause. That grows as they do",
        ),
    ] = False
    fail_fast: Annotated[Switch, Flag(RUN, "stop at the first failure", short="-x")] = False
    verbose: Annotated[Switch, Flag(RUN, "show every failure whole, with its test")] = False

    timeout: Annotated[
        float,
        Meta(gt=0, le=LONGEST_TIMEOUT, description=f"above 0 and at most {LONGEST_TIMEOUT}"),
        Flag(
            LIMITS,
            "default: {:g}",
            "SECONDS",
            manual="its time, granted again for each 250,000 rows. A first call gets six times as "
            "much",
        ),
    ] = 10.0
    memory: Annotated[
        Size,
        Flag(
            LIMITS,
            "that it may add (default: {:g})",
            "MB",
            manual="the resident memory that it adds",
        ),
    ] = 2048.0
    output: Annotated[
        Size,
        Flag(
            LIMITS,
            "printed text (default: {:g})",
            "MB",
            manual="the text that it prints, which is never shown",
        ),
    ] = 1.0

    shared: Shared = field(default=Shared(), repr=False)  # not for users to set

    @classmethod
    def of(cls, given: Mapping[str, Any], shared: Shared | None = None) -> "Options":
        """Options from a user's words, checked."""
        given = {("with_" if name == "with" else name): value for name, value in given.items()}
        refuse_unknown(given, list(SETTINGS), "option")
        values = {name: SETTINGS[name].checked(value) for name, value in given.items()}
        options = cls(**values, shared=shared or Shared())
        options._refuse_conflicts()
        return options

    @property
    def ranges(self) -> dict[str, list[PowerRange]]:
        """By the option that they narrow. `--powers` is the one flag that takes ranges."""
        return {RANGED: list(map(PowerRange.parse, self.powers))} if self.powers else {}

    @property
    def renamed(self) -> dict[str, str]:
        """The function's own name for each keyword of the metric's that it takes under one."""
        texts = {name: value for name, value in self.with_.items() if isinstance(value, str)}
        return {v[1:]: name for name, v in texts.items() if re.fullmatch(rf"{HANDS_OVER}\w+", v)}

    @property
    def constants(self) -> dict[str, Any]:
        """The keywords of its own that it is always passed."""
        return {k: value for k, value in self.with_.items() if k not in self.renamed.values()}

    def allowance(self, check: str) -> str:
        """The reason why this check may fail, if it may."""
        reasons = (why for pattern, why in self.allow.items() if covers(pattern, check))
        return "" if check in self.expect else next(reasons, "")

    def as_given(self) -> dict[str, Any]:
        """Under the names that users write."""
        given = {name: value for name, value in vars(self).items() if name != "shared"}
        return {name.removesuffix("_"): value for name, value in given.items()}

    def _refuse_conflicts(self) -> None:
        for pattern in self.allow:
            for check in (check for check in self.expect if covers(pattern, check)):
                # A kernel's own expectation wins over an allowance that all kernels share.
                if self.shared.has("expect", check) or not self.shared.has("allow", pattern):
                    raise CannotRun(
                        f"{check} has both an expectation, which checks it, and the allowance for "
                        f"{pattern}, which lets it fail. Keep one of them."
                    )
        for module in self.without:
            if module.partition(".")[0] in (*NEEDED_TO_CALL, self.arrays):
                raise CannotRun(f"The checks cannot call a function without {module}.")


class Setting(NamedTuple):
    """One field of `Options`."""

    name: str
    kind: Any  # its annotation
    default: Any

    @property
    def flag(self) -> Flag:
        flag: Flag = get_args(self.kind)[-1]
        return flag

    def checked(self, given: Any) -> Any:
        value, choices = self.flag.read(given), self.flag.choices
        kind = Literal[choices] if choices else self.kind
        described = (each.description for each in get_args(self.kind) if isinstance(each, Meta))
        if wanted := f"one of {', '.join(choices)}" if choices else next(described, ""):
            try:
                msgspec.convert(value, kind)
            except (msgspec.ValidationError, UnicodeError):
                raise CannotRun(f"{self.name} must be {wanted}, not {given!r}.") from None
        return value


SETTINGS = {
    f.name: Setting(f.name, f.type, f.default) for f in fields(Options) if f.name != "shared"
}


def covers(pattern: str, check: str) -> bool:
    """Whether a group, an id or a pattern names this check."""
    return pattern == check.partition(".")[0] or fnmatchcase(check, pattern)
