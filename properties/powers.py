"""The Tweedie powers that a candidate claims to support."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..model.errors import CannotRun

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+|inf)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"([\[(]?)({_NUMBER})?(?:\.\.|:)({_NUMBER})?([\])]?)")
LANDMARKS = 4
HAIR = 1e-3  # a power this near to another stands for all between them


class PowerRange(NamedTuple):
    low: float
    high: float
    low_included: bool = True
    high_included: bool = True

    @classmethod
    def parse(cls, text: str) -> "PowerRange":
        bare = text.replace(" ", "")
        if re.fullmatch(_NUMBER, bare):
            bare = f"{bare}..{bare}"
        if not (match := _RANGE.fullmatch(bare)):
            raise CannotRun(
                f"Cannot read the powers {text!r}. Write 1.5 for one power, 1..2 or 1.. for a "
                "range with its ends, or (1..2) for one without them."
            )
        opening, low, high, closing = match.groups()
        powers = cls(float(low or "-inf"), float(high or "inf"), opening != "(", closing != ")")
        if not powers.landmarks():
            raise CannotRun(
                f"The range {text!r} holds no Tweedie power: none lies between 0 and 1."
            )
        return powers

    def holds(self, power: object) -> bool:
        if not isinstance(power, int | float):
            return False
        above = power >= self.low if self.low_included else power > self.low
        return above and (power <= self.high if self.high_included else power < self.high)

    def landmarks(self) -> list[float]:
        """A few powers across the range, so that a narrow one is not left untried."""
        low = self.low if math.isfinite(self.low) else min(self.high, 0) - 2
        high = self.high if math.isfinite(self.high) else max(self.low, 2) + 2
        spaced = [round(low + (high - low) * step / LANDMARKS, 9) for step in range(LANDMARKS + 1)]
        powers = [power for power in [0, 1, *spaced] if math.isfinite(power) and not 0 < power < 1]
        return [int(power) if power % 1 == 0 else power for power in powers if self.holds(power)]


def spanning(right: Sequence[float], wrong: Sequence[float]) -> list[str]:
    """Ranges that hold the powers at which a function is right, and none of the others."""
    tried = sorted([*right, *wrong])
    texts = []
    for is_right, run in groupby(enumerate(tried), lambda pair: pair[1] in right):
        if is_right:
            (first, low), *_, (last, high) = [*run] * 2
            below, above = tried[first - 1 : first], tried[last + 1 : last + 2]
            start = (
                f"({below[0]:g}" if below and low - below[0] < HAIR else f"{low:g}" * bool(below)
            )
            end = (
                f"{above[0]:g})" if above and above[0] - high < HAIR else f"{high:g}" * bool(above)
            )
            texts.append(f"{low:g}" if low == high else f"{start}..{end}")
    return texts
