"""The sizes of an input beside its rows, and the sizes that a function's source suggests."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...model.numbers import Numbers
from ..column import CLASSES, ENTRIES
from ..domain import Domain

USUAL = (
    12,
    17,
    31,
    63,
    70,
    130,
    200,
    300,
    1030,
)  # up to and past the bits of a word, and narrow types
MOST_IN_A_ROW, MOST_KEYS, MOST_SQUARED = 140_000, 100_000, 2200
MOST_CELLS = 10_000_000
FEW_ROWS, FEW_CELLS = 24, 100_000
MOST_THRESHOLDS = 4
ITEM_SIZES = (1, 4, 8)  # a number may be a budget of bytes


class Dimension(NamedTuple):
    name: str  # also that of a setting in the recipe of a sample
    counts_keys: bool  # so it needs rows for each
    is_an_axis: bool
    most: int

    def rows_for(self, size: int) -> int:
        if not self.counts_keys:
            return 3 if self.name == ENTRIES else max(2, min(FEW_ROWS, FEW_CELLS // size))
        return max(601, size + size // 4 if self.is_an_axis else 2 * size + 201)

    @property
    def combined_at(self) -> int:
        """The size at which it meets other features, if the source suggests none."""
        return min(USUAL[-2], self.most // 7)

    def thresholds(self, numbers: Numbers) -> list[int]:
        """The largest of those that it can pass."""
        found = [size for size in numbers.sizes if size < self.most]
        return [size for size in found if size + 1 not in found][-MOST_THRESHOLDS:]

    def shapes(self, numbers: Numbers, most_rows: float) -> Iterator[tuple[int, int]]:
        """Each size, with its rows. The last have many of both, for a budget of cells."""
        near = (
            n
            for size in self.thresholds(numbers)
            for n in (size - size // 16, size, size + 1, 2 * size + 3)
        )
        sizes = {size for size in (*USUAL, *near) if size <= self.most}
        for size in sorted({*sizes, *derived(numbers, max(sizes), self.most)}):
            yield size, int(min(self.rows_for(size), most_rows))
        if not self.counts_keys and self.name != ENTRIES:
            yield from ((130, 130), (min(257, self.most), 520))
        yield from self.of_budgets(numbers, most_rows)

    def of_budgets(self, numbers: Numbers, most_rows: float) -> Iterator[tuple[int, int]]:
        """Sizes and rows whose product passes a number of the source."""
        width = min(257, self.most)
        budgets = (n // share for n in numbers.budgets for share in ITEM_SIZES)
        for cells in _thinned({n + n // 4 for n in budgets if FEW_CELLS < n <= MOST_CELLS}):
            rows = int(min(cells // width + 1, most_rows))
            size = max(width, cells // rows)
            if size <= min(self.most, rows if self.counts_keys else size) and self.name != ENTRIES:
                yield size, rows


def dimensions(domain: Domain, classes: int | None = None) -> list[Dimension]:
    """A function with a fixed number of `classes` has no such dimension."""
    columns = () if domain.is_inferred else domain.columns
    axes = [column.axis for column in columns if not column.axis.isdecimal()]
    counted = [column.dimension for column in columns if column.dimension != ENTRIES]
    found = []
    for name in filter(None, dict.fromkeys([*(column.dimension for column in columns), *axes])):
        counts_keys, is_an_axis = name in counted, name in axes
        usual = MOST_IN_A_ROW if not counts_keys else MOST_SQUARED if is_an_axis else MOST_KEYS
        found.append(Dimension(name, counts_keys, is_an_axis, domain.most.get(name, usual)))
    return [each for each in found if not (classes and each.name in (CLASSES, "labels"))]


def derived(numbers: Numbers, least: float, most: float) -> list[int]:
    """Sizes past the quotients and square roots of the source's numbers and its dtypes' limits.

    A path that begins below `least` is taken by the inputs of that size anyway.
    """
    divisors = (*ITEM_SIZES, *numbers.sizes[-MOST_THRESHOLDS:])
    amounts = {*numbers.limits, *(n // share for n in numbers.budgets for share in divisors)}
    # A product of two parts of a size is at most a quarter of its square.
    roots = map(math.isqrt, {*amounts, *(4 * limit for limit in numbers.limits)})
    edges = (edge for edge in {*amounts, *roots} if least <= edge < most)
    return _thinned({int(min(edge + edge // 4 + 1, most)) for edge in edges})


def _thinned(sizes: set[int]) -> list[int]:
    """The largest, the smallest, and one that is far from the largest. The smallest comes first."""
    ordered = sorted(sizes)
    halved = [size for size in ordered if 1.9 * size < ordered[-1]]
    return sorted({*ordered[:1], *halved[-1:], *ordered[-1:]})
