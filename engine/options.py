"""How a candidate is called and judged. The command line, pytest and the gate share these."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from ..model.errors import CannotRun
from ..properties.powers import PowerRange

GROUPS = (
    "values",
    "invariants",
    "extremes",
    "interface",
    "degenerate",
    "errors",
    "warnings",
    "weights",
)
BUDGETS = {"quick": 0.2, "default": 1.0, "deep": 5.0}
LONGEST_TIMEOUT = 86_400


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

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """Options from a user's words, checked."""
        refuse_unknown(given, [option.name for option in fields(cls)], "option")
        lists = {name: _texts(given[name], name) for name in ("powers", "only") if name in given}
        options = cls(**{**given, **lists})
        options._check()
        return options

    @property
    def power_ranges(self) -> list[PowerRange]:
        return [PowerRange.parse(text) for text in self.powers]

    def _check(self) -> None:
        for name in ("swap", "ensemble", "float32", "strict"):
            self._demand(name, isinstance(getattr(self, name), bool), "true or false")
        for name in ("timeout", "memory", "output"):
            limit = getattr(self, name)
            self._demand(name, type(limit) in (int, float) and limit > 0, "a number above 0")
        self._demand("timeout", self.timeout <= LONGEST_TIMEOUT, f"at most {LONGEST_TIMEOUT}")
        self._demand("seed", type(self.seed) is int and self.seed >= 0, "a whole number from 0")
        self._demand("budget", self.budget in tuple(BUDGETS), f"one of {', '.join(BUDGETS)}")
        self._demand("allow", isinstance(self.allow, Mapping), "a table of check ids and reasons")
        for pattern, reason in self.allow.items():
            if isinstance(reason, Mapping):
                raise CannotRun(f'In allow, put the check id in quotes: "{pattern}.…" = "reason".')
            if not isinstance(reason, str) or not reason.strip():
                raise CannotRun(f"The allowance for {pattern} needs a reason.")
        for text in self.powers:
            PowerRange.parse(text)

    def _demand(self, name: str, holds: bool, wanted: str) -> None:
        if not holds:
            raise CannotRun(f"{name} must be {wanted}, not {getattr(self, name)!r}.")


def _texts(given: Any, name: str) -> tuple[str, ...]:
    if isinstance(given, str) or type(given) in (int, float):
        return (str(given),)
    if not isinstance(given, list | tuple) or not all(isinstance(text, str) for text in given):
        example = '"1..2"' if name == "powers" else '"values"'
        raise CannotRun(f"{name} must be text such as {example}, or a list of it, not {given!r}.")
    return tuple(given)


def refuse_unknown(names: Iterable[str], known: Sequence[str], what: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, n=1, cutoff=0.5)
            hint = f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(known)}."
            raise CannotRun(f"Unknown {what} {name!r}. {hint}")
