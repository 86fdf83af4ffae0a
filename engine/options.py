"""How a function is called and judged. The command line, pytest and the gate share these."""

import ast
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from typing import Any

from ..model.errors import CannotRun, refuse_unknown
from ..properties.groups import BUDGETS
from ..properties.powers import PowerRange
from .expected import expectation

LONGEST_TIMEOUT = 86_400
IMPORTED_AS = {"scikit-learn": "sklearn"}
NUMPY, LIST, TORCH = KINDS = ("numpy", "list", "torch")
DROP_IN, KERNEL = CONTRACTS = ("drop-in", "kernel")
RANGED = "power"
NEEDED_TO_CALL = {"numpy", "metricgate"}


@dataclass(frozen=True)
class Shared:
    """What a kernel inherits from `[tool.metricgate]`, which need not all fit its metric."""

    names: tuple[tuple[str, str], ...] = ()  # a key, and a name in it if it is a table
    metrics: tuple[str, ...] = ()  # of all the project's kernels

    def has(self, key: str, name: str = "") -> bool:
        return (key, name) in self.names


@dataclass(frozen=True)
class Options:
    swap: bool = False
    ensemble: bool = False
    float32: bool = False
    strict: bool = False
    powers: Sequence[str] = ()
    only: Sequence[str] = ()
    allow: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    budget: str = "default"
    timeout: float = 10.0  # seconds a call
    memory: float = 2048.0  # megabytes that a call may add
    output: float = 1.0  # megabytes that a call may print
    option: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)  # the values it implements
    with_: Mapping[str, Any] = field(default_factory=dict)  # passed to the function alone
    classes: int | None = None
    pick: str = ""
    without: Sequence[str] = ()  # modules that the function cannot import
    expect: Mapping[str, str] = field(default_factory=dict)  # own conventions, by check
    arrays: str = NUMPY  # the kind that it is handed
    contract: str = DROP_IN  # under KERNEL, callers pass only valid, plain arrays
    against: str = ""  # the user's own reference
    inputs: str = ""  # for that: a domain, or the user's own strategy
    rtol: float | None = None
    atol: float | None = None
    fail_fast: bool = False
    verbose: bool = False  # of the report alone
    shared: Shared = field(default=Shared(), repr=False)  # not for users to set

    @classmethod
    def of(cls, given: Mapping[str, Any], shared: Shared | None = None) -> "Options":
        """Options from a user's words, checked."""
        given = {("with_" if name == "with" else name): value for name, value in given.items()}
        refuse_unknown(given, [f.name for f in fields(cls) if f.name != "shared"], "option")
        lists: dict[str, Any] = {
            name: _texts(given[name], name) for name in ("powers", "only") if name in given
        }
        hidden = _texts(given.get("without", ()), "without")
        lists["without"] = tuple(IMPORTED_AS.get(name, name) for name in hidden)
        claims = settings_in(given.get("option", ()), "option", several=True)
        constants = settings_in(given.get("with_", ()), "with", several=False)
        pick = given.get("pick", "")
        pick = str(pick) if type(pick) is int else pick
        read: dict[str, Any] = {"option": claims, "with_": constants, "pick": pick}
        read |= {"expect": _expectations(given.get("expect", {})), "shared": shared or Shared()}
        options = cls(**(dict(given) | lists | read))
        options._check()
        return options

    @property
    def ranges(self) -> dict[str, list[PowerRange]]:
        """By the option that they narrow. `--powers` is the one flag that takes ranges."""
        return {RANGED: list(map(PowerRange.parse, self.powers))} if self.powers else {}

    def allowance(self, check: str) -> str:
        """The reason why this check may fail, if it may."""
        reasons = (why for pattern, why in self.allow.items() if covers(pattern, check))
        return "" if check in self.expect else next(reasons, "")

    def as_given(self) -> dict[str, Any]:
        """Under the names that users write."""
        given = {name: value for name, value in vars(self).items() if name != "shared"}
        return {name.removesuffix("_"): value for name, value in given.items()}

    def _check(self) -> None:
        for name in ("swap", "ensemble", "float32", "strict", "fail_fast", "verbose"):
            self._demand(name, isinstance(getattr(self, name), bool), "true or false")
        for name in ("timeout", "memory", "output"):
            limit = getattr(self, name)
            self._demand(name, type(limit) in (int, float) and limit > 0, "a number above 0")
        self._demand("timeout", self.timeout <= LONGEST_TIMEOUT, f"at most {LONGEST_TIMEOUT}")
        self._demand("seed", type(self.seed) is int and self.seed >= 0, "a whole number from 0")
        self._demand("budget", self.budget in tuple(BUDGETS), f"one of {', '.join(BUDGETS)}")
        is_count = type(self.classes) is int and self.classes >= 2
        self._demand("classes", self.classes is None or is_count, "a whole number from 2")
        self._demand("pick", isinstance(self.pick, str), "a key, an attribute or an index")
        self._demand("arrays", self.arrays in KINDS, f"one of {', '.join(KINDS)}")
        self._demand("contract", self.contract in CONTRACTS, " or ".join(CONTRACTS))
        self._demand("against", isinstance(self.against, str), "a function, as in old.py:f")
        self._demand("inputs", isinstance(self.inputs, str), "a domain or a Hypothesis strategy")
        for name in ("rtol", "atol"):
            size = getattr(self, name)
            is_size = type(size) in (int, float) and 0 <= size < math.inf
            self._demand(name, size is None or is_size, "a number from 0")
        self._demand("allow", isinstance(self.allow, Mapping), "a table of check ids and reasons")
        for pattern, reason in self.allow.items():
            if isinstance(reason, Mapping):
                raise CannotRun(f'In allow, put the check id in quotes: "{pattern}.…" = "reason".')
            if not isinstance(reason, str) or not reason.strip():
                raise CannotRun(f"The allowance for {pattern} needs a reason.")
            for check in (check for check in self.expect if covers(pattern, check)):
                # A kernel's own expectation wins over an allowance that all kernels share.
                if self.shared.has("expect", check) or not self.shared.has("allow", pattern):
                    raise CannotRun(
                        f"{check} has both an expectation, which checks it, and the allowance for "
                        f"{pattern}, which lets it fail. Keep one of them."
                    )
        for text in self.powers:
            PowerRange.parse(text)
        for module in self.without:
            if not all(part.isidentifier() for part in module.split(".")):
                raise CannotRun(f"In without, give the name under which {module!r} is imported.")
            if module.partition(".")[0] in (*NEEDED_TO_CALL, self.arrays):
                raise CannotRun(f"The checks cannot call a function without {module}.")

    def _demand(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise CannotRun(f"{name} must be {wanted}, not {getattr(self, name)!r}.")


def covers(pattern: str, check: str) -> bool:
    """Whether a group, an id or a pattern names this check."""
    return pattern == check.partition(".")[0] or fnmatchcase(check, pattern)


def _expectations(given: Any) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(isinstance(check, str) for check in given):
        raise CannotRun(f"expect must be a table of check ids and values, not {given!r}.")
    for check in (check for check, value in given.items() if isinstance(value, Mapping)):
        raise CannotRun(f'In expect, put the check id in quotes: "{check}.…" = "nan".')
    return {c: expectation(value, f"What is expected of {c}") for c, value in given.items()}


def _texts(given: Any, name: str) -> tuple[str, ...]:
    if isinstance(given, str) or type(given) in (int, float):
        return (str(given),)
    if not isinstance(given, list | tuple) or not all(isinstance(text, str) for text in given):
        example = {"powers": '"1..2"', "without": '"sklearn"'}.get(name, '"values"')
        raise CannotRun(f"{name} must be text such as {example}, or a list of it, not {given!r}.")
    return tuple(given)


def settings_in(given: Any, flag: str, several: bool) -> dict[str, Any]:
    """From a table, or from texts of the form NAME=VALUE. With `several`, each name has a tuple."""
    pairs: list[tuple[Any, Any]] = []
    if isinstance(given, Mapping):
        for name, value in given.items():
            values = value if several and isinstance(value, list | tuple) and value else [value]
            pairs += [(name, each) for each in values]
    else:
        texts = [given] if isinstance(given, str) else given
        if not isinstance(texts, list | tuple):
            raise CannotRun(f"{flag} must be a table of names and values, not {given!r}.")
        for text in texts:
            name, equals, value = str(text).partition("=")
            if not equals:
                raise CannotRun(f"Write {flag} as NAME=VALUE, not {text!r}.")
            pairs.append((name.strip(), _literal(value.strip())))
    for name, _ in pairs:
        if not (isinstance(name, str) and name.isidentifier()):
            raise CannotRun(f"In {flag}, {name!r} is not the name of a keyword.")
    if several:
        return {name: tuple(v for other, v in pairs if other == name) for name, _ in pairs}
    if len(dict(pairs)) < len(pairs):
        raise CannotRun(f"In {flag}, each name may have one value only.")
    return dict(pairs)


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        return text
